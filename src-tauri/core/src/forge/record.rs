//! `pull-request.json`: what one run remembers of its pull request. Reading it asks no forge.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::model::{Operation, PullRequest, PullRequestState, Timestamp};
use crate::store::io::document::Document;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Record {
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
}

impl Document for Record {
    const NAME: &str = "pull-request.json";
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

impl Record {
    pub fn is_merged(&self) -> bool {
        self.pull_request.as_ref().is_some_and(|it| it.state == PullRequestState::Merged)
    }

    /// What the user should know of the job or of the merge, if anything.
    pub fn note(&self) -> Option<String> {
        match (&self.job, &self.failure) {
            (Some(_), None) => Some("The pull request is on its way.".into()),
            (Some(_), Some(cause)) => {
                Some(format!("The pull request will be tried again. {cause}"))
            }
            (None, Some(cause)) => Some(format!("The pull request was not sent. {cause}")),
            (None, None) => self.merge_note(),
        }
    }

    pub fn merge_note(&self) -> Option<String> {
        let base = &self.pull_request.as_ref()?.base;
        let note = format!("It was merged into {base}, and the work has not landed yet.");
        self.short_of_base.then_some(note)
    }
}
