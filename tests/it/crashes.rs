//! Killing real processes: nothing survives, nothing is lost or doubled, and the run goes on.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::support::{Sandbox, eventually, until};

const DAEMON: &str = "internal daemon";
const SUPERVISOR: &str = "internal supervise";
const ORPHAN: &str = "setsid sh -c 'sleep 987 &' >/dev/null 2>&1";

fn start(mut sandbox: Sandbox, haste: &str, script: &str) -> Sandbox {
    sandbox.env.insert("AUTODEV_TEST_HASTE".into(), haste.into());
    sandbox.agent("solo", "", script).ok(&["send", "Go"]);
    sandbox.ok(&["start"]);
    sandbox.prompt("solo", 1);
    sandbox
}

#[test]
fn a_turn_ends_on_exit_and_takes_its_grandchildren_with_it() {
    let sandbox = start(Sandbox::new(), "1", &format!("{ORPHAN}; sleep 987 & post Bye user"));
    sandbox.await_status("awaiting_user");
    assert!(sandbox.pids("sleep 987").is_empty());
}

#[test]
fn a_restart_settles_the_open_turn_as_failed_and_keeps_its_work() {
    let script = format!(
        "if [ $N = 1 ]; then {ORPHAN}; echo half > work; claim; await never; fi; post Back user"
    );
    for victims in [&[DAEMON][..], &[SUPERVISOR], &[SUPERVISOR, DAEMON]] {
        let sandbox = start(Sandbox::new(), "1", &script);
        until("the claim", || sandbox.posts().len() == 2);
        sandbox.signal(
            "KILL",
            &victims.iter().flat_map(|victim| sandbox.pids(victim)).collect::<Vec<_>>(),
        );
        if victims.contains(&SUPERVISOR) {
            until("every process to end", || sandbox.processes().is_empty());
            // A dying process is out of that list a moment before its lock is free.
            sandbox.await_status("interrupted");
            sandbox.ok(&["resume"]);
        } else {
            until("the restart", || sandbox.events("supervisor.restart").len() == 1);
        }
        let status = sandbox.await_status("awaiting_user");
        assert_eq!((&status["turns"], &status["spend"]["unpricedTurns"]), (&json!(1), &json!(2)));
        assert_eq!(sandbox.events("thread.turn_failed").len(), 1);
        assert_eq!(sandbox.git(&["show", "HEAD:work"]), "half");
        assert!(sandbox.prompt("solo", 2).contains("Post 1 from `user`"), "the cursor moved");
        assert!(sandbox.pids("sleep 987").is_empty());
    }
}

#[test]
fn the_agent_of_a_killed_keeper_ends_too() {
    let script = &format!(
        r#"[ $N = 1 ] && {{ {ORPHAN}; touch "$SCRATCH/up"; await never; }}; post Back user"#
    );
    for victims in [&["internal keep"][..], &[SUPERVISOR, DAEMON, "internal keep"]] {
        let sandbox = start(Sandbox::new(), "1", script);
        until("the orphan", || sandbox.scratch.join("up").exists());
        sandbox.signal(
            "KILL",
            &victims.iter().flat_map(|victim| sandbox.pids(victim)).collect::<Vec<_>>(),
        );
        until("the agent's end", || sandbox.pids("solo.sh").is_empty());
        sandbox.ok(&["start"]);
        sandbox.await_status("awaiting_user");
        assert!(sandbox.pids("sleep 987").is_empty());
    }
}

#[test]
fn kills_at_random_moments_lose_and_double_nothing() {
    let sandbox = Sandbox::new();
    sandbox.configure(json!({"limits": {"maxTurns": null}, "retry": {"baseSeconds": 0.001}}));
    let script = format!(
        r#"[ -e "$SCRATCH/enough" ] && {{ claim; exit; }}
        {ORPHAN}; echo $N > work-$N; post "Step $N" && echo $N >> "$SCRATCH/posted"; echo '{{"costUsd": 0.01}}'"#
    );
    let sandbox = start(sandbox, "1", &script);
    let mut random = fastrand::Rng::with_seed(7);
    const ROUNDS: usize = 30;
    for round in 0..ROUNDS {
        sandbox.ok(&["send", &format!("Message {round}")]);
        // The moment itself is what the test varies, so it is spent and not waited out.
        let moment = Instant::now() + Duration::from_millis(random.u64(..150));
        while Instant::now() < moment {
            sandbox.processes();
        }
        let victims =
            [&["solo.sh"][..], &[DAEMON], &[SUPERVISOR], &[SUPERVISOR, DAEMON]][random.usize(..4)];
        let processes = sandbox.processes();
        let hit = processes.iter().filter(|process| {
            !process.command.contains("internal keep")
                && victims.iter().any(|victim| process.command.contains(victim))
        });
        sandbox.signal("KILL", &hit.map(|process| process.pid).collect::<Vec<_>>());
        if victims.contains(&SUPERVISOR) {
            until("every process to end", || sandbox.processes().is_empty());
        }
        sandbox.ok(&["resume"]);
    }
    sandbox.release("enough");
    sandbox.ok(&["resume"]);
    let status = sandbox.await_status("completed");
    until("every process to end", || sandbox.processes().is_empty());

    let texts: Vec<String> =
        sandbox.posts().iter().map(|post| post["text"].as_str().unwrap().to_owned()).collect();
    let posted = std::fs::read_to_string(sandbox.scratch.join("posted")).unwrap();
    for text in posted
        .lines()
        .map(|n| format!("Step {n}"))
        .chain((0..ROUNDS).map(|n| format!("Message {n}")))
    {
        assert_eq!(texts.iter().filter(|other| **other == text).count(), 1, "{text}");
    }
    let ledger = std::fs::read_to_string(sandbox.state_dir().join("turns.jsonl")).unwrap();
    let spans: Vec<serde_json::Value> =
        ledger.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(
        spans.iter().map(|span| span["id"].to_string()).collect::<BTreeSet<_>>().len(),
        spans.len()
    );
    assert_eq!(spans.len(), sandbox.events("turn.started").len());
    let priced = spans.iter().filter(|span| span["usage"]["costUsd"].is_number()).count();
    assert_eq!((status["spend"]["costUsd"].as_f64().unwrap() * 100.0).round() as usize, priced);
    assert_eq!(status["spend"]["unpricedTurns"], spans.len() - priced);
    assert_eq!(sandbox.git(&["status", "--porcelain", "--", ".", ":!.autodev"]), "");
}

#[test]
fn the_fifth_death_is_the_last_until_the_user_starts_again() {
    let kill_daemon = "kill -KILL $(cut -d' ' -f4 /proc/$PPID/stat); await never";
    let sandbox = start(
        Sandbox::new().unconfined(),
        "4",
        &format!("if [ $N -le 5 ]; then {kill_daemon}; fi; claim"),
    );
    assert_eq!(sandbox.await_status("crashed")["reason"]["type"], "supervisor.giveup");
    until("every process to end", || sandbox.processes().is_empty());
    assert_eq!(
        (sandbox.events("loop.error").len(), sandbox.events("supervisor.restart").len()),
        (5, 4)
    );
    let time = |event: &serde_json::Value| {
        chrono::DateTime::parse_from_rfc3339(event["ts"].as_str().unwrap()).unwrap()
    };
    let deaths = sandbox.events("loop.error");
    assert!((time(&deaths[4]) - time(&deaths[0])).num_seconds() >= 16 / 4, "the restarts back off");
    sandbox.ok(&["start"]);
    sandbox.await_status("completed");
}

#[test]
fn a_daemon_without_a_heartbeat_is_replaced() {
    let sandbox = start(Sandbox::new(), "15", "[ $N = 1 ] && await never; claim");
    sandbox.signal("STOP", &sandbox.pids(DAEMON));
    sandbox.await_status("completed");
    assert!(sandbox.events("loop.error")[0]["message"].as_str().unwrap().contains("heartbeat"));
}

#[test]
fn a_stale_pid_file_harms_nobody() {
    let sandbox = start(Sandbox::new(), "1", "[ $N = 1 ] && await never; claim");
    sandbox.signal("KILL", &sandbox.pids(SUPERVISOR));
    until("every process to end", || sandbox.processes().is_empty());
    sandbox.await_status("interrupted");
    let mut bystander = sandbox.command("sleep").arg("600").spawn().unwrap();
    std::fs::write(sandbox.state_dir().join("daemon.pid"), bystander.id().to_string()).unwrap();
    assert_eq!(sandbox.status()["daemon"], json!({"alive": false, "pid": null}));
    sandbox.ok(&["stop"]);
    assert_eq!(sandbox.status()["status"], "stopped");
    sandbox.ok(&["start"]);
    sandbox.await_status("completed");
    assert!(bystander.try_wait().unwrap().is_none());
    bystander.kill().unwrap();
    bystander.wait().unwrap();
}

#[test]
fn starting_many_times_at_once_gives_one_daemon() {
    let sandbox = Sandbox::new();
    sandbox.agent("solo", "", "await never").ok(&["send", "Go"]);
    std::thread::scope(|scope| (0..6).for_each(|_| drop(scope.spawn(|| sandbox.ok(&["start"])))));
    sandbox.prompt("solo", 1);
    assert_eq!((sandbox.pids(DAEMON).len(), sandbox.turns_of("solo")), (1, 1));
}

#[test]
fn on_a_full_disk_no_agent_starts_and_the_run_pauses() {
    let mut sandbox = Sandbox::new();
    let full = sandbox.scratch.join("full");
    sandbox.env.insert("AUTODEV_TEST_FAULT".into(), format!("full:{}", full.display()));
    // Unhurried, so that the write that fails is the turn's end and not a heartbeat before it.
    let sandbox = start(
        sandbox,
        "1",
        r#"echo $N > work; if [ $N = 1 ]; then post Step; touch "$SCRATCH/full"; else claim; fi"#,
    );
    let log = sandbox.state_dir().join("logs/daemon.log");
    // The ledger warns of the disk earlier, when freeing it would still save the turn.
    until("the failure", || {
        std::fs::read_to_string(&log).unwrap().contains("ERROR No storage space")
    });
    std::fs::remove_file(full).unwrap();
    let message = eventually("the pause", || {
        sandbox.status()["reason"]["message"].as_str().map(str::to_owned)
    });
    assert!(message.contains("disk is full"), "{message}");
    assert_eq!(sandbox.turns_of("solo"), 1);
    sandbox.ok(&["resume"]);
    assert_eq!(sandbox.await_status("completed")["turns"], 2);
}

#[test]
fn the_daemon_of_a_deleted_project_ends() {
    let sandbox = start(Sandbox::new(), "15", "post Hello user");
    sandbox.await_status("awaiting_user");
    std::fs::rename(&sandbox.project, sandbox.scratch.join("moved")).unwrap();
    until("every process to end", || sandbox.processes().is_empty());
    std::fs::create_dir(&sandbox.project).unwrap();
}
