//! Codex, through `codex exec`.

mod events;
mod rollout;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

use super::{Call, mcp};
use crate::model::{Access, Confinement};
use crate::sys::disk;
use events::Events;

/// Below the home folder: where builds keep what they download, and fail if they cannot.
const CACHES: &[&str] = &[
    ".cache",
    ".cargo/registry",
    ".cargo/git",
    ".npm",
    ".bun/install/cache",
    ".local/share/pnpm/store",
    ".gradle",
    ".m2/repository",
    ".nuget/packages",
    "go/pkg",
    "Library/Caches",
];

/// Completes `command`. A resumed thread keeps none of its flags, so each turn has them all.
pub fn prepare<'a>(call: &Call<'a>, command: &mut Command) -> Events<'a> {
    command.args(["exec", "--json", "--skip-git-repo-check"]);
    set(command, "approval_policy", json!("never"));
    // Or it waits for the network for ever.
    set(command, "features.unbounded_connection_retries", json!(false));
    confine(call, command);
    mcp::servers(call).into_iter().for_each(|server| add_server(command, server));
    command.args(call.model().map(|model| format!("--model={model}")));
    if let Some(effort) = call.effort() {
        set(command, "model_reasoning_effort", json!(effort));
    }
    if let Some(session) = call.session {
        command.args(["resume", &session.id]);
    }
    command.args(call.images().map(|path| format!("--image={path}"))).arg("-");
    let mut file = rollout::File::below(home().unwrap_or_default());
    Events::new(*call, Box::new(move |thread| file.read(thread)))
}

pub fn home() -> Option<PathBuf> {
    let chosen = std::env::var_os("CODEX_HOME").filter(|dir| !dir.is_empty());
    chosen.map(PathBuf::from).or_else(|| Some(dirs::home_dir()?.join(".codex")))
}

/// Whether the user's config sends its requests to a service of their own choice.
pub fn has_own_provider() -> bool {
    let config = home().and_then(|home| disk::read_text(&home.join("config.toml")).ok()?);
    config.is_some_and(|config| config.lines().any(|line| line.starts_with("model_provider")))
}

fn confine(call: &Call, command: &mut Command) {
    let confinement = call.participant.confinement;
    let sandbox = match (call.participant.access, confinement) {
        // Every command would fail. AutoDev's sandbox holds it to its access.
        _ if !call.can_nest() => "danger-full-access",
        (Access::Read, _) => "read-only",
        // AutoDev's sandbox draws the same line, and knows what builds need to write.
        (Access::Write, Confinement::Standard) if call.is_confined() => "danger-full-access",
        (Access::Write, Confinement::Loose) => "danger-full-access",
        (Access::Write, _) => "workspace-write",
    };
    command.args(["--sandbox", sandbox]);
    if sandbox != "workspace-write" {
        return;
    }
    let standard = confinement == Confinement::Standard;
    set(command, "sandbox_workspace_write.network_access", json!(standard));
    if standard && let Some(home) = dirs::home_dir() {
        for cache in CACHES.iter().map(|cache| home.join(cache)).filter(|cache| cache.is_dir()) {
            command.arg("--add-dir").arg(cache);
        }
    }
}

fn add_server(command: &mut Command, server: mcp::Server) {
    let keys = [
        ("command", json!(server.command)),
        ("args", json!(server.args)),
        // Or a slow or broken server is left out in silence.
        ("required", json!(true)),
        ("startup_timeout_sec", json!(60)),
        ("default_tools_approval_mode", json!("approve")),
        // Declares each tool to the model as a plain function.
        ("omit_tools_from", json!(["deferred", "code_mode"])),
    ];
    let keys = keys.map(|(key, value)| (key.to_owned(), value));
    let env = server.env.into_iter().map(|(name, value)| (format!("env.{name}"), value));
    for (key, value) in keys.into_iter().chain(env) {
        set(command, &format!("mcp_servers.{}.{key}", server.name), value);
    }
}

/// Overrides a config key for this process. Text, numbers and lists are the same in JSON and TOML.
fn set(command: &mut Command, key: &str, value: Value) {
    command.arg("-c").arg(format!("{key}={value}"));
}
