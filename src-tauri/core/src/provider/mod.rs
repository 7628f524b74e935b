//! Runs one turn on an agent CLI, and gives its activity and one typed outcome.
//!
//! Each vendor is a command line and a [`dialogue::Dialogue`] that does no I/O.
//! Nothing outside this folder knows a vendor.

mod command;
mod dialogue;
mod lines;
mod process;

use std::ffi::OsString;
use std::path::Path;

use crate::model::{
    Outcome, OwnProviderKind, Participant, QuotaWindow, Result, Session, Settings, Usage,
};
use crate::sys::keeper::Keeper;

/// `.autodev/mcp.json`. It may be committed, so the program's path comes from the environment.
pub const MCP_JSON: &str = r#"{
  "mcpServers": {
    "autodev": {
      "command": "${AUTODEV_BIN:-autodev}",
      "args": ["mcp"],
      "alwaysLoad": true
    }
  }
}
"#;

/// One turn, as a provider needs to know it.
pub struct Call<'a> {
    pub provider: &'a str,
    pub settings: &'a Settings,
    /// Its `access` is `Read` in an audit turn.
    pub participant: &'a Participant,
    pub root: &'a Path,
    pub state_dir: &'a Path,
    pub mcp_config: &'a Path,
    /// Never starts with a user's text, which a CLI would run if it began with a slash.
    pub prompt: &'a str,
    pub session: Option<&'a Session>,
    pub images: &'a [String],
    /// What is left of the run's ceiling.
    pub budget_usd: Option<f64>,
    /// AutoDev's own variables, for the agent and for its MCP server.
    pub env: &'a [(String, OsString)],
}

#[derive(Clone, Debug, PartialEq)]
pub enum Progress {
    Activity(String),
    /// The turn so far.
    Usage(Usage),
    Session(Session),
    Warning(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finished {
    pub outcome: Outcome,
    /// `None` when nothing was reported.
    pub usage: Option<Usage>,
    pub session: Option<Session>,
    pub quota: Vec<QuotaWindow>,
}

impl From<Outcome> for Finished {
    fn from(outcome: Outcome) -> Self {
        Self { outcome, usage: None, session: None, quota: Vec::new() }
    }
}

/// Runs the turn, and returns once every process of it is gone. Cutting `keeper` ends it early.
pub fn run(call: &Call, keeper: &Keeper, progress: &mut dyn FnMut(Progress)) -> Result<Finished> {
    match call.settings.providers.get(call.provider) {
        Some(own) if own.kind == OwnProviderKind::Command => {
            let mut command = match process::own(call, &own.command) {
                Ok(command) => command,
                Err(unusable) => return Ok(unusable.into()),
            };
            command.current_dir(call.root).envs(call.env.iter().cloned());
            process::converse(&command, Box::new(command::Plain::new(call)), keeper, progress)
        }
        _ => Ok(Outcome::Unusable {
            message: format!("There is no provider `{}`.", call.provider),
            mend: "Name one that `autodev providers` lists, or add it to `providers` in \
                   .autodev/config.json."
                .into(),
        }
        .into()),
    }
}

/// Whether the provider has sessions, and so remembers earlier turns.
pub fn remembers(provider: &str, settings: &Settings) -> bool {
    !is_plain_command(provider, settings)
}

/// Whether the provider is handed the MCP server. One that is not calls `autodev tool`.
pub fn has_mcp(provider: &str, settings: &Settings) -> bool {
    !is_plain_command(provider, settings)
}

fn is_plain_command(provider: &str, settings: &Settings) -> bool {
    settings.providers.get(provider).is_some_and(|own| own.kind == OwnProviderKind::Command)
}
