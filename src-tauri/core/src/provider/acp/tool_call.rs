//! An agent's call of a tool: how it is shown, and whether it is allowed.

use std::path::{Component, Path};

use serde_json::Value;

use crate::provider::activity::{self, Doing};
use crate::provider::allowance::Allowance;
use crate::provider::lines::{items, text};
use crate::provider::{Call, mcp};

/// Agents tell of a call piecemeal, over its updates and its request for permission.
#[derive(Default)]
pub struct ToolCall {
    kind: String,
    /// The first title, since later ones may be its arguments.
    title: String,
    /// The tool's full name, from an agent that gives one apart from the title.
    name: Option<String>,
    command: Option<String>,
    paths: Vec<String>,
}

impl ToolCall {
    pub fn learn(&mut self, told: &Value) {
        if let Some(kind) = told["kind"].as_str() {
            self.kind = kind.to_owned();
        }
        if self.title.is_empty() {
            self.title = text(told, "/title").to_owned();
        }
        if let Some(server) = told["_meta"]["gemini-cli"]["mcp"]["server_name"].as_str() {
            self.name = Some(format!("{server}.{}", text(told, "/_meta/gemini-cli/mcp/tool_name")));
        } else if let Some(name) = told["_meta"]["toolName"].as_str().or(told["name"].as_str()) {
            self.name = Some(name.to_owned());
        }
        let command = &told["rawInput"]["command"];
        let words: Vec<_> = command
            .as_str()
            .into_iter()
            .chain(items(command).iter().filter_map(Value::as_str))
            .collect();
        if !words.is_empty() {
            self.command = Some(words.join(" "));
        }
        let places = items(&told["locations"]).iter().chain(items(&told["content"]));
        let paths: Vec<_> =
            places.filter_map(|place| place["path"].as_str()).map(Into::into).collect();
        if !paths.is_empty() {
            self.paths = paths;
        }
    }

    pub fn is_command(&self) -> bool {
        self.kind == "execute"
    }

    fn command(&self) -> &str {
        self.command.as_ref().unwrap_or(&self.title)
    }

    /// A title such as `post(text: …)` starts with the name.
    fn name(&self) -> &str {
        self.name
            .as_deref()
            .unwrap_or_else(|| self.title.split('(').next().unwrap_or_default().trim())
    }

    pub fn doing(&self) -> Doing<'_> {
        match (self.kind.as_str(), self.paths.first()) {
            ("read", Some(path)) => Doing::Reading(path),
            ("edit" | "delete" | "move", Some(path)) => Doing::Editing(path),
            ("execute", _) => Doing::Running(self.command()),
            ("think", _) => Doing::Thinking,
            _ if self.name().contains(' ') => Doing::Saying(&self.title),
            _ => Doing::Using(self.name()),
        }
    }

    /// What it would do, for whoever is told that it was refused.
    pub fn summary(&self) -> String {
        match (self.kind.as_str(), self.paths.first()) {
            ("execute", _) => self.command().to_owned(),
            (kind @ ("edit" | "delete" | "move"), Some(path)) => format!("{kind} {path}"),
            _ => self.name().to_owned(),
        }
    }

    pub fn is_allowed(&self, call: &Call) -> bool {
        let allowance = Allowance::of(call);
        let in_project = |path: &String| {
            let path = call.root.join(Path::new(path));
            path.starts_with(call.root)
                && path.components().all(|part| part != Component::ParentDir)
        };
        let of_ours = |name: &String| activity::tool_of(mcp::OURS, name).is_some();
        match self.kind.as_str() {
            // The kind that an agent gives a server's tool is its guess.
            _ if self.name.as_ref().is_some_and(of_ours) => true,
            "read" | "search" | "think" => true,
            "edit" | "delete" | "move" => {
                allowance.edits && (allowance.anywhere || self.paths.iter().all(in_project))
            }
            "execute" => allowance.runs(self.command()),
            // Another mode might stop asking.
            "switch_mode" => false,
            _ => allowance.outside_tools || self.is_ours(call),
        }
    }

    fn is_ours(&self, call: &Call) -> bool {
        let of = |server: &mcp::Server| activity::tool_of(server.name, self.name()).is_some();
        activity::our_tool(self.name()).is_some() || mcp::servers(call).iter().any(of)
    }
}
