//! What `pr` would push and say. Working that out asks no forge.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::body;
use super::stack::{self, Below};
use crate::api::{Project, report};
use crate::forge::record::{Pushed, Record};
use crate::forge::remote::Remotes;
use crate::forge::{Contents, outgoing};
use crate::git::repository::Repository;
use crate::git::state::GitState;
use crate::model::{ActionKind, Error, ErrorKind, PullRequestState, Result, text};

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
    pub base: String,
    pub title: String,
    /// AutoDev's part of the body.
    pub body: String,
    pub draft: bool,
    /// The number of the pull request that would be updated, as far as is known.
    pub updates: Option<u64>,
    pub warnings: Vec<String>,
}

pub(super) struct Plan {
    pub repository: Repository,
    pub remotes: Remotes,
    pub push: Pushed,
    /// The commit that the run's branch started from.
    pub start: Option<String>,
    /// The task whose branch is its base.
    pub below: Option<Below>,
    pub wanted: Contents,
    pub verified: bool,
    pub warnings: Vec<String>,
}

pub fn preview(project: &Project, options: PullRequestOptions) -> Result<PullRequestPreview> {
    let Plan { remotes, push, wanted, warnings, .. } = plan(project, &options)?;
    let known = project.store.read::<Record>().pull_request;
    Ok(PullRequestPreview {
        repository: format!("{}/{}", remotes.address.host, remotes.address.path),
        remote: remotes.source,
        branch: push.remote_branch,
        commit: push.commit,
        base: wanted.base,
        title: wanted.title,
        body: wanted.body,
        draft: wanted.draft,
        updates: known.filter(|it| it.state == PullRequestState::Open).map(|it| it.number),
        warnings,
    })
}

pub(super) fn plan(project: &Project, options: &PullRequestOptions) -> Result<Plan> {
    let store = &project.store;
    let repository = Repository::open(store)?;
    let run = store.try_read::<GitState>()?.branch.filter(|run| run.entered).ok_or_else(|| {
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
    if options.commit.as_ref().is_some_and(|shown| *shown != commit) {
        let message = format!("{branch} has changed since the preview, so nothing was pushed.");
        return Err(Error::new(ErrorKind::Conflict, message, "Look at the preview again."));
    }
    let remotes = Remotes::of(&repository, Some(&base))?;
    let earlier = store.try_read::<Record>()?.pushed.filter(|pushed| pushed.branch == branch);
    let remote_branch = match options.remote_branch.as_deref().map(str::trim) {
        None | Some("") => earlier.map_or_else(|| branch.clone(), |pushed| pushed.remote_branch),
        Some(name) => other_name(project, &repository, name, earlier)?,
    };

    let report = report::report(project, ())?;
    // The branch may have moved while the report was made.
    let verified = report.verified && repository.tip(&branch)?.is_none_or(|tip| tip == commit);
    let (title, body) = body::write(store, &report, verified, &remotes.address);
    let draft = options.draft || !verified || !report.doubts.is_empty();
    let commits = report.changes.iter().flat_map(|changes| &changes.commits);
    let closing = commits.filter(|commit| outgoing::closes_an_issue(&commit.subject));
    let warnings = closing.map(|commit| {
        format!("Merging may close an issue, since a commit says {}.", text::code(&commit.subject))
    });
    // A base has to be in the repository of the pull request, and a fork's branches are not.
    let below = stack::below(store, &repository)?.filter(|_| remotes.fork.is_none());
    let base = match &below {
        Some(below) => below.branch.clone(),
        None => name_on_remote(&repository, &remotes, base)?,
    };
    Ok(Plan {
        wanted: Contents { title, body, base, draft },
        below,
        warnings: warnings.take(5).collect(),
        push: Pushed { branch, remote_branch, commit },
        start: run.start,
        repository,
        remotes,
        verified,
    })
}

/// A local `main` may follow a remote `master`. One such as `wip`, made from `origin/main`, does too.
fn name_on_remote(repository: &Repository, remotes: &Remotes, base: String) -> Result<String> {
    let copy = |remote: &str| repository.resolve(&format!("refs/remotes/{remote}/{base}"));
    let followed = repository.git("config").args(["--get", &format!("branch.{base}.merge")]);
    let followed =
        followed.text_if_any()?.and_then(|it| Some(it.strip_prefix("refs/heads/")?.into()));
    Ok(if copy(&remotes.target)?.is_some() { base } else { followed.unwrap_or(base) })
}

fn other_name(
    project: &Project,
    repository: &Repository,
    name: &str,
    earlier: Option<Pushed>,
) -> Result<String> {
    let valid = repository.git("check-ref-format").arg(format!("refs/heads/{name}")).succeeds()?;
    if !valid || !(name.starts_with("autodev/") || name.starts_with("autodev-")) {
        return Err(Error::invalid(
            format!("{} is no name for a run's branch.", text::code(&text::headline(name, 100))),
            "Give a branch name that starts with `autodev/`.",
        ));
    }
    let known = project.store.try_read::<Record>()?.pull_request;
    let is_open = known.is_some_and(|it| it.state == PullRequestState::Open);
    match earlier.filter(|earlier| is_open && earlier.remote_branch != name) {
        Some(Pushed { remote_branch, .. }) => Err(Error::refused(
            format!("The run has an open pull request from {remote_branch}."),
            "Go on with that name, or close that pull request first.",
        )),
        None => Ok(name.to_owned()),
    }
}
