//! One run, with one participant and one check.

use serde_json::json;

use super::{Run, Scenario, WORK};

pub const SCENARIO: Scenario = Scenario {
    name: "solo",
    prepare: |sandbox| {
        let limits = json!({"maxTurns": null, "maxCostUsd": 1000, "talkTurns": null});
        sandbox.configure(json!({"limits": limits, "checks": ["test -s README.md"]}));
        sandbox.agent("solo", "", &format!("{WORK}\nwork || claim")).ok(&["send", "Work."]);
    },
    resume: &["resume"],
    stop: &["stop"],
    send: &["send"],
    runs: |night| vec![Run { state: night.state.clone(), tree: night.sandbox.project.clone() }],
    finish: |sandbox| {
        assert_eq!(sandbox.await_status("completed")["warnings"], json!([]));
        assert_eq!(sandbox.git(&["status", "--porcelain", "--", ".", ":!.autodev"]), "");
        sandbox.git(&["fsck", "--no-dangling"]);
        let first = sandbox.json(&["checkpoints"])[0]["id"].as_str().unwrap().to_owned();
        sandbox.ok(&["restore", &first, "--dry-run"]);
    },
};
