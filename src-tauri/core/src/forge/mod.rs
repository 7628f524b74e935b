//! GitHub and GitLab, reached through the user's own `gh` and `glab`. AutoDev holds no token.
//!
//! Only `github` and `gitlab` know how the two differ. Nothing here knows of reports or tasks.

pub mod commits;
mod github;
mod gitlab;
pub mod incoming;
pub mod job;
mod markdown;
pub mod outgoing;
mod program;
pub mod push;
pub mod record;
pub mod remote;
pub mod review;
pub mod template;

pub use program::if_available;

use crate::model::{Ci, PullRequestState, Result};

/// How many open issues are listed when no label narrows them.
const RECENT_ISSUES: usize = 100;

/// One repository on a forge. A failure that may pass, such as a rate limit, is `Busy`.
pub trait Forge {
    fn issue(&self, number: u64) -> Result<Issue>;
    /// Whether the issue is hidden from some who can read the repository's pull requests.
    fn is_confidential(&self, issue: u64) -> Result<bool>;
    /// Whether anybody can read the repository.
    fn is_public(&self) -> Result<bool>;
    /// All the open issues with `label`, or else the most recent ones. Newest first.
    fn open_issues(&self, label: Option<&str>) -> Result<Vec<Listed>>;
    /// The pull requests from the user's own `branch`, and from no other fork's. Newest first.
    fn find(&self, branch: &str) -> Result<Vec<Found>>;
    /// Gives the new pull request's address.
    fn create(&self, branch: &str, wanted: &Contents) -> Result<String>;
    fn update(&self, found: &Found, wanted: &Contents) -> Result<()>;
    /// The checks of its latest commit, less those that have been run again.
    fn checks(&self, of: &Found) -> Result<Vec<Check>>;
    /// What a check printed. `job` is a [`Check::job`].
    fn log(&self, job: &str) -> Result<String>;
    /// Its reviews and comments, oldest first, less the threads that are resolved.
    fn comments(&self, number: u64) -> Result<Vec<Comment>>;
}

#[derive(Debug, Default)]
pub struct Issue {
    pub number: u64,
    pub url: String,
    pub title: String,
    pub body: String,
    pub author: String,
    pub open: bool,
    pub private: bool,
    pub comments: Vec<Comment>,
}

pub struct Listed {
    pub number: u64,
    pub url: String,
    pub title: String,
    pub labels: Vec<String>,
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
#[derive(Clone, Debug, PartialEq)]
pub struct Contents {
    pub title: String,
    pub body: String,
    pub base: String,
    pub draft: bool,
}

#[derive(Clone, Debug)]
pub struct Found {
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

/// The worst result of `checks`.
pub fn overall(checks: &[Check]) -> Ci {
    checks.iter().map(|check| check.result).max().unwrap_or(Ci::None)
}
