//! AutoDev's own commits: one piece of work's paths, and nothing of the user's.

use std::path::PathBuf;

use super::command::Git;
use super::path::{self, Paths, RepoPath};
use super::repository::{Head, Repository};
use crate::model::Result;
use crate::sys::{disk, side_by_side};

/// Keeps the private index whole and in one file, however the user's is set up.
pub const PRIVATE: [&str; 4] = [
    "core.sparseCheckout=false",
    "core.splitIndex=false",
    "core.untrackedCache=false",
    "index.sparse=false",
];

/// The paths of one commit.
#[derive(Default)]
pub struct Staging {
    pub add: Vec<RepoPath>,
    pub remove: Vec<RepoPath>,
}

impl Staging {
    pub fn without(mut self, paths: &Paths) -> Self {
        self.add.retain(|path| !path.overlaps(paths));
        self.remove.retain(|path| !path.overlaps(paths));
        self
    }

    pub fn paths(&self) -> impl Iterator<Item = &RepoPath> {
        self.add.iter().chain(&self.remove)
    }

    pub fn is_empty(&self) -> bool {
        self.paths().next().is_none()
    }

    pub(super) fn apply(&self, update_index: impl Fn() -> Git) -> Result<()> {
        let steps: [(_, &[&str]); 2] = [
            (&self.remove, &["--force-remove"]),
            (&self.add, &["--add", "--replace", "--ignore-skip-worktree-entries"]),
        ];
        for (paths, how) in steps.into_iter().filter(|(paths, _)| !paths.is_empty()) {
            update_index().args(how).args(["-z", "--stdin"]).input(path::joined(paths)).run()?;
        }
        Ok(())
    }
}

/// `body` is others' text. It is indented, so that no line of it passes for a trailer.
pub fn message(subject: &str, body: &str, author: &str, turn: Option<&str>) -> String {
    let turn = turn.map(|turn| format!("AutoDev-Turn: {turn}\n")).unwrap_or_default();
    let body = body.replace("\r\n", "\n").replace(crate::model::text::is_unseen, " ");
    let line = |line: &str| format!("  {line}").trim_end().to_owned() + "\n";
    let body: String = body.trim().lines().map(line).collect();
    let gap = if body.is_empty() { "" } else { "\n" };
    format!("{subject}\n\n{body}{gap}AutoDev-Author: {author}\n{turn}")
}

/// Builds commits in a private index, with plumbing that runs no hook and signs nothing.
pub struct Committer {
    index: PathBuf,
    /// The commit that the private index holds, and its tree.
    holds: Option<(String, String)>,
    /// Whether git knows who the user is.
    identified: Option<bool>,
}

impl Committer {
    pub fn new(index: PathBuf) -> Self {
        Self { index, holds: None, identified: None }
    }

    /// Commits `staging` on top of `head`. Gives `None` if `head` already has those files.
    pub fn commit(
        &mut self,
        repository: &Repository,
        head: &Head,
        staging: &Staging,
        message: &str,
    ) -> Result<Option<String>> {
        repository.await_index()?;
        // The user's index follows first. Were the branch to move without it, their next commit
        // would take this one back.
        let reason = format!("autodev: {}", message.lines().next().unwrap_or_default());
        let (built, followed) = side_by_side(
            || self.build(repository, head, staging, message),
            || staging.apply(|| repository.git("update-index")),
        );
        followed?;
        let Some(commit) = built? else { return Ok(None) };
        let reference =
            head.branch.as_ref().map_or("HEAD".into(), |name| format!("refs/heads/{name}"));
        let old = head.commit.as_deref().unwrap_or_default();
        repository.git("update-ref").args(["-m", &reason, &reference, &commit, old]).run()?;
        Ok(Some(commit))
    }

    /// Makes the commit, and moves neither a branch nor the user's index.
    pub fn build(
        &mut self,
        repository: &Repository,
        head: &Head,
        staging: &Staging,
        message: &str,
    ) -> Result<Option<String>> {
        let private =
            |verb| repository.git(verb).config(&PRIVATE).env("GIT_INDEX_FILE", &self.index);
        let held = self.holds.take().filter(|(commit, _)| Some(commit) == head.commit.as_ref());
        let old_tree = match held {
            Some((_, tree)) if self.index.exists() => tree,
            _ => {
                disk::remove_file(&disk::suffixed(&self.index, ".lock"))?;
                disk::remove_file(&self.index)?;
                private("read-tree").arg(head.commit.as_deref().unwrap_or("--empty")).run()?;
                private("write-tree").text()?
            }
        };
        staging.apply(|| private("update-index"))?;
        let tree = private("write-tree").text()?;
        if tree == old_tree {
            self.holds = head.commit.clone().map(|commit| (commit, tree));
            return Ok(None);
        }
        let mut git = repository.git("commit-tree").args(["--no-gpg-sign", &tree]).input(message);
        if !self.is_identified(repository)? {
            git = git.by_autodev();
        }
        let commit = git.args(head.commit.iter().flat_map(|parent| ["-p", parent])).text()?;
        self.holds = Some((commit.clone(), tree));
        Ok(Some(commit))
    }

    fn is_identified(&mut self, repository: &Repository) -> Result<bool> {
        let known = match self.identified {
            Some(known) => known,
            None => has_identity(repository)?,
        };
        Ok(*self.identified.insert(known))
    }
}

/// Whether the user has told git who they are. A guess from the host's name does not count.
pub fn has_identity(repository: &Repository) -> Result<bool> {
    let var = || repository.git("var").config(&["user.useConfigOnly=true"]);
    let knows = |who| var().arg(who).succeeds();
    let (author, committer) =
        side_by_side(|| knows("GIT_AUTHOR_IDENT"), || knows("GIT_COMMITTER_IDENT"));
    Ok(author? && committer?)
}
