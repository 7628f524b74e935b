//! What differs between the CLIs that speak ACP.

use std::process::Command;

use serde_json::{Map, Value, json};

use crate::provider::allowance::{self, Allowance, Shell};
use crate::provider::lines::text;
use crate::provider::{Call, mcp};

pub struct Profile {
    /// Adds the arguments and the environment.
    pub launch: fn(&Call, &mut Command),
    /// `launch` names the model, so the session need not be asked to.
    pub model_by_flag: bool,
    /// `launch` names the MCP servers, so the session is given none.
    pub servers_by_flag: bool,
    /// The error that it is about to retry, if a session update or a line of stderr tells of one.
    pub retry_in_update: fn(&Value) -> Option<&str>,
    pub retry_in_stderr: fn(&str) -> Option<&str>,
    /// It reports a failed call as its last words, after this prefix, in a turn that ends well.
    pub error_prefix: Option<&'static str>,
    /// Models with this prefix are hosted by the vendor, and chosen when the user has chosen none.
    pub unasked_models: Option<&'static str>,
}

/// Any agent named in config: the protocol alone.
pub const OWN: Profile = Profile {
    launch: |_, _| {},
    model_by_flag: false,
    servers_by_flag: false,
    retry_in_update: |_| None,
    retry_in_stderr: |_| None,
    error_prefix: None,
    unasked_models: None,
};

pub const GEMINI: Profile = Profile {
    launch: |call, command| {
        // In a folder that it does not trust it drops every MCP server. The user trusts this one.
        command.args(["--acp", "--skip-trust", "--approval-mode", "default"]);
        command.args(model_flag(call)).env("GEMINI_CLI_NO_RELAUNCH", "1");
    },
    model_by_flag: true,
    retry_in_update: |update| {
        let retry = chunk(update, "agent_thought_chunk")?.strip_prefix("[Retry ")?;
        Some(retry.split_once("] ")?.1.rsplit_once(". Retrying in ")?.0)
    },
    ..OWN
};

pub const OPENCODE: Profile = Profile {
    launch: launch_opencode,
    retry_in_stderr: |line| {
        let failed = line.contains(r#" message="stream error" "#) && line.contains(" small=false ");
        Some(line.split_once(" error.error=").filter(|_| failed)?.1.trim_matches('"'))
    },
    unasked_models: Some("opencode/"),
    ..OWN
};

pub const QWEN: Profile = Profile {
    launch: |call, command| {
        // Servers that come with the session are hidden behind a search tool.
        let servers = mcp::config(&mcp::servers(call), &json!({"alwaysLoadTools": true}));
        command.args(["--acp", "--approval-mode", "default", "--mcp-config", &servers]);
        command.args(model_flag(call));
    },
    model_by_flag: true,
    servers_by_flag: true,
    ..OWN
};

pub const COPILOT: Profile = Profile {
    launch: |call, command| {
        // Servers that come with the session are dropped.
        let servers = mcp::config(&mcp::servers(call), &json!({"type": "local", "tools": ["*"]}));
        command.args(["--acp", "--additional-mcp-config", &servers]).args(model_flag(call));
    },
    model_by_flag: true,
    servers_by_flag: true,
    error_prefix: Some("Error: "),
    ..OWN
};

fn model_flag(call: &Call) -> Option<String> {
    call.model().map(|model| format!("--model={model}"))
}

fn chunk<'a>(update: &'a Value, kind: &str) -> Option<&'a str> {
    (update["sessionUpdate"] == kind).then(|| text(update, "/content/text"))
}

fn launch_opencode(call: &Call, command: &mut Command) {
    // Its retries show only in its log.
    command.args(["acp", "--print-logs", "--log-level", "WARN"]);
    // It also serves its API on a local port, to anybody unless there is a password.
    command.env("OPENCODE_SERVER_PASSWORD", uuid::Uuid::new_v4().simple().to_string());
    let mut config = users_object("OPENCODE_CONFIG_CONTENT");
    let mut experimental =
        config.get("experimental").and_then(Value::as_object).cloned().unwrap_or_default();
    experimental.insert("continue_loop_on_deny".into(), true.into());
    config.insert("experimental".into(), experimental.into());
    command.env("OPENCODE_CONFIG_CONTENT", Value::from(config).to_string());
    let mut permission = users_object("OPENCODE_PERMISSION");
    permission.extend(opencode_rules(call));
    command.env("OPENCODE_PERMISSION", Value::from(permission).to_string());
}

fn users_object(variable: &str) -> Map<String, Value> {
    let text = std::env::var(variable).unwrap_or_default();
    jsonc_parser::parse_to_serde_value(&text, &Default::default()).unwrap_or_default()
}

/// The last rule that matches wins. None asks, since a subagent's question hangs the turn.
fn opencode_rules(call: &Call) -> Map<String, Value> {
    let allowance = Allowance::of(call);
    let all = |rule: &'static str| move |pattern: String| (pattern, Value::from(rule));
    let only = |allowed: Vec<String>| {
        let denied = std::iter::once("*".to_owned()).map(all("deny"));
        Value::Object(denied.chain(allowed.into_iter().map(all("allow"))).collect())
    };
    let shell = match allowance.shell {
        Shell::Any => Value::Object(allowance::denied_patterns().map(all("deny")).collect()),
        Shell::Only([]) => "deny".into(),
        Shell::Only(commands) => only(commands.to_vec()),
    };
    let outside = [std::env::temp_dir(), call.attachments()];
    let outside = only(outside.map(|dir| dir.join("*").to_string_lossy().into_owned()).into());
    let secrets = json!({"*.env": "deny", "*.env.*": "deny", "*.env.example": "allow"});
    let mut rules = vec![
        ("bash", shell),
        ("external_directory", if allowance.anywhere { "allow".into() } else { outside }),
        ("read", secrets),
    ];
    let denied = [
        ("doom_loop", true),
        ("question", true),
        ("edit", !allowance.edits),
        ("webfetch", !allowance.outside_tools),
        ("websearch", !allowance.outside_tools),
    ];
    rules.extend(
        denied.iter().filter(|(_, denied)| *denied).map(|(tool, _)| (*tool, "deny".into())),
    );
    rules.into_iter().map(|(tool, rule)| (tool.to_owned(), rule)).collect()
}
