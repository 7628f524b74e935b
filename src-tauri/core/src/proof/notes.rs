//! Noting where each ignored path came from.

use crate::checkout;
use crate::git::ignored_notes::Notes;
use crate::git::path::{Paths, RepoPath};
use crate::git::repository::Repository;
use crate::git::well_known::{self, Known};
use crate::model::{Result, Timestamp};
use crate::store::Store;
use crate::sys::{clock, files};

/// Notes what the run found, unless that is known.
pub fn begin(store: &Store, repository: &Repository, began_at: Timestamp) -> Result<()> {
    if store.read::<Notes>().began_at.is_some() {
        return Ok(());
    }
    repository.forget_gone_left_out()?;
    let mut found = repository.ignored()?;
    // A run that an earlier release began has made some of them by now.
    let is_new = |path: &RepoPath| {
        path.under(&repository.root)
            .symlink_metadata()
            .is_ok_and(|it| files::born_after(&it, began_at))
    };
    found.retain(|path| !is_new(path));
    let known = found.iter().filter_map(|path| well_known::classify(path, &repository.root));
    let packages: Paths = known.filter(|it| it.1 == Known::Packages).map(|it| it.0).collect();
    let wiring = packages.iter().flat_map(|it| checkout::wiring_fingerprints(&repository.root, it));
    let wiring = wiring.collect();
    store.lock()?.write(&Notes { began_at: Some(began_at), found, wiring, ..Notes::default() })
}

/// Notes what a check or an auditor has added to the ignored paths of `before`.
pub fn after_check(store: &Store, repository: &Repository, before: &Paths) -> Result<()> {
    let now = repository.ignored()?;
    if now.is_empty() {
        return Ok(());
    }
    store.lock()?.update(|notes: &mut Notes| {
        notes.made_by_checks.extend(now.difference(before).cloned());
        notes.checked_at = Some(clock::now() + chrono::TimeDelta::milliseconds(1));
    })
}
