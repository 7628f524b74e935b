//! Where a project's backlog and its tasks live. A task's run is a [`Store`] like any other,
//! known for a task by the path of its worktree alone.

use std::path::{Path, PathBuf};

use super::files::Origin;
use super::{git_root, layout};
use crate::model::backlog::{Assignment, Backlog, Mode, Working};
use crate::model::{Error, Result};
use crate::store::io::document::{self, Document};
use crate::store::{Machine, Store};

const BACKLOGS: &str = "backlogs";
const WORKTREES: &str = "worktrees";

impl Document for Backlog {
    const NAME: &str = "backlog.json";
}

impl Document for Working {
    const NAME: &str = "lanes.json";
}

impl Document for Assignment {
    const NAME: &str = "task.json";
}

/// Which task of which project a run is.
#[derive(Clone, Debug)]
pub struct TaskOf {
    pub id: String,
    project: PathBuf,
}

/// The folders of one project's tasks.
pub struct TaskPlaces {
    project: Store,
    states: PathBuf,
    worktrees: PathBuf,
    /// The project's folder within its repository.
    prefix: PathBuf,
}

impl TaskPlaces {
    /// The top of a task's worktree.
    pub fn worktree(&self, id: &str) -> PathBuf {
        self.worktrees.join(id)
    }

    /// The project's folder within a task's worktree.
    pub fn root(&self, id: &str) -> PathBuf {
        let mut root = self.worktree(id);
        root.extend(&self.prefix);
        root
    }

    pub fn state_dir(&self, id: &str) -> PathBuf {
        self.states.join(id)
    }

    /// Whether the state folder of any task has the file `name`.
    pub fn any_has(&self, name: &str) -> bool {
        let mut folders = self.states.read_dir().into_iter().flatten().flatten();
        folders.any(|folder| folder.path().join(name).exists())
    }

    pub fn store(&self, id: &str) -> Store {
        let task = Some(TaskOf { id: id.to_owned(), project: self.project.root.clone() });
        Store { root: self.root(id), state_dir: self.state_dir(id), task, ..self.project.clone() }
    }
}

impl Machine {
    /// Every project that has a backlog, also one whose folder is gone.
    pub fn projects_with_tasks(&self) -> Vec<Store> {
        let folders = self.file(BACKLOGS).read_dir().into_iter().flatten().flatten();
        let origins =
            folders.map(|it| document::load::<Origin>(&it.path().join(Origin::NAME)).value);
        let roots =
            origins.map(|origin| PathBuf::from(origin.path)).filter(|root| root.is_absolute());
        roots.map(|root| Store::of_project(root, self.clone())).collect()
    }

    /// The run of the task whose folder is, or was, `root`.
    pub(in crate::store) fn task_at(&self, root: &Path) -> Option<Store> {
        let mut parts = root.strip_prefix(self.file(WORKTREES)).ok()?.iter();
        let (key, id) = (parts.next()?, parts.next()?.to_str()?);
        let origin = document::load::<Origin>(&self.file(BACKLOGS).join(key).join(Origin::NAME));
        let project = Some(PathBuf::from(origin.value.path)).filter(|it| it.is_absolute())?;
        let store = Store::of_project(project, self.clone()).task_places().store(id);
        (store.root == root && store.state_dir.is_dir()).then_some(store)
    }
}

impl Store {
    pub fn task(&self) -> Option<&TaskOf> {
        self.task.as_ref()
    }

    /// The project that a task belongs to. Any other is its own.
    pub fn project(&self) -> Self {
        match &self.task {
            Some(task) => Self::of_project(task.project.clone(), self.machine.clone()),
            None => self.clone(),
        }
    }

    /// The folder of the project that a task belongs to, or else its own.
    pub fn project_root(&self) -> &Path {
        self.task.as_ref().map_or(&self.root, |task| &task.project)
    }

    /// The project, with its backlog's folder as its state folder. That is always on the machine's
    /// side, and no new run puts it away.
    pub fn backlog(&self) -> Self {
        let project = self.project();
        project.with_state_dir(project.place_in(BACKLOGS))
    }

    /// A task's earlier attempt `number`, from 1, for reading.
    pub fn attempt(&self, number: u32) -> Self {
        self.with_state_dir(crate::sys::disk::suffixed(
            &self.state_dir,
            &format!(".attempt-{number}"),
        ))
    }

    pub fn task_places(&self) -> TaskPlaces {
        let project = self.project();
        let prefix = git_root(&project.root).and_then(|top| project.root.strip_prefix(top).ok());
        TaskPlaces {
            states: project.place_in(BACKLOGS).join("tasks"),
            worktrees: project.place_in(WORKTREES),
            prefix: prefix.map(Path::to_owned).unwrap_or_default(),
            project,
        }
    }

    /// Whether this project's repository lists a worktree of a task of `other`.
    pub fn has_worktree_of(&self, other: &Self) -> bool {
        let Some(top) = git_root(&self.root) else { return false };
        let mut listed = top.join(".git/worktrees").read_dir().into_iter().flatten().flatten();
        listed.any(|entry| {
            let place = std::fs::read_to_string(entry.path().join("gitdir")).unwrap_or_default();
            Path::new(place.trim_end()).starts_with(other.place_in(WORKTREES))
        })
    }

    fn place_in(&self, folder: &str) -> PathBuf {
        let own = self.machine.state_dir_of(&self.root);
        self.machine.file(folder).join(own.file_name().unwrap_or_default())
    }

    /// Whether it is a task that has no worktree: not yet, or no longer.
    pub fn lacks_worktree(&self) -> bool {
        self.task.is_some() && !self.root.is_dir()
    }

    /// Stands before whatever writes a run's working tree.
    pub fn require_worktree(&self) -> Result<()> {
        match self.task.as_ref().filter(|_| self.lacks_worktree()) {
            Some(TaskOf { id, .. }) => Err(Error::refused(
                format!(
                    "The task {id} has no worktree: it has not begun, or has landed or been dropped."
                ),
                "`autodev tasks` shows where it stands.",
            )),
            None => Ok(()),
        }
    }

    /// The names in `.autodev/` that people wrote, which leaves out any state that lies there.
    pub fn peoples_files(&self) -> Vec<String> {
        let mut names = layout::names_in(&self.repo_dir());
        names.retain(|name| !layout::is_machines(name));
        names
    }

    /// Whether a message is acted on without a start: by the run's daemon, or by the backlog's,
    /// which puts a task that was answered back in the queue.
    pub fn is_attended(&self) -> bool {
        let backlog = self.task.as_ref().map(|_| self.backlog());
        let goes = |home: Self| home.daemon_lives() && home.read::<Backlog>().mode == Mode::Going;
        self.daemon_lives() || backlog.is_some_and(goes)
    }

    /// Whether the project's tasks are running, or will without the user.
    pub fn backlog_is_active(&self) -> bool {
        let backlog = self.backlog();
        backlog.read::<Working>().active && backlog.daemon_lives()
    }
}
