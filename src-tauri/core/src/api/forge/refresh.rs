//! Learning from the forge where the run's pull request stands, and storing it for the report.

use crate::api::Project;
use crate::backlog::{appraisal, worktree};
use crate::forge::push::Branches;
use crate::forge::record::{Pushed, Record};
use crate::forge::remote::Remotes;
use crate::forge::{self, Forge, Found};
use crate::git::change::Presence;
use crate::git::repository::Repository;
use crate::git::state::GitState;
use crate::model::{Ci, Level, PullRequest, PullRequestState, Result};
use crate::store::Store;
use crate::sys::clock;

/// Asks the forge. A run that has pushed nothing has no pull request, and asks nobody.
pub fn refresh(project: &Project, (): ()) -> Result<Option<PullRequest>> {
    let store = &project.store;
    if store.try_read::<Record>()?.pushed.is_none() {
        return Ok(None);
    }
    let _alone = super::lock(store)?;
    let pull_request = fetch(store)?.map(|(.., pull_request)| pull_request);
    if let Some(task) = store.task().filter(|_| store.read::<Record>().is_merged()) {
        // A worktree that cannot be removed now is removed when the backlog next starts.
        let _ = appraisal::current(store).and_then(|_| worktree::tidy(store, &task.id));
    }
    Ok(pull_request)
}

type Fetched = (Box<dyn Forge>, Found, PullRequest);

/// Like [`refresh`], for a caller that has the lock and more to ask.
pub(super) fn fetch(store: &Store) -> Result<Option<Fetched>> {
    let Record { pushed: Some(pushed), pull_request: known, .. } = store.try_read()? else {
        return Ok(None);
    };
    let base = store.try_read::<GitState>()?.branch.and_then(|run| run.base);
    let forge = Remotes::of(&Repository::open(store)?, base.as_deref())?.forge();
    let all = forge.find(&pushed.remote_branch)?;
    let open = all.iter().find(|it| it.state == PullRequestState::Open && it.head == pushed.commit);
    let by_url = all.iter().find(|it| known.as_ref().is_some_and(|known| known.url == it.url));
    let Some(found) = open.or(by_url).or(all.iter().find(|it| it.head == pushed.commit)) else {
        return Ok(None);
    };
    let pull_request = learn(store, &*forge, &pushed, found)?;
    Ok(Some((forge, found.clone(), pull_request)))
}

/// Stores what the forge says of `found`. If it is merged and the base has the work, that has landed.
pub(super) fn learn(
    store: &Store,
    forge: &dyn Forge,
    pushed: &Pushed,
    found: &Found,
) -> Result<PullRequest> {
    let record = store.try_read::<Record>()?;
    let known = record.pull_request.filter(|known| known.url == found.url);
    let ci = match found.state {
        // A token may have no right to see checks, and the rest is worth having without them.
        PullRequestState::Open => forge.checks(found).map_or(Ci::Unknown, |it| forge::overall(&it)),
        _ => known.as_ref().map_or(Ci::Unknown, |known| known.ci),
    };
    let pull_request = PullRequest {
        number: found.number,
        url: found.url.clone(),
        state: found.state,
        draft: found.says.draft,
        ci,
        base: found.says.base.clone(),
        checked_at: clock::now(),
    };
    let mut short_of_base = false;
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
fn count_as_landed(store: &Store, pushed: &Pushed, found: &Found) -> Result<bool> {
    let (repository, state) = (Repository::open(store)?, store.try_read::<GitState>()?);
    let Some(base) = state.branch.as_ref().and_then(|run| run.base.as_ref()) else {
        return Ok(false);
    };
    let (original, tip) = (pushed.original(), repository.tip(&pushed.branch)?);
    let holds = |merged: &str, commit: &str| -> Result<bool> {
        Ok(repository.has(merged)?
            && repository.has(commit)?
            && repository.is_ancestor(commit, merged)?)
    };
    let mut is_in_base = found.says.base == *base && found.head == pushed.commit;
    if !is_in_base {
        // It went into another branch, or with more commits or fewer than were pushed.
        let (upstream, _) = Branches::list(&Remotes::of(&repository, Some(base))?)?;
        let base = upstream.name_of(&repository, base)?;
        if found.says.base == base && upstream.fetch(&repository, &found.head).is_ok() {
            is_in_base = holds(&found.head, &pushed.commit)?;
        }
        if !is_in_base
            && repository.has(original)?
            && let Some(base_tip) = upstream.tip(&repository, &base)?
        {
            let change = state.change(&repository, original)?;
            is_in_base = change.presence(&repository, &base_tip, None)? == Presence::Present;
        }
    }
    if !is_in_base {
        return Ok(false);
    }
    // The user may have pushed later commits by hand.
    let commit = match tip {
        Some(tip) if holds(&found.head, &tip)? => tip,
        Some(tip)
            if holds(&tip, original)?
                && repository.paths_between(Some(original), &tip)?.is_empty() =>
        {
            tip
        }
        _ => original.to_owned(),
    };
    store.lock()?.update(|git: &mut GitState| {
        let own = git.branch.iter_mut().filter(|run| run.name.as_ref() == Some(&pushed.branch));
        own.for_each(|run| (run.landed, run.landed_as) = (Some(commit.clone()), None));
    })?;
    Ok(true)
}

/// Changes the record, unless `new-run` has put the run away while the forge was being asked.
pub(super) fn remember(
    store: &Store,
    pushed: &Pushed,
    change: impl FnOnce(&mut Record),
) -> Result<()> {
    let locked = store.lock()?;
    let branch = locked.try_read::<GitState>()?.branch.and_then(|run| run.name);
    let recorded = locked.try_read::<Record>()?.pushed.map(|earlier| earlier.branch);
    let is_this_runs = [branch, recorded].contains(&Some(pushed.branch.clone()));
    if is_this_runs { locked.update(change) } else { Ok(()) }
}
