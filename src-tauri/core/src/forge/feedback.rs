//! Giving the team what reviewers and CI said of the pull request, each thing once.

use serde::Serialize;
use ts_rs::TS;

use super::incoming::Filter;
use super::program::if_available;
use super::{Forge, ForgeLock, refresh};
use crate::model::forge::{ForgeRecord, RemotePullRequest};
use crate::model::text::counted;
use crate::model::{Error, Level, Operation, PullRequestState, Request, Result};
use crate::rules::forge::feedback as rules;
use crate::store::LockedStore;
use crate::store::project::files::Inbox;

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Feedback {
    pub url: String,
    /// How many of each the team was given now.
    pub comments: usize,
    pub failed_checks: usize,
    /// What was not passed on, as a sentence.
    pub left_out: Option<String>,
    /// There was something to give, so the run goes on.
    pub reopened: bool,
    /// It has a failed check, or a review that asks for changes.
    #[serde(skip)]
    pub(super) is_pressing: bool,
    /// The id and the quotation of each.
    #[serde(skip)]
    news: Vec<(String, String)>,
}

impl Feedback {
    /// What the team has not been given yet.
    pub(crate) fn read(lock: &ForgeLock) -> Result<Self> {
        let record = lock.store.try_read::<ForgeRecord>()?;
        let none =
            || Error::refused("This run has no pull request.", "Open one with `autodev pr`.");
        record.pushed.as_ref().ok_or_else(none)?;
        let forge = refresh::forge_of(lock.store)?;
        let (open, stored) = refresh::fetch(lock, &*forge)?.ok_or_else(none)?;
        if open.state != PullRequestState::Open {
            let message = format!("The pull request is {}: {}", stored.state_text(), open.url);
            return Err(Error::refused(message, "For more work, send the team a message."));
        }
        Self::gather(&*forge, open, &record, false)
    }

    /// The same, less the failures that the base has too. `None` unless the pull request is open,
    /// and holds what AutoDev last pushed: otherwise a person has taken it over.
    pub(super) fn read_unasked(lock: &ForgeLock) -> Result<Option<Self>> {
        let record = lock.store.try_read::<ForgeRecord>()?;
        let forge = refresh::forge_of(lock.store)?;
        let Some((open, _)) = refresh::fetch(lock, &*forge)? else { return Ok(None) };
        let is_ours = record.pushed.as_ref().is_some_and(|pushed| pushed.commit == open.head);
        if open.state != PullRequestState::Open || !is_ours {
            return Ok(None);
        }
        Self::gather(&*forge, open, &record, true).map(Some)
    }

    fn gather(
        forge: &dyn Forge,
        open: RemotePullRequest,
        record: &ForgeRecord,
        own_failures_only: bool,
    ) -> Result<Self> {
        let (mut news, mut filter, mut wants_changes) = (Vec::new(), Filter::default(), false);
        for comment in rules::requests_among(forge.comments(open.number)?, record) {
            wants_changes |= comment.requests_changes && comment.by_writer;
            news.extend(filter.comment(&comment).map(|quotation| (comment.id, quotation)));
        }
        let comments = news.len();
        // What the token may not see, or what has expired, is no reason to hold back the rest.
        let checks = if_available(forge.checks(&open))?.unwrap_or_default();
        let mut failures = rules::failures_among(checks, record);
        if own_failures_only && !failures.is_empty() {
            let of_the_base = forge.failing_on(&open.says.base)?;
            failures.retain(|check| !of_the_base.contains(&check.name));
        }
        for check in failures {
            let log = check.job.as_ref().map_or(Ok(None), |job| if_available(forge.log(job)))?;
            news.push((check.id.clone(), filter.failure(&check, log.as_deref())));
        }
        let (failed_checks, left_out) = (news.len() - comments, filter.left_out());
        let reopened = !news.is_empty() || !record.handing.is_empty();
        let is_pressing = failed_checks > 0 || wants_changes && comments > 0;
        Ok(Self { url: open.url, comments, failed_checks, left_out, reopened, is_pressing, news })
    }

    /// Puts it into the run's inbox, and has `reopen` start the run. After a kill, the next call
    /// does what is left.
    pub(crate) fn give(&self, lock: &ForgeLock, reopen: impl FnOnce() -> Result<()>) -> Result<()> {
        let locked = lock.store.lock()?;
        if !self.news.is_empty() {
            let (ids, quotations): (Vec<_>, _) = self.news.iter().cloned().unzip();
            let posts = rules::posts(&self.url, quotations, self.left_out.as_deref());
            locked.update(|record: &mut ForgeRecord| {
                record.given.extend(ids);
                record.handing.extend(posts.into_iter().map(Operation::new));
            })?;
            let comments = counted(self.comments, "comment");
            let failures = counted(self.failed_checks, "failed check");
            let message = format!("The team is given {comments} and {failures}.");
            locked.log(Level::Info, "pr.feedback", message)?;
        }
        hand_over(&locked)?;
        drop(locked);
        reopen()?;
        lock.store.lock()?.update(|record: &mut ForgeRecord| record.handing.clear())
    }
}

/// Queues what is recorded as given, but for what an earlier call queued before it was killed.
fn hand_over(locked: &LockedStore) -> Result<()> {
    let handing = locked.try_read::<ForgeRecord>()?.handing;
    let inbox = locked.try_read::<Inbox>()?;
    let posted: Vec<String> = locked.posts_newest_first().filter_map(|post| post.key).collect();
    // Each batch is queued in one write and ends with its message, whose post bears its id.
    let batches = handing.split_inclusive(|it| matches!(it.request, Request::Message(_)));
    let arrived = |last: &Operation| inbox.holds(&last.id) || posted.contains(&last.id);
    let owed = batches.filter(|batch| !batch.last().is_some_and(arrived)).flatten().cloned();
    locked.update(|inbox: &mut Inbox| inbox.operations.extend(owed))
}
