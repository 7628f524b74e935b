//! `autodev providers`

use std::process::ExitCode;

use autodev_core::Result;
use autodev_core::api::providers::{self, Adoption, ProviderId, ProviderInfo};
use autodev_core::model::Login;
use console::style;

use crate::{Context, output, wording};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Show each agent CLI, with its version and login (the default)
    List,
    /// Adopt every agent CLI that is installed
    Detect,
    /// Adopt one agent CLI, or a provider from this project's config
    Adopt {
        id: String,
        /// Make it the provider of every participant that names none
        #[arg(long)]
        first: bool,
    },
    /// Stop offering an agent CLI to new teams; the CLI and its login stay
    Forget { id: String },
}

pub fn run(context: &Context, Args { action }: Args) -> Result<ExitCode> {
    let action = action.unwrap_or(Action::List);
    if !matches!(action, Action::List) {
        context.refuse_agents()?;
    }
    match action {
        Action::List => context.show(&providers::detect(())?, |all| table(all)),
        Action::Detect => context.show(&providers::adopt_all(())?, |all| table(all)),
        Action::Adopt { id, first } => {
            let adoption = Adoption { id, first };
            // The home folder is no project, and built-in providers need none.
            let ids = providers::adopt(context.project().ok().as_ref(), adoption)?;
            context.show(&ids, |ids| adopted(ids));
        }
        Action::Forget { id } => {
            context.show(&providers::forget(ProviderId { id })?, |ids| adopted(ids));
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn adopted(ids: &[String]) {
    output::line(wording::inline(&match ids.first() {
        None => "No provider is adopted.".to_owned(),
        Some(first) => {
            format!(
                "Adopted: {}. A participant that names no provider uses {first}.",
                ids.join(", ")
            )
        }
    }));
}

fn table(providers: &[ProviderInfo]) {
    let rows: Vec<_> = providers.iter().map(row).collect();
    output::table(&["ID", "VERSION", "STATE", "ADOPTED", "NEXT STEP"], &rows);
}

fn row(provider: &ProviderInfo) -> Vec<String> {
    let state = match provider.login {
        _ if !provider.installed => style("not installed").dim(),
        _ if provider.version.is_none() => style("does not run").red(),
        Login::LoggedIn => style("logged in").green(),
        Login::Unknown => style("installed"),
        Login::LoggedOut => style("logged out").yellow(),
    };
    let adopted = match (provider.is_default, provider.adopted) {
        (true, _) => "default",
        (_, true) => "yes",
        _ => "no",
    };
    let adopt = (!provider.adopted).then(|| format!("autodev providers adopt {}", provider.id));
    vec![
        provider.id.clone(),
        wording::inline(provider.version.as_deref().unwrap_or("-")),
        state.to_string(),
        adopted.to_owned(),
        provider.mend.clone().or(adopt).unwrap_or_default(),
    ]
}
