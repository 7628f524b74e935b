//! Every way that a run comes to rest, with its exact count and its way out.

use serde_json::{Value, json};

use crate::support::{Sandbox, eventually, until};

const WORK: &str = "echo $N > work; post \"Step $N\"";

fn solo(script: &str, limits: Value) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.agent("solo", "", script).configure(json!({"limits": limits}));
    sandbox
}

fn started(script: &str) -> Sandbox {
    let sandbox = solo(script, json!({}));
    sandbox.ok(&["send", "Go"]);
    sandbox.ok(&["start"]);
    sandbox.prompt("solo", 1);
    sandbox
}

#[track_caller]
fn assert_pauses(sandbox: &Sandbox, kind: &str, turns: u32) {
    let status = sandbox.night("Go");
    assert_eq!(
        (status["status"].as_str(), status["reason"]["type"].as_str()),
        (Some("paused"), Some(kind))
    );
    assert_eq!(sandbox.turns_of("solo"), turns);
    assert_eq!(sandbox.events(kind).last().unwrap()["message"], status["reason"]["message"]);
    assert!(status["reason"]["message"].as_str().unwrap().contains("`autodev resume`"));
}

#[test]
fn each_ceiling_holds_until_its_key_is_raised_and_leaves_evidence() {
    let script =
        format!(r#"{WORK}; echo '{{"costUsd": 0.1, "inputTokens": 70, "outputTokens": 30}}'"#);
    for (key, limit, raised, kind) in [
        ("maxCostUsd", json!(0.3), "0.4", "loop.budget"),
        ("maxTokens", json!(300), "400", "loop.budget"),
        ("maxTurns", json!(3), "4", "loop.max"),
    ] {
        let sandbox = solo(&script, json!({key: limit}));
        sandbox.configure(json!({"checks": ["exit 7"]}));
        assert_pauses(&sandbox, kind, 3);
        assert_eq!(sandbox.json(&["report"])["evidence"]["checks"][0]["exitCode"], 7);
        assert!(sandbox.fails(&["resume"]).contains(key));
        std::fs::write(sandbox.state_dir().join("state.json"), "{").unwrap();
        assert!(sandbox.fails(&["start"]).contains(key), "damage lifted {key}");
        sandbox.configure(json!({"limits": {key: raised.parse::<Value>().unwrap()}}));
        assert_pauses(&sandbox, kind, 4);
    }
}

#[test]
fn the_runtime_ceiling_ends_the_open_turn() {
    let sandbox = solo("echo half > work; await never", json!({"maxRuntimeMinutes": 0.02}));
    assert_pauses(&sandbox, "loop.budget", 1);
    assert!(sandbox.events("thread.turn_failed").is_empty());
    assert_eq!(sandbox.status()["spend"]["unpricedTurns"], 1);
    assert_eq!(sandbox.git(&["show", "HEAD:work"]), "half");
}

#[test]
fn talk_pauses_and_resume_resets_the_count() {
    let sandbox = solo("post Hm", json!({"talkTurns": 3}));
    assert_pauses(&sandbox, "loop.talk_exhausted", 3);
    sandbox.ok(&["resume"]);
    until("three more turns", || sandbox.events("loop.talk_exhausted").len() == 2);
    assert_eq!(sandbox.turns_of("solo"), 6);
}

#[test]
fn going_in_circles_pauses() {
    assert_pauses(
        &solo("echo $((N % 2)) > work; post Again", json!({"stuckTurns": 3})),
        "loop.stuck",
        5,
    );
}

#[test]
fn twelve_failures_in_a_row_pause() {
    let sandbox = solo("[ $N = 3 ] && post Fine && exit; echo kaput >&2; exit 1", json!({}));
    sandbox.configure(json!({"retry": {"baseSeconds": 0.001}}));
    assert_pauses(&sandbox, "loop.infra_giveup", 15);
    assert_eq!(sandbox.events("thread.turn_failed").len(), 14);
    assert_eq!(sandbox.events("loop.infra_retry").len(), 13);
    assert!(sandbox.status()["reason"]["message"].as_str().unwrap().contains("kaput"));
}

#[test]
fn a_turn_or_a_check_past_its_time_fails() {
    let sandbox =
        solo("[ $N = 1 ] && await never; claim", json!({"turnMinutes": 0.05, "auditRounds": 1}));
    sandbox.configure(json!({"checks": ["trap 'exit 0' TERM; sleep 600 & wait"]}));
    assert_pauses(&sandbox, "loop.accept_exhausted", 2);
    assert!(
        sandbox.events("thread.turn_failed")[0]["message"]
            .as_str()
            .unwrap()
            .contains("the longest that")
    );
}

#[test]
fn a_wait_calls_nobody_and_ends_by_time_by_a_message_or_at_its_limit() {
    let script =
        r#"tool wait "{\"seconds\": $([ $N = 1 ] && echo 0.1 || echo 3600), \"reason\": \"CI\"}""#;
    let sandbox = started(script);
    sandbox.prompt("solo", 2);
    sandbox.await_status("waiting");
    sandbox.ok(&["send", "CI is green"]);
    assert!(sandbox.prompt("solo", 3).contains("CI is green"));
    sandbox.await_status("waiting");
    sandbox.ok(&["config", "set", "limits.maxWaitMinutes", "0.01"]);
    assert_eq!(sandbox.await_status("paused")["reason"]["type"], "loop.wait_expired");
    assert_eq!(sandbox.turns_of("solo"), 3);
}

#[test]
fn a_run_without_a_team_starts_and_pauses() {
    assert_pauses(&Sandbox::new(), "loop.no_team", 0);
}

#[test]
fn a_missing_program_pauses_at_once() {
    let sandbox = solo("", json!({}));
    sandbox.configure(json!({"providers": {"solo": {"command": ["no-such-agent"]}}}));
    assert_pauses(&sandbox, "loop.paused", 0);
    assert!(sandbox.events("loop.infra_retry").is_empty());
}

#[test]
fn pause_lets_the_turn_end_and_a_message_does_not_undo_it() {
    let sandbox = started("await go; post \"Turn $N\"; [ $N = 1 ] || await never");
    sandbox.ok(&["pause"]);
    assert_eq!(sandbox.status()["status"], "running");
    sandbox.release("go");
    assert_eq!(sandbox.await_status("paused")["turns"], 1);
    sandbox.ok(&["send", "While you rest"]);
    until("the post", || sandbox.posts().len() == 3);
    let status = sandbox.status();
    assert_eq!((&status["status"], &status["daemon"]["alive"]), (&json!("paused"), &json!(true)));
    sandbox.ok(&["resume"]);
    assert!(sandbox.prompt("solo", 2).contains("While you rest"));
}

#[test]
fn stop_ends_even_a_stubborn_agent_and_keeps_its_work() {
    let sandbox = started("trap '' TERM; echo half > work; while :; do sleep 0.1; done");
    until("the work", || sandbox.project.join("work").exists());
    sandbox.ok(&["stop"]);
    let status = sandbox.status();
    assert_eq!((&status["status"], &status["daemon"]["alive"]), (&json!("stopped"), &json!(false)));
    assert_eq!(sandbox.git(&["show", "HEAD:work"]), "half");
    assert!(sandbox.events("thread.turn_failed").is_empty());
}

#[test]
fn send_now_ends_the_turn_uncounted_and_resumes_it() {
    let sandbox = started("[ $N = 1 ] && await never; post Heard user");
    sandbox.ok(&["send", "--now", "Change of plan"]);
    assert_eq!(sandbox.await_status("awaiting_user")["turns"], 1);
    assert!(sandbox.prompt("solo", 2).contains("Change of plan"));
    assert!(sandbox.events("thread.turn_failed").is_empty());
}

#[test]
fn turns_go_round_in_id_order_unless_somebody_is_named() {
    let sandbox = Sandbox::new();
    sandbox.agent("a", "", "if [ $N = 2 ]; then post Skip c; else post Next; fi");
    sandbox.agent("audit", "auditor: true", "post Asked user").agent("b", "", "post Next");
    sandbox.agent("c", "", "if [ $N = 2 ]; then post Over user; else post Next; fi");
    sandbox.night("Go");
    sandbox.ok(&["send", "--to", "audit", "And you?"]);
    sandbox.ok(&["start"]);
    sandbox.prompt("audit", 1);
    sandbox.await_status("awaiting_user");
    let authors: Vec<Value> = sandbox.posts().iter().map(|post| post["from"].clone()).collect();
    assert_eq!(authors, ["user", "a", "b", "c", "a", "c", "user", "audit"]);
    let second = sandbox.prompt("c", 2);
    assert!(second.contains("Post 5 ") && !second.contains("Post 3 "), "{second}");
}

#[test]
fn while_the_user_is_away_a_hand_over_becomes_a_notice_once() {
    let sandbox = solo("post \"Question $N?\" user", json!({}));
    sandbox.ok(&["send", "Go"]);
    let until = (chrono::Utc::now() + chrono::TimeDelta::hours(3)).format("%H:%M").to_string();
    sandbox.ok(&["start", "--until", &until]);
    assert_eq!(sandbox.await_status("awaiting_user")["turns"], 2);
    assert_eq!(sandbox.json(&["notices"])[0]["text"], "Question 1?");
    assert!(sandbox.prompt("solo", 2).contains("Use your judgement"));
}

#[test]
fn revoking_trust_stops_all_running() {
    let sandbox = started("await go; post Next");
    sandbox.ok(&["trust", "--revoke"]);
    sandbox.release("go");
    let status = eventually("the pause", || {
        Some(sandbox.status()).filter(|status| status["status"] == "paused")
    });
    assert!(status["reason"]["message"].as_str().unwrap().contains("not trusted"));
    assert_eq!(sandbox.turns_of("solo"), 1);
}

#[test]
fn what_cannot_start_gets_one_error_with_the_next_step() {
    assert!(Sandbox::bare().fails(&["start"]).contains("autodev init"));
    assert!(Sandbox::repository().fails(&["start", "--yes"]).contains("autodev trust"));
    let sandbox = solo("claim", json!({}));
    assert!(sandbox.fails(&["start"]).contains("autodev send"));
    sandbox.ok(&["send", "Go"]);
    assert!(sandbox.fails(&["start", "--until", "7 o'clock"]).contains("HH:MM"));
    assert_eq!(sandbox.status()["status"], "idle");
}
