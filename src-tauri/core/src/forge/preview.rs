//! What `pr` would push and say. Working that out takes git, and asks no forge.

use serde::Serialize;
use ts_rs::TS;

use super::body::Body;
use super::commits::{Ground, Outgoing};
use super::push::{self, Branches};
use super::stack::{self, Previewed};
use super::work::{ClearedWork, PullRequestOptions};
use super::{outgoing, template};
use crate::git::change::Presence;
use crate::git::state::GitState;
use crate::model::forge::{Contents, Pushed};
use crate::model::{Error, Result, text};
use crate::rules::forge::publish::{self, Requester};
use crate::store::{Store, TaskStore};

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PullRequestPreview {
    /// Its host and path.
    pub repository: String,
    /// The remote that is pushed to, and the branch's name there.
    pub remote: String,
    pub branch: String,
    pub commit: String,
    /// All that the remote would gain, oldest first.
    pub commits: Vec<PushedCommit>,
    /// Of the body, it has AutoDev's part.
    #[serde(flatten)]
    pub contents: Contents,
    /// The repository's template, which follows that in a new pull request.
    pub template: Option<String>,
    /// The number of the pull request that would be updated, as far as is known.
    pub updates: Option<u64>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Serialize, TS)]
pub struct PushedCommit {
    /// `None` for a copy, which is made only when it is pushed.
    pub id: Option<String>,
    pub subject: String,
}

pub(super) struct PreparedPush {
    pub preview: PullRequestPreview,
    pub next: Pushed,
    /// The latest push that has arrived, and whether `next` adds to it.
    pub last: Option<Pushed>,
    pub is_news: bool,
    /// Its base is the branch of another task.
    pub is_stacked: bool,
}

pub fn preview(
    store: &Store,
    by: Requester,
    options: PullRequestOptions,
    previewed: &mut Previewed,
) -> Result<PullRequestPreview> {
    let prepared = prepare(&ClearedWork::of(store, by, options)?, Some(previewed))?;
    previewed.extend(TaskStore::of(store).map(|task| (task.id, prepared.next)));
    Ok(prepared.preview)
}

/// With `previewed` it is only for showing.
pub(super) fn prepare(work: &ClearedWork, previewed: Option<&Previewed>) -> Result<PreparedPush> {
    let ClearedWork { repository, remotes, record, .. } = work;
    let (branch, for_preview, mut warnings) =
        (work.remote_branch()?, previewed.is_some(), Vec::new());
    let (upstream, own) = match Branches::list(remotes) {
        Err(error) if for_preview => {
            let seen = Branches::last_seen(repository, &remotes.target)?;
            seen.tip(repository, &seen.name_of(repository, &work.base)?)?.ok_or(error)?;
            warnings.push("The remote cannot be asked, so this goes by your last fetch.".into());
            (seen, Branches::last_seen(repository, &remotes.source)?)
        }
        listed => listed?,
    };
    let mut ground = base_of(work, &upstream)?;
    let parent = stack::add_parents(work, &own, previewed, &mut ground)?;
    // A base has to be in the repository of the pull request, and a fork's branches are not.
    let parent = if remotes.fork.is_none() { parent } else { None };
    let (state, base) = (work.store.try_read::<GitState>()?, &ground.base);
    let change = &ground.trimmed(&work.change, &state)?;
    let updates = record.open().map(|open| open.number);
    if updates.is_none()
        && change.presence(repository, &ground.base_tip, None)? == Presence::Present
    {
        let message = format!("{base} on `{}` already has all of this work.", remotes.target);
        return Err(Error::refused(message, "There is nothing to open a pull request for."));
    }
    let lost_ground = ground.require_pushed(change, &work.base)?;

    let body = Body::of(work);
    let (title, private) = (body.title(), work.private_issue().is_some());
    let outgoing = Outgoing { change, ground: &ground, subject: &title, private, for_preview };
    let there = own.tip(repository, &branch)?;
    let last = there.as_ref().map_or(Ok(None), |tip| last_push(work, &branch, tip))?;
    let commit = match (outgoing.commit_after(there.as_deref(), last, &state)?, last, &there) {
        (Some(commit), ..) => commit,
        (None, Some(last), Some(tip))
            if last.original() == change.to && repository.is_ancestor(&last.commit, tip)? =>
        {
            warnings.push(format!("{branch} also has commits by others, which were not proved."));
            last.commit.clone()
        }
        _ if for_preview => {
            warnings.push(push::not_ours(&remotes.source).message);
            outgoing.commit(None, None)?
        }
        _ => return Err(push::not_ours(&remotes.source)),
    };
    let copy_of = (commit != change.to).then(|| change.to.clone());
    let mut commits = Vec::new();
    for (id, subject) in ground.lacks(&[&commit], there.as_ref())? {
        if outgoing::closes_an_issue(&subject) && warnings.len() < 5 {
            let subject = text::code(&subject);
            warnings.push(format!("Merging may close an issue, since a commit says {subject}."));
        }
        commits.push(PushedCommit { id: copy_of.is_none().then_some(id), subject });
    }
    if let leftovers @ 1.. = outgoing.leftovers(&commit)? {
        let leftovers = text::counted(leftovers, "commit");
        warnings.push(format!("Since no push is forced, its history keeps {leftovers} that it was first built on. Merge it as a squash to leave that out."));
    }
    if let Some(number) = work.private_issue() {
        warnings.push(format!("Issue {number} is private, so no goal, summary or commit message is sent. The code itself is, to all who can read the repository."));
    }
    let caveat = if lost_ground {
        warnings.push(format!("It is a draft, since it was proved with work that {base} no longer has. A sync proves it again."));
        Some("The proof was made together with work that the base no longer has.")
    } else if repository.tree_of(&commit)? != repository.tree_of(&change.to)? {
        Some("The change was proved on another commit of its base, and carried over to this one.")
    } else {
        None
    };
    let is_stacked = parent.is_some();
    let template = if updates.is_none() {
        template::read(repository, remotes, &ground.base_tip)?
    } else {
        None
    };
    let preview = PullRequestPreview {
        repository: format!("{}/{}", remotes.address.host, remotes.address.path),
        remote: remotes.source.clone(),
        branch: branch.clone(),
        commit: change.to.clone(),
        commits,
        contents: Contents {
            body: body.text(&change.commits(repository)?, copy_of.is_some(), caveat),
            base: parent.unwrap_or_else(|| base.clone()),
            draft: publish::is_draft(&work.verdict, work.options.draft, lost_ground),
            title,
        },
        template,
        updates,
        warnings,
    };
    let is_news = !there.map_or(Ok(false), |tip| repository.is_ancestor(&commit, &tip))?;
    let next = Pushed { branch: work.branch.clone(), remote_branch: branch, commit, copy_of };
    Ok(PreparedPush { preview, next, last: last.cloned(), is_news, is_stacked })
}

fn base_of<'a>(work: &'a ClearedWork, upstream: &Branches) -> Result<Ground<'a>> {
    let ClearedWork { repository, remotes, record, .. } = work;
    let name = upstream.name_of(repository, &work.base)?;
    // When a base is merged and deleted, the forge gives its pull requests another.
    for base in [&name].into_iter().chain(record.open().map(|open| &open.base)).cloned() {
        if let Some(base_tip) = upstream.tip(repository, &base)? {
            return Ok(Ground { repository, base, base_tip, parents: vec![], needs_base: false });
        }
    }
    Err(Error::refused(
        format!("The remote `{}` has no branch {name}, so nothing was pushed.", remotes.target),
        format!("Push {name} first: the pull request is to be merged into it."),
    ))
}

/// The latest push that is known to have gone to `branch`, which ends at `tip`.
fn last_push<'a>(work: &'a ClearedWork, branch: &str, tip: &str) -> Result<Option<&'a Pushed>> {
    for (pushed, has_arrived) in [(&work.record.pushing, false), (&work.record.pushed, true)] {
        if let Some(pushed) = pushed
            && pushed.remote_branch == branch
            && work.repository.has(&pushed.commit)?
            && (has_arrived || work.repository.is_ancestor(&pushed.commit, tip)?)
        {
            return Ok(Some(pushed));
        }
    }
    Ok(None)
}
