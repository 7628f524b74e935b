//! Learning from the forge where the run's pull request stands, and storing it for the report.

use crate::api::Project;
use crate::backlog::{appraisal, worktree};
use crate::forge::record::{Pushed, Record};
use crate::forge::remote::Remotes;
use crate::forge::{self, Forge, Found};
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
    let pull_request = fetch(store)?.map(|(_, pull_request)| pull_request);
    if let Some(task) = store.task().filter(|_| store.read::<Record>().is_merged()) {
        // A worktree that cannot be removed now is removed when the backlog next starts.
        let _ = appraisal::current(store).and_then(|_| worktree::tidy(store, &task.id));
    }
    Ok(pull_request)
}

/// Like [`refresh`], for a caller that has the lock and more to ask.
pub(super) fn fetch(store: &Store) -> Result<Option<(Box<dyn Forge>, PullRequest)>> {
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
    Ok(Some((forge, pull_request)))
}

/// Stores what the forge says of `found`. If it is merged, what was pushed has landed.
pub(super) fn learn(
    store: &Store,
    forge: &dyn Forge,
    pushed: &Pushed,
    found: &Found,
) -> Result<PullRequest> {
    let known = store.try_read::<Record>()?.pull_request.filter(|known| known.url == found.url);
    let ci = match found.state {
        // A token may have no right to see checks, and the rest is worth having without them.
        PullRequestState::Open => {
            forge.checks(found.number).map_or(Ci::Unknown, |it| forge::overall(&it))
        }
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
    if found.state == PullRequestState::Merged && known.is_none_or(|it| it.state != found.state) {
        count_as_landed(store, pushed, found)?;
    }
    remember(store, pushed, |record| {
        record.pull_request = Some(pull_request.clone());
        record.pushed.get_or_insert_with(|| pushed.clone());
    })?;
    Ok(pull_request)
}

fn count_as_landed(store: &Store, pushed: &Pushed, found: &Found) -> Result<()> {
    let repository = Repository::open(store)?;
    // The merged commit may be an earlier one, or a later one that the user pushed by hand.
    // One that is not here is a reviewer's, on top of what was pushed.
    let is_here = repository.resolve(&format!("{}^{{commit}}", found.head))?.is_some();
    let tip = repository.tip(&pushed.branch)?;
    let commit = match tip {
        Some(tip) if is_here && repository.is_ancestor(&tip, &found.head)? => tip,
        _ if is_here => found.head.clone(),
        _ => pushed.commit.clone(),
    };
    let locked = store.lock()?;
    locked.update(|git: &mut GitState| {
        let own = git.branch.iter_mut().filter(|run| run.name.as_ref() == Some(&pushed.branch));
        own.for_each(|run| (run.landed, run.landed_as) = (Some(commit.clone()), None));
    })?;
    locked.log(
        Level::Info,
        "pr.merged",
        format!("{} was merged into {}.", found.url, found.says.base),
    )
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
