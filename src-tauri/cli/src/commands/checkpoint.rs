//! `autodev checkpoint`

use std::process::ExitCode;

use autodev_core::Result;
use autodev_core::api::checkpoints::{self, NewCheckpoint};

use crate::{Context, changed, output, wording};

#[derive(clap::Args)]
pub struct Args {
    /// A name for it, which `restore` and `diff` take in place of its id
    label: Option<String>,
}

pub fn run(context: &Context, Args { label }: Args) -> Result<ExitCode> {
    let project = context.project_as_user()?;
    let taken = changed::with_progress(|progress| {
        checkpoints::create(&project, NewCheckpoint { label }, progress)
    })?;
    context.show(&taken, |taken| {
        output::line(format_args!(
            "Checkpoint {}: {}",
            taken.checkpoint.id,
            wording::inline(&taken.checkpoint.label)
        ));
    });
    for file in &taken.left_out {
        output::warning(&format!(
            "It does not hold {}: {}.",
            wording::inline(&file.path),
            file.reason
        ));
    }
    Ok(ExitCode::SUCCESS)
}
