//! The commands, flags, JSON fields, config keys, tools and routes that programs rely on.
//! Each is one line of a frozen list, which today's list must hold.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};

use crate::support::Sandbox;

type Lines = BTreeSet<String>;

#[track_caller]
fn assert_keeps(name: &str, today: &Lines) {
    let frozen = fs::read_to_string(super::sample("v1", name)).unwrap();
    let lost: Vec<&str> = frozen.lines().filter(|line| !today.contains(*line)).collect();
    assert!(lost.is_empty(), "{name} has lost {lost:#?}");
}

/// A line for `command`, for each of its flags, and the same for each command below it.
fn add_command(sandbox: &Sandbox, command: &[&str], lines: &mut Lines) {
    let name = [&["autodev"], command].concat().join(" ");
    let help = sandbox.ok(&[command, &["-h"]].concat());
    let mut heading = "";
    for line in help.lines() {
        let Some(entry) = line.strip_prefix("  ") else {
            heading = line;
            continue;
        };
        let mut words = entry.trim_start().split("  ").next().unwrap().split([' ', ',']);
        match heading {
            "Options:" | "Global options:" if entry.trim_start().starts_with('-') => {
                let value = if words.clone().any(|it| it.starts_with('<')) { " VALUE" } else { "" };
                let flags = words.filter(|word| word.starts_with('-'));
                lines.extend(flags.map(|flag| format!("{name} {flag}{value}")));
            }
            "Options:" | "Global options:" | "Arguments:" | "Example:" | "Examples:" => {}
            _ if !entry.starts_with(' ') => {
                let below = words.next().filter(|below| *below != "help");
                below.inspect(|below| add_command(sandbox, &[command, &[below]].concat(), lines));
            }
            _ => {}
        }
    }
    lines.insert(name);
}

/// A line for each field of `value`, with its type unless it is null.
fn add_fields(path: &str, value: &Value, lines: &mut Lines) {
    lines.insert(path.to_owned());
    let kind = match value {
        Value::Null => return,
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(items) => {
            return items.iter().for_each(|item| add_fields(&format!("{path}[]"), item, lines));
        }
        Value::Object(members) => {
            return members
                .iter()
                .for_each(|(key, member)| add_fields(&format!("{path}.{key}"), member, lines));
        }
    };
    lines.insert(format!("{path}: {kind}"));
}

#[test]
fn every_command_and_flag_is_still_there() {
    let mut lines = Lines::new();
    add_command(&Sandbox::bare(), &[], &mut lines);
    assert_keeps("commands.txt", &lines);
}

#[test]
fn every_json_field_is_still_there_with_its_type() {
    let sandbox = Sandbox::new();
    let builder = r#"echo $N > work.txt; echo $N > work_test.txt
        tool post '{"text": "Step", "task": "Work", "next": "builder"}'
        case $N in
          1) tool notice '{"text": "Which one?", "options": ["This"]}'
             tool request_gate '{"summary": "Release", "command": "true"}';;
          2) tool propose_team '{"reason": "Help", "add": [{"id": "helper", "role": "Help."}]}';;
          *) claim;;
        esac
        echo '{"costUsd": 0.5, "inputTokens": 10, "outputTokens": 2}'"#;
    sandbox.agent("builder", "", builder).agent("auditor", "auditor: true", "accept");
    sandbox.configure(json!({"checks": ["true"]}));
    let mut lines = Lines::new();
    let mut note = |commands: &[&str]| {
        for command in commands {
            let output =
                sandbox.run(&[&Vec::from_iter(command.split(' '))[..], &["--json"]].concat());
            let value = serde_json::from_str(&output.stdout).expect(command);
            add_fields(&format!("{command} → exit {:?} $", output.code), &value, &mut lines);
        }
    };
    note(&["init", "trust", "send Work", "status", "run", "status", "report", "approve", "run"]);
    note(&[
        "report",
        "deny",
        "notices",
        "notices answer 1 This",
        "run",
        "report",
        "thread",
        "logs",
    ]);
    note(&["check", "diff", "checkpoint mine", "checkpoints", "restore mine --dry-run", "accept"]);
    note(&["team", "team show builder", "config", "config --machine", "quota", "providers"]);
    note(&["doctor", "workspaces", "land", "worktree side", "new-run", "trust --list"]);
    assert_keeps("json.txt", &lines);
}

#[test]
fn every_tool_and_route_is_still_there() {
    // Only the window could call these, and its calls are no part of the promise.
    let retired = ["adoptAllProviders", "createDemo", "unsetMachineConfig", "worktree"];
    let routes = autodev_core::api::operation_names().into_iter().chain(retired);
    let mut lines: Lines = routes.map(|name| format!("operation {name}")).collect();
    for tool in autodev_core::tools::declarations() {
        let required = tool.schema.get("required").cloned().unwrap_or(json!([]));
        lines.insert(format!("tool {} requires {required}", tool.name));
        for (name, rule) in tool.schema["properties"].as_object().unwrap() {
            lines.insert(format!("tool {} takes {name}: {}", tool.name, rule["type"]));
        }
    }
    assert_keeps("calls.txt", &lines);
}
