//! `autodev rehearse` on real CLIs.

use serde_json::{Value, json};

use super::END;
use crate::support::cli::{Cli, Lab};
use crate::support::model::{INPUT_TOKENS, Reply};

fn write() -> Reply {
    Reply::CreateNamed("rehearsal.txt")
}

fn post() -> Reply {
    Reply::Tool("post", json!({"text": "Rehearsed."}))
}

fn results(provider: &Value) -> Vec<&str> {
    provider["steps"]
        .as_array()
        .unwrap()
        .iter()
        .map(|step| step["result"].as_str().unwrap())
        .collect()
}

#[test]
fn every_cli_passes_as_a_writer_and_as_an_auditor() {
    for cli in [Cli::Claude, Cli::Codex, Cli::Gemini, Cli::Opencode, Cli::Qwen, Cli::Copilot] {
        let (lab, model) = Lab::with_a_builder(cli, "");
        lab.member("reviewer", cli, "auditor: true");
        model.play([write(), post(), END, write(), Reply::accept(), END]);
        let rehearsed = &lab.json(&["rehearse"])["providers"][0];
        assert_eq!(results(rehearsed), ["passed"; 5], "{rehearsed}");
        assert!(
            rehearsed["spend"]["inputTokens"].as_u64() >= Some(2 * INPUT_TOKENS),
            "{rehearsed}"
        );
    }
}

#[test]
fn a_broken_login_and_a_setting_of_the_project_are_found_with_their_fixes() {
    let mut lab = Lab::new();
    let (claude, codex) = (lab.install(Cli::Claude), lab.install(Cli::Codex));
    lab.member("builder", Cli::Claude, "fallback: [codex]");
    lab.write(".claude/settings.json", json!({"permissions": {"deny": ["Edit(**)"]}}).to_string());
    claude.play([write(), post(), END]);
    codex.play([Reply::Unauthorized]);
    let output = lab.run(&["rehearse", "--json"]);
    let providers = &serde_json::from_str::<Value>(&output.stdout).unwrap()["providers"];
    assert_eq!(output.code, Some(1));
    assert_eq!(
        results(&providers[0]),
        ["passed", "passed", "passed", "failed", "skipped"],
        "{providers}"
    );
    assert_eq!(providers[0]["payer"]["kind"], "subscription");
    assert!(providers[0]["spend"]["coveredUsd"].as_f64() > Some(0.0), "{providers}");
    assert_eq!(results(&providers[1]), ["passed", "failed", "skipped", "skipped", "skipped"]);
    assert!(providers[1]["steps"][1]["fix"].as_str().unwrap().contains("codex login"));
}
