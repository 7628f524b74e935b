//! A project as a whole: its own run, its backlog's folder, and the folders of its tasks.

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::Origin;
use super::{Store, TaskOf, git_root, layout};
use crate::model::assignment::Assignment;
use crate::model::backlog::{Backlog, BusyLanes};
use crate::store::io::document::{self, Document};
use crate::store::machine::Machine;
use crate::sys::disk;

const BACKLOGS: &str = "backlogs";
const WORKTREES: &str = "worktrees";

impl Document for Backlog {
    const NAME: &str = "backlog.json";
}

impl Document for BusyLanes {
    const NAME: &str = "lanes.json";
}

impl Document for Assignment {
    const NAME: &str = "task.json";
}

/// A project, and never a task. As a [`Store`] it is the project's own run.
#[derive(Clone)]
pub struct ProjectStore {
    run: Store,
    backlog: Store,
    worktrees: PathBuf,
    /// The project's folder within its repository.
    prefix: PathBuf,
}

/// One task of a project. As a [`Store`] it is the task's run.
#[derive(Clone)]
pub struct TaskStore {
    pub id: String,
    run: Store,
}

impl ProjectStore {
    pub(super) fn of(run: Store) -> Self {
        let own = run.machine.state_dir_of(&run.root);
        let place_in = |folder| run.machine.file(folder).join(own.file_name().unwrap_or_default());
        let prefix = git_root(&run.root).and_then(|top| run.root.strip_prefix(top).ok());
        Self {
            backlog: run.with_state_dir(place_in(BACKLOGS)),
            worktrees: place_in(WORKTREES),
            prefix: prefix.map(Path::to_owned).unwrap_or_default(),
            run,
        }
    }

    /// The backlog's folder. It is always on the machine's side, and no new run puts it away.
    pub fn backlog(&self) -> &Store {
        &self.backlog
    }

    pub fn task(&self, id: &str) -> TaskStore {
        let mut root = self.worktree_of(id);
        root.extend(&self.prefix);
        let project = Store::of_project(self.root.clone(), self.machine.clone());
        let task = Some(Arc::new(TaskOf { id: id.to_owned(), project }));
        let state_dir = self.task_states().join(id);
        TaskStore { id: id.to_owned(), run: Store { root, state_dir, task, ..self.run.clone() } }
    }

    /// The top of a task's worktree.
    pub fn worktree_of(&self, id: &str) -> PathBuf {
        self.worktrees.join(id)
    }

    /// The folder that holds each task's state folder.
    pub fn task_states(&self) -> PathBuf {
        self.backlog.file("tasks")
    }

    /// Whether this project's repository lists a worktree of a task of `other`.
    pub fn has_worktree_of(&self, other: &Self) -> bool {
        let Some(top) = git_root(&self.root) else { return false };
        let mut listed = top.join(".git/worktrees").read_dir().into_iter().flatten().flatten();
        listed.any(|entry| {
            let place = std::fs::read_to_string(entry.path().join("gitdir")).unwrap_or_default();
            Path::new(place.trim_end()).starts_with(&other.worktrees)
        })
    }

    /// The names in `.autodev/` that people wrote, which leaves out any state that lies there.
    pub fn peoples_files(&self) -> Vec<String> {
        let mut names = layout::names_in(&self.repo_dir());
        names.retain(|name| !layout::is_machines(name));
        names
    }

    /// Whether the tasks are running, or will without the user.
    pub fn backlog_is_active(&self) -> bool {
        self.backlog.read::<BusyLanes>().active && self.backlog.daemon_lives()
    }
}

impl TaskStore {
    /// The task whose run is `run`. Only `backlog` and the folders above it may ask.
    pub fn of(run: &Store) -> Option<Self> {
        Some(Self { id: run.task.as_ref()?.id.clone(), run: run.clone() })
    }

    /// Its earlier attempt `number`, from 1, for reading.
    pub fn attempt(&self, number: u32) -> Store {
        self.with_state_dir(disk::suffixed(&self.state_dir, &format!(".attempt-{number}")))
    }
}

impl Deref for ProjectStore {
    type Target = Store;

    fn deref(&self) -> &Store {
        &self.run
    }
}

impl Deref for TaskStore {
    type Target = Store;

    fn deref(&self) -> &Store {
        &self.run
    }
}

impl Machine {
    /// Every project that has a backlog, also one whose folder is gone.
    pub fn projects_with_tasks(&self) -> Vec<ProjectStore> {
        let folders = self.file(BACKLOGS).read_dir().into_iter().flatten().flatten();
        folders.filter_map(|folder| self.project_of_backlog(&folder.path())).collect()
    }

    /// The run of the task whose folder is, or was, `root`.
    pub(in crate::store) fn task_at(&self, root: &Path) -> Option<Store> {
        let mut parts = root.strip_prefix(self.file(WORKTREES)).ok()?.iter();
        let (key, id) = (parts.next()?, parts.next()?.to_str()?);
        let run = self.project_of_backlog(&self.file(BACKLOGS).join(key))?.task(id).run;
        (run.root == root && run.state_dir.is_dir()).then_some(run)
    }

    fn project_of_backlog(&self, folder: &Path) -> Option<ProjectStore> {
        let root = PathBuf::from(document::load::<Origin>(&folder.join(Origin::NAME)).value.path);
        root.is_absolute().then(|| Store::of_project(root, self.clone()).project())
    }
}
