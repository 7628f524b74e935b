//! The night finds what tasks do to each other, and the morning has nothing left to run.

use super::*;

/// Each run of the checks outside a task's own proof leaves a line.
const COUNTED: &str =
    r#"case $PWD in */checkouts/*) echo "$AUTODEV_TASK" >> "$SCRATCH/checked";; esac"#;
const NOT_BOTH: &str = "! test -e a.txt -a -e c.txt";
/// Writes its id to the README, and keeps both sides of a conflict there.
const SHARES: &str = r#"if [ $T = 1 ]; then echo $AUTODEV_TASK > README.md
    else sed -i '/^[<=>]\{7\}/d' README.md; fi; claim"#;

fn with_checks(lanes: u32, check: &str) -> Sandbox {
    let sandbox = Sandbox::with_lanes(lanes);
    sandbox.configure(json!({"checks": [format!("{COUNTED}; {check}")]}));
    sandbox
}

fn checks_run(sandbox: &Sandbox) -> usize {
    fs::read_to_string(sandbox.scratch.join("checked")).unwrap_or_default().lines().count()
}

fn files_on(sandbox: &Sandbox, commit: &str) -> String {
    sandbox.git(&["ls-tree", "--name-only", commit]).replace('\n', " ")
}

#[test]
fn what_conflicts_or_fails_together_goes_back_at_night_and_all_lands_with_nothing_to_run() {
    let sandbox = with_checks(1, NOT_BOTH);
    let before = sandbox.git(&["rev-parse", "main"]);
    sandbox.add_task("a", &[], "").add_task("b", &[], SHARES);
    sandbox.add_task(
        "c",
        &[],
        "if [ $T = 1 ]; then work; else cp $PROMPT $SCRATCH/told; mv c.txt other.txt; fi; claim",
    );
    sandbox.add_task("d", &[], SHARES).add_task("e", &["--check", "test -e e.txt"], "");
    assert_eq!(sandbox.run_tasks(), 0);
    assert_eq!(
        (&sandbox.task("c")["after"], &sandbox.task("d")["after"]),
        (&json!(["a"]), &json!(["b"]))
    );
    let told = fs::read_to_string(sandbox.scratch.join("told")).unwrap();
    assert!(told.contains("fails them with “Do a”") && told.contains(NOT_BOTH), "{told}");
    assert_eq!(sandbox.git(&["rev-parse", "main"]), before);
    assert_eq!(files_on(&sandbox, "refs/autodev/integration"), "README.md a.txt e.txt other.txt");
    let summary = format!("They pass together on main at {}.", &before[..8]);
    assert!(sandbox.ok(&["task", "report"]).contains(&summary));

    let spent = (checks_run(&sandbox), sandbox.task_turns().len());
    sandbox.ok(&["task", "land", "--all"]);
    assert_eq!((checks_run(&sandbox), sandbox.task_turns().len()), spent);
    assert_eq!(sandbox.statuses(), "a landed, b landed, c landed, d landed, e landed");
    let mut readme = Vec::from_iter(sandbox.read("README.md").lines().map(str::to_owned));
    readme.sort();
    assert_eq!(readme, ["b", "d"]);
    assert_eq!(sandbox.git(&["worktree", "list"]).lines().count(), 1);
    assert_eq!(sandbox.git(&["for-each-ref", "refs/autodev"]), "");
    until("the worktrees' files to be deleted", || sandbox.processes().is_empty());
    let worktrees = worktree(&sandbox, "a").with_file_name(".discarded");
    assert_eq!(worktrees.read_dir().unwrap().count(), 0);
}

#[test]
fn a_base_that_has_moved_is_checked_once_and_a_red_result_lands_what_passes() {
    for (mine, runs, landed) in
        [("mine", 1..2, "a.txt b.txt c.txt"), ("no-b", 2..20, "a.txt c.txt")]
    {
        let sandbox = with_checks(3, "! test -e no-b -a -e b.txt");
        sandbox.add_task("a", &[], "").add_task("b", &[], "").add_task("c", &[], "").run_tasks();
        commit(&sandbox, mine, "");
        assert!(sandbox.ok(&["task", "report"]).contains("The base has moved since"));
        let before = checks_run(&sandbox);
        sandbox.run(&["task", "land", "--all"]);
        assert!(runs.contains(&(checks_run(&sandbox) - before)));
        assert_eq!(files_on(&sandbox, "main"), format!("README.md {landed} {mine}"));
    }
}

#[test]
fn a_commit_in_the_night_has_the_result_built_again() {
    let sandbox = with_checks(1, "true");
    sandbox.add_task("a", &[], SHARES).add_task("b", &[], "await go; work; claim");
    sandbox.ok(&["task", "start"]);
    sandbox.await_statuses("a completed, b running");
    commit(&sandbox, "README.md", "mine\n");
    sandbox.release("go");
    until("the end", || sandbox.json(&["task", "report"])["status"] == "completed");
    let integration = &sandbox.json(&["task", "report"])["integration"];
    assert_eq!(integration["tasks"], json!(["a", "b"]));
    assert_eq!(integration["baseCommit"], sandbox.git(&["rev-parse", "main"]));
    assert!(sandbox.git(&["show", "refs/autodev/integration:README.md"]).contains("mine"));
}

#[test]
fn a_task_is_rebuilt_without_a_dropped_one_that_it_was_only_merged_with() {
    let sandbox = with_checks(1, NOT_BOTH);
    sandbox.add_task("a", &[], "").add_task("b", &["--after", "a"], "");
    sandbox.add_task("c", &[], "if [ $T = 1 ]; then work; else mv c.txt other.txt; fi; claim");
    assert_eq!(sandbox.run_tasks(), 0);
    let dropped = sandbox.git(&["rev-parse", "autodev/a"]);
    assert!(sandbox.run(&["task", "drop", "a"]).stderr.contains("“Do c” holds its work"));
    assert_eq!(sandbox.git(&["for-each-ref", "refs/autodev"]), "");
    sandbox.run_tasks();
    assert_eq!(sandbox.run(&["task", "land", "--all"]).code, Some(1));
    assert_eq!(sandbox.statuses(), "a dropped, b completed, c landed");
    assert_eq!(files_on(&sandbox, "main"), "README.md other.txt");
    assert!(!sandbox.git(&["rev-list", "main"]).contains(&dropped));
}

#[test]
fn a_task_that_keeps_breaking_anothers_check_needs_the_user_after_its_rounds() {
    let sandbox = with_checks(1, "true");
    sandbox.configure(json!({"limits": {"auditRounds": 1}}));
    sandbox.add_task("a", &["--check", NOT_BOTH], "").add_task("c", &[], "");
    assert_eq!(sandbox.run_tasks(), 3);
    assert_eq!(
        (&*sandbox.statuses(), &*sandbox.task_turns().concat()),
        ("a completed, c needs_you", "acc")
    );
    assert!(text(&sandbox.task("c")["reason"]).contains("fails them with “Do a”"));
}

#[test]
fn a_question_that_is_left_open_holds_up_no_other_task() {
    let sandbox = with_checks(1, "true");
    sandbox.add_task("a", &[], r#"tool notice '{"text": "Keep it?"}'; work; claim"#);
    sandbox.add_task("b", &[], "").add_task("c", &[], "").run_tasks();
    assert_eq!(sandbox.json(&["task", "report"])["integration"]["tasks"], json!(["b", "c", "a"]));
    let before = checks_run(&sandbox);
    assert_eq!(sandbox.run(&["task", "land", "--all"]).code, Some(1));
    assert_eq!(
        (&*sandbox.statuses(), checks_run(&sandbox)),
        ("a completed, b landed, c landed", before)
    );
}

#[test]
fn a_squash_is_one_commit_in_the_style_of_the_log_and_passes_the_users_hooks() {
    for hook in [false, true] {
        let sandbox = with_checks(2, "true");
        sandbox.sh("for n in 1 2; do git commit -q --allow-empty -m 'fix(ui): keep it'; done; git tag before");
        sandbox.add_task(
            "a",
            &[],
            "echo $T >> a.txt; if [ $T = 1 ]; then post Half; else claim; fi",
        );
        sandbox.add_task("b", &[], "").run_tasks();
        if hook {
            sandbox.sh(r#"printf '#!/bin/sh\necho Hooked >> "$1"' > .git/hooks/commit-msg; chmod +x .git/hooks/commit-msg"#);
        }
        let before = checks_run(&sandbox);
        sandbox.ok(&["task", "land", "--all", "--squash"]);
        assert_eq!(sandbox.git(&["log", "--format=%s", "before..main"]), "feat: do b\nfeat: do a");
        assert_eq!(
            sandbox.git(&["log", "before..main"]).matches("Hooked").count(),
            2 * usize::from(hook)
        );
        assert_eq!((&*sandbox.statuses(), checks_run(&sandbox)), ("a landed, b landed", before));
    }
}

#[test]
fn undo_takes_a_task_out_after_the_checks_and_it_can_land_again() {
    let sandbox = with_checks(2, "test -e c.txt -o ! -e needs-c");
    sandbox.add_task("alpha", &["--check", "test -e alpha.txt"], "");
    sandbox.add_task("also", &["--after", "alp"], "").add_task("c", &[], "").run_tasks();
    assert!(sandbox.fails(&["task", "undo", "c"]).contains("has not landed"));
    sandbox.ok(&["task", "land", "--all"]);
    commit(&sandbox, "needs-c", "");
    let before = sandbox.git(&["rev-parse", "main"]);
    assert!(sandbox.fails(&["task", "undo", "al"]).contains("alpha, also"));
    assert!(sandbox.fails(&["task", "undo", "alp"]).contains("“Do also” came after"));
    assert!(sandbox.fails(&["task", "undo", "c"]).contains("The checks fail without it"));
    assert_eq!(sandbox.git(&["rev-parse", "main"]), before);

    sandbox.write("README.md", "Half a thought.\n");
    sandbox.ok(&["task", "undo", "als"]);
    sandbox.git(&["switch", "-qc", "elsewhere"]);
    sandbox.ok(&["task", "undo", "alp"]);
    assert_eq!(sandbox.git(&["rev-parse", "main~2"]), before);
    assert_eq!(files_on(&sandbox, "main"), "README.md c.txt needs-c");
    assert_eq!(sandbox.statuses(), "alpha completed, also completed, c landed");
    assert_eq!(sandbox.git(&["status", "-sb", ":!.autodev"]), "## elsewhere\n M README.md");
    sandbox.ok(&["task", "land", "alp", "als"]);
    assert_eq!(files_on(&sandbox, "main"), "README.md alpha.txt also.txt c.txt needs-c");
}

#[test]
fn a_task_that_changed_the_lines_of_an_earlier_one_is_undone_too() {
    for how in ["merge", "squash"] {
        let sandbox = Sandbox::with_lanes(1);
        let writes = "work; echo $AUTODEV_TASK > README.md; claim";
        sandbox.add_task("a", &[], writes).add_task("b", &["--after", "a"], writes).run_tasks();
        sandbox.configure(json!({"backlog": {"land": how}})).ok(&["task", "land", "--all"]);
        sandbox.ok(&["task", "undo", "b"]);
        assert_eq!(sandbox.statuses(), "a landed, b completed");
        sandbox.ok(&["task", "land", "b"]);
        assert_eq!(sandbox.read("README.md"), "b\n");
        assert!(sandbox.ok(&["task", "land", "b"]).contains("had it already"));
    }
}

#[test]
fn a_task_that_is_mended_after_each_undo_lands_whole_and_goes_whole() {
    let sandbox = Sandbox::with_lanes(1);
    sandbox.add_task("a", &[], "work; echo $T > try.txt; claim");
    for round in 1..=3 {
        sandbox.run_tasks();
        sandbox.ok(&["task", "land", "a"]);
        assert_eq!(
            (sandbox.read("a.txt"), sandbox.read("try.txt")),
            ("a\n".into(), format!("{round}\n"))
        );
        sandbox.ok(&["task", "undo", "a"]);
        assert_eq!(
            (&*files_on(&sandbox, "main"), &*sandbox.statuses()),
            ("README.md", "a completed")
        );
        sandbox.ok(&["--task", "a", "send", "Mend it."]);
    }
}

#[test]
fn a_list_is_shown_though_a_worktree_goes_while_it_is_read() {
    let sandbox = Sandbox::with_lanes(1);
    sandbox.add_task("a", &[], "").run_tasks();
    until("the daemon's end", || sandbox.processes().is_empty());
    // A new commit has the list look at the task again, and its first git in there sees it dropped.
    let worktree = sandbox.task("a")["path"].as_str().unwrap().to_owned();
    sandbox.git(&["-C", &worktree, "commit", "-q", "--allow-empty", "-m", "More"]);
    let (project, autodev) = (sandbox.project.display(), crate::support::AUTODEV);
    let drops = format!(
        r#"if [ "$PWD" = '{worktree}' ] && mkdir "$SCRATCH/once" 2> /dev/null; then
            (cd '{project}' && '{autodev}' task drop a --yes > /dev/null 2>&1)
        fi
        exec /usr/bin/git "$@""#
    );
    sandbox.program("git", &drops);
    assert_eq!(sandbox.statuses(), "a dropped");
}
