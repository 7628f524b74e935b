//! One file for each command: its `Args`, and a `run` that adapts the api to a terminal.

mod internal;
mod logs;
mod new_run;
mod send;
mod thread;
mod trust;
mod workspaces;

use std::process::ExitCode;

use autodev_core::Result;

use crate::Context;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show the posts of the team and your messages
    Thread(thread::Args),
    /// Show what AutoDev did, and why
    Logs(logs::Args),
    /// Put this run away, and begin again with an empty goal
    NewRun(new_run::Args),
    /// List the projects on this machine
    Workspaces(workspaces::Args),
    /// Allow AutoDev to run things in this folder, after seeing what would run
    Trust(trust::Args),
    /// Send the team a message, which is added to the goal
    Send(send::Args),
    #[command(hide = true, subcommand)]
    Internal(internal::Args),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        match self {
            Self::Thread(args) => thread::run(context, args),
            Self::Logs(args) => logs::run(context, args),
            Self::NewRun(args) => new_run::run(context, args),
            Self::Workspaces(args) => workspaces::run(context, args),
            Self::Trust(args) => trust::run(context, args),
            Self::Send(args) => send::run(context, args),
            Self::Internal(args) => internal::run(context, args),
        }
    }
}
