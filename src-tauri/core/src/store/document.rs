//! The JSON files that AutoDev writes: damage reads as the default and is set aside,
//! and fields that a later release added survive a rewrite.

use std::path::Path;

use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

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
    /// Why the file read as the default, if it exists.
    pub damage: Option<String>,
    raw: Option<Value>,
}

pub(super) fn load<T: DeserializeOwned + Default>(path: &Path) -> Loaded<T> {
    let parse = || -> Result<Option<(T, Value)>, Box<dyn std::error::Error>> {
        // A device or a pipe would never end.
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err("it is not a file".into());
        }
        let Some(text) = disk::read_text(path)? else { return Ok(None) };
        // Through a map, because serde would read a list as a struct's fields in order.
        let raw = Value::Object(serde_json::from_str(&text)?);
        Ok(Some((T::deserialize(&raw)?, raw)))
    };
    match parse() {
        Ok(Some((value, raw))) => Loaded { value, damage: None, raw: Some(raw) },
        Ok(None) => Loaded { value: T::default(), damage: None, raw: None },
        Err(cause) => {
            let name = path.file_name().unwrap_or_default().display();
            let damage = format!("{name} is damaged ({cause}) and reads as empty.");
            Loaded { value: T::default(), damage: Some(damage), raw: None }
        }
    }
}

/// Applies `change` under the caller's lock. Gives its answer, and what damage was set aside.
pub(super) fn update<T: Serialize + DeserializeOwned + Default, R>(
    path: &Path,
    change: impl FnOnce(&mut T) -> R,
) -> Result<(R, Option<String>)> {
    let Loaded { mut value, damage, raw } = load::<T>(path);
    let known = to_value(&value)?;
    let answer = change(&mut value);
    let mut new = to_value(&value)?;
    if let Some(raw) = &raw {
        if new == known {
            return Ok((answer, None));
        }
        keep_unknown(&mut new, raw, &known);
    }
    let damage =
        damage.map(|damage| set_aside(path).map(|kept| format!("{damage} {kept}"))).transpose()?;
    disk::write_private(path, format!("{new:#}\n").as_bytes(), Durability::Synced)?;
    Ok((answer, damage))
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

pub(super) fn to_value(value: &impl Serialize) -> Result<Value> {
    serde_json::to_value(value).map_err(|cause| {
        Error::system(
            format!("A record cannot be written as JSON: {cause}."),
            "Please report this as a bug.",
        )
    })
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
