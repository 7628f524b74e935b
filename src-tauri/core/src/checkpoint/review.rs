//! Reading what changed, for the user and for the auditor. None of it needs a lock.

use std::ops::ControlFlow;

use serde::Serialize;
use ts_rs::TS;

use super::diff::{self, Change, FileStatus};
use super::history::History;
use super::manifest::{Checkpoint, SkipReason};
use super::objects::ObjectStore;
use super::rename::Rename;
use super::scan::{Files, Scan};
use crate::git::path::{Paths, RepoPath};
use crate::git::repository::{Repository, is_hash};
use crate::git::state::GitState;
use crate::model::{DiffStat, Error, Result, Snapshot, text};
use crate::store::Store;
use crate::sys::{disk, files};

/// How two states of the files differ.
#[derive(Debug, Default, Serialize, TS)]
pub struct Diff {
    /// The tree before; with `to`, it is what `patch` takes.
    pub from: String,
    pub to: String,
    pub stat: DiffStat,
    /// Changed tests first, then the rest, each by path.
    pub files: Vec<FileChange>,
    /// Which of the deleted `files` became which of the added ones.
    pub renames: Vec<Rename>,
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

/// The run's changes, as an auditor is shown them.
#[derive(Debug, Default)]
pub struct AuditDiff {
    /// A line for each changed file.
    pub files: String,
    pub changed_tests: Vec<String>,
    /// Tests first, cut to size.
    pub patch: String,
}

pub struct Review {
    pub(super) store: Store,
    pub(super) objects: ObjectStore,
    pub(super) history: History,
    pub(super) run: GitState,
}

impl Review {
    pub fn open(store: &Store) -> Result<Self> {
        store.require_trust()?;
        Ok(Self {
            store: store.clone(),
            objects: ObjectStore::of(store),
            history: store.try_read()?,
            run: store.try_read()?,
        })
    }

    pub fn find(&self, name: &str) -> Result<Checkpoint> {
        self.history.find(&self.objects, name)
    }

    /// From the run's first checkpoint to the files as they are. While HEAD is on another branch
    /// the files say nothing about the run, so then it ends where the team left off.
    pub fn whole_run(&self) -> Result<Diff> {
        let oldest = || self.history.checkpoints.first().map(Checkpoint::snapshot);
        let Some(first) = self.history.first(&self.run).or_else(oldest) else {
            return Ok(Diff::default());
        };
        let repository = Repository::open(&self.store)?;
        let head = repository.head()?;
        let away = self.run.branch.as_ref().is_some_and(|branch| branch.name != head.branch);
        let to = match self.history.last_work().filter(|_| away) {
            Some(last) => self.files(&last.snapshot())?,
            None => peek(&repository, &self.objects, &Paths::new())?,
        };
        self.compare(&self.files(&first)?, &to)
    }

    /// From one checkpoint to another, or to the files as they are.
    pub fn between(&self, from: &Snapshot, to: Option<&Snapshot>) -> Result<Diff> {
        let from = self.files(from)?;
        let to = match to {
            Some(to) => self.files(to)?,
            None => peek(&Repository::open(&self.store)?, &self.objects, &Paths::new())?,
        };
        self.compare(&from, &to)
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

    pub(super) fn compare(&self, from: &Files, to: &Files) -> Result<Diff> {
        let mut changes = self.objects.changes(&from.tree, &to.tree)?;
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
                is_test: diff::is_test(&path),
                binary: change.lines.is_none(),
                too_large: skipped(&change.path).is_some(),
                modes: change.modes(),
                exact: change.path,
                path,
                insertions,
                deletions,
            }
        };
        let mut files: Vec<FileChange> = changes.into_iter().map(describe).collect();
        files.sort_by_key(|file| !file.is_test);
        Ok(Diff { from: from.tree.clone(), to: to.tree.clone(), stat, files, renames: Vec::new() })
    }

    /// Streams the whole of `diff` as a patch, tests first, until `take` breaks.
    pub fn stream(
        &self,
        diff: &Diff,
        take: &mut dyn FnMut(&[u8]) -> ControlFlow<()>,
    ) -> Result<()> {
        for tests in [true, false] {
            let files = diff.files.iter().filter(|file| file.is_test == tests && !file.too_large);
            let paths: Vec<&RepoPath> = files.map(|file| &file.exact).collect();
            if self.objects.patch([&diff.from, &diff.to], &paths, take)?.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// The patch of the file that a [`Diff`] between the same trees calls `path`.
    pub fn patch(&self, trees: [&str; 2], path: &str) -> Result<Patch> {
        self.require_file(trees, path)?;
        let mut exact = RepoPath::from(path.as_bytes());
        if path.contains(char::REPLACEMENT_CHARACTER) {
            let mut paths =
                self.objects.changes(trees[0], trees[1])?.into_iter().map(|change| change.path);
            exact = paths.find(|changed| changed.to_string() == path).unwrap_or(exact);
        }
        Patch::read(|take| self.objects.patch(trees, &[&exact], take))
    }

    /// `diff` with its renames, which only people need, and which take time to find.
    pub fn with_renames(&self, diff: Diff) -> Result<Diff> {
        let has = |status| diff.files.iter().any(|file| file.status == status);
        if !has(FileStatus::Added) || !has(FileStatus::Deleted) {
            return Ok(diff);
        }
        Ok(Diff { renames: self.objects.renames([&diff.from, &diff.to])?, ..diff })
    }

    /// The patch of a [`Rename`], given by its old path and its new one.
    pub fn rename_patch(&self, trees: [&str; 2], paths: [&str; 2]) -> Result<Patch> {
        paths.into_iter().try_for_each(|path| self.require_file(trees, path))?;
        Patch::read(|take| self.objects.rename_patch(trees, paths, take))
    }

    fn require_file(&self, trees: [&str; 2], path: &str) -> Result<()> {
        if trees.into_iter().all(is_hash) && !path.is_empty() && self.objects.exists() {
            return Ok(());
        }
        Err(Error::invalid("That is no file of a diff.", "Load the list of files again."))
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

/// What the run has changed up to `to`, with a patch of at most `max_bytes`.
pub fn audit_diff(store: &Store, to: &Snapshot, max_bytes: usize) -> Result<AuditDiff> {
    let review = Review::open(store)?;
    // An audit can do without the diff, and a damaged object store must not end the run.
    Ok(for_auditor(&review, to, max_bytes).unwrap_or_else(|error| AuditDiff {
        files: format!("The diff cannot be shown, so read `git log -p` instead. {}", error.message),
        ..AuditDiff::default()
    }))
}

fn for_auditor(review: &Review, to: &Snapshot, max_bytes: usize) -> Result<AuditDiff> {
    const LISTED: usize = 500;
    let first = review.history.first(&review.run);
    let mut diff = review.between(first.as_ref().unwrap_or(to), Some(to))?;
    // Such as a `.env` whose ignore rule the team removed: its text must not reach a vendor.
    let withheld: Vec<_> = diff.files.extract_if(.., |file| file.is_users(&review.run)).collect();
    let mut lines: Vec<String> = diff.files.iter().take(LISTED).map(FileChange::line).collect();
    if diff.files.len() > LISTED {
        lines.push(format!("and {}", text::counted(diff.files.len() - LISTED, "more file")));
    }
    if !withheld.is_empty() {
        let names = crate::model::text::some_of(
            withheld.iter().map(|file| text::headline(&file.path, 500)),
        );
        lines.push(format!("The user's own, not committed and not shown: {names}"));
    }
    if review.run.first_is_late {
        lines.push(
            "The earlier checkpoints of this run were lost: see `git log -p` for that work.".into(),
        );
    }
    let tests = diff.files.iter().filter(|file| file.is_test).take(LISTED);
    Ok(AuditDiff {
        files: lines.join("\n"),
        changed_tests: tests.map(|file| text::headline(&file.path, 500)).collect(),
        patch: excerpt(review, &diff, max_bytes)?,
    })
}

/// The patch within `max_bytes`. One huge file, such as a lock file, cannot crowd out the rest.
fn excerpt(review: &Review, diff: &Diff, max_bytes: usize) -> Result<String> {
    const FILE_CUT: &str = "[… the rest of this file's diff is cut; read the file …]\n";
    const CUT: &str = "[… the rest of the diff is cut; read the files …]\n";
    let share = max_bytes / diff.files.len().clamp(1, 4);
    let (mut patch, mut file_bytes) = (String::new(), 0);
    review.stream(diff, &mut |line| {
        if line.starts_with(b"diff --git ") {
            file_bytes = 0;
        } else if file_bytes > share {
            return ControlFlow::Continue(());
        }
        file_bytes += line.len();
        let text = if file_bytes > share { FILE_CUT.into() } else { String::from_utf8_lossy(line) };
        if patch.len() + text.len() + CUT.len() > max_bytes {
            patch.push_str(CUT);
            return ControlFlow::Break(());
        }
        patch.push_str(&text);
        ControlFlow::Continue(())
    })?;
    Ok(patch)
}

impl FileChange {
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

    fn line(&self) -> String {
        format!(
            "{} {} ({})",
            self.status.label(),
            self.path.replace(char::is_control, " "),
            self.amount()
        )
    }
}
