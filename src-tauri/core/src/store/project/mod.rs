//! One run's two folders, and the locks that guard them.

mod archive;
pub mod backlog;
mod commands;
pub mod events;
pub mod files;
pub mod layout;
pub mod ledger;
pub mod meter;
pub(super) mod new_run;
mod role;
mod run;

pub mod thread;

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use sha1::{Digest, Sha1};

use super::io::document::{self, Document, Loaded, MachineDocument};
use super::io::found;
use super::{Machine, Migration};
use crate::model::{ActionKind, Error, ErrorKind, Level, Result};
use crate::sys::disk;
use crate::sys::keeper::Keeper;
use crate::sys::lock::Lock;
use files::Origin;

const FOLDER: &str = ".autodev";

/// A run: its working tree and its state folder. `role.rs` has all that is different for a task.
#[derive(Clone, Debug)]
pub struct Store {
    root: PathBuf,
    state_dir: PathBuf,
    machine: Machine,
    migration: Migration,
    task: Option<Arc<TaskOf>>,
}

#[derive(Debug)]
struct TaskOf {
    id: String,
    /// The project's own run.
    project: Store,
}

/// The brief lock around every append, rotation and read-modify-write of one project.
/// It is not re-entrant: a function that needs it takes a `&LockedStore`.
pub struct LockedStore<'a> {
    store: &'a Store,
    /// `None` while it borrows the hold of another.
    _lock: Option<Lock>,
}

/// The lock on the working tree, held for turns, checks, commits and restores.
#[derive(Clone)]
pub struct TreeLock(Arc<Lock>);

impl Store {
    /// The project that `folder` belongs to.
    pub fn find(folder: &Path) -> Result<Self> {
        let machine = Machine::locate()?;
        // A task's run can be read after its worktree has been removed.
        if let Some(task) = machine.task_at(folder).filter(Self::lacks_worktree) {
            return Ok(task);
        }
        let folder =
            dunce::canonicalize(folder).ok().filter(|folder| folder.is_dir()).ok_or_else(|| {
                let message = format!("There is no folder at {}.", folder.display());
                Error::not_found(
                    message,
                    "Check the path. If the project moved, open it where it is now.",
                )
            })?;
        let home = dirs::home_dir().and_then(|home| dunce::canonicalize(home).ok());
        let too_wide = |dir: &Path| dir.parent().is_none() || Some(dir) == home.as_deref();
        let git_root = git_root(&folder);
        let marked = |dir: &&Path| {
            let own = dir.join(FOLDER);
            !too_wide(dir) && own != machine.dir() && own.is_dir()
        };
        let within_git = |dir: &&Path| git_root.is_none_or(|top| dir.starts_with(top));
        let root =
            folder.ancestors().take_while(within_git).find(marked).or(git_root).unwrap_or(&folder);
        if too_wide(root) {
            return Err(Error::refused(
                format!("{} is too wide to be a project.", root.display()),
                "Go to the folder of one repository, or name it with `-C DIR`.",
            ));
        }
        Ok(Self::at(root.to_owned(), machine))
    }

    /// The project whose canonical folder is `root`.
    pub fn at(root: PathBuf, machine: Machine) -> Self {
        machine.task_at(&root).unwrap_or_else(|| Self::of_project(root, machine))
    }

    fn of_project(root: PathBuf, machine: Machine) -> Self {
        let split = std::env::var("AUTODEV_SPLIT_STATE").unwrap_or_default();
        let state_dir = if split == "0" || split.eq_ignore_ascii_case("false") {
            root.join(FOLDER)
        } else {
            machine.state_dir_of(&root)
        };
        Self { root, state_dir, machine, migration: Migration::default(), task: None }
    }

    /// Whether the state is on the machine's side, and not in `.autodev/`.
    pub fn is_split(&self) -> bool {
        self.state_dir != self.repo_dir()
    }

    /// The same project as the other value of `AUTODEV_SPLIT_STATE` sees it.
    pub(in crate::store) fn other_layout(&self) -> Self {
        self.with_state_dir(match self.is_split() {
            true => self.repo_dir(),
            false => self.machine.state_dir_of(&self.root),
        })
    }

    pub(in crate::store) fn with_state_dir(&self, state_dir: PathBuf) -> Self {
        Self { state_dir, ..self.clone() }
    }

    /// The same folder with a state of its own, so that `prove` disturbs no run.
    pub fn for_proving(&self) -> Self {
        let name = fingerprint(self.root.as_os_str().as_encoded_bytes());
        self.with_state_dir(self.machine.file("proofs").join(&name[..12]))
    }

    pub(in crate::store) fn having(self, migration: Migration) -> Self {
        Self { migration, ..self }
    }

    /// What [`Store::open`] moved, and what it left.
    pub fn migration(&self) -> &Migration {
        &self.migration
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn name(&self) -> String {
        self.root.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    /// `.autodev/` in the repository: what people read and edit.
    pub fn repo_dir(&self) -> PathBuf {
        self.root.join(FOLDER)
    }

    /// What only the machine reads.
    pub fn state_dir(&self) -> &Path {
        &self.state_dir
    }

    /// A file in the state folder.
    pub fn file(&self, name: &str) -> PathBuf {
        self.state_dir.join(name)
    }

    pub fn require_git(&self) -> Result<()> {
        git_root(self.project_root()).map(drop).ok_or_else(|| {
            Error::refused(
                format!("{} is not in a git repository.", self.root.display()),
                "Run `autodev init` there, which offers to make one.",
            )
            .action(ActionKind::SetUp)
        })
    }

    pub fn load<T: Document>(&self) -> Loaded<T> {
        document::load(&self.file(T::NAME))
    }

    /// The file, for showing: one that cannot be read is empty.
    pub fn read<T: Document>(&self) -> T {
        self.load().value
    }

    /// The file, for deciding or writing: one that cannot be read is an error.
    pub fn try_read<T: Document>(&self) -> Result<T> {
        Ok(self.load().readable()?.value)
    }

    /// Fails if one of the run's files cannot be read. It stands before work that reads many.
    pub fn require_readable(&self) -> Result<()> {
        let mut names = layout::names_in(&self.state_dir);
        names.retain(|name| name.ends_with(".json") || name.ends_with(".jsonl"));
        // With the split off, what people write lies here too, and has warnings of its own.
        names.retain(|name| self.is_split() || layout::is_machines(name));
        names.iter().try_for_each(|name| self.require_file_readable(name))
    }

    pub fn require_file_readable(&self, name: &str) -> Result<()> {
        found::require_readable(&self.file(name))
    }

    /// The path of a lock file, whose folder then exists.
    pub fn lock_file(&self, name: &str) -> Result<PathBuf> {
        if self.is_split() {
            self.machine.ensure_dir()?;
        }
        disk::ensure_private_dir(&self.state_dir)?;
        disk::ensure_private_dir(&self.file(layout::LOCKS))?;
        Ok(self.lock_path(name))
    }

    pub(in crate::store) fn lock_path(&self, name: &str) -> PathBuf {
        self.file(layout::LOCKS).join(format!("{name}.lock"))
    }

    pub fn lock(&self) -> Result<LockedStore<'_>> {
        let locked =
            LockedStore { store: self, _lock: Some(Lock::wait(&self.lock_file("write")?)?) };
        if self.try_read::<Origin>().is_ok_and(|origin| origin.path.is_empty()) {
            locked.write(&self.origin()?)?;
        }
        Ok(locked)
    }

    /// Keeps writers out while the caller reads files that must agree. Never call it under a
    /// [`LockedStore`]. A frozen writer delays a reader and does not block it.
    pub fn hold_still(&self) -> Option<Lock> {
        Lock::shared_within(&self.lock_path("write"), Duration::from_secs(2))
    }

    /// Takes the working tree's lock, waiting for at most `limit`.
    pub fn lock_tree(&self, limit: Duration) -> Result<TreeLock> {
        self.require_readable()?;
        self.require_worktree()?;
        let lock = Lock::within(&self.lock_file("tree")?, limit)?;
        lock.map(|lock| TreeLock(Arc::new(lock))).ok_or_else(|| {
            Error::new(
                ErrorKind::Busy,
                "A turn, a check or a restore is using the project's files.",
                "Run `autodev pause` and let the turn end, or `autodev stop`, then try again.",
            )
            .action(ActionKind::Pause)
        })
    }

    /// The working tree, for a command of the user's. A turn holds it for minutes, so the wait is short.
    pub fn lock_trusted_tree(&self) -> Result<TreeLock> {
        self.require_trust()?;
        self.require_git()?;
        self.lock_tree(Duration::from_secs(2))
    }

    /// Whether a daemon lives, or a supervisor that is about to start one.
    pub fn daemon_lives(&self) -> bool {
        ["supervisor", "daemon"].iter().any(|name| Lock::is_held(&self.lock_path(name)))
    }

    /// Changes one of the machine's files, and logs any damage to it in this project.
    pub fn update_machine<T: MachineDocument, R>(
        &self,
        change: impl FnOnce(&mut T) -> R,
    ) -> Result<R> {
        let lock = self.machine.lock()?;
        let (answer, damage) = document::update(&self.machine.file(T::NAME), change)?;
        drop(lock);
        if let Some(damage) = damage {
            self.lock()?.log(Level::Warn, "store.damaged", damage)?;
        }
        Ok(answer)
    }
}

impl LockedStore<'_> {
    pub fn write<T: Document + Clone>(&self, value: &T) -> Result<()> {
        self.update(|stored: &mut T| stored.clone_from(value))
    }

    pub fn update<T: Document, R>(&self, change: impl FnOnce(&mut T) -> R) -> Result<R> {
        let (answer, damage) = document::update(&self.file(T::NAME), change)?;
        if let Some(damage) = damage {
            self.log(Level::Warn, "store.damaged", damage)?;
        }
        Ok(answer)
    }

    /// The path of `relative` in `.autodev/`, with its folders made and no link on the way.
    pub fn repo_file(&self, relative: &str) -> Result<PathBuf> {
        self.require_worktree()?;
        let mut path = self.repo_dir();
        for part in Path::new(relative) {
            disk::ensure_dir(&path)?;
            path.push(part);
        }
        disk::refuse_link(&path)?;
        Ok(path)
    }
}

impl Deref for LockedStore<'_> {
    type Target = Store;

    fn deref(&self) -> &Store {
        self.store
    }
}

impl TreeLock {
    /// A handle that keeps this lock held for as long as any process has it open.
    pub fn share(&self) -> std::io::Result<std::fs::File> {
        self.0.share()
    }

    /// A keeper whose processes keep this lock held for as long as any of them lives.
    pub fn keeper(&self) -> Keeper {
        Keeper::holding(self.0.clone())
    }
}

/// Found by looking, because git may not be run in a folder that is not yet trusted.
fn git_root(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|dir| dir.join(".git").exists())
}

/// The SHA-1 of `bytes`, in hex.
pub fn fingerprint(bytes: &[u8]) -> String {
    Sha1::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
