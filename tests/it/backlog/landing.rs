//! The landing queue.

use super::*;

#[test]
fn a_task_that_conflicts_is_left_and_the_others_land_in_order() {
    let sandbox = Sandbox::with_lanes(3);
    sandbox.configure(json!({"backlog": {"integrate": false}}));
    let edits = "echo $AUTODEV_TASK > README.md; claim";
    sandbox.add_task("a", &[], edits).add_task("b", &[], edits).add_task(
        "c",
        &["--after", "b"],
        "",
    );
    sandbox.add_task("d", &["--after", "a"], "").add_task("e", &[], "claim").add_task(
        "f",
        &[],
        "ask",
    );
    sandbox.ok(&["task", "move", "d", "--first"]);
    assert_eq!(sandbox.run_tasks(), 3);
    assert!(sandbox.fails(&["--task", "d", "land"]).contains("comes after “Do a”"));
    assert!(sandbox.run(&["task", "land", "f"]).stdout.contains("not complete"));

    let landing = sandbox.run(&["task", "land", "--all"]);
    assert_eq!(landing.code, Some(1));
    assert!(landing.stdout.contains("autodev --task b sync"), "{}", landing.stdout);
    assert_eq!(
        sandbox.statuses(),
        "d landed, a landed, b completed, c completed, e landed, f needs_you"
    );
    assert_eq!((&*sandbox.read("README.md"), &*sandbox.read("d.txt")), ("a\n", "d\n"));
    assert!(text(&sandbox.task("b")["reason"]).contains("README.md"));
    assert!(worktree(&sandbox, "b").exists() && !worktree(&sandbox, "a").exists());
    assert_eq!(sandbox.git(&["worktree", "list"]).lines().count(), 4);

    // What landed stays readable, and nothing done to it reaches the user's files.
    let report = sandbox.json(&["--task", "d", "report"]);
    assert_eq!((&report["verified"], &report["changes"]["landed"]), (&json!(true), &json!(true)));
    assert_eq!(report["heldEdits"], json!([]));
    assert!(sandbox.ok(&["--task", "d", "thread"]).contains("It is done."));
    assert!(sandbox.ok(&["--task", "d", "diff"]).contains("+d"));
    for command in
        [&["checkpoint", "x"][..], &["check"], &["start"], &["send", "More"], &["new-run"]]
    {
        sandbox.fails(&[&["--task", "d"], command].concat());
    }
    assert!(!worktree(&sandbox, "d").exists());
}

#[test]
fn a_task_that_was_merged_by_hand_has_landed() {
    let sandbox = Sandbox::with_lanes(1);
    sandbox.add_task("a", &[], "").add_task("b", &[], "claim");
    assert_eq!(sandbox.run_tasks(), 0);
    sandbox.git(&["merge", "-q", "autodev/a"]);
    assert_eq!(sandbox.statuses(), "a landed, b completed");
}

#[test]
fn a_worktree_with_work_that_no_commit_holds_is_never_removed() {
    let sandbox = Sandbox::with_lanes(2);
    sandbox.add_task("a", &[], "").add_task("b", &[], "");
    assert_eq!(sandbox.run_tasks(), 0);
    let notes = ["a", "b"].map(|id| worktree(&sandbox, id).join("notes.txt"));
    notes.iter().for_each(|file| fs::write(file, "Mine.\n").unwrap());
    assert!(sandbox.ok(&["task", "land", "a"]).contains("notes.txt"));
    assert!(sandbox.fails(&["task", "retry", "b", "--fresh"]).contains("notes.txt"));
    assert!(sandbox.run(&["task", "drop", "b"]).stderr.contains("notes.txt"));
    assert_eq!(sandbox.statuses(), "a landed, b dropped");
    assert!(notes.iter().all(|file| file.exists()));
}

#[test]
fn a_task_whose_merge_fails_the_checks_lands_after_a_sync() {
    let sandbox = Sandbox::with_lanes(2);
    sandbox.configure(json!({"backlog": {"integrate": false}}));
    sandbox.configure(json!({"checks": ["! test -e a.txt -a -e b.txt"]}));
    let mends = "if [ $T = 1 ]; then work; else mv b.txt other.txt; fi; claim";
    sandbox.add_task("a", &[], "").add_task("b", &[], mends);
    assert_eq!(sandbox.run_tasks(), 0);
    assert!(sandbox.run(&["task", "land", "--all"]).stdout.contains("autodev --task b sync"));
    assert_eq!(sandbox.statuses(), "a landed, b completed");

    sandbox.ok(&["--task", "b", "sync"]);
    eventually("the second turn", || (sandbox.task_turns().len() == 3).then_some(()));
    sandbox.await_statuses("a landed, b completed");
    sandbox.ok(&["task", "land", "--all"]);
    assert_eq!((&*sandbox.read("a.txt"), &*sandbox.read("other.txt")), ("a\n", "b\n"));
}
