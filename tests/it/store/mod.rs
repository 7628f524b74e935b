//! Where state lives, and what moves, damage and time do to it.

mod damage;
mod formats;
mod logs;
mod migration;
mod new_run;
mod places;
mod unreadable;
mod workspaces;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::Sandbox;

const TS: &str = "2026-03-01T22:00:00Z";

/// A project that nothing has been run in.
fn project() -> Sandbox {
    let sandbox = Sandbox::bare();
    fs::create_dir(sandbox.project.join(".git")).unwrap();
    sandbox.write(".autodev/config.json", "{}\n");
    sandbox
}

fn put(path: &Path, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

fn json_at(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// Every file below `folder` by its relative path, lock files aside.
fn files(folder: &Path) -> BTreeMap<String, String> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().into_string().unwrap();
        if entry.file_type().unwrap().is_dir() {
            let inner = files(&entry.path()).into_iter();
            found.extend(inner.map(|(path, text)| (format!("{name}/{path}"), text)));
        } else if !name.ends_with(".lock") {
            let bytes = fs::read(entry.path()).unwrap_or_default();
            found.insert(name, String::from_utf8_lossy(&bytes).into_owned());
        }
    }
    found
}

fn names(folder: &Path) -> Vec<String> {
    files(folder).into_keys().collect()
}

fn post_line(id: u64, text: &str) -> String {
    format!("{}\n", json!({"id": id, "ts": TS, "from": "builder", "text": text}))
}

fn event_line(message: &str) -> String {
    format!("{}\n", json!({"ts": TS, "level": "info", "type": "test.said", "message": message}))
}

/// One text field of each object in a list.
fn each(list: &Value, field: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|it| it[field].as_str().unwrap().to_owned()).collect()
}
