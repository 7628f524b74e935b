//! Who may push what, which pull request is the run's, and what an update may change.

use crate::model::forge::{Contents, ForgeRecord, RemotePullRequest, Written};
use crate::model::{Clearance, Error, PullRequestState, Result, Standing, Verdict};

#[derive(Clone, Copy, PartialEq)]
pub enum Requester {
    /// The user asked for this very run, and gets a draft if it is not verified.
    ByName,
    /// The user asked for every task that is complete.
    All,
    /// The machine key `pullRequests`, which overrules nobody.
    Job,
}

pub fn clearance(verdict: &Verdict, by: Requester, task: Option<&str>) -> Result<Clearance> {
    if by == Requester::ByName || verdict.is_verified() {
        return verdict.clearance(by == Requester::ByName);
    }
    let why = match verdict.standing {
        Standing::Unproved(why) => why.sentence(),
        _ => "The project has no checks and no auditor.",
    };
    let command = task.map_or("pr".into(), |id| format!("task pr {id}"));
    let hint = format!("You can still open a draft, with `autodev {command}`.");
    Err(Error::refused(format!("This work is not verified. {why}"), hint))
}

/// Even with no word on it, the code can give away what a private issue is about.
pub fn require_consent(by: Requester, private: Option<u64>, record: &ForgeRecord) -> Result<()> {
    let (Requester::Job, Some(number), None) = (by, private, &record.pushed) else { return Ok(()) };
    let message = format!("Issue {number} is private, and its fix is not published unasked.");
    Err(Error::refused(message, "Open its pull request yourself."))
}

/// `lost_ground` says that the proof was made with work that the base no longer has.
pub fn is_draft(verdict: &Verdict, asked: bool, lost_ground: bool) -> bool {
    asked || lost_ground || !verdict.is_verified() || !verdict.doubts.is_empty()
}

/// The run's among `all`. An older one from a branch of the same name is somebody else's work.
pub fn own<'a>(
    all: &'a [RemotePullRequest],
    record: &ForgeRecord,
    commits: &[&str],
) -> Option<&'a RemotePullRequest> {
    let is_at_ours = |it: &&RemotePullRequest| commits.contains(&it.head.as_str());
    let known =
        record.pull_request.as_ref().and_then(|known| all.iter().find(|it| it.url == known.url));
    let open = all.iter().filter(is_at_ours).find(|it| it.state == PullRequestState::Open);
    open.or(known).or(all.iter().find(is_at_ours))
}

/// Only the user replaces a closed pull request, and only with new work.
pub fn require_replaceable(ended: &RemotePullRequest, by: Requester, has_all: bool) -> Result<()> {
    if ended.state == PullRequestState::Closed && (has_all || by == Requester::Job) {
        return Err(Error::refused(
            format!("The run's pull request was closed without being merged: {}", ended.url),
            "Reopen it there. With new commits, you can also open a new one yourself.",
        ));
    }
    Ok(())
}

/// Changes only what AutoDev itself last set, so that a person's title, base or "ready" stands.
/// `asked` says that the user has just asked for a draft.
pub fn updated(now: &Contents, wanted: Contents, last: Option<&Written>, asked: bool) -> Contents {
    let is_news = asked || last.map_or(wanted.draft, |last| last.draft != wanted.draft);
    let has_our_title = last.is_some_and(|last| last.title == now.title);
    let has_our_base = last.is_some_and(|last| last.base == now.base);
    Contents {
        title: if has_our_title { wanted.title } else { now.title.clone() },
        base: if has_our_base { wanted.base } else { now.base.clone() },
        draft: if is_news { wanted.draft } else { now.draft },
        body: wanted.body,
    }
}
