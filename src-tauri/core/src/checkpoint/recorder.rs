//! The project's files and repository, for whoever holds the working tree's lock.

use super::objects::Vault;
use super::prune::Bounds;
use crate::git::commit::Committer;
use crate::git::repository::Repository;
use crate::git::state::Run;
use crate::model::Result;
use crate::store::{Store, TreeLock};

pub struct Workspace {
    pub(super) store: Store,
    pub(super) repository: Repository,
    pub(super) vault: Vault,
    pub(super) committer: Committer,
    pub(super) bounds: Bounds,
    /// The vault was searched for what a crash leaves.
    pub(super) swept: bool,
}

impl Workspace {
    pub fn open(store: &Store, _lock: &TreeLock) -> Result<Self> {
        let (repository, vault) = (Repository::open(store)?, Vault::of(store));
        Ok(Self {
            store: store.clone(),
            committer: vault.committer(),
            repository,
            vault,
            bounds: Bounds::default(),
            swept: false,
        })
    }

    /// Changes `git.json`, which is written only if that makes a difference.
    pub(super) fn change_run<R>(&self, change: impl FnOnce(&mut Run) -> R) -> Result<R> {
        self.store.lock()?.update(change)
    }
}
