//! `autodev workspaces`

use std::path::PathBuf;
use std::process::ExitCode;

use autodev_core::Result;
use autodev_core::api::workspaces::{self, WorkspacePath, WorkspaceSummary};
use autodev_core::model::text;
use console::style;

use crate::{Context, output, wording};

#[derive(clap::Args)]
pub struct Args {
    /// Make the list again from the state folders
    #[arg(long)]
    rebuild: bool,
    /// Take this project off the list; its files and its state stay
    #[arg(long, value_name = "DIR", conflicts_with = "rebuild")]
    forget: Option<PathBuf>,
}

pub fn run(context: &Context, Args { rebuild, forget }: Args) -> Result<ExitCode> {
    if let Some(path) = forget {
        context.refuse_agents()?;
        workspaces::forget(WorkspacePath { path })?;
    }
    let mut listed = if rebuild { workspaces::rebuild(()) } else { workspaces::list(()) }?;
    // The table puts first what needs the user, and a JSON list is always oldest first.
    if context.json {
        listed.sort_by_key(|workspace| workspace.updated_at);
    }
    context.show(&listed, |listed| {
        if listed.is_empty() {
            output::line("No project is listed. One is added when it is first started.");
            if !rebuild {
                output::line("`autodev workspaces --rebuild` looks for those that were lost.");
            }
        } else {
            let rows: Vec<_> = listed.iter().map(row).collect();
            output::table(&["NAME", "STATUS", "TURNS", "SPEND", "UPDATED", "FOLDER"], &rows);
        }
    });
    Ok(ExitCode::SUCCESS)
}

fn row(workspace: &WorkspaceSummary) -> Vec<String> {
    let mut status = match workspace.missing {
        true => style("missing").dim().to_string(),
        false => wording::status(workspace.status),
    };
    if workspace.open_notices > 0 {
        status += &format!(", {}", text::counted(workspace.open_notices, "notice"));
    }
    if let Some(backlog) = workspace.backlog.as_ref().filter(|backlog| backlog.is_open()) {
        status += &format!("; tasks: {}", wording::status(backlog.status));
    }
    vec![
        wording::inline(&workspace.name),
        status,
        workspace.turns.to_string(),
        wording::cost(&workspace.spend),
        wording::time(workspace.updated_at),
        wording::inline(&workspace.path),
    ]
}
