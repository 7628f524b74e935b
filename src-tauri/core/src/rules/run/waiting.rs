//! Time passing: waits, backoffs, and what follows a failure.

use super::routing::Route;
use super::step::Step;
use crate::model::{
    Cut, Error, ErrorKind, Level, Retry, Span, SpanKind, Status, Stop, StopKind, Timestamp, Wait,
    WaitCause, Work, text,
};

const FAILURES_IN_A_ROW: u32 = Retry::TRIES;

impl Step<'_> {
    pub(super) fn tick(&mut self, seconds: f64, slept: bool) {
        if let Some(wait) = self.state.wait.as_mut().filter(|wait| wait.cause != WaitCause::Retry) {
            wait.seconds += seconds;
            self.state.counters.waited_seconds += seconds;
        }
        let Some(job) = self.state.job.as_mut().filter(|job| job.work != Work::Checkpoint) else {
            return;
        };
        job.seconds += seconds;
        job.slept |= slept;
        // The runner of the checks bounds each of their commands.
        if !matches!(job.work, Work::Check { .. } | Work::Proof { .. })
            && self
                .facts
                .settings
                .limits
                .turn_minutes
                .is_some_and(|limit| job.seconds >= limit * 60.0)
        {
            self.cut(Cut::TimeLimit);
        }
        self.cut_turn_at_ceiling();
    }

    /// Keeps every delay as long as it was. The stop time is a time of day, and stays.
    pub(super) fn follow_clock(&mut self, back: chrono::TimeDelta) {
        let state = &mut *self.state;
        let waits = state.wait.iter_mut().flat_map(|wait| [&mut wait.started_at, &mut wait.until]);
        let blocks = state.blocked.values_mut().filter_map(|block| block.until.as_mut());
        for time in waits.chain(blocks).chain(&mut state.suspend_at) {
            *time = time.checked_sub_signed(back).unwrap_or(*time);
        }
    }

    /// The pause before try number `tries + 1`.
    pub(super) fn backoff(&self, tries: u32) -> f64 {
        self.facts.settings.retry.seconds_after(tries)
    }

    pub(super) fn wait_until(&mut self, cause: WaitCause, until: Timestamp) {
        self.end_wait();
        self.state.wait = Some(Wait { cause, started_at: self.now, until, seconds: 0.0 });
        if cause != WaitCause::Retry {
            self.state.status = Status::Waiting;
        }
    }

    pub(super) fn end_wait(&mut self) {
        let Some(wait) = self.state.wait.take() else { return };
        let kind = match wait.cause {
            WaitCause::Retry => return,
            WaitCause::Asked => SpanKind::Waiting,
            WaitCause::Limit | WaitCause::Outage => SpanKind::Limited,
        };
        let label =
            self.state.reason.as_ref().map(|reason| reason.message.clone()).unwrap_or_default();
        let span = Span::new(self.new_id(), kind, wait.started_at, self.now, wait.seconds);
        self.record(Span { label, ..span });
        self.go_on();
    }

    /// Ends a wait that is over or has lasted too long, and says whether one goes on.
    pub(super) fn still_waiting(&mut self) -> bool {
        let Some(wait) = &self.state.wait else { return false };
        let for_provider = matches!(wait.cause, WaitCause::Limit | WaitCause::Outage);
        let obstacle_gone = for_provider
            && self.whose_turn().is_none_or(|member| matches!(self.route(member), Route::Open(_)));
        if wait.until <= self.now || obstacle_gone || self.ceiling().is_some() {
            self.end_wait();
        } else if let Some(stop) = self.waited_too_long() {
            self.rest(stop);
        }
        self.state.wait.is_some()
    }

    /// Something of AutoDev's own failed, such as a checkpoint.
    pub(super) fn internal_failure(&mut self, error: &Error) {
        self.files = None;
        if !self.state.status.is_active() {
            return;
        }
        match error.kind {
            ErrorKind::DiskFull => self.rest(Stop::new(
                StopKind::DiskFull,
                format!("The disk is full. {}", error.message),
            )),
            ErrorKind::Untrusted => self.rest(Stop::new(StopKind::Untrusted, &error.message)),
            _ => {
                self.log(Level::Error, "step.error", error.to_string());
                self.retry(None, &error.message);
            }
        }
    }

    /// Counts a failure, and tries again after a backoff unless there were too many.
    pub(super) fn retry(&mut self, role: Option<&str>, cause: &str) {
        self.state.counters.failures += 1;
        let failures = self.state.counters.failures;
        if failures >= FAILURES_IN_A_ROW {
            let cause = text::headline(cause, 300);
            return self.rest(Stop::new(
                StopKind::Failures,
                format!("{failures} turns in a row failed, the last with: {cause}"),
            ));
        }
        let seconds = self.backoff(failures);
        let message = format!(
            "Trying again in {} (failure {failures} of {FAILURES_IN_A_ROW}). {}",
            text::duration(seconds),
            text::headline(cause, 300)
        );
        let mut event = self.event(Level::Warn, "loop.infra_retry", message);
        event.role = role.map(str::to_owned);
        self.emit(event);
        self.wait_until(WaitCause::Retry, self.after(seconds));
    }
}
