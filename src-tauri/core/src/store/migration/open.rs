//! Opening a project: choosing its layout, and finishing what was left unfinished.

use std::path::Path;

use super::cloned;
use crate::model::{Result, RunState};
use crate::store::io::document::Document;
use crate::store::project::layout;
use crate::store::{Migration, Store};
use crate::sys::lock::Lock;

impl Store {
    /// Like [`Store::find`], with the files in the one place that they are then read from.
    /// Never call it under a [`crate::store::LockedStore`].
    pub fn open(folder: &Path) -> Result<Self> {
        let store = Self::find(folder)?;
        if store.is_led_by_backlog() {
            return Ok(store);
        }
        let other = store.other_layout();
        if other.is_in_use() && !store.daemon_lives() {
            // Joining that run is what keeps a second daemon out of the same working tree.
            let warning = format!(
                "A run that was started with another AUTODEV_SPLIT_STATE keeps its files in {}. \
                 They stay there until you stop the run.",
                other.state_dir().display()
            );
            return Ok(other.having(Migration { moved: None, warnings: vec![warning] }));
        }
        let mut migration = Migration::default();
        if !store.is_split() {
            migration
                .warnings
                .extend(store.adopt_unsplit_state()?.then(|| cloned::DISARMED.into()));
        }
        store.finish_new_run()?;
        if store.is_split() && store.needs_migration() {
            migration = store.migrate()?;
        }
        Ok(store.having(migration))
    }

    /// For reading a project without moving anything: the layout that has a run in it.
    pub fn wherever_the_run_is(self) -> Self {
        if self.is_led_by_backlog() {
            return self;
        }
        let has_run = |store: &Self| store.file(RunState::NAME).is_file();
        let other = self.other_layout();
        if other.is_in_use() || !has_run(&self) && has_run(&other) { other } else { self }
    }

    /// Whether a daemon, or something that it started, works from this state folder.
    pub(in crate::store) fn is_in_use(&self) -> bool {
        self.has_own_locks() && (self.daemon_lives() || Lock::is_held(&self.lock_path("tree")))
    }

    /// A clone could aim a link at the lock of a project that does run.
    pub(in crate::store) fn has_own_locks(&self) -> bool {
        let locks = self.file(layout::LOCKS);
        let real = |entry: std::fs::DirEntry| entry.file_type().is_ok_and(|kind| kind.is_file());
        !self.state_dir().is_symlink()
            && !locks.is_symlink()
            && locks.read_dir().is_ok_and(|entries| entries.flatten().all(real))
    }
}
