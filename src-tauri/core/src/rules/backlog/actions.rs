//! Where the whole backlog stands, and what the user can do to it and to each task.

use super::{Overview, has_work, reached};
use crate::model::backlog::{Backlog, Hold, Mode, Task, TaskState, TaskStatus};
use crate::model::{Action, ActionKind, BacklogSettings, Status, StopKind};

/// The present facts about a backlog.
pub struct Situation<'a> {
    pub backlog: &'a Backlog,
    pub overview: &'a Overview<'a>,
    pub settings: &'a BacklogSettings,
    pub trusted: bool,
    pub daemon_lives: bool,
    /// Its supervisor has given up.
    pub crashed: bool,
}

impl<'a> Situation<'a> {
    pub fn status(&self) -> Status {
        let (backlog, counts) = (self.backlog, self.overview.counts());
        if has_work(backlog) {
            return match () {
                () if !self.daemon_lives && self.crashed => Status::Crashed,
                () if !self.daemon_lives => Status::Interrupted,
                () if backlog.in_lanes().next().is_some() => Status::Running,
                () if backlog.at.is_some() || backlog.hold.is_some() => Status::Waiting,
                () => Status::Running,
            };
        }
        match backlog.mode {
            _ if counts.unfinished() == 0 && counts.completed + counts.landed > 0 => {
                Status::Completed
            }
            Mode::Paused if counts.queued > 0 => Status::Paused,
            Mode::Stopped if counts.queued > 0 => Status::Stopped,
            _ if counts.needs_you + counts.blocked > 0 => Status::AwaitingUser,
            _ => Status::Idle,
        }
    }

    /// Best first. `fixes` and `anyway` are what a failed trial of a fresh checkout offers.
    pub fn actions(&self, fixes: Vec<Action>, anyway: Option<Action>) -> Vec<Action> {
        use ActionKind::*;
        let (backlog, status, mut actions) = (self.backlog, self.status(), Vec::<Action>::new());
        if backlog.suspend_at.is_some() && self.daemon_lives {
            actions.push(StayAwake.into());
        }
        if !self.trusted {
            actions.push(Trust.into());
            actions.extend(status.is_active().then(|| Stop.into()));
            return actions;
        }
        actions.extend(fixes);
        let counts = self.overview.counts();
        match reached(backlog, self.settings) {
            _ if status.is_active() => {
                let way = if backlog.mode == Mode::Going { Pause } else { Resume };
                actions.extend([way, Stop].map(Action::from));
            }
            _ if counts.queued == 0 && !has_work(backlog) => {}
            Some(reached) => actions.push(reached.raise()),
            None if matches!(status, Status::Idle | Status::AwaitingUser) => {
                actions.push(Start.into());
            }
            None => actions.push(Resume.into()),
        }
        actions.extend(anyway);
        match &backlog.hold {
            Some(Hold::Obstacle { reason }) if reason.stop == Some(StopKind::NoSandbox) => {
                actions.splice(..0, ActionKind::for_no_sandbox(reason.fix()).map(Action::from));
            }
            Some(Hold::Obstacle { .. }) => actions.push(OpenDoctor.into()),
            _ => {}
        }
        if counts.completed > 0 {
            actions.push(LandAll.into());
        }
        actions
    }
}

/// Best first. `of_run` gives the actions of the task's run, which only one at rest is asked for.
pub fn of_task<'a>(
    overview: &Overview<'a>,
    (task, status): (&'a Task, TaskStatus),
    trusted: bool,
    of_run: impl FnOnce() -> Vec<Action>,
) -> Vec<Action> {
    use ActionKind::*;
    let begun = task.run.is_some();
    let mut kinds = Vec::new();
    let mut actions = Vec::new();
    match &task.state {
        _ if !trusted => kinds.extend(begun.then_some(OpenReport)),
        TaskState::Landed => kinds.extend([OpenReport, Undo]),
        TaskState::Dropped { .. } => {
            actions.push(Action::labelled(Retry, "Bring it back"));
            kinds.extend(begun.then_some(OpenReport));
        }
        TaskState::Queued { .. } => kinds.extend([Edit, Move]),
        TaskState::Running { .. } => kinds.extend([Reply, Stop, Edit]),
        TaskState::NeedsYou { failure: Some(_) } => kinds.extend([Retry, Edit]),
        TaskState::NeedsYou { failure: None } => {
            for action in of_run() {
                match action.kind {
                    Start | Resume => actions.push(Retry.into()),
                    Stop | Land | Sync => {}
                    _ => actions.push(action),
                }
            }
            kinds.push(Edit);
        }
        TaskState::Completed { left } => {
            let unproved = task.work().and_then(|work| work.unproved);
            let unfit = left.as_ref().is_some_and(|left| left.conflict)
                || overview.no_longer_after(task).next().is_some();
            if unfit || unproved.is_some_and(|why| why.needs_new_proof()) {
                kinds.push(Sync);
            }
            if overview.lands_first(task).is_none()
                && overview.no_longer_after(task).next().is_none()
            {
                kinds.push(Land);
            }
            kinds.extend([OpenReport, Reply, Edit]);
        }
    }
    if trusted && task.is_open() {
        kinds.extend((begun && status != TaskStatus::Running).then_some(StartOver));
        kinds.push(Drop);
    }
    actions.extend(kinds.into_iter().map(Action::from));
    actions
}
