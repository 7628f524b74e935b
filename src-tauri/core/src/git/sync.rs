//! Merging another commit into the run's branch, and leaving its conflicts to the team.

use super::change::Change;
use super::path::{Paths, RepoPath};
use super::repository::{Head, Repository};
use super::state::{GitState, Rebuild};
use crate::model::{Error, Result};
use crate::store::{Store, TreeLock};

/// What a run's change is to stand on.
#[derive(Default)]
pub struct Foundation {
    pub commit: String,
    /// The commits of the base and of other tasks that it was made from.
    pub parts: Vec<String>,
    /// The files in which those conflict. It holds their markers.
    pub conflicts: Paths,
}

impl Foundation {
    pub fn at(commit: String) -> Self {
        Self { parts: vec![commit.clone()], commit, conflicts: Paths::new() }
    }

    /// Adds another run's change, and nothing else of that run's history.
    pub fn add(&mut self, repository: &Repository, change: &Change, name: &str) -> Result<()> {
        if change.from.as_ref() == Some(&self.commit) {
            self.commit.clone_from(&change.to);
        } else {
            let merged = change.onto(repository, &self.commit)?;
            let parents = [self.commit.as_str(), &change.to];
            self.commit =
                repository.commit_tree(&merged.tree, &parents, &format!("Merge {name}\n"))?;
            self.conflicts.extend(merged.conflicts);
        }
        self.parts.push(change.to.clone());
        Ok(())
    }
}

/// Puts the change of the branch that HEAD is on onto `onto`, which goes by `name`, with a merge
/// commit. Conflict markers are committed too: the run then goes on as after any commit. Gives the
/// files that have conflicts, or `None` if the change stood there already.
pub fn rebuild(
    store: &Store,
    _lock: &TreeLock,
    onto: &Foundation,
    name: &str,
) -> Result<Option<Vec<String>>> {
    let repository = Repository::open(store)?;
    repository.require_finished()?;
    let Head { branch: Some(branch), commit: Some(ours) } = repository.head()? else {
        let message = format!("{name} cannot be merged here, for want of a branch with a commit.");
        return Err(Error::refused(message, "Switch to the run's branch, then try again."));
    };
    let (change, theirs) =
        (store.try_read::<GitState>()?.change(&repository, &ours)?, &onto.commit);
    let stands_there = match &change.from {
        Some(from) => repository.tree_of(from)? == repository.tree_of(theirs)?,
        None => false,
    };
    if stands_there {
        return Ok(None);
    }
    let mut merged = match repository.merge_base(&ours, theirs)? == change.from {
        true => repository.merge_trees(&ours, name_or(&repository, name, theirs)?)?,
        false => change.onto(&repository, theirs)?,
    };
    merged.conflicts.extend(onto.conflicts.iter().cloned());
    let subject = format!("Merge {name} into {branch}");
    let commit = repository.commit_tree(&merged.tree, &[&ours, theirs], &format!("{subject}\n"))?;
    // First, so that no crash leaves markers or a merge that nothing knows of.
    let foundations = change.foundations.into_iter().chain(onto.parts.iter().cloned());
    let note = |run: &mut GitState| {
        run.conflicts.extend(merged.conflicts.iter().cloned());
        run.rebuilt.push(Rebuild { merge: commit.clone(), onto: theirs.clone() });
        run.branch.get_or_insert_default().foundations = foundations.collect();
    };
    store.lock()?.update(note)?;
    repository
        .move_files(&ours, &commit)
        .map_err(|cause| cause.after(&format!("{name} was not merged.")))?;
    repository.move_branch(&branch, &ours, &commit, &subject)?;
    Ok(Some(merged.conflicts.iter().map(RepoPath::to_string).collect()))
}

/// The name makes better conflict markers than the hash, unless a tag shares it.
fn name_or<'a>(repository: &Repository, name: &'a str, commit: &'a str) -> Result<&'a str> {
    Ok(if repository.resolve(name)?.as_deref() == Some(commit) { name } else { commit })
}

pub fn note_conflicts(store: &Store, conflicts: &Paths) -> Result<()> {
    store.lock()?.update(|run: &mut GitState| run.conflicts.extend(conflicts.iter().cloned()))
}

/// Those of the run's conflicts whose markers are still in `commit`.
pub fn unresolved(repository: &Repository, run: &GitState, commit: &str) -> Result<Vec<String>> {
    if run.conflicts.is_empty() {
        return Ok(Vec::new());
    }
    let git =
        repository.git_at_top("grep").args(["-z", "-l", "-E", "^(<<<<<<<|>>>>>>>) ", commit, "--"]);
    let (_, found) = git.args(run.conflicts.iter().map(RepoPath::pathspec)).answer()?;
    let paths = super::path::fields(&found).filter_map(|found| found.get(commit.len() + 1..));
    Ok(paths.map(|path| RepoPath::from(path).to_string()).collect())
}
