//! Putting a run away. Its intent goes to disk first, and whoever opens the project next
//! finishes what a crash left, so every step can be repeated.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::files::Origin;
use super::layout;
use crate::model::{Result, limits};
use crate::store::io::document::{self, Document};
use crate::store::{LockedStore, Store};
use crate::sys::disk::{self, Durability};

const GOAL: &str = "goal.md";
const MEMORY: &str = "memory.md";

/// What belongs to the project and not to one of its runs.
const STAYS: [&str; 7] = [
    layout::LEFT_OUT,
    layout::CEILINGS,
    layout::BROWSER_PROFILE,
    layout::CHECKPOINT_STORE,
    layout::LOCKS,
    Origin::NAME,
    Unfinished::NAME,
];

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(in crate::store) struct Unfinished {
    /// The id of the archive.
    run: String,
    keep_memory: bool,
}

impl Document for Unfinished {
    const NAME: &str = "new-run.json";
}

impl Store {
    /// Completes a `new-run` that was cut short. With none, it costs one `stat`.
    pub(in crate::store) fn finish_new_run(&self) -> Result<()> {
        if self.file(Unfinished::NAME).exists() {
            self.lock()?.put_away()?;
        }
        Ok(())
    }
}

impl LockedStore<'_> {
    /// Moves the run to a new archive, and gives that folder. No daemon may live.
    pub fn archive_run(&self, keep_memory: bool) -> Result<PathBuf> {
        // Refused now, while nothing has moved.
        for name in [GOAL, MEMORY] {
            self.repo_file(name)?;
        }
        disk::require_writable(&self.repo_dir())?;
        let run = self.next_run_id();
        let archive = self.archive_dir(&run);
        self.write(&Unfinished { run, keep_memory })?;
        self.put_away()?;
        Ok(archive)
    }

    fn put_away(&self) -> Result<()> {
        let Unfinished { run, keep_memory } = self.try_read()?;
        if super::archive::order(&run).is_some() {
            let archive = self.archive_dir(&run);
            self.begin_archive(&archive)?;
            self.copy_and_empty(GOAL, &archive, true)?;
            self.copy_and_empty(MEMORY, &archive, !keep_memory)?;
            if self.is_split() {
                self.move_leftovers(&archive.join("left-in-repository"))?;
            }
            self.move_files(&archive)?;
        }
        Ok(disk::remove_all(&self.file(Unfinished::NAME))?)
    }

    fn begin_archive(&self, archive: &Path) -> Result<()> {
        disk::ensure_private_dir(archive)?;
        if !self.is_split() {
            // It lies in the working tree, where it must not pass for the project's files.
            disk::write(&archive.join(".gitignore"), b"*\n")?;
        }
        let path = self.root().to_string_lossy().into_owned();
        document::update(&archive.join(Origin::NAME), |origin: &mut Origin| origin.path = path)?;
        Ok(())
    }

    fn copy_and_empty(&self, name: &str, archive: &Path, empty: bool) -> Result<()> {
        let (original, copy) = (self.repo_file(name)?, archive.join(name));
        if original.metadata().is_ok_and(|file| file.len() > limits::LONG_FILE_BYTES as u64) {
            // Too long to hold in memory, and so to compare.
            disk::copy(&original, &copy)?;
            return if empty { Ok(disk::write(&original, b"")?) } else { Ok(()) };
        }
        let Some(bytes) = disk::read(&original)? else { return Ok(()) };
        if !copy.exists() {
            disk::write_private(&copy, &bytes, Durability::Synced)?;
        }
        // What was typed after a crash is in no archive, so it stays.
        if empty && disk::read(&copy)? == Some(bytes) {
            disk::write(&original, b"")?;
        }
        Ok(())
    }

    fn move_files(&self, archive: &Path) -> Result<()> {
        let names = match self.is_split() {
            true => layout::names_in(self.state_dir()),
            false => layout::machine_names_in(self.state_dir()),
        };
        // Backwards, so that a follower never finds a log gone and its older generation left.
        for name in names.iter().rev().filter(|name| !STAYS.contains(&name.as_str())) {
            // A name that the archive has already was written since, and is the new run's.
            if archive.join(name).symlink_metadata().is_err() {
                disk::rename(&self.file(name), &archive.join(name))?;
            }
        }
        Ok(())
    }
}
