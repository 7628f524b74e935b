//! Landing a run's branch. The base gains exactly the run's own change, as it was proved.

mod checkout;
mod journal;
mod stage;

use serde::Serialize;
use ts_rs::TS;

pub use journal::{hold_landings, recover};
pub use stage::{FastForward, Piece, Staged, stage};

use super::change::{Change, Presence};
use super::path::Paths;
use super::replay;
use super::repository::Repository;
use super::state::{GitState, RunBranch};
use crate::model::text::{self, some_of};
use crate::model::{ActionKind, Clearance, Error, ErrorKind, Level, Prospect, Result};
use crate::store::{Store, TreeLock};
use checkout::{Checkout, Merge, Way};

#[derive(Debug, Serialize, TS)]
pub struct Landed {
    pub branch: String,
    pub base: String,
    /// The commit that `base` now ends at.
    pub commit: String,
    /// How many commits were merged, or squashed into one.
    pub commits: u64,
    pub squashed: bool,
    /// The checkout in which `base` is: the project's own, unless the run has a worktree.
    pub folder: String,
    /// Why what landed may not be what was proved, a sentence each.
    pub warnings: Vec<String>,
}

pub struct Order<'a> {
    pub clearance: &'a Clearance,
    /// Of a commit that stands for the whole run.
    pub subject: &'a str,
    pub squash: bool,
    /// Of a squash. Unless given, it lists the run's commits.
    pub body: Option<&'a str>,
    /// Is given the result, as a commit, if its files are not the branch's. It fails to stop the
    /// landing, or gives warnings.
    pub verify: &'a dyn Fn(&Repository, &str) -> Result<Vec<String>>,
}

/// What the base would become.
struct Outcome {
    tree: String,
    /// The branch's commits can be merged as they are, since all that they stand on is in the base.
    plain: bool,
    conflicts: Paths,
}

pub fn land(store: &Store, _lock: &TreeLock, order: &Order) -> Result<Landed> {
    let repository = Repository::open(store)?;
    super::version::require()?;
    let (old, name, _) = branches(store)?;
    if old.landed.is_some() && old.landed != repository.tip(&name)? {
        super::branch::leave_squashed(store, &repository, Some(&name))?;
    }
    let (run, branch, base) = branches(store)?;
    let (tip, base_tip) = tips(&repository, &run, &branch, &base)?;
    let state = store.try_read::<GitState>()?;
    let change = state.change(&repository, &repository.cleared(order.clearance, &tip)?)?;
    let presence = run.presence(&repository, &change, base_tip.as_deref())?;
    if presence == Presence::Present {
        return Err(nothing(&format!("{branch} is already in {base}")));
    }
    require_resolved(&repository, &state, &branch, &change.to)?;

    let checkout = Checkout::of(store, &base, base_tip.as_deref())?;
    checkout.repository.require_finished()?;
    let outcome = outcome(&repository, &change, presence, base_tip.as_deref())?;
    if !outcome.conflicts.is_empty() {
        let files = some_of(&outcome.conflicts);
        let message = format!("{branch} conflicts with {base} in {files}. Nothing was changed.");
        let hint = "Run `autodev sync` to have the team resolve it, then land again.";
        return Err(Error::new(ErrorKind::Conflict, message, hint).action(ActionKind::Sync));
    }
    let forward = match &base_tip {
        Some(base_tip) if outcome.plain => repository.is_ancestor(base_tip, &change.to)?,
        _ => true,
    };
    checkout.require_room(&outcome.tree, order.squash || !forward)?;
    let mut warnings = Vec::new();
    if outcome.tree != repository.tree_of(&change.to)? {
        let parents = Vec::from_iter(base_tip.as_deref());
        let merged = repository.commit_tree(&outcome.tree, &parents, "What would land")?;
        warnings = (order.verify)(&repository, &merged)?;
        checkout.require_room(&outcome.tree, order.squash || !forward)?;
    }
    let commits = change.commits(&repository)?;
    let (onto, subject) = (base_tip.as_deref(), order.subject);
    let (source, way) = if order.squash {
        let listed = || replay::summary(&format!("The commits of {branch}:"), &commits);
        let message = format!("{subject}\n\n{}", order.body.map_or_else(listed, str::to_owned));
        (repository.commit_tree(&outcome.tree, onto.as_slice(), subject)?, Way::Squash(message))
    } else {
        let own = own_commits(&repository, &change, &outcome, onto, subject, repository.signs()?)?;
        (own, Way::Merge(format!("Merge branch '{branch}'")))
    };
    require_unmoved(&repository, &base, onto)?;
    let merge = Merge { source, tree: outcome.tree, way };
    checkout.merge(&merge).map_err(|cause| cause.after(&format!("{branch} was not landed.")))?;

    let mut landed = Landed {
        commit: repository.tip(&base).ok().flatten().unwrap_or_default(),
        commits: commits.len() as u64,
        squashed: order.squash,
        folder: checkout.repository.top.display().to_string(),
        branch,
        base,
        warnings,
    };
    // Git itself shows from now on that the work has landed.
    if let Err(error) =
        note_landing(store, Some(tip), &landed.commit, change.from, landed.describe())
    {
        landed.warnings.push(format!("The landing is not in the run's log. {}", error.message));
    }
    Ok(landed)
}

/// The checks may have taken an hour, and a signature may have waited for the user.
fn require_unmoved(repository: &Repository, base: &str, base_tip: Option<&str>) -> Result<()> {
    if repository.tip(base)?.as_deref() == base_tip {
        return Ok(());
    }
    let message = format!("{base} got a commit in the meantime. Nothing was changed.");
    Err(Error::new(ErrorKind::Busy, message, "Try again."))
}

/// The last commits of the run's branch and of its base.
fn tips(
    repository: &Repository,
    run: &RunBranch,
    branch: &str,
    base: &str,
) -> Result<(String, Option<String>)> {
    let tip = repository.tip(branch)?.or_else(|| run.landed.clone());
    if tip.is_none() && run.start.is_some() {
        let hint = format!("If you renamed it, switch to {base} and merge it by its new name.");
        return Err(Error::not_found(format!("The run's branch, {branch}, is gone."), hint));
    }
    let tip = tip.filter(|tip| run.start.as_ref() != Some(tip));
    let tip = tip.ok_or_else(|| nothing(&format!("{branch} has no commits")))?;
    let base_tip = repository.tip(base)?;
    if base_tip.is_none() && run.start.is_some() {
        let hint = format!("Switch to the branch that you want and run `git merge {branch}`.");
        return Err(Error::not_found(format!("The run's base, {base}, is gone."), hint));
    }
    Ok((tip, base_tip))
}

fn require_resolved(
    repository: &Repository,
    run: &GitState,
    branch: &str,
    tip: &str,
) -> Result<()> {
    let files = super::sync::unresolved(repository, run, tip)?;
    if files.is_empty() {
        return Ok(());
    }
    let message =
        format!("{branch} still has conflict markers in {}. Nothing was changed.", some_of(files));
    let hint = "Let the team resolve them, with `autodev resume`.";
    Err(Error::new(ErrorKind::Conflict, message, hint).action(ActionKind::Resume))
}

fn outcome(
    repository: &Repository,
    change: &Change,
    presence: Presence,
    base_tip: Option<&str>,
) -> Result<Outcome> {
    let Some(base_tip) = base_tip else {
        let tree = repository.tree_of(&change.to)?;
        return Ok(Outcome { tree, plain: true, conflicts: Paths::new() });
    };
    let plain = presence == Presence::Absent && change.stands_on(repository, base_tip)?;
    let merged = match plain {
        true => repository.merge_trees(base_tip, &change.to)?,
        false => change.onto(repository, base_tip)?,
    };
    Ok(Outcome { tree: merged.tree, plain, conflicts: merged.conflicts })
}

/// The last of the commits that are merged: the run's own, or copies of them.
fn own_commits(
    repository: &Repository,
    change: &Change,
    outcome: &Outcome,
    base_tip: Option<&str>,
    subject: &str,
    signs: bool,
) -> Result<String> {
    if outcome.plain && !signs {
        return Ok(change.to.clone());
    }
    let fork = base_tip.map(|base| repository.merge_base(base, &change.to)).transpose()?.flatten();
    // Signed where they stand, the commits keep the very files that were proved.
    if outcome.plain && fork == change.from {
        let tree = repository.tree_of(&change.to)?;
        return change.replay(repository, fork.as_deref(), &tree, subject, signs);
    }
    change.replay(repository, base_tip, &outcome.tree, subject, signs)
}

/// Notes that the base had the run's change, from `from` to `tip`, when it ended at `witness`.
pub fn note_landing(
    store: &Store,
    tip: Option<String>,
    witness: &str,
    from: Option<String>,
    message: String,
) -> Result<()> {
    let locked = store.lock()?;
    locked.update(|run: &mut GitState| {
        if let Some(branch) = &mut run.branch {
            (branch.landed, branch.landed_as) = (tip, Some(witness.to_owned()));
            branch.landed_from = from;
        }
    })?;
    locked.log(Level::Info, "git.landed", message)
}

impl Repository {
    /// The commit of the branch at `tip` that may land or be pushed.
    pub fn cleared(&self, clearance: &Clearance, tip: &str) -> Result<String> {
        let Clearance::Proved { commit, tree } = clearance else { return Ok(tip.to_owned()) };
        if self.tree_of(tip)? != *tree {
            let message = "The branch has changed since it was proved. Nothing was changed.";
            let hint = "Have it proved again with `autodev sync`.";
            return Err(Error::refused(message, hint).action(ActionKind::Sync));
        }
        // Later commits that cancel out change no file, and may still hold what nobody has read.
        let is_on_branch = self.has(commit)? && self.is_ancestor(commit, tip)?;
        Ok(if is_on_branch { commit } else { tip }.to_owned())
    }
}

/// The run's branch, with its name and that of its base.
fn branches(store: &Store) -> Result<(RunBranch, String, String)> {
    let run =
        store.try_read::<GitState>()?.branch.filter(|branch| branch.entered).ok_or_else(|| {
            Error::refused("No run has made a branch here.", "Start one with `autodev run`.")
                .action(ActionKind::Start)
        })?;
    match (run.name.clone(), run.base.clone()) {
        (Some(branch), Some(base)) => Ok((run, branch, base)),
        (Some(branch), None) if run.made => Err(Error::refused(
            "The run began on a detached HEAD, so its branch has no base.",
            format!("Switch to a branch and run `git merge {branch}`."),
        )),
        _ => Err(nothing("git.branch is \"current\", so the run has no branch of its own")),
    }
}

/// Checks out the run's branch, if it has something to land. Gives its name and its base's.
pub fn enter_branch(store: &Store, _lock: &TreeLock) -> Result<(String, String)> {
    let (repository, (_, branch, base)) = (Repository::open(store)?, branches(store)?);
    let (Prospect::Ready | Prospect::BaseMoved, Some(tip)) =
        (prospect(store)?, repository.tip(&branch)?)
    else {
        return Err(nothing(&format!("{base} has all of {branch}")));
    };
    let head = repository.head()?;
    if let Some(from) = &head.commit
        && head.branch.as_ref() != Some(&branch)
    {
        repository.require_free(from, &tip)?;
        repository.git_at_top("switch").args(["-q", "--no-guess", &branch]).run()?;
    }
    Ok((branch, base))
}

/// Whether the base lacks the run's change, and whether landing it would give other files.
pub fn prospect(store: &Store) -> Result<Prospect> {
    let Ok((run, branch, base)) = branches(store) else { return Ok(Prospect::Nothing) };
    let (repository, state) = (Repository::open(store)?, store.try_read::<GitState>()?);
    let Some(tip) = repository.tip(&branch)?.filter(|tip| run.start.as_ref() != Some(tip)) else {
        return Ok(Prospect::Nothing);
    };
    let (change, base) = (state.change(&repository, &tip)?, repository.tip(&base)?);
    Ok(match run.presence(&repository, &change, base.as_deref())? {
        Presence::Present => Prospect::Nothing,
        _ if base.is_some() && base != change.from => Prospect::BaseMoved,
        _ => Prospect::Ready,
    })
}

impl Landed {
    pub fn describe(&self) -> String {
        let how = if self.squashed { "Squashed" } else { "Merged" };
        let commits = text::counted(self.commits, "commit");
        format!("{how} {commits} of {} into {}.", self.branch, self.base)
    }
}

fn nothing(why: &str) -> Error {
    Error::refused(
        format!("There is nothing to land: {why}."),
        "`autodev report` shows what the run did.",
    )
    .action(ActionKind::OpenReport)
}
