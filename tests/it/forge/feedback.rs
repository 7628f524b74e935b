//! `autodev pr feedback`.

use std::fs;

use super::mock::Fault;
use super::*;

const LOG: &str =
    "2026-01-01T00:00:00.0000000Z Compiling\n\u{1b}[31mFAILED\u{1b}[0m totals_add_up\n";

with_each! {
    comments_and_failed_logs_reach_the_team_once_and_the_result_is_proved: old_gh gh glab;
    only_what_asks_for_something_reopens_the_run: old_gh gh glab;
    a_current_failure_shows_and_no_other: old_gh gh glab;
}

fn comments_and_failed_logs_reach_the_team_once_and_the_result_is_proved(cli: Cli) {
    let site = Site::proved(cli);
    assert!(site.fails(&["pr", "feedback"]).contains("no pull request"));
    site.ok(&["pr"]);
    assert!(site.ok(&["pr", "feedback"]).contains("no new feedback"));
    assert_eq!(site.turns_of("builder"), 1);

    let on_line = |line| Note {
        line: Some(line),
        ..note("writer", &format!("Remark {line}<!-- SECRET -->"))
    };
    site.world().pulls[0].notes = (1..=3).map(on_line).collect();
    site.world().pulls[0].notes.extend([note("owner", "Add a test."), note("stranger", "SECRET")]);
    site.world().pulls[0].jobs = vec![job(7, Some(LOG))];
    let on = if cli == Cli::Glab { "/trace" } else { "/logs" };
    site.world().faults.push(Fault {
        on,
        answer: Some((403, "API rate limit exceeded")),
        acts: false,
    });
    assert!(site.fails(&["pr", "feedback"]).contains("rate limit"));
    site.world().faults.clear();

    let given = site.json(&["pr", "feedback"]);
    assert_eq!((&given["comments"], &given["failedChecks"]), (&json!(4), &json!(1)));
    assert!(
        given["leftOut"].as_str().unwrap().contains("1 comment by people with no write access")
    );
    let prompt = site.prompt("builder", 2);
    for expected in ["`work.txt:3`", "> > Remark 3", "> > Add a test.", "> > FAILED totals_add_up"]
    {
        assert!(prompt.contains(expected), "{expected} in {prompt}");
    }
    assert!(!prompt.contains("SECRET") && !prompt.contains("Unsent"));
    let by_user = |post: &&Value| post["from"] == "user";
    assert!(site.posts().iter().filter(by_user).all(|post| !post.to_string().contains("Remark")));
    site.await_status("completed");
    assert_eq!(site.events("check.passed").len(), 2);
    assert_eq!(site.report()["pullRequest"]["ci"], "failed");
    assert_eq!(site.json(&["pr", "feedback"])["reopened"], false);

    assert_eq!(site.json(&["pr"])["outcome"], "updated");
    site.world().pulls[0].jobs = vec![job(8, Some(LOG))];
    let given = site.json(&["pr", "feedback"]);
    assert_eq!((&given["comments"], &given["failedChecks"]), (&json!(0), &json!(1)));
}

fn only_what_asks_for_something_reopens_the_run(cli: Cli) {
    let site = Site::proved(cli);
    site.ok(&["pr"]);
    let settled = |line| Note { line: Some(line), resolved: true, ..note("writer", "Rename it.") };
    site.world().pulls[0].notes = (1..=3).map(settled).collect();
    site.world().pulls[0].notes.push(note("owner", "LGTM, thanks! 🚀"));
    if cli == Cli::Glab {
        site.world().pulls[0].notes.push(Note { internal: true, ..note("owner", "Hide the key.") });
    }
    assert_eq!(site.json(&["pr", "feedback"])["reopened"], false);
    site.world().pulls[0].notes[2].resolved = false;
    assert_eq!(site.json(&["pr", "feedback"])["comments"], 1);
}

fn a_current_failure_shows_and_no_other(cli: Cli) {
    let site = Site::proved(cli);
    site.ok(&["pr"]);
    let ci = |jobs: &[Job]| {
        site.world().pulls[0].jobs = jobs.to_vec();
        site.json(&["pr", "status"])["ci"].clone()
    };
    let failed = job(1, Some(LOG));
    assert_eq!(ci(&[failed, Job { by_push: true, ..job(2, None) }]), "failed");
    assert_eq!(ci(&[Job { by_push: true, ..failed }, job(2, None)]), "failed");
    assert_eq!(ci(&[failed, job(2, None)]), "passed");
    assert_eq!(ci(&[Job { outdated: true, ..job(2, None) }]), "none");
    assert_eq!(ci(&[Job { outdated: true, ..failed }]), "none");
}

/// The sample is of a `pr feedback` that was killed after it had recorded what it would give.
#[test]
fn the_stored_record_of_version_2_opens_and_its_feedback_is_given_once() {
    let site = Site::proved(Cli::OldGh);
    site.ok(&["pr"]);
    site.world().pulls[0].notes.push(note("owner", "Add a test."));
    let sample = include_str!("../../formats/v2/state/pull-request.json");
    let sample = sample.replace("autodev/2026-01-01", &site.branch());
    for _ in 0..2 {
        fs::write(site.state_dir().join("pull-request.json"), &sample).unwrap();
        assert_eq!(site.report()["pullRequest"]["number"], 101);
        assert_eq!(site.json(&["pr", "feedback"])["reopened"], true);
        site.await_status("completed");
        let quoting = |post: &&Value| post["text"].as_str().unwrap().contains("Add a test.");
        assert_eq!(site.posts().iter().filter(quoting).count(), 1);
    }
}
