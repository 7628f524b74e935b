//! `git.json`: what one run has to remember about the repository.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::path::Paths;
use super::repository::{Head, Repository};
use crate::model::backlog::Start;
use crate::model::{Result, Snapshot};
use crate::store::io::document::Document;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct GitState {
    /// The run's first checkpoint, kept here so that it outlives `checkpoints.json`.
    pub first: Option<Snapshot>,
    /// `first` is later than the run's start, because the object store had to be set aside.
    pub first_is_late: bool,
    pub branch: Option<RunBranch>,
    /// `git.commit`, as the run last saw it.
    pub commits: bool,
    /// The paths that hold uncommitted work of the user's, and are therefore never committed.
    pub own: Paths,
    /// The paths that did so earlier in the run. A restore may bring that work back.
    pub once_own: Paths,
    /// The paths that the team changed while no commit could be made.
    #[serde(rename = "owed")]
    pub deferred: Paths,
    /// Why no commit could be made, so that the user hears it once.
    #[serde(rename = "hindrance")]
    pub blocker: Option<String>,
    /// HEAD was on the run's branch when the run last went on, so only a job can have moved it.
    pub on_branch: bool,
    /// Those of the user's paths that the team changed.
    pub own_edited: Paths,
    /// Those of which the user was told that their work was changed.
    pub own_lost: Paths,
    /// Those that an agent committed by itself.
    pub swept: Paths,
    /// By path, a mark of each nested repository's state.
    pub nested_marks: BTreeMap<String, String>,
    /// The nested repositories that the team changed.
    pub nested_edited: Paths,
    /// The names of the packages and caches of which the user was told that they are left out.
    pub left_out_names: Paths,
    /// From the top of the repository, the files in which a merge left conflict markers.
    pub conflicts: Paths,
    /// A commit of other runs' work that is proved already and lands first. The review starts there.
    pub builds_on: Option<String>,
}

impl Document for GitState {
    const NAME: &str = "git.json";
}

/// Where the run's commits go.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct RunBranch {
    /// `None` for a run that stayed on a detached HEAD.
    pub name: Option<String>,
    /// AutoDev made it for this run.
    pub made: bool,
    /// HEAD was moved to it. A crash can come between naming a branch and that.
    pub entered: bool,
    /// The branch that it lands in.
    pub base: Option<String>,
    /// The commit that it started from.
    pub start: Option<String>,
    /// Its last commit at the time it was landed.
    pub landed: Option<String>,
    /// The base's commit just after that.
    pub landed_as: Option<String>,
    /// The commit that the landed work built on.
    pub landed_from: Option<String>,
}

impl RunBranch {
    /// Whether its commits up to `tip` are in the base, which ends at `base_tip`.
    pub fn is_landed(
        &self,
        repository: &Repository,
        tip: &str,
        base_tip: Option<&str>,
    ) -> Result<bool> {
        let Some(base_tip) = base_tip else { return Ok(self.landed.as_deref() == Some(tip)) };
        let squashed = || match &self.landed_as {
            // A commit that was reset away may be gone altogether.
            Some(commit) => repository.is_ancestor(commit, base_tip).unwrap_or(false),
            None => true,
        };
        Ok(repository.is_ancestor(tip, base_tip)?
            || self.landed.as_deref() == Some(tip) && squashed())
    }
}

impl GitState {
    /// Puts a task's run on the branch that its worktree was made with.
    pub fn begin_task(&mut self, start: &Start) {
        self.branch = Some(RunBranch {
            name: Some(start.branch.clone()),
            made: true,
            entered: true,
            base: Some(start.base.clone()),
            start: Some(start.commit.clone()),
            ..RunBranch::default()
        });
        self.builds_on = (!start.built_on.is_empty()).then(|| start.commit.clone());
    }

    /// The commit at the end of the run's branch, or of what was its branch.
    pub fn tip(&self, repository: &Repository) -> Result<Option<String>> {
        Ok(match self.branch.as_ref().filter(|branch| branch.entered) {
            Some(RunBranch { name: Some(name), landed, .. }) => {
                repository.tip(name)?.or(landed.clone())
            }
            Some(_) => repository.head()?.commit,
            None => None,
        })
    }

    /// The commit from which all that `tip` would bring to the base is counted. That may be
    /// before this run began, if it builds on work that never landed.
    pub fn review_base(
        &self,
        repository: &Repository,
        tip: Option<&str>,
    ) -> Result<Option<String>> {
        let (Some(branch), Some(tip)) = (&self.branch, tip) else {
            return Ok(tip.map(str::to_owned));
        };
        if branch.landed.as_deref() == Some(tip) && branch.landed_from.is_some() {
            return Ok(branch.landed_from.clone());
        }
        let base_tip = branch.base.as_ref().map(|base| repository.tip(base)).transpose()?.flatten();
        let fork = base_tip.map(|base| repository.merge_base(&base, tip));
        Ok(match (fork.transpose()?.flatten().filter(|fork| fork != tip), &self.builds_on) {
            (Some(fork), Some(proved)) if repository.is_ancestor(&fork, proved)? => {
                Some(proved.clone())
            }
            (fork, _) => fork.or(branch.start.clone()),
        })
    }

    /// Whether the run's branch began with commits that `review_base` lacks.
    pub fn began_on_unlanded_work(&self, review_base: Option<&str>) -> bool {
        self.branch.as_ref().is_some_and(|branch| branch.start.as_deref() != review_base)
    }

    /// Why a commit cannot go to the run's branch now.
    pub fn obstacle(&self, repository: &Repository, head: &Head) -> Option<String> {
        if let Some(what) = repository.unfinished() {
            return Some(format!("A {what} is in progress. Finish or abort it."));
        }
        let Some(branch) = self.branch.as_ref().filter(|branch| branch.entered) else {
            return Some("The run has no branch yet. Pause it and resume it to make one.".into());
        };
        (head.branch != branch.name).then(|| match &branch.name {
            Some(name) => format!("HEAD is not on the run's branch. Run `git switch {name}`."),
            None => "The run began on a detached HEAD, and HEAD is now on a branch.".into(),
        })
    }
}
