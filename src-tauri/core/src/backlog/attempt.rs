//! Putting a task's earlier attempt away.
//!
//! `backlog.json` first takes over what the attempt spent. Whoever changes that file next moves the
//! folder, before the task can be given a lane, so no crash and no race counts that spend twice.

use crate::model::backlog::{Backlog, Task};
use crate::model::{AUTODEV, Notice, Result, RunState};
use crate::store::io::document::Document;
use crate::store::project::files::Notices;
use crate::store::{ProjectStore, TaskStore};
use crate::sys::disk;

/// The number that the present attempt gets when it is put away.
pub fn next_number(run: &TaskStore) -> u32 {
    (1..).find(|number| !run.attempt(*number).state_dir().exists()).unwrap_or(1)
}

/// Each step can be repeated. The caller holds the backlog's lock.
pub(super) fn put_away(project: &ProjectStore, backlog: &mut Backlog) -> Result<()> {
    for task in backlog.tasks.iter_mut().filter(|task| task.folder_is_old) {
        move_folder(&project.task(&task.id), task)?;
        task.folder_is_old = false;
    }
    Ok(())
}

/// The team's questions stay open and the user's answers still bind, so those go with the task.
fn move_folder(run: &TaskStore, task: &Task) -> Result<()> {
    let earlier = run.attempt(task.attempts);
    if !earlier.state_dir().exists() && run.state_dir().exists() {
        disk::rename(run.state_dir(), earlier.state_dir())?;
    }
    let mut kept: Notices = earlier.try_read()?;
    kept.notices.retain(|notice| notice.from != AUTODEV);
    let state: RunState = earlier.try_read()?;
    let asked = state.open_question().map(|question| Notice {
        ts: state.reason.as_ref().map(|reason| reason.ts).unwrap_or_default(),
        from: question.from,
        text: question.text,
        ..Notice::default()
    });
    if kept.notices.is_empty() && asked.is_none() {
        return Ok(());
    }
    let locked = run.lock()?;
    if !run.file(Notices::NAME).exists() {
        locked.write(&kept)?;
    }
    asked.map_or(Ok(()), |asked| locked.add_notice(&asked).map(drop))
}
