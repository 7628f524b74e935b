//! The processes that AutoDev starts for itself. They are no part of the public command line.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use autodev_core::{Result, process};

use crate::Context;

#[derive(clap::Subcommand)]
pub enum Args {
    Supervise {
        project: PathBuf,
    },
    Daemon {
        project: PathBuf,
    },
    Keep {
        #[arg(last = true)]
        argv: Vec<OsString>,
    },
}

pub fn run(_context: &Context, args: Args) -> Result<ExitCode> {
    // Their stderr is the project's `daemon.log`.
    let log = || tracing_subscriber::fmt().with_writer(std::io::stderr).with_target(false).init();
    match args {
        Args::Supervise { project } => {
            log();
            process::supervise(&project)?;
        }
        Args::Daemon { project } => {
            log();
            process::daemon(&project)?;
        }
        Args::Keep { argv } => std::process::exit(process::keep(&argv).unwrap_or_else(|cause| {
            eprintln!("autodev: {cause}");
            127
        })),
    }
    Ok(ExitCode::SUCCESS)
}
