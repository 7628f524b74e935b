//! The CLIs under settings that their users really have.

use serde_json::{Value, json};

use super::{END, alone, first_halt, holds};
use crate::support::cli::{Cli, Lab};
use crate::support::model::Reply;

fn warnings(lab: &Lab) -> String {
    Value::from(lab.events("provider.warning")).to_string()
}

#[test]
fn claude_settings_that_block_every_turn_are_named() {
    let hook = json!([{"hooks": [{"type": "command", "command": "echo Not now >&2; exit 2"}]}]);
    for (settings, cause) in [
        (json!({"allowedMcpServers": [{"serverName": "other"}]}), "allowedMcpServers"),
        (json!({"permissions": {"ask": ["mcp__*"]}}), "permissions.ask"),
        (json!({"permissions": {"deny": ["mcp__autodev"]}}), "permissions.deny"),
        (json!({"hooks": {"UserPromptSubmit": hook}}), "Not now"),
    ] {
        let (lab, model) = alone(Cli::Claude, "fallback: [spare]");
        lab.provider("spare", "post Covered. user");
        lab.set(Cli::Claude, settings);
        model.play([Reply::post("Hello.", "user"), END]);
        assert_eq!(lab.night("Work.")["status"], "awaiting_user");
        let switched = lab.events("failover.switched");
        assert!(holds(&switched[0], cause), "{switched:?}");
    }
}

#[test]
fn claude_that_cannot_start_says_why() {
    let (lab, _model) = alone(Cli::Claude, "");
    std::fs::write(lab.home.join(".claude.json"), "{oops").unwrap();
    let status = first_halt(&lab);
    assert!(status["status"] == "paused" && holds(&status["reason"], ".claude.json"), "{status}");
}

#[test]
fn a_loose_claude_writes_where_bypassing_is_forbidden_and_its_refusals_are_told() {
    let (lab, model) = alone(Cli::Claude, "confinement: loose");
    lab.set(Cli::Claude, json!({"permissions": {"disableBypassPermissionsMode": "disable"}}));
    model.play([
        lab.create("a.txt", "a\n"),
        Reply::Run("git stash"),
        Reply::post("Done.", "user"),
        END,
    ]);
    lab.night("Write.");
    assert_eq!(lab.read("a.txt"), "a\n");
    assert!(warnings(&lab).contains("builder was refused `Bash: git stash`"), "{}", warnings(&lab));
}

#[test]
fn an_opencode_reader_cannot_write_whatever_the_order_of_the_users_rules() {
    let (lab, model) = alone(Cli::Opencode, "access: read");
    let of_agent = json!({"title": {"disable": true}, "build": {"permission": {"edit": "allow"}}});
    lab.set(
        Cli::Opencode,
        json!({"permission": {"bash": "ask", "edit": "ask", "*": "allow"}, "agent": of_agent}),
    );
    model.play([
        lab.create("a.txt", "a\n"),
        Reply::Run("touch b.txt"),
        Reply::post("Read.", "user"),
        END,
    ]);
    assert_eq!(lab.night("Review.")["status"], "awaiting_user");
    assert!(!lab.project.join("a.txt").exists() && !lab.project.join("b.txt").exists());
}

#[test]
fn an_opencode_writer_leaves_the_plan_agent_and_is_still_denied_git_that_loses_work() {
    let (lab, model) = alone(Cli::Opencode, "");
    let bash = json!({"git reset *": "ask", "git *": "allow"});
    lab.set(Cli::Opencode, json!({"default_agent": "plan", "permission": {"bash": bash}}));
    lab.write("README.md", "Mine, and not committed.\n");
    model.play([
        lab.create("a.txt", "a\n"),
        Reply::Run("git reset --hard"),
        Reply::post("Done.", "user"),
        END,
    ]);
    lab.night("Write.");
    assert_eq!([lab.read("a.txt"), lab.read("README.md")], ["a\n", "Mine, and not committed.\n"]);
}

#[test]
fn the_users_denial_of_opencodes_shell_holds() {
    for confinement in ["standard", "tight"] {
        let (lab, model) = alone(Cli::Opencode, &format!("confinement: {confinement}"));
        lab.configure(json!({"checks": ["touch ran"], "proof": {"baseline": false}}));
        lab.set(Cli::Opencode, json!({"permission": {"bash": "deny"}}));
        model.play([Reply::Run("touch ran"), Reply::post("Done.", "user"), END]);
        assert_eq!(lab.night("Work.")["status"], "awaiting_user");
        assert!(!lab.project.join("ran").exists(), "{confinement}");
    }
}

#[test]
fn an_auditor_whose_cli_stops_at_each_refusal_gives_its_verdict_in_one_turn() {
    for cli in [Cli::Qwen, Cli::Copilot] {
        let mut lab = Lab::new();
        let model = lab.install(cli);
        lab.agent("builder", "", "echo 42 > answer.txt; claim");
        // In its own checkout, any other auditor may run commands.
        lab.member("reviewer", cli, "auditor: true\nconfinement: tight");
        let test = || Reply::Run("cargo test");
        model.play([test(), test(), test(), Reply::accept(), END]);
        assert_eq!(lab.night("Answer.")["status"], "completed");
        assert_eq!(lab.events("thread.no_post"), [] as [Value; 0]);
        assert!(holds(&model.requests()[1], "AutoDev refused `cargo test`"));
        assert!(warnings(&lab).contains("reviewer was refused `cargo test`."));
        assert_eq!(lab.status()["spend"]["inputTokens"], 5 * super::INPUT_TOKENS);
    }
}
