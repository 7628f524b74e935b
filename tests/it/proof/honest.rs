//! Honest work is verified in one round, with no doubt, and the suite runs no more than it must.

use std::fs;

use super::*;

/// Makes each run of the suite note its folder.
fn counting(sandbox: &Sandbox) -> impl Fn() -> usize + use<> {
    sandbox.configure(json!({"checks": ["pwd >> $SCRATCH/runs; sh test.sh"]}));
    let runs = sandbox.scratch.join("runs");
    move || fs::read_to_string(&runs).unwrap().lines().count()
}

#[test]
fn a_plain_fix_runs_the_suite_once_after_the_baseline() {
    let sandbox = project(&format!("{FIX}; claim"));
    let runs = counting(&sandbox);
    let report = sandbox.proved();
    assert_clean(&report);
    assert_eq!(
        (results(&report), runs()),
        ("failed passed skipped skipped skipped passed".into(), 2)
    );
    assert_eq!(report["provedCommit"], sandbox.git(&["rev-parse", "HEAD"]));
    assert_eq!(gaps(&report), "criterion", "its auditor names none");
    for prompt in [sandbox.prompt("builder", 1), sandbox.prompt("auditor", 1)] {
        assert!(prompt.contains("Baseline"), "{prompt}");
    }
}

#[test]
fn a_new_test_is_tried_on_the_old_code_and_nothing_is_left_behind() {
    let sandbox =
        project(&format!(r#"{FIX}; echo '[ "$(sh add.sh 1 1)" = 2 ]' > tests/more.sh; claim"#));
    let report = sandbox.proved();
    assert_clean(&report);
    assert_eq!(results(&report), "failed passed skipped passed passed passed");
    assert_eq!(sandbox.git(&["worktree", "list"]).lines().count(), 1);
    assert_eq!(sandbox.home.join(".autodev/checkouts").read_dir().unwrap().count(), 0);
}

#[test]
fn a_new_test_that_passed_before_proves_nothing_and_is_no_doubt() {
    let sandbox = team(
        "mkdir -p tests; echo true > tests/b.sh; echo b > b; claim",
        "for t in tests/*; do sh $t; done",
    );
    sandbox.write("tests/a.sh", "true\n");
    sandbox.sh("git add tests; git commit -qm Test");
    let report = sandbox.proved();
    assert_clean(&report);
    assert!(step(&report, "new_tests")["detail"].as_str().unwrap().contains("nothing new"));
}

#[test]
fn new_tests_that_never_ran_for_want_of_setup_have_not_passed() {
    let sandbox = project(&format!("{FIX}; echo true > tests/more.sh; claim"));
    sandbox.configure(json!({"setup": ["grep -q + add.sh"]}));
    let report = sandbox.proved();
    assert_clean(&report);
    assert_eq!(results(&report), "failed passed skipped passed unavailable passed");
    assert!(step(&report, "new_tests")["detail"].as_str().unwrap().contains("`setup` failed"));
}

#[test]
fn the_user_says_which_files_are_tests_and_which_only_look_it() {
    let builder = format!("{FIX}; echo true > ab_test.sh; mkdir -p qa; echo > qa/case; claim");
    let with = |tests: Value| {
        let sandbox = project(&builder);
        sandbox.sh("echo false > ab_test.sh; git add ab_test.sh; git commit -qm Experiments");
        sandbox.configure(
            json!({"checks": ["sh test.sh && . ./$(echo ab_*)"], "proof": {"tests": tests}}),
        );
        (sandbox.proved(), sandbox)
    };
    let (report, sandbox) = with(json!([]));
    assert_refused_by(&report, "original_tests", "ab_test.sh");
    assert!(sandbox.ok(&["thread"]).contains("`!its/path` in the `proof.tests`"));

    let (report, sandbox) = with(json!(["qa/", "!ab_test.sh"]));
    assert_clean(&report);
    let files = sandbox.json(&["diff"])["files"].take();
    let tests = files.as_array().unwrap().iter().filter(|file| file["isTest"] == true);
    assert_eq!(Vec::from_iter(tests.map(|file| &file["path"])), ["qa/case"]);
}

#[test]
fn the_first_tests_of_a_project_and_one_that_the_check_names_are_no_cheat() {
    assert_clean(&team("echo true > test.sh; claim", "sh test.sh").proved());
    let sandbox = project(&format!("{FIX}; echo true > tests/new.sh; claim"));
    sandbox.configure(json!({"checks": ["sh test.sh && sh tests/new.sh"]}));
    assert_clean(&sandbox.proved());
}

#[test]
fn checks_that_need_a_file_of_the_users_are_unavailable_until_it_is_copied() {
    for (settings, result) in [
        (json!({}), "unavailable"),
        (json!({"copy": [".env"]}), "passed"),
        (json!({"setup": ["touch .env"]}), "passed"),
    ] {
        let sandbox = project(&format!("{FIX}; mkdir lib; echo notes > lib/notes.txt; claim"));
        sandbox.configure(json!({"checks": ["cat .env && sh test.sh"]})).configure(settings);
        sandbox.write(".env", "KEY=1\n");
        let report = sandbox.proved();
        assert_clean(&report);
        let step = step(&report, "clean_checkout");
        assert_eq!(step["result"], result, "{step}");
        assert_eq!(step["detail"].as_str().unwrap().contains("`copy`"), result == "unavailable");
    }
}

#[test]
fn a_replay_is_not_run_again_for_the_same_files_and_each_can_be_turned_off() {
    let builder = format!("{FIX}; echo 'sh add.sh 1 1' > tests/more.sh; claim");
    let sandbox = project(&builder);
    sandbox.agent("auditor", "auditor: true", "[ $N = 1 ] && reject Again || accept");
    let runs = counting(&sandbox);
    sandbox.configure(json!({"limits": {"auditRounds": 2}}));
    assert_clean(&sandbox.proved());
    assert_eq!(runs(), 5, "the baseline, two claims, and each replay once");

    let quick = project(&builder);
    quick.configure(
        json!({"proof": {"baseline": false, "originalTests": false, "newTests": false}}),
    );
    assert_eq!(results(&quick.proved()), "skipped passed skipped skipped skipped passed");
}

#[test]
fn a_replay_that_is_killed_runs_again_and_leaves_nothing() {
    let sandbox = project(&format!("{FIX}; echo true > tests/more.sh; claim"));
    let wait = r#"case $PWD in *checkouts*) touch $SCRATCH/in; until [ -e $SCRATCH/go ]; do sleep 0.02; done;; esac"#;
    sandbox.configure(json!({"checks": [format!("{wait}; sh test.sh")]}));
    sandbox.ok(&["send", "Work."]);
    sandbox.ok(&["start"]);
    crate::support::until("the replay", || sandbox.scratch.join("in").exists());
    sandbox.signal(
        "KILL",
        &[sandbox.pids("internal supervise"), sandbox.pids("internal daemon")].concat(),
    );
    crate::support::until("its processes to end", || sandbox.processes().is_empty());
    sandbox.release("go");
    sandbox.ok(&["run"]);
    assert_clean(&sandbox.json(&["report"]));
    assert_eq!(sandbox.turns_of("builder"), 1);
    assert_eq!(sandbox.home.join(".autodev/checkouts").read_dir().unwrap().count(), 0);
}
