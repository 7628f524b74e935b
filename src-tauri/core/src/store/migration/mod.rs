//! Moving the machine's files out of `.autodev/`, where they were before the split.
//!
//! A journal names the originals before any is copied, and none is removed until all are. So a
//! move that was killed is finished, and its copies are not taken for files in both places.

mod cloned;
mod open;

use std::collections::BTreeMap;
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::io::document::{self, Document};
use super::project::files::Origin;
use super::project::layout;
use super::project::new_run::Unfinished;
use super::{LockedStore, Store};
use crate::model::text::counted;
use crate::model::{Error, Result};
use crate::sys::disk;
use crate::sys::lock::Lock;

/// What describes the old folder and not the run. The pinned copy is among them because it is
/// what a run obeys, and the trust prompt shows the files instead.
const DISCARDED: [&str; 5] =
    [layout::PINNED, layout::PINNED_SPARE, Origin::NAME, Unfinished::NAME, layout::LOCKS];

/// What opening a project found in the other layout.
#[derive(Clone, Debug, Default)]
pub struct Migration {
    /// What was moved, as a sentence.
    pub moved: Option<String>,
    /// What was left or dropped, and why.
    pub warnings: Vec<String>,
}

/// The originals that are being moved, by their path below `.autodev/`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Journal {
    originals: BTreeMap<String, String>,
}

impl Document for Journal {
    const NAME: &str = "migration.json";
}

/// What becomes of each thing in the old folder. Paths are relative to it.
#[derive(Default)]
struct MigrationPlan {
    /// Parents come before their children.
    folders: Vec<PathBuf>,
    files: Vec<(PathBuf, Metadata)>,
    in_both: Vec<PathBuf>,
    links: Vec<PathBuf>,
}

struct Move<'a> {
    locked: &'a LockedStore<'a>,
    from: PathBuf,
    to: &'a Path,
}

impl Store {
    /// Whether `.autodev/` holds files that belong in the state folder. It costs one listing.
    pub(in crate::store) fn needs_migration(&self) -> bool {
        let old = self.repo_dir();
        !old.is_symlink() && !layout::machine_names_in(&old).is_empty()
            || self.file(Journal::NAME).exists()
    }

    pub(in crate::store) fn migrate(&self) -> Result<Migration> {
        let locked = self.lock()?;
        let old = self.other_layout();
        let _old_writers = match old.has_own_locks() {
            true => Lock::shared_within(&old.lock_path("write"), Duration::from_secs(10)),
            false => None,
        };
        let moving = Move { locked: &locked, from: self.repo_dir(), to: self.state_dir() };
        let names = moving.names();
        let plan = moving.plan(&names);
        let mut migration = Migration { moved: None, warnings: moving.warnings(&plan) };
        if self.daemon_lives() || old.is_in_use() {
            let waiting = "Some of AutoDev's files are still in .autodev/. They move once no run \
                is using this project.";
            migration.warnings.extend((!plan.files.is_empty()).then(|| waiting.to_owned()));
            return Ok(migration);
        }
        if moving.copy(&plan).map_err(|cause| moving.unfinished(cause))? {
            migration.warnings.push(cloned::DISARMED.to_owned());
        }
        // The state is whole by now, so a repository that cannot be written only earns a warning.
        match moving.remove_originals(&plan).and_then(|()| moving.discard(&names)) {
            Ok(()) if plan.files.is_empty() => {}
            Ok(()) => {
                let (count, to) = (counted(plan.files.len(), "file"), self.state_dir().display());
                migration.moved = Some(format!("Moved {count} from .autodev/ to {to}."));
            }
            Err(cause) => migration.warnings.push(format!(
                "AutoDev's files were copied out of .autodev/, but some originals remain. {cause}"
            )),
        }
        Ok(migration)
    }
}

impl LockedStore<'_> {
    /// Moves what migration had to leave of this run to `folder`, so that the next run, whose
    /// state folder is empty, does not take it up.
    pub(in crate::store) fn move_leftovers(&self, folder: &Path) -> Result<()> {
        let moving = Move { locked: self, from: self.repo_dir(), to: folder };
        let mut names = moving.names();
        names
            .retain(|name| ![layout::BROWSER_PROFILE, layout::CHECKPOINT_STORE].contains(&&**name));
        let plan = moving.plan(&names);
        if plan.files.is_empty() {
            return Ok(());
        }
        disk::ensure_private_dir(folder)?;
        moving.copy(&plan)?;
        moving.remove_originals(&plan)
    }
}

impl Move<'_> {
    fn names(&self) -> Vec<String> {
        if self.from.is_symlink() { Vec::new() } else { layout::machine_names_in(&self.from) }
    }

    fn journal(&self) -> PathBuf {
        self.to.join(Journal::NAME)
    }

    fn plan(&self, names: &[String]) -> MigrationPlan {
        let Journal { originals } = document::load(&self.journal()).value;
        let mut plan = MigrationPlan::default();
        let kept = names.iter().filter(|name| !is_discarded(name));
        let mut unseen: Vec<PathBuf> = kept.rev().map(PathBuf::from).collect();
        while let Some(path) = unseen.pop() {
            let Ok(metadata) = self.from.join(&path).symlink_metadata() else { continue };
            let there = self.to.join(&path).symlink_metadata().ok();
            if metadata.is_dir() {
                // Two git stores do not merge file by file.
                let other_store = path == Path::new(layout::CHECKPOINT_STORE)
                    && !originals.keys().any(|original| Path::new(original).starts_with(&path));
                if there.is_some_and(|there| other_store || !there.is_dir()) {
                    plan.in_both.push(path);
                    continue;
                }
                let entries = self.from.join(&path).read_dir().into_iter().flatten().flatten();
                unseen.extend(entries.map(|entry| path.join(entry.file_name())));
                plan.folders.push(path);
            } else if !metadata.is_file() {
                plan.links.push(path);
            } else if there.is_none() || originals.get(&key(&path)) == Some(&stamp(&metadata)) {
                plan.files.push((path, metadata));
            } else {
                plan.in_both.push(path);
            }
        }
        plan
    }

    /// Says whether a file had to be disarmed.
    fn copy(&self, plan: &MigrationPlan) -> Result<bool> {
        if !plan.files.is_empty() {
            let originals = plan.files.iter().map(|(path, found)| (key(path), stamp(found)));
            document::update(&self.journal(), |it: &mut Journal| it.originals.extend(originals))?;
        }
        for folder in &plan.folders {
            disk::ensure_private_dir(&self.to.join(folder))?;
        }
        let mut armed = false;
        for (path, _) in plan.files.iter().filter(|(path, _)| !self.to.join(path).exists()) {
            let copy = self.to.join("migration.tmp");
            disk::copy(&self.from.join(path), &copy)?;
            armed |= self.locked.disarm(&key(path), &copy)?;
            disk::rename(&copy, &self.to.join(path))?;
        }
        Ok(armed)
    }

    fn remove_originals(&self, plan: &MigrationPlan) -> Result<()> {
        for (path, _) in &plan.files {
            disk::remove_file(&self.from.join(path))?;
        }
        for folder in plan.folders.iter().rev() {
            disk::remove_dir_if_empty(&self.from.join(folder))?;
        }
        Ok(disk::remove_file(&self.journal())?)
    }

    fn discard(&self, names: &[String]) -> Result<()> {
        let mut discarded = names.iter().filter(|name| is_discarded(name));
        Ok(discarded.try_for_each(|name| disk::remove_all(&self.from.join(name)))?)
    }

    fn warnings(&self, plan: &MigrationPlan) -> Vec<String> {
        let to = self.to.display();
        let in_both = some_of(&plan.in_both).map(|names| {
            format!(
                "Found in both .autodev/ and {to}, and left as they are: {names}. AutoDev uses \
                 the latter. Delete the copy that you do not want."
            )
        });
        let links = some_of(&plan.links).map(|names| {
            format!(
                "Not moved out of .autodev/, since links are never followed: {names}. Delete \
                 them, or put real files in their place."
            )
        });
        in_both.into_iter().chain(links).collect()
    }

    fn unfinished(&self, cause: Error) -> Error {
        let to = self.to.display();
        cause.after(&format!(
            "AutoDev's files cannot be moved from .autodev/ to {to}, and none is lost."
        ))
    }
}

fn is_discarded(name: &str) -> bool {
    DISCARDED.contains(&name) || name.ends_with(".tmp")
}

fn key(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

/// Tells an original from a file that was written in its place since.
fn stamp(metadata: &Metadata) -> String {
    let modified =
        metadata.modified().ok().and_then(|it| it.duration_since(std::time::UNIX_EPOCH).ok());
    format!("{}@{}", metadata.len(), modified.unwrap_or_default().as_nanos())
}

fn some_of(paths: &[PathBuf]) -> Option<String> {
    const NAMED: usize = 12;
    let mut names: Vec<String> = paths.iter().take(NAMED).map(|path| key(path)).collect();
    names.extend((paths.len() > NAMED).then(|| format!("and {} more", paths.len() - NAMED)));
    (!names.is_empty()).then(|| names.join(", "))
}
