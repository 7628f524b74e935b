//! Gates, proposals and notices: what the team asks of the user.

use serde_json::json;

use crate::support::{Sandbox, until};

const COMMAND: &str = "echo ran >> deployed; echo OUT-$((6*7))";

fn asking(command: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    std::fs::write(
        sandbox.scratch.join("gate.json"),
        json!({"summary": "Deploy", "command": command}).to_string(),
    )
    .unwrap();
    sandbox.agent("asker", "", r#"if [ $N = 1 ]; then tool request_gate - < "$SCRATCH/gate.json"; else post Thanks user; fi"#);
    sandbox.agent("other", "", "post 'Not my turn' user");
    sandbox
}

#[test]
fn an_approved_command_runs_once_and_is_committed_though_the_gate_outlived_a_stop() {
    let sandbox = asking(COMMAND);
    assert_eq!(sandbox.night("Ship")["gate"]["command"], COMMAND);
    sandbox.ok(&["start"]);
    sandbox.ok(&["send", "A message opens no gate"]);
    sandbox.ok(&["stop"]);
    sandbox.ok(&["start"]);
    sandbox.await_status("gated");
    assert!(sandbox.fails(&["approve", "another-gate"]).contains("not the request"));
    assert!(!sandbox.project.join("deployed").exists());

    sandbox.ok(&["approve"]);
    sandbox.await_status("awaiting_user");
    sandbox.fails(&["approve"]);
    assert_eq!(sandbox.git(&["show", "HEAD:deployed"]), "ran");
    assert!(sandbox.prompt("asker", 2).contains("OUT-42"));
    assert_eq!(sandbox.turns_of("other"), 0);
}

#[test]
fn a_denial_waits_in_the_inbox_and_posts_its_reason() {
    let sandbox = asking(COMMAND);
    sandbox.night("Ship");
    assert!(sandbox.ok(&["deny", "--reason", "Not on a Friday"]).contains("queued"));
    sandbox.fails(&["approve"]);
    sandbox.ok(&["start"]);
    assert!(sandbox.prompt("asker", 2).contains("Not on a Friday"));
    assert_eq!(sandbox.events("gate.denied").len(), 1);
    assert!(!sandbox.project.join("deployed").exists());
}

#[test]
fn only_the_exact_command_is_approved_by_itself() {
    for (listed, status) in [(COMMAND, "awaiting_user"), ("echo ran", "gated")] {
        let sandbox = asking(COMMAND);
        sandbox.configure(json!({"gates": {"autoApprove": [listed]}}));
        assert_eq!(sandbox.night("Ship")["status"], status);
        assert_eq!(sandbox.events("gate.auto_approved").len(), usize::from(listed == COMMAND));
    }
}

#[test]
fn a_command_that_fails_or_meets_a_crash_is_not_run_again() {
    let crash = r#"kill -KILL $(cut -d' ' -f4 /proc/$PPID/stat); sleep 600"#;
    for ending in ["exit 9", crash] {
        let command = format!("echo ran >> deployed; {ending}");
        let sandbox = asking(&command);
        sandbox.configure(json!({"gates": {"autoApprove": [command]}}));
        assert_eq!(sandbox.night("Ship")["status"], "awaiting_user");
        assert_eq!(sandbox.events("loop.gate_failed").len(), 1);
        assert_eq!(sandbox.git(&["show", "HEAD:deployed"]), "ran");
        assert!(sandbox.prompt("asker", 2).contains("its command failed"));
    }
}

#[test]
fn an_approved_proposal_changes_the_team() {
    let sandbox = Sandbox::new();
    let proposal = r#"{"reason": "We need tests", "add": [{"id": "tester", "role": "You test."}], "remove": ["idler"]}"#;
    let script = format!(
        "case $AUTODEV_PARTICIPANT$N in lead1) tool propose_team '{proposal}';; lead2) post Welcome;; *) post Hello user;; esac"
    );
    sandbox.agent("lead", "", &script).agent("idler", "", "post Idle");
    assert_eq!(sandbox.night("Go")["proposal"]["add"][0]["id"], "tester");
    sandbox.ok(&["approve"]);
    sandbox.ok(&["start"]);
    assert!(sandbox.prompt("tester", 1).contains("You test."));
    assert!(!sandbox.project.join(".autodev/participants/idler.md").exists());
    assert_eq!(sandbox.status()["held"], json!([]));
}

#[test]
fn notices_are_answered_held_or_dismissed_while_the_run_goes_on() {
    let sandbox = Sandbox::new();
    let notices = r#"for about in colour name size; do tool notice "{\"text\": \"Which $about?\", \"options\": [\"This\"]}"; done"#;
    sandbox.agent(
        "solo",
        "",
        &format!("if [ $N = 1 ]; then {notices}; await go; post Asked; else post Done user; fi"),
    );
    sandbox.ok(&["send", "Go"]);
    sandbox.ok(&["start"]);
    until("the notices", || sandbox.events("notice.raised").len() == 3);
    sandbox.ok(&["notices", "answer", "1", "Blue"]);
    sandbox.ok(&["notices", "hold", "2"]);
    sandbox.ok(&["notices", "dismiss", "3"]);
    assert!(sandbox.fails(&["notices", "answer", "9", "What?"]).contains("autodev notices"));
    sandbox.release("go");

    let prompt = sandbox.prompt("solo", 2);
    assert!(
        prompt.contains("Blue") && prompt.contains("alone until the user answers\n\n- Which name?"),
        "{prompt}"
    );
    assert!(!prompt.contains("Which size?"));
    let statuses: Vec<_> =
        (0..3).map(|n| sandbox.json(&["notices"])[n]["status"].clone()).collect();
    assert_eq!(statuses, ["answered", "held", "dismissed"]);
}

#[test]
fn an_answer_is_corrected_and_a_dismissal_taken_back() {
    let sandbox = Sandbox::new();
    let ask = r#"for about in colour size; do tool notice "{\"text\": \"Which $about?\"}"; done"#;
    sandbox.agent("solo", "", &format!("{ask}; post Asked user")).night("Go");
    sandbox.ok(&["stop"]);
    sandbox.ok(&["notices", "answer", "1", "Blue"]);
    assert!(sandbox.fails(&["notices", "answer", "1", "Red"]).contains("notices correct"));
    sandbox.ok(&["notices", "correct", "1", "Red"]);
    sandbox.ok(&["notices", "correct", "1", "Red"]);
    sandbox.fails(&["notices", "reopen", "1"]);
    sandbox.ok(&["notices", "dismiss", "2"]);
    sandbox.ok(&["notices", "reopen", "2"]);

    let (notices, status) = (sandbox.json(&["notices"]), sandbox.status());
    assert!(notices[0]["answer"] == "Red" && notices[1]["status"] == "open", "{notices}");
    let [_, correction] = &status["queued"].as_array().unwrap()[..] else { panic!("{status}") };
    assert!(correction["text"].as_str().unwrap().ends_with("my earlier answer:\n\nRed"));
}
