//! What a task's change stands on: the base, and the unlanded tasks that it comes after.

use std::collections::BTreeMap;

use crate::git::change::{Change, Presence};
use crate::git::repository::Repository;
use crate::git::state::GitState;
use crate::git::sync::Foundation;
use crate::model::backlog::{Backlog, Task, TaskStatus};
use crate::model::forge::ForgeRecord;
use crate::model::{Error, Result};
use crate::rules::backlog::Overview;
use crate::store::ProjectStore;

pub struct Stack {
    pub foundation: Foundation,
    /// The proved commit of each task that it comes after.
    pub built_on: BTreeMap<String, String>,
}

/// `backlog` must be freshly appraised. A task that has yet to begin, and comes after just one
/// unlanded task, takes that task's commit as it was proved.
pub fn of(project: &ProjectStore, backlog: &Backlog, task: &Task, base: &str) -> Result<Stack> {
    let repository = Repository::open(project)?;
    let base_tip = repository.tip(base)?.ok_or_else(|| {
        Error::not_found(
            format!("The branch that tasks start from, {base}, is gone."),
            "Switch to the branch that you want, run `autodev task start`, and retry the task.",
        )
    })?;
    let (mut built_on, mut unlanded) = (BTreeMap::new(), Vec::new());
    for (earlier, status) in Overview::of(backlog).all_before(task) {
        if status == TaskStatus::Dropped {
            let message = format!("It comes after {}, which was dropped.", earlier.name());
            let hint = "Bring that back with `autodev task retry`, or edit what comes first.";
            return Err(Error::refused(message, hint));
        }
        let proved = earlier.work().map(|work| work.commit()).unwrap_or_default();
        if task.after.contains(&earlier.id) {
            built_on.insert(earlier.id.clone(), proved.to_owned());
        }
        if status == TaskStatus::Landed && !awaits_pull(project, earlier, &base_tip)? {
            continue;
        }
        if proved.is_empty() || !repository.has(proved)? {
            let message =
                format!("The branch of {}, which it comes after, is gone.", earlier.name());
            return Err(Error::not_found(message, "Retry that task, or edit this one."));
        }
        unlanded.push((earlier, change_of(project, &repository, earlier, proved)?));
    }
    if let ([only], None, Some((last, change))) = (&task.after[..], &task.run, unlanded.last())
        && last.id == *only
    {
        return Ok(Stack { foundation: Foundation::at(change.to.clone()), built_on });
    }
    let mut foundation = Foundation::at(base_tip);
    for (earlier, change) in &unlanded {
        foundation.add(&repository, change, &earlier.id)?;
    }
    Ok(Stack { foundation, built_on })
}

pub fn change_of(
    project: &ProjectStore,
    repository: &Repository,
    task: &Task,
    tip: &str,
) -> Result<Change> {
    project.task(&task.id).try_read::<GitState>()?.change(repository, tip)
}

/// Whether `task` stands on work that only the remote's base has, and not the one at `base_tip`.
pub fn is_ahead_of_base(
    project: &ProjectStore,
    backlog: &Backlog,
    task: &Task,
    base_tip: &str,
) -> Result<bool> {
    if let Some(followed) = project.task(&task.id).try_read::<ForgeRecord>()?.followed_base
        && !Repository::open(project)?.is_known_ancestor(&followed, base_tip)?
    {
        return Ok(true);
    }
    for earlier in task.after.iter().filter_map(|id| backlog.task(id)) {
        if earlier.is_landed() && awaits_pull(project, earlier, base_tip)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether a task landed by its pull request, and the local base does not have that work yet.
pub fn awaits_pull(project: &ProjectStore, task: &Task, base_tip: &str) -> Result<bool> {
    let merged = project.task(&task.id).try_read::<ForgeRecord>()?.is_merged();
    let (Some(work), true) = (task.work(), merged) else { return Ok(false) };
    let repository = Repository::open(project)?;
    if !repository.has(work.commit())? {
        return Ok(false);
    }
    let change = change_of(project, &repository, task, work.commit())?;
    Ok(change.presence(&repository, base_tip, None)? == Presence::Absent)
}

/// The checkout's branch. While tasks have unlanded work it stays theirs, wherever the user goes.
pub fn base_branch(project: &ProjectStore, backlog: &Backlog) -> Result<String> {
    let repository = Repository::open(project)?;
    let head = repository.head()?;
    let mut open = backlog.tasks.iter().filter(|task| task.is_open() && !task.planner);
    let in_use = open.any(|task| task.run.is_some() || task.lane().is_some());
    let own = crate::git::branch::base_for(project, &repository, &head)?;
    let mut choices = [own, backlog.base.clone()];
    choices.rotate_left(usize::from(in_use));
    for base in choices.into_iter().flatten() {
        if repository.tip(&base)?.is_some() {
            return Ok(base);
        }
    }
    Err(match head.commit {
        None => Error::refused(
            "Tasks need a commit to start from.",
            "Make the first commit, then try again.",
        ),
        Some(_) => Error::refused(
            "HEAD is on no branch, so tasks would have none to land in.",
            "Switch to a branch, then try again.",
        ),
    })
}
