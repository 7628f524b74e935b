//! Pushing the run's branch, and opening or updating its one pull request.
//!
//! Each step looks before it acts, so after a kill the next call does only what is left.

use serde::Serialize;
use ts_rs::TS;

use super::address::Address;
use super::preview::{self, PreparedPush, PullRequestPreview};
use super::refresh::{self, remember};
use super::work::{ClearedWork, PullRequestOptions};
use super::{Forge, ForgeLock, outgoing, push, stack};
use crate::model::forge::{Contents, ForgeRecord, Pushed, RemotePullRequest, Written};
use crate::model::{Error, ErrorKind, Level, PullRequest, PullRequestState, Result};
use crate::rules::forge::publish::{self as rules, Requester};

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

pub fn publish(lock: &ForgeLock, by: Requester, options: PullRequestOptions) -> Result<Published> {
    let store = lock.store;
    let mut work = ClearedWork::of(store, by, options)?;
    stack::refresh_earlier(store)?;
    let forge = &*work.remotes.forge();
    // An issue may have been made private, or deleted, since it was read.
    for issue in work.issues.iter_mut().filter(|issue| !issue.private) {
        if Address::of_issue(&issue.url).is_some_and(|(at, _)| at.is(&work.remotes.address)) {
            issue.private = match forge.is_confidential(issue.number) {
                Err(error) if error.kind == ErrorKind::NotFound => true,
                answer => answer?,
            };
        }
    }
    rules::require_consent(by, work.private_issue(), &work.record)?;
    // A missing CLI or login is found here, before anything is pushed.
    let all = forge.find(&work.remote_branch()?)?;
    let open = all.iter().find(|it| it.state == PullRequestState::Open);
    let merged = if open.is_none() { merged_whole(&work, forge, by, &all)? } else { None };
    let waits = store.try_read::<ForgeRecord>()?.merge_note();
    let unchanged = |pull_request| {
        let warnings = Vec::from_iter(waits.clone());
        Ok(Published { pull_request, outcome: PublishedAs::Unchanged, warnings })
    };
    if let (Some(merged), None) = (&merged, &waits) {
        return unchanged(merged.clone());
    }
    work.record.pull_request = open.map(|open| refresh::summary(open, Default::default()));
    let prepared = preview::prepare(&work, None)?;
    // It waits in the branch of the task before it. Anywhere else it would never reach the base.
    match merged {
        Some(it) if prepared.is_stacked && it.base == prepared.preview.contents.base => {
            unchanged(it)
        }
        _ => send(&work, forge, by, prepared, open),
    }
}

/// With none open: the pull request that merged this very work, or a refusal if one was closed.
fn merged_whole(
    work: &ClearedWork,
    forge: &dyn Forge,
    by: Requester,
    all: &[RemotePullRequest],
) -> Result<Option<PullRequest>> {
    let (branch, commit) = (work.branch.clone(), work.change.to.clone());
    let by_hand = Pushed { branch, remote_branch: work.remote_branch()?, commit, copy_of: None };
    let (pushed, commit) = (work.record.pushed.as_ref().unwrap_or(&by_hand), &by_hand.commit);
    let Some(ended) = rules::own(all, &work.record, &[commit, &pushed.commit]) else {
        return Ok(None);
    };
    let has_all = pushed.original() == commit || ended.head == *commit;
    let pull_request = refresh::learn(work.store, forge, pushed, ended)?;
    rules::require_replaceable(ended, by, has_all)?;
    Ok(has_all.then_some(pull_request))
}

fn send(
    work: &ClearedWork,
    forge: &dyn Forge,
    by: Requester,
    prepared: PreparedPush,
    open: Option<&RemotePullRequest>,
) -> Result<Published> {
    let PreparedPush { preview, next, last, is_news, .. } = prepared;
    let PullRequestPreview { contents: mut wanted, template, mut warnings, .. } = preview;
    let (store, asked) = (work.store, work.options.draft);
    let old = open.and(work.record.written.as_ref());
    let asked_for_draft = asked || by == Requester::Job && old.is_some_and(|it| it.asked_for_draft);
    wanted.draft |= asked_for_draft;
    let Contents { title, body, base, draft } = wanted.clone();
    let written = Written { title, base, draft, asked_for_draft, lines: outgoing::lines_of(&body) };
    if is_news {
        remember(store, &next, |record| {
            // That may be a push which was killed before it could be recorded.
            record.pushed = last.or(record.pushed.take());
            record.pushing = Some(next.clone());
        })?;
        push::push(&work.repository, &work.clearance, &work.remotes.source, &next)?;
    }
    // Until the forge has answered, the body may hold the old lines or the new.
    let mut either = if open.is_none() { Some(written.clone()) } else { old.cloned() };
    either.iter_mut().for_each(|either| either.lines.extend(written.lines.iter().cloned()));
    remember(store, &next, |record| {
        record.pull_request.take_if(|_| open.is_none());
        (record.pushing, record.short_of_base) = (None, false);
        (record.pushed, record.written) = (Some(next.clone()), either);
    })?;
    let sent = match open {
        Some(open) => update(forge, open, wanted, old, asked),
        None => create(forge, &next, wanted, template),
    };
    let mut now = sent.map_err(|error| {
        let state = "The branch is pushed, and its pull request is not up to date.";
        Error { message: format!("{state} {}", error.message), ..error }
    })?;
    if is_news {
        now.head.clone_from(&next.commit);
    }
    remember(store, &next, |record| record.written = Some(written))?;
    let pull_request = refresh::learn(store, forge, &next, &now)?;
    let outcome = if open.is_none() {
        store.note(Level::Info, "pr.opened", format!("Opened {}", now.url));
        PublishedAs::Opened
    } else if is_news || open != Some(&now) {
        store.note(Level::Info, "pr.updated", format!("Updated {}", now.url));
        PublishedAs::Updated
    } else {
        PublishedAs::Unchanged
    };
    let no_drafts = "This repository has no draft pull requests, so the title says that it is one.";
    warnings.extend(now.draft_by_title.then(|| no_drafts.to_owned()));
    Ok(Published { pull_request, outcome, warnings })
}

fn create(
    forge: &dyn Forge,
    pushed: &Pushed,
    mut says: Contents,
    template: Option<String>,
) -> Result<RemotePullRequest> {
    says.body = outgoing::with_part("", &says.body, None);
    // The template is for people to fill in, so it stands outside AutoDev's part.
    says.body.extend(template.map(|template| format!("\n\n{template}")));
    let created = forge.create(&pushed.remote_branch, &says);
    // A failure may have come after the forge made it, or because somebody else just did.
    let listed = forge.find(&pushed.remote_branch).unwrap_or_default();
    if let Some(open) = listed.into_iter().find(|it| it.state == PullRequestState::Open) {
        return Ok(open);
    }
    let (url, state, head) = (created?, PullRequestState::Open, pushed.commit.clone());
    let number = url.rsplit('/').next().and_then(|last| last.parse().ok()).unwrap_or_default();
    Ok(RemotePullRequest { number, url, state, head, says, draft_by_title: false })
}

fn update(
    forge: &dyn Forge,
    open: &RemotePullRequest,
    mut wanted: Contents,
    last: Option<&Written>,
    asked_for_draft: bool,
) -> Result<RemotePullRequest> {
    let now = &open.says;
    wanted.body = outgoing::with_part(&now.body, &wanted.body, last.map(|last| &last.lines));
    let says = rules::updated(now, wanted, last, asked_for_draft);
    if says == (Contents { body: now.body.replace("\r\n", "\n").trim().into(), ..now.clone() }) {
        return Ok(open.clone());
    }
    forge.update(open, &says)?;
    let draft_by_title = open.draft_by_title && says.draft;
    Ok(RemotePullRequest { says, draft_by_title, ..open.clone() })
}
