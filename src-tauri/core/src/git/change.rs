//! A run's own change, told apart from what it was built on, and whether a branch has it.
//!
//! The answers come from what git holds now. The base may have been amended, reset or rebased since
//! the run began, and the work may have reached it as a squash or a cherry-pick.

use super::merge::Merged;
use super::path::{self, Paths, RepoPath};
use super::repository::Repository;
use crate::model::Result;

/// How many of the base's commits to the same files are searched for a squash of the change.
const SEARCHED_COMMITS: usize = 200;

#[derive(Clone, Debug)]
pub struct Change {
    /// The files that the work began with. `None` if it made the repository's first commit.
    pub from: Option<String>,
    pub to: String,
    /// The newest commits in the history of `to` that are not the run's own.
    pub foundations: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Presence {
    Absent,
    /// The base took all of it. Later edits of its lines do not change that.
    Present,
    /// The base took it, and a later commit took all of it back.
    Undone,
}

impl Change {
    /// From the top of the repository.
    pub fn paths(&self, repository: &Repository) -> Result<Paths> {
        repository.paths_between(self.from.as_deref(), &self.to)
    }

    /// What `onto` would hold with this change and nothing else of its history.
    pub fn onto(&self, repository: &Repository, onto: &str) -> Result<Merged> {
        repository.carry_over(self.from.as_deref(), &self.to, onto)
    }

    /// Whether merging `to` would bring `base` only the run's own commits.
    pub fn stands_on(&self, repository: &Repository, base: &str) -> Result<bool> {
        for foundation in &self.foundations {
            if !repository.is_ancestor(foundation, base)? {
                return Ok(false);
            }
        }
        // Git would merge from a later commit if the base once had a part of the change.
        match (&self.from, repository.merge_base(base, &self.to)?) {
            (Some(from), Some(fork)) if *from != fork => Ok(!repository.is_ancestor(from, &fork)?),
            _ => Ok(true),
        }
    }

    /// `witness` is a commit that is known to have taken the change, which spares the search.
    pub fn presence(
        &self,
        repository: &Repository,
        base: &str,
        witness: Option<&str>,
    ) -> Result<Presence> {
        let witnessed = match witness {
            Some(commit) => repository.has(commit)? && repository.is_ancestor(commit, base)?,
            None => false,
        };
        let taken = witnessed
            || repository.is_ancestor(&self.to, base)?
            || self.is_copied_into(repository, base)?;
        if !taken {
            return Ok(Presence::Absent);
        }
        Ok(if self.is_undone_in(repository, base)? { Presence::Undone } else { Presence::Present })
    }

    /// Whether taking the change back would leave `commit` as it is.
    pub fn is_undone_in(&self, repository: &Repository, commit: &str) -> Result<bool> {
        let Some(from) = &self.from else { return Ok(false) };
        let edited_since = repository.paths_between(Some(&self.to), commit)?;
        if edited_since.is_empty() {
            return Ok(false);
        }
        let paths = self.paths(repository)?;
        if paths.is_empty() || !paths.is_subset(&edited_since) {
            return Ok(false);
        }
        let reverted = repository.carry_over(Some(&self.to), from, commit)?;
        Ok(reverted.conflicts.is_empty() && reverted.tree == repository.tree_of(commit)?)
    }

    fn is_copied_into(&self, repository: &Repository, base: &str) -> Result<bool> {
        let paths = self.paths(repository)?;
        if paths.is_empty() {
            return Ok(false);
        }
        let mut untouched = paths.clone();
        let mut candidates = Vec::new();
        for (commit, touched) in commits_with_paths(repository, &self.to, base)? {
            untouched.retain(|path| !touched.contains(path));
            if untouched.len() < paths.len() && !touched.is_disjoint(&paths) {
                candidates.push((commit, untouched.is_empty()));
            }
        }
        // A rename in the base can keep a path untouched, so the last one is always tried.
        let last = candidates.pop().map(|(commit, _)| commit);
        let earlier = candidates.into_iter().filter(|(_, whole)| *whole).map(|(commit, _)| commit);
        for commit in last.into_iter().chain(earlier.take(SEARCHED_COMMITS)) {
            let merged = self.onto(repository, &commit)?;
            if merged.conflicts.is_empty() && merged.tree == repository.tree_of(&commit)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// The commits that `new` has and `old` lacks, oldest first, with the paths that each touched.
fn commits_with_paths(
    repository: &Repository,
    old: &str,
    new: &str,
) -> Result<Vec<(String, Paths)>> {
    // An empty field stands before each commit, and its paths follow it.
    let walk = ["--topo-order", "--reverse", "--format=%x00%H", "--name-only", "-z", "-m"];
    let log = repository.git_at_top("log").args(walk);
    let log = log.args(["--no-renames", "--no-show-signature", new, "--not", old, "--"]).run()?;
    let mut commits: Vec<(String, Paths)> = Vec::new();
    let mut fields = path::fields(&log);
    while let Some(field) = fields.next() {
        if field.is_empty() {
            let commit = String::from_utf8_lossy(fields.next().unwrap_or_default()).into_owned();
            commits.push((commit, Paths::new()));
        } else if let Some((_, paths)) = commits.last_mut() {
            paths.insert(RepoPath::from(field.strip_prefix(b"\n").unwrap_or(field)));
        }
    }
    Ok(commits)
}

impl Repository {
    /// The paths in which two commits or trees differ, from the top of the repository.
    pub fn paths_between(&self, from: Option<&str>, to: &str) -> Result<Paths> {
        let from = from.map_or_else(|| self.empty_tree(), |from| Ok(from.to_owned()))?;
        let how = ["-r", "-z", "--no-renames", "--name-only"];
        let listing = self.git_at_top("diff-tree").args(how).args([&from, to]).run()?;
        Ok(path::fields(&listing).map(RepoPath::from).collect())
    }

    /// Every path that a commit between the two has touched. `None` if `new` does not follow `old`.
    pub fn paths_touched_since(&self, old: &str, new: &str) -> Result<Option<Paths>> {
        if !self.has(old)? || !self.is_ancestor(old, new)? {
            return Ok(None);
        }
        Ok(Some(
            commits_with_paths(self, old, new)?.into_iter().flat_map(|(_, paths)| paths).collect(),
        ))
    }
}
