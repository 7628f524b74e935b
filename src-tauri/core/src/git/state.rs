//! `git.json`: what one run has to remember about the repository.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::change::{Change, Presence};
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
    /// The files that the run's own change starts from, if those are other tasks' work.
    pub builds_on: Option<String>,
    /// Oldest first. The last one that the branch holds takes the place of `builds_on`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rebuilt: Vec<Rebuild>,
}

/// A merge commit that put the run's change onto other files.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Rebuild {
    pub merge: String,
    pub onto: String,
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
    /// The commits of the base and of other tasks that it started from or has merged in.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub foundations: Vec<String>,
    /// Its last commit at the time it was landed.
    pub landed: Option<String>,
    /// The base's commit just after that.
    pub landed_as: Option<String>,
    /// The commit that the landed work built on.
    pub landed_from: Option<String>,
}

impl RunBranch {
    /// Whether the base, which ends at `base_tip`, has `change`.
    pub fn presence(
        &self,
        repository: &Repository,
        change: &Change,
        base_tip: Option<&str>,
    ) -> Result<Presence> {
        let was_landed = self.landed.as_ref() == Some(&change.to);
        // With no commit to show for it, the forge merged it, and the local base may lag behind.
        if was_landed && (base_tip.is_none() || self.landed_as.is_none()) {
            return Ok(Presence::Present);
        }
        let Some(base_tip) = base_tip else { return Ok(Presence::Absent) };
        let witness = if was_landed { self.landed_as.as_deref() } else { None };
        change.presence(repository, base_tip, witness)
    }

    /// Earlier formats do not have `foundations`. The base's reflog knows where it once was.
    fn first_foundation(&self, repository: &Repository) -> Result<Option<String>> {
        let (Some(base), Some(start)) = (&self.base, &self.start) else {
            return Ok(self.start.clone());
        };
        let (Some(base_tip), true) = (repository.tip(base)?, repository.has(start)?) else {
            return Ok(self.start.clone());
        };
        let asked = ["--fork-point", &format!("refs/heads/{base}"), start];
        match repository.git("merge-base").args(asked).text_if_any()? {
            None => repository.merge_base(&base_tip, start),
            found => Ok(found),
        }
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
            foundations: start.foundations.clone(),
            ..RunBranch::default()
        });
        self.rebuilt.clear();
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

    /// What the branch at `tip` would bring to its base. That may begin before this run did, if it
    /// builds on a run that never landed.
    pub fn change(&self, repository: &Repository, tip: &str) -> Result<Change> {
        let to = tip.to_owned();
        let Some(branch) = &self.branch else {
            return Ok(Change { from: Some(to.clone()), to, foundations: Vec::new() });
        };
        let base_tip = branch.base.as_ref().map(|base| repository.tip(base)).transpose()?.flatten();
        let fork = base_tip.as_ref().map(|base| repository.merge_base(base, tip));
        let fork = fork.transpose()?.flatten();
        let mut noted = branch.foundations.clone();
        if noted.is_empty() {
            noted.extend(match &self.builds_on {
                Some(commit) => Some(commit.clone()),
                None => branch.first_foundation(repository)?,
            });
        }
        // The user may have rebased the branch since.
        let holds = |commit: &String| -> Result<bool> {
            Ok(fork.as_ref() == Some(commit)
                || repository.has(commit)? && repository.is_ancestor(commit, tip)?)
        };
        let mut foundations = Vec::new();
        for commit in noted {
            foundations.extend(holds(&commit)?.then_some(commit));
        }
        let mut rebuilt_on = None;
        for rebuild in self.rebuilt.iter().rev() {
            if holds(&rebuild.merge)? {
                rebuilt_on = Some(rebuild.onto.clone());
                break;
            }
        }
        if branch.landed.as_deref() == Some(tip) && branch.landed_from.is_some() {
            return Ok(Change { from: rebuilt_on.or(branch.landed_from.clone()), to, foundations });
        }
        let from = match &self.builds_on {
            _ if rebuilt_on.is_some() => rebuilt_on,
            Some(commit) if holds(commit)? => Some(commit.clone()),
            _ => foundations.first().cloned(),
        };
        let mut change = Change { from, to, foundations };
        // What the base has of the branch is no part of the change, unless it was taken back.
        if let (Some(fork), Some(base_tip)) = (fork, &base_tip)
            && fork != tip
            && change.from.as_ref().map_or(Ok(true), |from| repository.is_ancestor(from, &fork))?
        {
            let shared = Change { to: fork.clone(), ..change.clone() };
            let landed = branch.landed.as_ref().map(|it| repository.is_known_ancestor(&fork, it));
            if landed.transpose()? != Some(true) || !shared.is_undone_in(repository, base_tip)? {
                change.from = Some(fork);
            }
        }
        Ok(change)
    }

    /// Where [`Self::change`] starts.
    pub fn review_base(
        &self,
        repository: &Repository,
        tip: Option<&str>,
    ) -> Result<Option<String>> {
        Ok(tip.map(|tip| self.change(repository, tip)).transpose()?.and_then(|change| change.from))
    }

    /// Whether the base, which ends at `base_tip`, has all that the branch at `tip` changes.
    pub fn is_landed(
        &self,
        repository: &Repository,
        tip: &str,
        base_tip: Option<&str>,
    ) -> Result<bool> {
        let Some(branch) = &self.branch else { return Ok(false) };
        let change = self.change(repository, tip)?;
        Ok(branch.presence(repository, &change, base_tip)? == Presence::Present)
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
