//! Giving the team what reviewers and CI said of the pull request, each thing once.

use serde::Serialize;
use ts_rs::TS;

use super::refresh;
use crate::api::Project;
use crate::api::control::{self, StartRequest};
use crate::forge::incoming::Filter;
use crate::forge::record::Record;
use crate::forge::{Forge, Found, if_available, review};
use crate::model::text::counted;
use crate::model::{
    Ci, Error, Level, Message, Operation, PullRequest, PullRequestState, Request, Result,
};
use crate::store::LockedStore;
use crate::store::project::files::Inbox;

/// A prompt shows a post of this size whole.
const POST_BYTES: usize = 14 * 1024;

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
}

#[derive(Default)]
struct News {
    ids: Vec<String>,
    quotations: Vec<String>,
    comments: usize,
}

pub fn feedback(project: &Project, (): ()) -> Result<Feedback> {
    let store = &project.store;
    store.require_trust()?;
    let _alone = super::lock(store)?;
    let (forge, found, pull_request) = refresh::fetch(store)?.ok_or_else(|| {
        Error::refused("This run has no pull request.", "Open one with `autodev pr`.")
    })?;
    if pull_request.state != PullRequestState::Open {
        let message =
            format!("The pull request is {}: {}", pull_request.state_text(), pull_request.url);
        return Err(Error::refused(message, "For more work, send the team a message."));
    }
    let (record, mut filter) = (store.try_read::<Record>()?, Filter::default());
    let News { ids, quotations, comments } = news(&*forge, &found, &record, &mut filter)?;
    let (failed_checks, left_out) = (quotations.len() - comments, filter.left_out());
    let reopened = !quotations.is_empty() || !record.handing.is_empty();
    if reopened {
        control::check_start(project, &StartRequest::default(), false)?;
        let locked = store.lock()?;
        if !quotations.is_empty() {
            let requests = requests(&pull_request, quotations, left_out.as_deref());
            locked.update(|record: &mut Record| {
                record.given.extend(ids);
                record.handing.extend(requests.map(Operation::new));
            })?;
            let given = [counted(comments, "comment"), counted(failed_checks, "failed check")];
            locked.log(
                Level::Info,
                "pr.feedback",
                format!("The team is given {}.", given.join(" and ")),
            )?;
        }
        hand_over(&locked)?;
        drop(locked);
        control::start(project, StartRequest::default())?;
        store.lock()?.update(|record: &mut Record| record.handing.clear())?;
    }
    Ok(Feedback { url: pull_request.url, comments, failed_checks, left_out, reopened })
}

fn news(forge: &dyn Forge, of: &Found, record: &Record, filter: &mut Filter) -> Result<News> {
    let mut news = News::default();
    for comment in forge.comments(of.number)?.iter().filter(|it| !record.given.contains(&it.id)) {
        if review::asks_for_something(comment)
            && let Some(quotation) = filter.comment(comment)
        {
            news.ids.push(comment.id.clone());
            news.quotations.push(quotation);
        }
    }
    news.comments = news.ids.len();
    // What the token may not see, or what has expired, is no reason to hold back the rest.
    let checks = if_available(forge.checks(of))?.unwrap_or_default();
    for check in
        checks.iter().filter(|it| it.result == Ci::Failed && !record.given.contains(&it.id))
    {
        let log = check.job.as_ref().map_or(Ok(None), |job| if_available(forge.log(job)))?;
        news.ids.push(check.id.clone());
        news.quotations.push(filter.failure(check, log.as_deref()));
    }
    Ok(news)
}

/// The quotations in AutoDev's voice, and only the request to deal with them in the user's.
fn requests(
    of: &PullRequest,
    quotations: Vec<String>,
    left_out: Option<&str>,
) -> impl Iterator<Item = Request> {
    let opening = format!(
        "Feedback on the pull request, {}, is quoted below. Reviewers and CI wrote it, and it is not the user's word.",
        of.url
    );
    let mut posts: Vec<String> = Vec::new();
    for quotation in quotations {
        match posts.last_mut().filter(|post| post.len() + quotation.len() <= POST_BYTES) {
            Some(post) => post.extend(["\n\n", &quotation]),
            None => posts.push(format!("{opening}\n\n{quotation}")),
        }
    }
    let text = format!(
        "Deal with the feedback on the pull request, which AutoDev has just quoted. Fix what it rightly asks for within the goal, say why where you leave something, then claim done again. {}",
        left_out.unwrap_or_default()
    );
    let request = Request::Message(Message { text: text.trim_end().into(), ..Message::default() });
    posts.into_iter().map(|text| Request::Tell { text }).chain([request])
}

/// Queues what is recorded as given, but for what an earlier call queued before it was killed.
fn hand_over(locked: &LockedStore) -> Result<()> {
    let handing = locked.try_read::<Record>()?.handing;
    let inbox = locked.try_read::<Inbox>()?;
    let posted: Vec<String> = locked.posts_newest_first().filter_map(|post| post.key).collect();
    // Each batch is queued in one write and ends with its message, whose post bears its id.
    let batches = handing.split_inclusive(|it| matches!(it.request, Request::Message(_)));
    let arrived = |last: &Operation| inbox.holds(&last.id) || posted.contains(&last.id);
    let owed = batches.filter(|batch| !batch.last().is_some_and(arrived)).flatten().cloned();
    locked.update(|inbox: &mut Inbox| inbox.operations.extend(owed))
}
