//! `autodev config`.

use std::process::ExitCode;

use autodev_core::api::settings::{self, AddToKey, Config, SchemaRequest, Scope, SetKey, UnsetKey};
use autodev_core::{Error, Result};
use serde::Serialize;
use serde_json::{Value, json};

use crate::Context;
use crate::output::{self, plain};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    /// Use this machine's config instead of the project's
    #[arg(long, global = true)]
    machine: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Show the value in force of one key, or of all
    Get { key: Option<String> },
    /// Change one key; the file keeps its comments
    Set {
        /// Such as `limits.maxCostUsd`
        key: String,
        /// JSON, or a string without its quotes
        #[arg(allow_negative_numbers = true)]
        value: String,
    },
    /// Add to a list of the project's, such as `copy` or `setup`
    Add {
        key: String,
        #[arg(required = true, value_name = "VALUE")]
        values: Vec<String>,
    },
    /// Remove a key, so that its default applies
    Unset { key: String },
    /// Print the config's JSON Schema
    Schema,
}

pub fn run(context: &Context, Args { action, machine }: Args) -> Result<ExitCode> {
    let scope = if machine { Scope::Machine } else { Scope::Project };
    match action.unwrap_or(Action::Get { key: None }) {
        Action::Schema => output::json(&settings::schema(SchemaRequest { scope })?),
        Action::Get { key } => {
            let values = match scope {
                Scope::Project => values(settings::read(&context.project()?, ())?),
                Scope::Machine => values(settings::read_machine(())?),
            };
            let value = key.as_ref().map(|key| settings::value_at(scope, &values, key));
            context.show(&value.transpose()?.unwrap_or(values), |value| match value {
                Value::Object(_) => list(&key.unwrap_or_default(), value),
                Value::String(text) => output::line(plain(text)),
                other => output::line(plain(&other.to_string())),
            });
        }
        Action::Set { key, value } => {
            let request = SetKey {
                value: settings::typed_value(scope, &key, &value),
                key: key.clone(),
                label: None,
            };
            let values = match scope {
                Scope::Project => values(settings::set(&context.project_as_user()?, request)?),
                Scope::Machine => context
                    .refuse_agents()
                    .and_then(|()| settings::set_machine(request))
                    .map(values)?,
            };
            confirm(context, scope, &values, &key);
        }
        Action::Add { .. } if machine => {
            let hint = "Give the whole list to `autodev config set --machine`.";
            return Err(Error::invalid("`config add` is for a project's lists.", hint));
        }
        Action::Add { key, values: added } => {
            let request = AddToKey { key: key.clone(), values: added };
            let values = values(settings::add(&context.project_as_user()?, request)?);
            confirm(context, scope, &values, &key);
        }
        Action::Unset { key } => {
            let request = UnsetKey { key: key.clone() };
            let values = match scope {
                Scope::Project => values(settings::unset(&context.project_as_user()?, request)?),
                Scope::Machine => context
                    .refuse_agents()
                    .and_then(|()| settings::unset_machine(request))
                    .map(values)?,
            };
            confirm(context, scope, &values, &key);
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Warns of whatever keeps the file from being in force as it is written, and gives what is.
fn values(config: Config<impl Serialize>) -> Value {
    config.problems.iter().for_each(|problem| output::warning(&problem.to_string()));
    if config.held {
        output::warning("The config has an edit that is not in force. `autodev accept` shows it.");
    }
    as_typed(json!(config.values))
}

/// With 25 for 25.0.
fn as_typed(value: Value) -> Value {
    match value {
        Value::Object(members) => {
            members.into_iter().map(|(key, it)| (key, as_typed(it))).collect()
        }
        Value::Number(number) => number
            .to_string()
            .strip_suffix(".0")
            .and_then(|whole| whole.parse().ok())
            .unwrap_or(number.into()),
        other => other,
    }
}

fn confirm(context: &Context, scope: Scope, values: &Value, key: &str) {
    context.show(&settings::value_at(scope, values, key).ok(), |value| match value {
        Some(value) => list(key, value),
        None => output::line(format_args!("Removed `{}`.", plain(key))),
    });
}

/// A line for each key at or below `key`.
fn list(key: &str, value: &Value) {
    match value.as_object().filter(|members| !members.is_empty()) {
        Some(members) => members.iter().for_each(|(name, value)| {
            list(format!("{key}.{name}").trim_start_matches('.'), value);
        }),
        None => output::line(plain(&format!("{key} = {value}"))),
    }
}
