//! An issue goes in, and a pull request comes out.

mod background;
mod body;
mod feedback;
mod issues;
mod plan;
mod publish;
mod refresh;
mod stack;
mod tasks;

pub use background::{watch, work_in_background};
pub use feedback::{Feedback, feedback};
pub use issues::{IssueQuery, IssueSnapshot, OpenIssue, open_issues, snapshot};
pub use plan::{PullRequestOptions, PullRequestPreview, PushedCommit, preview};
pub use publish::{Published, PublishedAs, publish};
pub use refresh::refresh;
pub use tasks::{
    IssueTasks, NewIssueTasks, PublishTasks, TaskPullRequest, add_issues, publish_tasks,
};

use std::time::Duration;

use crate::model::{Error, ErrorKind, Result};
use crate::store::Store;
use crate::sys::lock::Lock;

/// Held from looking at the forge to recording what was done there, so that nothing is done twice.
fn lock(store: &Store) -> Result<Lock> {
    Lock::within(&store.lock_file("forge")?, Duration::from_secs(180))?.ok_or_else(|| {
        let message = "Something else is working on this run's pull request.";
        Error::new(ErrorKind::Busy, message, "Let it finish, then try again.")
    })
}
