//! What `pr` would push and say. Working that out takes git, and asks no forge.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::body::Body;
use super::publish::By;
use super::stack::{self, Previewed};
use crate::api::Project;
use crate::checkpoint::deferred;
use crate::forge::commits::{Earlier, Ground, Outgoing};
use crate::forge::push::{self, Branches};
use crate::forge::record::{Pushed, Record};
use crate::forge::remote::Remotes;
use crate::forge::{Contents, Found, outgoing, template};
use crate::git::change::{Change, Presence};
use crate::git::repository::Repository;
use crate::git::state::GitState;
use crate::model::{
    ActionKind, Clearance, Error, ErrorKind, PullRequestState, Result, Standing, Verdict, issue,
    text,
};
use crate::store::Store;
use crate::{config, report};

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct PullRequestOptions {
    /// Make it a draft, even if the run is verified with no doubts.
    #[ts(as = "Option<bool>", optional)]
    pub draft: bool,
    /// The branch's name on the remote, for when somebody else's has the run's.
    pub remote_branch: Option<String>,
    /// The commit that the user was shown. If the branch has moved on, nothing is pushed.
    pub commit: Option<String>,
}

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
    pub base: String,
    pub title: String,
    /// AutoDev's part of the body.
    pub body: String,
    /// The repository's template, which follows that in a new pull request.
    pub template: Option<String>,
    pub draft: bool,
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

/// A run's work, cleared to be pushed.
pub(super) struct Work {
    pub repository: Repository,
    pub remotes: Remotes,
    pub state: GitState,
    pub branch: String,
    pub base: String,
    pub verdict: Verdict,
    pub clearance: Clearance,
    pub change: Change,
    /// The number of a private issue that it is about.
    pub private_issue: Option<u64>,
}

pub(super) struct Plan {
    pub push: Pushed,
    /// The latest push that has arrived, and whether this one would add to it.
    pub last_push: Option<Pushed>,
    pub is_news: bool,
    pub commits: Vec<PushedCommit>,
    pub wanted: Contents,
    pub template: Option<String>,
    /// Its base is the branch of another task.
    pub is_stacked: bool,
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy)]
pub(super) enum Purpose<'a> {
    Preview(&'a Previewed),
    /// With the pull request that is open, if one is.
    Push(Option<&'a Found>),
}

pub fn preview(project: &Project, options: PullRequestOptions) -> Result<PullRequestPreview> {
    preview_by(By::Name, &project.store, &options, &mut Previewed::new())
}

pub(super) fn preview_by(
    by: By,
    store: &Store,
    options: &PullRequestOptions,
    previewed: &mut Previewed,
) -> Result<PullRequestPreview> {
    let work = work(by, store, options)?;
    let record = record_of(store, &work)?;
    let Plan { push, commits, wanted, template, warnings, .. } =
        plan(store, &work, options, Purpose::Preview(previewed))?;
    previewed.extend(store.task().map(|task| (task.id.clone(), push.clone())));
    let open = record.pull_request.filter(|it| it.state == PullRequestState::Open);
    let Work { remotes, change, .. } = work;
    Ok(PullRequestPreview {
        repository: format!("{}/{}", remotes.address.host, remotes.address.path),
        remote: remotes.source,
        branch: push.remote_branch,
        commit: change.to,
        commits,
        base: wanted.base,
        title: wanted.title,
        body: wanted.body,
        template: if open.is_none() { template } else { None },
        draft: wanted.draft,
        updates: open.map(|it| it.number),
        warnings,
    })
}

/// What is stored of an earlier branch of the run says nothing of this one.
pub(super) fn record_of(store: &Store, work: &Work) -> Result<Record> {
    let record = store.try_read::<Record>()?;
    if record.pushed.as_ref().is_some_and(|pushed| pushed.branch != work.branch) {
        return Ok(Record { pushing: record.pushing, ..Record::default() });
    }
    Ok(record)
}

pub(super) fn work(by: By, store: &Store, options: &PullRequestOptions) -> Result<Work> {
    // What cannot be committed yet is a matter for the verdict.
    let _ = deferred::catch_up(store, None);
    let repository = Repository::open(store)?;
    let state = store.try_read::<GitState>()?;
    let run = state.branch.clone().filter(|run| run.entered).ok_or_else(|| {
        Error::refused("No run has made a branch here.", "Start one with `autodev run`.")
            .action(ActionKind::Start)
    })?;
    let branch = run.name.clone().filter(|_| run.made).ok_or_else(|| {
        Error::refused(
            "git.branch is \"current\", so the run has no branch of its own, and AutoDev pushes no other.",
            "Push your branch yourself, or set git.branch to \"new\" for the next run.",
        )
    })?;
    let base = run.base.clone().ok_or_else(|| {
        Error::refused(
            "The run began on a detached HEAD, so its branch has no base.",
            format!("Push {branch} yourself, and choose its base on the forge."),
        )
    })?;
    let commit = repository.tip(&branch)?.or_else(|| run.landed.clone());
    let commit = commit.filter(|tip| run.start.as_ref() != Some(tip)).ok_or_else(|| {
        Error::refused(
            format!("There is nothing to push: {branch} has no commits, or is gone."),
            "`autodev report` shows what the run did.",
        )
        .action(ActionKind::OpenReport)
    })?;
    let verdict = report::verdict::of(store)?;
    if by != By::Name && !verdict.is_verified() {
        let why = match verdict.standing {
            Standing::Unproved(why) => why.sentence(),
            _ => "The project has no checks and no auditor.",
        };
        let command = store.task().map_or("pr".into(), |task| format!("task pr {}", task.id));
        return Err(Error::refused(
            format!("This work is not verified. {why}"),
            format!("You can still open a draft, with `autodev {command}`."),
        ));
    }
    let clearance = verdict.clearance(by == By::Name)?;
    let commit = repository.cleared(&clearance, &commit)?;
    if options.commit.as_ref().is_some_and(|shown| *shown != commit) {
        let message = format!("{branch} has changed since the preview, so nothing was pushed.");
        return Err(Error::new(ErrorKind::Conflict, message, "Look at the preview again."));
    }
    let remotes = Remotes::of(&repository, Some(&base))?;
    let change = state.change(&repository, &commit)?;
    let issues = issue::read_back(&config::setup(store).goal).0;
    let private_issue = issues.iter().find(|issue| issue.private).map(|issue| issue.number);
    Ok(Work { repository, remotes, state, branch, base, verdict, clearance, change, private_issue })
}

pub(super) fn plan(
    store: &Store,
    work: &Work,
    options: &PullRequestOptions,
    purpose: Purpose,
) -> Result<Plan> {
    let Work { repository, remotes, state, .. } = work;
    let (record, mut warnings) = (record_of(store, work)?, Vec::new());
    let remote_branch = remote_branch(work, &record, options)?;
    let (for_preview, previewed, open) = match purpose {
        Purpose::Preview(previewed) => (true, previewed, None),
        Purpose::Push(open) => (false, &Previewed::new(), open),
    };
    let (upstream, own) = match Branches::list(remotes) {
        Err(error) if for_preview => {
            let seen = Branches::last_seen(repository, &remotes.target)?;
            seen.tip(repository, &seen.name_of(repository, &work.base)?)?.ok_or(error)?;
            warnings
                .push("The remote cannot be asked now, so this goes by your last fetch.".into());
            (seen, Branches::last_seen(repository, &remotes.source)?)
        }
        listed => listed?,
    };
    let mut base = upstream.name_of(repository, &work.base)?;
    // When a base is merged and deleted, the forge gives its pull requests another.
    if let (None, Some(open)) = (upstream.tip(repository, &base)?, open) {
        base.clone_from(&open.says.base);
    }
    let base_tip = upstream.tip(repository, &base)?.ok_or_else(|| {
        Error::refused(
            format!("The remote `{}` has no branch {base}, so nothing was pushed.", remotes.target),
            format!("Push {base} first: the pull request is to be merged into it."),
        )
    })?;
    let mut ground = Ground { base: base.clone(), base_tip, ..Ground::default() };
    let parent = stack::add_parents(store, repository, &work.change, &own, previewed, &mut ground)?;
    // A base has to be in the repository of the pull request, and a fork's branches are not.
    let parent = if remotes.fork.is_none() { parent } else { None };
    let landed = state.branch.as_ref().and_then(|branch| branch.landed.as_ref());
    let mut change = work.change.clone();
    ground.trim(repository, &mut change, landed)?;
    if open.is_none() && change.presence(repository, &ground.base_tip, None)? == Presence::Present {
        return Err(Error::refused(
            format!("{base} on `{}` already has all of this work.", remotes.target),
            "There is nothing to open a pull request for.",
        ));
    }
    let lost_ground = ground.require_pushed(repository, &change, &work.base)?;

    let body = Body::of(store, work);
    let (title, private) = (body.title(), work.private_issue.is_some());
    let outgoing = Outgoing {
        repository,
        change: &change,
        ground: &ground,
        subject: &title,
        private,
        for_preview,
    };
    let there = own.tip(repository, &remote_branch)?;
    let last = there.as_ref().map(|tip| last_push(repository, &record, &remote_branch, tip));
    let last = last.transpose()?.flatten();
    let commit = match &there {
        None => outgoing.commit(None)?,
        Some(there) => match (earlier(work, &outgoing, last, there)?, last) {
            (Some(earlier), _) => outgoing.commit(Some(&earlier))?,
            (None, Some(last))
                if last.original() == change.to
                    && repository.is_ancestor(&last.commit, there)? =>
            {
                warnings.push(format!("{remote_branch} on the remote also has commits by others, which were not proved."));
                last.commit.clone()
            }
            (None, _) if for_preview => {
                warnings.push(push::not_ours(&remotes.source).message);
                outgoing.commit(None)?
            }
            (None, _) => return Err(push::not_ours(&remotes.source)),
        },
    };
    let is_copy = commit != change.to;
    let gained = outgoing.gained(&commit, there.as_ref())?.into_iter();
    let commits =
        gained.map(|(id, subject)| PushedCommit { id: (!is_copy).then_some(id), subject });
    let commits: Vec<PushedCommit> = commits.collect();

    let closing = commits.iter().filter(|commit| outgoing::closes_an_issue(&commit.subject));
    warnings.extend(closing.take(5).map(|commit| {
        format!("Merging may close an issue, since a commit says {}.", text::code(&commit.subject))
    }));
    if let leftovers @ 1.. = outgoing.leftovers(&commit)? {
        warnings.push(format!(
            "Since no push is forced, its history keeps {} that it was first built on. Merge it as a squash to leave that out.",
            text::counted(leftovers, "commit")
        ));
    }
    if let Some(number) = work.private_issue {
        warnings.push(format!(
            "Issue {number} is private, so no goal, summary or commit message is sent. The code itself is, to all who can read the repository."
        ));
    }
    let caveat = if lost_ground {
        warnings.push(format!(
            "It is a draft, since it was proved with work that {base} no longer has. A sync proves it again."
        ));
        Some("The proof was made together with work that the base no longer has.")
    } else if repository.tree_of(&commit)? != repository.tree_of(&change.to)? {
        Some("The change was proved on another commit of its base, and carried over to this one.")
    } else {
        None
    };
    let verdict = &work.verdict;
    let draft =
        options.draft || !verdict.is_verified() || !verdict.doubts.is_empty() || lost_ground;
    let body = body.text(&change.commits(repository)?, is_copy, caveat);
    let copy_of = is_copy.then(|| change.to.clone());
    Ok(Plan {
        last_push: last.cloned(),
        is_news: !there.map_or(Ok(false), |there| repository.is_ancestor(&commit, &there))?,
        is_stacked: parent.is_some(),
        template: template::read(repository, remotes, &ground.base_tip)?,
        wanted: Contents { title, body, base: parent.unwrap_or(base), draft },
        push: Pushed { branch: work.branch.clone(), remote_branch, commit, copy_of },
        commits,
        warnings,
    })
}

/// The latest push that is known to have gone to `branch`, which ends at `tip`.
fn last_push<'a>(
    repository: &Repository,
    record: &'a Record,
    branch: &str,
    tip: &str,
) -> Result<Option<&'a Pushed>> {
    for (pushed, has_arrived) in [(&record.pushing, false), (&record.pushed, true)] {
        if let Some(pushed) = pushed
            && pushed.remote_branch == branch
            && repository.has(&pushed.commit)?
            && (has_arrived || repository.is_ancestor(&pushed.commit, tip)?)
        {
            return Ok(Some(pushed));
        }
    }
    Ok(None)
}

/// The remote branch at `tip`, unless it has a change of somebody else's. A merge of the base or a
/// rebase, as the forge's buttons make them, is no such change.
fn earlier(
    work: &Work,
    outgoing: &Outgoing,
    last: Option<&Pushed>,
    tip: &str,
) -> Result<Option<Earlier>> {
    let (repository, change) = (&work.repository, outgoing.change);
    let with = |change| Ok(Some(Earlier { commit: tip.to_owned(), change }));
    let sent = match last.map(Pushed::original) {
        Some(original) if original == change.to => Some(change.clone()),
        Some(original) if repository.has(original)? => {
            Some(work.state.change(repository, original)?)
        }
        _ => None,
    };
    for own in last.iter().map(|last| &last.commit).chain([&change.to]) {
        if repository.is_ancestor(tip, own)? {
            return with(sent);
        }
    }
    for change in sent.into_iter().chain([change.clone()]) {
        if outgoing.holds_only(tip, &change)? {
            return with(Some(change));
        }
    }
    Ok(None)
}

pub(super) fn remote_branch(
    work: &Work,
    record: &Record,
    options: &PullRequestOptions,
) -> Result<String> {
    let (repository, earlier) = (&work.repository, record.pushed.as_ref());
    let name = options.remote_branch.as_deref().unwrap_or_default().trim();
    if name.is_empty() {
        // A task's branch is named after its issue's title.
        let usual =
            work.private_issue.map_or(work.branch.clone(), |it| format!("autodev/issue-{it}"));
        return Ok(earlier.map_or(usual, |earlier| earlier.remote_branch.clone()));
    }
    let valid = repository.git("check-ref-format").arg(format!("refs/heads/{name}")).succeeds()?;
    if !valid || !(name.starts_with("autodev/") || name.starts_with("autodev-")) {
        return Err(Error::invalid(
            format!("{} is no name for a run's branch.", text::code(&text::headline(name, 100))),
            "Give a branch name that starts with `autodev/`.",
        ));
    }
    let is_open = record.pull_request.as_ref().is_some_and(|it| it.state == PullRequestState::Open);
    match earlier.filter(|earlier| is_open && earlier.remote_branch != name) {
        Some(Pushed { remote_branch, .. }) => Err(Error::refused(
            format!("The run has an open pull request from {remote_branch}."),
            "Go on with that name, or close that pull request first.",
        )),
        None => Ok(name.to_owned()),
    }
}
