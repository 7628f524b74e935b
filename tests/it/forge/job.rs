//! The machine key `pullRequests`.

use super::mock::Fault;
use super::*;

with_each! {
    the_job_outlasts_an_outage_and_a_kill_and_never_doubles: old_gh glab;
}

fn automatic(cli: Cli) -> Site {
    let site = Site::new(cli);
    site.ok(&["config", "set", "--machine", "pullRequests", "verified"]);
    site
}

fn await_quiet(site: &Site) {
    until("the end of every process", || site.processes().is_empty());
}

fn the_job_outlasts_an_outage_and_a_kill_and_never_doubles(cli: Cli) {
    let site = automatic(cli);
    site.world().faults.push(Fault { on: "", answer: Some((502, "Bad Gateway")), acts: false });
    assert_eq!(site.night("Add a file")["status"], "completed");
    until("two tries", || site.events("pr.retry").len() >= 2);
    assert!(site.report()["pullRequestNote"].as_str().unwrap().contains("tried again"));

    site.world().faults[0] = Fault { on: site.creation(), answer: None, acts: true };
    until("the creation", || !site.world().held.is_empty());
    site.signal("KILL", &site.pids("internal forge"));
    await_quiet(&site);
    site.world().faults.clear();
    let report =
        eventually("the job", || Some(site.report()).filter(|it| it["pullRequestNote"].is_null()));
    assert_eq!(report["pullRequest"]["number"], 101);
    assert!(!site.pull().draft);

    site.night("Add more");
    until("the update", || site.pull().body.contains("Add more"));
    await_quiet(&site);
    let pull = site.pull();
    assert_eq!(site.world().head(&pull), site.git(&["rev-parse", "HEAD"]));
}

#[test]
fn nothing_is_pushed_by_default_or_unverified() {
    let site = Site::proved(Cli::OldGh);
    await_quiet(&site);
    site.ok(&["config", "set", "--machine", "pullRequests", "verified"]);
    site.configure(json!({"checks": []}));
    assert_eq!(site.night("Add more")["status"], "completed");
    await_quiet(&site);
    assert!(site.report()["pullRequestNote"].as_str().unwrap().contains("not verified"));
    assert!(site.world().requests.is_empty() && site.pushed() == ["main"]);
    site.ok(&["pr"]);
    assert!(site.pull().draft && site.report()["pullRequestNote"].is_null());
}

#[test]
fn a_refused_login_ends_the_job_and_so_does_a_stop() {
    let site = automatic(Cli::OldGh);
    site.world().faults.push(Fault { on: "", answer: Some((401, "Bad credentials")), acts: false });
    site.night("Add a file");
    await_quiet(&site);
    assert_eq!((site.events("pr.failed").len(), site.events("pr.retry").len()), (1, 0));
    assert!(site.report()["pullRequestNote"].as_str().unwrap().contains("gh auth login"));

    site.world().faults[0].answer = Some((502, "Bad Gateway"));
    site.configure(json!({"retry": {"baseSeconds": 3600}}));
    site.night("Add more");
    until("a try", || !site.events("pr.retry").is_empty());
    site.ok(&["stop"]);
    await_quiet(&site);
    assert!(site.report()["pullRequestNote"].as_str().unwrap().contains("You stopped"));
}

#[test]
fn what_the_forge_rejects_is_not_tried_again() {
    for cli in [Cli::OldGh, Cli::Glab] {
        let site = automatic(cli);
        let answer = Some((422, "Validation Failed"));
        site.world().faults.push(Fault { on: site.creation(), answer, acts: false });
        site.night("Add a file");
        await_quiet(&site);
        assert_eq!((site.events("pr.failed").len(), site.events("pr.retry").len()), (1, 0));
    }
}

#[test]
fn staying_awake_leaves_the_job_to_go_on() {
    for as_task in [false, true] {
        let site = automatic(Cli::OldGh);
        site.program("systemctl", ":");
        site.ok(&["config", "set", "--machine", "suspendOnCompletion", "true"]);
        site.world().faults.push(Fault { on: "", answer: Some((502, "Bad Gateway")), acts: false });
        if as_task {
            site.add_task("a", &[], "").ok(&["task", "start"]);
            until("the countdown", || site.json(&["task", "report"])["suspendAt"].is_string());
            site.ok(&["task", "stop"]);
        } else {
            assert!(site.night("Add a file")["suspendAt"].is_string());
            site.ok(&["stop"]);
        }
        site.world().faults.clear();
        await_quiet(&site);
        assert!(!site.pull().draft);
    }
}
