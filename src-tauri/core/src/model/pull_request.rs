//! A run's pull request, as the forge last described it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Timestamp;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct PullRequest {
    pub number: u64,
    pub url: String,
    pub state: PullRequestState,
    pub draft: bool,
    pub ci: Ci,
    /// The branch that it would be merged into.
    pub base: String,
    /// When the forge said all this.
    pub checked_at: Timestamp,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum PullRequestState {
    Merged,
    Closed,
    #[default]
    #[serde(other)]
    Open,
}

/// The forge's checks of a commit, taken together. The greatest of them stands for all.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS,
)]
#[serde(rename_all = "lowercase")]
pub enum Ci {
    None,
    Passed,
    Pending,
    Failed,
    #[default]
    #[serde(other)]
    Unknown,
}

/// The machine key `pullRequests`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "lowercase")]
pub enum PullRequests {
    #[default]
    Never,
    Verified,
}

impl std::fmt::Display for PullRequest {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} ({})", self.url, self.state_text())
    }
}

impl PullRequest {
    /// Where it stands, in a few words: "draft, CI failed".
    pub fn state_text(&self) -> String {
        let state = match self.state {
            PullRequestState::Merged => return "merged".into(),
            PullRequestState::Closed => return "closed".into(),
            PullRequestState::Open if self.draft => "draft",
            PullRequestState::Open => "open",
        };
        let ci = match self.ci {
            Ci::None => "no CI result",
            Ci::Passed => "CI passed",
            Ci::Pending => "CI running",
            Ci::Failed => "CI failed",
            Ci::Unknown => "CI unknown",
        };
        format!("{state}, {ci}")
    }
}
