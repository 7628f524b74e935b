//! Issues as tasks, and the pull requests of a backlog.

use super::mock::Issue;
use super::*;

with_each! {
    a_label_takes_each_open_issue_once: old_gh gh glab;
    tasks_are_stacked_and_a_merged_one_is_landed: old_gh glab;
    one_that_is_merged_into_its_parents_branch_lands_with_the_parent: old_gh glab;
}

fn with_tasks(cli: Cli) -> Site {
    let site = Site::new(cli);
    site.agent("builder", "", r#"ls > "$AUTODEV_TASK.txt"; claim"#);
    site
}

fn a_label_takes_each_open_issue_once(cli: Cli) {
    let site = with_tasks(cli);
    let issue = |title: &str, label, closed| Issue {
        title: title.into(),
        label,
        closed,
        ..Issue::default()
    };
    site.world().issues = vec![
        issue("First", "night", false),
        issue("Closed", "night", true),
        issue("Other", "day", false),
        issue("Second", "night", false),
        issue("Third", "night", false),
    ];
    let added = site.run(&["task", "add", "--issue", "4"]);
    assert!(added.stdout == "second\n" && added.stderr.contains("> # Second"), "{added:?}");
    assert_eq!(site.ok(&["task", "add", "--label", "night"]), "first\nthird\n");
    site.ok(&["task", "drop", "third"]);
    assert_eq!(site.ok(&["task", "add", "--label", "night"]), "");
    assert_eq!(site.ok(&["task", "add", "--label", "unused"]), "");
    assert_eq!(site.ok(&["task", "add", "--issue", "4"]), "second\n");
    assert_eq!(site.statuses(), "second queued, first queued, third dropped");
    assert_eq!(site.task("first")["title"], "First");
}

fn tasks_are_stacked_and_a_merged_one_is_landed(cli: Cli) {
    let site = with_tasks(cli);
    site.world().issues.push(Issue { title: "Lower".into(), ..Issue::default() });
    site.ok(&["task", "add", "--issue", "1"]);
    site.add_task("upper", &["--after", "lower"], "");
    assert_eq!(site.run_tasks(), 0);
    assert!(site.fails(&["--task", "upper", "pr"]).contains("comes after “Lower”"));
    site.ok(&["task", "pr", "--all", "--dry-run"]);
    assert_eq!(site.pushed(), ["main"]);

    site.ok(&["task", "pr", "--all"]);
    site.ok(&["task", "pr", "--all"]);
    let pulls = site.world().pulls.clone();
    let outline: Vec<String> =
        pulls.iter().map(|it| format!("{}: {} into {}", it.title, it.branch, it.base)).collect();
    assert_eq!(
        outline,
        ["Lower: autodev/lower into main", "Do upper: autodev/upper into autodev/lower"]
    );
    assert!(pulls[0].body.contains("Closes #1") && !pulls[1].body.contains("Closes"));
    assert_eq!(site.task("upper")["pullRequest"]["number"], 102);

    site.world().pulls[1].notes.push(note("owner", "Rename it."));
    site.ok(&["--task", "upper", "pr", "feedback"]);
    assert!(site.prompt("builder", 3).contains("Rename it."));
    site.await_statuses("lower completed, upper completed");

    site.merge(0, false);
    site.ok(&["--task", "upper", "pr"]);
    assert_eq!(site.world().pulls[1].base, "main");
    assert_eq!(site.statuses(), "lower landed, upper completed");

    // The local base has not been pulled, and a later task must have that work all the same.
    site.add_task("later", &["--after", "lower"], "");
    assert_eq!(site.run_tasks(), 0);
    assert!(site.git(&["show", "autodev/later:later.txt"]).contains("lower.txt"));
}

fn stacked(cli: Cli) -> Site {
    let site = Site::with_night(cli, &[("a", &[]), ("b", &["--after", "a"])]);
    site.ok(&["task", "pr", "--all"]);
    site
}

fn one_that_is_merged_into_its_parents_branch_lands_with_the_parent(cli: Cli) {
    let site = stacked(cli);
    site.merge(1, true);
    site.ok(&["task", "pr", "--all"]);
    assert_eq!((&*site.statuses(), site.world().pulls.len()), ("a completed, b completed", 2));
    assert!(site.task("b")["pullRequestNote"].as_str().unwrap().contains("not landed yet"));
    site.merge(0, true);
    for id in ["a", "b"] {
        site.ok(&["--task", id, "pr", "status"]);
    }
    assert_eq!(site.statuses(), "a landed, b landed");
    assert_eq!(site.task("b")["pullRequestNote"], Value::Null);
}

#[test]
fn one_that_is_merged_into_a_branch_that_has_already_gone_in_gets_another() {
    let site = stacked(Cli::OldGh);
    site.merge(0, true);
    site.merge(1, true);
    site.ok(&["task", "pr", "b"]);
    assert_eq!(site.statuses(), "a landed, b completed");
    assert_eq!((&*site.shown(2), &*site.world().pulls[2].base), ("b.txt", "main"));
}

#[test]
fn after_a_squash_of_its_parent_it_shows_its_own_change_and_no_more() {
    let site = stacked(Cli::OldGh);
    let before = site.remote(&["rev-parse", "autodev/b"]);
    site.merge(0, true);
    site.commit_on_remote("main", "echo edited > a.txt");
    site.ok(&["task", "pr", "b"]);
    assert_eq!((&*site.shown(1), &*site.world().pulls[1].base), ("b.txt", "main"));
    assert!(!site.world().pulls[1].draft);
    site.remote(&["merge-base", "--is-ancestor", &before, "autodev/b"]);
    site.commit_on_remote("main", "touch later");
    assert_eq!(site.json(&["--task", "b", "pr"])["outcome"], "unchanged");
    site.merge(1, false);
    assert_eq!(site.remote(&["show", "main:a.txt"]), "edited");
    site.ok(&["--task", "b", "pr", "status"]);
    assert_eq!(site.statuses(), "a landed, b landed");
}

#[test]
fn a_merge_that_lacks_the_work_lands_nothing() {
    let site = Site::with_night(Cli::OldGh, &[("a", &[])]);
    site.ok(&["task", "pr", "a"]);
    site.commit_on_remote("autodev/a", "git reset -q --hard HEAD~; touch other");
    site.merge(0, false);
    assert_eq!(site.json(&["--task", "a", "pr", "status"])["state"], "merged");
    assert_eq!(site.statuses(), "a completed");
}

#[test]
fn all_leaves_a_task_that_is_not_verified_and_its_name_gives_a_draft() {
    let site = Site::with_night(Cli::OldGh, &[("a", &[]), ("b", &["--after", "a"])]);
    let folder = site.task("a")["path"].as_str().unwrap().to_owned();
    site.sh(&format!("cd '{folder}'; touch more; git add more; git commit -qm More"));
    for how in ["--dry-run", "--draft"] {
        let said = site.fails(&["task", "pr", "--all", how]);
        assert!(
            said.contains("autodev task pr a") && said.contains("comes after “Do a”"),
            "{said}"
        );
    }
    assert_eq!(site.pushed(), ["main"]);
    site.ok(&["task", "pr", "a"]);
    assert!(site.pull().draft && site.pull().body.contains("not verified"));
}

#[test]
fn the_machine_key_opens_each_tasks_pull_request_and_the_list_learns_of_a_merge() {
    let mut site = with_tasks(Cli::OldGh);
    site.ok(&["config", "set", "--machine", "pullRequests", "verified"]);
    site.add_task("lower", &[], "").add_task("upper", &["--after", "lower"], "");
    assert_eq!(site.run_tasks(), 0);
    until("both", || site.task("upper")["pullRequest"]["base"] == "autodev/lower");
    assert_eq!(site.world().pulls.len(), 2);

    site.world().end(0, "merged");
    site.sandbox.env.insert("AUTODEV_TEST_HASTE".into(), "100".into());
    site.await_statuses("lower landed, upper completed");
    let worktree = site.task("lower")["path"].as_str().unwrap().to_owned();
    until("the worktree's removal", || !Path::new(&worktree).exists());
    assert_eq!(site.json(&["--task", "lower", "report"])["pullRequest"]["state"], "merged");
}
