//! The backlog as a pure function: which task runs when, and with what money.
//!
//! The next state says what to do. A task with a `lane` is to run, up to the lane's allowance,
//! and `lane.halt` asks for its end.

mod budget;
pub mod edits;
pub mod ids;
mod overview;
mod schedule;
#[cfg(test)]
mod simulation;
#[cfg(test)]
mod tests;
pub mod trial;
pub mod wording;

use std::time::Duration;

pub use budget::{Reached, reached};
pub use overview::{Counts, Overview};
pub use schedule::{has_work, step};

use crate::model::backlog::{Phase, Seen, Task};
use crate::model::{BacklogSettings, Timestamp};

/// What the rules know besides the backlog.
pub struct Facts<'a> {
    pub now: Timestamp,
    pub settings: &'a BacklogSettings,
    pub trusted: bool,
    /// There is no room for another worktree.
    pub disk_low: bool,
    /// How long after completion the machine is to suspend, if at all.
    pub suspend_after: Option<Duration>,
}

/// A task's processes are all gone, and its run has been looked at since.
#[derive(Debug)]
pub struct Vacated {
    pub id: String,
    /// Why its run could not be started.
    pub failure: Option<String>,
}

/// Takes in a new look at a task's run. Spend never falls, so damage to a run lifts no ceiling.
pub fn observe(task: &mut Task, mut seen: Seen) {
    if let Some(old) = task.run.take() {
        seen.spend = seen.spend.at_least(old.spend);
        seen.work = old.work;
    }
    task.run = Some(Box::new(seen));
}

/// Takes its lane from a task whose processes are gone. Says whether the backlog had halted it.
pub fn release(task: &mut Task) -> bool {
    let halted = task.lane.take().is_some_and(|lane| lane.halt.is_some());
    // What the backlog itself halted is no matter for the user.
    task.requeued |= halted && task.run.as_ref().is_some_and(|run| run.phase == Phase::Halted);
    halted
}
