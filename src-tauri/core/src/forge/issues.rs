//! Taking work from the project's issues.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::address::Address;
use super::incoming::{self, Filter};
use super::program::if_available;
use super::remote::{self, Remotes};
use super::{Forge, OpenIssue};
use crate::backlog::file;
use crate::git::repository::Repository;
use crate::git::state::GitState;
use crate::model::{Error, Result, issue, text};
use crate::store::Store;

#[derive(Debug, Default, Deserialize, TS)]
#[serde(default)]
pub struct IssueQuery {
    /// All the open issues with this label. Without one, the 100 most recent.
    pub label: Option<String>,
}

/// An issue as it stood when it was read. Later edits of it reach no team.
#[derive(Debug, Serialize, TS)]
pub struct IssueSnapshot {
    pub number: u64,
    pub url: String,
    pub title: String,
    pub open: bool,
    /// The goal that it makes: the issue as a quotation, and what was left out of it.
    pub text: String,
}

/// Newest first.
pub fn open(store: &Store, IssueQuery { label }: IssueQuery) -> Result<Vec<OpenIssue>> {
    let label = label.as_deref().map(str::trim).filter(|label| !label.is_empty());
    let mut issues = own_remotes(store)?.forge().open_issues(label)?;
    let (mut filter, taken) = (Filter::default(), taken(store)?);
    for issue in &mut issues {
        (issue.title, issue.task) = (filter.line(&issue.title), taken.get(&issue.url).cloned());
        issue.labels = issue.labels.iter().map(|label| filter.line(label)).collect();
    }
    Ok(issues)
}

/// By the URL of each issue that a task quotes, that task's id. A dropped one counts, so that a
/// label does not bring back what the user turned down.
pub fn taken(store: &Store) -> Result<HashMap<String, String>> {
    let backlog = file::read(&store.project())?;
    let archived = crate::backlog::archive::tasks(&store.project(), &backlog)?;
    let tasks = archived.into_iter().chain(backlog.tasks).filter(|task| !task.planner);
    let cited = tasks.flat_map(|task| {
        issue::read_back(&task.text).0.into_iter().map(move |it| (it.url, task.id.clone()))
    });
    Ok(cited.collect())
}

/// Reads the issue that `named` names, by its number or its URL.
pub fn snapshot(store: &Store, named: &str) -> Result<IssueSnapshot> {
    if let Ok(number @ 1..) = named.trim_start_matches('#').parse() {
        return take(&*own_remotes(store)?.forge(), number, false);
    }
    let (address, number) = Address::of_issue(named).ok_or_else(|| {
        Error::invalid(
            format!("{} names no issue.", text::code(&text::headline(named, 200))),
            "Give its number, or the address of its page.",
        )
    })?;
    let forge = remote::forge_at(&Repository::open(store)?, &address)?;
    // Another repository has other readers.
    let is_own = own_remotes(store).is_ok_and(|own| own.address.is(&address));
    take(&*forge, number, !is_own && !if_available(forge.is_public())?.unwrap_or(false))
}

fn take(forge: &dyn Forge, number: u64, private: bool) -> Result<IssueSnapshot> {
    let mut issue = forge.issue(number)?;
    issue.private |= private;
    let text = incoming::goal_of(&issue, &mut Filter::default());
    let title = Filter::default().line(&issue.title);
    Ok(IssueSnapshot { number, url: issue.url, title, open: issue.open, text })
}

fn own_remotes(store: &Store) -> Result<Remotes> {
    let repository = Repository::open(store)?;
    let (head, run) = (repository.head()?.branch, store.read::<GitState>().branch);
    let base = run.filter(|run| run.name == head).and_then(|run| run.base).or(head);
    Remotes::of(&repository, base.as_deref())
}
