//! Pushing the run's branch, and opening or updating its one pull request.
//!
//! Each step looks before it acts, so after a kill the next call does only what is left.

use serde::Serialize;
use ts_rs::TS;

use super::plan::{self, Plan, PullRequestOptions};
use super::refresh;
use super::stack::Below;
use crate::api::Project;
use crate::forge::record::{Record, Written};
use crate::forge::{Contents, Forge, Found, outgoing, push};
use crate::git::repository::is_hash;
use crate::model::{Error, ErrorKind, Level, PullRequest, PullRequestState, Result, text};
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
    User,
    /// The machine key `pullRequests`, which pushes only verified work and overrules nobody.
    Job,
}

pub fn publish(project: &Project, options: PullRequestOptions) -> Result<Published> {
    let job = project.store.try_read::<Record>()?.job;
    let published = publish_by(By::User, project, options)?;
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
    let mut plan = plan::plan(project, &options)?;
    if let Some(below) = plan.below.take() {
        // If that one has been merged, its branch is no base any more.
        refresh::refresh(&Project { store: below.store }, ())?;
        plan = plan::plan(project, &options)?;
    }
    if by == By::Job && !plan.verified {
        return Err(Error::refused(
            "The run is not verified.",
            "You can still open a draft yourself.",
        ));
    }
    let forge = plan.remotes.forge();
    // The first call to the forge, so a missing CLI or login is found before anything is pushed.
    let all = forge.find(&plan.push.remote_branch)?;
    let mut record = store.try_read::<Record>()?;
    if record.pushed.as_ref().is_some_and(|pushed| pushed.branch != plan.push.branch) {
        record = Record::default();
    }
    let open = all.iter().find(|it| it.state == PullRequestState::Open);
    if open.is_none() {
        if let Some(merged) = settled(by, store, &*forge, &plan, &all, &record)? {
            let warnings = Vec::new();
            return Ok(Published {
                pull_request: merged,
                outcome: PublishedAs::Unchanged,
                warnings,
            });
        }
        record.written = None;
        plan.below.as_ref().map_or(Ok(()), require_pushed)?;
    }
    let asked_for_draft = options.draft
        || by == By::Job && record.written.as_ref().is_some_and(|it| it.asked_for_draft);
    plan.wanted.draft |= asked_for_draft;
    let Contents { title, body, base, draft } = plan.wanted.clone();
    let written = Written { title, base, draft, asked_for_draft, lines: outgoing::lines_of(&body) };

    let pushed = push_branch(&mut plan, open)?;
    // Until the forge has answered, the body may hold the old lines or the new.
    let mut either = record.written.clone().or_else(|| open.is_none().then(|| written.clone()));
    either.iter_mut().for_each(|either| either.lines.extend(written.lines.iter().cloned()));
    refresh::remember(store, &plan.push, |record| {
        record.pull_request.take_if(|_| open.is_none());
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
    found.head.clone_from(&plan.push.commit);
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

fn require_pushed(Below { id, store, .. }: &Below) -> Result<()> {
    let Record { pushed: None, job, .. } = store.try_read()? else { return Ok(()) };
    Err(Error::new(
        if job.is_some() { ErrorKind::Busy } else { ErrorKind::Refused },
        format!("This task comes after {id}, whose branch has not been pushed."),
        "Open that task's pull request first.",
    ))
}

/// With none open: the pull request that merged this very work, or a refusal if one was closed.
fn settled(
    by: By,
    store: &Store,
    forge: &dyn Forge,
    plan: &Plan,
    all: &[Found],
    record: &Record,
) -> Result<Option<PullRequest>> {
    // An older one from a branch of the same name is somebody else's work.
    let is_known =
        |found: &Found| record.pull_request.as_ref().is_some_and(|it| it.url == found.url);
    let Some(found) = all.iter().find(|it| is_known(it) || it.head == plan.push.commit) else {
        return Ok(None);
    };
    let was_pushed = record.pushed.as_ref().is_some_and(|pushed| pushed.commit == plan.push.commit);
    let has_it_all = was_pushed || found.head == plan.push.commit;
    let pushed = record.pushed.as_ref().filter(|_| !has_it_all).unwrap_or(&plan.push);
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

/// Pushes once it is clear that a pull request can follow, and says whether there was anything to push.
fn push_branch(plan: &mut Plan, open: Option<&Found>) -> Result<bool> {
    let Plan { repository, remotes, push, start, wanted, warnings, .. } = plan;
    let base = open.map_or(&wanted.base, |found| &found.says.base);
    let holds = |tip: &str, commit: &str| -> Result<Option<bool>> {
        let known = is_hash(tip) && repository.resolve(&format!("{tip}^{{commit}}"))?.is_some();
        known.then(|| repository.is_ancestor(commit, tip)).transpose()
    };
    match push::remote_tip(repository, remotes, &remotes.target, base)? {
        None => {
            return Err(Error::refused(
                format!(
                    "The remote `{}` has no branch {base}, so nothing was pushed.",
                    remotes.target
                ),
                format!("Push {base} first: the pull request is to be merged into it."),
            ));
        }
        Some(tip) if open.is_none() && holds(&tip, &push.commit)? == Some(true) => {
            return Err(Error::refused(
                format!("{base} on `{}` already has all of this work.", remotes.target),
                "There is nothing to open a pull request for.",
            ));
        }
        Some(tip) => {
            if let Some(start) =
                start.as_deref().filter(|it| matches!(holds(&tip, it), Ok(Some(false))))
            {
                let count =
                    repository.git("rev-list").args(["--count", &format!("{tip}..{start}")]);
                let commits = text::counted(count.text()?.parse::<u64>().unwrap_or(0), "commit");
                warnings.push(format!(
                    "It also holds {commits} from before the run, which {base} on the remote lacks."
                ));
            }
        }
    }
    let there = push::remote_tip(repository, remotes, &remotes.source, &push.remote_branch)?;
    if there.as_ref() == Some(&push.commit) {
        return Ok(false);
    }
    push::push(remotes, &push.commit, &push.remote_branch).map(|()| true)
}

fn create(forge: &dyn Forge, plan: &Plan) -> Result<(Found, PublishedAs)> {
    let branch = &plan.push.remote_branch;
    let body = outgoing::with_part("", &plan.wanted.body, None);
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
