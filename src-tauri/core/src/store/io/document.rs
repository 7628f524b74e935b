//! The JSON files that AutoDev writes: damage reads as the default and is set aside,
//! a file that cannot be read is never written, and fields that a later release added survive.

use std::io::Read;
use std::path::Path;

use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use super::found::{self, ReadOutcome};
use crate::model::{Error, Result};
use crate::sys::disk::{self, Durability};

/// A JSON object in a project's state folder.
pub trait Document: Serialize + DeserializeOwned + Default {
    const NAME: &str;
}

/// A JSON object in `~/.autodev`.
pub trait MachineDocument: Serialize + DeserializeOwned + Default {
    const NAME: &str;
}

pub struct Loaded<T> {
    pub value: T,
    /// What is wrong with the bytes that were read, if `value` is the default for that reason.
    pub damage: Option<String>,
    /// Why no bytes could be read. `value` is then the default, and nothing may be decided by it.
    unreadable: Option<Error>,
    /// What `value` was read from.
    text: Option<String>,
}

impl<T> Loaded<T> {
    /// Fails if the file is there and could not be read.
    pub fn readable(mut self) -> Result<Self> {
        self.unreadable.take().map_or(Ok(self), Err)
    }
}

pub(in crate::store) fn load<T: DeserializeOwned + Default>(path: &Path) -> Loaded<T> {
    let empty = || Loaded { value: T::default(), damage: None, unreadable: None, text: None };
    let damaged = |cause: &dyn std::fmt::Display| {
        let name = path.file_name().unwrap_or_default().display();
        Loaded {
            damage: Some(format!("{name} is damaged ({cause}) and reads as empty.")),
            ..empty()
        }
    };
    let mut bytes = Vec::new();
    let read = match found::find(path) {
        Ok(ReadOutcome::Nothing) => return empty(),
        Ok(ReadOutcome::NotAFile) => return damaged(&"it is not a file"),
        Ok(ReadOutcome::File(mut file)) => {
            file.read_to_end(&mut bytes).map_err(|cause| found::unreadable(path, &cause))
        }
        Err(error) => Err(error),
    };
    if let Err(error) = read {
        return Loaded { unreadable: Some(error), ..empty() };
    }
    let text = encoding_rs::UTF_8.decode(&bytes).0.into_owned();
    // Serde would read a list as a struct's fields in order.
    if text.trim_start().starts_with('[') {
        return damaged(&"it is a list");
    }
    match serde_json::from_str(&text) {
        Ok(value) => Loaded { value, damage: None, unreadable: None, text: Some(text) },
        Err(cause) => damaged(&cause),
    }
}

/// Applies `change` under the caller's lock. Gives its answer, and what damage was set aside.
pub(in crate::store) fn update<T: Serialize + DeserializeOwned + Default, R>(
    path: &Path,
    change: impl FnOnce(&mut T) -> R,
) -> Result<(R, Option<String>)> {
    let Loaded { mut value, damage, text, .. } = load::<T>(path).readable()?;
    let pretty = |value: &T| serde_json::to_string_pretty(value).map_err(unwritable);
    let known = pretty(&value)?;
    let answer = change(&mut value);
    Ok((answer, store(path, text, &known, pretty(&value)?, damage)?))
}

/// Replaces `old`, of which this release reads `known`, with `new` and the rest of `old`.
fn store(
    path: &Path,
    old: Option<String>,
    known: &str,
    mut new: String,
    damage: Option<String>,
) -> Result<Option<String>> {
    if old.is_some() && new == known {
        return Ok(None);
    }
    // A file that this release wrote, as nearly all are, holds nothing more.
    if let Some(old) = old.filter(|old| old.trim_end() != known) {
        let parse = |text: &str| serde_json::from_str::<Value>(text).map_err(unwritable);
        let mut merged = parse(&new)?;
        keep_unknown(&mut merged, &parse(&old)?, &parse(known)?);
        new = format!("{merged:#}");
    }
    let damage =
        damage.map(|damage| set_aside(path).map(|kept| format!("{damage} {kept}"))).transpose()?;
    disk::write_private(path, (new + "\n").as_bytes(), Durability::Synced)?;
    Ok(damage)
}

/// Renames a damaged file or folder to `<name>.damaged`, and says so in a sentence.
pub fn set_aside(path: &Path) -> Result<String> {
    let aside = disk::suffixed(path, ".damaged");
    let taken = |path: &Path| path.symlink_metadata().is_ok();
    if taken(&aside)
        && let Some(older) =
            (1..).map(|n| disk::suffixed(&aside, &format!(".{n}"))).find(|older| !taken(older))
    {
        disk::rename(&aside, &older)?;
    }
    disk::rename(path, &aside)?;
    Ok(format!("Its bytes are kept in {}.", aside.display()))
}

pub(in crate::store) fn to_line(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string(value).map_err(unwritable)? + "\n")
}

fn unwritable(cause: serde_json::Error) -> Error {
    let message = format!("A record cannot be written as JSON: {cause}.");
    Error::system(message, "Please report this as a bug.")
}

/// Copies into `new` whatever `raw` held and reading it lost, which is `raw` less `known`.
fn keep_unknown(new: &mut Value, raw: &Value, known: &Value) {
    match (new, raw, known) {
        (Value::Object(new), Value::Object(raw), Value::Object(known)) => {
            for (key, raw) in raw {
                match (new.get_mut(key), known.get(key)) {
                    (Some(new), Some(known)) => keep_unknown(new, raw, known),
                    (None, None) => drop(new.insert(key.clone(), raw.clone())),
                    _ => {}
                }
            }
        }
        (Value::Array(new), Value::Array(raw), Value::Array(known)) => {
            let identity =
                |item: &Value| item.get("id").or(item.get("path")).unwrap_or(item).clone();
            for (raw, known) in raw.iter().zip(known).filter(|(raw, known)| raw != known) {
                if let Some(new) = new.iter_mut().find(|new| identity(new) == identity(known)) {
                    keep_unknown(new, raw, known);
                }
            }
        }
        _ => {}
    }
}
