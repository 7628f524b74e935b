//! One step's view of a run, with the moves that every rule makes.

use std::time::Duration;

use super::Facts;
use crate::model::{
    AUTODEV, Changes, CheckResult, Cut, Effect, Event, Job, Level, Notice, NotifyKind, Participant,
    Post, PostKind, Reason, RunState, Snapshot, Span, SpanKind, Status, Timestamp, Work, text,
};

pub(super) struct Step<'a> {
    pub state: &'a mut RunState,
    pub facts: &'a Facts<'a>,
    pub now: Timestamp,
    /// The files, if a job that ended in this very step has just looked at them.
    pub files: Option<Snapshot>,
    /// The provider that turned a turn away in this very step.
    pub just_blocked: Option<String>,
}

/// Why a run comes to rest.
pub(super) struct Stop {
    pub status: Status,
    pub kind: &'static str,
    /// The cause, then the next step.
    pub message: String,
    pub key: Option<&'static str>,
}

impl Stop {
    pub fn new(status: Status, kind: &'static str, message: impl Into<String>) -> Self {
        Self { status, kind, message: message.into(), key: None }
    }

    pub fn pause(kind: &'static str, message: impl Into<String>) -> Self {
        Self::new(Status::Paused, kind, message)
    }

    pub fn key(self, key: &'static str) -> Self {
        Self { key: Some(key), ..self }
    }
}

impl<'a> Step<'a> {
    pub fn new(state: &'a mut RunState, facts: &'a Facts<'a>) -> Self {
        Self { state, facts, now: facts.now, files: None, just_blocked: None }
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
        self.notify(NotifyKind::Notice, format!("A notice from {from}"), text);
    }

    pub fn notify(&mut self, kind: NotifyKind, title: String, text: &str) {
        let text = text::abridged(text, 2_000, "the rest is in AutoDev");
        self.state.pending_effects.push(Effect::Notify { kind, title, text });
    }

    pub fn record(&mut self, span: Span) {
        self.state.totals.add(&span);
        self.state.pending_effects.push(Effect::Span(Box::new(span)));
    }

    pub fn span_of(&self, job: &Job, kind: SpanKind, changes: Option<&Changes>) -> Span {
        Span {
            changes: changes.cloned(),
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
        self.state.job =
            Some(Job { id, started_at: self.now, seconds: 0.0, cut: None, slept: false, work });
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

    pub fn give_reason(&mut self, kind: &str, message: &str, key: Option<&str>) {
        let (kind, message, key) = (kind.to_owned(), message.to_owned(), key.map(str::to_owned));
        self.state.reason = Some(Reason { kind, message, ts: self.now, key });
    }

    /// Brings the run to rest, with one event and one notification.
    pub fn rest(&mut self, Stop { status, kind, message, key }: Stop) {
        self.end_wait();
        self.state.status = status;
        self.give_reason(kind, &message, key);
        let level = match kind {
            "loop.infra_giveup" | "supervisor.giveup" => Level::Error,
            _ if status == Status::Paused => Level::Warn,
            _ => Level::Info,
        };
        self.log(level, kind, &message);
        let (kind, title) = match status {
            Status::AwaitingUser => (NotifyKind::Turn, "It is your turn"),
            Status::Gated => (NotifyKind::Gate, "The team needs your approval"),
            Status::Completed => (NotifyKind::Completed, "The run is complete"),
            Status::Paused => (NotifyKind::Paused, "The run is paused"),
            Status::Crashed => (NotifyKind::Error, "The run crashed"),
            _ => return,
        };
        self.notify(kind, title.to_owned(), &message);
    }

    /// How a check or a gate's command ended. One that was cut has no exit code of its own.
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
            exit_code: exit_code.filter(|_| job.cut.is_none()),
            output,
            seconds: job.seconds,
            checkpoint: Some(from.checkpoint.clone()),
        }
    }

    pub fn overrun(&self) -> String {
        let limit = text::duration(self.facts.settings.limits.turn_minutes.unwrap_or(0.0) * 60.0);
        format!("It was ended after {limit}, which is all that limits.turnMinutes allows.")
    }
}
