//! `autodev task list` and `autodev task show`

use std::fmt::Write;
use std::process::ExitCode;

use autodev_core::Result;
use autodev_core::api::Project;
use autodev_core::api::backlog::{self, TaskId, TaskRow, TaskStatus};
use autodev_core::model::text::{self, counted};
use console::{Style, style};

use crate::{Context, output, wording};

pub fn run(context: &Context) -> Result<ExitCode> {
    context.show(&backlog::list(&crate::commands::pr::project_to_show(context)?, ())?, |rows| {
        match rows.is_empty() {
            true => output::line("There are no tasks yet. Add one with `autodev task add \"…\"`."),
            false => output::line(table(rows)),
        }
    });
    Ok(ExitCode::SUCCESS)
}

pub fn all(context: &Context) -> Result<ExitCode> {
    context.show(&backlog::list_all(&context.project()?)?, |rows| output::line(table(rows)));
    Ok(ExitCode::SUCCESS)
}

/// Warns if the project left open tasks behind when its folder was moved.
pub fn name_old_place(context: &Context) {
    let folder = context.folder.as_deref().unwrap_or(std::path::Path::new("."));
    let project = Project::locate(folder).and_then(Project::at);
    if let Some(moved) = project.ok().as_ref().and_then(backlog::left_behind) {
        output::warning(&moved);
    }
}

/// Built in one piece, and with no measuring of coloured cells, since it can be 1,000 lines long.
fn table(rows: &[TaskRow]) -> String {
    let cost = |row: &TaskRow| row.run.as_ref().map(|_| wording::cost(&row.spend));
    let widest = |width: fn(&TaskRow) -> usize| rows.iter().map(width).max().unwrap_or(0);
    let ids = widest(|row| row.id.chars().count()).max(2);
    let costs = rows.iter().filter_map(cost).map(|cost| cost.len()).max().unwrap_or(0).max(5);
    let heading = format!("{:ids$}  {:9}  {:costs$}  TITLE", "ID", "STATUS", "SPEND");
    let mut table = style(heading).dim().to_string();
    for row in rows {
        let status = status_style(row.status).apply_to(row.status.label());
        let (cost, title) = (cost(row).unwrap_or_default(), wording::inline(&row.title));
        let _ = write!(table, "\n{:ids$}  {status:9}  {cost:costs$}  {title}", row.id);
        for remark in remark(row).into_iter().chain(row.pull_request_lines()) {
            let remark = style(wording::inline(&text::headline(&remark, 200))).dim();
            let _ = write!(table, "\n{:ids$}  {remark}", "");
        }
    }
    table
}

fn remark(row: &TaskRow) -> Option<String> {
    let activity = || row.run.as_ref()?.activity.clone();
    row.reason.clone().or_else(activity).or_else(|| match row.status {
        TaskStatus::Completed if !row.verified => Some("It is not verified.".to_owned()),
        TaskStatus::Completed if !row.doubts.is_empty() => {
            Some(format!("It has {}: `autodev task report`.", counted(row.doubts.len(), "doubt")))
        }
        _ => None,
    })
}

pub fn status_style(status: TaskStatus) -> Style {
    match status {
        TaskStatus::Running => Style::new().cyan(),
        TaskStatus::NeedsYou | TaskStatus::Blocked => Style::new().yellow(),
        TaskStatus::Completed => Style::new().green(),
        TaskStatus::Landed | TaskStatus::Dropped => Style::new().dim(),
        _ => Style::new(),
    }
}

pub fn show(context: &Context, id: String) -> Result<ExitCode> {
    let project = context.project()?;
    let id = backlog::full_id(&project, &id)?;
    context.show(&backlog::details(&project, TaskId { id })?, |task| {
        let row = &task.row;
        let status = status_style(row.status).bold().apply_to(row.status.label());
        output::line(format_args!("{}: {status}", row.id));
        remark(row).into_iter().for_each(|remark| output::line(output::plain(&remark)));
        output::line(format_args!("\n{}\n", wording::indented(&task.text)));
        if !task.surroundings.shared.is_empty() {
            let shared = wording::indented(&task.surroundings.shared);
            output::line(format_args!("{}\n\n{shared}\n", style("Shared with other tasks").dim()));
        }
        let labelled = |label: &str, value: &str| {
            output::line(format_args!("{:<8}{}", style(label).dim(), wording::inline(value)));
        };
        task.surroundings.headings.iter().for_each(|heading| labelled("Under", heading));
        row.after.iter().for_each(|id| labelled("After", id));
        task.checks.iter().for_each(|check| labelled("Check", check));
        row.branch.iter().for_each(|branch| labelled("Branch", branch));
        row.pull_request_lines().for_each(|line| labelled("Review", &line));
        row.path.iter().for_each(|path| labelled("Folder", path));
        row.doubts.iter().for_each(|doubt| labelled("Doubt", doubt));
        labelled("Spend", &wording::cost(&row.spend));
    });
    Ok(ExitCode::SUCCESS)
}

/// Ends a command that changed one task: with its row as JSON, or with a line for people.
pub fn print_one(
    context: &Context,
    project: &Project,
    id: &str,
    line: impl FnOnce(&TaskRow) -> String,
) -> Result<ExitCode> {
    let row = backlog::details(project, TaskId { id: id.to_owned() })?.row;
    context.show(&row, |row| output::line(line(row)));
    Ok(ExitCode::SUCCESS)
}

pub fn print_some(
    context: &Context,
    project: &Project,
    ids: &[String],
    for_people: impl FnOnce(&Vec<TaskRow>),
) -> Result<ExitCode> {
    let mut rows = backlog::list(project, ())?;
    rows.retain(|row| ids.contains(&row.id));
    context.show(&rows, for_people);
    Ok(ExitCode::SUCCESS)
}
