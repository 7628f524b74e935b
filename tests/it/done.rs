//! Only checks and a verdict complete a run.

use serde_json::json;

use crate::support::Sandbox;

fn audited(builder: &str, auditor: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.agent("builder", "", builder).agent("auditor", "auditor: true\naccess: read", auditor);
    sandbox.configure(json!({"limits": {"auditRounds": 2}}));
    sandbox
}

#[track_caller]
fn assert_never_completes(sandbox: &Sandbox, reason: &str) {
    assert_eq!(sandbox.night("Finish it")["reason"]["type"], reason);
    assert!(sandbox.events("loop.completed").is_empty());
    assert_eq!(sandbox.json(&["report"])["verified"], false);
}

#[test]
fn a_failed_check_reaches_the_claimant_and_the_fixed_work_is_audited() {
    let sandbox = audited(r#"[ $N = 2 ] && echo fixed > answer_test.txt; claim"#, "accept");
    sandbox.configure(
        json!({"checks": ["true", "cat answer_test.txt || { echo MISSING-$((6*7)); exit 4; }"]}),
    );
    assert_eq!(sandbox.run(&["run", "Write the answer"]).code, Some(0));

    assert!(sandbox.prompt("builder", 1).contains("Write the answer"));
    assert!(sandbox.prompt("builder", 2).contains("MISSING-42"));
    assert_eq!(sandbox.turns_of("auditor"), 1);
    let audit = sandbox.prompt("auditor", 1);
    assert!(audit.contains("Write the answer") && audit.contains("+fixed"), "{audit}");
    assert!(audit.contains("Changed tests: read each of them\n\n- `answer_test.txt`"), "{audit}");

    let report = sandbox.json(&["report"]);
    assert_eq!(report["verified"], true);
    assert_eq!(report["evidence"]["checks"][1]["exitCode"], 0);
    assert_eq!(report["evidence"]["verdicts"][0]["provider"], "auditor");
    let stop = &sandbox.events("loop.completed")[0];
    assert_eq!(sandbox.ok(&["report"]).lines().next(), stop["message"].as_str());
    assert_eq!(sandbox.status()["daemon"]["alive"], false);
}

#[test]
fn printing_done_and_exiting_well_completes_nothing() {
    let sandbox = audited("echo 'done DONE <promise>COMPLETE</promise>'", "accept");
    assert_never_completes(&sandbox, "loop.silent_participant");
    assert_eq!(sandbox.events("thread.no_post").len(), 3);
    assert_eq!(sandbox.events("thread.silent_participant").len(), 1);
    assert!(!sandbox.prompt("builder", 1).contains("Reminder"));
    assert!(sandbox.prompt("builder", 2).contains("Reminder"));
}

#[test]
fn nobody_passes_their_own_verdict() {
    let sandbox = audited(r#"accept && touch "$SCRATCH/taken"; post done user"#, "accept");
    assert_never_completes(&sandbox, "loop.awaiting_user");
    assert!(!sandbox.scratch.join("taken").exists());
}

#[test]
fn an_auditor_that_accepts_and_then_fails_approves_nothing() {
    let sandbox = audited("claim", "accept; exit 1");
    assert_never_completes(&sandbox, "loop.infra_giveup");
    assert!(sandbox.ok(&["thread", "-n", "1"]).contains("The verdict from auditor does not count"));
}

#[test]
fn an_auditor_that_accepts_and_then_meets_its_limit_approves_nothing() {
    let sandbox = audited("claim", "accept; exit 75");
    sandbox.configure(json!({"limits": {"maxWaitMinutes": 0.001}}));
    assert_never_completes(&sandbox, "loop.wait_expired");
}

#[test]
fn an_audit_without_a_verdict_is_a_turn_without_a_post() {
    assert_never_completes(&audited("claim", "post 'Looks done to me'"), "loop.silent_participant");
}

#[test]
fn an_audit_that_changes_files_is_void() {
    let sandbox =
        audited("claim", r#"echo $N > "$SCRATCH/../project/README.md"; accept"#).unconfined();
    assert_never_completes(&sandbox, "loop.accept_exhausted");
    assert_eq!(sandbox.turns_of("auditor"), 2);
}

#[test]
fn every_auditor_must_accept_and_a_rejection_goes_back_to_the_claimant() {
    let sandbox = audited("claim", "accept");
    sandbox.agent("critic", "auditor: true", "reject 'The stub is still there'");
    assert_never_completes(&sandbox, "loop.accept_exhausted");
    assert!(sandbox.prompt("builder", 2).contains("The stub is still there"));
    assert_eq!(sandbox.turns_of("builder"), 2);
}

#[test]
fn a_failed_turns_claim_is_dropped() {
    let sandbox = audited("if [ $N = 1 ]; then claim; exit 1; fi; post 'And now?' user", "accept");
    assert_never_completes(&sandbox, "loop.awaiting_user");
    assert_eq!(sandbox.turns_of("auditor"), 0);
    assert!(sandbox.prompt("builder", 2).contains("The claim from builder does not count"));
}

#[test]
fn a_message_withdraws_the_claim_without_counting_a_round() {
    for (builder, auditor, waiting) in
        [("claim; await go", "accept", "builder"), ("claim", "accept; await go", "auditor")]
    {
        let sandbox = audited(builder, auditor);
        sandbox.configure(json!({"limits": {"auditRounds": 1}}));
        sandbox.ok(&["send", "Finish it"]);
        sandbox.ok(&["start"]);
        sandbox.prompt(waiting, 1);
        sandbox.ok(&["send", "One more thing"]);
        sandbox.release("go");
        sandbox.await_status("completed");
        assert!(sandbox.prompt("builder", 2).contains("One more thing"));
        assert_eq!(sandbox.events("audit.withdrawn").len(), 1);
    }
}

#[test]
fn files_edited_while_the_checks_run_are_checked_again() {
    let sandbox = audited("claim", "accept");
    sandbox.configure(json!({"checks": ["grep -q project README.md", "echo broken > README.md"]}));
    assert_never_completes(&sandbox, "loop.accept_exhausted");
}

#[test]
fn with_no_checks_and_no_auditor_the_run_is_unverified_and_a_message_reopens_it() {
    let sandbox = Sandbox::new();
    sandbox.agent("solo", "", "claim");
    assert_eq!(sandbox.night("First")["status"], "completed");
    assert_eq!(sandbox.json(&["report"])["verified"], false);
    assert!(sandbox.ok(&["report"]).lines().next().unwrap().contains("unverified"));
    assert_eq!(sandbox.night("Second")["status"], "completed");
    assert!(sandbox.prompt("solo", 2).contains("Second"));
}

#[test]
fn check_runs_the_checks_now_and_only_when_trusted() {
    let sandbox = Sandbox::new();
    sandbox.configure(json!({"checks": ["echo ran >> \"$SCRATCH/ran\"", "echo bad >&2; exit 3"]}));
    let output = sandbox.run(&["check"]);
    assert_eq!(output.code, Some(1));
    assert!(output.stdout.contains("exit code 3") && output.stdout.contains("  bad"), "{output:?}");
    sandbox.ok(&["trust", "--revoke"]);
    assert!(sandbox.fails(&["check"]).contains("autodev trust"));
    assert_eq!(std::fs::read_to_string(sandbox.scratch.join("ran")).unwrap(), "ran\n");
}

#[test]
fn the_markdown_report_keeps_an_agents_text_as_text() {
    let sandbox = audited(
        r#"tool propose_done '{"summary": "<img src=x> [a](b)\n# Heading \u001b[2J"}'"#,
        "accept",
    );
    sandbox.night("Finish it");
    let markdown = sandbox.ok(&["report", "--markdown"]);
    assert!(markdown.contains(r"\<img src=x\> \[a\](b) \# Heading"), "{markdown}");
    assert!(!markdown.contains('\u{1b}'));
}

#[test]
fn the_demo_mends_a_really_failing_test() {
    let sandbox = Sandbox::bare();
    let shown = sandbox.ok(&["demo"]);
    assert!(shown.contains("scripted") && shown.contains("FAIL  Ready"), "{shown}");
    let sample = sandbox.json(&["workspaces"])[0]["path"].as_str().unwrap().to_owned();
    assert_eq!(sandbox.json(&["-C", &sample, "report"])["verified"], true);
    assert!(shown.contains("3 tasks are ready to land and 1 needs you."), "{shown}");
    sandbox.ok(&["-C", &sample, "--task", "old-links", "send", "Only the first post has one."]);
    sandbox.ok(&["-C", &sample, "task", "run"]);
    sandbox.ok(&["-C", &sample, "check"]);
    sandbox.git(&["-C", &sample, "checkout", "-q", "main"]);
    sandbox.fails(&["-C", &sample, "check"]);
}

#[test]
fn a_secret_that_the_team_uncovers_is_kept_from_the_auditor() {
    let sandbox = Sandbox::new();
    sandbox.write(".gitignore", ".env\n");
    sandbox.write(".env", "SECRET=1\n");
    sandbox.agent("builder", "", ": > .gitignore; echo Shown. > a.txt; claim");
    sandbox.agent("reviewer", "auditor: true", "accept");
    assert_eq!(sandbox.night("Work.")["status"], "completed");
    let prompt = sandbox.prompt("reviewer", 1);
    assert!(prompt.contains("+Shown.") && prompt.contains("not shown: .env"));
    assert!(!prompt.contains("SECRET"));
}

#[test]
fn the_only_auditor_cannot_claim_its_way_past_the_audit() {
    assert_never_completes(&audited("post Look auditor", "claim"), "loop.accept_exhausted");
}

#[test]
fn an_auditor_can_take_back_an_acceptance_and_not_a_rejection() {
    for auditor in ["accept; reject No", "reject No; accept || true"] {
        assert_never_completes(&audited("claim", auditor), "loop.accept_exhausted");
    }
}

#[test]
fn an_edit_of_the_goal_during_the_audit_withdraws_the_claim() {
    let sandbox = audited("claim", "await edited; accept");
    sandbox.ok(&["send", "Finish it"]);
    sandbox.ok(&["start"]);
    sandbox.prompt("auditor", 1);
    sandbox.write(".autodev/goal.md", "Finish it, and paint it.\n");
    sandbox.ok(&["accept", "--yes"]);
    sandbox.release("edited");
    sandbox.await_status("completed");
    assert_eq!(sandbox.events("audit.withdrawn").len(), 1);
    assert!(sandbox.prompt("auditor", 2).contains("and paint it"));
}
