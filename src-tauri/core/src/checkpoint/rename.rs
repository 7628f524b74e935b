//! Files that moved between two states. A diff lists each as deleted and as added.

use std::ops::ControlFlow;

use serde::Serialize;
use ts_rs::TS;

use super::trees::Trees;
use crate::git::path::{self, RepoPath};
use crate::model::Result;

/// A deleted file and an added one that git takes for the same file.
#[derive(Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Rename {
    pub old_path: String,
    pub path: String,
    /// Against the file at its old path.
    pub insertions: u64,
    pub deletions: u64,
}

impl Trees {
    pub fn renames(&self, [from, to]: [&str; 2]) -> Result<Vec<Rename>> {
        let how = ["-r", "-z", "-M", "--diff-filter=R", "--numstat", "--end-of-options", from, to];
        let output = self.git("diff-tree").args(how).run()?;
        let fields: Vec<&[u8]> = path::fields(&output).collect();
        let rename = |fields: &[&[u8]]| {
            let [counts, old, new] = fields else { return None };
            // A name that is not Unicode could not be asked for again, so it stays two files.
            let (old_path, path) = (str::from_utf8(old).ok()?, str::from_utf8(new).ok()?);
            let counts = String::from_utf8_lossy(counts);
            let mut numbers = counts.split('\t').map(|number| number.parse().unwrap_or(0));
            let (insertions, deletions) = (numbers.next()?, numbers.next()?);
            Some(Rename { old_path: old_path.into(), path: path.into(), insertions, deletions })
        };
        Ok(fields.chunks(3).filter_map(rename).collect())
    }

    /// Streams the unified diff from the file at the first of `paths` to that at the second.
    pub fn patch_of_rename(
        &self,
        [from, to]: [&str; 2],
        paths: [&str; 2],
        take: &mut dyn FnMut(&[u8]) -> ControlFlow<()>,
    ) -> Result<ControlFlow<()>> {
        let how = ["-r", "-p", "-M", "--end-of-options", from, to, "--"];
        let paths = paths.map(|path| RepoPath::from(path.as_bytes()).pathspec());
        self.git("diff-tree").args(how).args(paths).stream(take)
    }
}
