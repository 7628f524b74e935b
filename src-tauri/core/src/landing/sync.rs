//! Merging the base into the run's branch, and having the result proved again.

use std::collections::BTreeMap;

use serde::Serialize;
use ts_rs::TS;

use crate::backlog::foundation::{self, Stack};
use crate::backlog::{appraisal, worktree};
use crate::checkpoint::deferred;
use crate::git::repository::Repository;
use crate::git::sync::Foundation;
use crate::model::assignment::Assignment;
use crate::model::{Error, Level, Request, Result, Standing, text};
use crate::store::{Store, TaskStore};
use crate::{git, report};

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Synced {
    pub branch: String,
    pub base: String,
    /// The branch lacked commits of the base.
    pub merged: bool,
    /// That, or the branch no longer held what was proved. If neither, nothing was done.
    pub proved_again: bool,
    /// The files whose conflicts the team now resolves.
    pub conflicts: Vec<String>,
}

impl Synced {
    pub fn describe(&self) -> String {
        let Self { branch, base, conflicts, .. } = self;
        match (self.merged, conflicts.is_empty()) {
            (false, _) if self.proved_again => format!("{branch} is proved again, as it is now."),
            (false, _) => format!("{branch} has all of {base} already."),
            (true, true) => format!("Merged {base} into {branch}. The result is proved again."),
            (true, false) => format!(
                "Merged {base} into {branch}, with conflicts in {}. The team resolves them, and the result is proved again.",
                text::some_of(conflicts)
            ),
        }
    }
}

/// Why AutoDev itself gives a task back to its team.
pub struct Cause<'a> {
    pub text: &'a str,
    /// The team gets a turn even if the merge has no conflict.
    pub needs_turn: bool,
}

/// `stack` is what a task is to stand on. The run has yet to be started.
pub fn sync(store: &Store, stack: Option<Stack>, cause: Option<Cause>) -> Result<Synced> {
    let lock = store.lock_trusted_tree()?;
    deferred::catch_up(store, Some(&lock))?;
    let (branch, base) = git::land::enter_branch(store, &lock)?;
    let Stack { foundation, built_on } = match stack {
        Some(stack) => stack,
        None => {
            let tip = Repository::open(store)?.tip(&base)?.ok_or_else(|| {
                Error::not_found(format!("The run's base, {base}, is gone."), "Make it again.")
            })?;
            Stack { foundation: Foundation::at(tip), built_on: BTreeMap::new() }
        }
    };
    let merged = git::sync::rebuild(store, &lock, &foundation, &base)?;
    if store.is_led_by_backlog() {
        store
            .lock()?
            .update(|it: &mut Assignment| it.start.as_mut().map(|it| it.built_on = built_on))?;
    }
    let outdated = match report::verdict::of(store)?.standing {
        Standing::Unproved(why) => why.needs_new_proof(),
        _ => false,
    };
    let synced = Synced {
        branch,
        base,
        merged: merged.is_some(),
        proved_again: merged.is_some() || outdated || cause.is_some(),
        conflicts: merged.unwrap_or_default(),
    };
    if !synced.proved_again {
        return Ok(synced);
    }
    let clean = synced.conflicts.is_empty() && cause.as_ref().is_none_or(|it| !it.needs_turn);
    let mut text = match cause {
        Some(cause) => cause.text.to_owned(),
        None if synced.merged => format!(
            "`{}` has moved on, and was merged into the run's branch. The work has to pass the checks together with it.",
            synced.base
        ),
        None => "The run's branch has changed since it was proved. It has to pass the checks as it is now.".to_owned(),
    };
    if !synced.conflicts.is_empty() {
        text += &format!(
            "\n\nThese files have conflicts: {}. Edit each so that it keeps what both sides meant, and holds no `<<<<<<<` \
             marker. A file without markers was deleted on one side, or is binary. Do not run `git merge`. Then run the \
             checks, and claim again.",
            synced.conflicts.join(", ")
        );
    }
    let locked = store.lock()?;
    locked.enqueue(Request::Synced { text, clean })?;
    locked.log(Level::Info, "git.synced", synced.describe())?;
    Ok(synced)
}

/// What a task is to stand on now. `None` for a run that is no task's, or one that has not begun.
pub fn stack_of_task(store: &Store) -> Result<Option<Stack>> {
    let Some(store) = &TaskStore::of(store) else { return Ok(None) };
    let project = &store.project();
    let backlog = appraisal::current(project)?;
    let Some((task, run)) =
        backlog.task(&store.id).and_then(|task| Some((task, task.run.as_ref()?)))
    else {
        return Ok(None);
    };
    worktree::bring_back(store, task)?;
    foundation::of(project, &backlog, task, &run.start.base).map(Some)
}
