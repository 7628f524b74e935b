//! Bringing the object store's index up to the project's files, and naming them by a tree.

use std::collections::HashMap;
use std::fs::{File, Metadata};
use std::io::ErrorKind;
use std::path::Path;

use walkdir::WalkDir;

use super::Progress;
use super::manifest::{SkipReason, Skipped};
use super::objects::ObjectStore;
use crate::git::command::Git;
use crate::git::path::{self, Paths, RepoPath};
use crate::git::repository::Repository;
use crate::model::Result;
use crate::store::TreeLock;
use crate::sys::side_by_side;

pub const FILE_BYTES: u64 = 10 * 1024 * 1024;

/// From this many files on, one pack is quicker than a file for each, and progress is shown.
pub const MANY: usize = 1000;

/// What `work` makes of `files`, in their order. Many are shared between two cores.
pub fn in_halves<T: Sync, R: Send>(files: &[T], work: impl Fn(&[T]) -> Vec<R> + Sync) -> Vec<R> {
    if files.len() < MANY {
        return work(files);
    }
    let (first, second) = files.split_at(files.len() / 2);
    let (mut first, second) = side_by_side(|| work(first), || work(second));
    first.extend(second);
    first
}

impl From<Skipped> for Vec<(RepoPath, SkipReason)> {
    fn from(skipped: Skipped) -> Self {
        skipped.0.into_iter().collect()
    }
}

/// The project's files at one moment.
#[derive(Clone, Default)]
pub struct Files {
    pub tree: String,
    pub skipped: Skipped,
    /// How many bytes were read to get there.
    pub hashed: u64,
}

/// Where the index may differ from the project's files.
#[derive(Default)]
pub struct Survey {
    /// The paths to look at, and whether the index may have each.
    unsure: Vec<(RepoPath, bool)>,
    unwanted: Vec<RepoPath>,
    skipped: Skipped,
}

pub struct Scan<'a> {
    pub repository: &'a Repository,
    pub objects: &'a ObjectStore,
    /// Held whenever the index is the object store's own.
    pub lock: Option<&'a TreeLock>,
}

impl Scan<'_> {
    /// Reads every file that counts, and those of `also`.
    pub fn all(&self, also: &Paths, progress: Progress) -> Result<Files> {
        self.update(self.survey(also)?, progress)
    }

    pub fn survey(&self, also: &Paths) -> Result<Survey> {
        let (wanted, (indexed, touched)) = side_by_side(
            || self.repository.listed(),
            || side_by_side(|| self.objects.indexed(), || self.objects.touched([])),
        );
        let (wanted, indexed, touched) = (wanted?, indexed?, touched?);
        let mut wanted: Vec<&[u8]> = path::fields(&wanted).collect();
        wanted.extend(also.iter().map(|path| &**path));
        wanted.sort();
        wanted.dedup();

        // All three lists are in the order of their bytes.
        let (mut indexed, mut touched) =
            (path::fields(&indexed).peekable(), path::fields(&touched).peekable());
        let (mut unsure, mut unwanted) = (Vec::new(), Vec::new());
        for path in wanted {
            unwanted
                .extend(std::iter::from_fn(|| indexed.next_if(|old| *old < path)).map(Into::into));
            while touched.next_if(|old| *old < path).is_some() {}
            let known = indexed.next_if_eq(&path).is_some();
            if (!known || touched.peek() == Some(&path)) && !path::is_autodevs(path) {
                unsure.push((RepoPath::from(path), known));
            }
        }
        unwanted.extend(indexed.map(RepoPath::from));
        Ok(Survey { unsure, unwanted, ..Survey::default() })
    }

    /// Reads `paths` alone: for the caller that has just changed them, and nothing else.
    pub fn only(&self, paths: &Paths, before: &Files) -> Result<Files> {
        let unsure = paths.iter().map(|path| (path.clone(), true)).collect();
        self.update(
            Survey { unsure, skipped: before.skipped.clone(), ..Survey::default() },
            &mut |_| {},
        )
    }

    pub fn update(&self, survey: Survey, progress: Progress) -> Result<Files> {
        let Survey { unsure, mut unwanted, mut skipped } = survey;
        let weights = in_halves(&unsure, |some| {
            let mut disk = Disk::new(&self.repository.root);
            some.iter().map(|(path, _)| disk.weigh(path)).collect()
        });
        let (mut fresh, mut hashed) = (Vec::new(), 0);
        for ((path, known), weight) in unsure.into_iter().zip(weights) {
            match weight {
                Ok(Some(bytes)) => {
                    hashed += bytes;
                    fresh.push(path);
                    continue;
                }
                Ok(None) => {}
                Err((path, reason)) => drop(skipped.0.insert(path, reason)),
            }
            unwanted.extend(known.then_some(path));
        }
        let many = fresh.len() >= MANY || hashed > 5 * FILE_BYTES;
        if !unwanted.is_empty() {
            self.locked(self.objects.unindex(&unwanted))?.run()?;
        }
        if many
            && !self.objects.has_filled_pool()
            && let Some(tree) = self.pack(&fresh, hashed, progress)?
        {
            return Ok(Files { tree, skipped, hashed });
        }
        if !fresh.is_empty() {
            self.indexer(&[])?.input(path::joined(&fresh)).run()?;
        }
        Ok(Files { tree: self.write_tree()?, skipped, hashed })
    }

    /// The command that brings the paths of its input up to date in the index.
    pub(super) fn indexer(&self, more: &[&str]) -> Result<Git> {
        let how = ["-z", "--add", "--remove", "--replace", "--stdin"];
        self.locked(self.storing("update-index").args(more).args(how))
    }

    pub(super) fn write_tree(&self) -> Result<String> {
        self.storing("write-tree").text()
    }

    /// A command that stores objects. It only hands them to the disk: sealing the checkpoint
    /// flushes the disk's cache, once for all of them.
    pub(super) fn storing(&self, verb: &'static str) -> Git {
        self.objects.on_files(&["core.fsyncMethod=writeout-only"], verb)
    }

    pub(super) fn locked(&self, git: Git) -> Result<Git> {
        match self.lock {
            Some(lock) => git.holding(lock),
            None => Ok(git),
        }
    }
}

/// What is at a path on disk. Links are never followed.
#[derive(Clone, Copy, PartialEq)]
pub enum PathKind {
    Nothing,
    Folder,
    Repository,
    /// A file of any kind, or a link.
    File,
    Unreadable,
}

/// Looks at the project's files, and at each folder only once.
pub struct Disk<'a> {
    root: &'a Path,
    folders: HashMap<Vec<u8>, PathKind>,
}

impl<'a> Disk<'a> {
    pub fn new(root: &'a Path) -> Self {
        Self { root, folders: HashMap::new() }
    }

    pub fn stat(&self, path: &RepoPath) -> (PathKind, Option<Metadata>) {
        let path = path.under(self.root);
        match path.symlink_metadata() {
            Ok(metadata) if !metadata.is_dir() => (PathKind::File, Some(metadata)),
            Ok(_) if path.join(".git").symlink_metadata().is_ok() => (PathKind::Repository, None),
            Ok(_) => (PathKind::Folder, None),
            Err(error) if error.kind() == ErrorKind::NotFound => (PathKind::Nothing, None),
            Err(_) => (PathKind::Unreadable, None),
        }
    }

    /// The outermost of the path's folders that is no plain folder on disk, and what it is.
    pub fn obstacle(&mut self, path: &RepoPath) -> Option<(RepoPath, PathKind)> {
        path.folders().find_map(|folder| {
            let found = self.folders.get(folder).copied().unwrap_or_else(|| {
                let (found, _) = self.stat(&folder.into());
                self.folders.insert(folder.to_vec(), found);
                found
            });
            (found != PathKind::Folder).then(|| (folder.into(), found))
        })
    }

    /// Whether every file in `folder`, at any depth, is one of `paths`.
    pub fn holds_only(&self, folder: &RepoPath, paths: &Paths) -> bool {
        let is_spared = |entry: walkdir::DirEntry| {
            let path = entry.path().strip_prefix(self.root).map(RepoPath::of);
            entry.file_type().is_dir() || path.is_ok_and(|path| paths.contains(&path))
        };
        WalkDir::new(folder.under(self.root)).into_iter().all(|entry| entry.is_ok_and(is_spared))
    }

    /// The size of a file that a checkpoint can hold, `None` if there is no file, or what to
    /// list as skipped. Sizes are known before anything is read.
    fn weigh(&mut self, path: &RepoPath) -> Result<Option<u64>, (RepoPath, SkipReason)> {
        let (path, (found, metadata)) = match self.obstacle(path) {
            Some((folder, found)) => (folder, (found, None)),
            None => (path.clone(), self.stat(path)),
        };
        let reason = match (found, metadata) {
            (PathKind::Repository, _) => SkipReason::NestedRepository,
            (PathKind::Unreadable, _) => SkipReason::Unreadable,
            (_, None) => return Ok(None),
            (_, Some(link)) if link.is_symlink() => return Ok(Some(link.len())),
            (_, Some(file)) if !file.is_file() => SkipReason::Special,
            (_, Some(file)) if file.len() > FILE_BYTES => SkipReason::TooLarge,
            (_, Some(_)) if File::open(path.under(self.root)).is_err() => SkipReason::Unreadable,
            (_, Some(file)) => return Ok(Some(file.len())),
        };
        Err((path, reason))
    }
}
