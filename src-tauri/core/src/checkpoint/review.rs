//! Reading what changed, for the user and for the auditor. None of it needs a lock.

use std::ops::ControlFlow;

use serde::Serialize;
use ts_rs::TS;

use super::diff::{self, Change, FileStatus};
use super::history::History;
use super::manifest::LeftOut;
use super::manifest::{Checkpoint, SkipReason};
use super::objects::ObjectStore;
use super::rename::Rename;
use super::scan::{Files, Scan};
use super::trees::Trees;
use crate::config;
use crate::git::globs::Globs;
use crate::git::path::{self, Paths, RepoPath};
use crate::git::repository::{Repository, is_hash};
use crate::git::state::GitState;
use crate::git::well_known;
use crate::model::{DiffStat, Error, Result, Snapshot};
use crate::store::Store;
use crate::sys::{disk, files};

/// How two states of the files differ.
#[derive(Debug, Default, Serialize, TS)]
pub struct Diff {
    /// The tree before; with `to`, it is what `patch` takes.
    pub from: String,
    pub to: String,
    pub stat: DiffStat,
    /// Changed tests first, and generated files last; each by path.
    pub files: Vec<FileChange>,
    /// Which of the deleted `files` became which of the added ones.
    pub renames: Vec<Rename>,
    /// For the whole run: what it changed beyond `files`, which does not land.
    #[serde(rename = "notLanding")]
    pub not_landing: Vec<LeftOut>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FileChange {
    pub path: String,
    pub status: FileStatus,
    pub insertions: u64,
    pub deletions: u64,
    pub is_test: bool,
    pub binary: bool,
    /// It is or was over 10 MiB, so one side is in no checkpoint and there is no patch.
    pub too_large: bool,
    /// Why it should perhaps not land, in a few words.
    pub flag: Option<String>,
    /// Git's mode before and after, such as `100644` and `100755`, if it changed.
    pub modes: Option<[String; 2]>,
    #[serde(skip)]
    pub(super) exact: RepoPath,
}

/// One file's unified diff, as git writes it.
#[derive(Debug, Serialize, TS)]
pub struct Patch {
    pub text: String,
    /// It was cut at 512 KiB.
    pub truncated: bool,
}

pub struct Review {
    pub(super) store: Store,
    pub(super) objects: ObjectStore,
    pub(super) history: History,
    pub(super) run: GitState,
    /// `proof.tests`.
    tests: Globs,
}

impl Review {
    pub fn open(store: &Store) -> Result<Self> {
        store.require_trust()?;
        Ok(Self {
            store: store.clone(),
            objects: ObjectStore::of(store),
            history: store.try_read()?,
            run: store.try_read()?,
            tests: Globs::new(&config::setup(store).settings.proof.tests),
        })
    }

    pub fn find(&self, name: &str) -> Result<Checkpoint> {
        self.history.find(&self.objects, name)
    }

    /// All that a landing would merge. For a run that makes no commits, from its first checkpoint
    /// to the files as they are, or to where the team left off if HEAD is on another branch.
    pub fn whole_run(&self) -> Result<Diff> {
        if self.run.commits && self.run.branch.as_ref().is_some_and(|branch| branch.entered) {
            let repository = Repository::open(&self.store)?;
            return self.of_commit(&repository, self.run.tip(&repository)?.as_deref());
        }
        let oldest = || self.history.checkpoints.first().map(Checkpoint::snapshot);
        let Some(first) = self.history.first(&self.run).or_else(oldest) else {
            return Ok(Diff::default());
        };
        let repository = Repository::open(&self.store)?;
        let head = repository.head()?;
        let away = self.run.branch.as_ref().is_some_and(|branch| branch.name != head.branch);
        let to = match self.history.last_work() {
            Some(last) if away => self.files(&last.snapshot())?,
            _ => peek(&repository, &self.objects, &Paths::new())?,
        };
        self.compare(&self.objects, &self.files(&first)?, &to)
    }

    /// From one checkpoint to another, or to the files as they are.
    pub fn between(&self, from: &Snapshot, to: Option<&Snapshot>) -> Result<Diff> {
        let from = self.files(from)?;
        let to = match to {
            Some(to) => self.files(to)?,
            None => peek(&Repository::open(&self.store)?, &self.objects, &Paths::new())?,
        };
        self.compare(&self.objects, &from, &to)
    }

    pub(super) fn files(&self, snapshot: &Snapshot) -> Result<Files> {
        let manifest = self.objects.manifest(&snapshot.checkpoint)?.ok_or_else(|| {
            Error::not_found(
                format!("Checkpoint {} is no longer kept.", snapshot.checkpoint),
                "`git log -p` on the run's branch still shows what was committed.",
            )
        })?;
        Ok(Files { tree: manifest.checkpoint.tree, skipped: manifest.skipped, hashed: 0 })
    }

    /// All that `commit` would bring to the run's base.
    pub(super) fn of_commit(&self, repository: &Repository, commit: Option<&str>) -> Result<Diff> {
        let (base, trees) = (self.run.review_base(repository, commit)?, Trees::of(repository));
        let compare = |tree: &dyn Fn(Option<&str>) -> Result<String>| {
            let [from, to] = [base.as_deref(), commit]
                .map(|it| Ok::<_, Error>(Files { tree: tree(it)?, ..Files::default() }));
            self.compare(&trees, &from?, &to?)
        };
        let mut diff = compare(&|commit| repository.project_tree(commit))?;
        if !repository.prefix.is_empty() {
            // An agent may have committed outside the project's folder, and that lands too.
            let whole = compare(&|commit| {
                commit.map_or_else(|| repository.empty_tree(), |it| repository.tree_of(it))
            })?;
            if whole.files.len() > diff.files.len() {
                diff = whole;
            }
        }
        for file in &mut diff.files {
            let own = path::is_autodevs(&file.exact).then_some("one of AutoDev's own files");
            let swept =
                self.run.swept.contains(&file.exact).then_some("held uncommitted work of yours");
            file.flag = own.or(swept).map(str::to_owned);
        }
        Ok(diff)
    }

    /// Where two trees are: among the checkpoints, or else in the repository.
    fn trees_holding(&self, [from, to]: [&str; 2]) -> Result<Trees> {
        Ok(match from == to || self.objects.has_tree(from)? && self.objects.has_tree(to)? {
            true => Trees::clone(&self.objects),
            false => Trees::of(&Repository::open(&self.store)?),
        })
    }

    pub(super) fn compare(&self, trees: &Trees, from: &Files, to: &Files) -> Result<Diff> {
        let mut changes = trees.changes(&from.tree, &to.tree)?;
        let skipped = |path: &RepoPath| from.skipped.reason(path).or(to.skipped.reason(path));
        // What one side merely does not hold was neither added nor deleted.
        for change in changes.iter_mut().filter(|change| skipped(&change.path).is_some()) {
            let held = change.old.take().or(change.new.take());
            (change.old, change.new, change.lines) = (held.clone(), held, Some((0, 0)));
        }
        changes
            .retain(|change| skipped(&change.path).is_none_or(|why| why == SkipReason::TooLarge));
        let stat = diff::stat(&changes);
        let describe = |change: Change| {
            let (path, (insertions, deletions)) =
                (change.path.to_string(), change.lines.unwrap_or_default());
            FileChange {
                status: change.status(),
                is_test: diff::is_test(&path, &self.tests),
                binary: change.lines.is_none(),
                too_large: skipped(&change.path).is_some(),
                modes: change.modes(),
                flag: None,
                exact: change.path,
                path,
                insertions,
                deletions,
            }
        };
        let mut files: Vec<FileChange> = changes.into_iter().map(describe).collect();
        files.sort_by_key(FileChange::rank);
        Ok(Diff { from: from.tree.clone(), to: to.tree.clone(), stat, files, ..Diff::default() })
    }

    /// Streams the whole of `diff` as a patch, tests first, until `take` breaks.
    pub fn stream(
        &self,
        diff: &Diff,
        take: &mut dyn FnMut(&[u8]) -> ControlFlow<()>,
    ) -> Result<()> {
        let trees = self.trees_holding([&diff.from, &diff.to])?;
        for files in diff.files.chunk_by(|a, b| a.rank() == b.rank()) {
            let paths: Vec<&RepoPath> =
                files.iter().filter(|file| !file.too_large).map(|file| &file.exact).collect();
            if trees.patch([&diff.from, &diff.to], &paths, take)?.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// The patch of the file that a [`Diff`] between the same trees calls `path`.
    pub fn patch(&self, trees: [&str; 2], path: &str, old_path: Option<&str>) -> Result<Patch> {
        if !trees.into_iter().all(is_hash) || path.is_empty() || old_path == Some("") {
            return Err(Error::invalid(
                "That is no file of a diff.",
                "Load the list of files again.",
            ));
        }
        let source = self.trees_holding(trees)?;
        if let Some(old_path) = old_path {
            return Patch::read(|take| source.patch_of_rename(trees, [old_path, path], take));
        }
        let mut exact = RepoPath::from(path.as_bytes());
        if path.contains(char::REPLACEMENT_CHARACTER) {
            let mut paths =
                source.changes(trees[0], trees[1])?.into_iter().map(|change| change.path);
            exact = paths.find(|changed| changed.to_string() == path).unwrap_or(exact);
        }
        Patch::read(|take| source.patch(trees, &[&exact], take))
    }

    /// `diff` with its renames, which only people need, and which take time to find.
    pub fn with_renames(&self, diff: Diff) -> Result<Diff> {
        let has = |status| diff.files.iter().any(|file| file.status == status);
        if !has(FileStatus::Added) || !has(FileStatus::Deleted) {
            return Ok(diff);
        }
        Ok(Diff {
            renames: self.trees_holding([&diff.from, &diff.to])?.renames([&diff.from, &diff.to])?,
            ..diff
        })
    }
}

impl Patch {
    fn read(
        stream: impl FnOnce(&mut dyn FnMut(&[u8]) -> ControlFlow<()>) -> Result<ControlFlow<()>>,
    ) -> Result<Self> {
        const BYTES: usize = 512 * 1024;
        let mut bytes = Vec::new();
        let flow = stream(&mut |line| {
            if bytes.len() + line.len() > BYTES {
                return ControlFlow::Break(());
            }
            bytes.extend(line);
            ControlFlow::Continue(())
        })?;
        Ok(Self { text: String::from_utf8_lossy(&bytes).into_owned(), truncated: flow.is_break() })
    }
}

/// The files as they are, read through a copy of the object store's index. It makes no checkpoint.
pub(super) fn peek(repository: &Repository, objects: &ObjectStore, also: &Paths) -> Result<Files> {
    let scratch = objects.scratch()?;
    let copy = objects.with_index(scratch.path().join("index"));
    disk::missing_as_none(files::copy_dated(&objects.index, &copy.index))?;
    let scan = || Scan { repository, objects: &copy, lock: None }.all(also, &mut |_| {});
    scan().or_else(|_| {
        disk::remove_file(&copy.index)?;
        scan()
    })
}

impl FileChange {
    /// What a reader most needs comes first, so that what is cut off matters least.
    fn rank(&self) -> (bool, bool) {
        (well_known::is_generated(&self.exact), !self.is_test)
    }

    /// Whether it is new since the run began, and yet no work of the team's.
    pub(super) fn is_users(&self, run: &GitState) -> bool {
        self.status == FileStatus::Added && self.exact.overlaps(&run.own)
    }

    /// What changed, in a few words: "+3 -1", "binary".
    pub fn amount(&self) -> String {
        match self {
            Self { too_large: true, .. } => SkipReason::TooLarge.explain().into(),
            Self { binary: true, .. } => "binary".into(),
            Self { insertions, deletions, .. } => format!("+{insertions} -{deletions}"),
        }
    }
}
