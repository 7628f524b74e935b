//! Issues and pull requests, through the user's own `gh` and `glab`. AutoDev holds no token.
//!
//! Only `github` and `gitlab` know how the two differ.

mod address;
mod body;
mod commits;
pub mod feedback;
pub mod follow_up;
mod github;
mod gitlab;
mod incoming;
pub mod issues;
pub mod job;
mod markdown;
mod outgoing;
pub mod preview;
mod program;
pub mod publish;
mod push;
pub mod refresh;
mod remote;
mod stack;
mod template;
pub mod work;

use std::time::Duration;

use crate::model::forge::{Check, Comment, Contents, RemotePullRequest};
use crate::model::{Error, ErrorKind, Result};
use crate::store::Store;
use crate::sys::lock::Lock;

/// How many open issues are listed when no label narrows them.
const RECENT_ISSUES: usize = 100;

/// One repository on a forge. A failure that may pass, such as a rate limit, is `Busy`.
trait Forge {
    fn issue(&self, number: u64) -> Result<Issue>;
    /// Whether the issue is hidden from some who can read the repository's pull requests.
    fn is_confidential(&self, issue: u64) -> Result<bool>;
    /// Whether anybody can read the repository.
    fn is_public(&self) -> Result<bool>;
    /// All the open issues with `label`, or else the most recent ones. Newest first.
    fn open_issues(&self, label: Option<&str>) -> Result<Vec<OpenIssue>>;
    /// The pull requests from the user's own `branch`, and from no other fork's. Newest first.
    fn find(&self, branch: &str) -> Result<Vec<RemotePullRequest>>;
    /// Gives the new pull request's address.
    fn create(&self, branch: &str, wanted: &Contents) -> Result<String>;
    fn update(&self, found: &RemotePullRequest, wanted: &Contents) -> Result<()>;
    /// The checks of its latest commit, less those that have been run again.
    fn checks(&self, of: &RemotePullRequest) -> Result<Vec<Check>>;
    /// The names of the checks that fail at the end of `branch`.
    fn failing_on(&self, branch: &str) -> Result<Vec<String>>;
    /// What a check printed. `job` is a [`Check::job`].
    fn log(&self, job: &str) -> Result<String>;
    /// Its reviews and comments, oldest first, less the threads that are resolved.
    fn comments(&self, number: u64) -> Result<Vec<Comment>>;
}

#[derive(Debug, Default)]
struct Issue {
    pub number: u64,
    pub url: String,
    pub title: String,
    pub body: String,
    pub author: String,
    pub open: bool,
    pub private: bool,
    pub comments: Vec<Comment>,
}

#[derive(Debug, serde::Serialize, ts_rs::TS)]
pub struct OpenIssue {
    pub number: u64,
    pub url: String,
    pub title: String,
    pub labels: Vec<String>,
    /// The id of the task that it already is.
    pub task: Option<String>,
}

/// Held from looking at the forge to recording what was done there, so that nothing is done twice.
pub struct ForgeLock<'a> {
    store: &'a Store,
    _held: Lock,
}

impl<'a> ForgeLock<'a> {
    pub fn take(store: &'a Store) -> Result<Self> {
        store.require_trust()?;
        let held = Lock::within(&store.lock_file("forge")?, Duration::from_secs(180))?;
        held.map(|_held| Self { store, _held }).ok_or_else(|| {
            let message = "Something else is working on this run's pull request.";
            Error::new(ErrorKind::Busy, message, "Let it finish, then try again.")
        })
    }
}
