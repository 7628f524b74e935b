//! Issues as tasks, and the pull requests of a whole backlog.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::issues::{self, IssueQuery, IssueSnapshot};
use super::plan::{self, PullRequestOptions, PullRequestPreview};
use super::publish::{self, By, Published};
use super::stack::Previewed;
use crate::api::{Project, backlog};
use crate::backlog::{appraisal, file};
use crate::forge::record::Record;
use crate::model::backlog::{NewTask, TaskStatus};
use crate::model::{Error, Result, issue};
use crate::rules::backlog::{Overview, edits};
use crate::store::Store;
use crate::store::io::document::Document;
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

/// By the URL of each issue that a task quotes, that task's id. A dropped one counts, so that a
/// label does not bring back what the user turned down.
pub(super) fn taken(store: &Store) -> Result<HashMap<String, String>> {
    let tasks = file::read(store)?.tasks.into_iter().filter(|task| !task.planner);
    let cited = tasks.flat_map(|task| {
        issue::read_back(&task.text).0.into_iter().map(move |it| (it.url, task.id.clone()))
    });
    Ok(cited.collect())
}

/// Adds a task for each issue that is not one yet, or adds none.
pub fn add_issues(project: &Project, request: NewIssueTasks) -> Result<IssueTasks> {
    let project = &Project { store: project.store.project() };
    project.store.require_trust()?;
    let _alone = Lock::wait(&project.store.backlog().lock_file("issues")?)?;
    let NewIssueTasks { issues: mut named, label, like } = request;
    let (taken, mut answer) = (taken(&project.store)?, IssueTasks::default());
    if label.as_ref().is_some_and(|label| label.trim().is_empty()) {
        return Err(Error::invalid("The label is empty.", "Name the label of the issues to take."));
    }
    if label.is_some() {
        for listed in issues::open_issues(project, IssueQuery { label })?.into_iter().rev() {
            match listed.task {
                Some(id) => answer.known.push(id),
                None => named.push(listed.number.to_string()),
            }
        }
    }
    for named in named {
        let issue = issues::snapshot(project, &named)?;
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
    let by = if all || ids.is_empty() { By::All } else { By::Name };
    let mut previewed = Previewed::new();
    let backlog = appraisal::current(&project.store)?;
    if let Some(id) = ids.iter().find(|id| backlog.task(id).is_none()) {
        return Err(edits::unknown(id));
    }
    let overview = Overview::of(&backlog);
    let wanted = overview.ordered().filter(|(task, status)| match ids.is_empty() {
        true => *status == TaskStatus::Completed && !task.planner,
        false => ids.contains(&task.id),
    });
    let each = wanted.map(|(task, _)| {
        let run = Project { store: project.store.task_places().store(&task.id) };
        let options = PullRequestOptions {
            draft,
            remote_branch: None,
            commit: commits.get(&task.id).cloned(),
        };
        let (id, title) = (task.id.clone(), task.title());
        let mut it = TaskPullRequest { id, title, preview: None, published: None, error: None };
        let done = match dry_run {
            true => plan::preview_by(by, &run.store, &options, &mut previewed)
                .map(|preview| it.preview = Some(preview)),
            false => publish::publish_for_user(by, &run, options)
                .map(|published| it.published = Some(published)),
        };
        // In a list of tasks, a button or a bare command would act on the project's own run.
        let error = done.err().map(|error| {
            let hint =
                error.hint.replace("`autodev sync`", &format!("`autodev --task {} sync`", it.id));
            Error { hint, action: None, ..error }
        });
        TaskPullRequest { error, ..it }
    });
    Ok(each.collect())
}

/// The runs of a project's tasks that have begun and are not closed. A task has none.
/// Where no task has had to do with a forge, it gives none either, and spares reading the list.
pub(super) fn runs(store: &Store) -> Vec<Project> {
    let any = store.task().is_none() && store.task_places().any_has(Record::NAME);
    let backlog = any.then(|| file::read(store).ok()).flatten().unwrap_or_default();
    let open = backlog.tasks.iter().filter(|task| task.run.is_some() && task.closed.is_none());
    open.map(|task| Project { store: store.task_places().store(&task.id) }).collect()
}
