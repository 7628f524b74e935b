//! One step's view of a run, with the moves that every rule makes.

use std::time::Duration;

use serde_json::json;

use super::Facts;
use crate::model::{
    AUTODEV, Changes, CheckResult, Cut, Effect, Event, Job, Level, Notice, NotifyKind, Participant,
    Post, PostKind, Reason, RunState, Snapshot, Span, SpanKind, Status, Stop, Timestamp, Work,
    text,
};

pub(super) struct Step<'a> {
    pub state: &'a mut RunState,
    pub facts: &'a Facts<'a>,
    pub now: Timestamp,
    /// The files, if a job that ended in this very step has just looked at them.
    pub files: Option<Snapshot>,
    /// The provider that turned a turn away in this very step.
    pub just_blocked: Option<String>,
    /// The paths in which `files` differ from those of the evidence.
    pub drift: Option<String>,
}

impl<'a> Step<'a> {
    pub fn new(state: &'a mut RunState, facts: &'a Facts<'a>) -> Self {
        state.question = state.open_question();
        Self { state, facts, now: facts.now, files: None, just_blocked: None, drift: None }
    }

    pub fn member(&self, id: &str) -> Option<&'a Participant> {
        self.facts.team.iter().find(|member| member.id == id)
    }

    pub fn new_id(&mut self) -> String {
        self.state.seq = self.state.seq.wrapping_add(1);
        // The time keeps ids apart when damage to the state has reset the count.
        format!("{:x}-{}", self.now.timestamp_millis(), self.state.seq)
    }

    /// The time `seconds` from now.
    pub fn after(&self, seconds: f64) -> Timestamp {
        const YEAR: f64 = 365.0 * 86_400.0;
        self.now + Duration::from_secs_f64(seconds.clamp(0.0, YEAR))
    }

    pub fn event(&self, level: Level, kind: &str, message: impl Into<String>) -> Event {
        Event::new(self.now, level, kind, message)
    }

    pub fn emit(&mut self, event: Event) {
        self.state.pending_effects.push(Effect::Event(event));
    }

    pub fn log(&mut self, level: Level, kind: &str, message: impl Into<String>) {
        self.emit(self.event(level, kind, message));
    }

    /// Logs an event that is about one participant.
    pub fn log_of(&mut self, role: &str, level: Level, kind: &str, message: impl Into<String>) {
        self.emit(self.event(level, kind, message).role(role));
    }

    /// Posts to the thread in AutoDev's own voice.
    pub fn tell(&mut self, kind: PostKind, text: impl Into<String>) {
        let key = Some(self.new_id());
        self.state
            .pending_effects
            .push(Effect::Post(Post { key, ..Post::new(self.now, AUTODEV, kind, text) }));
    }

    pub fn raise_notice(&mut self, from: &str, text: String) {
        self.announce_notice(from, &text);
        let notice = Notice { ts: self.now, from: from.to_owned(), text, ..Notice::default() };
        self.state.pending_effects.push(Effect::Notice(notice));
    }

    pub fn announce_notice(&mut self, from: &str, text: &str) {
        self.log_of(from, Level::Info, "notice.raised", text::headline(text, 300));
        let from = if from == AUTODEV { "AutoDev" } else { from };
        self.notify(NotifyKind::Notice, format!("A notice from {from}"), text, None);
    }

    pub fn notify(&mut self, kind: NotifyKind, title: String, text: &str, advice: Option<String>) {
        let text = text::abridged(text, 2_000, "the rest is in AutoDev");
        self.state.pending_effects.push(Effect::Notify { kind, title, text, advice });
    }

    pub fn record(&mut self, span: Span) {
        self.state.totals.add(&span);
        self.state.pending_effects.push(Effect::Span(Box::new(span)));
    }

    pub fn span_of(&self, job: &Job, kind: SpanKind, changes: Option<&Changes>) -> Span {
        Span {
            changes: changes.cloned(),
            sandbox: job.sandbox.clone(),
            ..Span::new(job.id.clone(), kind, job.started_at, self.now, job.seconds)
        }
    }

    pub fn record_command(
        &mut self,
        job: &Job,
        kind: SpanKind,
        result: &CheckResult,
        changes: Option<&Changes>,
    ) {
        let (ok, label) = (result.passed(), text::headline(&result.command, 200));
        let failed = !ok && matches!(job.cut, None | Some(Cut::TimeLimit));
        self.record(Span { ok, failed, label, ..self.span_of(job, kind, changes) });
    }

    pub fn begin(&mut self, work: Work) {
        let id = self.new_id();
        let is_inside = !matches!(work, Work::Gate { .. });
        let sandbox = if is_inside { self.facts.settings.sandbox.confined() } else { None };
        self.state.job = Some(Job {
            id,
            started_at: self.now,
            seconds: 0.0,
            cut: None,
            slept: false,
            sandbox,
            work,
        });
    }

    /// Asks for the open job's processes to be ended. The first reason stands.
    pub fn cut(&mut self, why: Cut) {
        if let Some(job) = &mut self.state.job {
            job.cut.get_or_insert(why);
        }
    }

    pub fn go_on(&mut self) {
        self.state.status = Status::Running;
        self.state.reason = None;
        self.state.suspend_at = None;
    }

    pub fn give_reason(&mut self, kind: &str, message: &str) {
        self.state.reason = Some(Reason::of_wait(kind, message, self.now));
    }

    /// Brings the run to rest, with one event and one notification.
    pub fn rest(&mut self, stop: Stop) {
        self.end_wait();
        let reason = stop.reason(self.now);
        let event = self.event(stop.kind.level(), &reason.kind, &reason.message);
        self.emit(event.data(json!({ "cause": stop.cause })));
        (self.state.status, self.state.reason) = (stop.kind.status(), Some(reason));
        let (kind, title) = match self.state.status {
            Status::AwaitingUser => (NotifyKind::Turn, "It is your turn"),
            Status::Gated => (NotifyKind::Gate, "The team needs your approval"),
            Status::Completed => (NotifyKind::Completed, "The run is complete"),
            Status::Paused => (NotifyKind::Paused, "The run is paused"),
            Status::Crashed => (NotifyKind::Error, "The run crashed"),
            _ => return,
        };
        let suspends = self.state.suspend_at.map(|_| " The machine is about to suspend.");
        let cause = stop.cause.clone() + suspends.unwrap_or_default();
        self.notify(kind, title.to_owned(), &cause, Some(stop.advice()));
    }

    /// How a gate's command ended. One that was cut has no exit code of its own.
    pub fn command_result(
        &self,
        job: &Job,
        command: &str,
        from: &Snapshot,
        exit_code: Option<i32>,
        mut output: String,
    ) -> CheckResult {
        match job.cut {
            Some(Cut::TimeLimit) => output += &format!("\n{}", self.overrun()),
            Some(_) => output += "\nIt was ended because the run was stopped.",
            None => {}
        }
        CheckResult {
            command: command.to_owned(),
            exit_code: if job.cut.is_none() { exit_code } else { None },
            output,
            seconds: job.seconds,
            checkpoint: Some(from.checkpoint.clone()),
            ..CheckResult::default()
        }
    }

    pub fn overrun(&self) -> String {
        text::overrun(self.facts.settings.limits.turn_minutes.unwrap_or(0.0) * 60.0)
    }
}
