//! Reading a CLI's own settings, which are the user's and may hold anything.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

pub type Object = Map<String, Value>;

/// The value of an environment variable that is not empty.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.trim().is_empty())
}

/// The folder that `variable` names, or else `usual` below the home folder.
pub fn folder(variable: &str, usual: &str) -> PathBuf {
    let chosen = self::variable(variable).map(PathBuf::from);
    chosen.unwrap_or_else(|| dirs::home_dir().unwrap_or_default().join(usual))
}

/// JSON with comments. What is no object is an empty one, and the CLI's own to complain of.
pub fn parse(text: &str) -> Object {
    jsonc_parser::parse_to_serde_value(text, &Default::default()).unwrap_or_default()
}

pub fn read(path: &Path) -> Object {
    let bytes = std::fs::read(path).unwrap_or_default();
    parse(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}'))
}

/// Puts `value` at `path`, in place of anything on the way that is no object.
pub fn set(object: &mut Object, path: &[&str], value: Value) {
    let [key, rest @ ..] = path else { return };
    let slot = object.entry(*key).or_insert(Value::Null);
    if rest.is_empty() {
        return *slot = value;
    }
    let mut inner = slot.as_object_mut().map(std::mem::take).unwrap_or_default();
    set(&mut inner, rest, value);
    *slot = inner.into();
}
