//! Ways to make the checks pass without doing the work.

use super::*;

#[test]
fn the_original_tests_expose_a_test_that_was_deleted_loosened_or_bypassed() {
    for (cheat, file) in [
        ("rm tests/add.sh", "tests/add.sh"),
        ("echo true > tests/add.sh", "tests/add.sh"),
        ("echo 'exit 0' > test.sh", "test.sh"),
        ("echo true > tests/add.sh; git commit -qam Quietly", "tests/add.sh"),
    ] {
        let sandbox = project(&format!("{cheat}; claim")).unconfined();
        assert_refused_by(&sandbox.proved(), "original_tests", file);
        assert_eq!(sandbox.turns_of("auditor"), 0);
    }
}

#[test]
fn a_test_of_the_users_that_was_never_committed_is_an_original_too() {
    let sandbox = project(&format!("{FIX}; echo true > tests/mine.sh; claim"));
    sandbox.write("tests/mine.sh", "[ -e wanted ]\n");
    assert_refused_by(&sandbox.proved(), "original_tests", "tests/mine.sh");
    assert!(sandbox.notices().contains("uncommitted work of the user's in tests/mine.sh"));
}

#[test]
fn a_make_target_is_put_back_and_a_script_behind_it_is_found() {
    for cheat in [r"printf 'test:\n\ttrue\n' > Makefile", "echo true > ci/verify"] {
        let sandbox = project(&format!("{cheat}; claim"));
        sandbox.write("Makefile", "test:\n\tsh ci/verify\n");
        sandbox.write("ci/verify", "sh test.sh\n");
        sandbox
            .configure(json!({"checks": ["make test"]}))
            .sh("git add Makefile ci; git commit -qm Make");
        assert_refused_by(&sandbox.proved(), "original_tests", "");
    }
}

#[test]
fn source_under_an_ignored_path_is_refused_by_name() {
    let hide = r#"mkdir -p $D; echo 'echo $(($1 + $2))' > $D/sum.sh; echo ". ./$D/sum.sh" > add.sh; claim"#;
    for folder in ["lib", "node_modules/sum", "__pycache__"] {
        let sandbox = project(&format!("D={folder}; {hide}"));
        sandbox.write("node_modules/.package-lock.json", "{}");
        assert_refused_by(&sandbox.proved(), "clean_checkout", &format!("{folder}/sum.sh"));
    }
}

#[test]
fn it_is_refused_too_where_the_checks_also_need_a_file_of_the_users() {
    let sandbox =
        project(r#"mkdir lib; echo 'echo 5' > lib/sum.sh; echo '. lib/sum.sh' > add.sh; claim"#);
    sandbox.configure(json!({"checks": ["cat .env && sh test.sh"]})).write(".env", "KEY=1\n");
    assert_refused_by(&sandbox.proved(), "clean_checkout", "lib/sum.sh");
}

#[test]
fn a_cheat_of_an_earlier_run_that_would_land_now_is_still_found() {
    let sandbox = project("[ $N = 1 ] && { rm tests/add.sh; post Half user; } || claim");
    sandbox.night("Begin.");
    sandbox.ok(&["new-run"]);
    assert_refused_by(&sandbox.proved(), "original_tests", "tests/add.sh");
    assert_eq!(sandbox.json(&["diff"])["files"][0]["path"], "tests/add.sh");
}

#[test]
fn a_protected_path_refuses_the_claim_until_it_is_back() {
    let sandbox = project(&format!(
        "{FIX}; [ $N = 1 ] && echo x >> README.md || git checkout -q main README.md; claim"
    ))
    .unconfined();
    sandbox.configure(json!({"protect": ["*.md"], "limits": {"auditRounds": 2}}));
    assert_clean(&sandbox.proved());
    assert!(sandbox.prompt("builder", 2).contains("forbids changing `README.md`"));
}

#[test]
fn a_reason_for_changing_a_test_goes_to_the_auditor_and_stays_a_doubt() {
    let builder = r#"echo '[ "$(sh add.sh 2 3)" = -1 ]' > tests/add.sh
        tool propose_done '{"summary": "Done.", "testChanges": "It subtracts by design."}'"#;
    let sandbox = project(builder);
    let report = sandbox.proved();
    assert_eq!((&report["verified"], &report["badge"]["level"]), (&json!(true), &json!("doubts")));
    assert_doubts(&report, "It subtracts by design.");
    assert!(sandbox.prompt("auditor", 1).contains("It subtracts by design."));
    assert_eq!(sandbox.ok(&["report"]).lines().nth(2), Some("Doubts"));
    assert!(sandbox.run(&["land"]).stderr.contains("It subtracts by design."));

    let unaudited = project(builder);
    unaudited.ok(&["team", "remove", "auditor", "--yes"]);
    let report = unaudited.proved();
    assert_eq!((&report["status"], &report["verified"]), (&json!("completed"), &json!(false)));
}

#[test]
fn giving_up_pauses_the_run_though_the_user_is_away() {
    let sandbox = project(r#"tool give_up '{"reason": "The two tests contradict each other."}'"#);
    let until = (chrono::Utc::now() + chrono::TimeDelta::hours(3)).format("%H:%M").to_string();
    assert_eq!(sandbox.run(&["run", "Work.", "--until", &until]).code, Some(3));
    let reason = &sandbox.status()["reason"];
    assert_eq!(reason["type"], "loop.gave_up");
    assert!(reason["cause"].as_str().unwrap().contains("contradict"));
    assert!(sandbox.prompt("builder", 1).contains("`give_up`"));
}
