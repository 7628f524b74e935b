//! The project that an operation acts on.

use std::path::{Path, PathBuf};

use crate::model::Result;
pub use crate::store::Migration;
use crate::store::{Machine, Store};

#[derive(Clone, Debug)]
pub struct Project {
    pub(crate) store: Store,
}

impl Project {
    /// The project that `folder` belongs to. Opening one runs nothing in it, and moves any state
    /// that is still in `.autodev/` to the machine's side. A landing that was killed is undone.
    pub fn open(folder: &Path) -> Result<Self> {
        let store = Store::open(folder)?;
        crate::git::land::recover(store.machine());
        Ok(Self { store })
    }

    pub(super) fn of(store: &Store) -> Self {
        Self { store: store.clone() }
    }

    /// The canonical folder of the project that `folder` belongs to. It moves nothing.
    pub fn locate(folder: &Path) -> Result<PathBuf> {
        Ok(Store::find(folder)?.root().to_owned())
    }

    /// The project whose canonical folder is, or was, `root`: enough to watch it. It moves nothing.
    pub fn at(root: PathBuf) -> Result<Self> {
        Ok(Self { store: Store::at(root, Machine::locate()?) })
    }

    /// What opening it moved, and what it had to leave. Front ends show or log it.
    pub fn migration(&self) -> &Migration {
        self.store.migration()
    }

    /// Its canonical folder.
    pub fn path(&self) -> &Path {
        self.store.root()
    }

    /// The project that a task's run belongs to. Any other is its own.
    pub fn home(&self) -> Self {
        Self::of(&self.store.project())
    }

    /// Stands before a write that would otherwise turn any stray folder into a project.
    pub(super) fn require_project(&self) -> Result<()> {
        if self.store.inherits_setup() || self.store.repo_dir().is_dir() {
            Ok(())
        } else {
            self.store.require_git()
        }
    }

    pub fn name(&self) -> String {
        self.store.name()
    }
}
