//! `git.json`: what one run has to remember about the repository.

use serde::{Deserialize, Serialize};

use super::path::Paths;
use super::repository::{Head, Repository};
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
}

impl RunBranch {
    /// Whether its commits up to `tip` are in the base, which ends at `base_tip`.
    pub fn is_landed(
        &self,
        repository: &Repository,
        tip: &str,
        base_tip: Option<&str>,
    ) -> Result<bool> {
        let merged = || base_tip.map_or(Ok(false), |base| repository.is_ancestor(tip, base));
        Ok(self.landed.as_deref() == Some(tip) || merged()?)
    }
}

impl GitState {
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
