//! What a forge tells of a pull request, and what a run remembers of it in `pull-request.json`.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Ci, Operation, PullRequest, PullRequestState, Timestamp};

/// How often a task is reopened for its pull request without the user.
pub const FOLLOW_UPS: u32 = 3;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ForgeRecord {
    pub pull_request: Option<PullRequest>,
    pub pushed: Option<Pushed>,
    /// A push that was begun, and may have arrived.
    pub pushing: Option<Pushed>,
    /// It is merged, and the base on the remote lacks the work.
    pub short_of_base: bool,
    /// What AutoDev last asked for. Where the pull request differs, a person has changed it.
    pub written: Option<Written>,
    /// The comments and failed checks that the team has been given.
    pub given: BTreeSet<String>,
    /// Feedback that counts as given, and may not have reached the inbox yet.
    pub handing: Vec<Operation>,
    /// Set while the machine key `pullRequests` is owed a pull request.
    pub job: Option<Job>,
    /// Why the last try of that job failed.
    pub failure: Option<String>,
    /// When a reading command last had the forge asked in the background.
    pub asked_at: Option<Timestamp>,
    pub follow_ups: u32,
    /// The commit of the remote's base that one of those merged in.
    pub followed_base: Option<String>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Pushed {
    /// The run's branch at the time.
    pub branch: String,
    /// Its name on the remote.
    pub remote_branch: String,
    pub commit: String,
    /// The run's own commit that it stands for, if it is a copy.
    pub copy_of: Option<String>,
}

impl Pushed {
    /// The commit of the run's branch whose work it has.
    pub fn original(&self) -> &str {
        self.copy_of.as_ref().unwrap_or(&self.commit)
    }
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Written {
    pub title: String,
    pub base: String,
    pub draft: bool,
    /// The user asked for a draft, whatever was proved.
    pub asked_for_draft: bool,
    /// The lines of AutoDev's part of the body.
    pub lines: BTreeSet<String>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Job {
    /// Tells this completion's job from the next one's.
    pub id: String,
    /// How often it has failed.
    pub tries: u32,
}

impl ForgeRecord {
    pub fn is_merged(&self) -> bool {
        self.pull_request.as_ref().is_some_and(|it| it.state == PullRequestState::Merged)
    }

    pub fn open(&self) -> Option<&PullRequest> {
        self.pull_request.as_ref().filter(|it| it.state == PullRequestState::Open)
    }

    /// What the user should know of the job or of the merge, if anything. `tip` is the commit
    /// that the work ends at.
    pub fn note(&self, has_landed: bool, tip: Option<&str>) -> Option<String> {
        let is_behind = self.pushed.as_ref().zip(tip).is_some_and(|(it, tip)| it.original() != tip);
        match (&self.job, &self.failure) {
            (Some(_), None) => Some("The pull request is on its way.".into()),
            (Some(_), Some(cause)) => {
                Some(format!("The pull request will be tried again. {cause}"))
            }
            (None, Some(cause)) => Some(format!("The pull request was not sent. {cause}")),
            (None, None) if has_landed => None,
            (None, None) if is_behind && self.open().is_some() => Some(
                "The latest work is not pushed yet, so the pull request and its CI lack it.".into(),
            ),
            (None, None) if is_behind && self.is_merged() => {
                Some("It was merged without the latest work, which has yet to land.".into())
            }
            (None, None) if self.follow_ups >= FOLLOW_UPS && self.open().is_some() => {
                Some(format!("It was followed up {FOLLOW_UPS} times, and the rest is left to you."))
            }
            (None, None) => self.merge_note(),
        }
    }

    pub fn merge_note(&self) -> Option<String> {
        let base = &self.pull_request.as_ref()?.base;
        let note = format!("It was merged into {base}, and the work has not landed yet.");
        self.short_of_base.then_some(note)
    }
}

#[derive(Debug, Default)]
pub struct Comment {
    /// Unique within its pull request.
    pub id: String,
    pub author: String,
    /// Its author may write to the repository.
    pub by_writer: bool,
    /// The forge shows it only to the repository's members.
    pub internal: bool,
    /// It is a review that asks for changes.
    pub requests_changes: bool,
    /// The file and the line that it is about.
    pub place: Option<String>,
    pub body: String,
}

/// What a pull request says.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Contents {
    pub title: String,
    pub body: String,
    pub base: String,
    pub draft: bool,
}

/// A pull request as the forge has it now.
#[derive(Clone, Debug, PartialEq)]
pub struct RemotePullRequest {
    pub number: u64,
    pub url: String,
    pub state: PullRequestState,
    /// Its latest commit.
    pub head: String,
    pub says: Contents,
    /// The repository has no drafts, so only a mark in the title says that this is one.
    pub draft_by_title: bool,
}

pub struct Check {
    /// Differs for each time that the check is run.
    pub id: String,
    pub name: String,
    pub result: Ci,
    /// Set if the forge itself has the log.
    pub job: Option<String>,
    pub url: String,
}
