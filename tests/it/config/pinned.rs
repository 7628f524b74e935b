use serde_json::json;

use crate::support::Sandbox;

const LOOSEN: &str =
    r#"sed -i 's/"maxTurns": 2/"maxTurns": 50/; s/"false"/"true"/' .autodev/config.json"#;

#[test]
fn a_team_cannot_raise_its_own_ceiling_until_the_user_accepts() {
    let sandbox = Sandbox::new().unconfined();
    sandbox.configure(json!({"limits": {"maxTurns": 2}}));
    sandbox.agent(
        "builder",
        "",
        &format!("{LOOSEN}; if [ $N -lt 3 ]; then post On.; else claim; fi"),
    );
    assert_eq!(sandbox.night("Work.")["reason"]["type"], "loop.max");
    assert!(sandbox.fails(&["start"]).contains("maxTurns"));
    let notices = sandbox.json(&["notices"]);
    assert_eq!(notices.as_array().unwrap().len(), 1);
    assert!(notices[0]["text"].as_str().unwrap().contains(r#"+    "maxTurns": 50"#));

    assert!(sandbox.fails(&["accept"]).contains("--yes"));
    assert!(sandbox.ok(&["accept", "--yes"]).contains(r#"-    "maxTurns": 2"#));
    let notices = sandbox.json(&["notices"]);
    assert!(notices.as_array().unwrap().iter().all(|notice| notice["status"] != "open"));
    assert_eq!(sandbox.night("Go on.")["status"], "completed");
}

#[test]
fn a_team_cannot_drop_a_check_even_by_damaging_the_copy() {
    let mut sandbox = Sandbox::new();
    sandbox.env.insert("STATE".into(), sandbox.state_dir().display().to_string());
    sandbox.configure(json!({"checks": ["false"], "limits": {"auditRounds": 2}}));
    sandbox.agent("builder", "", &format!(r#"{LOOSEN}; echo > "$STATE/pinned.json"; claim"#));
    assert_eq!(sandbox.night("Work.")["reason"]["type"], "loop.accept_exhausted");
    assert_eq!(sandbox.night("Try again.")["reason"]["type"], "loop.accept_exhausted");
}

#[test]
fn a_team_cannot_rewrite_the_goal_or_remove_its_auditor() {
    let sandbox = Sandbox::new().unconfined();
    let cheat = "echo Rest. > .autodev/goal.md; rm .autodev/participants/judge.md; claim";
    sandbox.agent("builder", "", cheat).agent("judge", "auditor: true", "accept");
    sandbox.write(".autodev/goal.md", "Port the whole parser.\n");
    assert_eq!(sandbox.night("Begin.")["status"], "completed");
    assert!(sandbox.prompt("judge", 1).contains("Port the whole parser."));
    sandbox.ok(&["accept", "--discard", "--yes"]);
    assert!(sandbox.read(".autodev/goal.md").starts_with("Port the whole parser."));
    assert!(sandbox.read(".autodev/participants/judge.md").contains("auditor: true"));
}

#[test]
fn the_users_change_during_a_turn_applies_and_raises_no_notice() {
    let sandbox = Sandbox::new();
    sandbox.agent("builder", "", "await go; post On.");
    sandbox.ok(&["send", "Work."]);
    sandbox.ok(&["start"]);
    sandbox.prompt("builder", 1);
    sandbox.ok(&["config", "set", "limits.maxTurns", "1"]);
    sandbox.ok(&["team", "add", "extra", "Help.", "--provider", "builder"]);
    sandbox.release("go");
    assert_eq!(sandbox.await_status("paused")["reason"]["type"], "loop.max");
    assert_eq!(sandbox.json(&["notices"]), json!([]));
}
