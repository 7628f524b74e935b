//! The processes that AutoDev starts for itself. They are no part of the public command line.

use std::ffi::OsString;
use std::process::ExitCode;

use autodev_core::{Result, process};

use crate::Context;

#[derive(clap::Subcommand)]
pub enum Args {
    Keep {
        #[arg(last = true)]
        argv: Vec<OsString>,
    },
}

pub fn run(_context: &Context, args: Args) -> Result<ExitCode> {
    match args {
        Args::Keep { argv } => std::process::exit(process::keep(&argv).unwrap_or_else(|cause| {
            eprintln!("autodev: {cause}");
            127
        })),
    }
}
