//! What a task's team is told of the other tasks.

use super::file;
use crate::config;
use crate::model::backlog::Task;
use crate::model::{Result, text};
use crate::rules::backlog::Overview;
use crate::store::{Store, TaskStore};

const FILES_OF_A_TASK: usize = 12;

/// Empty for a run that is no task's, or a task that is alone.
pub fn describe(store: &Store) -> Result<String> {
    let Some(own) = TaskStore::of(store) else { return Ok(String::new()) };
    let backlog = file::stored(&own.project())?;
    let overview = Overview::of(&backlog);
    let others = overview.all().filter(|(it, _)| it.is_open() && !it.planner && it.id != own.id);
    let mut others = Vec::from_iter(others);
    // A long list is cut, and work that exists matters most.
    others.sort_by_key(|(task, _)| task.run.is_none());
    let line = |task: &Task, status: &str| format!("- {} ({status}){}\n", task.name(), files(task));
    let list: String = others.iter().map(|(task, status)| line(task, status.label())).collect();
    let plans = backlog.task(&own.id).is_some_and(|task| task.planner);
    let mut parts = Vec::new();
    let checks = if plans { config::setup(&own.project()).settings.checks } else { Vec::new() };
    if !checks.is_empty() {
        let checks = Vec::from_iter(checks.iter().map(|check| text::code(check))).join(", ");
        parts.push(format!("Every task has to pass the project's checks: {checks}."));
    }
    if !list.is_empty() {
        let opening = if plans {
            "These tasks are open or wait to land, so the files lack their work. Propose none of it again."
        } else {
            "Other teams have these. Leave their work to them, and where you must change the same files, change no more than you need."
        };
        parts.push(format!("{opening}\n\n{list}"));
    }
    Ok(parts.join("\n\n"))
}

fn files(task: &Task) -> String {
    let paths = task.work().map(|work| &work.paths[..]).unwrap_or_default();
    if paths.is_empty() {
        return String::new();
    }
    let named = Vec::from_iter(paths.iter().take(FILES_OF_A_TASK).map(|path| text::code(path)));
    let more = if paths.len() > FILES_OF_A_TASK { " and more" } else { "" };
    format!(", which changed {}{more}", named.join(", "))
}
