//! What the desktop app needs of the machine: the `autodev` program, and a log of its own.

use std::io;
use std::path::{Path, PathBuf};

use crate::model::Result;
use crate::store::Machine;
use crate::sys::disk::{self, Durability};

const ROTATE_AT: u64 = 512 * 1024;
const TAIL_LINES: usize = 500;

/// Where the `autodev` program is, which runs the daemons.
pub fn program() -> Result<PathBuf> {
    crate::sys::process::autodev()
}

/// `app.log` in the machine's folder, with one older generation. Each write is one entry.
#[derive(Clone)]
pub struct AppLog {
    machine: Machine,
}

impl AppLog {
    pub fn locate() -> Result<Self> {
        Ok(Self { machine: Machine::locate()? })
    }

    pub fn path(&self) -> PathBuf {
        self.machine.file("app.log")
    }

    /// Its last lines, oldest first.
    pub fn tail(&self) -> Result<String> {
        let mut text = String::new();
        for generation in [older(&self.path()), self.path()] {
            text.extend(disk::read_text(&generation)?);
        }
        let before = text.rmatch_indices('\n').nth(TAIL_LINES);
        Ok(text.split_off(before.map_or(0, |(end, _)| end + 1)))
    }
}

impl io::Write for AppLog {
    fn write(&mut self, entry: &[u8]) -> io::Result<usize> {
        let path = self.path();
        disk::ensure_private_dir(self.machine.dir())?;
        if path.metadata().is_ok_and(|file| file.len() >= ROTATE_AT) {
            disk::rename(&path, &older(&path))?;
        }
        disk::append(&path, entry, Durability::Unsynced)?;
        Ok(entry.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn older(path: &Path) -> PathBuf {
    disk::suffixed(path, ".1")
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn the_log_stays_bounded_and_its_tail_spans_a_rotation() {
        let home = tempfile::tempdir().unwrap();
        let mut log = AppLog { machine: Machine::at(home.path().join("machine")) };
        assert_eq!(log.tail().unwrap(), "");

        let entries: Vec<_> = (0..1600).map(|n| format!("{n:1023}\n")).collect();
        entries.iter().for_each(|entry| log.write_all(entry.as_bytes()).unwrap());

        assert_eq!(log.tail().unwrap(), entries[1600 - TAIL_LINES..].concat());
        let files = std::fs::read_dir(log.machine.dir()).unwrap();
        let bytes: u64 = files.map(|file| file.unwrap().metadata().unwrap().len()).sum();
        assert!(bytes <= 2 * ROTATE_AT, "{bytes}");
    }
}
