//! What lands is what was proved, or the user is told that it is not.

use std::fs;

use serde_json::json;

use crate::support::Sandbox;

/// The first turn does half of the work, and the second what the check asks for.
fn in_two_turns() -> Sandbox {
    let sandbox = Sandbox::new();
    let script = r#"case $N in
        1) touch half; post "Do half";;
        *) echo $N > whole; claim;;
    esac"#;
    sandbox.agent("builder", "", script).configure(json!({"checks": ["test -f whole"]}));
    sandbox
}

#[test]
fn a_restore_takes_the_proof_away_until_it_is_undone() {
    let sandbox = in_two_turns();
    assert_eq!(sandbox.night("Work.")["status"], "completed");
    let verified = || sandbox.json(&["report"])["verified"].clone();
    assert_eq!(verified(), true);
    sandbox.ok(&["restore", "Do half", "--yes"]);
    assert_eq!(verified(), false);
    assert!(sandbox.ok(&["report"]).contains("no longer verified"));
    sandbox.ok(&["restore", "--undo"]);
    assert_eq!(verified(), true);
    assert_eq!(sandbox.json(&["land"])["warnings"], json!([]));
}

#[test]
fn a_refused_claim_lands_only_when_forced_and_is_not_the_subject() {
    let sandbox = Sandbox::new();
    sandbox.agent("builder", "", "echo $N > a.txt; claim");
    sandbox.configure(json!({"checks": ["false"], "limits": {"auditRounds": 1}}));
    assert_eq!(sandbox.night("Work.")["status"], "paused");
    assert!(sandbox.fails(&["land", "--squash"]).contains("--anyway"));
    assert!(sandbox.run(&["land", "--squash", "--anyway"]).stderr.contains("not verified"));
    assert_eq!(
        sandbox.git(&["log", "-1", "--format=%s", "main"]),
        "Land the work of an AutoDev run"
    );
}

#[test]
fn the_users_uncommitted_work_is_named_at_the_start_and_at_the_landing() {
    let sandbox = Sandbox::new();
    sandbox.agent("builder", "", "echo Theirs. >> README.md; touch new; claim");
    sandbox.write("README.md", "Mine.\n");
    assert!(sandbox.run(&["run", "Work."]).stderr.contains("uncommitted work in README.md"));
    assert!(sandbox.run(&["land"]).stderr.contains("leave out its changes to README.md"));
}

#[test]
fn going_on_from_another_branch_warns_and_from_the_runs_own_does_not() {
    let sandbox = in_two_turns();
    assert_eq!(sandbox.run(&["run", "Work."]).stderr, "");
    assert_eq!(sandbox.run(&["run", "More."]).stderr, "");
    sandbox.git(&["switch", "-q", "main"]);
    assert!(sandbox.run(&["run", "More."]).stderr.contains("`git switch autodev/"));
}

#[test]
fn a_run_on_top_of_an_unlanded_one_lands_both() {
    let sandbox = in_two_turns();
    sandbox.night("Work.");
    assert!(sandbox.run(&["new-run"]).stderr.contains("was not landed"));
    sandbox.night("More.");
    assert_eq!(sandbox.json(&["land"])["base"], "main");
    assert_eq!(sandbox.git(&["ls-tree", "--name-only", "main"]), "README.md\nhalf\nwhole");
}

#[test]
fn a_renamed_branch_is_called_gone() {
    let sandbox = in_two_turns();
    sandbox.night("Work.");
    sandbox.git(&["branch", "-m", "feature"]);
    assert!(sandbox.fails(&["land"]).contains("If you renamed it"));
}

#[test]
fn a_run_in_a_worktree_leaves_the_checkout_alone_until_it_lands() {
    let sandbox = Sandbox::new();
    sandbox
        .agent("builder", "", "echo one > a.txt; claim")
        .write(".autodev/memory.md", "- Kept.\n");
    let folder = sandbox.ok(&["worktree", "night"]);
    let folder = folder.trim_end();
    assert_eq!(fs::read_to_string(format!("{folder}/.autodev/memory.md")).unwrap(), "- Kept.\n");
    sandbox.ok(&["-C", folder, "run", "Write a file."]);
    assert_eq!(sandbox.git(&["status", "--porcelain", "--branch"]), "## main\n?? .autodev/");
    sandbox.ok(&["-C", folder, "land"]);
    assert_eq!(sandbox.read("a.txt"), "one\n");
}

#[test]
fn a_worktree_whose_name_was_used_before_starts_afresh() {
    let sandbox = Sandbox::new();
    sandbox.agent("builder", "", "echo $N > a.txt; claim");
    let folder = sandbox.ok(&["worktree", "night"]);
    let folder = folder.trim_end();
    sandbox.ok(&["-C", folder, "run", "The first goal."]);
    sandbox.git(&["worktree", "remove", "--force", folder]);

    sandbox.ok(&["worktree", "night"]);
    assert_eq!(sandbox.json(&["-C", folder, "status"])["turns"], 0);
    sandbox.ok(&["-C", folder, "run", "The second goal."]);
    let prompt = sandbox.prompt("builder", 2);
    assert!(prompt.contains("The second goal.") && !prompt.contains("The first goal."));
}
