//! From an id to its task, and from a run to the task that it belongs to.

use serde::Serialize;
use ts_rs::TS;

use super::rows::rows;
use crate::api::Project;
use crate::backlog::{archive, file};
use crate::config;
use crate::model::assignment::Assignment;
use crate::model::backlog::TaskStatus;
use crate::model::{Action, Result};
use crate::rules::backlog::{self as rules, Overview, ids};
use crate::store::{Store, TaskStore};

/// The task that a run belongs to.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct TaskRef {
    pub id: String,
    pub title: String,
    /// The folder of its project.
    pub project: String,
    /// False before it begins, and once it has landed or been dropped.
    pub worktree: bool,
    /// `None` for a planner, and for a task in the archive.
    pub status: Option<TaskStatus>,
    /// As in the task's row.
    pub actions: Vec<Action>,
}

/// A task's run, on which every other operation works as it does on a project.
pub fn task(project: &Project, id: &str) -> Result<Project> {
    Ok(Project::of(&project.store.project().task(&full_id(project, id)?)))
}

/// The id of the one task whose id is `given`, or starts with it. A task that is named by its
/// whole id is brought back from the archive.
pub fn full_id(project: &Project, given: &str) -> Result<String> {
    let store = project.store.project();
    let backlog = file::read(&store)?;
    let has_folder = || ids::is_id(given) && store.task(given).state_dir().exists();
    if backlog.task(given).is_none() && has_folder() {
        file::edit(&store, |backlog| archive::recall(&store, backlog, |task| task.id == given))?;
        return ids::complete(&file::read(&store)?, given);
    }
    ids::complete(&backlog, given)
}

/// `None` for a run that is no task's.
pub fn task_id(project: &Project) -> Option<String> {
    TaskStore::of(&project.store).map(|task| task.id)
}

/// Also gives the ceiling of all tasks and its remedy, if that is what holds this one up.
pub(crate) fn task_ref(store: &Store) -> Option<(TaskRef, Option<(String, Action)>)> {
    let (id, project) = (TaskStore::of(store)?.id, store.project());
    let backlog = file::read(&project).unwrap_or_default();
    let row = rows(&project, &Overview::of(&backlog), |task| task.id == id).pop();
    let status = row.as_ref().map(|row| row.status);
    let mut ceiling = None;
    if status == Some(TaskStatus::Queued) && store.is_trusted() {
        ceiling = rules::reached(&backlog, &config::setup(&project).settings.backlog);
    }
    let task = TaskRef {
        id,
        title: store.read::<Assignment>().title,
        project: store.project_root().to_string_lossy().into_owned(),
        worktree: !store.lacks_worktree(),
        status,
        actions: row.map(|row| row.actions).unwrap_or_default(),
    };
    Some((task, ceiling.map(|it| (it.cause.clone(), it.raise()))))
}
