//! `events.jsonl` and its mirror `logs/daemon.log`, each with one older generation.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::model::{Event, Level, Result};
use crate::store::io::jsonl;
use crate::store::{LockedStore, Store, fingerprint};
use crate::sys::clock;
use crate::sys::disk::{self, Durability};

pub const NAME: &str = "events.jsonl";
const ROTATE_PAST: u64 = 10 * 1024 * 1024;

/// A place in the log that stays right when the log rotates.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct LogPosition {
    /// Names a file by its first line, which a rename does not change.
    generation: String,
    offset: u64,
}

pub struct Entry {
    pub event: Event,
    pub start: LogPosition,
    pub end: LogPosition,
}

struct Generation {
    id: String,
    file: File,
}

/// Both generations as they were at one moment, the older first.
pub struct Log(Vec<Generation>);

impl Store {
    /// Opens the log for reading. Under a [`LockedStore`], call [`LockedStore::events`].
    pub fn events(&self) -> Log {
        let _still = self.hold_still();
        Log::open(self)
    }

    /// The path of a file in `logs/`, whose folder then exists.
    pub fn log_file(&self, name: &str) -> Result<PathBuf> {
        disk::ensure_private_dir(self.state_dir())?;
        disk::ensure_private_dir(&self.file("logs"))?;
        Ok(self.file("logs").join(name))
    }
}

impl LockedStore<'_> {
    pub fn events(&self) -> Log {
        Log::open(self)
    }

    pub fn log(&self, level: Level, kind: &str, message: impl Into<String>) -> Result<()> {
        self.log_events(&[Event::new(clock::now(), level, kind, message)], Durability::Unsynced)
    }

    pub fn log_events(&self, events: &[Event], durability: Durability) -> Result<()> {
        let (record, mirror) = (self.file(NAME), self.log_file("daemon.log")?);
        if record.metadata().is_ok_and(|metadata| metadata.len() > ROTATE_PAST) {
            // The mirror goes first: after a crash in between, the next writer finds the
            // record still too long and the mirror gone, and completes the pair.
            if mirror.metadata().is_ok_and(|metadata| metadata.len() > 0) {
                disk::rename(&mirror, &disk::suffixed(&mirror, ".1"))?;
            }
            disk::rename(&record, &disk::suffixed(&record, ".1"))?;
        }
        jsonl::append(&record, events, durability)?;
        let lines: String = events.iter().map(|event| event.log_line() + "\n").collect();
        Ok(disk::append(&mirror, lines.as_bytes(), Durability::Unsynced)?)
    }
}

impl Log {
    fn open(store: &Store) -> Self {
        let newer = store.file(NAME);
        let open = |path: PathBuf| {
            let file = jsonl::open(&path)?;
            let mut first = Vec::new();
            BufReader::new((&file).take(4096)).read_until(b'\n', &mut first).ok()?;
            (!first.is_empty()).then(|| Generation {
                id: fingerprint(first.trim_ascii_end())[..12].to_owned(),
                file,
            })
        };
        Self([disk::suffixed(&newer, ".1"), newer].into_iter().filter_map(open).collect())
    }

    /// The events before `position`, or all of them; the newest first.
    pub fn before(mut self, position: Option<&LogPosition>) -> impl Iterator<Item = Entry> + use<> {
        let mut end = None;
        if let Some(position) = position {
            self.0.truncate(self.index_of(position).map_or(0, |index| index + 1));
            end = Some(position.offset);
        }
        self.0.into_iter().rev().flat_map(move |Generation { id, file }| {
            jsonl::backward(file, end.take().unwrap_or(u64::MAX)).map(move |line| entry(&id, line))
        })
    }

    /// The events after `position`, or all that are left if it has rotated away; the oldest first.
    pub fn after(mut self, position: Option<&LogPosition>) -> impl Iterator<Item = Entry> + use<> {
        let mut start = None;
        if let Some((index, position)) = position.and_then(|at| Some((self.index_of(at)?, at))) {
            self.0.drain(..index);
            start = Some(position.offset);
        }
        self.0.into_iter().flat_map(move |Generation { id, file }| {
            jsonl::forward(file, start.take().unwrap_or(0)).map(move |line| entry(&id, line))
        })
    }

    fn index_of(&self, position: &LogPosition) -> Option<usize> {
        self.0.iter().rposition(|generation| generation.id == position.generation)
    }
}

fn entry(generation: &str, line: jsonl::Line<Event>) -> Entry {
    let at = |offset| LogPosition { generation: generation.to_owned(), offset };
    Entry { event: line.record, start: at(line.bytes.start), end: at(line.bytes.end) }
}
