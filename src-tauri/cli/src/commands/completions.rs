//! `autodev completions`, and `autodev man` for those who package AutoDev.

use std::process::ExitCode;

use autodev_core::Result;
use clap_complete::Shell;

use crate::{manual, output};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  autodev completions bash >> ~/.bash_completion
  autodev completions fish > ~/.config/fish/completions/autodev.fish")]
pub struct Args {
    /// The shell that will read the script
    shell: Shell,
}

pub fn run(Args { shell }: Args) -> Result<ExitCode> {
    // The generators offer hidden commands too, so they get a program without any.
    let whole = crate::command();
    let visible = whole.get_subcommands().filter(|command| !command.is_hide_set());
    let mut public = clap::Command::new("autodev")
        .version(env!("CARGO_PKG_VERSION"))
        .args(whole.get_arguments())
        .subcommands(visible);
    print(|script| {
        clap_complete::generate(shell, &mut public, "autodev", script);
        Ok(())
    })
}

pub fn man() -> Result<ExitCode> {
    print(|page| manual::man(&crate::command(), page))
}

fn print(generate: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> Result<ExitCode> {
    let mut text = Vec::new();
    generate(&mut text)?;
    output::line(String::from_utf8_lossy(&text).trim_end());
    Ok(ExitCode::SUCCESS)
}
