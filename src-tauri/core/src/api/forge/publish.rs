//! Pushing the run's branch, and opening or updating its one pull request.
//!
//! Each step looks before it acts, so after a kill the next call does only what is left.

use serde::Serialize;
use ts_rs::TS;

use super::plan::{self, Plan, PullRequestOptions, Purpose, Work};
use super::{refresh, stack};
use crate::api::Project;
use crate::config;
use crate::forge::record::{Pushed, Record, Written};
use crate::forge::remote::Address;
use crate::forge::{Contents, Forge, Found, if_available, outgoing, push};
use crate::model::{Error, Level, PullRequest, PullRequestState, Result, issue};
use crate::store::Store;

#[derive(Debug, Serialize, TS)]
pub struct Published {
    #[serde(flatten)]
    pub pull_request: PullRequest,
    pub outcome: PublishedAs,
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum PublishedAs {
    Opened,
    Updated,
    /// It already had the branch and said all this, or it is merged.
    Unchanged,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum By {
    /// The user asked for this very run, and gets a draft if it is not verified.
    Name,
    /// The user asked for every task that is complete.
    All,
    /// The machine key `pullRequests`, which pushes only verified work and overrules nobody.
    Job,
}

pub fn publish(project: &Project, options: PullRequestOptions) -> Result<Published> {
    publish_for_user(By::Name, project, options)
}

pub(super) fn publish_for_user(
    by: By,
    project: &Project,
    options: PullRequestOptions,
) -> Result<Published> {
    let job = project.store.try_read::<Record>()?.job;
    let published = publish_by(by, project, options)?;
    project.store.lock()?.update(|record: &mut Record| {
        record.failure = None;
        record.job.take_if(|now| job.is_some_and(|done| done.id == now.id));
    })?;
    Ok(published)
}

pub(super) fn publish_by(
    by: By,
    project: &Project,
    options: PullRequestOptions,
) -> Result<Published> {
    let store = &project.store;
    store.require_trust()?;
    let _alone = super::lock(store)?;
    let mut work = plan::work(by, store, &options)?;
    // The branch of one that has been merged is no base any more.
    for task in stack::earlier_tasks(store)?.iter().rev().filter(|task| task.closed.is_none()) {
        let theirs = refresh::refresh(&Project { store: store.task_places().store(&task.id) }, ())?;
        if theirs.is_some_and(|it| it.state == PullRequestState::Open) {
            break;
        }
    }
    let forge = work.remotes.forge();
    if work.private_issue.is_none() {
        work.private_issue = confidential_issue(store, &*forge, &work)?;
    }
    let mut record = plan::record_of(store, &work)?;
    if let (By::Job, Some(number), None) = (by, work.private_issue, &record.pushed) {
        return Err(Error::refused(
            format!("Issue {number} is private, and its fix is not published unasked."),
            "Open its pull request yourself.",
        ));
    }
    // A missing CLI or login is found here, before anything is pushed.
    let all = forge.find(&plan::remote_branch(&work, &record, &options)?)?;
    let open = all.iter().find(|it| it.state == PullRequestState::Open);
    let unchanged = |pull_request| {
        let warnings = Vec::from_iter(store.read::<Record>().merge_note());
        Ok(Published { pull_request, outcome: PublishedAs::Unchanged, warnings })
    };
    let mut merged = None;
    if open.is_none() {
        merged = merged_whole(by, store, &*forge, &work, &all, &record)?;
        if !store.try_read::<Record>()?.short_of_base
            && let Some(merged) = merged
        {
            return unchanged(merged);
        }
        record.written = None;
        // That may have found an earlier part of the work merged.
        work.state = store.try_read()?;
    }
    let mut plan = plan::plan(store, &work, &options, Purpose::Push(open))?;
    // It waits in the branch of the task before it. Anywhere else it would never reach the base.
    if let Some(merged) = merged.filter(|it| plan.is_stacked && it.base == plan.wanted.base) {
        return unchanged(merged);
    }
    let asked_for_draft = options.draft
        || by == By::Job && record.written.as_ref().is_some_and(|it| it.asked_for_draft);
    plan.wanted.draft |= asked_for_draft;
    let Contents { title, body, base, draft } = plan.wanted.clone();
    let written = Written { title, base, draft, asked_for_draft, lines: outgoing::lines_of(&body) };

    let pushed = plan.is_news;
    if pushed {
        let Pushed { commit, remote_branch, .. } = &plan.push;
        refresh::remember(store, &plan.push, |record| {
            // A push that was killed before it could be recorded.
            record.pushed = plan.last_push.clone().or(record.pushed.take());
            record.pushing = Some(plan.push.clone());
        })?;
        let (remote, commits) = (&work.remotes.source, [plan.push.original(), commit]);
        push::push(&work.repository, &work.clearance, remote, commits, remote_branch)?;
    }
    // Until the forge has answered, the body may hold the old lines or the new.
    let mut either = record.written.clone().or_else(|| open.is_none().then(|| written.clone()));
    either.iter_mut().for_each(|either| either.lines.extend(written.lines.iter().cloned()));
    refresh::remember(store, &plan.push, |record| {
        record.pull_request.take_if(|_| open.is_none());
        (record.pushing, record.short_of_base) = (None, false);
        (record.pushed, record.written) = (Some(plan.push.clone()), either);
    })?;
    let sent = match open {
        Some(found) => update(&*forge, found, &plan.wanted, record.written.as_ref(), options.draft),
        None => create(&*forge, &plan),
    };
    let (mut found, mut outcome) = sent.map_err(|error| Error {
        message: format!(
            "The branch is pushed, and its pull request is not up to date. {}",
            error.message
        ),
        ..error
    })?;
    if pushed && outcome == PublishedAs::Unchanged {
        outcome = PublishedAs::Updated;
    }
    if pushed {
        found.head.clone_from(&plan.push.commit);
    }
    refresh::remember(store, &plan.push, |record| record.written = Some(written))?;
    let pull_request = refresh::learn(store, &*forge, &plan.push, &found)?;
    match outcome {
        PublishedAs::Opened => {
            store.note(Level::Info, "pr.opened", format!("Opened {}", found.url))
        }
        PublishedAs::Updated => {
            store.note(Level::Info, "pr.updated", format!("Updated {}", found.url))
        }
        PublishedAs::Unchanged => {}
    }
    let no_drafts = "This repository has no draft pull requests, so the title says that it is one.";
    plan.warnings.extend(found.draft_by_title.then(|| no_drafts.to_owned()));
    Ok(Published { pull_request, outcome, warnings: plan.warnings })
}

/// An issue of the goal that has been made private since it was read.
fn confidential_issue(store: &Store, forge: &dyn Forge, work: &Work) -> Result<Option<u64>> {
    for issue in issue::read_back(&config::setup(store).goal).0 {
        let is_own = Address::of_issue(&issue.url).is_some_and(|it| it.0.is(&work.remotes.address));
        if is_own && if_available(forge.is_confidential(issue.number))?.unwrap_or(true) {
            return Ok(Some(issue.number));
        }
    }
    Ok(None)
}

/// With none open: the pull request that merged this very work, or a refusal if one was closed.
fn merged_whole(
    by: By,
    store: &Store,
    forge: &dyn Forge,
    work: &Work,
    all: &[Found],
    record: &Record,
) -> Result<Option<PullRequest>> {
    let own = Pushed {
        branch: work.branch.clone(),
        remote_branch: work.branch.clone(),
        commit: work.change.to.clone(),
        copy_of: None,
    };
    let pushed = record.pushed.as_ref().unwrap_or(&own);
    // An older one from a branch of the same name is somebody else's work.
    let is_ours = |found: &&Found| {
        record.pull_request.as_ref().is_some_and(|it| it.url == found.url)
            || [&own.commit, &pushed.commit].contains(&&found.head)
    };
    let Some(found) = all.iter().find(is_ours) else { return Ok(None) };
    let has_it_all = pushed.original() == own.commit || found.head == own.commit;
    let pull_request = refresh::learn(store, forge, pushed, found)?;
    match found.state {
        PullRequestState::Merged => Ok(has_it_all.then_some(pull_request)),
        _ if has_it_all || by == By::Job => Err(Error::refused(
            format!("The run's pull request was closed without being merged: {}", found.url),
            "Reopen it there. With new commits, you can also open a new one yourself.",
        )),
        _ => Ok(None),
    }
}

fn create(forge: &dyn Forge, plan: &Plan) -> Result<(Found, PublishedAs)> {
    let branch = &plan.push.remote_branch;
    // The template is for people to fill in, so it stands outside AutoDev's part.
    let body = outgoing::with_part("", &plan.wanted.body, None);
    let body = plan.template.iter().fold(body, |body, template| format!("{body}\n\n{template}"));
    let says = Contents { body, ..plan.wanted.clone() };
    let created = forge.create(branch, &says);
    // A failure may have come after the forge made it, or because somebody else just did.
    let listed = forge.find(branch).unwrap_or_default();
    if let Some(found) = listed.into_iter().find(|it| it.state == PullRequestState::Open) {
        return Ok((found, PublishedAs::Opened));
    }
    let url = created?;
    let number = url.rsplit('/').next().and_then(|last| last.parse().ok()).unwrap_or_default();
    let (state, head) = (PullRequestState::Open, plan.push.commit.clone());
    Ok((Found { number, url, state, head, says, draft_by_title: false }, PublishedAs::Opened))
}

/// Changes only what AutoDev itself last set, so that a person's title, base or "ready" stands.
fn update(
    forge: &dyn Forge,
    found: &Found,
    wanted: &Contents,
    last: Option<&Written>,
    asked_for_draft: bool,
) -> Result<(Found, PublishedAs)> {
    let now = &found.says;
    let pick = |now: &String, last: Option<&String>, wanted: &String| {
        if last == Some(now) { wanted.clone() } else { now.clone() }
    };
    let is_news = asked_for_draft || last.map_or(wanted.draft, |last| last.draft != wanted.draft);
    let says = Contents {
        title: pick(&now.title, last.map(|last| &last.title), &wanted.title),
        base: pick(&now.base, last.map(|last| &last.base), &wanted.base),
        body: outgoing::with_part(&now.body, &wanted.body, last.map(|last| &last.lines)),
        draft: if is_news { wanted.draft } else { now.draft },
    };
    if says == (Contents { body: now.body.replace("\r\n", "\n").trim().into(), ..now.clone() }) {
        return Ok((found.clone(), PublishedAs::Unchanged));
    }
    forge.update(found, &says)?;
    let draft_by_title = found.draft_by_title && says.draft;
    Ok((Found { says, draft_by_title, ..found.clone() }, PublishedAs::Updated))
}
