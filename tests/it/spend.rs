//! Spend is never forgotten: no crash, full disk or lost file lowers the total.

use std::fs;

use serde_json::json;

use crate::support::{Sandbox, Unreadable, until};

const FIVE: &str = r#"echo '{"costUsd": 5}'"#;

fn started(ceiling: u32, haste: &str, script: &str) -> Sandbox {
    let mut sandbox = Sandbox::new().unconfined();
    sandbox.obeys_modes = true;
    let full = format!("full:{}", sandbox.scratch.join("full").display());
    sandbox.env.insert("AUTODEV_TEST_FAULT".into(), full);
    sandbox.env.insert("AUTODEV_TEST_HASTE".into(), haste.into());
    sandbox.configure(json!({"limits": {"maxCostUsd": ceiling}}));
    sandbox.agent("solo", "", script).ok(&["send", "Go"]);
    sandbox.ok(&["start"]);
    sandbox
}

fn kill_the_run(sandbox: &Sandbox) {
    sandbox.signal(
        "KILL",
        &[sandbox.pids("internal supervise"), sandbox.pids("internal daemon")].concat(),
    );
    until("every process to end", || sandbox.processes().is_empty());
}

fn await_metered(sandbox: &Sandbox) {
    let meter = sandbox.state_dir().join("meter.json");
    until("the cost", || fs::read_to_string(&meter).is_ok_and(|it| it.contains(r#""costUsd":5"#)));
}

#[test]
fn on_a_full_disk_the_daemon_keeps_its_heartbeat_and_the_cost() {
    let sandbox = started(5, "10", &format!(r#"post Paid; touch "$SCRATCH/full"; {FIVE}"#));
    await_metered(&sandbox);
    let (daemon, lock) =
        (sandbox.pids("internal daemon"), sandbox.state_dir().join("locks/daemon.lock"));
    // More beats than the supervisor lets pass in silence.
    for _ in 0..15 {
        let beat = || lock.metadata().unwrap().modified().unwrap();
        let last = beat();
        until("a beat", || beat() != last);
    }
    assert!(sandbox.pids("internal daemon").contains(&daemon[0]));
    fs::remove_file(sandbox.scratch.join("full")).unwrap();
    assert_eq!(sandbox.await_status("paused")["spend"]["costUsd"], 5.0);
    assert!(sandbox.fails(&["resume"]).contains("limits.maxCostUsd"));
    assert_eq!(sandbox.turns_of("solo"), 1);
}

#[test]
fn a_cost_that_no_state_could_hold_outlives_the_daemon_and_the_state() {
    for state_is_lost in [false, true] {
        let sandbox = started(5, "1", &format!(r#"post Paid; touch "$SCRATCH/full"; {FIVE}"#));
        await_metered(&sandbox);
        kill_the_run(&sandbox);
        fs::remove_file(sandbox.scratch.join("full")).unwrap();
        if state_is_lost {
            fs::write(sandbox.state_dir().join("state.json"), "{").unwrap();
        }
        assert_eq!(sandbox.status()["spend"]["costUsd"], 5.0);
        sandbox.ok(&["config", "set", "limits.maxCostUsd", "10"]);
        sandbox.agent("solo", "", &format!("post Again; {FIVE}")).ok(&["resume"]);
        assert_eq!(sandbox.await_status("paused")["spend"]["costUsd"], 10.0);
        let ledger = fs::read_to_string(sandbox.state_dir().join("turns.jsonl")).unwrap();
        assert_eq!((ledger.lines().count(), sandbox.turns_of("solo")), (2, 2));
    }
}

#[test]
fn a_turn_of_unknown_cost_counts_as_the_dearest_of_its_provider() {
    let sandbox = started(8, "1", &format!("[ $N = 2 ] && await never; post Paid; {FIVE}"));
    sandbox.prompt("solo", 2);
    kill_the_run(&sandbox);
    sandbox.ok(&["resume"]);
    let status = sandbox.await_status("paused");
    assert_eq!(
        (&status["spend"]["costUsd"], &status["spend"]["assumedUsd"]),
        (&json!(5.0), &json!(5.0))
    );
    assert!(status["reason"]["message"].as_str().unwrap().contains("an estimated $10.00"));
    assert_eq!(sandbox.turns_of("solo"), 2);
    assert!(sandbox.ok(&["status"]).contains("counted as $5.00"));

    let state = sandbox.state_dir();
    fs::remove_file(state.join("state.json")).unwrap();
    assert_eq!(sandbox.status()["spend"], status["spend"]);
    let _closed = Unreadable::make([state.join("turns.jsonl")]);
    assert!(sandbox.fails(&["resume"]).contains("turns.jsonl cannot be read"));
}

#[test]
fn a_provider_that_reports_no_cost_is_charged_only_until_that_is_known() {
    let script = "case $N in 1|3) await never;; 2) post On;; 4) exit 1;; *) claim;; esac";
    let sandbox = started(20, "1", script);
    for turn in [1, 3] {
        sandbox.prompt("solo", turn);
        kill_the_run(&sandbox);
        sandbox.ok(&["resume"]);
    }
    let spend = &sandbox.await_status("completed")["spend"];
    assert_eq!((&spend["assumedUsd"], &spend["unpricedTurns"]), (&json!(1.0), &json!(5)));
}

#[test]
fn a_turn_whose_agent_was_never_started_costs_nothing() {
    let obstruct = "ln -sf /dev/null .autodev/mcp.json";
    let sandbox = started(25, "1", &format!("{obstruct}; post Paid; {FIVE}"));
    let status = sandbox.await_status("paused");
    assert_eq!(
        (&status["reason"]["type"], sandbox.turns_of("solo")),
        (&json!("loop.infra_giveup"), 1)
    );
    assert!(status["spend"]["assumedUsd"].is_null(), "{}", status["spend"]);
}

#[test]
fn stop_works_on_a_full_disk() {
    let sandbox = started(25, "1", "[ $N = 1 ] && await never; claim");
    sandbox.prompt("solo", 1);
    sandbox.release("full");
    sandbox.ok(&["stop"]);
    until("every process to end", || sandbox.processes().is_empty());
    fs::remove_file(sandbox.scratch.join("full")).unwrap();
    sandbox.ok(&["start"]);
    assert_eq!(sandbox.await_status("completed")["spend"]["assumedUsd"], 1.25);
}

#[test]
fn a_repository_too_full_for_the_commit_pauses_the_run() {
    let sandbox = started(25, "1", &format!("await go; echo $N > work-$N; post Paid; {FIVE}"));
    sandbox.prompt("solo", 1);
    let full = r#"case " $* " in *" commit-tree "*) echo "error: No space left on device" >&2; exit 128;; esac
        exec /usr/bin/git "$@""#;
    sandbox.program("git", full);
    sandbox.release("go");
    assert_eq!(sandbox.await_status("paused")["reason"]["stop"], "disk_full");
    assert_eq!(sandbox.turns_of("solo"), 1);

    fs::remove_file(sandbox.bin.join("git")).unwrap();
    let reserve = sandbox.state_dir().join("reserve");
    fs::remove_file(&reserve).unwrap();
    sandbox.ok(&["config", "set", "limits.maxCostUsd", "10"]);
    sandbox.ok(&["resume"]);
    assert_eq!(sandbox.await_status("paused")["reason"]["stop"], "ceiling");
    assert_eq!(sandbox.git(&["show", "HEAD:work-1"]), "1");
    assert!(reserve.exists(), "the reserve is made again");
}

#[test]
fn the_stored_meter_and_ceilings_of_version_2_load() {
    let sandbox = Sandbox::repository();
    let state = sandbox.state_dir();
    fs::create_dir_all(&state).unwrap();
    fs::write(state.join("meter.json"), include_str!("../formats/v2/state/meter.json")).unwrap();
    fs::write(state.join("ceilings.json"), include_str!("../formats/v2/state/ceilings.json"))
        .unwrap();
    sandbox.write(".autodev/config.json", r#"{"limits": {"maxCostUsd": "?"}}"#);
    let status = sandbox.status();
    assert_eq!(
        (&status["spend"]["assumedUsd"], &status["limits"]["maxCostUsd"]),
        (&json!(0.4), &json!(8.0))
    );
}
