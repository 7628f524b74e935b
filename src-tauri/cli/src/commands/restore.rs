//! `autodev restore`

use std::io;
use std::process::ExitCode;

use autodev_core::api::Project;
use autodev_core::api::checkpoints::{self, Restore, RestoreTarget};
use autodev_core::model::text;
use autodev_core::{Error, Result};
use console::style;

use crate::{Context, changed, output, wording};

#[derive(clap::Args)]
pub struct Args {
    /// The checkpoint's id or label; without one, pick from a list
    id: Option<String>,
    /// Show what would be written, deleted and kept, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Bring back the files as they were before the last restore
    #[arg(long, conflicts_with = "id")]
    undo: bool,
}

pub fn run(context: &Context, Args { id, dry_run, undo }: Args) -> Result<ExitCode> {
    let project = if dry_run { context.project() } else { context.project_as_user() }?;
    let target = match id {
        Some(id) => RestoreTarget::Checkpoint { id },
        None if undo => RestoreTarget::Undo,
        None => match pick(context, &project)? {
            Some(id) => RestoreTarget::Checkpoint { id },
            None => return Ok(ExitCode::SUCCESS),
        },
    };
    // An undo asks nothing, since it can be undone in turn.
    let asks = !context.yes && !undo;
    let mut shown = None;
    if dry_run || asks {
        let preview = checkpoints::preview(&project, target.clone())?;
        if dry_run || !context.json {
            context.show(&preview, |preview| {
                print_files(preview, ["write", "delete", "keep"]);
                output::line(outcome(preview, "Restoring", ["to write", "to delete", "to keep"]));
            });
        }
        if dry_run
            || !is_idle(&preview) && !context.confirm("Restore it? You can undo this.", false)?
        {
            return Ok(ExitCode::SUCCESS);
        }
        shown = Some(preview.shown());
    }
    let request = checkpoints::RestoreRequest { target, shown };
    let done =
        changed::with_progress(|progress| checkpoints::restore(&project, request, progress))?;
    context.show(&done, |done| print_done(done, asks));
    done.warnings.iter().for_each(|warning| output::warning(warning));
    Ok(ExitCode::SUCCESS)
}

/// The id that the user picks from a list, unless they leave it.
fn pick(context: &Context, project: &Project) -> Result<Option<String>> {
    let mut listed = checkpoints::list(project, ())?.checkpoints;
    if listed.is_empty() {
        return Err(Error::not_found(
            "There are no checkpoints.",
            "A run takes them, and so does `autodev checkpoint`.",
        ));
    }
    if !context.interactive() {
        return Err(Error::invalid(
            "No checkpoint was named, and there is no terminal on which to pick one.",
            "Give an id from `autodev checkpoints`, or `--undo`.",
        ));
    }
    listed.reverse();
    let items = listed.iter().map(|checkpoint| {
        let label = text::headline(&checkpoint.label, 48);
        wording::inline(&format!("{}  {}  {label}", checkpoint.id, wording::time(checkpoint.ts)))
    });
    let _ = ctrlc::set_handler(|| interrupted());
    let list = dialoguer::Select::new().with_prompt("Restore which checkpoint? (Esc for none)");
    match list.items(items).default(0).max_length(15).interact_opt().map_err(io::Error::from) {
        // Ctrl-C also fails the read, and an error cut short by the exit would leave its colour on.
        Err(error) if error.kind() == io::ErrorKind::Interrupted => interrupted(),
        picked => Ok(picked?.map(|index| listed.swap_remove(index).id)),
    }
}

/// The list hides the cursor, and Ctrl-C would leave it so.
fn interrupted() -> ! {
    let _ = console::Term::stderr().show_cursor();
    std::process::exit(130)
}

fn is_idle(restore: &Restore) -> bool {
    restore.written.is_empty() && restore.deleted.is_empty()
}

fn print_files(restore: &Restore, [write, delete, keep]: [&str; 3]) {
    for path in &restore.written {
        output::line(format_args!("  {:<8}{}", style(write).green(), wording::inline(path)));
    }
    for path in &restore.deleted {
        output::line(format_args!("  {:<8}{}", style(delete).red(), wording::inline(path)));
    }
    for file in &restore.kept {
        let (path, why) = (wording::inline(&file.path), wording::inline(&file.reason));
        output::line(format_args!(
            "  {:<8}{path} {}",
            style(keep).yellow(),
            style(format!("({why})")).dim()
        ));
    }
}

fn outcome(restore: &Restore, verb: &str, [write, delete, keep]: [&str; 3]) -> String {
    let name =
        wording::inline(&format!("checkpoint {} ({})", restore.target.id, restore.target.label));
    if is_idle(restore) {
        return format!("There is nothing to write or delete for {name}.");
    }
    let (written, deleted) = (text::counted(restore.written.len(), "file"), restore.deleted.len());
    format!("{verb} {name}: {written} {write}, {deleted} {delete}, {} {keep}.", restore.kept.len())
}

fn print_done(done: &Restore, previewed: bool) {
    if previewed && is_idle(done) {
        return;
    }
    if !previewed {
        print_files(done, ["wrote", "deleted", "kept"]);
    }
    output::line(outcome(done, "Restored", ["written", "deleted", "kept"]));
    if let Some(commit) = &done.commit {
        output::line(format_args!("It is committed on the run's branch as {commit:.8}."));
    }
    if let Some(safety) = &done.safety {
        output::line(format_args!(
            "`autodev restore --undo` takes it back, to checkpoint {safety}."
        ));
    }
}
