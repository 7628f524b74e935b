//! Changing one key of a config, and leaving its comments and layout as they are.

use jsonc_parser::cst::{CstInputValue, CstObject, CstObjectProp, CstRootNode};
use serde_json::{Value, json};

use super::ceilings::{self, LastGood};
use super::schema::{self, Scope};
use super::sources::{self, CONFIG};
use super::{edited, pin, settings, slips, typed};
use crate::model::{Error, Result};
use crate::store::io::document::Document;
use crate::store::{LockedStore, Machine};

const UNCHANGED: &str = "Nothing was changed.";

/// A change to one key that the schema allows.
pub struct KeyChange<'a> {
    key: &'a str,
    /// `None` removes the key.
    value: Option<Value>,
}

impl<'a> KeyChange<'a> {
    pub fn set(scope: Scope, key: &'a str, value: Value) -> Result<Self> {
        let path = known(scope, key)?;
        // A provider's `kind` alone is no provider, but may be meant for one that the file has.
        let alone = path.iter().rev().fold(value.clone(), |inner, name| json!({*name: inner}));
        let (_, problems) = settings::parse::<Value>(scope, CONFIG, &alone.to_string())?;
        let own = |at: &String| at.starts_with(&path.join("."));
        match problems.into_iter().find(|problem| problem.key.as_ref().is_some_and(own)) {
            Some(problem) => Err(Error::invalid(problem.message, UNCHANGED)),
            None => {
                let value = as_meant(scope, &path, value);
                slips::refuse(&path.join("."), &value)?;
                Ok(Self { key, value: Some(value) })
            }
        }
    }

    /// What the file is to hold.
    pub fn into_value(self) -> Value {
        self.value.unwrap_or_default()
    }

    /// Any key can be removed, since a misspelt one is what people most want gone.
    pub fn unset(key: &'a str) -> Self {
        Self { key, value: None }
    }

    /// Changes the project's file and its pinned copy.
    pub fn apply(&self, locked: &LockedStore) -> Result<()> {
        let locked = &locked.for_setup()?;
        let file = sources::shown(CONFIG);
        locked.require_file_readable(LastGood::NAME)?;
        pin::edit(locked, CONFIG, |text| self.applied(Scope::Project, &file, text))?;
        ceilings::remember(locked, &super::setup(locked).settings)
    }

    pub fn apply_to_machine(&self, machine: &Machine) -> Result<()> {
        let _lock = machine.lock()?;
        // Unlike a link inside a repository, one here is the user's own, and is kept.
        let path = machine.file(CONFIG);
        let path = dunce::canonicalize(&path).unwrap_or(path);
        let file = path.display().to_string();
        let text = edited::read_limited(&path, &file)?.unwrap_or_default();
        edited::write(&path, &self.applied(Scope::Machine, &file, &text)?)
    }

    fn applied(&self, scope: Scope, file: &str, text: &str) -> Result<String> {
        settings::object(file, text)?;
        let root = CstRootNode::parse(text, &settings::SYNTAX)
            .map_err(|cause| Error::invalid(format!("{file}: {cause}."), "Fix it first."))?;
        let object = root.object_value_or_set();
        let path = scope.path(self.key);
        match &self.value {
            Some(value) => put(scope.schema(), &object, &path, value),
            None if remove(scope.schema(), &object, &path) => {}
            None => drop(known(scope, self.key)?),
        }
        let text = root.to_string();
        edited::check_size(file, text.len() as u64)?;
        self.check_whole(scope, file, &text)?;
        Ok(text)
    }

    /// Refuses to leave an own provider with only one of its two keys.
    fn check_whole(&self, scope: Scope, file: &str, text: &str) -> Result<()> {
        let ["providers", id, _] = scope.path(self.key)[..] else { return Ok(()) };
        if settings::parse::<Value>(scope, file, text)?.0["providers"].get(id).is_some() {
            return Ok(());
        }
        let whole = r#"{"kind": "command", "command": ["sh", "agent.sh"]}"#;
        Err(Error::invalid(
            format!("`providers.{id}` needs both a `kind` and a `command`."),
            format!("Give both at once: `autodev config set providers.{id} '{whole}'`."),
        ))
    }
}

/// The parts of `key`, if the config has such a key.
pub fn known(scope: Scope, key: &str) -> Result<Vec<&str>> {
    let path = scope.path(key);
    if scope.rule(&path).is_some() && !path.contains(&"") {
        return Ok(path);
    }
    let (message, hint) = settings::unknown_key(scope, &path);
    Err(Error::invalid(message, hint))
}

/// What was typed on a command line for `key`: JSON, or else a string without its quotes.
pub fn typed_value(scope: Scope, key: &str, typed: &str) -> Value {
    let path = scope.path(key);
    let takes = |kind| scope.rule(&path).is_some_and(|rule| schema::allows(rule, kind));
    let takes_text = takes("string") && !takes("array");
    let json = serde_json::from_str::<Value>(typed).ok();
    json.filter(|json| !takes_text || json.is_string() || json.is_null())
        .unwrap_or_else(|| typed.into())
}

/// `value` as the file is to hold it, so that an editor's schema accepts it too.
fn as_meant(scope: Scope, path: &[&str], value: Value) -> Value {
    let (Some(rule), Some(name)) = (scope.rule(path), path.last()) else { return value };
    match value {
        Value::Object(members) => {
            let member = |(typed, value): (String, Value)| {
                let name = schema::spelling(rule, &typed);
                (name.to_owned(), as_meant(scope, &[path, &[name]].concat(), value))
            };
            members.into_iter().map(member).collect()
        }
        Value::Array(items) => {
            items.into_iter().map(|item| typed::meant(&rule["items"], name, item)).collect()
        }
        value => typed::meant(rule, name, value),
    }
}

fn named(rule: &Value, object: &CstObject, name: &str) -> Vec<CstObjectProp> {
    let properties = object.properties().into_iter();
    let same = |typed: String| schema::spelling(rule, &typed) == name;
    properties.filter(|property| property.decoded_name().is_some_and(same)).collect()
}

fn put(rule: &Value, object: &CstObject, path: &[&str], value: &Value) {
    let Some((name, rest)) = path.split_first() else { return };
    // Of a key that is given twice, the last counts.
    let property =
        named(rule, object, name).pop().unwrap_or_else(|| object.append(name, CstInputValue::Null));
    if rest.is_empty() {
        property.set_value(input(value));
    } else {
        put(
            schema::member(rule, name).unwrap_or(&Value::Null),
            &property.object_value_or_set(),
            rest,
            value,
        );
    }
}

/// Gives whether there was such a key.
fn remove(rule: &Value, object: &CstObject, path: &[&str]) -> bool {
    let Some((name, rest)) = path.split_first() else { return false };
    let mut removed = false;
    for property in named(rule, object, name) {
        if rest.is_empty() {
            property.remove();
            removed = true;
        } else if let Some(inner) = property.object_value() {
            removed |= remove(schema::member(rule, name).unwrap_or(&Value::Null), &inner, rest);
        }
    }
    removed
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(members) => CstInputValue::Object(
            members.iter().map(|(name, value)| (name.clone(), input(value))).collect(),
        ),
    }
}

/// The refusal of `value`, in the words of a form that calls the key `label`.
pub fn for_form(error: Error, scope: Scope, key: &str, label: &str, value: &Value) -> Error {
    let Some(rule) = known(scope, key).ok().and_then(|path| scope.rule(&path)) else {
        return error;
    };
    let found = match value {
        _ if error.hint != UNCHANGED => {
            return Error { message: format!("{label}: {}", error.message), ..error };
        }
        Value::Object(_) | Value::Array(_) => {
            return Error { message: error.message.replace(&format!("`{key}`"), label), ..error };
        }
        Value::Null => "empty".to_owned(),
        Value::String(typed) => format!("“{}”", crate::model::text::headline(typed, 60)),
        other => other.to_string(),
    };
    let or_empty = if schema::allows(rule, "null") { ", or empty" } else { "" };
    let message = format!("{label} must be {}{or_empty}, but it is {found}.", schema::wanted(rule));
    Error { message, ..error }
}
