//! The commands that start, show and end a run, as a person at a terminal meets them.

use serde_json::json;

use crate::support::{Sandbox, finish};

#[test]
fn run_shows_the_posts_and_ends_with_the_reason() {
    let sandbox = Sandbox::new();
    sandbox.agent("builder", "", "case $N in 1) exit 1;; 2) post 'Half way.';; *) claim;; esac");
    let shown = sandbox.ok(&["run", "Do it."]);
    let status = sandbox.status();
    let reason = status["reason"]["message"].as_str().unwrap();
    let failure = sandbox.events("thread.turn_failed")[0]["message"].as_str().unwrap().to_owned();
    let places = ["Do it.", &failure, "Half way.", "claims done", "project: completed", reason]
        .map(|text| shown.find(text).unwrap_or_else(|| panic!("no `{text}` in\n{shown}")));
    assert!(places.is_sorted(), "{shown}");
    assert_eq!(shown.matches(reason).count(), 1, "{shown}");
    assert!(!shown.contains('\u{1b}'), "a pipe gets no colour");
    assert_eq!(status["daemon"]["alive"], false);
}

#[test]
fn run_exits_3_and_leaves_an_unfinished_run_as_it_rests() {
    let sandbox = Sandbox::new();
    sandbox.agent("builder", "", "post \"Question $N?\" user");
    let output = finish(sandbox.autodev(&["run", "-"]), b"From stdin.");
    assert_eq!(output.code, Some(3));
    assert!(output.stdout.contains("From stdin.") && output.stdout.contains("awaiting you"));
    let status = sandbox.status();
    assert_eq!(
        (&status["status"], &status["daemon"]["alive"]),
        (&json!("awaiting_user"), &json!(false))
    );

    let again = sandbox.run(&["run", "An answer."]).stdout;
    assert!(again.contains("Question 2?") && !again.contains("Question 1?"), "{again}");
    let as_json: serde_json::Value = sandbox.run(&["run", "--json"]).stdout.parse().unwrap();
    assert_eq!(as_json["turns"], 3);
}

#[test]
fn a_run_that_is_refused_sends_nothing() {
    let sandbox = Sandbox::repository();
    assert!(sandbox.fails(&["run", "Do it.", "--yes"]).contains("autodev trust"));
    assert_eq!(sandbox.status()["trusted"], false, "only `trust --yes` trusts");
    sandbox.ok(&["trust", "--yes"]);
    assert!(sandbox.fails(&["run", "Do it.", "--until", "25:00"]).contains("HH:MM"));
    assert!(sandbox.fails(&["run"]).contains("no goal"));
    assert!(!sandbox.project.join(".autodev/goal.md").exists());
}

#[test]
fn ctrl_c_stops_the_run() {
    let sandbox = Sandbox::new();
    sandbox.agent("builder", "", "post 'Working.'; await never");
    let mut run = sandbox.background(&["run", "Do it."]);
    run.await_text("Working.");
    run.signal("INT");
    assert_eq!(run.exit_code(), Some(3));
    assert!(run.stdout().contains("project: stopped"));
    assert_eq!(sandbox.status()["daemon"]["alive"], false);
}

#[test]
fn a_config_that_will_not_parse_needs_a_yes() {
    let sandbox = Sandbox::new();
    sandbox.agent("builder", "", "post 'Over to you.' user");
    sandbox.night("Do it.");
    sandbox.write(".autodev/config.json", "{\n  \"checks\": [oops\n");
    let refusal = sandbox.fails(&["resume"]);
    assert!(refusal.contains("config.json") && refusal.contains("--yes"), "{refusal}");
    assert_eq!(sandbox.turns_of("builder"), 1);
    sandbox.ok(&["resume", "--yes"]);
    sandbox.prompt("builder", 2);
}

#[test]
fn status_says_what_goes_on_and_what_to_do_next() {
    let sandbox = Sandbox::new();
    let says = |args: &[&str], texts: &[&str]| {
        let said = sandbox.ok(args);
        texts.iter().for_each(|text| assert!(said.contains(text), "no `{text}` in\n{said}"));
    };
    says(&["status"], &["project: idle", "autodev init"]);
    let ask = r#"tool request_gate '{"summary": "Ship it.", "command": "make deploy"}'"#;
    sandbox.agent("builder", "", &format!("await go; {ask}"));
    says(&["status"], &["no goal"]);
    says(&["pause"], &["nothing to pause"]);
    says(&["stop"], &["nothing to stop"]);
    sandbox.ok(&["send", "Do it."]);
    says(&["status"], &["autodev start", "1 message", "$0.00 of $25.00"]);
    says(&["start"], &["project: running"]);
    sandbox.prompt("builder", 1);
    says(&["status"], &["builder is working", "alive, pid"]);
    sandbox.release("go");
    sandbox.await_status("gated");
    says(&["status"], &["Ship it.", "make deploy", "autodev approve", "unknown of $25.00"]);
    says(&["stop"], &["project: stopped"]);
}

#[test]
fn completions_and_the_man_page_hold_the_public_commands() {
    let sandbox = Sandbox::bare();
    for args in [&["completions", "bash"][..], &["completions", "fish"], &["man"], &["--help"]] {
        let text = sandbox.ok(args);
        assert!(text.contains("workspaces") && !text.contains("supervise"), "{args:?}");
    }
    let mut bash = sandbox.command("bash");
    bash.arg("-n");
    assert_eq!(finish(bash, sandbox.ok(&["completions", "bash"]).as_bytes()).code, Some(0));
}
