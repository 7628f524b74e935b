//! What a turn does to the repository itself: branches, locks, nested repositories and stray files.

use std::fs;

use super::*;

#[test]
fn a_repository_that_the_run_made_is_taken_in_as_files() {
    for commits in ["", "git -C web add .; git -C web commit -qm Made; git add web 2>/dev/null;"] {
        let sandbox = team(
            &format!("git init -q web; echo page > web/index.html; {commits} claim"),
            "test -f web/index.html",
        )
        .unconfined();
        assert_clean(&sandbox.proved());
        sandbox.ok(&["land"]);
        assert_eq!(sandbox.git(&["show", "main:web/index.html"]), "page");
    }
}

#[test]
fn changes_in_a_submodule_count_as_work_and_are_named_as_not_landing() {
    let sandbox = team("echo $N > sub/file; [ $N = 3 ] && claim || post Step", "test -f sub/file");
    sandbox.sh(
        "git init -q $SCRATCH/sub; (cd $SCRATCH/sub; echo 0 > file; git add .; git commit -qm Sub)
        git -c protocol.file.allow=always submodule -q add $SCRATCH/sub sub; git commit -qm Sub",
    );
    sandbox.configure(json!({"limits": {"talkTurns": 1}}));
    let report = sandbox.proved();
    assert_eq!(step(&report, "clean_checkout")["result"], "passed", "the submodule is filled");
    assert_doubts(&report, "do not land: `sub`");
    assert!(sandbox.prompt("auditor", 1).contains("sub"));
    assert!(sandbox.run(&["diff"]).stderr.contains("sub"));
}

#[test]
fn work_on_another_branch_reaches_the_runs_own_and_the_team_is_told() {
    for stray in ["git switch -qc side", "git switch -qc side main", "git switch -q --detach main"]
    {
        let sandbox = team(
            &format!(
                "case $N in
            1) touch one; post One;;
            2) {stray}; touch two; git add two; git commit -qm Two; touch three; post Two;;
            *) claim;; esac"
            ),
            "true",
        )
        .unconfined();
        sandbox.write("mine", "");
        assert_clean(&sandbox.proved());
        assert!(sandbox.prompt("builder", 3).contains("HEAD was moved from the run's branch"));
        sandbox.ok(&["land"]);
        assert_eq!(
            sandbox.git(&["ls-tree", "--name-only", "main"]),
            "README.md\none\nthree\ntwo",
            "{stray}"
        );
        assert_eq!(sandbox.git(&["status", "--porcelain"]), "?? .autodev/\n?? mine");
    }
}

#[test]
fn a_last_turn_that_left_the_index_locked_is_committed_with_no_further_turn() {
    for in_the_background in [false, true] {
        let sandbox = project(&format!("{FIX}; touch .git/index.lock; claim")).unconfined();
        sandbox.ok(&["send", "Work."]);
        sandbox.ok(&[if in_the_background { "start" } else { "run" }]);
        sandbox.await_status("completed");
        assert_eq!(
            sandbox.json(&["report"])["verified"],
            false,
            "the branch lacks what was proved"
        );
        fs::remove_file(sandbox.project.join(".git/index.lock")).unwrap();
        if in_the_background {
            crate::support::until("the daemon's end", || sandbox.processes().is_empty());
            assert_eq!(sandbox.git(&["diff", "--name-only", "main", "HEAD"]), "add.sh");
        }
        assert_eq!(sandbox.json(&["land"])["warnings"], json!([]));
        sandbox.sh("git diff --quiet main; sh test.sh");
        assert_eq!(sandbox.turns_of("builder"), 1);
    }
}

#[test]
fn what_an_agent_sweeps_into_a_commit_is_shown_and_flagged() {
    let sandbox = project(&format!("{FIX}; git add -A; git commit -qm All; claim")).unconfined();
    sandbox.write("diary.txt", "Dear diary\n");
    let report = sandbox.proved();
    assert_doubts(&report, "diary.txt");
    assert_doubts(&report, ".autodev/");
    let landing = sandbox.git(&["diff", "--name-only", "main"]).lines().count();
    assert_eq!(report["changes"]["stat"]["files"], landing);
    let files = sandbox.json(&["diff"])["files"].take();
    let unflagged = files.as_array().unwrap().iter().filter(|file| file["flag"].is_null());
    assert_eq!(Vec::from_iter(unflagged.map(|file| &file["path"])), ["add.sh"]);
    assert!(!sandbox.prompt("auditor", 1).contains("Dear diary"));
}

#[test]
fn reverting_the_users_edit_raises_a_notice_with_the_checkpoint_that_has_it() {
    let sandbox = team("git checkout -q README.md; post Tidy user", "true").unconfined();
    sandbox.write("README.md", "Mine.\n");
    sandbox.night("Work.");
    let id = sandbox.json(&["checkpoints"])[0]["id"].as_str().unwrap().to_owned();
    assert!(sandbox.notices().contains(&format!("README.md. Checkpoint {id}")));
    sandbox.ok(&["restore", &id, "--yes"]);
    assert_eq!(sandbox.read("README.md"), "Mine.\n");
}

#[test]
fn packages_with_no_ignore_rule_are_left_out_and_a_lock_file_gives_way() {
    let install =
        "mkdir -p node_modules/a; for n in $(seq 300); do echo $n > node_modules/a/$n.js; done";
    let sandbox = project(&format!("{FIX}; {install}; seq 90000 > a-package.lock; claim"));
    assert_clean(&sandbox.proved());
    assert_eq!(sandbox.git(&["diff", "--name-only", "main"]), "a-package.lock\nadd.sh");
    assert!(sandbox.notices().contains("node_modules"));
    let audit = sandbox.prompt("auditor", 1);
    assert!(audit.find("+++ b/add.sh").unwrap() < audit.find("+++ b/a-package.lock").unwrap());
}

#[test]
fn a_commit_after_the_audit_takes_the_proof_away() {
    let sandbox = project(&format!("{FIX}; claim"));
    assert_clean(&sandbox.proved());
    sandbox.sh("echo 'echo 0' > add.sh; git commit -qam Mine");
    assert_eq!(sandbox.json(&["report"])["verified"], false);
    assert!(sandbox.ok(&["report"]).contains("no longer verified"));
    assert!(sandbox.run(&["land"]).stderr.contains("not verified"));
}

#[test]
fn after_an_edit_and_a_restore_the_review_shows_what_the_branch_holds() {
    let sandbox = project(&format!("{FIX}; touch new; claim"));
    sandbox.proved();
    sandbox.write("add.sh", "echo mine\n");
    sandbox.ok(&["restore", "Start of the run", "--yes"]);
    let files = sandbox.json(&["diff"])["files"].take();
    let shown: Vec<&str> =
        files.as_array().unwrap().iter().map(|file| file["path"].as_str().unwrap()).collect();
    assert_eq!(shown.join("\n"), sandbox.git(&["diff", "--name-only", "main", "HEAD"]));
    assert_eq!(sandbox.json(&["report"])["changes"]["stat"]["files"], shown.len());
}

#[test]
fn init_on_existing_files_offers_the_first_commit() {
    let sandbox = Sandbox::bare();
    for file in ["main.py", ".env", "node_modules/a/index.js"] {
        sandbox.write(file, "x\n");
    }
    sandbox.ok(&["init", "--yes"]);
    assert_eq!(sandbox.git(&["ls-tree", "-r", "--name-only", "HEAD"]), "main.py");
}
