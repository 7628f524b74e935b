//! What an earlier release stored opens in this one. The samples are never edited.

use super::*;

/// The home folder of the run that the samples come from. Its project was `shop` in there.
const SAMPLED_HOME: &str = "/home/dev";

/// A run that is gated, with a message and the gate's approval still in its inbox.
fn from_version_1() -> Sandbox {
    let sandbox = Sandbox::repository();
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/v1");
    let place = |sample: &str, folder: &Path| {
        let text = fs::read_to_string(samples.join(sample)).unwrap();
        let text = text.replace(&format!("{SAMPLED_HOME}/shop"), sandbox.project.to_str().unwrap());
        put(&folder.join(Path::new(sample).file_name().unwrap()), text);
    };
    let state = sandbox.state_dir();
    for name in ["control", "cursors", "inbox", "notices", "project", "sessions", "state", "turn"] {
        place(&format!("state/{name}.json"), &state);
    }
    for name in ["events", "thread", "turns"] {
        place(&format!("state/{name}.jsonl"), &state);
    }
    for name in ["trust", "workspaces"] {
        place(&format!("machine/{name}.json"), &sandbox.home.join(".autodev"));
    }
    sandbox.write(".autodev/goal.md", "Write the parser.\n");
    sandbox
}

#[test]
fn version_1_reads_whole() {
    let sandbox = from_version_1();
    let (status, state) = (sandbox.status(), sandbox.state_dir());
    assert_eq!((&status["status"], &status["warnings"]), (&json!("gated"), &json!([])));
    assert_eq!((&status["turns"], &status["spend"]["costUsd"]), (&json!(2), &json!(0.75)));
    assert_eq!(each(&status["queued"], "text"), ["Keep it small."]);
    assert_eq!(each(&sandbox.json(&["notices"]), "text"), ["Which licence?"]);
    assert_eq!(each(&sandbox.json(&["workspaces"]), "status"), ["gated"]);
    for (command, file) in [("thread", "thread.jsonl"), ("logs", "events.jsonl")] {
        let lines = fs::read_to_string(state.join(file)).unwrap().lines().count();
        assert_eq!(sandbox.json(&[command]).as_array().unwrap().len(), lines, "{file}");
    }
    fs::remove_file(state.join("state.json")).unwrap();
    assert_eq!(sandbox.status()["spend"], status["spend"], "turns.jsonl holds the same spend");
}

#[test]
fn a_run_of_version_1_goes_on() {
    let sandbox = from_version_1();
    sandbox.agent("builder", "", "claim");
    sandbox.ok(&["run"]);
    assert!(sandbox.project.join("released").exists(), "the approved command ran");
    assert!(sandbox.prompt("builder", 1).contains("Keep it small."));
    assert_eq!(sandbox.status()["turns"], 3);
    assert!(sandbox.events("store.damaged").is_empty());
}
