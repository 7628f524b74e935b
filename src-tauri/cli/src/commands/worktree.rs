//! `autodev worktree`

use std::process::ExitCode;

use autodev_core::Result;
use autodev_core::api::worktree::{self, NewWorktree};

use crate::{Context, output, wording};

#[derive(clap::Args)]
pub struct Args {
    /// The end of the new folder's name, such as fix-login
    name: String,
}

pub fn run(context: &Context, Args { name }: Args) -> Result<ExitCode> {
    let made = worktree::create(&context.project_as_user()?, NewWorktree { name })?;
    context.show(&made, |made| {
        output::line(wording::inline(&made.path));
        eprintln!(
            "That is a trusted worktree on {}, with a copy of the config, the team and the memory.\n\
             Start a run there with `autodev run \"GOAL\"`; `autodev land` there brings its work back.",
            made.branch
        );
    });
    Ok(ExitCode::SUCCESS)
}
