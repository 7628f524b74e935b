//! How two states of the files differ.

use std::ops::ControlFlow;

use serde::Serialize;
use ts_rs::TS;

use super::trees::Trees;
use crate::git::globs::Globs;
use crate::git::path::{self, RepoPath};
use crate::model::{DiffStat, Result};

/// One path in which two trees differ.
#[derive(Clone, Debug)]
pub struct Change {
    pub path: RepoPath,
    /// Its mode and blob before, as `update-index --index-info` takes them.
    pub old: Option<String>,
    pub new: Option<String>,
    /// Lines inserted and deleted, unless it is binary.
    pub lines: Option<(u64, u64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum FileStatus {
    Added,
    Modified,
    Deleted,
}

impl FileStatus {
    pub fn label(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Modified => "modified",
            Self::Deleted => "deleted",
        }
    }
}

impl Change {
    /// Its mode before and after, if the two differ.
    pub fn modes(&self) -> Option<[String; 2]> {
        let mode = |side: &Option<String>| Some(side.as_ref()?.split(' ').next()?.to_owned());
        Some([mode(&self.old)?, mode(&self.new)?]).filter(|[old, new]| old != new)
    }

    pub fn status(&self) -> FileStatus {
        match (&self.old, &self.new) {
            (None, _) => FileStatus::Added,
            (_, None) => FileStatus::Deleted,
            _ => FileStatus::Modified,
        }
    }
}

pub fn stat(changes: &[Change]) -> DiffStat {
    let lines = || changes.iter().filter_map(|change| change.lines);
    DiffStat {
        files: changes.len() as u64,
        created: changes.iter().filter(|change| change.old.is_none()).count() as u64,
        insertions: lines().map(|(inserted, _)| inserted).sum(),
        deletions: lines().map(|(_, deleted)| deleted).sum(),
    }
}

impl Trees {
    /// What differs between two trees. Counting the lines reads both sides of every change, so
    /// success also proves that the object store can give back those bytes.
    pub fn changes(&self, from: &str, to: &str) -> Result<Vec<Change>> {
        if from == to {
            return Ok(Vec::new());
        }
        let how = ["-r", "-z", "--no-renames", "--raw", "--numstat", "--end-of-options", from, to];
        Ok(parse(&self.git("diff-tree").args(how).run()?))
    }

    /// Streams the unified diff of `paths` to `take`, until that breaks.
    pub fn patch(
        &self,
        [from, to]: [&str; 2],
        paths: &[&RepoPath],
        take: &mut dyn FnMut(&[u8]) -> ControlFlow<()>,
    ) -> Result<ControlFlow<()>> {
        // Few enough for one command line on any system.
        for paths in paths.chunks(100) {
            let how = ["-r", "-p", "--no-renames", "--end-of-options", from, to, "--"];
            let git =
                self.git("diff-tree").args(how).args(paths.iter().map(|path| path.pathspec()));
            if git.stream(take)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}

fn parse(output: &[u8]) -> Vec<Change> {
    let mut fields = path::fields(output).peekable();
    let mut changes = Vec::new();
    while let Some(raw) = fields.next_if(|field| field.starts_with(b":")) {
        let raw = String::from_utf8_lossy(&raw[1..]);
        let parts: Vec<&str> = raw.split(' ').collect();
        let side = |n: usize| {
            let mode = parts.get(n).filter(|mode| **mode != "000000")?;
            Some(format!("{mode} {}", parts.get(n + 2)?))
        };
        let path = fields.next().unwrap_or_default().into();
        changes.push(Change { path, old: side(0), new: side(1), lines: None });
    }
    for (change, counts) in changes.iter_mut().zip(fields) {
        let counts = String::from_utf8_lossy(counts);
        let mut numbers = counts.split('\t').map(|number| number.parse().ok());
        change.lines = numbers.next().flatten().zip(numbers.next().flatten());
    }
    changes
}

/// Whether a path is a test, or what a test compares against. `listed` is `proof.tests`.
pub fn is_test(path: &str, listed: &Globs) -> bool {
    listed.verdict(path).unwrap_or_else(|| looks_like_a_test(path))
}

fn looks_like_a_test(path: &str) -> bool {
    const ENDS: [&str; 4] = [".expected", ".feature", ".golden", ".snap"];
    const FOLDERS: [&str; 11] = [
        "e2e",
        "fixture",
        "fixtures",
        "golden",
        "goldens",
        "snapshots",
        "spec",
        "specs",
        "test",
        "testdata",
        "tests",
    ];
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    let in_folder = folders.split('/').any(|folder| {
        let last_word = folder.trim_matches('_').rsplit(['.', '-', '_']).next().unwrap_or(folder);
        FOLDERS.contains(&last_word.to_lowercase().as_str())
    });
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let lower = stem.to_lowercase();
    let worded = lower.split(['.', '-', '_']).enumerate().any(|(index, word)| {
        matches!(word, "test" | "tests" | "conftest") || matches!(word, "spec" | "tst") && index > 0
    });
    // `test.yml` there runs the tests, and is none.
    let worded = worded && !path.starts_with(".github/workflows/");
    in_folder
        || worded
        || ENDS.iter().any(|end| name.ends_with(end))
        || ["Test", "Tests", "Spec"].iter().any(|end| stem.ends_with(end))
}
