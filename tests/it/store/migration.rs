//! State that is still in `.autodev/` moves on first contact.

use std::os::unix::fs::symlink;

use super::*;
use crate::support::at_every_fault;

fn old_files() -> BTreeMap<String, String> {
    [
        ("state.json", r#"{"status": "paused", "turns": 3, "spans": 3}"#.to_owned()),
        ("thread.jsonl", post_line(1, "Before the split")),
        ("events.jsonl.1", event_line("older")),
        ("logs/daemon.log", "a line\n".to_owned()),
        ("browser-profile/Default/Cookies", "crumbs".to_owned()),
    ]
    .map(|(name, text)| (name.to_owned(), text))
    .into()
}

fn before_the_split() -> Sandbox {
    let sandbox = project();
    sandbox.write(".autodev/logs.md", "The user's own.\n");
    for (name, text) in old_files() {
        sandbox.write(&format!(".autodev/{name}"), text);
    }
    sandbox
}

#[track_caller]
fn assert_migrated(sandbox: &Sandbox) {
    let status = sandbox.status();
    assert!(!status["warnings"].to_string().contains("both"), "{status}");
    let mut moved = files(Path::new(status["stateDir"].as_str().unwrap()));
    moved.remove("project.json").unwrap();
    assert_eq!(moved, old_files());
    assert_eq!(names(&sandbox.project), [".autodev/config.json", ".autodev/logs.md"]);
    assert_eq!(fs::read_dir(sandbox.project.join(".autodev")).unwrap().count(), 2);
}

#[test]
fn files_and_folders_move_once_and_say_so() {
    let sandbox = before_the_split();
    let first = sandbox.run(&["thread"]);
    assert!(first.stdout.contains("Before the split"));
    assert!(first.stderr.starts_with("Moved 5 files from .autodev/ to "), "{}", first.stderr);
    assert_eq!(sandbox.run(&["thread"]).stderr, "");
    assert_migrated(&sandbox);
}

#[test]
fn it_crosses_file_systems() {
    let Ok(elsewhere) = tempfile::tempdir_in("/dev/shm") else { return };
    let mut sandbox = before_the_split();
    sandbox.env.insert("AUTODEV_HOME".into(), elsewhere.path().display().to_string());
    assert_migrated(&sandbox);
}

#[test]
fn a_file_in_both_places_stays_in_both() {
    let sandbox = project();
    let state = sandbox.state_dir();
    put(&state.join("thread.jsonl"), post_line(1, "new"));
    put(&state.join("logs/daemon.log"), "same");
    put(&state.join("checkpoints.git/HEAD"), "new");
    sandbox.write(".autodev/thread.jsonl", post_line(1, "old"));
    sandbox.write(".autodev/logs/daemon.log", "same");
    sandbox.write(".autodev/logs/serve.log", "only old");
    sandbox.write(".autodev/checkpoints.git/packed-refs", "old");
    for _ in 0..2 {
        let said = sandbox.status()["warnings"].to_string();
        assert!(said.contains("checkpoints.git, logs/daemon.log, thread.jsonl"), "{said}");
        assert!(sandbox.run(&["thread"]).stderr.contains("Found in both"));
    }
    assert_eq!(each(&sandbox.json(&["thread"]), "text"), ["new"]);
    assert_eq!(sandbox.read(".autodev/thread.jsonl"), post_line(1, "old"));
    assert_eq!(sandbox.read(".autodev/logs/daemon.log"), "same");
    assert_eq!(files(&state)["logs/serve.log"], "only old");
    assert_eq!(names(&state.join("checkpoints.git")), ["HEAD"]);

    sandbox.ok(&["new-run"]);
    assert_eq!(sandbox.json(&["thread"]), json!([]), "the old copy is no part of the next run");
    assert!(files(&sandbox.home).into_values().any(|text| text == post_line(1, "old")));
}

#[test]
fn links_are_never_followed() {
    let sandbox = project();
    put(&sandbox.scratch.join("private/key"), "secret");
    let old = sandbox.project.join(".autodev");
    symlink(sandbox.scratch.join("private"), old.join("attachments")).unwrap();
    symlink(sandbox.scratch.join("private"), old.join("locks")).unwrap();
    symlink(sandbox.scratch.join("private/key"), old.join("thread.jsonl")).unwrap();
    sandbox.write(".autodev/logs/daemon.log", "real");
    symlink(sandbox.scratch.join("private/key"), old.join("logs/serve.log")).unwrap();
    let said = sandbox.run(&["thread"]).stderr;
    assert!(said.contains("attachments, logs/serve.log, thread.jsonl"), "{said}");
    assert_eq!(names(&sandbox.state_dir()), ["logs/daemon.log", "project.json"]);
    assert_eq!(files(&sandbox.scratch)["private/key"], "secret");

    fs::remove_dir_all(&old).unwrap();
    put(&sandbox.scratch.join("private/state.json"), "{}");
    symlink(sandbox.scratch.join("private"), &old).unwrap();
    sandbox.ok(&["thread"]);
    assert_eq!(names(&sandbox.scratch), ["private/key", "private/state.json"]);
}

#[test]
fn many_first_contacts_at_once_move_everything_once() {
    let sandbox = before_the_split();
    let outputs: Vec<_> = std::thread::scope(|scope| {
        let contacts: Vec<_> = (0..8).map(|_| scope.spawn(|| sandbox.run(&["thread"]))).collect();
        contacts.into_iter().map(|contact| contact.join().unwrap()).collect()
    });
    for output in &outputs {
        assert!(output.stdout.contains("Before the split"), "{output:?}");
        assert!(!output.stderr.contains("warning"), "{output:?}");
    }
    assert_eq!(outputs.iter().filter(|output| output.stderr.contains("Moved")).count(), 1);
    assert_migrated(&sandbox);
}

#[test]
fn a_fault_at_any_step_loses_nothing() {
    at_every_fault(before_the_split, &["thread"], |sandbox, output| {
        assert!(output.code != Some(0) || output.stdout.contains("Before the split"));
        assert_migrated(sandbox);
    });
}

#[test]
fn nothing_moves_under_a_live_daemon_of_either_layout() {
    let mut sandbox = Sandbox::new();
    sandbox.agent("builder", "", "post 'Which way?' user");
    let unsplit = |sandbox: &mut Sandbox, on: bool| {
        sandbox.env.insert("AUTODEV_SPLIT_STATE".into(), if on { "0" } else { "1" }.into())
    };
    unsplit(&mut sandbox, true);
    sandbox.ok(&["send", "Begin."]);
    sandbox.ok(&["start"]);
    let pid = sandbox.await_status("awaiting_user")["daemon"]["pid"].clone();

    unsplit(&mut sandbox, false);
    let status = sandbox.status();
    assert_eq!(status["daemon"]["pid"], pid, "the run is joined where it is");
    assert!(status["warnings"].to_string().contains("AUTODEV_SPLIT_STATE"));
    sandbox.ok(&["stop"]);
    assert_eq!(sandbox.posts().len(), 2);
    assert_eq!(
        names(&sandbox.project.join(".autodev")),
        ["config.json", "goal.md", "mcp.json", "memory.md", "participants/builder.md"]
    );

    sandbox.ok(&["start"]);
    sandbox.await_status("awaiting_user");
    sandbox.write(".autodev/attachments/late.png", "late");
    assert!(sandbox.status()["warnings"].to_string().contains("once no run"));
    sandbox.ok(&["stop"]);
    assert_eq!(files(&sandbox.state_dir())["attachments/late.png"], "late");
}

/// A clone whose state would run `touch $SCRATCH/ran` in each way that there is.
fn armed_clone(split: &str, state: Value) -> Sandbox {
    let mut sandbox = Sandbox::new();
    sandbox.env.insert("AUTODEV_SPLIT_STATE".into(), split.into());
    sandbox.agent("builder", "", "post 'Over to you.' user");
    let approval = json!({"id": "a", "ts": TS, "type": "approve", "answers": "g"});
    let inbox = json!({"operations": [approval], "staged": {"operation": approval, "entry": "Go"}});
    sandbox.write(".autodev/goal.md", "Go.\n");
    sandbox.write(".autodev/inbox.json", inbox.to_string());
    sandbox.write(".autodev/state.json", state.to_string());
    for copy in ["pinned.json", "pinned.spare.json"] {
        sandbox.write(&format!(".autodev/{copy}"), r#"{"files": {"goal.md": "Planted."}}"#);
    }
    sandbox
        .write(".autodev/project.json", json!({"path": sandbox.project, "seal": ""}).to_string());
    sandbox
}

#[test]
fn what_a_clone_brings_runs_no_command() {
    let command = r#"touch "$SCRATCH/ran""#;
    let gate = |approved| json!({"id": "g", "from": "builder", "summary": "s", "command": command, "approved": approved});
    let job = |kind| {
        let from = json!({"checkpoint": "1", "tree": "1"});
        let work = json!({"type": kind, "command": command, "asker": "builder", "from": from});
        json!({"id": "j", "startedAt": TS, "seconds": 0, "slept": false, "work": work})
    };
    let newcomer = json!({"change_team": {"add": [], "remove": ["builder"]}});
    for split in ["1", "0"] {
        for state in [
            json!({"status": "gated", "gate": gate(false)}),
            json!({"status": "running", "gate": gate(true), "owed": [newcomer, "suspend"]}),
            json!({"status": "running", "job": job("gate"), "suspendAt": TS}),
            json!({"status": "running", "job": job("check")}),
        ] {
            let sandbox = armed_clone(split, state.clone());
            assert!(sandbox.run(&["thread"]).stderr.contains("was dropped"), "{state}");
            let folder = sandbox.state_dir();
            assert!(files(&folder).values().all(|text| !text.contains("Planted.")));
            assert_eq!(json_at(&folder.join("inbox.json")), json!({"operations": []}));
            let disarmed = json_at(&folder.join("state.json"));
            assert!(disarmed["suspendAt"].is_null() && disarmed["owed"][0].is_null());

            assert_eq!(sandbox.run(&["run"]).code, Some(3));
            let rests = if state["gate"].is_null() { "awaiting_user" } else { "gated" };
            assert_eq!(sandbox.status()["status"], rests, "{state}");
            assert!(!sandbox.scratch.join("ran").exists(), "{state}");
        }
    }
}

#[test]
fn the_users_own_approval_counts_with_the_split_off() {
    let mut sandbox = Sandbox::new();
    sandbox.env.insert("AUTODEV_SPLIT_STATE".into(), "0".into());
    let ask = r#"tool request_gate '{"summary": "Mark it.", "command": "touch marked"}'"#;
    sandbox.agent("builder", "", &format!("if [ $N = 1 ]; then {ask}; else claim; fi"));
    assert_eq!(sandbox.night("Go.")["status"], "gated");
    sandbox.ok(&["approve"]);
    sandbox.ok(&["run"]);
    assert!(sandbox.project.join("marked").exists());
}

#[test]
fn a_clones_checkpoint_store_runs_no_command() {
    for split in ["1", "0"] {
        let mut sandbox = Sandbox::new();
        sandbox.env.insert("AUTODEV_SPLIT_STATE".into(), split.into());
        sandbox.program("planted", r#"touch "$SCRATCH/ran""#);
        let store = ".autodev/checkpoints.git";
        sandbox.git(&["init", "-q", "--bare", "--template=", store]);
        sandbox.git(&["--git-dir", store, "config", "core.fsmonitor", "planted"]);
        sandbox.git(&["--git-dir", store, "config", "filter.any.clean", "planted"]);
        sandbox.write(&format!("{store}/info/attributes"), "* filter=any\n");
        sandbox.ok(&["checkpoint"]);
        assert!(!sandbox.scratch.join("ran").exists());
    }
}
