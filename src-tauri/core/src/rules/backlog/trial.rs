//! When a fresh checkout is tried, and what follows from the result.

use super::{Overview, pause};
use crate::model::backlog::{Backlog, Hold, Mode, TaskStatus, TrialState};

/// The user has started the backlog. With `anyway` they go on whatever a trial would say.
pub fn ask(backlog: &mut Backlog, anyway: bool) {
    let overview = Overview::of(backlog);
    let any_to_begin =
        overview.all().any(|(task, _)| task.is_open() && task.run.is_none() && !task.planner);
    if anyway {
        backlog.trial = TrialState::Waived;
    } else if any_to_begin && backlog.trial != TrialState::Running {
        backlog.trial = TrialState::Due;
    }
}

/// Begins a trial that is due once a task wants to run, and calls it off if none does.
/// `possible` is false while no checkout may be made.
pub(super) fn schedule(backlog: &mut Backlog, possible: bool) {
    if !matches!(backlog.trial, TrialState::Due | TrialState::Running) {
        return;
    }
    let going = backlog.mode == Mode::Going;
    let wanted = Overview::of(backlog).all().any(|(task, status)| {
        status == TaskStatus::Queued && !task.planner && (going || task.is_solo())
    });
    backlog.trial = if wanted && possible { TrialState::Running } else { TrialState::Due };
}

/// The tasks may begin.
pub fn pass(backlog: &mut Backlog) {
    if backlog.trial == TrialState::Running {
        backlog.trial = TrialState::Settled;
    }
}

/// No fresh checkout can work. The tasks stay queued, and the next start tries one again.
pub fn fail(backlog: &mut Backlog, cause: String) {
    backlog.trial = TrialState::Due;
    pause(backlog, Hold::Setup { cause });
}
