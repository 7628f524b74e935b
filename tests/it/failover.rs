//! Limits, outages and the quota ledger, with scripted providers.

use std::fs;

use chrono::{TimeDelta, Utc};
use serde_json::{Value, json};

use crate::support::Sandbox;

const LIMITED_FOR_AN_HOUR: &str =
    r#"echo "{\"resetsAt\": \"$(date -u -d '+1 hour' +%FT%TZ)\"}"; exit 75"#;

/// A builder that runs `script`, and whose fallback `spare` runs `spare`.
fn with_a_spare(script: &str, spare: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.agent("builder", "fallback: [spare]", script).provider("spare", spare);
    sandbox
}

fn ledger(sandbox: &Sandbox) -> Vec<Value> {
    let text = fs::read_to_string(sandbox.home.join(".autodev/quota.jsonl")).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The provider and outcome of each call.
fn calls(sandbox: &Sandbox) -> Vec<String> {
    let call = |line: &Value| format!("{} {}", line["provider"], line["outcome"]).replace('"', "");
    ledger(sandbox).iter().map(call).collect()
}

#[test]
fn a_limited_turn_goes_to_the_fallback_with_its_work_and_later_turns_are_routed() {
    let sandbox = with_a_spare(
        &format!("echo half > work.txt; {LIMITED_FOR_AN_HOUR}"),
        "echo rest >> work.txt; if [ $N = 2 ]; then post 'Going on.'; else claim; fi",
    );
    assert_eq!(sandbox.night("Do the work.")["status"], "completed");
    assert_eq!(sandbox.read("work.txt"), "half\nrest\nrest\n");
    assert!(sandbox.prompt("builder", 2).contains("Do the work."));
    assert_eq!(calls(&sandbox), ["builder limited", "spare done", "spare done"]);
    let counts = ["failover.switched", "failover.routed", "thread.turn_failed"];
    assert_eq!(counts.map(|kind| sandbox.events(kind).len()), [1, 1, 0]);
}

#[test]
fn turns_return_to_a_provider_after_its_reset() {
    let sandbox = with_a_spare(
        r#"[ $N = 1 ] || { claim; exit; }
           reset=$(( $(date +%s) + 4 )); echo $reset > "$SCRATCH/reset"
           echo "{\"resetsAt\": \"$(date -u -d @$reset +%FT%TZ)\"}"; exit 75"#,
        r#"until [ $(date +%s) -gt $(cat "$SCRATCH/reset") ]; do sleep 0.1; done; post 'Covered.'"#,
    );
    assert_eq!(sandbox.night("Work.")["status"], "completed");
    assert_eq!(calls(&sandbox), ["builder limited", "spare done", "builder done"]);
}

#[test]
fn with_nobody_left_the_run_waits_across_a_restart_until_the_limit_is_cleared() {
    let sandbox = Sandbox::new();
    sandbox.agent(
        "builder",
        "",
        &format!("[ $N = 1 ] || {{ claim; exit; }}; {LIMITED_FOR_AN_HOUR}"),
    );
    sandbox.ok(&["send", "Work."]);
    sandbox.ok(&["start"]);
    assert_eq!(sandbox.await_status("waiting")["reason"]["type"], "failover.exhausted");
    sandbox.ok(&["stop"]);
    sandbox.ok(&["start"]);
    sandbox.await_status("waiting");
    assert_eq!(sandbox.turns_of("builder"), 1);
    assert!(sandbox.ok(&["quota"]).contains("builder: limited until"));

    assert!(sandbox.ok(&["quota", "clear", "builder"]).contains("builder: not limited"));
    sandbox.await_status("completed");
}

#[test]
fn a_limit_without_a_reset_is_probed_until_it_lifts() {
    let sandbox = Sandbox::new();
    sandbox.agent("builder", "", "[ $N -gt 2 ] || exit 75; claim");
    assert_eq!(sandbox.night("Work.")["status"], "completed");
    assert_eq!(calls(&sandbox), ["builder limited", "builder limited", "builder done"]);
}

#[test]
fn what_one_project_learns_of_a_limit_another_uses() {
    let first = with_a_spare(LIMITED_FOR_AN_HOUR, "claim");
    first.night("Work.");
    let mut second = with_a_spare("exit 1", "claim");
    second.env.insert("AUTODEV_HOME".into(), first.home.join(".autodev").display().to_string());
    second.ok(&["trust", "--yes"]);
    assert_eq!(second.night("Work.")["status"], "completed");
    assert_eq!(calls(&first), ["builder limited", "spare done", "spare done"]);
    assert_eq!(second.events("failover.routed").len(), 1);
}

#[test]
fn a_window_counts_as_a_limit_once_it_is_as_full_as_the_project_allows() {
    for (max_percent, used) in [(80, "spare done"), (81, "builder done")] {
        let sandbox = with_a_spare("claim", "claim");
        sandbox.configure(json!({"limits": {"maxQuotaPercent": max_percent}}));
        let window = json!({"name": "5 hours", "usedPercent": 80, "resetsAt": Utc::now() + TimeDelta::hours(1)});
        let line = json!({"ts": Utc::now(), "provider": "builder", "outcome": "done", "windows": [window]});
        fs::write(sandbox.home.join(".autodev/quota.jsonl"), format!("{line}\n")).unwrap();
        assert!(sandbox.ok(&["quota"]).contains("5 hours  ████████████████░░░░  80%, resets"));
        sandbox.night("Work.");
        assert_eq!(calls(&sandbox)[1..], [used]);
    }
}

#[test]
fn an_outage_is_told_once_and_so_is_its_end() {
    let sandbox = Sandbox::new();
    sandbox.agent("builder", "", "[ $N -gt 3 ] || { echo 'no route' >&2; exit 69; }; claim");
    assert_eq!(sandbox.night("Work.")["status"], "completed");
    let events = sandbox.events("provider");
    let kinds: Vec<_> = events.iter().map(|event| &event["type"]).collect();
    assert_eq!(kinds, ["provider.unreachable", "provider.reachable"]);
    assert!(events[0]["message"].as_str().unwrap().contains("no route"));
    assert!(sandbox.events("thread.turn_failed").is_empty());
}

#[test]
fn an_outage_fails_over() {
    let sandbox = with_a_spare("exit 69", "claim");
    sandbox.configure(json!({"retry": {"baseSeconds": 600}}));
    assert_eq!(sandbox.night("Work.")["status"], "completed");
    assert_eq!(calls(&sandbox), ["builder outage", "spare done"]);
}

#[test]
fn a_ledger_that_cannot_be_written_is_reported_and_the_turn_counts() {
    let sandbox = Sandbox::new();
    sandbox.agent("builder", "", r#"claim; echo '{"costUsd": 2}'"#);
    fs::create_dir(sandbox.home.join(".autodev/quota.jsonl")).unwrap();
    let status = sandbox.night("Work.");
    assert_eq!(
        (&status["status"], &status["spend"]["costUsd"]),
        (&json!("completed"), &json!(2.0))
    );
    assert_eq!(sandbox.events("quota.record_failed").len(), 1);
}

#[test]
fn a_first_release_ledger_still_reads() {
    let sandbox = Sandbox::new();
    let sample = include_str!("../formats/v1/machine/quota.jsonl");
    fs::write(sandbox.home.join(".autodev/quota.jsonl"), sample).unwrap();
    let meters = sandbox.json(&["quota"]);
    let limited = |meter: &Value| format!("{} {}", meter["provider"], meter["limited"]);
    let meters: Vec<_> = meters.as_array().unwrap().iter().map(limited).collect();
    assert_eq!(meters, [r#""claude" false"#, r#""codex" false"#, r#""gemini" true"#]);
}

#[test]
fn a_wait_that_lasts_too_long_names_the_limit_behind_it() {
    let sandbox = Sandbox::new();
    sandbox.agent("builder", "", r#"echo '{"resetsAt": "2100-01-01T00:00:00Z"}'; exit 75"#);
    sandbox.configure(json!({"limits": {"maxWaitMinutes": 0.001}}));
    let reason = &sandbox.night("Work.")["reason"];
    assert_eq!(reason["type"], "loop.wait_expired");
    assert!(reason["message"].as_str().unwrap().contains("The next try of builder was due"));
}

#[test]
fn a_provider_that_keeps_failing_is_left_for_its_fallback() {
    let sandbox = with_a_spare("exit 1", "if [ $N = 4 ]; then post 'Going on.'; else claim; fi");
    assert_eq!(sandbox.night("Work.")["status"], "completed");
    let failed = "builder failed";
    assert_eq!(calls(&sandbox), [failed, failed, failed, "spare done", "spare done"]);
    assert_eq!(sandbox.events("failover.switched").len(), 1);
}

#[test]
fn providers_that_all_keep_failing_are_tried_in_turn_until_the_run_pauses() {
    let sandbox = with_a_spare("exit 1", "exit 1");
    sandbox.configure(json!({"retry": {"baseSeconds": 0.001}}));
    assert_eq!(sandbox.night("Work.")["reason"]["type"], "loop.infra_giveup");
    let calls = calls(&sandbox);
    assert_eq!((calls.len(), calls.iter().filter(|call| *call == "spare failed").count()), (12, 6));
}
