//! A night of many tasks.

mod archive;
mod ceiling;
mod checkouts;
mod editing;
mod evening;
mod faults;
mod history;
mod integration;
mod landing;
mod morning;
mod night;
mod planning;
mod prompts;
mod questions;
mod recovery;
mod rules;
mod steering;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::*;

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn worktree(sandbox: &Sandbox, id: &str) -> PathBuf {
    text(&sandbox.task(id)["path"]).into()
}

/// The folder that holds `backlog.json`.
fn backlog_dir(sandbox: &Sandbox) -> PathBuf {
    sandbox.home.join(".autodev/backlogs").join(sandbox.state_dir().file_name().unwrap())
}

fn commit(sandbox: &Sandbox, file: &str, content: &str) {
    sandbox.write(file, content);
    sandbox.git(&["add", file]);
    sandbox.git(&["commit", "-qm", &format!("Edit {file}")]);
}

/// Has every notification written to a file, and gives a way to read their titles.
fn notifications(sandbox: &Sandbox) -> impl Fn() -> Vec<String> {
    let file = sandbox.scratch.join("notified");
    let command = json!(["sh", "-c", "cat >> \"$0\"", file]).to_string();
    sandbox.ok(&["config", "set", "notify.command", &command, "--machine"]);
    move || {
        let lines = fs::read_to_string(&file).unwrap_or_default();
        let title = |line| text(&serde_json::from_str::<Value>(line).unwrap()["title"]).to_owned();
        lines.lines().map(title).collect()
    }
}
