//! `autodev task edit`, `move`, `retry`, `drop`, `send` and `forget`

use std::process::ExitCode;

use autodev_core::Result;
use autodev_core::api::backlog::{self, RetryTask, TaskEdit, TaskId, TaskMove, TaskRow};
use autodev_core::api::send_all;

use super::list::{print_one, print_some};
use crate::commands::send;
use crate::{Context, editor, output, wording};

#[derive(clap::Args)]
pub struct EditArgs {
    id: String,
    /// The new text; `-` reads it from stdin. With no other change, your editor opens
    #[arg(allow_hyphen_values = true, value_parser = send::not_a_flag)]
    text: Option<String>,
    /// The tasks that it builds on, in place of those it had; may be given several times
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    after: Option<Vec<String>>,
    /// Let it come after no task
    #[arg(long, conflicts_with = "after")]
    no_after: bool,
    /// Its criteria, in place of those it had; may be given several times
    #[arg(long, value_name = "TEXT")]
    done_when: Option<Vec<String>>,
    /// Its own checks, in place of those it had; may be given several times
    #[arg(long, value_name = "CMD")]
    check: Option<Vec<String>>,
    /// Take away its own checks
    #[arg(long, conflicts_with = "check")]
    no_checks: bool,
}

pub fn edit(context: &Context, args: EditArgs) -> Result<ExitCode> {
    let project = context.project_as_user()?;
    let id = backlog::full_id(&project, &args.id)?;
    let after = args.after.map(|after| super::full_ids(&project, &after)).transpose()?;
    let after = after.or(args.no_after.then(Vec::new));
    let checks = args.check.or(args.no_checks.then(Vec::new));
    let mut text = args.text.map(send::message).transpose()?;
    if text.is_none() && after.is_none() && checks.is_none() && args.done_when.is_none() {
        let old = backlog::details(&project, TaskId { id: id.clone() })?.text;
        let hint = "Give the new text, `--done-when`, `--after` or `--check`.";
        text = Some(editor::edit(context, &format!("{old}\n"), ".md", hint)?);
    }
    backlog::edit(
        &project,
        TaskEdit { id: id.clone(), text, after, checks, done_when: args.done_when },
    )?;
    print_one(context, &project, &id, |row| match row.branch {
        Some(_) => format!("Edited {}. Its team hears of a new text or new checks.", name(row)),
        None => format!("Edited {}.", name(row)),
    })
}

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("place").required(true)))]
pub struct MoveArgs {
    id: String,
    /// Its new place in the list, from 1
    #[arg(group = "place", value_parser = clap::value_parser!(u32).range(1..))]
    position: Option<u32>,
    /// Put it just before this task
    #[arg(long, group = "place", value_name = "ID")]
    before: Option<String>,
    /// Put it first
    #[arg(long, group = "place", visible_alias = "top")]
    first: bool,
    /// Put it last
    #[arg(long, group = "place", visible_alias = "bottom")]
    last: bool,
}

pub fn reorder(context: &Context, args: MoveArgs) -> Result<ExitCode> {
    let project = context.project_as_user()?;
    let id = backlog::full_id(&project, &args.id)?;
    let mut others = backlog::list(&project, ())?.into_iter().filter(|row| row.id != id);
    let position = args.position.or(args.first.then_some(1));
    let before = position.and_then(|position| Some(others.nth(position as usize - 1)?.id));
    let named = args.before.map(|before| backlog::full_id(&project, &before)).transpose()?;
    backlog::move_task(&project, TaskMove { id, before: before.or(named) })?;
    super::list::run(context)
}

pub fn retry(context: &Context, id: String, fresh: bool) -> Result<ExitCode> {
    let project = context.project_as_user()?;
    let id = backlog::full_id(&project, &id)?;
    backlog::retry(&project, RetryTask { id: id.clone(), fresh })?;
    let going = backlog::summary(&project, ())?.is_some_and(|it| it.status.is_active());
    print_one(context, &project, &id, |row| {
        let next = if going { "" } else { " `autodev task start` runs what is queued." };
        format!("{}: {}.{next}", name(row), row.status.label())
    })
}

pub fn drop_tasks(context: &Context, ids: Vec<String>) -> Result<ExitCode> {
    let project = context.project_as_user()?;
    // A misspelt id drops none.
    let ids = super::full_ids(&project, &ids)?;
    for id in &ids {
        let dropped = backlog::drop_task(&project, TaskId { id: id.clone() })?;
        dropped.warnings.iter().for_each(|warning| output::warning(warning));
    }
    print_some(context, &project, &ids, |rows| {
        for row in rows {
            let kept = row.branch.as_ref().map(|branch| format!(" Its work stays on {branch}."));
            let text = format!("Dropped {}.{}", name(row), kept.unwrap_or_default());
            output::line(wording::inline(&text));
        }
    })
}

pub fn send_to_all(context: &Context, text: String) -> Result<ExitCode> {
    let message = send_all::TasksMessage { text: send::message(text)? };
    context.show(&send_all::send_to_all(&context.project_as_user()?, message)?, |sent| {
        output::line(format_args!("Sent to {}.", sent.tasks.join(", ")));
    });
    Ok(ExitCode::SUCCESS)
}

pub fn forget(context: &Context, id: &str) -> Result<ExitCode> {
    let project = context.project_as_user()?;
    let id = backlog::full_id(&project, id)?;
    context.show(&backlog::forget(&project, TaskId { id })?, |lines| {
        if lines.is_empty() {
            output::line("The memory holds nothing of that task's.");
        }
        lines
            .iter()
            .for_each(|it| output::line(format_args!("Taken back: {}", wording::inline(it))));
    });
    Ok(ExitCode::SUCCESS)
}

fn name(row: &TaskRow) -> String {
    format!("“{}”", wording::inline(&row.title))
}
