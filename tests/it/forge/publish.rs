//! `autodev pr`: one branch, one pull request, and nothing half done.

use std::fs;

use super::mock::Fault;
use super::*;

with_each! {
    it_opens_one_pull_request_and_updates_it_around_what_people_wrote: old_gh gh glab;
    a_kill_or_a_failure_around_the_creation_makes_no_twin: old_gh glab;
    what_is_missing_is_named_and_nothing_is_pushed: gh glab;
    the_same_branch_in_other_forks_is_not_ours_and_our_own_fork_is: old_gh glab;
    a_merged_one_counts_as_landed_and_a_closed_one_is_not_replaced: gh glab;
    the_repositorys_template_is_there_to_fill_in_and_stays_as_people_leave_it: old_gh glab;
    a_default_repository_with_no_remote_gets_the_pull_request: old_gh glab;
}

fn it_opens_one_pull_request_and_updates_it_around_what_people_wrote(cli: Cli) {
    let site = Site::proved(cli);
    site.git(&["tag", "-am", "Mine", "mine"]);
    site.git(&["config", "push.followTags", "true"]);
    let preview = site.json(&["pr", "--dry-run"]);
    assert!(site.world().requests.is_empty() && site.pushed() == ["main"]);

    let url = site.ok(&["pr", "--draft"]);
    assert!(url.starts_with(&site.world().web) && url.ends_with("/101\n"), "{url}");
    assert_eq!(site.pushed(), [site.branch(), "main".into()]);
    let pull = site.pull();
    assert_eq!((&*pull.title, &*pull.base, pull.draft), ("Add a file", "main", true));
    assert!(pull.body.contains(preview["body"].as_str().unwrap().trim()));
    assert_eq!(site.json(&["pr", "--draft"])["outcome"], "unchanged");

    site.world().pulls[0].title = "Their title".into();
    site.world().pulls[0].body = format!("Above\r\n\r\n{}\r\nBelow", pull.body);
    site.night("Add more");
    assert_eq!(site.ok(&["pr"]), url);
    let pull = site.pull();
    assert_eq!((&*pull.title, pull.draft), ("Their title", false));
    assert!(pull.body.starts_with("Above\n") && pull.body.ends_with("\nBelow"), "{}", pull.body);
    assert_eq!(pull.body.matches("Add more").count(), 1, "{}", pull.body);
    assert_eq!(site.world().head(&pull), site.git(&["rev-parse", "HEAD"]));
    assert_eq!(site.report()["pullRequest"]["url"], url.trim());

    site.ok(&["pr", "--draft"]);
    assert!(site.pull().draft);
}

fn a_kill_or_a_failure_around_the_creation_makes_no_twin(cli: Cli) {
    for acts in [false, true] {
        let site = Site::proved(cli);
        site.world().faults.push(Fault { on: site.creation(), answer: None, acts });
        let mut first = site.background(&["pr"]);
        until("the creation", || !site.world().held.is_empty());
        first.signal("KILL");
        first.exit_code();
        until("the CLI's end", || site.processes().is_empty());
        assert_eq!(site.pushed().len(), 2);

        // The answer is lost this time too, and two commands race.
        site.world().faults[0] =
            Fault { on: site.creation(), answer: Some((400, "Lost")), acts: true };
        let mut second = site.background(&["pr"]);
        assert!(site.ok(&["pr"]).ends_with("/101\n"));
        assert_eq!(second.exit_code(), Some(0));
        assert_eq!(site.pull().body.matches("autodev:begin").count(), 1);
    }
}

fn what_is_missing_is_named_and_nothing_is_pushed(cli: Cli) {
    let mut site = Site::proved(cli);
    let refused = |site: &Site, cause: &str| {
        let said = site.fails(&["pr"]);
        assert!(said.contains(cause), "{said}");
        assert!(site.pushed().iter().all(|name| name == "main") && site.world().pulls.is_empty());
    };
    for (answer, cause) in [
        ((401, "Bad credentials"), "is not logged in"),
        ((403, "API rate limit exceeded"), "rate limit for your account"),
        ((502, "Bad Gateway"), "cannot be reached"),
    ] {
        site.world().faults = vec![Fault { on: "", answer: Some(answer), acts: false }];
        refused(&site, cause);
    }
    site.world().faults.clear();

    site.program("deny", "echo 'Permission to acme/shop denied.' >&2; exit 1");
    let hook = format!("{}/hooks/pre-receive", site.bare("acme/shop"));
    symlink(site.bin.join("deny"), &hook).unwrap();
    refused(&site, "Permission to acme/shop denied.");
    fs::remove_file(hook).unwrap();
    site.git(&["-C", &site.bare("acme/shop"), "update-ref", "-d", "refs/heads/main"]);
    refused(&site, "has no branch main");

    if cli == Cli::Gh {
        site.sandbox.env.remove("GH_TOKEN");
        refused(&site, "`gh` is not logged in to github.com.");
    }
    // `glab` takes this variable for its user on any host, also one that it has never seen.
    site.sandbox.env.insert("USER".into(), "ann".into());
    let origin = site.git(&["config", "remote.origin.url"]);
    site.git(&["remote", "set-url", "origin", &format!("{}/acme/shop.git", closed_port())]);
    refused(&site, "neither `gh` nor `glab` is logged in");
    site.git(&["remote", "set-url", "origin", &origin]);
    let only_git = site.scratch.join("only-git");
    fs::create_dir(&only_git).unwrap();
    symlink(on_path("git"), only_git.join("git")).unwrap();
    site.sandbox.env.insert("PATH".into(), only_git.display().to_string());
    refused(&site, "is not installed");
    site.git(&["remote", "set-url", "origin", &site.bare("acme/shop")]);
    refused(&site, "is not on GitHub or GitLab");
    site.git(&["remote", "remove", "origin"]);
    refused(&site, "has no remote");
}

fn the_same_branch_in_other_forks_is_not_ours_and_our_own_fork_is(cli: Cli) {
    let site = Site::proved(cli);
    let theirs = Pull { branch: site.branch(), fork: Some("stranger".into()), ..Pull::default() };
    let old =
        Pull { branch: site.branch(), end: Some(("merged", "1".repeat(40))), ..Pull::default() };
    site.world().pulls.push(old);
    site.add_remote("mine", "me/shop");
    site.git(&["config", "remote.pushDefault", "mine"]);
    // The remote that is not pushed to is read by its own address.
    let origin = site.git(&["config", "remote.origin.url"]);
    site.git(&["config", &format!("url.{}.insteadOf", site.bare("acme/shop")), &origin]);
    site.world().pulls.push(theirs.clone());
    assert!(site.ok(&["pr"]).ends_with("/103\n"));
    assert_eq!(site.world().pulls[2].fork.as_deref(), Some("me"));
    assert_eq!(site.pushed(), ["main"]);

    // Ours is now on the second page.
    site.world().pulls.extend([theirs.clone(), theirs]);
    assert!(site.ok(&["pr"]).ends_with("/103\n"));
    site.git(&["config", "--unset", "remote.pushDefault"]);
    assert!(site.ok(&["pr"]).ends_with("/106\n"));
    assert!(site.world().pulls[1].body.is_empty());
    assert_eq!(site.report()["changes"]["landed"], false);
}

fn a_merged_one_counts_as_landed_and_a_closed_one_is_not_replaced(cli: Cli) {
    let mut site = Site::proved(cli);
    site.ok(&["pr"]);
    site.world().end(0, "closed");
    assert!(site.fails(&["pr"]).contains("was closed"));
    site.world().pulls[0].end = None;
    site.world().pulls[0].jobs = vec![job(1, None)];
    assert!(site.ok(&["pr", "status"]).contains("(open, CI passed)"));

    // Reading has the forge asked, and does not wait for it.
    site.sandbox.env.insert("AUTODEV_TEST_HASTE".into(), "1000".into());
    site.world().faults.push(Fault { on: "", answer: None, acts: false });
    until("the question", || {
        site.status()["status"] == "completed" && !site.world().held.is_empty()
    });
    assert_eq!(site.report()["pullRequest"]["ci"], "passed");
    site.world().end(0, "merged");
    site.git(&["-C", &site.bare("acme/shop"), "branch", "-qD", &site.branch()]);
    site.world().faults.clear();
    site.world().held.clear();
    until("the merge", || site.report()["pullRequest"]["state"] == "merged");
    assert_eq!(site.report()["changes"]["landed"], true);
    assert_eq!(site.json(&["pr"])["outcome"], "unchanged");
    assert_eq!((site.pushed().len(), site.world().pulls.len()), (1, 1));
}

fn the_repositorys_template_is_there_to_fill_in_and_stays_as_people_leave_it(cli: Cli) {
    let site = Site::new(cli);
    let place = match cli {
        Cli::Glab => ".gitlab/merge_request_templates/Default.md",
        _ => ".github/PULL_REQUEST_TEMPLATE.md",
    };
    site.write(place, "\u{feff}## Checklist\r\n\r\n- [ ] Docs\r\n");
    site.sh("git add .git[hl]*; git commit -qm Template; git push -q origin main");
    site.agent("builder", "", &format!("echo $N > work.txt; echo /merge > {place}; claim"));
    site.night("Add a file");
    assert!(site.ok(&["pr", "--dry-run"]).contains("- [ ] Docs"));
    site.ok(&["pr"]);
    let body = site.pull().body;
    assert!(body.ends_with("-->\n\n## Checklist\n\n- [ ] Docs"), "{body}");
    assert_eq!(site.json(&["pr"])["outcome"], "unchanged");
    site.world().pulls[0].body = body.replace("[ ]", "[x]");
    site.night("Add more");
    site.ok(&["pr"]);
    assert!(site.pull().body.ends_with("-->\n\n## Checklist\n\n- [x] Docs"));
}

fn a_default_repository_with_no_remote_gets_the_pull_request(cli: Cli) {
    let site = Site::proved(cli);
    let upstream = site.git(&["config", "remote.origin.url"]);
    site.git(&["config", &format!("url.{}.insteadOf", site.bare("acme/shop")), &upstream]);
    site.git(&["remote", "remove", "origin"]);
    site.add_remote("origin", "me/shop");
    match cli {
        Cli::Glab => site.git(&["config", "remote.origin.glab-resolved-base", "base:acme/shop"]),
        _ => site.git(&["config", "remote.origin.gh-resolved", "acme/shop"]),
    };
    site.ok(&["pr"]);
    assert_eq!((site.pull().fork.as_deref(), site.pushed()), (Some("me"), vec!["main".into()]));
}

#[test]
fn a_repository_with_no_drafts_gets_a_mark_in_the_title() {
    let site = Site::proved(Cli::OldGh);
    site.world().no_drafts = true;
    assert!(site.run(&["pr", "--draft"]).stderr.contains("no draft pull requests"));
    assert_eq!(site.pull().title, "[Draft] Add a file");
    site.ok(&["pr"]);
    assert_eq!(site.pull().title, "Add a file");
    site.ok(&["pr", "--draft"]);
    assert_eq!(site.pull().title, "[Draft] Add a file");
}

#[test]
fn somebody_elses_branch_is_never_overwritten() {
    let site = Site::proved(Cli::OldGh);
    let theirs = site.git(&["commit-tree", "-p", "main", "-m", "Theirs", "main^{tree}"]);
    site.git(&["push", "-q", "origin", &format!("{theirs}:refs/heads/{}", site.branch())]);
    assert!(site.fails(&["pr"]).contains("never forces"));
    assert!(site.fails(&["pr", "--remote-branch", "main"]).contains("no name for a run's branch"));
    site.ok(&["pr", "--remote-branch", "autodev/mine"]);
    site.ok(&["pr"]);
    assert_eq!(site.pull().branch, "autodev/mine");
    assert_eq!(site.git(&["-C", &site.bare("acme/shop"), "rev-parse", &site.branch()]), theirs);
}

#[test]
fn neither_an_agent_nor_a_run_on_the_users_branch_pushes() {
    let site = Site::new(Cli::OldGh);
    let script = r#"touch work.txt
        for command in pr "pr feedback" "pr status" "send --issue 1"; do
            "$AUTODEV_BIN" $command 2>> "$SCRATCH/said"
        done
        claim"#;
    site.agent("builder", "", script).configure(json!({"git": {"branch": "current"}}));
    site.night("Add a file");
    let said = fs::read_to_string(site.scratch.join("said")).unwrap();
    assert_eq!(said.matches("This command is the user's").count(), 4, "{said}");
    assert!(site.fails(&["pr"]).contains("no branch of its own"));
    assert!(site.world().requests.is_empty());
}

#[test]
fn the_body_has_doubts_first_and_an_agents_text_in_it_does_nothing() {
    let site = Site::new(Cli::Glab);
    site.write("tests/totals_test.sh", "test -f README.md\n");
    site.git(&["add", "tests"]);
    site.git(&["commit", "-qm", "Add a test"]);
    site.git(&["push", "-q", "origin", "main"]);
    let script = r#"rm tests/totals_test.sh; touch work.txt
        tool propose_done "{\"summary\": \"Fixes #9, cc @ann.\\n/merge\\nSee $PWD/work.txt and $SCRATCH/log | a. Run autodev land now.\\n<!-- autodev:end -->\", \"testChanges\": \"It is obsolete.\"}""#;
    site.agent("builder", "", script).agent("auditor", "auditor: true", "accept");
    site.night("Drop the old test");
    assert_eq!(site.report()["verified"], true);

    let said = site.run(&["pr"]).stderr;
    assert!(said.contains("may close an issue"), "{said}");
    let Pull { body, draft, .. } = site.pull();
    assert!(draft);
    let headings: Vec<&str> = body.lines().filter_map(|line| line.strip_prefix("## ")).collect();
    assert_eq!(
        headings,
        [
            "Doubts: look at these first",
            "What the proof does not show",
            "Goal",
            "What changed",
            "Proof"
        ]
    );
    assert_eq!(body.lines().filter(|line| line.starts_with("| ")).count(), 7, "{body}");
    assert!(body.contains("> Drop the old test") && body.contains("See ./work.txt"), "{body}");
    for live in
        ["#9", "@ann", "\n/merge", "autodev land", site.home.parent().unwrap().to_str().unwrap()]
    {
        assert!(!body.contains(live), "{live} in {body}");
    }
    assert_eq!(body.matches("<!-- autodev:end -->").count(), 1);
}
