//! All that differs between a project's own run and a task's run. Code that runs either asks one
//! of these questions, and never which of the two it has.

use std::path::Path;

use super::backlog::ProjectStore;
use super::{LockedStore, Store};
use crate::model::assignment::Assignment;
use crate::model::backlog::{Backlog, Mode};
use crate::model::{Error, Result};

impl Store {
    /// The project that the run belongs to.
    pub fn project(&self) -> ProjectStore {
        ProjectStore::of(self.task.as_ref().map_or(self, |task| &task.project).clone())
    }

    /// The project's folder in the user's own checkout.
    pub fn project_root(&self) -> &Path {
        self.task.as_ref().map_or(&self.root, |task| &task.project.root)
    }

    /// The working tree and the branch are AutoDev's alone. Any lock of git's there is AutoDev's,
    /// and ignored files are copies of the user's.
    pub fn has_own_worktree(&self) -> bool {
        self.task.is_some()
    }

    /// The config, the team and the memory are the project's. Only the goal is the run's own.
    pub fn inherits_setup(&self) -> bool {
        self.task.is_some()
    }

    /// The backlog's daemon starts the run, counts its spend, notifies, and keeps the machine awake.
    pub fn is_led_by_backlog(&self) -> bool {
        self.task.is_some()
    }

    /// What the backlog has told the run. It is empty for a run that no backlog leads.
    pub fn assignment(&self) -> Result<Assignment> {
        if self.task.is_some() { self.try_read() } else { Ok(Assignment::default()) }
    }

    /// Whether its own worktree is not there: not yet, or no longer.
    pub fn lacks_worktree(&self) -> bool {
        self.task.is_some() && !self.root.is_dir()
    }

    /// Stands before whatever writes a run's working tree.
    pub fn require_worktree(&self) -> Result<()> {
        match &self.task {
            Some(task) if self.lacks_worktree() => Err(Error::refused(
                format!(
                    "The task {} has no worktree: it has not begun, or has landed or been dropped.",
                    task.id
                ),
                "`autodev tasks` shows where it stands.",
            )),
            _ => Ok(()),
        }
    }

    /// Whether a message is acted on without a start: by the run's daemon, or by the backlog's,
    /// which puts a task that was answered back in the queue.
    pub fn is_attended(&self) -> bool {
        let goes = |home: &Self| home.daemon_lives() && home.read::<Backlog>().mode == Mode::Going;
        self.daemon_lives() || self.task.is_some() && goes(self.project().backlog())
    }
}

impl LockedStore<'_> {
    /// The lock under which the config, the team and the memory are changed.
    pub fn for_setup(&self) -> Result<LockedStore<'_>> {
        match &self.task {
            Some(task) => task.project.lock(),
            None => Ok(LockedStore { store: self.store, _lock: None }),
        }
    }
}
