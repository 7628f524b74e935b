//! Bringing HEAD, and the work done meanwhile, back to the run's branch after a turn left it.

use super::branch;
use super::commit::{Committer, Staging};
use super::path::Paths;
use super::repository::{Head, Repository};
use crate::model::Result;

/// `uncommitted` is the team's work that is in no commit. Afterwards HEAD is on `name`, and the
/// files hold that branch's work and the turn's. No other branch moves. Gives any conflicts.
pub fn bring_back(
    repository: &Repository,
    committer: &mut Committer,
    name: &str,
    head: &Head,
    uncommitted: &Staging,
) -> Result<Paths> {
    let mut conflicts = Paths::new();
    match (repository.tip(name)?, &head.commit) {
        (Some(tip), Some(there))
            if repository.is_ancestor(&tip, there)?
                && began_at(repository)?.is_none_or(|began| began == tip) =>
        {
            repository.move_branch(name, &tip, there, "take in a turn's commits")?;
        }
        (Some(tip), Some(there)) => {
            let work =
                committer.build(repository, head, uncommitted, "Work off the run's branch")?;
            let work = work.unwrap_or_else(|| there.clone());
            // Only what the turn did comes along, and not all that the other branch has.
            let began = began_at(repository)?.unwrap_or_else(|| there.clone());
            let merged = repository.carry_over(Some(&began), &work, &tip)?;
            repository.await_index()?;
            uncommitted.apply(|| repository.git("update-index"))?;
            repository.move_files(&work, &merged.tree)?;
            // The index goes on to the tip, so that the turn's commit is made as any other is.
            repository.git_at_top("read-tree").args(["-m", "-i", &merged.tree, &tip]).run()?;
            conflicts = merged.conflicts;
        }
        // The branch had no commit yet, or the turn renamed it: it is made again from HEAD.
        _ => {}
    }
    branch::enter(repository, name, head)?;
    Ok(conflicts)
}

/// The commit that HEAD last switched to.
fn began_at(repository: &Repository) -> Result<Option<String>> {
    let how = [
        "-g",
        "-1",
        "--format=%H",
        "--no-show-signature",
        "--grep-reflog=^checkout: ",
        "HEAD",
        "--",
    ];
    Ok(Some(repository.git("log").args(how).text()?).filter(|commit| !commit.is_empty()))
}
