//! `proof.json`: where each ignored path came from, which no checkpoint can say.

use serde::{Deserialize, Serialize};

use crate::git::path::{Paths, RepoPath};
use crate::git::repository::Repository;
use crate::model::{Result, Timestamp};
use crate::store::Store;
use crate::store::io::document::Document;
use crate::sys::{clock, files};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Notes {
    pub began_at: Option<Timestamp>,
    /// The ignored paths that the run found.
    pub found: Paths,
    /// Those that a check or an auditor made, and that the team has not touched since.
    pub made_by_checks: Paths,
    pub checked_at: Option<Timestamp>,
}

impl Document for Notes {
    const NAME: &str = "proof.json";
}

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
    store.lock()?.write(&Notes { began_at: Some(began_at), found, ..Notes::default() })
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
