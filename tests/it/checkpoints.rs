//! Checkpoints, diffs and restores, as a user meets them.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Sandbox, finish};

/// A completed run of two turns, with a file of the user's beside it.
fn night() -> Sandbox {
    let sandbox = Sandbox::new();
    let script = r#"case $N in
        1) echo one > a.txt; post "Add the first file";;
        *) mkdir -p tests; echo $N > tests/b.txt; claim;;
    esac"#;
    sandbox.agent("builder", "", script).write("mine.txt", "Mine.\n");
    assert_eq!(sandbox.night("Write two files.")["status"], "completed");
    sandbox
}

/// A checkpoint `start` of three files, all of which have changed since.
fn edited() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(".gitignore", ".env\n");
    sandbox.write(".env", "SECRET=1\n");
    sandbox.ok(&["checkpoint", "start"]);
    sandbox.write(".gitignore", "");
    sandbox.write("README.md", "Edited.\n");
    sandbox.write("new/file.txt", "New.\n");
    sandbox
}

fn files(sandbox: &Sandbox) -> [Option<String>; 4] {
    let read = |path| fs::read_to_string(sandbox.project.join(path)).ok();
    [".env", ".gitignore", "README.md", "new/file.txt"].map(read)
}

fn paths(diff: &Value) -> Vec<&str> {
    diff["files"].as_array().unwrap().iter().map(|file| file["path"].as_str().unwrap()).collect()
}

#[test]
fn a_night_is_reviewed_and_landed() {
    let sandbox = night();
    let listed = sandbox.json(&["checkpoints"]);
    assert_eq!([&listed[0]["kind"], &listed[1]["label"]], ["start", "Add the first file"]);
    assert_eq!(paths(&sandbox.json(&["diff"])), ["tests/b.txt", "a.txt"]);
    assert!(sandbox.ok(&["diff", listed[1]["id"].as_str().unwrap()]).ends_with("@@\n+one\n"));
    assert!(sandbox.ok(&["diff", "--stat"]).contains("tests/b.txt (test)"));
    assert!(sandbox.ok(&["report"]).contains(&sandbox.git(&["branch", "--show-current"])));

    assert!(sandbox.ok(&["land", "--squash"]).starts_with("Squashed 2 commits of autodev/"));
    assert_eq!(sandbox.git(&["log", "--format=%s", "main"]), "It is done.\nBegin");
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "?? .autodev/\n?? mine.txt");
    assert!(sandbox.fails(&["land"]).contains("already in main"));

    assert_eq!(sandbox.night("Once more.")["status"], "completed");
    assert!(sandbox.git(&["branch", "--show-current"]).ends_with("-2"));
}

#[test]
fn a_damaged_list_loses_the_history_and_not_the_runs_diff() {
    let sandbox = night();
    fs::write(sandbox.state_dir().join("checkpoints.json"), "[{").unwrap();
    assert_eq!(sandbox.json(&["checkpoints"]), json!([]));
    assert_eq!(paths(&sandbox.json(&["diff"])), ["tests/b.txt", "a.txt"]);
    sandbox.ok(&["checkpoint"]);
    assert!(sandbox.state_dir().join("checkpoints.json.damaged").exists());
}

#[test]
fn a_restore_previews_asks_and_is_undone() {
    let sandbox = edited();
    let before = files(&sandbox);
    let preview = sandbox.ok(&["restore", "start", "--dry-run"]);
    let lines = "  write   .gitignore\n  write   README.md\n  delete  new/file.txt\n  keep    .env (ignored by git)\n";
    assert!(preview.starts_with(lines), "{preview}");
    assert!(sandbox.fails(&["restore", "start"]).contains("--yes"));
    assert!(sandbox.fails(&["restore"]).contains("autodev checkpoints"));
    assert!(sandbox.fails(&["restore", "0badc0de", "--yes"]).contains("no checkpoint `0badc0de`"));
    assert!(sandbox.fails(&["restore", "--undo"]).contains("no restore to undo"));
    assert_eq!(files(&sandbox), before);

    assert_eq!(sandbox.json(&["restore", "start", "--yes"])["deleted"], json!(["new/file.txt"]));
    assert_eq!(
        (sandbox.read("README.md"), sandbox.read(".env")),
        ("A project.\n".into(), "SECRET=1\n".into())
    );
    sandbox.ok(&["restore", "--undo"]);
    assert_eq!(files(&sandbox), before);
}

#[test]
fn a_piped_diff_applies() {
    let sandbox = edited();
    sandbox.write("README.md", "Ends\r\nand \x1b[31mescapes\n");
    let mut apply = sandbox.command("git");
    apply.args(["apply", "--reverse", "--include=README.md"]);
    assert_eq!(finish(apply, sandbox.ok(&["diff", "--from", "start"]).as_bytes()).code, Some(0));
    assert_eq!(sandbox.read("README.md"), "A project.\n");
}

#[test]
fn a_restore_during_a_turn_is_refused_and_a_later_one_reaches_the_team() {
    let sandbox = Sandbox::new();
    sandbox.agent("builder", "", "echo $N > a.txt; await go; post Done user");
    sandbox.ok(&["checkpoint", "start"]);
    sandbox.ok(&["send", "Work."]);
    sandbox.ok(&["start"]);
    sandbox.prompt("builder", 1);
    assert!(sandbox.fails(&["restore", "start", "--yes"]).contains("autodev pause"));
    sandbox.release("go");
    sandbox.await_status("awaiting_user");
    assert!(sandbox.json(&["restore", "start", "--yes"])["commit"].is_string());
    sandbox.ok(&["send", "Go on."]);
    assert!(sandbox.prompt("builder", 2).contains("The user restored the files to checkpoint"));
}

#[test]
fn a_restore_that_dies_or_fails_at_any_write_is_finished_or_undone() {
    let restored = ["SECRET=1\n", ".env\n", "A project.\n"].map(|text| Some(text.to_owned()));
    for (mode, finishes) in [("kill", true), ("kill", false), ("fail", false)] {
        let sandbox = edited();
        let before = files(&sandbox);
        for n in 1.. {
            let mut restore = sandbox.autodev(&["restore", "start", "--yes"]);
            restore.env("AUTODEV_TEST_FAULT", format!("{mode}:{n}"));
            let output = finish(restore, b"");
            if output.code == Some(0) && !output.stderr.contains("injected fault") {
                assert!(n > 10, "the faults were injected");
                break;
            }
            if finishes {
                sandbox.ok(&["restore", "start", "--yes"]);
                assert_eq!(files(&sandbox)[..3], restored, "{mode}:{n}");
            }
            if files(&sandbox) != before {
                sandbox.ok(&["restore", "--undo"]);
            }
            assert_eq!(files(&sandbox), before, "{mode}:{n}");
        }
    }
}

#[test]
fn sigkill_while_git_writes_the_files() {
    let sandbox = edited();
    let before = files(&sandbox);
    // Half of a file is written when the restore, which is this script's parent, is killed.
    let git = r#"case "$*" in *checkout-index*) if [ "$PWD" = "$DOOMED" ]; then
        printf 'A pro' > README.md; kill -9 $PPID; exit 1; fi;; esac; exec /usr/bin/git "$@""#;
    sandbox.program("git", git);
    let mut restore = sandbox.autodev(&["restore", "start", "--yes"]);
    restore.env("DOOMED", &sandbox.project);
    assert_eq!(finish(restore, b"").code, None);
    assert!(sandbox.run(&["checkpoints"]).stderr.contains("A restore was interrupted"));
    sandbox.ok(&["restore", "--undo"]);
    assert_eq!(files(&sandbox), before);
}

#[test]
fn a_full_disk_changes_nothing_and_says_so() {
    let mut sandbox = edited();
    let before = files(&sandbox);
    sandbox.env.insert("AUTODEV_TEST_FAULT".into(), format!("full:{}", sandbox.scratch.display()));
    for command in [&["restore", "start", "--yes"][..], &["checkpoint"]] {
        assert!(sandbox.fails(command).contains("Free some disk space"));
    }
    assert_eq!(files(&sandbox), before);
}

#[test]
fn no_git_runs_in_an_untrusted_folder() {
    let sandbox = edited();
    sandbox.ok(&["trust", "--revoke"]);
    sandbox.program("git", r#"touch "$SCRATCH/ran""#);
    for command in [
        "checkpoint",
        "diff",
        "restore start --yes",
        "restore start --dry-run",
        "land",
        "worktree x",
    ] {
        assert!(
            sandbox.fails(&command.split(' ').collect::<Vec<_>>()).contains("not trusted"),
            "{command}"
        );
    }
    assert_eq!(sandbox.json(&["checkpoints"])[0]["label"], "start");
    assert!(!sandbox.scratch.join("ran").exists());
}

#[test]
fn state_inside_the_project_and_inherited_git_variables_change_nothing() {
    for (name, value) in [
        ("AUTODEV_SPLIT_STATE", "0"),
        ("AUTODEV_HOME", "state"),
        ("GIT_DIR", "nowhere"),
        ("GIT_INDEX_FILE", "other"),
    ] {
        let mut sandbox = Sandbox::repository();
        sandbox.env.insert(name.into(), value.into());
        sandbox.ok(&["trust", "--yes"]);
        sandbox.ok(&["checkpoint", "start"]);
        sandbox.write("a.txt", "New.\n");
        let restore = sandbox.json(&["restore", "start", "--yes"]);
        assert_eq!(
            (&restore["written"], &restore["deleted"]),
            (&json!([]), &json!(["a.txt"])),
            "{name}"
        );
    }
}

#[test]
fn a_terminal_offers_a_list_and_ctrl_c_leaves_it_as_it_was() {
    let sandbox = edited();
    let mut left = sandbox.at_terminal("restore");
    left.answer("  start", "\x03");
    assert_eq!(left.exit_code(), Some(130));
    let (screen, show_cursor, red) = (left.stdout(), "\x1b[?25h", "\x1b[31");
    assert!(screen.contains(show_cursor) && !screen.contains(red), "{screen:?}");
    assert_eq!(sandbox.read("README.md"), "Edited.\n");

    let mut picked = sandbox.at_terminal("restore");
    picked.answer("  start", " ");
    picked.answer("[y/N]", "y\n");
    assert_eq!(picked.exit_code(), Some(0));
    assert_eq!(sandbox.read("README.md").trim(), sandbox.git(&["show", "HEAD:README.md"]));
}
