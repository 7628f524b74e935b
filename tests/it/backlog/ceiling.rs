//! One ceiling, and one wait, for all tasks.

use super::*;

const SPENDS: &str = r#"echo $T > work.txt; post More; echo '{"costUsd": 1, "inputTokens": 100}'"#;

#[test]
fn the_ceiling_holds_across_lanes_retries_and_drops_until_the_user_resets_it() {
    let sandbox = Sandbox::with_lanes(2);
    sandbox.configure(json!({"backlog": {"maxCostUsd": 5}}));
    for id in ["a", "b", "c"] {
        sandbox.add_task(id, &[], SPENDS);
    }
    assert_eq!(sandbox.run_tasks(), 3);
    let report = sandbox.json(&["task", "report"]);
    let turns = sandbox.task_turns().len();
    assert!((5..=6).contains(&turns), "{turns} turns: at most one late in each lane");
    // The pause may end a late turn before it reports its cost, which is then an estimate.
    let [reported, assumed] =
        ["costUsd", "assumedUsd"].map(|key| report["spend"][key].as_f64().unwrap_or(0.0));
    assert!((turns as f64..=6.0).contains(&(reported + assumed)), "{}", report["spend"]);
    assert_eq!(text(&report["cause"]).contains("an estimated"), assumed > 0.0, "{report}");
    assert_eq!(report["status"], "paused");
    assert_eq!(report["actions"][0]["key"], "backlog.maxCostUsd");
    assert_eq!(sandbox.statuses(), "a queued, b queued, c queued");

    sandbox.ok(&["task", "drop", "a"]);
    sandbox.ok(&["task", "retry", "b", "--fresh"]);
    for start in [&["task", "start"][..], &["--task", "c", "start"], &["task", "plan", "More"]] {
        assert!(sandbox.fails(start).contains("backlog.maxCostUsd"), "{start:?}");
    }
    sandbox.ok(&["new-run", "--yes"]);
    assert!(sandbox.fails(&["task", "run"]).contains("their ceiling is $5.00"));
    assert_eq!(sandbox.task_turns().len(), turns);

    ["b", "c"].iter().for_each(|id| sandbox.task_does(id, "work; claim"));
    sandbox.ok(&["task", "reset-spend"]);
    assert_eq!(sandbox.run_tasks(), 0);
    assert_eq!(sandbox.task("b")["branch"], "autodev/b-2");
    assert_ne!(sandbox.git(&["rev-parse", "autodev/b"]), sandbox.git(&["rev-parse", "main"]));
}

#[test]
fn one_task_may_use_all_of_the_ceiling_and_its_own_limit_stops_it_alone() {
    let sandbox = Sandbox::with_lanes(4);
    sandbox.configure(json!({"backlog": {"maxTokens": 600}, "limits": {"maxCostUsd": 4}}));
    sandbox.add_task("a", &[], SPENDS).add_task("b", &[], "");
    assert_eq!(sandbox.run_tasks(), 3);
    assert_eq!(sandbox.statuses(), "a needs_you, b completed");
    assert_eq!(sandbox.task("a")["spend"]["costUsd"], 4.0);
    assert!(sandbox.fails(&["task", "retry", "a"]).contains("its ceiling is $4.00"));

    sandbox.ok(&["--task", "a", "config", "set", "limits.maxCostUsd", "50"]);
    sandbox.ok(&["task", "retry", "a"]);
    assert_eq!(sandbox.run_tasks(), 3);
    assert_eq!(sandbox.task("a")["spend"]["inputTokens"], 600);
}

#[test]
fn a_providers_limit_is_waited_for_once_and_fails_no_task() {
    let sandbox = Sandbox::with_lanes(1);
    sandbox.configure(json!({"limits": {"maxWaitMinutes": 0.01}}));
    let limited =
        r#"[ $T = 1 ] && { echo '{"resetsAt": "2999-01-01T00:00:00Z"}'; exit 75; }; work; claim"#;
    sandbox.add_task("a", &[], limited).add_task("b", &[], "").add_task("c", &[], "");
    assert_eq!(sandbox.run_tasks(), 3);
    assert_eq!(sandbox.statuses(), "a queued, b queued, c queued");
    assert_eq!(sandbox.task_turns(), ["a"]);
    assert!(text(&sandbox.json(&["task", "report"])["cause"]).contains("usage limit"));

    sandbox.ok(&["quota", "clear", "builder"]);
    assert_eq!(sandbox.run_tasks(), 0);
}

/// A reader takes no lock, so it can find a turn still open in one file and ended in the next.
#[test]
fn a_turn_that_ends_while_its_run_is_read_counts_once() {
    let sandbox = Sandbox::with_lanes(1);
    sandbox.add_task("a", &[], r#"await go; ask; echo '{"costUsd": 1}'"#);
    sandbox.ok(&["task", "start"]);
    until("the turn", || sandbox.task_turns().len() == 1);
    let dir = sandbox.json(&["--task", "a", "status"])["stateDir"].clone();
    let state = Path::new(text(&dir)).join("state.json");
    let during_the_turn = fs::read(&state).unwrap();
    sandbox.release("go");
    until("the question", || sandbox.statuses() == "a needs_you");
    sandbox.ok(&["task", "stop"]);
    until("every process to end", || sandbox.processes().is_empty());
    assert_eq!(sandbox.task("a")["spend"]["costUsd"], 1.0);

    fs::remove_file(&state).unwrap();
    fs::write(&state, during_the_turn).unwrap();
    assert_eq!(sandbox.task("a")["spend"]["costUsd"], 1.0);
}

#[test]
fn the_own_run_and_the_tasks_share_one_ceiling_unless_two_are_set() {
    let sandbox = Sandbox::with_lanes(1);
    sandbox.configure(json!({"limits": {"maxCostUsd": 4}}));
    // The project's own run has no task's id.
    sandbox.task_does("", r#"ask; echo '{"costUsd": 2}'"#);
    sandbox.night("Think.");
    sandbox.add_task("a", &[], SPENDS);
    assert_eq!(sandbox.run_tasks(), 3);
    let report = sandbox.json(&["task", "report"]);
    assert_eq!(
        (&report["spend"]["costUsd"], &report["runSpend"]["costUsd"]),
        (&json!(2.0), &json!(2.0))
    );
    assert_eq!(report["actions"][0]["key"], "limits.maxCostUsd");
    assert!(sandbox.fails(&["resume"]).contains("$4.00 together"));

    sandbox.ok(&["config", "set", "limits.maxCostUsd", "5"]);
    sandbox.task_does("", SPENDS);
    sandbox.ok(&["resume"]);
    assert_eq!(sandbox.await_status("paused")["spend"]["costUsd"], 3.0);
    assert!(sandbox.fails(&["task", "start"]).contains("$5.00 together"));

    sandbox.ok(&["config", "set", "backlog.maxCostUsd", "3"]);
    assert_eq!(sandbox.run_tasks(), 3);
    assert_eq!(sandbox.task("a")["spend"]["costUsd"], 3.0);
    assert_eq!(sandbox.status()["actions"][0]["kind"], "resume");

    sandbox.ok(&["config", "unset", "backlog.maxCostUsd"]);
    sandbox.ok(&["task", "reset-spend"]);
    assert_eq!(sandbox.json(&["task", "report"])["runSpend"]["costUsd"], 0.0);
    assert_eq!(sandbox.status()["actions"][0]["kind"], "resume");
}

#[test]
fn an_attempt_counts_once_though_starting_over_was_cut_short() {
    let sandbox = Sandbox::with_lanes(1);
    sandbox.add_task("a", &[], r#"ask; echo '{"costUsd": 1}'"#);
    sandbox.run_tasks();
    sandbox.ok(&["task", "retry", "a", "--fresh"]);
    // As a kill leaves it once the list has the spend, and before the folder has moved.
    let dir = backlog_dir(&sandbox);
    fs::remove_dir_all(dir.join("tasks/a")).unwrap();
    fs::rename(dir.join("tasks/a.attempt-1"), dir.join("tasks/a")).unwrap();
    let mut backlog: Value =
        serde_json::from_slice(&fs::read(dir.join("backlog.json")).unwrap()).unwrap();
    backlog["tasks"][0]["folderIsOld"] = json!(true);
    fs::write(dir.join("backlog.json"), backlog.to_string()).unwrap();

    sandbox.run_tasks();
    let task = sandbox.task("a");
    assert_eq!((&task["spend"]["costUsd"], &task["branch"]), (&json!(2.0), &json!("autodev/a-2")));
}
