//! The `autodev` command line, with the MCP server and the phone server.

mod changed;
mod commands;
mod context;
mod editor;
mod help;
mod listing;
mod live;
mod log;
mod manual;
mod output;
#[cfg(unix)]
mod proxy;
mod serve;
mod status_text;
mod withheld_tool;
mod wording;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};
use include_dir::Dir;

use context::Context;

/// A team of agent CLIs works on your repository overnight, and proves what it finished.
#[derive(Parser)]
#[command(name = "autodev", version, max_term_width = 100)]
struct Cli {
    /// Act on the project of this folder
    #[arg(short = 'C', global = true, value_name = "DIR", help_heading = "Global options")]
    folder: Option<PathBuf>,
    /// Act on the run of this task of the backlog
    #[arg(long, global = true, value_name = "ID", help_heading = "Global options")]
    task: Option<String>,
    /// Answer yes to every question
    #[arg(long, short, global = true, help_heading = "Global options")]
    yes: bool,
    /// Print the result as JSON
    #[arg(long, global = true, help_heading = "Global options")]
    json: bool,
    #[command(subcommand)]
    command: commands::Command,
}

fn command() -> clap::Command {
    help::arranged(Cli::command())
}

/// Runs the command line. `ui` is the built web app, which `autodev serve` hands to phones.
pub fn main(ui: &'static Dir<'static>) -> ExitCode {
    let Cli { folder, task, yes, json, command } =
        Cli::from_arg_matches(&command().get_matches()).unwrap_or_else(|usage| usage.exit());
    if log::is_detailed() {
        log::to_stderr();
    }
    command.run(&Context { folder, task, yes, json, ui }).unwrap_or_else(|error| {
        output::error(&error);
        ExitCode::FAILURE
    })
}
