//! The project's files and repository, for whoever holds the working tree's lock.

use super::objects::ObjectStore;
use super::prune::Bounds;
use crate::git::commit::Committer;
use crate::git::repository::Repository;
use crate::git::state::GitState;
use crate::model::Result;
use crate::store::{Store, TreeLock};

pub struct Recorder {
    pub(super) store: Store,
    pub repository: Repository,
    pub(super) objects: ObjectStore,
    pub(super) committer: Committer,
    pub(super) bounds: Bounds,
    /// The object store was searched for what a crash leaves.
    pub(super) swept: bool,
}

impl Recorder {
    pub fn open(store: &Store, _lock: &TreeLock) -> Result<Self> {
        let (repository, objects) = (Repository::open(store)?, ObjectStore::of(store));
        Ok(Self {
            store: store.clone(),
            committer: objects.committer(),
            repository,
            objects,
            bounds: Bounds::default(),
            swept: false,
        })
    }

    /// Changes `git.json`, which is written only if that makes a difference.
    pub(super) fn change_run<R>(&self, change: impl FnOnce(&mut GitState) -> R) -> Result<R> {
        self.store.lock()?.update(change)
    }
}
