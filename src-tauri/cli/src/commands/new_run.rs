//! `autodev new-run`

use std::process::ExitCode;

use autodev_core::Result;
use autodev_core::api::runs::{self, NewRunRequest};

use crate::{Context, output};

#[derive(clap::Args)]
pub struct Args {
    /// Leave memory.md as it is, for the next run
    #[arg(long)]
    keep_memory: bool,
}

pub fn run(context: &Context, Args { keep_memory }: Args) -> Result<ExitCode> {
    let request = NewRunRequest { keep_memory: Some(keep_memory) };
    let new_run = runs::new_run(&context.project_as_user()?, request)?;
    new_run.warnings.iter().for_each(|warning| output::warning(warning));
    context.show(&new_run, |new_run| {
        output::line(format_args!("The last run is kept in {}", output::plain(&new_run.archive)));
        let emptied = if keep_memory { "The goal is" } else { "The goal and the memory are" };
        output::line(format_args!("{emptied} empty. Begin with `autodev run \"...\"`."));
    });
    Ok(ExitCode::SUCCESS)
}
