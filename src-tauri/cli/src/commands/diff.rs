//! `autodev diff`

use std::io::{BufWriter, IsTerminal, Write};
use std::ops::ControlFlow;
use std::process::ExitCode;

use autodev_core::Result;
use autodev_core::api::Project;
use autodev_core::api::changes::{self, Diff, DiffQuery, FileChange};
use console::{Style, style};

use crate::{Context, changed, output, wording};

#[derive(clap::Args)]
pub struct Args {
    /// Show what changed in this checkpoint, such as one turn's work, in place of the whole run
    id: Option<String>,
    /// Compare from this checkpoint: to ID, or to the files as they are
    #[arg(long, value_name = "ID")]
    from: Option<String>,
    /// List the files and leave out their lines
    #[arg(long)]
    stat: bool,
}

pub fn run(context: &Context, Args { id, from, stat }: Args) -> Result<ExitCode> {
    let project = context.project()?;
    let query = match (from, id) {
        (Some(from), to) => DiffQuery::Range { from, to },
        (None, Some(id)) => DiffQuery::Checkpoint { id },
        (None, None) => DiffQuery::Run,
    };
    let diff = changes::diff(&project, query)?;
    if context.json {
        print_json(&project, &diff, stat)?;
    } else if diff.files.is_empty() {
        eprintln!("No file changed.");
    } else if stat {
        output::table(
            &["STATUS", "LINES", "FILE"],
            &diff.files.iter().map(row).collect::<Vec<_>>(),
        );
        output::line(changed::stat(&diff.stat));
    } else {
        print_patch(&project, &diff)?;
    }
    let flagged =
        diff.files.iter().filter_map(|file| Some((&file.path, "would land", file.flag.as_ref()?)));
    for (path, fate, why) in
        flagged.chain(diff.not_landing.iter().map(|it| (&it.path, "does not land", &it.reason)))
    {
        output::warning(&wording::inline(&format!("{path} {fate}: {why}.")));
    }
    Ok(ExitCode::SUCCESS)
}

fn row(file: &FileChange) -> Vec<String> {
    let tag = if file.is_test { style(" (test)").yellow().to_string() } else { String::new() };
    vec![file.status.label().to_owned(), file.amount(), wording::inline(&file.path) + &tag]
}

fn print_json(project: &Project, diff: &Diff, stat: bool) -> Result<()> {
    let mut json = serde_json::json!(diff);
    if !stat {
        let mut patch = Vec::new();
        changes::stream(project, diff, &mut |line| {
            patch.extend(line);
            ControlFlow::Continue(())
        })?;
        json["patch"] = String::from_utf8_lossy(&patch).into();
    }
    output::json(&json);
    Ok(())
}

/// A pipe gets the exact bytes, so that `git apply` can take them. A terminal gets safe text.
fn print_patch(project: &Project, diff: &Diff) -> Result<()> {
    let terminal = std::io::stdout().is_terminal();
    let (mut out, mut in_hunks) = (BufWriter::new(std::io::stdout()), false);
    changes::stream(project, diff, &mut |line| {
        let written = match terminal {
            true => out.write_all(coloured(line, &mut in_hunks).as_bytes()),
            false => out.write_all(line),
        };
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    drop(out);
    for file in diff.files.iter().filter(|file| file.too_large) {
        output::warning(&format!(
            "{} is not shown: {}.",
            wording::inline(&file.path),
            file.amount()
        ));
    }
    Ok(())
}

fn coloured(line: &[u8], in_hunks: &mut bool) -> String {
    *in_hunks = line.starts_with(b"@@") || *in_hunks && !line.starts_with(b"diff --git ");
    let style = match line.first() {
        _ if !*in_hunks => Style::new().bold(),
        Some(b'@') => Style::new().cyan(),
        Some(b'+') => Style::new().green(),
        Some(b'-') => Style::new().red(),
        _ => Style::new(),
    };
    style.apply_to(output::plain(&String::from_utf8_lossy(line))).to_string()
}
