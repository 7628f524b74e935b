//! The whole output of each check, within bounds, in `check-logs/`.

use std::collections::VecDeque;
use std::path::Path;

use super::results::{Results, beside};
use crate::model::{Error, Result};
use crate::store::Store;
use crate::sys::clock;
use crate::sys::disk::{self, Durability};

pub const FOLDER: &str = "check-logs";
/// A log keeps this much of the start, and this much of the end.
const HALF_BYTES: usize = 1024 * 1024;
/// With the files of results beside them.
const FILES: usize = 400;

/// Takes any amount of output in bounded memory.
#[derive(Default)]
pub(super) struct Output {
    start: Vec<u8>,
    end: VecDeque<u8>,
    cut: usize,
}

impl Output {
    pub fn add(&mut self, bytes: &[u8]) {
        let (start, rest) = bytes.split_at(bytes.len().min(HALF_BYTES - self.start.len()));
        self.start.extend(start);
        self.end.extend(rest);
        self.cut += self.end.drain(..self.end.len().saturating_sub(HALF_BYTES)).len();
    }

    pub fn add_line(&mut self, line: &str) {
        self.add(format!("\n{line}\n").as_bytes());
    }

    /// The last of it, where a failure is explained.
    pub fn latest(&self) -> String {
        let skipped = (self.start.len() + self.end.len()).saturating_sub(64 * 1024);
        let bytes = Vec::from_iter(self.start.iter().chain(&self.end).skip(skipped).copied());
        console::strip_ansi_codes(&String::from_utf8_lossy(&bytes)).into_owned()
    }

    pub fn into_text(self) -> String {
        let Self { mut start, end, cut } = self;
        if cut > 0 {
            start.extend(format!("\n[… {cut} bytes cut …]\n").bytes());
        }
        start.extend(end);
        console::strip_ansi_codes(&String::from_utf8_lossy(&start)).into_owned()
    }
}

/// Writes a log with the results of its tests, drops the oldest, and gives the new one's path.
pub fn keep(
    store: &Store,
    command: &str,
    output: &str,
    results: Option<&Results>,
) -> Result<String> {
    let folder = store.file(FOLDER);
    disk::ensure_private_dir(&folder)?;
    let mut old: Vec<_> = folder.read_dir()?.flatten().map(|entry| entry.path()).collect();
    old.sort();
    old.iter().rev().skip(FILES).try_for_each(|log| disk::remove_file(log))?;
    let unique = uuid::Uuid::new_v4().as_fields().0;
    let path = folder.join(format!("{}-{unique:x}.log", clock::now().format("%Y%m%d-%H%M%S%.3f")));
    let text = format!("$ {command}\n{output}");
    disk::write_private(&path, text.as_bytes(), Durability::Unsynced)?;
    let path = path.to_string_lossy().into_owned();
    results.map(|results| results.write(&path)).transpose()?;
    Ok(path)
}

/// Gives the run `to` a log of `from`'s, and gives its path there.
pub fn copy(from: &Store, path: &str, to: &Store) -> Result<String> {
    let copy = to.file(FOLDER).join(Path::new(path).file_name().unwrap_or_default());
    disk::ensure_private_dir(&to.file(FOLDER))?;
    disk::write_private(&copy, read(from, path)?.as_bytes(), Durability::Unsynced)?;
    disk::missing_as_none(fs_err::copy(beside(path.as_ref()), beside(&copy)))?;
    Ok(copy.to_string_lossy().into_owned())
}

/// Only the name of `path` counts, so that a phone can read no other file of the machine.
pub fn read(store: &Store, path: &str) -> Result<String> {
    let log = store.file(FOLDER).join(Path::new(path).file_name().unwrap_or_default());
    let is_file = log.symlink_metadata().is_ok_and(|log| log.is_file());
    is_file.then(|| disk::read_text(&log)).transpose()?.flatten().ok_or_else(|| {
        Error::not_found("That log is no longer kept.", "Run the checks again for a new one.")
    })
}
