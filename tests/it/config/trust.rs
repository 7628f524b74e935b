use serde_json::json;

use crate::support::Sandbox;

#[test]
fn the_preview_shows_all_that_would_run_and_only_as_text() {
    let sandbox = Sandbox::repository();
    sandbox.configure(json!({
        "checks": ["make test", "true\n\u{1b}[2Jhidden"],
        "sandbox": {"writable": ["~/data"]},
        "gates": {"autoApprove": ["make deploy"]},
        "providers": {"own": {"kind": "command", "command": ["sh", "my agent.sh"]}},
    }));
    sandbox.write(".autodev/participants/a.md", "---\nprovider: own\nfallback: codex\n---\nRole.");
    sandbox.write(".mcp.json", r#"{"mcpServers": {"s": {"command": "npx", "args": ["server"]}}}"#);
    let hooks =
        json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "./hook.sh"}]}]}});
    sandbox.write(".claude/settings.json", hooks.to_string());
    sandbox.write(".codex/config.toml", "");
    let output = sandbox.run(&["trust"]);
    insta::assert_snapshot!(output.stdout);
    assert!(output.code == Some(1) && output.stderr.contains("--yes"));
    assert_eq!(sandbox.json(&["trust", "--list"]), json!([]));
}

#[test]
fn revoking_says_when_a_folder_above_still_covers_it() {
    let sandbox = Sandbox::repository();
    sandbox.git(&["init", "-q", "inner"]);
    sandbox.ok(&["-C", "inner", "trust", "--yes"]);
    sandbox.ok(&["trust", "--yes"]);
    let revoked = sandbox.json(&["-C", "inner", "trust", "--revoke"]);
    assert_eq!(revoked, json!({"removed": true, "stillTrustedBy": sandbox.project}));
    assert!(sandbox.ok(&["trust", "--revoke"]).contains("no longer trusted"));
    assert_eq!(sandbox.json(&["trust", "--list"]), json!([]));
}

#[test]
fn a_live_run_starts_nothing_once_trust_is_revoked() {
    let sandbox = Sandbox::new();
    sandbox.agent("builder", "", "await go; post Onward.");
    sandbox.ok(&["send", "Work."]);
    sandbox.ok(&["start"]);
    sandbox.prompt("builder", 1);
    sandbox.ok(&["trust", "--revoke"]);
    sandbox.release("go");
    let status = sandbox.await_status("paused");
    assert!(status["reason"]["message"].as_str().unwrap().contains("trust"), "{status}");
    assert_eq!(sandbox.turns_of("builder"), 1);
}
