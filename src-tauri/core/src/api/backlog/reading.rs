//! Having the list read once before the night, so that the user answers while still there. The
//! reader is a planner with another job and one turn.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::control;
use super::edit::{self, TaskEdit, TaskId};
use crate::api::Project;
use crate::backlog::file;
use crate::model::assignment::{Assignment, Remark};
use crate::model::backlog::{Backlog, NewTask, Task, TaskStatus};
use crate::model::{Error, Result, text};
use crate::rules::backlog::{Overview, edits, ids, wording};
use crate::store::ProjectStore;

/// A prompt shows a goal of 32 KiB whole.
const LIST_BYTES: usize = 28 * 1024;
const LEAST_BYTES_OF_A_TASK: usize = 240;

#[derive(Debug, Serialize, TS)]
pub struct ListReview {
    pub working: bool,
    /// Why the reader ended without a result.
    pub reason: Option<String>,
    pub remarks: Vec<TitledRemark>,
}

#[derive(Debug, Serialize, TS)]
pub struct TitledRemark {
    #[serde(flatten)]
    pub remark: Remark,
    pub title: String,
}

#[derive(Debug, Deserialize, TS)]
pub struct RemarkAnswer {
    pub task: String,
    pub question: String,
    pub answer: String,
}

fn not_begun(backlog: &Backlog) -> impl Iterator<Item = &Task> {
    let open = backlog.tasks.iter().filter(|task| task.is_open() && !task.planner);
    open.filter(|task| task.run.is_none() && task.lane().is_none())
}

/// How many tasks have neither begun nor been read.
pub fn unread(project: &Project) -> Result<usize> {
    Ok(not_begun(&file::read(&project.store.project())?).filter(|task| !task.was_read).count())
}

/// Starts a reader, unless there is one. `report` shows how it gets on.
pub fn start_review(project: &Project, (): ()) -> Result<()> {
    let store = project.store.project();
    if file::read(&store)?.reader().is_some() {
        return Ok(());
    }
    control::wake(&store, false, |backlog| {
        let tasks = Vec::from_iter(not_begun(backlog));
        if tasks.is_empty() {
            let hint = "Add one with `autodev task add \"…\"`.";
            return Err(Error::refused("No task is waiting to begin.", hint));
        }
        let share = (LIST_BYTES / tasks.len()).max(LEAST_BYTES_OF_A_TASK);
        let entry = |task: &&Task| {
            format!("\n\n## `{}`\n\n{}", task.id, text::abridged(&task.text, share, "it goes on"))
        };
        let list: String = tasks.iter().map(entry).collect();
        let reserved = edit::is_reserved(&store);
        let id = ids::make("reader", |id| reserved(id) || backlog.task(id).is_some());
        let text = format!("Read this list of tasks{list}");
        let new = NewTask { id: Some(id.clone()), text, ..NewTask::default() };
        edit::add_to(&store, backlog, vec![new])?;
        let reader = edits::open(backlog, &id)?;
        (reader.planner, reader.reader) = (true, true);
        edits::start_one(backlog, &id)
    })
    .map(drop)
}

pub(super) fn pending(
    project: &ProjectStore,
    backlog: &Backlog,
    overview: &Overview,
) -> Option<ListReview> {
    let reader = backlog.reader()?;
    let status = overview.status(&reader.id)?;
    if status == TaskStatus::Running || status == TaskStatus::Queued && reader.is_solo() {
        return Some(ListReview { working: true, reason: None, remarks: Vec::new() });
    }
    let remarks = project.task(&reader.id).read::<Assignment>().remarks;
    let reason = remarks.is_none().then(|| {
        let why = wording::reason(overview, reader, status).unwrap_or_default();
        format!("The reader ended without a result. {why}").trim_end().to_owned()
    });
    let titled = remarks.into_iter().flatten().filter_map(|remark| {
        let task = backlog.task(&remark.task).filter(|task| task.is_open())?;
        Some(TitledRemark { title: task.title(), remark })
    });
    Some(ListReview { working: false, reason, remarks: titled.collect() })
}

/// Makes each answer a part of its task, and ends the reader. What that spent still counts.
pub fn close_review(project: &Project, answers: Vec<RemarkAnswer>) -> Result<()> {
    let store = project.store.project();
    for RemarkAnswer { task: id, question, answer } in answers {
        if answer.trim().is_empty() {
            continue;
        }
        let old = edits::open(&mut file::read(&store)?, &id)?.text.clone();
        let text = Some(format!("{old}\n\n> {}\n\n{answer}", question.replace('\n', " ")));
        edit::edit(project, TaskEdit { id, text, ..TaskEdit::default() })?;
    }
    let reader = file::edit(&store, |backlog| {
        let Some(Task { id, text, .. }) = backlog.reader().cloned() else { return Ok(None) };
        if store.task(&id).read::<Assignment>().remarks.is_some() {
            for task in &mut backlog.tasks {
                task.was_read |= text.contains(&format!("## `{}`", task.id));
            }
        }
        Ok(Some(id))
    })?;
    reader.map_or(Ok(()), |id| edit::drop_task(project, TaskId { id }).map(drop))
}
