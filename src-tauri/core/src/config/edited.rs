//! Reading and rewriting a text file that belongs to a person, in the way that they saved it.

use std::path::Path;

use super::Problem;
use crate::model::{Result, limits};
use crate::sys::disk;

const BOM: &str = "\u{feff}";

/// The file's text, with its own line ends; `None` if there is no such file.
/// `file` is how a problem names it.
pub fn read(path: &Path, file: &str) -> Result<Option<String>, Problem> {
    // A clone can link a name to a device or a pipe, whose reading would never end.
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return Err(Problem::new(file, "It is not a regular file.", "Put a text file there."));
    }
    check_size_within(file, length(path), limits::LONG_FILE_BYTES)?;
    disk::read_text(path).map_err(|cause| {
        Problem::new(file, format!("It cannot be read: {cause}."), "Check its permissions.")
    })
}

/// Like [`read`], for a config or a participant file.
pub fn read_limited(path: &Path, file: &str) -> Result<Option<String>, Problem> {
    check_size(file, length(path))?;
    read(path, file)
}

pub fn check_size(file: &str, bytes: u64) -> Result<(), Problem> {
    check_size_within(file, bytes, limits::EDITED_FILE_BYTES)
}

fn length(path: &Path) -> u64 {
    path.metadata().map_or(0, |metadata| metadata.len())
}

fn check_size_within(file: &str, bytes: u64, limit: usize) -> Result<(), Problem> {
    if bytes <= limit as u64 {
        return Ok(());
    }
    let limit = limit >> 20;
    let message = format!("It holds {bytes} bytes, and the limit is {limit} MiB.");
    Err(Problem::new(file, message, "Shorten it."))
}

/// Replaces the file's text. The caller holds its lock.
pub fn write(path: &Path, text: &str) -> Result<()> {
    let with_bom = (BOM.len() + text.len()) as u64;
    check_size_within(&path.display().to_string(), with_bom, limits::LONG_FILE_BYTES)?;
    if length(path) > limits::LONG_FILE_BYTES as u64 {
        // It was never read, so nothing of it is in `text`.
        disk::rename(path, &disk::suffixed(path, ".original"))?;
    }
    let old = disk::read(path)?.unwrap_or_default();
    if std::str::from_utf8(&old).is_err() {
        // The text was read with a loss, and the person's own bytes would go with this write.
        disk::write(&disk::suffixed(path, ".original"), &old)?;
    }
    let bom = if old.starts_with(BOM.as_bytes()) { BOM } else { "" };
    Ok(disk::write(path, [bom, text].concat().as_bytes())?)
}

/// `text` with every line ended by one line feed.
pub fn clean(text: &str) -> String {
    text.replace("\r\n", "\n")
        .split_terminator(['\n', '\r'])
        .flat_map(|line| [line, "\n"])
        .collect()
}

/// `lines`, each ended as those of `model` are.
pub fn ended_like(model: &str, lines: &str) -> String {
    let lines = clean(lines);
    if model.contains("\r\n") { lines.replace('\n', "\r\n") } else { lines }
}

/// `text`, and then `lines` from the start of a line.
pub fn appended(text: &str, lines: &str) -> String {
    let unfinished = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    [text, &ended_like(text, &[unfinished, lines].concat())].concat()
}
