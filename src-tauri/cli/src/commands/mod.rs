//! One file for each command: its `Args`, and a `run` that adapts the api to a terminal.

mod internal;

use std::process::ExitCode;

use autodev_core::Result;

use crate::Context;

#[derive(clap::Subcommand)]
pub enum Command {
    #[command(hide = true, subcommand)]
    Internal(internal::Args),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        match self {
            Self::Internal(args) => internal::run(context, args),
        }
    }
}
