//! Paths as git gives them: bytes, relative to the project, with `/` between the parts.

use std::borrow::Borrow;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fmt;
use std::ops::{Bound, Deref};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::sys::files;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub struct RepoPath(Vec<u8>);

pub type Paths = BTreeSet<RepoPath>;

/// In JSON a path is a string, or a list of bytes if it is not UTF-8.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Stored {
    Text(String),
    Bytes(Vec<u8>),
}

impl RepoPath {
    /// A relative path of this system.
    pub fn of(path: &Path) -> Self {
        let parts: Vec<&[u8]> = path.iter().map(|part| part.as_encoded_bytes()).collect();
        Self(parts.join(&b'/'))
    }

    pub fn as_text(&self) -> Option<String> {
        String::from_utf8(self.0.clone()).ok()
    }

    pub fn under(&self, root: &Path) -> PathBuf {
        root.join(files::path_from_bytes(self))
    }

    pub fn join(&self, name: &[u8]) -> Self {
        Self([self, b"/".as_slice(), name].concat())
    }

    /// The folders that it is in, the outermost first.
    pub fn folders(&self) -> impl DoubleEndedIterator<Item = &[u8]> {
        memchr::memchr_iter(b'/', self).map(|slash| &self[..slash])
    }

    pub fn name(&self) -> &[u8] {
        &self[memchr::memrchr(b'/', self).map_or(0, |slash| slash + 1)..]
    }

    pub fn is_ignore_file(&self) -> bool {
        self.name() == b".gitignore"
    }

    /// Whether `paths` holds it, a folder that it is in, or something in it.
    pub fn overlaps(&self, paths: &Paths) -> bool {
        let inside = self.join(b"");
        let mut later = paths.range::<[u8], _>((Bound::Included(&inside[..]), Bound::Unbounded));
        paths.contains(self)
            || self.folders().any(|folder| paths.contains(folder))
            || later.next().is_some_and(|path| path.starts_with(&inside))
    }

    /// An argument that matches this path, whatever characters it has.
    pub fn pathspec(&self) -> OsString {
        files::path_from_bytes(&[b":(literal)".as_slice(), self].concat()).into()
    }
}

/// The fields of output that was asked for with `-z`.
pub fn fields(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut start = 0;
    memchr::memchr_iter(0, output)
        .map(move |end| &output[std::mem::replace(&mut start, end + 1)..end])
}

/// `paths` as the input of a command that was given `-z --stdin`.
pub fn joined<'a>(paths: impl IntoIterator<Item = &'a RepoPath>) -> Vec<u8> {
    paths.into_iter().flat_map(|path| path.iter().copied().chain([0])).collect()
}

/// Whether the path is in a `.autodev` folder, which no checkpoint and no commit ever holds.
pub fn is_autodevs(path: &[u8]) -> bool {
    path.split(|byte| *byte == b'/').any(|part| part == b".autodev")
}

impl From<&[u8]> for RepoPath {
    fn from(bytes: &[u8]) -> Self {
        // Git ends the name of a nested repository with a slash.
        Self(bytes.strip_suffix(b"/").unwrap_or(bytes).to_vec())
    }
}

impl From<Stored> for RepoPath {
    fn from(stored: Stored) -> Self {
        match stored {
            Stored::Text(text) => Self(text.into()),
            Stored::Bytes(bytes) => Self(bytes),
        }
    }
}

impl From<RepoPath> for Stored {
    fn from(path: RepoPath) -> Self {
        String::from_utf8(path.0).map_or_else(|error| Self::Bytes(error.into_bytes()), Self::Text)
    }
}

impl Deref for RepoPath {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl Borrow<[u8]> for RepoPath {
    fn borrow(&self) -> &[u8] {
        self
    }
}

impl fmt::Display for RepoPath {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        String::from_utf8_lossy(self).fmt(formatter)
    }
}
