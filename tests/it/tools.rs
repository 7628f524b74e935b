//! The agents' tools, by `autodev tool` and over MCP.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::{Output, Sandbox, finish};

/// A run whose first turn stays open, so that the test can act as its agent.
struct OpenTurn {
    sandbox: Sandbox,
    id: String,
}

impl OpenTurn {
    fn new() -> Self {
        let sandbox = Sandbox::new();
        sandbox.agent("solo", "", "await go");
        sandbox.ok(&["send", "Go"]);
        sandbox.ok(&["start"]);
        sandbox.prompt("solo", 1);
        let record: Value =
            serde_json::from_slice(&std::fs::read(sandbox.state_dir().join("turn.json")).unwrap())
                .unwrap();
        Self { id: record["id"].as_str().unwrap().to_owned(), sandbox }
    }

    fn autodev(&self, args: &[&str]) -> Command {
        let mut command = self.sandbox.autodev(args);
        command
            .env("AUTODEV_PROJECT", &self.sandbox.project)
            .env("AUTODEV_PARTICIPANT", "solo")
            .env("AUTODEV_TURN", &self.id);
        command
    }

    fn call(&self, tool: &str, arguments: Value) -> Output {
        finish(self.autodev(&["tool", tool, "-"]), arguments.to_string().as_bytes())
    }

    #[track_caller]
    fn refuses(&self, tool: &str, arguments: Value, because: &str) {
        let output = self.call(tool, arguments);
        assert!(output.code == Some(1) && output.stderr.contains(because), "{output:?}");
    }
}

#[test]
fn bad_calls_are_refused_with_the_reason_and_leave_no_trace() {
    let turn = OpenTurn::new();
    turn.refuses("shout", json!({}), "The tools are post,");
    turn.refuses("post", json!({"txt": "Hi"}), "{text, next?, task?}");
    turn.refuses("post", json!({"text": " "}), "empty");
    turn.refuses("post", json!({"text": "x".repeat(1024 * 1024 + 1)}), "1 MiB");
    turn.refuses("post", json!({"text": "Hi", "next": "../nobody"}), "one of solo");
    turn.refuses("wait", json!({"seconds": -1, "reason": "Back in time"}), "above 0");
    turn.refuses(
        "request_gate",
        json!({"summary": "List", "command": "rm -r x #\rls"}),
        "control character",
    );
    turn.refuses(
        "propose_team",
        json!({"reason": "Help", "add": [{"id": "b", "role": "Test.", "provider": "gpt"}]}),
        "no provider `gpt`",
    );
    turn.refuses("forget", json!({"match": "nothing like it"}), "");
    assert_eq!(turn.sandbox.posts().len(), 1);

    assert_eq!(turn.call("post", json!({"text": "Over to you", "next": "user"})).code, Some(0));
    turn.refuses("propose_done", json!({"summary": "Also done"}), "already has its ending");
}

#[test]
fn a_call_outside_its_own_open_turn_is_refused() {
    let turn = OpenTurn::new();
    let mut as_another = turn.autodev(&["tool", "post", r#"{"text": "Hi"}"#]);
    as_another.env("AUTODEV_PARTICIPANT", "auditor");
    assert_eq!(finish(as_another, b"").code, Some(1));
    turn.sandbox.fails(&["tool", "post", r#"{"text": "Hi"}"#]);
    turn.sandbox.ok(&["stop"]);
    turn.refuses("post", json!({"text": "Too late"}), "outside your own open turn");
}

#[test]
fn a_turn_makes_two_hundred_writing_calls_and_may_still_read() {
    let turn = OpenTurn::new();
    for n in 0..200 {
        assert_eq!(
            turn.call("post", json!({"text": format!("Post {n}"), "task": "é".repeat(300)})).code,
            Some(0)
        );
    }
    turn.refuses("remember", json!({"text": "One more"}), "200");
    let older: Value =
        serde_json::from_str(&turn.call("read_thread", json!({"before": 4, "limit": 2})).stdout)
            .unwrap();
    assert_eq!((&older[0]["text"], &older[1]["text"]), (&json!("Post 0"), &json!("Post 1")));
    assert_eq!(turn.sandbox.events("thread.post")[0]["task"], "é".repeat(200));
}

#[test]
fn an_agent_cannot_give_the_users_commands() {
    let turn = OpenTurn::new();
    let commands = [
        "approve",
        "deny",
        "accept",
        "trust --yes",
        "config set checks []",
        "send Hi",
        "resume",
        "notices dismiss 1",
        "new-run --yes",
    ];
    for command in commands {
        let output = finish(turn.autodev(&command.split(' ').collect::<Vec<_>>()), b"");
        assert!(
            output.code == Some(1) && output.stderr.contains("AUTODEV_TURN"),
            "{command}: {output:?}"
        );
    }
    assert_eq!(finish(turn.autodev(&["status"]), b"").code, Some(0));
}

#[test]
fn the_mcp_server_declares_the_tools_and_runs_them() {
    let turn = OpenTurn::new();
    let mut server =
        turn.autodev(&["mcp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut stdin, mut lines) =
        (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()).lines());
    let mut ask = |method: &str, params: Value| -> Value {
        writeln!(
            stdin,
            "{}",
            json!({"jsonrpc": "2.0", "id": method, "method": method, "params": params})
        )
        .unwrap();
        if method == "initialize" {
            writeln!(stdin, "{}", json!({"jsonrpc": "2.0", "method": "notifications/initialized"}))
                .unwrap();
        }
        serde_json::from_str(&lines.next().unwrap().unwrap()).unwrap()
    };
    assert_eq!(ask("server/discover", json!({}))["id"], "server/discover");
    let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
    assert_eq!(ask("initialize", hello)["result"]["serverInfo"]["name"], "autodev");
    let tools = ask("tools/list", json!({}))["result"]["tools"].clone();
    assert_eq!(tools.as_array().unwrap().len(), 14);
    assert_eq!(tools[0]["inputSchema"]["properties"]["next"]["type"], "string");
    assert!(!tools.to_string().contains("$ref"));
    let posted = ask("tools/call", json!({"name": "post", "arguments": {"text": "By MCP"}}));
    let refused = ask(
        "tools/call",
        json!({"name": "verdict", "arguments": {"accept": true, "reason": "Mine"}}),
    );
    assert_eq!(
        (&posted["result"]["isError"], &refused["result"]["isError"]),
        (&json!(false), &json!(true))
    );
    drop(stdin);
    assert!(server.wait().unwrap().success());
    assert_eq!(turn.sandbox.posts()[1]["text"], "By MCP");
    assert!(
        !turn
            .sandbox
            .read(".autodev/mcp.json")
            .contains(turn.sandbox.home.parent().unwrap().to_str().unwrap())
    );
}

#[test]
fn an_argument_that_was_ignored_is_named() {
    let answer = OpenTurn::new().call("post", json!({"text": "Done", "nxt": "user"})).stdout;
    assert!(answer.contains("ignored `nxt`. It takes {text, next?, task?}"), "{answer}");
}
