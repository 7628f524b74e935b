//! The sandbox, from both sides: what must work in it, and what must fail.
//! Every file and server that is tried is one that the test made.

mod builds;
mod caches;
mod clis;
mod evening;
mod home;
mod network;
mod setup;
mod tools;
mod walls;

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::Sandbox;

/// `try NAME COMMAND` notes whether the command worked, and what it printed.
const TRY: &str = r#"try() {
    if (eval "$2") > "$SCRATCH/$1.said" 2>&1; then echo works; else echo fails; fi > "$SCRATCH/$1.tried"
}"#;

/// A script that tries each named command.
fn trying(commands: &[(&str, &str)]) -> String {
    let line = |(name, command): &(&str, &str)| {
        format!("try {name} '{}'\n", command.replace('\'', r"'\''"))
    };
    format!("{TRY}\n{}", commands.iter().map(line).collect::<String>())
}

/// Gives one turn to an agent that tries each command.
#[track_caller]
fn one_turn(sandbox: &Sandbox, front_matter: &str, commands: &[(&str, &str)]) {
    sandbox.agent("solo", front_matter, &format!("{}post Tried. user", trying(commands)));
    assert_eq!(sandbox.night("Try.")["status"], "awaiting_user");
}

fn said(sandbox: &Sandbox, name: &str) -> String {
    fs::read_to_string(sandbox.scratch.join(format!("{name}.said"))).unwrap()
}

/// Asserts that each of the commands `works`, or that each `fails`.
#[track_caller]
fn each(sandbox: &Sandbox, commands: &[(&str, &str)], outcome: &str) {
    for (name, _) in commands {
        let tried = fs::read_to_string(sandbox.scratch.join(format!("{name}.tried"))).unwrap();
        assert_eq!(tried.trim(), outcome, "{name}: {}", said(sandbox, name));
    }
}

fn put(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

fn notices(sandbox: &Sandbox) -> Vec<Value> {
    serde_json::from_value(sandbox.json(&["notices"])).unwrap()
}
