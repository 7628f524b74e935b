//! How a check is run: its shell, its second try, its log, and what it may not change.

use std::fs;

use super::*;

#[test]
fn a_check_that_passes_on_its_second_try_counts_and_is_a_doubt() {
    let sandbox = team("claim", "[[ -e $SCRATCH/ran ]] || { touch $SCRATCH/ran; false; }");
    sandbox.configure(json!({"proof": {"baseline": false}}));
    let report = sandbox.proved();
    assert_eq!(report["verified"], true);
    assert_doubts(&report, "flaky");
}

#[test]
fn the_agent_gets_the_failure_and_the_path_of_the_whole_log() {
    let sandbox = team("claim", "echo FAILED sum-$((6*7)); seq 20000; exit 1");
    sandbox.configure(json!({"proof": {"baseline": false}, "limits": {"auditRounds": 2}}));
    let report = sandbox.proved();
    let prompt = sandbox.prompt("builder", 2);
    assert!(prompt.contains("FAILED sum-42") && prompt.contains("check-logs"), "{prompt}");
    let log = fs::read_to_string(step(&report, "checks")["log"].as_str().unwrap()).unwrap();
    assert!(log.contains("\n10000\n"));
}

#[test]
fn a_missing_program_is_named_at_the_start_and_pauses_the_first_claim() {
    let sandbox = team("claim", "no-such-linter --all");
    sandbox.configure(json!({"limits": {"auditRounds": 5}}));
    assert!(
        sandbox.run(&["run", "Work."]).stderr.contains("`no-such-linter`, which cannot be found")
    );
    assert_eq!(sandbox.status()["reason"]["type"], "loop.check_missing");
    sandbox.program("no-such-linter", "true");
    sandbox.ok(&["run"]);
    assert_eq!(sandbox.turns_of("builder"), 1);
}

#[test]
fn what_a_check_or_an_auditor_leaves_is_never_committed_and_voids_nothing() {
    let sandbox = project(&format!("{FIX}; date +%N > 'my [1] report.txt'; claim"));
    sandbox.configure(json!({"checks": ["mkdir -p out; date +%N | tee out/a coverage.xml > 'my [1] report.txt'; sh test.sh"]}));
    sandbox.agent("auditor", "auditor: true", "date +%N | tee .coverage notes.txt > out/a; accept");
    assert_clean(&sandbox.proved());
    assert_eq!(sandbox.git(&["diff", "--name-only", "main"]), "add.sh");
}

#[test]
fn a_refusal_names_what_an_auditor_changed() {
    let sandbox = project(&format!("{FIX}; claim")).unconfined();
    sandbox.agent("auditor", "auditor: true", "echo more >> $AUTODEV_PROJECT/README.md; accept");
    assert_eq!(sandbox.proved()["verified"], false);
    assert!(sandbox.events("audit.refused")[0]["message"].as_str().unwrap().contains("README.md"));
}

#[test]
fn a_check_that_the_user_starts_cannot_change_the_config() {
    let sandbox = Sandbox::new().unconfined();
    let by_command = format!("{} config set limits.maxCostUsd 9999", crate::support::AUTODEV);
    let by_hand = r#"echo '{"limits": {"maxCostUsd": 9999}}' > .autodev/config.json"#;
    sandbox.configure(json!({"checks": [by_command, by_hand]}));
    assert!(sandbox.run(&["check"]).stdout.contains("This command is the user's"));
    let status = sandbox.status();
    assert_eq!(
        (&status["limits"]["maxCostUsd"], &status["held"][0]["file"]),
        (&json!(25.0), &json!(".autodev/config.json"))
    );
}

#[test]
fn the_report_keeps_its_caveats_when_there_is_no_evidence() {
    let sandbox = Sandbox::new();
    sandbox.agent("builder", "", "echo Theirs. >> README.md; touch new; post Half user");
    sandbox.write("README.md", "Mine.\n");
    sandbox.night("Work.");
    for form in [&["report"][..], &["report", "--markdown"]] {
        assert!(sandbox.ok(form).contains("leave out its changes to README.md"));
    }
}
