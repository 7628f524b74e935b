//! The JSON Schema of each config. Editors, the app's form and the parser all go by it.

use std::sync::LazyLock;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, transform::RecursiveTransform};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use super::problem::{alternatives, folded};
use crate::model::{MachineSettings, Settings};

/// Which of the two `config.json` files is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "ConfigScope")]
pub enum Scope {
    Project,
    Machine,
}

impl Scope {
    pub(crate) fn schema(self) -> &'static Value {
        static PROJECT: LazyLock<Value> = LazyLock::new(generate::<Settings>);
        static MACHINE: LazyLock<Value> = LazyLock::new(generate::<MachineSettings>);
        match self {
            Self::Project => &PROJECT,
            Self::Machine => &MACHINE,
        }
    }

    pub(super) fn other(self) -> Self {
        match self {
            Self::Project => Self::Machine,
            Self::Machine => Self::Project,
        }
    }

    /// What the key at `path` may hold, if there is such a key.
    pub(super) fn rule(self, path: &[&str]) -> Option<&'static Value> {
        path.iter().try_fold(self.schema(), |rule, name| member(rule, name))
    }

    /// The parts of `key`, as the schema spells them.
    pub(super) fn path(self, key: &str) -> Vec<&str> {
        let mut rule = self.schema();
        let mut path = Vec::new();
        for typed in key.split('.') {
            let name = spelling(rule, typed);
            rule = member(rule, name).unwrap_or(&Value::Null);
            path.push(name);
        }
        path
    }

    /// Every key with a fixed name, sections included, as `limits.maxTurns`.
    pub(crate) fn keys(self) -> Vec<String> {
        fn below(rule: &Value, prefix: &str) -> Vec<String> {
            let members = rule["properties"].as_object().into_iter().flatten();
            members
                .filter(|(name, _)| *name != "$schema")
                .flat_map(|(name, rule)| {
                    let key = format!("{prefix}{name}");
                    [vec![key.clone()], below(rule, &format!("{key}."))].concat()
                })
                .collect()
        }
        below(self.schema(), "")
    }
}

fn generate<T: JsonSchema>() -> Value {
    let close = |schema: &mut Schema| {
        if schema.get("properties").is_some() {
            schema.insert("additionalProperties".into(), false.into());
        }
        // Such as `uint64`, which strict validators reject as unknown.
        schema.remove("format");
    };
    let settings = SchemaSettings::draft07()
        .with(|settings| settings.inline_subschemas = true)
        .with_transform(RecursiveTransform(close));
    let mut schema = settings.into_generator().into_root_schema_for::<T>().to_value();
    schema["properties"]["$schema"] =
        json!({"type": "string", "description": "Where an editor finds this schema."});
    // Editors built on VS Code's JSON service read these two.
    schema["allowComments"] = true.into();
    schema["allowTrailingCommas"] = true.into();
    schema
}

/// The rule for the member `name` of an object.
pub(super) fn member<'a>(rule: &'a Value, name: &str) -> Option<&'a Value> {
    let any_name = || rule.get("additionalProperties").filter(|rule| rule.is_object());
    rule["properties"].get(name).or_else(any_name)
}

/// `typed` as the schema spells it, if that member's name is fixed.
pub(super) fn spelling<'a>(rule: &'a Value, typed: &'a str) -> &'a str {
    let mut names = rule["properties"].as_object().into_iter().flat_map(|names| names.keys());
    names.find(|name| folded(name) == folded(typed)).map_or(typed, String::as_str)
}

pub(super) fn allows(rule: &Value, kind: &str) -> bool {
    rule["type"] == kind || words(&rule["type"]).any(|allowed| allowed == kind)
}

pub(super) fn words(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}

/// `value` as the settings hold it, if `rule` allows it. Objects are judged key by key instead.
pub(super) fn fit(rule: &Value, value: &Value) -> Option<Value> {
    let fits = match value {
        Value::Null => allows(rule, "null"),
        Value::Bool(_) => allows(rule, "boolean"),
        Value::Number(number) => {
            let float = number.as_f64().filter(|float| within(rule, *float))?;
            if allows(rule, "integer") && float.fract() == 0.0 {
                return Some(number.as_u64().unwrap_or(float as u64).into());
            }
            allows(rule, "number")
        }
        Value::String(text) => allows(rule, "string") && is_wanted(rule, text),
        Value::Array(items) => {
            allows(rule, "array")
                && items.len() as u64 >= rule["minItems"].as_u64().unwrap_or(0)
                && items.iter().all(|item| fit(&rule["items"], item).is_some())
        }
        Value::Object(_) => false,
    };
    fits.then(|| value.clone())
}

fn within(rule: &Value, number: f64) -> bool {
    rule["minimum"].as_f64().is_none_or(|least| number >= least)
        && rule["exclusiveMinimum"].as_f64().is_none_or(|floor| number > floor)
        && rule["maximum"].as_f64().is_none_or(|most| number <= most)
}

fn is_wanted(rule: &Value, text: &str) -> bool {
    let matches = |pattern| regex_lite::Regex::new(pattern).is_ok_and(|regex| regex.is_match(text));
    (rule["enum"].is_null() || words(&rule["enum"]).any(|word| word == text))
        && text.trim().len() as u64 >= rule["minLength"].as_u64().unwrap_or(0)
        && rule["pattern"].as_str().is_none_or(matches)
}

/// What `rule` allows, to follow "must be".
pub(super) fn expectation(rule: &Value) -> String {
    wanted(rule) + if allows(rule, "null") { ", or null" } else { "" }
}

/// The same, apart from having no value.
pub(super) fn wanted(rule: &Value) -> String {
    let range = || match (&rule["minimum"], rule["maximum"].as_u64()) {
        (Value::Null, _) => format!("above {}", rule["exclusiveMinimum"]),
        (least, Some(most)) => format!("from {least} to {most}"),
        (least, None) => format!("of {least} or more"),
    };
    match () {
        () if let Some(wanted) = rule["$comment"].as_str() => wanted.to_owned(),
        () if rule["enum"].is_array() => alternatives(words(&rule["enum"])),
        () if rule["pattern"].is_string() => "an http or https URL".to_owned(),
        () if allows(rule, "integer") => format!("a whole number {}", range()),
        () if allows(rule, "number") => format!("a number {}", range()),
        () if allows(rule, "boolean") => "`true` or `false`".to_owned(),
        () if allows(rule, "string") => "a string with some text".to_owned(),
        () if rule["items"]["enum"].is_array() => {
            format!("a list of {}", expectation(&rule["items"]))
        }
        () if rule["minItems"].is_number() => {
            r#"a list of a program and its arguments, such as ["sh", "run.sh"]"#.to_owned()
        }
        () if allows(rule, "array") => r#"a list of commands, such as ["make test"]"#.to_owned(),
        () if rule["required"].is_array() => {
            let needed: Vec<&str> = words(&rule["required"]).collect();
            format!("an object with a valid `{}`", needed.join("` and `"))
        }
        () => "an object".to_owned(),
    }
}
