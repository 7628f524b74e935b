//! Merging another commit into the run's branch, and leaving its conflicts to the team.

use super::path::{Paths, RepoPath};
use super::repository::Repository;
use super::state::GitState;
use crate::model::{Error, Result};
use crate::store::{Store, TreeLock};

/// Merges `revision` into the branch that HEAD is on, and commits the result, conflict markers
/// included: the run then goes on as after any commit. Gives the files that have conflicts, or
/// `None` if the branch had that commit already.
pub fn merge(store: &Store, _lock: &TreeLock, revision: &str) -> Result<Option<Vec<String>>> {
    let repository = Repository::open(store)?;
    repository.require_finished()?;
    let (head, theirs) =
        (repository.head()?, repository.resolve(&format!("{revision}^{{commit}}"))?);
    let (Some(branch), Some(ours), Some(theirs)) = (head.branch, head.commit, theirs) else {
        let message =
            format!("{revision} cannot be merged here, for want of a branch with a commit.");
        return Err(Error::refused(message, "Switch to the run's branch, then try again."));
    };
    if repository.is_ancestor(&theirs, &ours)? {
        return Ok(None);
    }
    let name = revision.strip_prefix("refs/heads/").unwrap_or(revision);
    let merged = repository.merge_trees(&ours, name_or(&repository, name, &theirs)?)?;
    let subject = format!("Merge {name} into {branch}");
    let commit = match repository.is_ancestor(&ours, &theirs)? {
        true => theirs,
        false => {
            repository.commit_tree(&merged.tree, &[&ours, &theirs], &format!("{subject}\n"))?
        }
    };
    // First, so that no crash leaves markers that nothing knows of.
    note_conflicts(store, &merged.conflicts)?;
    repository.move_files(&ours, &commit).map_err(|cause| Error {
        message: format!("{name} was not merged. {}", cause.message),
        ..cause
    })?;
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
