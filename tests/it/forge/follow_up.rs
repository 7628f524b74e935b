//! A task's pull request reopens it unasked.

use super::*;

with_each! {
    a_failure_of_its_own_reopens_a_task_three_times_at_most: old_gh glab;
}

/// The task `a` is complete, and its pull request open.
fn followed(cli: Cli) -> Site {
    let site = Site::new(cli);
    site.ok(&["config", "set", "--machine", "pullRequests", "verified"]);
    site.agent("builder", "", "echo $N > work.txt; claim");
    site.add_task("a", &[], "").ok(&["task", "start"]);
    await_pushed(&site, 1);
    site
}

fn await_pushed(site: &Site, turn: usize) {
    until("the push", || {
        let is_open = !site.world().pulls.is_empty();
        is_open && site.remote(&["show", "autodev/a:work.txt"]) == turn.to_string()
    });
}

fn a_failure_of_its_own_reopens_a_task_three_times_at_most(cli: Cli) {
    let site = followed(cli);
    site.world().base_fails = true;
    site.world().pulls[0].jobs.push(job(1, Some("It broke.")));
    let looks = || site.world().requests.iter().filter(|it| it.contains("per_page=30")).count();
    until("two looks at the base", || looks() >= 3);
    assert!(site.events("pr.followed_up").is_empty());

    site.world().base_fails = false;
    await_pushed(&site, 2);
    assert!(site.prompt("builder", 2).contains("It broke."));
    for round in 2..=3 {
        site.world().pulls[0].jobs.push(job(round, Some("Again.")));
        await_pushed(&site, round as usize + 1);
    }
    until("the end of every process", || site.processes().is_empty());
    assert!(site.ok(&["task", "report"]).contains("followed up 3 times"));
}

#[test]
fn a_conflict_and_a_request_for_changes_reopen_a_task_until_a_stop() {
    let site = followed(Cli::OldGh);
    site.commit_on_remote("main", "echo theirs > work.txt");
    await_pushed(&site, 2);
    assert_eq!(
        site.remote(&["merge-base", "main", "autodev/a"]),
        site.remote(&["rev-parse", "main"])
    );

    site.world().pulls[0].changes_requested = true;
    await_pushed(&site, 3);
    assert!(site.prompt("builder", 3).contains("Rename it."));
    site.ok(&["task", "stop"]);
    until("the end of every process", || site.processes().is_empty());
    assert_eq!((site.events("pr.followed_up").len(), &*site.statuses()), (2, "a completed"));
}
