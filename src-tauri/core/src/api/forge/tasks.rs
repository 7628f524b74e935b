//! Issues as tasks, and the pull requests of a whole backlog.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{IssueQuery, IssueSnapshot, Published, PullRequestOptions, PullRequestPreview};
use crate::api::{Project, backlog};
use crate::backlog::appraisal;
use crate::forge::{ForgeLock, issues, job, preview};
use crate::model::backlog::{NewTask, TaskStatus};
use crate::model::{Error, Result};
use crate::rules::backlog::{Overview, edits};
use crate::rules::forge::publish::Requester;
use crate::sys::lock::Lock;

#[derive(Debug, Default, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct NewIssueTasks {
    /// Each by its number or its URL.
    pub issues: Vec<String>,
    /// Also each open issue with this label.
    pub label: Option<String>,
    /// The id, `after` and `checks` of each new task, and the user's own words to follow the issue.
    pub like: Option<NewTask>,
}

#[derive(Debug, Default, Serialize, TS)]
pub struct IssueTasks {
    /// The ids of the new tasks.
    pub added: Vec<String>,
    /// The issue of each.
    pub issues: Vec<IssueSnapshot>,
    /// The ids of the tasks that the other issues already are.
    pub known: Vec<String>,
}

#[derive(Debug, Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct PublishTasks {
    /// With none, every task that is complete.
    pub ids: Vec<String>,
    /// They were not picked one by one, so any that is not verified is left.
    #[ts(as = "Option<bool>", optional)]
    pub all: bool,
    pub draft: bool,
    /// Give the previews, and push nothing.
    pub dry_run: bool,
    /// By id, the commit that the user was shown.
    pub commits: BTreeMap<String, String>,
}

/// It has one of `preview`, `published` and `error`.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TaskPullRequest {
    pub id: String,
    pub title: String,
    pub preview: Option<PullRequestPreview>,
    #[serde(rename = "pullRequest")]
    pub published: Option<Published>,
    pub error: Option<Error>,
}

/// Adds a task for each issue that is not one yet, or adds none.
pub fn add_issues(project: &Project, request: NewIssueTasks) -> Result<IssueTasks> {
    let project = &project.home();
    project.store.require_trust()?;
    let _alone = Lock::wait(&project.store.project().backlog().lock_file("issues")?)?;
    let NewIssueTasks { issues: mut named, label, like } = request;
    let (taken, mut answer) = (issues::taken(&project.store)?, IssueTasks::default());
    if label.as_ref().is_some_and(|label| label.trim().is_empty()) {
        return Err(Error::invalid("The label is empty.", "Name the label of the issues to take."));
    }
    if label.is_some() {
        for listed in super::open_issues(project, IssueQuery { label })?.into_iter().rev() {
            match listed.task {
                Some(id) => answer.known.push(id),
                None => named.push(listed.number.to_string()),
            }
        }
    }
    for named in named {
        let issue = super::snapshot(project, &named)?;
        match taken.get(&issue.url) {
            Some(id) => answer.known.push(id.clone()),
            None if answer.issues.iter().any(|earlier| earlier.url == issue.url) => {}
            None => answer.issues.push(issue),
        }
    }
    let like = like.unwrap_or_default();
    let task = |issue: &IssueSnapshot| NewTask {
        text: format!("{}\n\n{}", issue.text, like.text),
        ..like.clone()
    };
    answer.added = backlog::add(project, answer.issues.iter().map(task).collect())?;
    Ok(answer)
}

/// Takes each task after those that it builds on. One that fails does not stop the others.
pub fn publish_tasks(project: &Project, request: PublishTasks) -> Result<Vec<TaskPullRequest>> {
    let PublishTasks { ids, all, draft, dry_run, commits } = request;
    let by = if all || ids.is_empty() { Requester::All } else { Requester::ByName };
    let mut previewed = BTreeMap::new();
    let project = project.store.project();
    let backlog = appraisal::current(&project)?;
    if let Some(id) = ids.iter().find(|id| backlog.task(id).is_none()) {
        return Err(edits::unknown(id));
    }
    let overview = Overview::of(&backlog);
    let wanted = overview.ordered().filter(|(task, status)| match ids.is_empty() {
        true => *status == TaskStatus::Completed && !task.planner,
        false => ids.contains(&task.id),
    });
    let each = wanted.map(|(task, _)| {
        let (id, title, commit) = (task.id.clone(), task.title(), commits.get(&task.id).cloned());
        let run = project.task(&id);
        let options = PullRequestOptions { draft, remote_branch: None, commit };
        let (mut preview, mut published) = (None, None);
        let done = if dry_run {
            preview::preview(&run, by, options, &mut previewed).map(|it| preview = Some(it))
        } else {
            let done = ForgeLock::take(&run).and_then(|lock| job::do_for_user(&lock, by, options));
            done.map(|it| published = Some(it))
        };
        // In a list of tasks, a button or a bare command would act on the project's own run.
        let error = done.err().map(|error| {
            let hint = error.hint.replace("`autodev sync`", &format!("`autodev --task {id} sync`"));
            Error { hint, action: None, ..error }
        });
        TaskPullRequest { id, title, preview, published, error }
    });
    Ok(each.collect())
}
