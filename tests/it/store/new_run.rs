//! Putting a run away.

use std::path::PathBuf;

use super::*;
use crate::support::at_every_fault;

const MOVES: [&str; 5] =
    ["attachments/a.png", "events.jsonl", "events.jsonl.1", "state.json", "thread.jsonl"];
const STAYS: [&str; 2] = ["browser-profile/Cookies", "checkpoints.git/HEAD"];

fn archive(state: &Path, suffix: &str) -> PathBuf {
    format!("{}.run-{}{suffix}", state.display(), chrono::Utc::now().format("%F")).into()
}

fn after_a_night() -> Sandbox {
    let sandbox = project();
    let state = sandbox.state_dir();
    MOVES.iter().chain(&STAYS).for_each(|name| put(&state.join(name), name));
    sandbox.write(".autodev/goal.md", "The goal.\r\n");
    sandbox.write(".autodev/memory.md", "- A memory.");
    sandbox
}

#[track_caller]
fn assert_put_away(sandbox: &Sandbox) {
    let state = sandbox.state_dir();
    let mut kept = files(&archive(&state, ""));
    let origin: Value = serde_json::from_str(&kept.remove("project.json").unwrap()).unwrap();
    assert_eq!(origin, json!({"path": sandbox.project}));
    assert_eq!(kept.remove("goal.md").unwrap(), "The goal.\r\n");
    assert_eq!(kept.remove("memory.md").unwrap(), "- A memory.");
    assert_eq!(kept, MOVES.map(|name| (name.to_owned(), name.to_owned())).into());
    assert_eq!(names(&state), [STAYS[0], STAYS[1], "project.json"]);
    assert_eq!(sandbox.read(".autodev/goal.md") + &sandbox.read(".autodev/memory.md"), "");
    assert_eq!(names(&sandbox.project.join(".autodev")), ["config.json", "goal.md", "memory.md"]);
}

#[test]
fn the_run_moves_to_a_folder_named_after_the_day() {
    let sandbox = after_a_night();
    let state = sandbox.state_dir();
    assert_eq!(sandbox.json(&["new-run"])["archive"], json!(archive(&state, "")));
    assert_put_away(&sandbox);

    sandbox.write(".autodev/memory.md", "- Kept.\n");
    sandbox.ok(&["new-run", "--keep-memory"]);
    assert_eq!(sandbox.read(".autodev/memory.md"), "- Kept.\n");
    assert_eq!(files(&archive(&state, "-2"))["memory.md"], "- Kept.\n");
    assert!(sandbox.ok(&["new-run"]).contains(archive(&state, "-3").to_str().unwrap()));
}

#[test]
fn a_fault_at_any_step_leaves_the_old_run_or_the_new() {
    at_every_fault(after_a_night, &["new-run"], |sandbox, output| {
        let state = sandbox.state_dir();
        if !archive(&state, "").exists() {
            assert_ne!(output.code, Some(0));
            assert_eq!(sandbox.read(".autodev/goal.md"), "The goal.\r\n");
            sandbox.ok(&["new-run"]);
        }
        assert_put_away(sandbox);
    });
}

#[test]
fn a_goal_typed_after_a_crash_is_not_emptied() {
    let sandbox = after_a_night();
    let state = sandbox.state_dir();
    put(&archive(&state, "").join("goal.md"), "The goal.\r\n");
    let today = chrono::Utc::now().format("%F").to_string();
    put(&state.join("new-run.json"), json!({"run": today}).to_string());
    sandbox.write(".autodev/goal.md", "Another goal.\n");
    assert_eq!(sandbox.json(&["thread"]), json!([]));
    assert_eq!(sandbox.read(".autodev/goal.md"), "Another goal.\n");
    assert_eq!(files(&archive(&state, ""))["goal.md"], "The goal.\r\n");
}

#[test]
fn a_linked_goal_is_refused_before_anything_moves() {
    let sandbox = after_a_night();
    let (goal, own) = (sandbox.project.join(".autodev/goal.md"), sandbox.scratch.join("own"));
    fs::rename(&goal, &own).unwrap();
    std::os::unix::fs::symlink(&own, &goal).unwrap();
    assert!(sandbox.fails(&["new-run"]).contains("is a link"));
    assert_eq!(fs::read_to_string(own).unwrap(), "The goal.\r\n");
    assert!(sandbox.state_dir().join("thread.jsonl").exists());
}

#[test]
fn it_is_refused_while_running_and_ends_an_idle_daemon() {
    let sandbox = Sandbox::new();
    sandbox.agent("builder", "", "await go; echo $N > work; post 'Which way?' user");
    sandbox.ok(&["send", "The first goal."]);
    sandbox.ok(&["start"]);
    assert!(sandbox.fails(&["new-run"]).contains("autodev stop"));
    sandbox.release("go");
    sandbox.await_status("awaiting_user");
    sandbox.ok(&["new-run"]);
    let status = sandbox.status();
    assert_eq!((&status["status"], &status["turns"]), (&json!("idle"), &json!(0)));
    assert_eq!(status["daemon"]["alive"], false);

    assert_eq!(sandbox.night("The second goal.")["turns"], 1);
    let prompt = sandbox.prompt("builder", 2);
    assert!(prompt.contains("The second goal.") && !prompt.contains("The first goal."));
}

#[test]
fn with_the_split_off_only_the_machines_files_move() {
    let mut sandbox = Sandbox::repository();
    sandbox.env.insert("AUTODEV_SPLIT_STATE".into(), "0".into());
    sandbox.write(".autodev/notes.md", "Mine.\n");
    sandbox.ok(&["send", "A goal."]);
    sandbox.ok(&["new-run"]);
    let state = sandbox.project.join(".autodev");
    assert_eq!(names(&state), ["goal.md", "notes.md", "project.json"]);
    assert!(files(&archive(&state, ""))["inbox.json"].contains("A goal."));
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "?? .autodev/");
}
