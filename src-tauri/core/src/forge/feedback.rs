//! Giving the team what reviewers and CI said of the pull request, each thing once.

use serde::Serialize;
use ts_rs::TS;

use super::incoming::Filter;
use super::program::if_available;
use super::{ForgeLock, refresh};
use crate::model::forge::ForgeRecord;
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
    /// The id and the quotation of each.
    #[serde(skip)]
    news: Vec<(String, String)>,
}

impl Feedback {
    /// What the team has not been given yet.
    pub(crate) fn read(lock: &ForgeLock) -> Result<Self> {
        let (record, mut filter) = (lock.store.try_read::<ForgeRecord>()?, Filter::default());
        let none =
            || Error::refused("This run has no pull request.", "Open one with `autodev pr`.");
        record.pushed.as_ref().ok_or_else(none)?;
        let forge = refresh::forge_of(lock.store)?;
        let (open, stored) = refresh::fetch(lock, &*forge)?.ok_or_else(none)?;
        if open.state != PullRequestState::Open {
            let message = format!("The pull request is {}: {}", stored.state_text(), open.url);
            return Err(Error::refused(message, "For more work, send the team a message."));
        }
        let mut news = Vec::new();
        for comment in rules::requests_among(forge.comments(open.number)?, &record) {
            news.extend(filter.comment(&comment).map(|quotation| (comment.id, quotation)));
        }
        let comments = news.len();
        // What the token may not see, or what has expired, is no reason to hold back the rest.
        let checks = if_available(forge.checks(&open))?.unwrap_or_default();
        for check in rules::failures_among(checks, &record) {
            let log = check.job.as_ref().map_or(Ok(None), |job| if_available(forge.log(job)))?;
            news.push((check.id.clone(), filter.failure(&check, log.as_deref())));
        }
        let (failed_checks, left_out) = (news.len() - comments, filter.left_out());
        let reopened = !news.is_empty() || !record.handing.is_empty();
        Ok(Self { url: open.url, comments, failed_checks, left_out, reopened, news })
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
