//! Real machines: racing commands, old programs, huge files, and clocks and folders that change.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Sandbox, until};

fn started(script: &str) -> Sandbox {
    let sandbox = Sandbox::new().unconfined();
    sandbox.agent("solo", "", script).ok(&["send", "Go"]);
    sandbox.ok(&["start"]);
    sandbox.prompt("solo", 1);
    sandbox
}

/// Changes the state of a run that has no daemon.
fn edit_state(sandbox: &Sandbox, change: impl FnOnce(&mut Value)) {
    let path = sandbox.state_dir().join("state.json");
    let mut state = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    change(&mut state);
    fs::write(path, state.to_string()).unwrap();
}

#[test]
fn a_daemon_that_dies_in_a_commit_leaves_no_lock_of_gits() {
    let sandbox = started("await go; [ $N = 1 ] && { echo done > work; post Step; exit; }; claim");
    // The filter runs while git holds the lock of the user's index.
    let filter = r#"[ -n "$GIT_INDEX_FILE" ] || [ -e "$SCRATCH/slow" ] || { touch "$SCRATCH/slow"; sleep 987; }; cat"#;
    sandbox.git(&["config", "filter.slow.clean", filter]);
    sandbox.write(".git/info/attributes", "work filter=slow\n");
    sandbox.release("go");
    until("the commit", || sandbox.scratch.join("slow").exists());
    assert!(sandbox.project.join(".git/index.lock").exists());
    sandbox.signal("KILL", &sandbox.pids("internal daemon"));
    sandbox.await_status("completed");
    assert!(!sandbox.project.join(".git/index.lock").exists());
    assert_eq!(sandbox.git(&["show", "HEAD:work"]), "done");
    assert!(sandbox.pids("sleep 987").is_empty());
}

#[test]
fn a_start_during_a_stop_is_refused() {
    let sandbox =
        started(r#"trap 'touch "$SCRATCH/ending"' INT TERM; touch "$SCRATCH/ready"; await go"#);
    until("the trap", || sandbox.scratch.join("ready").exists());
    let mut stop = sandbox.background(&["stop"]);
    until("the stop", || sandbox.scratch.join("ending").exists());
    assert!(sandbox.fails(&["start"]).contains("being stopped"));
    sandbox.release("go");
    assert_eq!(stop.exit_code(), Some(0));
    assert_eq!((&sandbox.status()["status"], sandbox.turns_of("solo")), (&json!("stopped"), 1));
}

#[test]
fn of_a_start_and_a_new_run_at_once_only_one_succeeds() {
    let sandbox = started("await never");
    for _ in 0..8 {
        sandbox.ok(&["stop"]);
        sandbox.ok(&["send", "The goal."]);
        let (start, new_run) = std::thread::scope(|scope| {
            let start = scope.spawn(|| sandbox.run(&["start"]));
            let new_run = sandbox.run(&["new-run", "--yes"]);
            (start.join().unwrap(), new_run)
        });
        let (status, won) = (sandbox.status(), start.code == Some(0));
        assert_eq!(new_run.code, Some(i32::from(won)), "{start:?} {new_run:?}");
        assert_eq!((&status["hasGoal"], &status["daemon"]["alive"]), (&json!(won), &json!(won)));
    }
}

#[test]
fn a_stop_time_that_has_passed_or_was_cleared_is_gone() {
    let sandbox = Sandbox::new();
    sandbox.agent("solo", "", "[ $N = 3 ] && await never; post Well? user").night("Go");
    edit_state(&sandbox, |state| state["until"] = "2020-01-01T07:00:00Z".into());
    // As the reply reaches a daemon that is waiting for it: with no `start` after it.
    sandbox.ok(&["send", "A late reply."]);
    let mut supervisor =
        sandbox.background(&["internal", "supervise", sandbox.project.to_str().unwrap()]);
    sandbox.prompt("solo", 2);
    let status = sandbox.await_status("awaiting_user");
    assert_eq!((&status["until"], &status["turns"]), (&Value::Null, &json!(2)));

    let later = (chrono::Utc::now() + chrono::TimeDelta::hours(5)).format("%H:%M").to_string();
    assert!(sandbox.json(&["start", "--until", &later])["until"].is_string());
    assert!(sandbox.json(&["resume"])["until"].is_string());
    assert!(sandbox.json(&["start", "--until", "None"])["until"].is_null());
    sandbox.ok(&["stop"]);
    assert_eq!(supervisor.exit_code(), Some(0));
}

#[test]
fn a_clock_that_was_set_back_stretches_no_wait() {
    let script =
        r#"[ $N = 1 ] && { tool wait '{"seconds": 3600, "reason": "For CI."}'; exit; }; claim"#;
    let sandbox = started(script);
    sandbox.await_status("waiting");
    sandbox.signal("KILL", &sandbox.pids("internal supervise"));
    until("every process to end", || sandbox.processes().is_empty());
    sandbox.await_status("interrupted");
    // The wait was just over when the clock went back an hour.
    edit_state(&sandbox, |state| state["heartbeat"] = state["wait"]["until"].clone());
    sandbox.ok(&["resume"]);
    sandbox.await_status("completed");
}

#[test]
fn the_memory_outlives_an_agent_that_deletes_the_folder() {
    let script = r#"case $N in
        1) tool remember '{"text": "Tabs, not spaces."}'; rm -r .autodev; post Oops;;
        2) rm -r .autodev; tool remember '{"text": "Keep the folder."}'; rm -r .autodev; post Well? user;;
        esac"#;
    let sandbox = started(script);
    let status = sandbox.await_status("awaiting_user");
    assert!(sandbox.prompt("solo", 2).contains("Tabs, not spaces."));
    assert!(
        sandbox.read(".autodev/memory.md").ends_with("- Tabs, not spaces.\n- Keep the folder.\n")
    );
    let notices = sandbox.json(&["notices"]);
    let texts = notices.as_array().unwrap().iter().map(|notice| &notice["text"]);
    let advice: Vec<_> = texts.chain(status["warnings"].as_array().unwrap()).collect();
    assert_eq!(advice.len(), 6);
    // A window shows the notices, beside a button. Only a terminal shows the warnings.
    for (texts, step) in advice.chunks(3).zip(["Discard the edit", "accept --discard"]) {
        assert!(texts.iter().all(|text| text.as_str().unwrap().contains(step)), "{advice:?}");
    }
    sandbox.ok(&["accept", "--discard", "--yes"]);
    assert!(sandbox.read(".autodev/participants/solo.md").contains("You are the solo."));
}

#[test]
fn a_huge_goal_or_memory_is_refused_by_its_size() {
    let sandbox = Sandbox::new();
    sandbox.agent("solo", "", "claim");
    let grow = |name: &str| {
        let file = fs::File::create(sandbox.project.join(".autodev").join(name)).unwrap();
        file.set_len(64 << 30).unwrap();
    };
    grow("goal.md");
    grow("memory.md");
    assert!(sandbox.status()["warnings"].to_string().contains("the limit is 16 MiB"));
    for args in [&["start"][..], &["send", "More."]] {
        assert!(sandbox.fails(args).contains("the limit is 16 MiB"), "{args:?}");
    }
    sandbox.write(".autodev/goal.md", "Work.\n");
    sandbox.ok(&["run"]);
}

#[test]
fn a_git_that_is_too_old_is_named_before_the_night() {
    let sandbox = Sandbox::new();
    sandbox.agent("solo", "", "claim").ok(&["send", "Go"]);
    sandbox.program(
        "git",
        r#"[ "$1" = --version ] && echo git version 2.34.1 && exit; exec /usr/bin/git "$@""#,
    );
    let needed = "needs git 2.38 or later, and this is git 2.34.1";
    assert!(sandbox.fails(&["start"]).contains(needed));
    let doctor = sandbox.run(&["doctor"]);
    assert!(doctor.code == Some(1) && doctor.stdout.contains(needed), "{doctor:?}");
    assert!(include_str!("../../packaging/build-deb").contains("git (>= 1:2.38)"));
}
