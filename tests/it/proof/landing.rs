//! Landing on a base that has moved, and giving what fails back to the team.

use super::*;

/// Commits on `main` behind the run's back, and goes back to the run's branch.
fn on_main(sandbox: &Sandbox, script: &str) {
    sandbox.sh(&format!("git switch -q main; {script}; git add . ':!.autodev'; git commit -qm 'On main'; git switch -q -"));
}

#[test]
fn a_merge_that_fails_the_checks_lands_nothing_until_it_is_synced_or_forced() {
    let moved = || {
        let sandbox = project(&format!("{FIX}; [ $N = 1 ] || touch needed; claim"));
        sandbox.configure(json!({"limits": {"auditRounds": 2}}));
        assert_clean(&sandbox.proved());
        on_main(&sandbox, "echo '[ -e needed ]' > tests/needs.sh");
        sandbox
    };
    let sandbox = moved();
    let before = sandbox.git(&["show-ref", "--head"]);
    let error = sandbox.fails(&["land"]);
    assert!(error.contains("fail on the merged") && error.contains("autodev sync"), "{error}");
    assert_eq!(sandbox.git(&["show-ref", "--head"]), before);
    assert!(sandbox.status()["actions"].to_string().contains("sync"));

    sandbox.ok(&["sync"]);
    crate::support::until("the second proof", || sandbox.events("loop.completed").len() == 2);
    assert_clean(&sandbox.json(&["report"]));
    assert_eq!(sandbox.json(&["land"])["warnings"], json!([]));
    sandbox.sh("sh test.sh");
    let report = sandbox.json(&["report"]);
    assert_clean(&report);
    assert!(report["headline"].as_str().unwrap().contains("landed in main"));
    assert_eq!(report["changes"]["stat"]["files"], 2);

    assert!(moved().run(&["land", "--anyway"]).stderr.contains("not checked"));
}

#[test]
fn a_merge_that_passes_lands() {
    let sandbox = project(&format!("{FIX}; claim"));
    sandbox.proved();
    on_main(&sandbox, "touch other");
    assert_eq!(sandbox.json(&["land"])["warnings"], json!([]));
}

#[test]
fn sync_hands_a_conflict_to_the_team_and_refuses_a_claim_that_leaves_markers() {
    let sandbox = project(&format!("{FIX}; [ $N = 2 ] || echo $N > README.md; claim"));
    sandbox.configure(json!({"limits": {"auditRounds": 2}})).proved();
    on_main(&sandbox, "echo theirs > README.md");
    assert!(sandbox.fails(&["land"]).contains("autodev sync"));
    sandbox.git(&["switch", "-q", "main"]);
    assert_eq!(sandbox.json(&["sync"])["conflicts"], json!(["README.md"]));
    crate::support::until("the second proof", || sandbox.events("loop.completed").len() == 2);
    assert!(sandbox.prompt("builder", 2).contains("have conflicts: README.md"));
    assert!(sandbox.prompt("builder", 3).contains("Conflict markers are left in README.md"));
    sandbox.ok(&["land"]);
    assert_eq!(sandbox.git(&["show", "main:README.md"]), "3");
}

#[test]
fn an_ignored_file_of_the_users_is_not_overwritten_by_a_real_merge() {
    let sandbox =
        team("echo theirs > .env; git add -f .env; git commit -qm Env; claim", "true").unconfined();
    sandbox.write(".git/info/exclude", ".env\n");
    sandbox.proved();
    sandbox.sh(
        "git switch -q main; touch other; git add other; git commit -qm Other; echo mine > .env",
    );
    assert!(sandbox.fails(&["land"]).contains(".env"));
    assert_eq!(sandbox.read(".env"), "mine\n");
}

#[test]
fn more_work_after_a_squash_goes_on_a_new_branch() {
    for by_hand in [false, true] {
        let sandbox = team("echo $N > work; claim", "true");
        sandbox.proved();
        let old = sandbox.git(&["branch", "--show-current"]);
        sandbox.ok(&["land", "--squash"]);
        sandbox.git(&["switch", "-q", &old]);
        match by_hand {
            true => sandbox.sh("echo 2 > work; git commit -qam More"),
            false => assert_clean(&sandbox.proved()),
        }
        assert_ne!(sandbox.json(&["land", "--yes"])["branch"], old);
        assert_eq!(sandbox.git(&["show", "main:work"]), "2");
    }
}

#[test]
fn a_landing_that_was_reset_away_can_be_made_again() {
    let sandbox = team("touch work; claim", "true");
    sandbox.proved();
    sandbox.ok(&["land", "--squash"]);
    sandbox.git(&["reset", "-q", "--hard", "HEAD~"]);
    assert_eq!(sandbox.json(&["report"])["changes"]["landed"], false);
    sandbox.ok(&["land"]);
}

#[test]
fn a_worktree_gets_what_it_needs_to_run() {
    let sandbox = project("claim");
    sandbox.configure(json!({"setup": ["cat .env lib/a > made"], "copy": [".env"]}));
    for (file, text) in
        [(".env", "1\n"), ("lib/a", "2\n"), ("lib/b", ""), (".worktreeinclude", "lib/a\n")]
    {
        sandbox.write(file, text);
    }
    let folder = std::path::PathBuf::from(sandbox.ok(&["worktree", "night"]).trim_end());
    assert_eq!(std::fs::read_to_string(folder.join("made")).unwrap(), "1\n2\n");
    assert!(!folder.join("lib/b").exists());
    assert!(sandbox.ok(&["trust"]).contains("cat .env lib/a > made"));
}
