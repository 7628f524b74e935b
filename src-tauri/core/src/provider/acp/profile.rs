//! What differs between the CLIs that speak ACP.

use std::process::Command;

use serde_json::{Value, json};

use super::{opencode, qwen};
use crate::model::Result;
use crate::provider::lines::text;
use crate::provider::{Call, mcp};

/// A folder of files that the process needs, which is removed after the turn.
pub type Scratch = Option<tempfile::TempDir>;

pub struct Profile {
    /// Adds the arguments and the environment.
    pub launch: fn(&Call, &mut Command) -> Result<Scratch>,
    /// `launch` names the model, so the session need not be asked to.
    pub model_by_flag: bool,
    /// `launch` names the MCP servers, so the session is given none.
    pub servers_by_flag: bool,
    /// The error that it is about to retry, if a session update or a line of stderr tells of one.
    pub retry_in_update: fn(&Value) -> Option<&str>,
    pub retry_in_stderr: fn(&str) -> Option<&str>,
    /// It reports a failed call as its last words, after this prefix, in a turn that ends well.
    pub error_prefix: Option<&'static str>,
    /// Its own words in such a report, which tell it from a model's once the turn has tokens.
    pub error_words: &'static [&'static str],
    /// Models with this prefix are hosted by the vendor, and chosen when the user has chosen none.
    pub unasked_models: Option<&'static str>,
    /// Any refused permission ends its prompt, whatever it says after that.
    pub stops_at_refusal: bool,
    /// The tokens in its answer to a prompt include those of the process's earlier prompts.
    pub usage_is_cumulative: bool,
}

/// Any agent named in config: the protocol alone.
pub const OWN: Profile = Profile {
    launch: |_, _| Ok(None),
    model_by_flag: false,
    servers_by_flag: false,
    retry_in_update: |_| None,
    retry_in_stderr: |_| None,
    error_prefix: None,
    error_words: &[],
    unasked_models: None,
    stops_at_refusal: false,
    usage_is_cumulative: false,
};

pub const GEMINI: Profile = Profile {
    launch: |call, command| {
        // In a folder that it does not trust it drops every MCP server. The user trusts this one.
        command.args(["--acp", "--skip-trust", "--approval-mode", "default"]);
        command.args(model_flag(call)).env("GEMINI_CLI_NO_RELAUNCH", "1");
        Ok(None)
    },
    model_by_flag: true,
    retry_in_update: |update| {
        let retry = chunk(update, "agent_thought_chunk")?.strip_prefix("[Retry ")?;
        Some(retry.split_once("] ")?.1.rsplit_once(". Retrying in ")?.0)
    },
    ..OWN
};

pub const OPENCODE: Profile = Profile {
    launch: |call, command| {
        opencode::launch(call, command);
        Ok(None)
    },
    retry_in_stderr: |line| {
        let failed = line.contains(r#" message="stream error" "#) && line.contains(" small=false ");
        failed.then_some(line.split_once(" error.error=")?.1.trim_matches('"'))
    },
    unasked_models: Some("opencode/"),
    ..OWN
};

pub const QWEN: Profile = Profile {
    launch: |call, command| {
        // Servers that come with the session are hidden behind a search tool.
        let servers = mcp::config(&mcp::servers(call), &json!({"alwaysLoadTools": true}));
        command.args(["--acp", "--approval-mode", "default", "--mcp-config", &servers]);
        // Or its first request does not wait for the servers, and may lack their tools.
        command.args(model_flag(call)).env("QWEN_CODE_LEGACY_MCP_BLOCKING", "1");
        qwen::turn_off_uncounted_requests(command).map(Some)
    },
    stops_at_refusal: true,
    model_by_flag: true,
    servers_by_flag: true,
    ..OWN
};

pub const COPILOT: Profile = Profile {
    launch: |call, command| {
        // Servers that come with the session are dropped.
        let servers = mcp::config(&mcp::servers(call), &json!({"type": "local", "tools": ["*"]}));
        command.args(["--acp", "--additional-mcp-config", &servers]).args(model_flag(call));
        Ok(None)
    },
    stops_at_refusal: true,
    usage_is_cumulative: true,
    model_by_flag: true,
    servers_by_flag: true,
    error_prefix: Some("Error: "),
    error_words: &["Failed to get response from the AI model", " (HTTP ", "Could not connect to "],
    ..OWN
};

fn model_flag(call: &Call) -> Option<String> {
    call.model().map(|model| format!("--model={model}"))
}

fn chunk<'a>(update: &'a Value, kind: &str) -> Option<&'a str> {
    (update["sessionUpdate"] == kind).then(|| text(update, "/content/text"))
}
