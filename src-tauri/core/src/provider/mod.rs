//! Runs one turn on an agent CLI, and gives its activity and one typed outcome.
//!
//! Each vendor is a command line and a [`dialogue::Dialogue`] that does no I/O.
//! Nothing outside this folder knows a vendor.

mod acp;
mod activity;
mod allowance;
mod browser;
mod claude;
mod codex;
mod command;
mod complaints;
mod dialogue;
mod failure;
mod files;
#[cfg(test)]
mod fixture;
mod lines;
mod locate;
mod mcp;
mod mcp_server;
mod needs;
mod payer;
mod probe;
mod process;
mod remedy;
mod user_settings;
mod vendor;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

pub use browser::require_browser;
pub use files::{
    CLI_FILES, HOOK_FOLDERS, INSTRUCTION_FILES, instructs_a_cli, is_instruction_file,
    project_settings,
};
pub use mcp::MCP_JSON;
pub use needs::{
    INSIDE, NESTS, Needs, TELEMETRY, has_own_sandbox, names_a_login_folder, needs,
    own_sandbox_trial, with_new_login,
};
pub use payer::payer;
pub use probe::probe;
pub use remedy::remedy;
pub use vendor::{VENDORS, Vendor, check_providers};

use crate::model::{
    Error, Outcome, OwnProviderKind, Participant, QuotaWindow, Result, Session, Settings, Usage,
};
use crate::sys::keeper::Keeper;
use dialogue::Dialogue;
use vendor::Protocol;

/// One turn, as a provider needs to know it.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub provider: &'a str,
    pub settings: &'a Settings,
    /// Its `access` is `Read` in an audit turn.
    pub participant: &'a Participant,
    pub root: &'a Path,
    pub state_dir: &'a Path,
    pub browser_profile: &'a Path,
    pub mcp_config: &'a Path,
    /// Never starts with a user's text, which a CLI would run if it began with a slash.
    pub prompt: &'a str,
    pub session: Option<&'a Session>,
    pub images: &'a [String],
    /// What is left of the run's ceiling.
    pub budget_usd: Option<f64>,
    /// AutoDev's own variables, for the agent and for its MCP server.
    pub env: &'a [(String, OsString)],
    /// Fits the rest of the CLI's variables to the checkout that it works in.
    pub fit_environment: &'a dyn Fn(&mut Command),
}

impl<'a> Call<'a> {
    fn model(&self) -> Option<&'a str> {
        if self.is_fallback() { None } else { self.participant.model.as_deref() }
    }

    fn effort(&self) -> Option<&'a str> {
        if self.is_fallback() { None } else { self.participant.effort.as_deref() }
    }

    /// One vendor's names for models and efforts mean nothing to another.
    fn is_fallback(&self) -> bool {
        self.participant.provider.as_ref().is_some_and(|own| own != self.provider)
    }

    fn attachments(&self) -> PathBuf {
        self.state_dir.join("attachments")
    }

    /// The images that still exist: a removed one must not fail every turn.
    fn images(&self) -> impl Iterator<Item = &'a str> {
        self.images.iter().map(String::as_str).filter(|path| Path::new(path).is_file())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Progress {
    Activity(String),
    /// The turn so far.
    Usage(Usage),
    Session(Session),
    Warning(String),
    /// What a command of the agent's said when it could not find, write or reach something.
    Complaint(String),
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
    if call.session.is_some_and(|session| session.id.is_empty() || session.id.starts_with('-')) {
        let message = "The stored session id is not valid.".into();
        return Ok(Outcome::SessionLost { message }.into());
    }
    let ready = resolve(call.provider, call.settings, call.root)
        .and_then(|found| browser::prepare(call, progress).map(|()| found));
    let (protocol, mut command) = match ready {
        Ok(found) => found,
        Err(Error { message, hint, .. }) => {
            return Ok(Outcome::Unusable { message, fix: hint }.into());
        }
    };
    (call.fit_environment)(&mut command);
    command.current_dir(call.root).envs(call.env.iter().cloned());
    let dialogue: Box<dyn Dialogue> = match protocol {
        Protocol::Plain => Box::new(command::Plain::new(call)),
        Protocol::Claude => return claude::run(call, &command, keeper, progress),
        Protocol::Codex => Box::new(codex::prepare(call, &mut command)),
        Protocol::Acp(profile) => Box::new(acp::prepare(call, profile, &mut command)?),
    };
    process::converse(&command, dialogue, keeper, progress)
}

/// Fails, with the way to fix it, if the provider is unknown or its program is missing.
pub fn require_program(provider: &str, settings: &Settings, root: &Path) -> Result<()> {
    resolve(provider, settings, root).map(drop)
}

/// A provider of the project's own wins over a built-in one of the same id.
fn resolve(id: &str, settings: &Settings, root: &Path) -> Result<(Protocol, Command)> {
    let Some(own) = settings.providers.get(id) else {
        let vendor = Vendor::named(id)?;
        return Ok((vendor.protocol, locate::vendor(vendor)?));
    };
    let protocol = match own.kind {
        OwnProviderKind::Command => Protocol::Plain,
        OwnProviderKind::Acp => Protocol::Acp(&acp::profile::OWN),
    };
    Ok((protocol, locate::own(id, &own.command, root)?))
}

/// Whether the provider is handed the MCP server. One that is not calls `autodev tool`.
pub fn has_mcp(provider: &str, settings: &Settings) -> bool {
    !is_plain_command(provider, settings)
}

fn is_plain_command(provider: &str, settings: &Settings) -> bool {
    settings.providers.get(provider).is_some_and(|own| own.kind == OwnProviderKind::Command)
}
