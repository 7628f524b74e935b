//! Files of one JSON object to a line, read from either end and never whole.
//! A torn or invalid line is skipped.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use serde::{Serialize, de::DeserializeOwned};

use super::found::{self, ReadOutcome};
use crate::model::Result;
use crate::sys::disk::{self, Durability};

const BLOCK: u64 = 32 * 1024;

/// A record, and the bytes of the file that hold it.
pub struct Line<T> {
    pub record: T,
    pub bytes: Range<u64>,
}

/// Appends `records` in one write. The caller holds the file's lock.
pub fn append<T: Serialize>(path: &Path, records: &[T], durability: Durability) -> Result<()> {
    let lines = records.iter().map(super::document::to_line);
    Ok(disk::append(path, lines.collect::<Result<String>>()?.as_bytes(), durability)?)
}

/// The file, for showing what it holds. To decide by it, use [`last`] or [`for_each`].
pub fn open(path: &Path) -> Option<File> {
    let Ok(ReadOutcome::File(file)) = found::find(path) else { return None };
    Some(file)
}

/// The file's last `count` records, newest first. It fails if the file cannot be read.
pub fn last<T: DeserializeOwned>(path: &Path, count: usize) -> Result<Vec<T>> {
    let ReadOutcome::File(file) = found::find(path)? else { return Ok(Vec::new()) };
    let records = try_backward(file, u64::MAX).take(count).map(|line| Ok(line?.record));
    records.collect::<io::Result<_>>().map_err(|cause| found::unreadable(path, &cause))
}

/// Hands `take` each record, oldest first. It fails if the file cannot be read to its end.
pub fn for_each<T: DeserializeOwned>(path: &Path, mut take: impl FnMut(T)) -> Result<()> {
    let ReadOutcome::File(file) = found::find(path)? else { return Ok(()) };
    let read = try_forward(file, 0).try_for_each(|line| line.map(|line| take(line.record)));
    read.map_err(|cause| found::unreadable(path, &cause))
}

/// The file's records, newest first. A file that is missing or unreadable has none.
pub fn newest_first<T: DeserializeOwned>(path: &Path) -> impl Iterator<Item = T> + use<T> {
    let lines = open(path).into_iter().flat_map(|file| backward(file, u64::MAX));
    lines.map(|line| line.record)
}

/// The file's records, oldest first.
pub fn oldest_first<T: DeserializeOwned>(path: &Path) -> impl Iterator<Item = T> + use<T> {
    open(path).into_iter().flat_map(|file| forward(file, 0)).map(|line| line.record)
}

/// The records that start at `start` or later.
pub fn forward<T: DeserializeOwned>(file: File, start: u64) -> impl Iterator<Item = Line<T>> {
    try_forward(file, start).map_while(Result::ok)
}

/// The records that end at `end` or earlier, the last one first.
pub fn backward<T: DeserializeOwned>(file: File, end: u64) -> impl Iterator<Item = Line<T>> {
    try_backward(file, end).map_while(Result::ok)
}

fn try_forward<T: DeserializeOwned>(
    file: File,
    start: u64,
) -> impl Iterator<Item = io::Result<Line<T>>> {
    let mut reader = BufReader::new(file);
    let mut position = reader.seek(SeekFrom::Start(start)).ok();
    let mut line = Vec::new();
    std::iter::from_fn(move || {
        loop {
            line.clear();
            let length = match reader.read_until(b'\n', &mut line) {
                Ok(0) => return None,
                Ok(length) => length,
                Err(cause) => return Some(Err(cause)),
            };
            let bytes = position?..position? + length as u64;
            position = Some(bytes.end);
            if let Some(record) = parse(&line) {
                return Some(Ok(Line { record, bytes }));
            }
        }
    })
}

fn try_backward<T: DeserializeOwned>(
    mut file: File,
    end: u64,
) -> impl Iterator<Item = io::Result<Line<T>>> {
    // `unread` holds the file's bytes from `start` up to the last line given out.
    let mut start = file.metadata().map_or(0, |metadata| metadata.len()).min(end);
    let mut unread: Vec<u8> = Vec::new();
    std::iter::from_fn(move || {
        loop {
            let newline = memchr::memrchr(b'\n', &unread[..unread.len().saturating_sub(1)]);
            if newline.is_none() && start > 0 {
                // Doubling keeps a very long line from being copied once for each block.
                let length = BLOCK.max(unread.len() as u64).min(start);
                start -= length;
                let mut block = vec![0; length as usize];
                let read =
                    file.seek(SeekFrom::Start(start)).and_then(|_| file.read_exact(&mut block));
                if let Err(cause) = read {
                    return Some(Err(cause));
                }
                block.append(&mut unread);
                unread = block;
                continue;
            }
            if unread.is_empty() {
                return None;
            }
            let from = newline.map_or(0, |newline| newline + 1);
            let bytes = start + from as u64..start + unread.len() as u64;
            let record = parse(&unread[from..]);
            unread.truncate(from);
            if let Some(record) = record {
                return Some(Ok(Line { record, bytes }));
            }
        }
    })
}

fn parse<T: DeserializeOwned>(line: &[u8]) -> Option<T> {
    line.starts_with(b"{").then(|| serde_json::from_slice(line).ok())?
}
