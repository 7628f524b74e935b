//! `autodev task pr`, and `task add` of issues.

use std::process::ExitCode;

use autodev_core::Result;
use autodev_core::api::forge::{self, NewIssueTasks, PublishTasks};
use autodev_core::model::text::counted;
use console::style;

use crate::commands::pr;
use crate::{Context, output, wording};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "ID", required_unless_present = "all")]
    ids: Vec<String>,
    /// Every task that is complete and verified
    #[arg(long, conflicts_with = "ids")]
    all: bool,
    /// Make each a draft, even if it is verified with no doubts
    #[arg(long)]
    draft: bool,
    /// Show what would be pushed and said, and change nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(context: &Context, Args { ids, draft, dry_run, .. }: Args) -> Result<ExitCode> {
    let project = pr::project(context)?;
    let ids = super::full_ids(&project, &ids)?;
    let request = PublishTasks { ids, draft, dry_run, ..PublishTasks::default() };
    let tasks = forge::publish_tasks(&project, request)?;
    context.show(&tasks, |tasks| {
        if tasks.is_empty() {
            output::line("No task is complete. `autodev tasks` shows where they stand.");
        }
        for task in tasks {
            let (mark, title) = (wording::mark(task.error.is_none()), wording::inline(&task.title));
            output::line(format_args!("{mark} {}  {title}", style(&task.id).bold()));
            task.preview.iter().for_each(pr::print_preview);
            task.published.iter().for_each(pr::print_published);
            task.error.iter().for_each(output::error);
        }
    });
    Ok(if tasks.iter().all(|it| it.error.is_none()) {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

/// The snapshots go to stderr, so that stdout has only the ids, as after any `task add`.
pub fn add_issues(context: &Context, request: NewIssueTasks) -> Result<ExitCode> {
    let (project, one) = (pr::project(context)?, request.label.is_none());
    let taken = forge::add_issues(&project, request)?;
    for issue in &taken.issues {
        eprintln!("{}\n", output::plain(&issue.text));
        pr::warn_if_closed(issue);
    }
    if !taken.known.is_empty() {
        eprintln!("Left out {} that the backlog already has.", counted(taken.known.len(), "issue"));
    } else if taken.added.is_empty() {
        eprintln!("No open issue has that label.");
    }
    match taken.added.iter().chain(&taken.known).next() {
        Some(id) if one => super::list::print_one(context, &project, id, |row| row.id.clone()),
        _ => super::list::print_some(context, &project, &taken.added, |rows| {
            rows.iter().for_each(|row| output::line(&row.id));
        }),
    }
}
