//! What the user asks for.

use super::step::Step;
use crate::model::{
    Command, Counters, Cut, Effect, Halt, Level, Message, Operation, PostKind, Question, Request,
    Status, Stop, StopKind, Timestamp, USER, WaitCause, Work, text,
};

const UNANSWERED: &str = "The user has not answered your question, which stays open as a notice. \
                          Go on with what does not depend on it, or choose what is easiest to undo.";

impl Step<'_> {
    pub(super) fn take(&mut self, Operation { id, ts, request }: Operation) {
        if self.state.taken.contains(&id) {
            return;
        }
        self.state.taken.push(id.clone());
        let is_answer =
            matches!(request, Request::Message(_) | Request::Approve { .. } | Request::Deny { .. });
        // Whoever answers a run that rests is back, and wants it to go on.
        if is_answer && !self.state.status.is_active() {
            self.state.until.take_if(|until| *until <= self.now);
        }
        match request {
            Request::Start { until } => self.start(until),
            Request::Message(message) => self.hear(id, ts, message),
            Request::Approve { id } => self.approve(&id),
            Request::Deny { id, reason } => self.deny(&id, reason.as_deref()),
            Request::Tell { text } => self.tell(PostKind::Message, text),
            Request::Restored { text } => {
                self.tell(PostKind::Message, text);
                self.withdraw_claim("a checkpoint was restored");
            }
            Request::Synced { text, clean } => {
                self.withdraw_claim("the base was merged in");
                self.tell(PostKind::Message, text);
                if clean && self.state.status == Status::Completed {
                    self.state.claim = self.state.evidence.take().and_then(|it| it.claim);
                }
            }
            Request::Noticed { from, text } => self.announce_notice(&from, &text),
            // It ends a process, and leaves the run as it is.
            Request::Retire => {}
        }
    }

    pub(super) fn obey(&mut self, command: Command) {
        let halt = match command {
            Command::None => return,
            Command::Resume => return self.start(None),
            Command::Pause => Halt::Pause,
            Command::Stop => Halt::Stop,
        };
        if self.state.suspend_at.take().is_some() {
            self.log(Level::Info, "machine.suspend_cancelled", "The machine stays awake.");
        }
        match (self.state.status, halt) {
            (Status::Idle | Status::Completed | Status::Stopped, _) => {}
            (Status::Paused | Status::Crashed, Halt::Pause) => {}
            (_, Halt::Pause) => drop(self.state.halt.get_or_insert(halt)),
            (_, Halt::Stop) => {
                self.state.halt = Some(halt);
                self.cut(Cut::Stop);
                // A first checkpoint can take minutes, and it holds no work of the team's.
                self.state
                    .job
                    .take_if(|job| job.work == Work::Checkpoint && self.state.unrecorded.is_none());
            }
        }
    }

    pub(super) fn halt(&mut self, halt: Halt) {
        let stop = match halt {
            Halt::Pause => Stop::new(StopKind::Paused, "You paused the run."),
            Halt::Stop => Stop::by_user(),
        };
        self.rest(self.state.with_question(stop));
    }

    fn start(&mut self, until: Option<Timestamp>) {
        let now = self.now;
        self.state.halt = None;
        self.state.until = until.or(self.state.until).filter(|until| *until > now);
        // The user may have logged in, or fixed the network: try every provider again.
        self.state
            .blocked
            .values_mut()
            .for_each(|block| (block.until, block.tries) = (Some(now), 0));
        let status = self.state.status;
        if status.is_active() || status == Status::Gated {
            return;
        }
        // Whoever resumes a run that awaits them, or is leaving, lets the team go on for now.
        let goes_on = status == Status::AwaitingUser || until.is_some_and(|until| until > now);
        if let Some(Question { from, text }) = self.state.question.take_if(|_| goes_on) {
            self.raise_notice(&from, text);
            self.tell(PostKind::Message, UNANSWERED);
        }
        self.state.counters = Counters::default();
        let deadline =
            self.state.until.map(|until| format!(", until {}", text::clock_time(until, now)));
        let (kind, verb) = match status {
            _ if self.state.started_at.is_none() => ("loop.started", "started"),
            Status::Completed => ("loop.resumed", "was reopened"),
            _ => ("loop.resumed", "goes on"),
        };
        self.log(Level::Info, kind, format!("The run {verb}{}.", deadline.unwrap_or_default()));
        self.state.started_at.get_or_insert(now);
        self.go_on();
    }

    fn hear(&mut self, key: String, ts: Timestamp, message: Message) {
        let (to, now, question) = (message.to.clone(), message.now, message.question.clone());
        let event = self.event(Level::Info, "thread.message", text::headline(&message.text, 200));
        self.emit(event.role(USER).of_text(&message.text));
        self.state.pending_effects.push(Effect::Post(message.into_post(key, ts)));
        let counters = &mut self.state.counters;
        (counters.talk, counters.stuck, counters.deflected) = (0, 0, false);
        counters.silent.clear();
        self.withdraw_claim("the user wrote");
        if let Some(to) = to.filter(|to| !self.state.addressed.contains(to)) {
            self.state.addressed.push(to);
        }
        if let Some(Work::Turn(open)) = self.state.job.as_mut().map(|job| &mut job.work) {
            open.outdated = true;
            if question.is_none() {
                open.written_at = Some(ts);
            }
            if now {
                self.cut(Cut::Message);
            }
        }
        let cause = self.state.wait.as_ref().map(|wait| wait.cause);
        if matches!(cause, Some(WaitCause::Asked | WaitCause::Retry)) {
            self.end_wait();
        }
        // The answer to one question leaves another open.
        self.state
            .question
            .take_if(|open| question.is_none_or(|it| it == text::sentence(&open.text)));
        match self.state.status {
            Status::AwaitingUser if self.state.question.is_none() => self.go_on(),
            Status::Completed => self.start(None),
            _ => {}
        }
    }
}
