//! Clearing the lock files that a killed git command left.

use std::path::PathBuf;
use std::time::Duration;

use super::repository::Repository;
use crate::model::{Result, Timestamp};
use crate::sys::{clock, disk, files, process};

/// An editor's own refresh of the index is over by then.
const PATIENCE: Duration = Duration::from_secs(1);

impl Repository {
    /// Removes the locks of this checkout and of `branch` that were made since `since`, unless git
    /// is running here. Call it only when a process of AutoDev's may have died in the meantime.
    pub fn clear_dead_locks(&self, branch: Option<&str>, since: Timestamp) -> Result<()> {
        let own = self.git_dir.read_dir()?.flatten().map(|entry| entry.path());
        let of_branch = branch.map(|name| self.common_dir.join(format!("refs/heads/{name}.lock")));
        // File times lag behind the clock.
        let since = since - Duration::from_millis(50);
        let is_suspect = |file: &PathBuf| {
            file.extension().is_some_and(|end| end == "lock")
                && file.symlink_metadata().is_ok_and(|it| files::born_after(&it, since))
        };
        let mut locks: Vec<PathBuf> = own.chain(of_branch).filter(is_suspect).collect();
        let released = clock::poll(PATIENCE, || {
            locks.retain(|lock| lock.exists());
            locks.is_empty().then_some(())
        });
        if released.is_some() || process::is_running_in("git", &self.top) {
            return Ok(());
        }
        Ok(locks.iter().try_for_each(|lock| disk::remove_file(lock))?)
    }
}
