//! The backlog as a pure function: which task runs when, and with what money.
//!
//! The next state says what to do. A task with a `lane` is to run, up to the lane's allowance,
//! and `lane.halt` asks for its end.

pub mod actions;
mod budget;
pub mod edits;
pub mod ids;
pub mod integration;
pub mod message;
mod overview;
mod schedule;
#[cfg(test)]
mod simulation;
pub mod summary;
#[cfg(test)]
mod tests;
pub mod trial;
pub mod wording;

use std::time::Duration;

pub use budget::reached;
pub use overview::{Counts, Overview};
pub use schedule::{has_work, step};

use crate::model::backlog::{Backlog, Hold, Mode, Phase, RunSnapshot, Task, TaskState};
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
    /// `None` if completed tasks are not to be integrated.
    pub ground: Option<&'a integration::Ground>,
}

/// A task's processes are all gone, and its run has been looked at since.
#[derive(Debug)]
pub struct Vacated {
    pub id: String,
    /// Why its run could not be started.
    pub failure: Option<String>,
}

/// Takes in a new look at a task's run. Spend never falls, so damage to a run lifts no ceiling.
pub fn observe(task: &mut Task, mut seen: RunSnapshot) {
    if let Some(old) = task.run.take() {
        seen.spend = seen.spend.at_least(old.spend);
        seen.work = old.work;
    }
    task.run = Some(Box::new(seen));
    follow_run(task);
}

/// Gives a task that has no lane the state that its run calls for.
pub fn follow_run(task: &mut Task) {
    let (solo, left) = match &mut task.state {
        TaskState::Queued { requeued: false, solo } => (*solo, None),
        TaskState::NeedsYou { failure: None } => (false, None),
        TaskState::Completed { left } => (false, left.take()),
        _ => return,
    };
    task.state = match task.run.as_ref().filter(|run| !run.answered).map(|run| run.phase) {
        Some(Phase::Halted | Phase::NeedsUser) => TaskState::NeedsYou { failure: None },
        Some(Phase::Completed) => TaskState::Completed { left },
        _ => TaskState::Queued { requeued: false, solo },
    };
}

/// Takes its lane from a task whose processes are gone. Says whether the backlog had halted it.
/// `failure` is why its run could not be started.
pub fn release(task: &mut Task, failure: Option<String>) -> bool {
    let halted = task.lane().is_some_and(|lane| lane.halt.is_some());
    // What the backlog itself halted is no matter for the user.
    let requeued = halted && task.run.as_ref().is_some_and(|run| run.phase == Phase::Halted);
    task.state = match task.state {
        // Its last turn may have completed it, or asked something, before the stop came.
        TaskState::Dropped { .. } => TaskState::Dropped { lane: None, requeued },
        TaskState::Running { .. } if failure.is_some() && !halted => {
            TaskState::NeedsYou { failure }
        }
        TaskState::Running { solo, .. } => TaskState::Queued { requeued, solo },
        _ => return false,
    };
    follow_run(task);
    if !matches!(task.state, TaskState::Queued { .. }) {
        task.returns.cause = None;
    }
    halted
}

/// No task goes on by itself any longer.
fn end_solos(backlog: &mut Backlog) {
    for task in &mut backlog.tasks {
        if let TaskState::Queued { solo, .. } | TaskState::Running { solo, .. } = &mut task.state {
            *solo = false;
        }
    }
}

/// Starts nothing more until the user says so. Those that run go on.
fn pause(backlog: &mut Backlog, hold: Hold) {
    end_solos(backlog);
    if backlog.mode != Mode::Stopped {
        (backlog.mode, backlog.hold, backlog.busy) = (Mode::Paused, Some(hold), true);
    }
}
