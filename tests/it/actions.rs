//! A stop has a cause without commands, and actions that follow the present facts.

use serde_json::{Value, json};

use crate::support::Sandbox;

fn kinds(status: &Value) -> String {
    let actions = status["actions"].as_array().unwrap().iter();
    actions.map(|action| action["kind"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_ceiling_offers_a_raise_until_it_is_raised() {
    let sandbox = Sandbox::new();
    sandbox.agent("builder", "", r#"post Step; echo '{"costUsd": 4}'"#);
    sandbox.configure(json!({"limits": {"maxCostUsd": 4}}));
    let status = sandbox.night("Work.");
    assert_eq!(status["reason"]["cause"], "The run has spent $4.00, and its ceiling is $4.00.");
    assert_eq!(kinds(&status), "raise stop");
    let raise =
        json!({"kind": "raise", "key": "limits.maxCostUsd", "value": 6, "label": "Raise to $6"});
    assert_eq!(status["actions"][0], raise);
    assert!(sandbox.ok(&["status"]).contains("autodev config set limits.maxCostUsd 6"));

    sandbox.ok(&["config", "set", "limits.maxCostUsd", "6"]);
    assert_eq!(kinds(&sandbox.status()), "resume stop");
    assert_eq!(kinds(&sandbox.json(&["workspaces"])[0]), "resume stop");
    assert!(!sandbox.ok(&["status"]).contains("its ceiling is"));
}

#[test]
fn the_actions_lead_from_a_bare_repository_to_a_landing() {
    let sandbox = Sandbox::repository();
    assert_eq!(kinds(&sandbox.status()), "trust set_up");
    sandbox.agent("builder", "", "echo work > work.txt; claim").ok(&["trust", "--yes"]);
    assert_eq!(kinds(&sandbox.status()), "write_goal");
    sandbox.ok(&["send", "Work."]);
    assert_eq!(kinds(&sandbox.status()), "start");
    sandbox.ok(&["run"]);
    assert_eq!(kinds(&sandbox.status()), "land open_report reply start");
    sandbox.ok(&["land"]);
    assert_eq!(kinds(&sandbox.status()), "open_report reply start");
}

#[test]
fn a_missing_cli_offers_its_install_and_init_and_doctor_agree() {
    let sandbox = Sandbox::new();
    sandbox.write(".autodev/participants/builder.md", "---\nprovider: codex\n---\nBuild.");
    let status = sandbox.night("Work.");
    assert_eq!(status["actions"][0]["command"], "npm install -g @openai/codex");
    assert!(!status["reason"]["cause"].as_str().unwrap().contains("autodev "));
    let warning = sandbox.json(&["init"])["warnings"][0].as_str().unwrap().to_owned();
    let findings: Vec<Value> =
        serde_json::from_str(&sandbox.run(&["doctor", "--json"]).stdout).unwrap();
    let fault = findings.iter().find(|finding| finding["health"] == "fault").unwrap();
    assert!(warning.starts_with(fault["message"].as_str().unwrap()), "{warning}");
}
