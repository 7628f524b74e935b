//! `autodev checkpoints`

use std::process::ExitCode;

use autodev_core::Result;
use autodev_core::api::checkpoints::{self, Checkpoint, CheckpointKind};
use console::style;

use crate::{Context, changed, output, wording};

pub fn run(context: &Context) -> Result<ExitCode> {
    let listed = checkpoints::list(&context.project()?, ())?;
    context.show(&listed.checkpoints, |checkpoints| {
        if checkpoints.is_empty() {
            output::line(
                "There are no checkpoints. A run takes them, and so does `autodev checkpoint`.",
            );
        } else {
            let rows: Vec<_> = checkpoints.iter().map(row).collect();
            output::table(&["ID", "TIME", "BY", "CHANGES", "LABEL"], &rows);
        }
    });
    if let Some(interrupted) = listed.undo.and_then(|undo| undo.interrupted) {
        output::warning(&interrupted);
    }
    Ok(ExitCode::SUCCESS)
}

fn row(checkpoint: &Checkpoint) -> Vec<String> {
    let label = style(wording::inline(&checkpoint.label));
    let label = if checkpoint.kind == CheckpointKind::Labelled { label.bold() } else { label };
    vec![
        style(wording::inline(&checkpoint.id)).yellow().to_string(),
        wording::time(checkpoint.ts),
        wording::inline(checkpoint.author.as_deref().unwrap_or_default()),
        if checkpoint.stat.files > 0 { changed::stat(&checkpoint.stat) } else { String::new() },
        label.to_string(),
    ]
}
