//! The loop as a pure function: the state, what happened and the time give the next state.
//!
//! The next state says what to do. `state.job` is the work to run, `job.cut` asks for its end,
//! and `state.pending` lists the writes to make.

mod actions;
mod audit;
mod ceilings;
mod charge;
mod checks;
mod gate;
mod limits;
mod next;
mod proof;
mod requests;
mod routing;
#[cfg(test)]
mod simulation;
mod step;
mod turn;
mod waiting;

use std::collections::BTreeMap;
use std::time::Duration;

pub use actions::{NextSteps, Situation, next_steps};
pub use ceilings::{roomier, spent_ceiling};
pub use next::team_gap;
use step::Step;

use crate::model::backlog::Allowance;
use crate::model::{
    Changes, CheckResult, Command, Error, Inspection, Operation, Outcome, Participant, ProofStep,
    RunState, Settings, Spend, Stop, StopKind, Timestamp, TurnRecord, Usage, Work,
};

/// What the rules know besides the state.
pub struct Facts<'a> {
    pub now: Timestamp,
    pub settings: &'a Settings,
    /// A fingerprint of the goal. It is asked for only around a claim, since a goal can be long.
    pub goal: &'a dyn Fn() -> String,
    /// In id order.
    pub team: &'a [Participant],
    /// The providers that any project on this machine found limited, and until when.
    pub limited: &'a BTreeMap<String, Timestamp>,
    /// A task's share of its backlog's ceiling.
    pub allowance: Option<Allowance>,
    /// What the project's tasks count against this run's ceilings.
    pub tasks_spend: Spend,
    /// How long after completion the machine is to suspend, if at all.
    pub suspend_after: Option<Duration>,
}

#[derive(Debug)]
pub enum Input {
    Operation(Operation),
    Command(Command),
    /// Time spent awake since the last tick.
    Tick {
        seconds: f64,
        slept: bool,
    },
    /// The machine's clock was set back by so much.
    ClockSetBack(chrono::TimeDelta),
    /// What the open turn has used so far.
    Usage(Usage),
    /// Something that the user should read, while the run goes on.
    Notice(String),
    Ended(Box<JobEnd>),
    /// The state could not be stored, so its job, if it has one, never began.
    Unstored(Error),
}

#[derive(Debug)]
pub struct JobEnd {
    pub result: JobResult,
    /// Its processes were ended from outside, for the reason in `job.cut`.
    pub was_cut: bool,
    /// The closing checkpoint.
    pub changes: Result<Changes, Error>,
    /// The files are as they were at some earlier point of this run.
    pub seen_before: bool,
    /// It changed a submodule, which `changes` cannot show.
    pub changed_nested: bool,
    /// The first paths in which the files differ from those of the evidence, if they do.
    pub drift: Option<String>,
}

#[derive(Debug)]
pub enum JobResult {
    Checkpointed,
    Turn(Box<TurnEnd>),
    Checked {
        result: CheckResult,
        /// The program that it needs and that is not installed.
        missing: Option<String>,
    },
    Inspected(Inspection),
    Replayed(Box<ProofStep>),
    /// An auditor's criteria, with what became of their evidence.
    Reproduced(Vec<crate::model::Criterion>),
    /// A gate's command. With no exit code, it did not run to its end.
    Command {
        exit_code: Option<i32>,
        output: String,
    },
    /// A job other than a turn that was running when the daemon died.
    Abandoned,
    /// It never began, since the sandbox is asked for and does not work.
    NoSandbox(Error),
}

#[derive(Debug)]
pub struct TurnEnd {
    pub outcome: Outcome,
    pub usage: Option<Usage>,
    pub record: TurnRecord,
    /// The last post that its prompt held.
    pub read_up_to: Option<u64>,
}

/// Applies `inputs` in order, then decides what is next.
pub fn step(state: &mut RunState, inputs: impl IntoIterator<Item = Input>, facts: &Facts) {
    let mut step = Step::new(state, facts);
    for input in inputs {
        match input {
            Input::Operation(operation) => step.take(operation),
            Input::Command(command) => step.obey(command),
            Input::Tick { seconds, slept } => step.tick(seconds, slept),
            Input::ClockSetBack(by) => step.follow_clock(by),
            Input::Usage(usage) => step.meter(usage),
            Input::Notice(text) => step.raise_notice(crate::model::AUTODEV, text),
            Input::Ended(end) => step.job_ended(*end),
            Input::Unstored(error) => {
                step.state.job = None;
                step.internal_failure(&error);
            }
        }
    }
    step.advance();
}

impl Step<'_> {
    /// A pause or a stop that the user has asked for comes first.
    fn sandbox_failed(&mut self, Error { message, hint, .. }: Error) {
        if self.state.status.is_active() && self.state.halt.is_none() {
            self.rest(Stop { fix: Some(hint), ..Stop::new(StopKind::NoSandbox, message) });
        }
    }

    fn job_ended(&mut self, end: JobEnd) {
        let Some(mut job) = self.state.job.take() else { return };
        if !end.was_cut {
            job.cut = None;
            self.drop_first_guess(&mut job);
        }
        let changes = end.changes.as_ref().ok();
        if let Some(changes) = changes {
            (self.files, self.drift) = (Some(changes.to.clone()), end.drift);
            self.state.unrecorded = None;
            if changes.any() {
                self.state.counters.waited_seconds = 0.0;
            }
        } else if let Some(unrecorded) = job.work.unrecorded() {
            self.state.unrecorded = Some(unrecorded);
        }
        match (&job.work, end.result) {
            (_, JobResult::NoSandbox(fault)) => self.sandbox_failed(fault),
            (Work::Turn(open), JobResult::Turn(turn)) => {
                self.turn_ended(&job, open, *turn, changes, end.seen_before && !end.changed_nested);
                if end.changed_nested {
                    self.state.counters.talk = 0;
                }
            }
            (Work::Check { from, .. }, JobResult::Checked { result, missing }) => {
                let checkpoint = Some(from.checkpoint.clone());
                self.check_ended(&job, CheckResult { checkpoint, ..result }, missing, changes);
            }
            (_, JobResult::Inspected(inspection)) => self.inspected(&job, inspection, changes),
            (_, JobResult::Replayed(step)) => self.replayed(&job, *step, changes),
            (_, JobResult::Reproduced(criteria)) => self.reproduced(&job, criteria, changes),
            (Work::Checkpoint, _) => changes.into_iter().for_each(|it| self.inspect_again(&it.to)),
            (Work::Gate { command, from, .. }, JobResult::Command { exit_code, output }) => {
                let result = self.command_result(&job, command, from, exit_code, output);
                self.gate_ended(&job, result, changes);
            }
            (Work::Gate { command, from, .. }, _) => {
                let output = "AutoDev was interrupted while it ran, so it may be half done.".into();
                let result = self.command_result(&job, command, from, None, output);
                self.gate_ended(&job, result, changes);
            }
            // An abandoned check or replay simply runs again.
            _ => {}
        }
        if let Err(error) = &end.changes {
            self.internal_failure(error);
        }
    }
}
