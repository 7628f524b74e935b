//! `ceilings.json`: the last good value of each ceiling, so that a slip of the pen lifts none.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::schema::{self, Scope};
use crate::model::{Result, Settings};
use crate::store::LockedStore;
use crate::store::io::document::Document;
use crate::store::project::layout;

/// By key, such as `limits.maxCostUsd`.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct LastGood(Map<String, Value>);

impl Document for LastGood {
    const NAME: &str = layout::CEILINGS;
}

/// Notes the ceilings of `settings`, which are those in force.
pub(super) fn remember(locked: &LockedStore, settings: &Settings) -> Result<()> {
    let shared = [
        ("backlog.maxCostUsd", settings.backlog.shares_cost),
        ("backlog.maxTokens", settings.backlog.shares_tokens),
    ];
    let settings = json!(settings);
    locked.update(|LastGood(values)| {
        for key in keys() {
            let value = key.split('.').fold(&settings, |value, name| &value[name]).clone();
            // Kept, it would come back as a second ceiling.
            if shared.contains(&(key, true)) {
                values.remove(key);
            } else {
                values.insert(key.clone(), value);
            }
        }
    })
}

/// The numbers under `limits`, every other whose name starts with `max`, and the sandbox's walls.
fn keys() -> &'static [String] {
    static KEYS: std::sync::LazyLock<Vec<String>> = std::sync::LazyLock::new(|| {
        let mut keys = Scope::Project.keys();
        keys.retain(|key| {
            let number = |rule| schema::allows(rule, "number") || schema::allows(rule, "integer");
            (key.starts_with("limits.") || key.contains(".max")) && rule(key).is_some_and(number)
        });
        keys.extend(["sandbox.mode", "sandbox.network"].map(String::from));
        keys
    });
    &KEYS
}

fn rule(key: &str) -> Option<&'static Value> {
    Scope::Project.rule(&Vec::from_iter(key.split('.')))
}

impl LastGood {
    /// Fills in the ceilings at or below `key` that `good` lacks; an empty `key` is all of them.
    /// Says in a sentence each that then differs from its default.
    pub(super) fn fill_in(&self, good: &mut Value, key: &str) -> Vec<String> {
        let below = |ceiling: &&String| {
            let rest = ceiling.strip_prefix(key);
            key.is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        let fill = |ceiling: &String| {
            let rule = rule(ceiling)?;
            let last = schema::fit(rule, self.0.get(ceiling)?)?;
            let given = good.pointer(&format!("/{}", ceiling.replace('.', "/"))).is_some();
            let is_same_number = last.is_number() && last.as_f64() == rule["default"].as_f64();
            // The tasks' ceilings have those of `limits` in the place of a default.
            let is_default = is_same_number || last == rule["default"];
            if given || is_default && !ceiling.starts_with("backlog.") {
                return None;
            }
            let shown = last.as_f64().map_or(last.to_string(), |number| number.to_string());
            *ceiling.split('.').fold(&mut *good, |value, name| &mut value[name]) = last;
            Some(format!("`{ceiling}` keeps its last good value, {shown}, until you fix this."))
        };
        keys().iter().filter(below).filter_map(fill).collect()
    }
}
