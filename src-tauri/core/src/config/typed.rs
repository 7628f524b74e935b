//! Values and keys as people type them: a number as text, `$5`, another letter case.

use std::sync::LazyLock;

use regex_lite::Regex;
use serde_json::{Number, Value};

use super::problem::folded;
use super::schema::{allows, words};

/// The value that `rule` takes and that `value` can only stand for; otherwise `value` itself.
/// `name` is its key's, whose end gives the unit.
pub(super) fn meant(rule: &Value, name: &str, value: Value) -> Value {
    let read = match &value {
        _ if words(&rule["enum"]).eq(["off", "on"]) => {
            let on = flag(value.to_string().trim_matches('"'));
            on.map(|on| if on { "on" } else { "off" }.into())
        }
        Value::String(text) if allows(rule, "string") => {
            words(&rule["enum"]).find(|word| folded(word) == folded(text)).map(Value::from)
        }
        Value::String(text) if folded(text) == "null" => Some(Value::Null),
        Value::String(text) if allows(rule, "boolean") => flag(text).map(Value::Bool),
        Value::Number(number) if allows(rule, "boolean") => {
            flag(&number.to_string()).map(Value::Bool)
        }
        Value::String(text) => number(rule, name, text).map(Value::Number),
        _ => None,
    };
    read.filter(|read| !read.is_null() || allows(rule, "null")).unwrap_or(value)
}

pub(super) fn flag(text: &str) -> Option<bool> {
    match text.trim().to_lowercase().as_str() {
        "true" | "yes" | "y" | "on" | "1" => Some(true),
        "false" | "no" | "n" | "off" | "0" => Some(false),
        _ => None,
    }
}

fn number(rule: &Value, name: &str, text: &str) -> Option<Number> {
    const UNITS: [(&str, &[&str]); 4] = [
        ("usd", &["us$", "$", "usd", "dollars"]),
        ("percent", &["%"]),
        ("minutes", &["minutes", "mins", "min"]),
        ("seconds", &["seconds", "sec", "s"]),
    ];
    static GROUPED: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r"^[1-9]\d{0,2}([,_ ]\d{3})+(\.\d+)?$").ok());
    let whole = allows(rule, "integer");
    let (name, text) = (folded(name), text.trim().to_lowercase());
    let units = UNITS.iter().filter(|(end, _)| name.ends_with(end)).flat_map(|(_, units)| *units);
    let mut bare = units.filter_map(|unit| text.strip_prefix(unit).or(text.strip_suffix(unit)));
    let digits = bare.next().unwrap_or(&text).trim();
    // Without a dollar sign, 1,500 may as well be one and a half.
    let grouped = (whole || text.starts_with('$')) && GROUPED.as_ref()?.is_match(digits);
    let digits = if grouped { digits.replace([',', '_', ' '], "") } else { digits.to_owned() };
    let number =
        serde_json::from_str(&digits).ok().or_else(|| Number::from_f64(digits.parse().ok()?));
    if whole || allows(rule, "number") { number } else { None }
}
