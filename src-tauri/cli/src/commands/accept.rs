//! `autodev accept`.

use std::process::ExitCode;

use autodev_core::Result;
use autodev_core::api::held::{self, ShownEdits};

use crate::{Context, output};

#[derive(clap::Args)]
pub struct Args {
    /// Undo the edits instead: each file goes back to what is in force
    #[arg(long)]
    discard: bool,
    /// Only show the edits
    #[arg(long, conflicts_with = "discard")]
    dry_run: bool,
}

pub fn run(context: &Context, Args { discard, dry_run }: Args) -> Result<ExitCode> {
    let project = if dry_run { context.project() } else { context.project_as_user() }?;
    let edits = held::list(&project, ())?;
    context.show(&edits, |edits| {
        edits.iter().for_each(|edit| output::patch(&edit.diff));
        if edits.is_empty() {
            output::line("No edit is held.");
        }
    });
    if dry_run || edits.is_empty() {
        return Ok(ExitCode::SUCCESS);
    }
    let files = edits.iter().map(|edit| edit.file.as_str()).collect::<Vec<_>>().join(", ");
    let verb = if discard { "Discard" } else { "Accept" };
    if !context.confirm(&format!("{verb} these edits of {files}?"), false)? {
        return Ok(ExitCode::FAILURE);
    }
    let decide = if discard { held::discard } else { held::accept };
    decide(&project, ShownEdits { edits })?;
    if !context.json {
        output::line(match discard {
            true => "Discarded. The files say what is in force again.",
            false => "Accepted. The edits are in force from the next turn on.",
        });
    }
    Ok(ExitCode::SUCCESS)
}
