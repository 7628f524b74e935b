//! Where on the remote the work is that a task comes after.

use std::collections::BTreeMap;

use super::commits::Ground;
use super::push::Branches;
use super::refresh::refresh;
use super::work::ClearedWork;
use crate::backlog::{appraisal, foundation};
use crate::git::change::{Change, Presence};
use crate::git::repository::Repository;
use crate::git::state::GitState;
use crate::model::backlog::{Task, TaskStatus};
use crate::model::forge::{ForgeRecord, Pushed};
use crate::model::{ActionKind, Error, ErrorKind, PullRequestState, Result, text};
use crate::rules::backlog::{Overview, edits};
use crate::store::{Store, TaskStore};

/// By id, the tasks that a preview takes as pushed, since it has just shown them.
pub type Previewed = BTreeMap<String, Pushed>;

/// The tasks that this one comes after, the earliest first. It fails if the task's branch holds
/// work that is to go nowhere.
fn earlier_tasks(store: &Store) -> Result<Vec<Task>> {
    let Some(TaskStore { id, .. }) = &TaskStore::of(store) else { return Ok(Vec::new()) };
    let backlog = appraisal::current(&store.project())?;
    let (task, overview) =
        (backlog.task(id).ok_or_else(|| edits::unknown(id))?, Overview::of(&backlog));
    if task.is_dropped() {
        let hint = format!("Bring it back with `autodev task retry {id}`.");
        return Err(Error::refused("It was dropped.", hint));
    }
    let earlier = overview.all_before(task);
    if let Some((dropped, _)) = earlier.iter().find(|(_, status)| *status == TaskStatus::Dropped) {
        return Err(Error::refused(
            format!("It comes after {}, which was dropped.", dropped.name()),
            format!(
                "To go without that, run `autodev task edit {id} --no-after` and `autodev --task {id} sync`."
            ),
        ));
    }
    let strays = text::some_of(overview.no_longer_after(task).map(Task::name));
    if !strays.is_empty() {
        return Err(Error::refused(
            format!(
                "It was proved together with the work of {strays}, which is not to go with it."
            ),
            format!("Have it rebuilt without that, with `autodev --task {id} sync`."),
        )
        .action(ActionKind::Sync));
    }
    Ok(earlier.into_iter().map(|(task, _)| task.clone()).collect())
}

/// Asks after the tasks just before this one, since the branch of a merged one is no base any more.
pub(super) fn refresh_earlier(store: &Store) -> Result<()> {
    for task in earlier_tasks(store)?.iter().rev().filter(|task| task.is_open()) {
        let theirs = refresh(&store.project().task(&task.id))?;
        if theirs.is_some_and(|it| it.state == PullRequestState::Open) {
            break;
        }
    }
    Ok(())
}

/// Adds to `ground` the pushed branches that the work needs, and gives the name of the last. No
/// other builds on that one, so the fewest of their commits show in a pull request into it.
pub(super) fn add_parents(
    work: &ClearedWork,
    branches: &Branches,
    previewed: Option<&Previewed>,
    ground: &mut Ground,
) -> Result<Option<String>> {
    let ClearedWork { store, repository, .. } = work;
    let (mut target, mut in_base) = (None, Vec::new());
    for task in earlier_tasks(store)? {
        let run = store.project().task(&task.id);
        let record = run.try_read::<ForgeRecord>()?;
        let Some(theirs) = held_of(work, &task)? else {
            if task.is_landed() {
                continue;
            }
            return Err(not_pushed(&task, &record));
        };
        if theirs.paths(repository)?.is_empty() {
            continue;
        }
        let branch = run.try_read::<GitState>()?.branch.unwrap_or_default();
        if branch.presence(repository, &theirs, Some(&ground.base_tip))? != Presence::Absent {
            // The forge can tell of a merge before git shows it.
            match record.pushed {
                Some(pushed) if is_untouched(repository, &theirs, &ground.base_tip)? => {
                    branches.fetch(repository, &pushed.commit)?;
                    ground.parents.push(pushed.commit);
                }
                _ => in_base.push(theirs),
            }
            continue;
        }
        let shown = previewed.and_then(|previewed| previewed.get(&task.id));
        if let Some(pushed) = shown.or(record.pushed.as_ref())
            && (shown.is_some() || !record.is_merged())
            && repository.is_known_ancestor(&theirs.to, pushed.original())?
            && let there = branches.tip(repository, &pushed.remote_branch)?
            && let Some(tip) = shown.map(|shown| shown.commit.clone()).or(there)
        {
            ground.parents.push(tip);
            target = Some(pushed.remote_branch.clone());
        // Its pull request may have been merged into the branch of a task before it.
        } else if !is_in_any(repository, &theirs, &ground.parents)? {
            return Err(not_pushed(&task, &record));
        }
    }
    for theirs in in_base {
        ground.needs_base |= !is_in_any(repository, &theirs, &ground.parents)?;
    }
    Ok(target)
}

/// As much of an earlier task's change as the work was built on.
fn held_of(work: &ClearedWork, task: &Task) -> Result<Option<Change>> {
    let ClearedWork { store, repository, change, .. } = work;
    let commit = task.work().map(|theirs| theirs.commit()).unwrap_or_default();
    if commit.is_empty() || !repository.has(commit)? {
        return Ok(None);
    }
    let mut theirs = foundation::change_of(&store.project(), repository, task, commit)?;
    if let (Some(held), Some(from)) = (repository.merge_base(&theirs.to, &change.to)?, &theirs.from)
        && !repository.is_ancestor(&held, from)?
    {
        theirs = foundation::change_of(&store.project(), repository, task, &held)?;
    }
    Ok(Some(theirs))
}

fn is_in_any(repository: &Repository, change: &Change, tips: &[String]) -> Result<bool> {
    for tip in tips {
        if change.presence(repository, tip, None)? != Presence::Absent {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether no commit of the base has been near `change`.
fn is_untouched(repository: &Repository, change: &Change, base_tip: &str) -> Result<bool> {
    let Some(fork) = repository.merge_base(base_tip, &change.to)? else { return Ok(false) };
    let touched = repository.paths_touched_since(&fork, base_tip)?.unwrap_or_default();
    Ok(fork != change.to && touched.is_disjoint(&change.paths(repository)?))
}

fn not_pushed(task: &Task, record: &ForgeRecord) -> Error {
    Error::new(
        if record.job.is_some() { ErrorKind::Busy } else { ErrorKind::Refused },
        format!("This task comes after {}, whose work has not been pushed.", task.name()),
        format!("Push that first, with `autodev task pr {}`.", task.id),
    )
}
