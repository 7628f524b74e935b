//! Claude Code, in print mode.

mod plan;
mod stream;
#[cfg(test)]
mod tests;

use std::process::Command;

use serde_json::json;

use super::allowance::{self, Allowance, Shell};
use super::{Call, Finished, Progress, mcp, process, user_settings};
use crate::model::{Outcome, Result};
use crate::sys::keeper::Keeper;
use stream::Stream;

/// `base` is the program, with the turn's folder and environment.
pub fn run(
    call: &Call,
    base: &Command,
    keeper: &Keeper,
    progress: &mut dyn FnMut(Progress),
) -> Result<Finished> {
    let mut converse = |call: &Call, earlier| {
        let stream = Box::new(Stream::new(*call, earlier));
        process::converse(&command(call, base), stream, keeper, progress)
    };
    let first = converse(call, None)?;
    // The CLI holds a subscription's use against the budget too, and only a turn shows who pays.
    if first.outcome != Outcome::BudgetSpent || !first.usage.is_some_and(|usage| usage.covered) {
        return Ok(first);
    }
    let (prompt, session) = ("Go on from where you were stopped.", first.session.as_ref());
    converse(&Call { prompt, session, images: &[], budget_usd: None, ..*call }, first.usage)
}

fn command(call: &Call, base: &Command) -> Command {
    let mut command = Command::new(base.get_program());
    command.current_dir(call.root);
    command.envs(base.get_envs().filter_map(|(name, value)| Some((name, value?))));
    // A background shell would keep the process alive after its result.
    command.env("CLAUDE_CODE_DISABLE_BACKGROUND_TASKS", "1");
    // By default it spends three minutes on a bad key or a dead network.
    if std::env::var_os("CLAUDE_CODE_MAX_RETRIES").is_none() {
        command.env("CLAUDE_CODE_MAX_RETRIES", "2");
    }
    // Or most reasons for which it does not start are only words on stderr.
    command.env("CLAUDE_CODE_STARTUP_FAILURE_RESULTS", "1");
    command.envs(shell_timeouts(call.settings.limits.turn_minutes, user_settings::variable));
    command.args(["-p", "--output-format", "stream-json", "--verbose"]);
    // Only these events hold the output tokens of a request before the turn ends.
    command.arg("--include-partial-messages");

    let servers = mcp::servers(call);
    let others = servers.iter().filter(|server| server.name != mcp::OURS);
    command.arg("--mcp-config").arg(call.mcp_config);
    command.args(others.map(|server| mcp::config([server], &json!({"alwaysLoad": true}))));
    confine(&mut command, Allowance::of(call), &servers);
    if call.attachments().is_dir() {
        command.arg("--add-dir").arg(call.attachments());
    }
    let options = [
        ("--model", call.model().map(str::to_owned)),
        ("--effort", call.effort().map(str::to_owned)),
        ("--max-budget-usd", call.budget_usd.map(|usd| usd.max(0.0001).to_string())),
        ("--resume", call.session.map(|session| session.id.clone())),
    ];
    command.args(
        options.into_iter().filter_map(|(flag, value)| Some([flag.into(), value?])).flatten(),
    );
    command
}

/// Its shell tool ends a command after 2 minutes, or 10 at most, which many test suites outlast.
fn shell_timeouts(
    turn_minutes: Option<f64>,
    users: impl Fn(&str) -> Option<String>,
) -> impl Iterator<Item = (&'static str, String)> {
    const DAY_MINUTES: f64 = 24.0 * 60.0;
    let [usual, most] = ["BASH_DEFAULT_TIMEOUT_MS", "BASH_MAX_TIMEOUT_MS"];
    let turn = (turn_minutes.unwrap_or(DAY_MINUTES).min(DAY_MINUTES) * 60_000.0).ceil() as u64;
    // A usual limit above the user's highest would lift that too.
    let allowed = users(most).and_then(|most| most.trim().parse().ok()).unwrap_or(turn);
    let limits = [(usual, turn.min(allowed)), (most, turn)].into_iter();
    limits.filter(move |(name, _)| users(name).is_none()).map(|(name, ms)| (name, ms.to_string()))
}

fn confine(command: &mut Command, allowance: Allowance, servers: &[mcp::Server]) {
    let mut allow: Vec<_> = servers.iter().map(|server| format!("mcp__{}", server.name)).collect();
    let mut deny: Vec<_> = allowance::denied_patterns().map(|git| format!("Bash({git})")).collect();
    match allowance.shell {
        Shell::Any => allow.extend(["Bash", "WebFetch", "WebSearch"].map(Into::into)),
        Shell::Only(commands) => allow.extend(commands.iter().map(|line| format!("Bash({line})"))),
    }
    let mode = match allowance {
        Allowance { edits: true, anywhere: true, .. } => {
            // The mode that it falls back to, where the user's settings forbid this one.
            command.args(["--settings", r#"{"permissions":{"defaultMode":"acceptEdits"}}"#]);
            "bypassPermissions"
        }
        Allowance { edits: true, .. } => "acceptEdits",
        Allowance { shell: Shell::Any, .. } => {
            deny.extend(["Edit", "Write", "NotebookEdit"].map(Into::into));
            "dontAsk"
        }
        // The user's own settings may allow any command, so the shell is not offered at all.
        _ => {
            command.args(["--tools", "Read,Grep,Glob"]);
            "dontAsk"
        }
    };
    command.args(["--permission-mode", mode]);
    command.arg("--allowedTools").args(allow).arg("--disallowedTools").args(deny);
}
