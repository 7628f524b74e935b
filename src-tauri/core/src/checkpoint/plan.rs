//! Deciding what a restore writes, deletes and keeps.
//!
//! The one rule: overwrite or delete only bytes that the safety checkpoint holds.

use std::collections::{BTreeMap, HashSet};

use super::diff::Change;
use super::history::LastRestore;
use super::ignore::{self, Rewrite};
use super::manifest::{Checkpoint, SkipReason};
use super::objects::ObjectStore;
use super::scan::{Disk, Files, PathKind};
use crate::git::path::{Paths, RepoPath};
use crate::git::repository::Repository;
use crate::model::{Error, Result, Timestamp};
use crate::provider::{INSTRUCTION_FILES, is_instruction_file};
use crate::sys::files;

#[derive(Default)]
pub struct RestorePlan {
    pub write: Vec<Change>,
    pub delete: Paths,
    pub kept: BTreeMap<RepoPath, Keep>,
}

/// Why a restore leaves a path alone.
pub enum Keep {
    Instructions,
    /// The checkpoint that is restored does not hold it.
    SkippedThen(SkipReason),
    /// No checkpoint could hold what is there now.
    SkippedNow(SkipReason),
    Ignored,
    /// It was there when the checkpoint was taken, under an ignore rule that is gone for good.
    Older,
    /// Something is at the path that the safety checkpoint does not hold.
    Unsaved,
    /// A folder is at the path, with files in it that stay.
    Folder,
    /// One of the path's folders is something else now, and stays.
    Behind(RepoPath),
    /// The restore that is being undone left it alone.
    Untouched,
}

impl Keep {
    pub fn explain(&self) -> String {
        match self {
            Self::Instructions => {
                format!("AutoDev never touches {}", INSTRUCTION_FILES.join(" or "))
            }
            Self::SkippedThen(why) => format!("not in the checkpoint: it was {}", why.explain()),
            Self::SkippedNow(why) => format!("{}, so no checkpoint holds it", why.explain()),
            Self::Ignored => "ignored by git".into(),
            Self::Older => "older than the checkpoint, which did not hold it".into(),
            Self::Unsaved => "ignored by git now, so it could not be saved first".into(),
            Self::Folder => "now a folder, with files in it that are kept".into(),
            Self::Behind(folder) => format!("{folder} is in the way, and is kept"),
            Self::Untouched => "the restore did not touch it".into(),
        }
    }
}

/// Where a restore goes.
pub struct Aim {
    pub target: Checkpoint,
    pub files: Files,
    pub trail: Trail,
    pub undoing: bool,
    /// The restore that was killed, if there is one.
    pub unfinished: Option<LastRestore>,
}

/// What an earlier restore did, for the one that undoes or finishes it.
#[derive(Default)]
pub struct Trail {
    /// It wrote or deleted these, so they are saved and put back even if they are ignored.
    pub touched: Paths,
    pub kept: Paths,
}

impl RestorePlan {
    pub fn new(
        repository: &Repository,
        objects: &ObjectStore,
        now: &Files,
        aim: &Aim,
    ) -> Result<Self> {
        let (target, trail) = (&aim.files, &aim.trail);
        let changes = objects.changes(&now.tree, &target.tree).map_err(|cause| Error {
            message: format!("The checkpoint cannot be read in full. {}", cause.message),
            hint: "No file was changed. Pick another checkpoint.".into(),
            ..cause
        })?;
        let mut disk = Disk::new(&repository.root);
        let skipped =
            now.skipped.0.iter().map(|(path, why)| (path.clone(), Keep::SkippedNow(*why)));
        let mut plan = Self { kept: skipped.collect(), ..Self::default() };
        let older = older_than(aim.target.ts, &changes, &disk);
        for change in changes {
            let path = &change.path;
            let nested = disk.obstacle(path).filter(|(_, found)| *found == PathKind::Repository);
            let keep = match (now.skipped.reason(path), target.skipped.reason(path)) {
                _ if is_instruction_file(path.name()) => Some(Keep::Instructions),
                _ if nested.is_some() => nested.map(|(folder, _)| Keep::Behind(folder)),
                (Some(why), _) => Some(Keep::SkippedNow(why)),
                (_, Some(why)) => Some(Keep::SkippedThen(why)),
                _ => (change.new.is_none() && trail.kept.contains(path)).then_some(Keep::Untouched),
            };
            match keep {
                Some(keep) => drop(plan.kept.insert(change.path, keep)),
                None if change.new.is_some() => plan.write.push(change),
                None => drop(plan.delete.insert(change.path)),
            }
        }
        plan.spare_ignored(repository, objects, trail)?;
        for path in older.into_iter().filter(|path| !trail.touched.contains(path)) {
            plan.kept.extend(plan.delete.take(&path).map(|path| (path, Keep::Older)));
        }
        plan.spare_blocked(&mut disk, &plan.delete.clone());
        Ok(plan)
    }

    pub fn touched(&self) -> Paths {
        self.write.iter().map(|change| &change.path).chain(&self.delete).cloned().collect()
    }

    /// Keeps what is ignored by the rules as the restore will leave them. A file that those
    /// rules protected was not in the checkpoint, and that says nothing about whether it existed.
    fn spare_ignored(
        &mut self,
        repository: &Repository,
        objects: &ObjectStore,
        trail: &Trail,
    ) -> Result<()> {
        let mut disk = Disk::new(&repository.root);
        let gone = Gone::new(&self.delete);
        let writes = self.write.iter().filter(|change| change.path.is_ignore_file());
        let mut rewrites: Vec<Rewrite> = writes
            .filter(|change| blocker(&mut disk, change, &gone).is_none())
            .map(|change| (&change.path, change.new.as_deref()))
            .collect();
        let doomed = self.delete.iter().filter(|path| !trail.touched.contains(*path));
        let (rules, others): (Vec<_>, Vec<_>) = doomed.partition(|path| path.is_ignore_file());
        let mut ignored = ignore::ignored_after(repository, objects, &rewrites, &rules)?;
        let deleted =
            self.delete.iter().filter(|path| path.is_ignore_file() && !ignored.contains(*path));
        rewrites.extend(deleted.map(|path| (path, None)));
        ignored.extend(ignore::ignored_after(repository, objects, &rewrites, &others)?);
        self.delete.retain(|path| !ignored.contains(path));
        self.kept.extend(ignored.into_iter().map(|path| (path, Keep::Ignored)));
        Ok(())
    }

    /// Keeps each write that would destroy something once `deleted` is gone.
    pub fn spare_blocked(&mut self, disk: &mut Disk, deleted: &Paths) {
        let gone = Gone::new(deleted);
        self.write.retain(|change| match blocker(disk, change, &gone) {
            Some(keep) => {
                self.kept.insert(change.path.clone(), keep);
                false
            }
            None => true,
        });
    }
}

/// The files that a checkpoint lacks although they have not been touched since before it was
/// `taken`. Something ignored them then, such as `info/exclude`, which no restore brings back.
/// Renaming a folder does not touch its files, so those that are due elsewhere do not count.
fn older_than(taken: Timestamp, changes: &[Change], disk: &Disk) -> Vec<RepoPath> {
    let due: HashSet<&String> = changes.iter().filter_map(|change| change.new.as_ref()).collect();
    let lacking = changes.iter().filter(|change| change.new.is_none());
    lacking
        .filter(|change| change.old.as_ref().is_none_or(|entry| !due.contains(entry)))
        .map(|change| change.path.clone())
        .filter(|path| disk.stat(path).1.is_some_and(|file| files::untouched_since(&file, taken)))
        .collect()
}

/// The paths that will have been deleted.
struct Gone<'a> {
    paths: &'a Paths,
    folded: HashSet<String>,
}

impl<'a> Gone<'a> {
    fn new(paths: &'a Paths) -> Self {
        Self { paths, folded: paths.iter().map(|path| path.to_string().to_lowercase()).collect() }
    }

    /// Where names ignore case, the file at `A` may be the `a` that is deleted. Where they do
    /// not, the second look that a restore takes after deleting still finds it.
    fn may_be(&self, path: &RepoPath) -> bool {
        self.folded.contains(&path.to_string().to_lowercase())
    }
}

fn blocker(disk: &mut Disk, write: &Change, gone: &Gone) -> Option<Keep> {
    let path = &write.path;
    if let Some((folder, found)) = disk.obstacle(path) {
        let clear = found == PathKind::Nothing || gone.paths.contains(&folder);
        return (!clear).then_some(Keep::Behind(folder));
    }
    match disk.stat(path).0 {
        PathKind::Nothing => None,
        PathKind::File => (write.old.is_none() && !gone.may_be(path)).then_some(Keep::Unsaved),
        PathKind::Folder => (!disk.holds_only(path, gone.paths)).then_some(Keep::Folder),
        PathKind::Repository => Some(Keep::SkippedNow(SkipReason::NestedRepository)),
        PathKind::Unreadable => Some(Keep::SkippedNow(SkipReason::Unreadable)),
    }
}
