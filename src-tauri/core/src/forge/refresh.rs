//! Learning from the forge where the run's pull request stands, and storing it for the report.

use super::push::Branches;
use super::remote::Remotes;
use super::{Forge, ForgeLock};
use crate::backlog::{appraisal, worktree};
use crate::git::change::Presence;
use crate::git::repository::Repository;
use crate::git::state::GitState;
use crate::model::forge::{ForgeRecord, Pushed, RemotePullRequest};
use crate::model::{Ci, Level, PullRequest, PullRequestState, Result};
use crate::rules::forge::publish::own;
use crate::store::{Store, TaskStore};
use crate::sys::clock;

/// Asks the forge. A run that has pushed nothing has no pull request, and asks nobody.
pub fn refresh(store: &Store) -> Result<Option<PullRequest>> {
    if store.try_read::<ForgeRecord>()?.pushed.is_none() {
        return Ok(None);
    }
    let lock = ForgeLock::take(store)?;
    let pull_request = fetch(&lock, &*forge_of(store)?)?.map(|(_, stored)| stored);
    if let Some(task) = TaskStore::of(store)
        && store.read::<ForgeRecord>().is_merged()
    {
        // A worktree that cannot be removed now is removed when the backlog next starts.
        let project = &task.project();
        let _ = appraisal::current(project).and_then(|_| worktree::tidy(project, &task.id));
    }
    Ok(pull_request)
}

pub(super) fn forge_of(store: &Store) -> Result<Box<dyn Forge>> {
    let base = store.try_read::<GitState>()?.branch.and_then(|run| run.base);
    Ok(Remotes::of(&Repository::open(store)?, base.as_deref())?.forge())
}

/// The run's pull request, as the forge has it and as it is now stored.
pub(super) fn fetch(
    lock: &ForgeLock,
    forge: &dyn Forge,
) -> Result<Option<(RemotePullRequest, PullRequest)>> {
    let record = lock.store.try_read::<ForgeRecord>()?;
    let Some(pushed) = &record.pushed else { return Ok(None) };
    let all = forge.find(&pushed.remote_branch)?;
    let Some(found) = own(&all, &record, &[&pushed.commit]) else { return Ok(None) };
    Ok(Some((found.clone(), learn(lock.store, forge, pushed, found)?)))
}

pub(super) fn summary(of: &RemotePullRequest, ci: Ci) -> PullRequest {
    let RemotePullRequest { number, url, state, says, .. } = of.clone();
    let (draft, base, checked_at) = (says.draft, says.base, clock::now());
    PullRequest { number, url, state, draft, ci, base, checked_at }
}

/// Stores what the forge says of `found`. If it is merged and the base has the work, that has landed.
pub(super) fn learn(
    store: &Store,
    forge: &dyn Forge,
    pushed: &Pushed,
    found: &RemotePullRequest,
) -> Result<PullRequest> {
    let record = store.try_read::<ForgeRecord>()?;
    let known = record.pull_request.filter(|known| known.url == found.url);
    let ci = match found.state {
        // A token may have no right to see checks, and the rest is worth having without them.
        PullRequestState::Open => forge.checks(found).map_or(Ci::Unknown, |checks| {
            checks.iter().map(|check| check.result).max().unwrap_or(Ci::None)
        }),
        _ => known.as_ref().map_or(Ci::Unknown, |known| known.ci),
    };
    let (pull_request, mut short_of_base) = (summary(found, ci), false);
    if found.state == PullRequestState::Merged {
        let is_news = known.is_none_or(|it| it.state != found.state);
        if is_news || record.short_of_base {
            short_of_base = !count_as_landed(store, pushed, found)?;
        }
        if is_news {
            let message = format!("{} was merged into {}.", found.url, found.says.base);
            store.note(Level::Info, "pr.merged", message);
        }
    }
    remember(store, pushed, |record| {
        (record.pull_request, record.short_of_base) = (Some(pull_request.clone()), short_of_base);
        record.pushed.get_or_insert_with(|| pushed.clone());
    })?;
    Ok(pull_request)
}

/// Says whether the merge, or a later one, has brought the work to the base on the remote.
fn count_as_landed(store: &Store, pushed: &Pushed, merged: &RemotePullRequest) -> Result<bool> {
    let repository = Repository::open(store)?;
    if !is_in_base(&repository, &store.try_read()?, pushed, merged)? {
        return Ok(false);
    }
    let mut commit = pushed.original().to_owned();
    // Later commits count if the user pushed them by hand, or if they cancel out.
    if let Some(tip) = repository.tip(&pushed.branch)?
        && (repository.is_known_ancestor(&tip, &merged.head)?
            || repository.tree_of(&commit).ok() == Some(repository.tree_of(&tip)?))
    {
        commit = tip;
    }
    store.lock()?.update(|git: &mut GitState| {
        let own = git.branch.iter_mut().filter(|run| run.name.as_ref() == Some(&pushed.branch));
        own.for_each(|run| (run.landed, run.landed_as) = (Some(commit.clone()), None));
    })?;
    Ok(true)
}

fn is_in_base(
    repository: &Repository,
    run: &GitState,
    pushed: &Pushed,
    merged: &RemotePullRequest,
) -> Result<bool> {
    let Some(base) = run.branch.as_ref().and_then(|it| it.base.as_ref()) else { return Ok(false) };
    if merged.says.base == *base && merged.head == pushed.commit {
        return Ok(true);
    }
    // It went into another branch, or with more commits or fewer than were pushed.
    let (upstream, _) = Branches::list(&Remotes::of(repository, Some(base))?)?;
    let base = upstream.name_of(repository, base)?;
    let went_in = merged.says.base == base && upstream.fetch(repository, &merged.head).is_ok();
    if went_in && repository.is_known_ancestor(&pushed.commit, &merged.head)? {
        return Ok(true);
    }
    let (tip, original) = (upstream.tip(repository, &base)?, pushed.original());
    let (Some(tip), true) = (tip, repository.has(original)?) else { return Ok(false) };
    Ok(run.change(repository, original)?.presence(repository, &tip, None)? == Presence::Present)
}

/// Changes the record, unless `new-run` has put the run away while the forge was being asked.
pub(super) fn remember(
    store: &Store,
    pushed: &Pushed,
    change: impl FnOnce(&mut ForgeRecord),
) -> Result<()> {
    let locked = store.lock()?;
    let branch = locked.try_read::<GitState>()?.branch.and_then(|run| run.name);
    let recorded = locked.try_read::<ForgeRecord>()?.pushed.map(|earlier| earlier.branch);
    let is_this_runs = [branch, recorded].contains(&Some(pushed.branch.clone()));
    if is_this_runs { locked.update(change) } else { Ok(()) }
}
