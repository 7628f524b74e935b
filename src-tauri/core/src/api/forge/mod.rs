//! An issue goes in, and a pull request comes out.

mod tasks;

use std::path::Path;

pub use tasks::{
    IssueTasks, NewIssueTasks, PublishTasks, TaskPullRequest, add_issues, publish_tasks,
};

use super::Project;
use super::control::{self, StartRequest};
pub use crate::forge::OpenIssue;
pub use crate::forge::feedback::Feedback;
pub use crate::forge::issues::{IssueQuery, IssueSnapshot};
pub use crate::forge::preview::{PullRequestPreview, PushedCommit};
pub use crate::forge::publish::{Published, PublishedAs};
pub use crate::forge::work::PullRequestOptions;
use crate::forge::{self, ForgeLock, issues, job};
use crate::model::{PullRequest, Result};
use crate::rules::forge::publish::Requester;

pub fn open_issues(project: &Project, query: IssueQuery) -> Result<Vec<OpenIssue>> {
    issues::open(&project.store, query)
}

pub fn snapshot(project: &Project, named: &str) -> Result<IssueSnapshot> {
    issues::snapshot(&project.store, named.trim())
}

pub fn preview(project: &Project, options: PullRequestOptions) -> Result<PullRequestPreview> {
    forge::preview::preview(&project.store, Requester::ByName, options, &mut Default::default())
}

pub fn publish(project: &Project, options: PullRequestOptions) -> Result<Published> {
    job::do_for_user(&ForgeLock::take(&project.store)?, Requester::ByName, options)
}

pub fn refresh(project: &Project, (): ()) -> Result<Option<PullRequest>> {
    forge::refresh::refresh(&project.store)
}

pub fn feedback(project: &Project, (): ()) -> Result<Feedback> {
    let lock = ForgeLock::take(&project.store)?;
    let feedback = Feedback::read(&lock)?;
    if feedback.reopened {
        control::check_start(project, &StartRequest::default(), false)?;
        feedback.give(&lock, || control::start(project, StartRequest::default()).map(drop))?;
    }
    Ok(feedback)
}

pub fn watch(project: &Project) {
    job::watch(&project.store);
}

pub fn work_in_background(root: &Path) -> Result<()> {
    job::work(&Project::open(root)?.store)
}
