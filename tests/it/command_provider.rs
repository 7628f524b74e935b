//! Providers of the project's own: plain programs, and agents that speak ACP.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Sandbox, eventually};

fn builder_on(provider: &str, definition: Option<Value>) -> Sandbox {
    let sandbox = Sandbox::new();
    if let Some(definition) = definition {
        sandbox.configure(json!({"providers": {provider: definition}}));
    }
    sandbox.write(
        ".autodev/participants/builder.md",
        format!("---\nprovider: {provider}\n---\nBuild.\n"),
    );
    sandbox
}

fn command(argv: &[&str]) -> Option<Value> {
    Some(json!({"kind": "command", "command": argv}))
}

#[test]
fn spend_is_read_from_the_last_line_alone_and_a_bad_field_loses_no_other() {
    let sandbox = Sandbox::new();
    let script = r#"case $N in
        1) post One; printf '{"costUsd": 9}\n{"costUsd": 0.5, "inputTokens": 10}\r\n\n';;
        2) post Two; printf '{"costUsd": 9}\nGoodbye\n';;
        3) claim; printf '{"costUsd": -3, "inputTokens": "many", "outputTokens": 7}';;
    esac"#;
    sandbox.agent("builder", "", script);
    let spend = &sandbox.night("Work.")["spend"];
    let figures =
        ["costUsd", "inputTokens", "outputTokens"].map(|key| spend[key].as_f64().unwrap());
    assert_eq!(figures, [0.5, 10.0, 7.0]);
}

#[test]
fn a_failure_has_its_code_and_the_end_of_stderr_and_limit_wording_is_no_limit() {
    let sandbox = Sandbox::new();
    let script =
        "[ $N = 1 ] || { claim; exit; }; seq 100000 >&2; echo 'usage limit, 429' >&2; exit 3";
    sandbox.agent("builder", "", script).night("Work.");
    let message = sandbox.events("thread.turn_failed")[0]["message"].to_string();
    assert!(message.contains("code 3") && message.contains("usage limit, 429"), "{message}");
    assert!(message.len() < 3000 && sandbox.events("failover").is_empty());
}

#[test]
fn a_program_that_never_reads_a_long_prompt_still_takes_its_turn() {
    let claim = r#"seq 100000; "$AUTODEV_BIN" tool propose_done '{"summary": "Done."}'"#;
    let sandbox = builder_on("deaf", command(&["sh", "-c", claim]));
    sandbox.write(".autodev/goal.md", "A long goal. ".repeat(80_000));
    assert_eq!(sandbox.night("Work.")["status"], "completed");
}

#[test]
fn a_provider_that_cannot_start_pauses_at_once_with_the_way_to_mend_it() {
    for (provider, definition, expected) in [
        ("mine", command(&["no-such-program"]), "`providers.mine.command`"),
        ("mine", command(&["./script"]), "Cannot start"),
        ("clod", None, "Name one of claude, codex"),
        ("codex", None, "npm install -g @openai/codex"),
    ] {
        let sandbox = builder_on(provider, definition);
        sandbox.write("script", "#!/no/such/interpreter\n");
        assert!(sandbox.command("chmod").args(["+x", "script"]).status().unwrap().success());
        let status = sandbox.night("Work.");
        assert_eq!(status["reason"]["type"], "loop.paused");
        assert!(status["reason"]["message"].as_str().unwrap().contains(expected), "{status}");
    }
}

#[test]
fn an_own_provider_wins_over_a_built_in_one() {
    let sandbox = builder_on("claude", None);
    sandbox.provider("claude", "claim").program("claude", "exit 1");
    assert_eq!(sandbox.night("Work.")["status"], "completed");
}

#[test]
#[cfg(target_os = "linux")]
fn a_flood_does_not_fill_the_daemon_and_the_last_line_still_counts() {
    let sandbox = Sandbox::new().unconfined();
    // The script's parent is the keeper, and the keeper's is the daemon.
    let script = r#"
        yes | head -c 100M; yes | head -c 100M >&2
        printf '{'; head -c 100M /dev/zero; echo; echo 'Nearly there'
        await measure
        grep VmHWM /proc/$(cut -d' ' -f4 /proc/$PPID/stat)/status > "$SCRATCH/peak"
        claim; echo '{"costUsd": 1}'"#;
    sandbox.agent("builder", "", script).ok(&["send", "Work."]);
    sandbox.ok(&["start"]);
    eventually("activity", || sandbox.status().to_string().contains("Nearly there").then_some(()));
    sandbox.release("measure");
    assert_eq!(sandbox.await_status("completed")["spend"]["costUsd"], 1.0);
    assert_eq!(sandbox.ok(&["logs"]).matches("over 16 MiB").count(), 1);
    let peak = fs::read_to_string(sandbox.scratch.join("peak")).unwrap();
    let kibibytes: u64 = peak.split_whitespace().nth(1).unwrap().parse().unwrap();
    assert!(kibibytes < 100 * 1024, "{peak}");
}

#[test]
fn any_acp_agent_is_given_our_server_and_the_prompt() {
    let agent = r#"
        answer() { read -r request; printf '%s\n' "$request" >> "$SCRATCH/requests"; echo "{\"id\": $1, \"result\": $2}"; }
        answer 1 '{}'; answer 2 '{"sessionId": "s"}'
        "$AUTODEV_BIN" tool propose_done '{"summary": "Done."}'
        answer 3 '{"stopReason": "end_turn", "usage": {"inputTokens": 12, "outputTokens": 3}}'
        exec sleep 600"#;
    let sandbox = builder_on("mine", Some(json!({"kind": "acp", "command": ["sh", "-c", agent]})));
    let status = sandbox.night("Paint it red.");
    assert_eq!(
        (&status["status"], &status["spend"]["inputTokens"]),
        (&json!("completed"), &json!(12))
    );
    let requests = fs::read_to_string(sandbox.scratch.join("requests")).unwrap();
    assert!(
        requests.contains(r#""args":["mcp"]"#) && requests.contains("Paint it red."),
        "{requests}"
    );
}
