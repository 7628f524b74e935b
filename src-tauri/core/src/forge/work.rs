//! A run's work, once it is cleared to be pushed. Finding that out reaches no network.

use serde::Deserialize;
use ts_rs::TS;

use super::remote::Remotes;
use crate::checkpoint::deferred;
use crate::git::change::Change;
use crate::git::repository::Repository;
use crate::git::state::GitState;
use crate::model::forge::ForgeRecord;
use crate::model::issue::{self, Cited};
use crate::model::{ActionKind, Clearance, Error, ErrorKind, Result, Verdict, text};
use crate::rules::forge::publish::{self, Requester};
use crate::store::{Store, TaskStore};
use crate::{config, report};

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct PullRequestOptions {
    /// Make it a draft, even if the run is verified with no doubts.
    #[ts(as = "Option<bool>", optional)]
    pub draft: bool,
    /// The branch's name on the remote, for when somebody else's has the run's.
    pub remote_branch: Option<String>,
    /// The commit that the user was shown. If the branch has moved on, nothing is pushed.
    pub commit: Option<String>,
}

pub(super) struct ClearedWork<'a> {
    pub store: &'a Store,
    pub options: PullRequestOptions,
    pub record: ForgeRecord,
    pub repository: Repository,
    pub remotes: Remotes,
    pub branch: String,
    pub base: String,
    pub verdict: Verdict,
    pub clearance: Clearance,
    pub change: Change,
    /// Those that its goal quotes, and the goal with only a line left of each.
    pub issues: Vec<Cited>,
    pub goal: String,
}

impl<'a> ClearedWork<'a> {
    pub fn of(store: &'a Store, by: Requester, options: PullRequestOptions) -> Result<Self> {
        // What cannot be committed yet is a matter for the verdict.
        let _ = deferred::catch_up(store, None);
        let (repository, state) = (Repository::open(store)?, store.try_read::<GitState>()?);
        let Some(run) = state.branch.as_ref().filter(|run| run.entered) else {
            let hint = "Start one with `autodev run`.";
            return Err(
                Error::refused("No run has made a branch here.", hint).action(ActionKind::Start)
            );
        };
        let (Some(branch), true) = (run.name.clone(), run.made) else {
            return Err(Error::refused(
                "git.branch is \"current\", so the run has no branch of its own, and AutoDev pushes no other.",
                "Push your branch yourself, or set git.branch to \"new\" for the next run.",
            ));
        };
        let Some(base) = run.base.clone() else {
            let message = "The run began on a detached HEAD, so its branch has no base.";
            let hint = format!("Push {branch} yourself, and choose its base on the forge.");
            return Err(Error::refused(message, hint));
        };
        let Some(tip) = state.tip(&repository)?.filter(|tip| run.start.as_ref() != Some(tip))
        else {
            let message = format!("There is nothing to push: {branch} has no commits, or is gone.");
            let hint = "`autodev report` shows what the run did.";
            return Err(Error::refused(message, hint).action(ActionKind::OpenReport));
        };
        let verdict = report::verdict::of(store)?;
        let clearance =
            publish::clearance(&verdict, by, TaskStore::of(store).map(|task| task.id).as_deref())?;
        report::verdict::require_no_secret(store)?;
        let commit = repository.cleared(&clearance, &tip)?;
        if options.commit.as_ref().is_some_and(|shown| *shown != commit) {
            let message = format!("{branch} has changed since the preview, so nothing was pushed.");
            return Err(Error::new(ErrorKind::Conflict, message, "Look at the preview again."));
        }
        let mut record = store.try_read::<ForgeRecord>()?;
        // What is stored of an earlier branch of the run says nothing of this one.
        if record.pushed.as_ref().is_some_and(|pushed| pushed.branch != branch) {
            record = ForgeRecord { pushing: record.pushing, ..ForgeRecord::default() };
        }
        let (issues, goal) = issue::read_back(&config::setup(store).goal);
        let (remotes, change) =
            (Remotes::of(&repository, Some(&base))?, state.change(&repository, &commit)?);
        Ok(Self {
            store,
            options,
            record,
            repository,
            remotes,
            branch,
            base,
            verdict,
            clearance,
            change,
            issues,
            goal,
        })
    }

    pub fn private_issue(&self) -> Option<u64> {
        self.issues.iter().find(|issue| issue.private).map(|issue| issue.number)
    }

    pub fn remote_branch(&self) -> Result<String> {
        let name = self.options.remote_branch.as_deref().unwrap_or_default().trim();
        let earlier = self.record.pushed.as_ref().map(|pushed| pushed.remote_branch.clone());
        if name.is_empty() {
            // A task's branch is named after its issue's title.
            let neutral = self.private_issue().map(|number| format!("autodev/issue-{number}"));
            return Ok(earlier.or(neutral).unwrap_or_else(|| self.branch.clone()));
        }
        let valid = self.repository.git("check-ref-format").arg(format!("refs/heads/{name}"));
        if !valid.succeeds()? || !(name.starts_with("autodev/") || name.starts_with("autodev-")) {
            let name = text::code(&text::headline(name, 100));
            let hint = "Give a branch name that starts with `autodev/`.";
            return Err(Error::invalid(format!("{name} is no name for a run's branch."), hint));
        }
        match earlier {
            Some(earlier) if earlier != name && self.record.open().is_some() => {
                Err(Error::refused(
                    format!("The run has an open pull request from {earlier}."),
                    "Go on with that name, or close that pull request first.",
                ))
            }
            _ => Ok(name.to_owned()),
        }
    }
}
