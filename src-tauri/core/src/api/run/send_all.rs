//! One message for every task that is not finished.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::send::{self, SendRequest};
use crate::api::Project;
use crate::backlog::file;
use crate::model::{Error, Result};
use crate::rules::backlog::Overview;

#[derive(Debug, Deserialize, TS)]
pub struct TasksMessage {
    pub text: String,
}

#[derive(Debug, Serialize, TS)]
pub struct SentToTasks {
    /// The ids of those that got it.
    pub tasks: Vec<String>,
}

/// A completed task is left out, since a message would cost it its proof.
pub fn send_to_all(project: &Project, TasksMessage { text }: TasksMessage) -> Result<SentToTasks> {
    let store = project.store.project();
    let backlog = file::read(&store)?;
    let overview = Overview::of(&backlog);
    let unfinished = overview
        .all()
        .filter(|(task, status)| !task.planner && task.is_open() && !status.is_done());
    let tasks = Vec::from_iter(unfinished.map(|(task, _)| task.id.clone()));
    if tasks.is_empty() {
        return Err(Error::refused(
            "No task is queued, running or waiting for you.",
            "Add a task, or write to a completed one by itself.",
        ));
    }
    for (done, id) in tasks.iter().enumerate() {
        let request = SendRequest { text: text.clone(), ..SendRequest::default() };
        send::send(&Project::of(&store.task(id)), request).map_err(|error| match done {
            0 => error,
            _ => error.after(&format!("The tasks before {} got it.", backlog.name_of(id))),
        })?;
    }
    Ok(SentToTasks { tasks })
}
