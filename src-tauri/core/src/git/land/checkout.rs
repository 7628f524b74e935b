//! The checkout in which a landing takes place, and the merge there, made as the user would make it.

use std::path::PathBuf;
use std::time::Duration;

use super::journal::{Entry, Journal};
use crate::git::command::Git;
use crate::git::path::{self, Paths, RepoPath};
use crate::git::repository::Repository;
use crate::model::text::some_of;
use crate::model::{Error, Result};
use crate::store::{Store, TreeLock};
use crate::sys::{clock, disk, files};

pub(super) struct Checkout<'a> {
    pub repository: Repository,
    base: &'a str,
    base_tip: Option<&'a str>,
    journal: Journal,
    /// Of another checkout than the run's own, whose lock the caller has.
    _tree: Option<TreeLock>,
}

/// What to make of the base.
pub(super) struct Merge {
    pub source: String,
    /// The files that the base ends with.
    pub tree: String,
    pub way: Way,
}

pub(super) enum Way {
    /// With the message of the merge commit, if one is needed.
    Merge(String),
    Squash(String),
    /// To a commit that has the base among its ancestors.
    Forward,
}

impl<'a> Checkout<'a> {
    /// The one that has `base`, or else the run's own.
    pub fn of(store: &Store, base: &'a str, base_tip: Option<&'a str>) -> Result<Self> {
        let repository = Repository::open(store)?;
        if let Some(top) = holder_of(&repository, base)?.filter(|top| *top != repository.top) {
            return Self::at(store, &repository, top, base, base_tip);
        }
        let journal = Journal::open(store.machine(), &repository.top)?;
        Ok(Self { repository, base, base_tip, journal, _tree: None })
    }

    /// The checkout of `repository` at `top`, whose lock the caller does not have.
    pub fn at(
        store: &Store,
        repository: &Repository,
        top: PathBuf,
        base: &'a str,
        base_tip: Option<&'a str>,
    ) -> Result<Self> {
        let root = top.join(files::path_from_bytes(&repository.prefix));
        let there = Store::at(dunce::canonicalize(root).unwrap_or(top), store.machine().clone());
        let repository = Repository::open(&there)?;
        let tree = Some(there.lock_tree(Duration::from_secs(2))?);
        let journal = Journal::open(store.machine(), &repository.top)?;
        Ok(Self { repository, base, base_tip, journal, _tree: tree })
    }

    fn entry(&self, source: &str, tree: &str) -> Result<Entry> {
        Ok(Entry {
            folder: self.repository.root.clone(),
            began_at: clock::now(),
            head: self.repository.head()?,
            base: self.base.to_owned(),
            base_tip: self.base_tip.map(str::to_owned),
            source: source.to_owned(),
            tree: tree.to_owned(),
        })
    }

    /// Finds, before anything changes, what would stop the merge halfway or lose a file.
    /// `commits` says that the landing makes a new commit.
    pub fn require_room(&self, tree: &str, commits: bool) -> Result<()> {
        let repository = &self.repository;
        repository.require_finished()?;
        repository.await_index()?;
        let entry = self.entry("", tree)?;
        if let Some(here) = &entry.head.commit {
            for end in self.base_tip.into_iter().chain([tree]) {
                repository.require_free(here, end)?;
            }
        }
        let how = ["--porcelain", "-z", "-uno", "--no-renames", "--ignore-submodules=all"];
        let status = repository.git_at_top("status").args(how).run()?;
        let (mut staged, mut edited) = (Paths::new(), Paths::new());
        for line in path::fields(&status) {
            let path = RepoPath::from(line.get(3..).unwrap_or_default());
            staged.extend((!line.starts_with(b" ")).then(|| path.clone()));
            edited.insert(path);
        }
        if commits && !staged.is_empty() {
            let files = some_of(staged);
            return Err(Error::refused(
                format!("You have staged changes in {files}, which the new commit would take in."),
                "Commit or unstage them, then try again. Nothing was changed.",
            ));
        }
        if edited.is_empty() {
            return Ok(());
        }
        let written = entry.paths(repository)?;
        edited.retain(|path| written.contains(path));
        if edited.is_empty() {
            return Ok(());
        }
        let files = some_of(edited);
        Err(Error::refused(
            format!("Your uncommitted work in {files} would be overwritten. Nothing was changed."),
            "Commit those files or move them away, then try again.",
        ))
    }

    pub fn merge(&self, merge: &Merge) -> Result<()> {
        let entry = self.entry(&merge.source, &merge.tree)?;
        let user = self.repository.as_user()?;
        let run =
            |verb, args: &[&str]| self.journal.covering(user.git(verb))?.args(args).run().map(drop);
        // Git takes ignored files for expendable unless it is told otherwise.
        let switch = |to: &[&str]| {
            run("switch", &[&["-q", "--no-guess", "--no-overwrite-ignore"], to].concat())
        };
        let commit = |message: &str| run("commit", &["-q", "--allow-empty", "-m", message]);
        self.journal.record(&self.repository, &entry, || {
            if let (None, Way::Squash(message)) = (self.base_tip, &merge.way) {
                run("checkout", &["-q", "--orphan", self.base, &merge.source])?;
                return commit(message);
            }
            if self.base_tip.is_none() {
                return switch(&["--no-track", "--create", self.base, &merge.source]);
            }
            if entry.head.branch.as_deref() != Some(self.base) {
                switch(&[self.base])?;
            }
            let always = ["-q", "--no-autostash", "--no-overwrite-ignore", &merge.source];
            let merge_as = |how: &[&str]| run("merge", &[how, &always].concat());
            match &merge.way {
                Way::Squash(message) => {
                    merge_as(&["--squash", "--ff"]).and_then(|()| commit(message))
                }
                Way::Merge(message) => {
                    merge_as(&["--no-edit", "--no-squash", "--commit", "-m", message])
                }
                Way::Forward => merge_as(&["--ff-only", "--no-squash"]),
            }
        })
    }
}

/// The worktree that has `branch` checked out, or is rebasing it.
pub(super) fn holder_of(repository: &Repository, branch: &str) -> Result<Option<PathBuf>> {
    let listing = repository.git("worktree").args(["list", "--porcelain", "-z"]).run()?;
    let (reference, mut folder) = (format!("refs/heads/{branch}"), None);
    for field in path::fields(&listing) {
        if let Some(path) = field.strip_prefix(b"worktree ") {
            folder = dunce::canonicalize(files::path_from_bytes(path)).ok();
        }
        let has_it = match (field, &folder) {
            (b"detached", Some(top)) => is_rebasing(top, &reference),
            _ => field.strip_prefix(b"branch ") == Some(reference.as_bytes()),
        };
        if has_it {
            return Ok(folder);
        }
    }
    Ok(None)
}

fn is_rebasing(top: &std::path::Path, reference: &str) -> bool {
    let Ok(git_dir) = Git::new(top, &[], "rev-parse").arg("--absolute-git-dir").text() else {
        return false;
    };
    ["rebase-merge", "rebase-apply"].iter().any(|folder| {
        let name = disk::read_text(&PathBuf::from(&git_dir).join(folder).join("head-name"));
        name.ok().flatten().is_some_and(|name| name.trim_end() == reference)
    })
}
