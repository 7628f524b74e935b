//! The processes that AutoDev starts for itself. They are no part of the public command line.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use autodev_core::api::Project;
use autodev_core::{Result, process};

use crate::{Context, serve};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Args {
    Supervise {
        project: PathBuf,
    },
    Daemon {
        project: PathBuf,
    },
    SuperviseBacklog {
        project: PathBuf,
    },
    Backlog {
        project: PathBuf,
    },
    Forge {
        project: PathBuf,
    },
    Sweep {
        project: PathBuf,
    },
    Serve {
        #[command(flatten)]
        reach: serve::Reach,
        project: Option<PathBuf>,
    },
    Within {
        #[arg(id = "within")]
        folder: PathBuf,
        /// A tool that the MCP server which it starts is not to offer.
        #[arg(long)]
        without: Option<String>,
        #[arg(last = true, required = true)]
        argv: Vec<OsString>,
    },
    #[cfg(unix)]
    Proxy,
    #[cfg(unix)]
    Bridge {
        #[arg(id = "sockets")]
        folder: PathBuf,
        ports: Vec<u16>,
        #[arg(last = true)]
        argv: Vec<OsString>,
    },
    #[cfg(target_os = "linux")]
    Layers {
        folders: Vec<OsString>,
        #[arg(last = true)]
        argv: Vec<OsString>,
    },
    GoTest {
        #[arg(last = true)]
        argv: Vec<OsString>,
    },
    Keep {
        #[arg(last = true)]
        argv: Vec<OsString>,
    },
}

pub fn run(context: &Context, args: Args) -> Result<ExitCode> {
    // Their stderr is the project's `daemon.log`, or `serve.log`.
    let log = crate::log::to_stderr;
    match args {
        Args::Supervise { project } => {
            log();
            process::supervise(&project)?;
        }
        Args::Daemon { project } => {
            log();
            process::daemon(&project)?;
        }
        Args::SuperviseBacklog { project } => {
            log();
            process::supervise_backlog(&project)?;
        }
        Args::Backlog { project } => {
            log();
            process::backlog_daemon(&project)?;
        }
        Args::Forge { project } => {
            log();
            autodev_core::api::forge::work_in_background(&project)?;
        }
        Args::Sweep { project } => {
            log();
            process::sweep(&project)?;
        }
        Args::Serve { reach, project } => {
            log();
            process::leave_terminal();
            let project = project.as_deref().map(Project::open).transpose()?;
            serve::run(project.as_ref(), reach, context.ui, || {})?;
        }
        Args::Within { folder, without, argv } => {
            let mut command = std::process::Command::new(&argv[0]);
            command.args(&argv[1..]).current_dir(folder);
            let status = match without {
                Some(tool) => crate::withheld_tool::run(command, tool)?,
                None => command.status()?,
            };
            std::process::exit(status.code().unwrap_or(1));
        }
        #[cfg(target_os = "linux")]
        Args::Layers { folders, argv } => {
            if let Err(cause) = process::mount_and_run(&folders, &argv) {
                eprintln!("autodev layers: {cause}");
            }
            return Ok(ExitCode::FAILURE);
        }
        #[cfg(unix)]
        Args::Proxy => crate::proxy::run()?,
        #[cfg(unix)]
        Args::Bridge { folder, ports, argv } => {
            exit_as(crate::proxy::bridge::run(&folder, &ports, &argv))
        }
        Args::GoTest { argv } => exit_as(process::go_test(&argv)),
        Args::Keep { argv } => exit_as(process::keep(&argv)),
    }
    Ok(ExitCode::SUCCESS)
}

/// Ends with the code of a program that was run, or as a shell does if it could not be.
fn exit_as(ran: std::io::Result<i32>) -> ! {
    std::process::exit(ran.unwrap_or_else(|cause| {
        eprintln!("autodev: {cause}");
        127
    }))
}
