//! What is at a file's path. Here, and nowhere else, "cannot be read" is told from "is wrong".

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::model::{Error, Result};

pub enum ReadOutcome {
    Nothing,
    /// A folder, a device, a pipe or a circle of links, whose reading would fail or never end.
    NotAFile,
    File(File),
}

/// An error says nothing about the bytes, which may be whole. So it is never taken for damage.
pub fn find(path: &Path) -> Result<ReadOutcome> {
    use io::ErrorKind::{NotADirectory, NotFound, PermissionDenied};
    let found = path.metadata().and_then(|metadata| match metadata.is_file() {
        true => File::open(path).map(ReadOutcome::File),
        false => Ok(ReadOutcome::NotAFile),
    });
    found.or_else(|cause| match cause.kind() {
        NotFound | NotADirectory => Ok(ReadOutcome::Nothing),
        kind if kind != PermissionDenied && path.is_symlink() && !path.exists() => {
            Ok(ReadOutcome::NotAFile)
        }
        _ => Err(unreadable(path, &cause)),
    })
}

/// Fails if there is a file at `path` that does not give up its first byte.
pub fn require_readable(path: &Path) -> Result<()> {
    let ReadOutcome::File(mut file) = find(path)? else { return Ok(()) };
    file.read(&mut [0]).map(drop).map_err(|cause| unreadable(path, &cause))
}

pub fn unreadable(path: &Path, cause: &io::Error) -> Error {
    Error::system(
        format!("{} cannot be read: {cause}.", path.display()),
        "It is left as it is. Check its permissions and its disk, then try again.",
    )
}
