//! Which of a checkpoint's changes go into a commit.

use std::path::Path;

use super::diff::Change;
use super::ignore::{self, Rewrite};
use super::manifest::Skipped;
use super::objects::ObjectStore;
use super::scan::{Disk, PathKind};
use crate::git::commit::Staging;
use crate::git::ignored_notes::Notes;
use crate::git::path::{Paths, RepoPath};
use crate::git::repository::Repository;
use crate::model::{Result, Span, SpanKind, Timestamp};
use crate::store::Store;

impl Staging {
    /// `changes`, less the files that are still there and that a checkpoint no longer holds.
    pub fn of(changes: &[Change], skipped: &Skipped) -> Self {
        let (add, remove): (Vec<_>, Vec<_>) = changes
            .iter()
            .filter(|change| skipped.reason(&change.path).is_none())
            .partition(|change| change.new.is_some());
        let paths = |changes: Vec<&Change>| changes.into_iter().map(|c| c.path.clone()).collect();
        Self { add: paths(add), remove: paths(remove) }
    }

    /// `paths`, each as it is on disk.
    pub fn as_on_disk(paths: Paths, skipped: &Skipped, root: &Path) -> Self {
        let mut disk = Disk::new(root);
        let (add, remove) = paths
            .into_iter()
            .filter(|path| skipped.reason(path).is_none())
            .partition(|path| disk.obstacle(path).is_none() && disk.stat(path).0 == PathKind::File);
        Self { add, remove }
    }
}

/// The files that look new only because the work took away the rule that ignored them, as a
/// `.env` would. They are the user's, unless they were made after `began` or in an earlier turn.
pub fn uncovered(
    store: &Store,
    repository: &Repository,
    objects: &ObjectStore,
    changes: &[Change],
    began: Option<Timestamp>,
) -> Result<Paths> {
    let old_rules: Vec<Rewrite> = changes
        .iter()
        .filter(|change| change.path.is_ignore_file())
        .map(|change| (&change.path, change.old.as_deref()))
        .collect();
    if old_rules.is_empty() {
        return Ok(Paths::new());
    }
    let turns: Vec<Span> = store.spans().filter(|span| span.kind == SpanKind::Turn).collect();
    // An editor saves by writing a new file, so one that the run found can be of any age.
    let found = store.try_read::<Notes>()?.found;
    let is_old = |path: &&RepoPath| {
        let born = path.under(&repository.root).symlink_metadata().and_then(|file| file.created());
        let (Ok(born), Some(began)) = (born.map(Timestamp::from), began) else { return true };
        let in_a_turn = turns.iter().any(|turn| turn.started_at < born && born < turn.ended_at);
        found.contains(*path) || born <= began && !in_a_turn
    };
    let added = changes.iter().filter(|change| change.old.is_none()).map(|change| &change.path);
    ignore::ignored_after(
        repository,
        objects,
        &old_rules,
        &added.filter(is_old).collect::<Vec<_>>(),
    )
}
