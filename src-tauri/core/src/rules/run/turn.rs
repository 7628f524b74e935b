//! What follows from how a turn ended.

use serde_json::json;

use super::TurnEnd;
use super::step::Step;
use crate::model::text::{self, counted, sentence};
use crate::model::{
    BlockCause, Changes, Claim, Cut, Effect, Ending, Job, Level, OpenTurn, Outcome, PostKind,
    Question, Ruling, Span, SpanKind, Stop, StopKind, TurnRecord, Usage, WaitCause,
};

const SILENT_TURNS_IN_A_ROW: u32 = 3;

impl Step<'_> {
    pub(super) fn turn_ended(
        &mut self,
        job: &Job,
        open: &OpenTurn,
        end: TurnEnd,
        changes: Option<&Changes>,
        seen_before: bool,
    ) {
        let TurnEnd { outcome, usage, record, read_up_to } = end;
        let (id, provider) = (&open.participant, &open.provider);
        // A turn that was already finishing when its last usage reached a ceiling still counts.
        let cut = job.cut.filter(|cut| (*cut, &outcome) != (Cut::Ceiling, &Outcome::Done));
        let ok = cut.is_none() && outcome == Outcome::Done;
        // What a turn that reached the model did not report is unknown, and not nothing.
        let reached_model =
            cut.is_some() || matches!(outcome, Outcome::Done | Outcome::Failed { .. });
        let usage = usage.or(open.usage).or(reached_model.then(Usage::default));
        let failure = || match &outcome {
            Outcome::Failed { message } if cut.is_none() => Some(text::headline(message, 200)),
            _ => None,
        };
        let span = Span {
            ok,
            failed: cut.map_or(matches!(outcome, Outcome::Failed { .. }) && !job.slept, |cut| {
                cut == Cut::TimeLimit
            }),
            participant: Some(id.clone()),
            provider: Some(provider.clone()),
            label: record.headline.clone().or_else(failure).unwrap_or_default(),
            usage,
            assumed_usd: usage.and_then(|usage| usage.unsettled(open.charge)),
            ..self.span_of(job, if open.audit { SpanKind::Audit } else { SpanKind::Turn }, changes)
        };
        let summary = describe(&span);
        self.record(span);
        match &record.ending {
            _ if ok => {}
            Some(Ending::HandOver { .. }) if is_answered(open, &record) => {}
            Some(Ending::HandOver { text }) if cut == Some(Cut::Stop) => {
                self.state.question = Some(Question { from: id.clone(), text: text.clone() });
            }
            // The turn is taken again, and may not ask a second time.
            Some(Ending::HandOver { text }) => self.raise_notice(id, text.clone()),
            // Its post stays in the thread, where it would read as if it had taken effect.
            Some(ending) => {
                let what = ending.noun();
                self.tell(
                    PostKind::Message,
                    format!(
                        "The {what} from {id} does not count, since its turn did not end well."
                    ),
                );
            }
            None => {}
        }
        let log = |step: &mut Self, level, kind, message: String| {
            let event = step.event(level, kind, message).role(id).task(record.task.as_deref());
            step.emit(event.data(json!({ "turn": job.id, "provider": provider })));
        };

        let failure = match (cut, outcome) {
            (None, Outcome::Done) => {
                log(self, Level::Info, "turn.finished", format!("The turn ended: {summary}."));
                self.state.pending_effects.extend(
                    read_up_to.map(|post| Effect::Cursor { participant: id.clone(), post }),
                );
                self.state.counters.failures = 0;
                self.unblock(provider);
                return self.turn_went_well(open, &record, changes, seen_before);
            }
            (Some(Cut::TimeLimit), _) => self.overrun(),
            (Some(cut), _) => {
                let why = match cut {
                    Cut::Stop => "the run was stopped",
                    Cut::Message => "you sent a message",
                    _ => "a ceiling was reached",
                };
                return log(
                    self,
                    Level::Info,
                    "turn.interrupted",
                    format!("The turn was ended because {why}: {summary}."),
                );
            }
            (None, Outcome::Limited { resets_at, message, model }) => {
                log(self, Level::Warn, "turn.limited", sentence(&message));
                return self.block_at_limit(provider, model.as_deref(), resets_at);
            }
            (None, Outcome::Outage { message }) => {
                log(self, Level::Warn, "turn.interrupted", sentence(&message));
                let cause = format!("{provider} cannot be reached: {}", sentence(&message));
                return self.block(provider, BlockCause::Outage, None, cause);
            }
            (None, Outcome::Unusable { message, fix }) => {
                let cause = format!("{provider} cannot be used: {}", sentence(&message));
                return self.block_until_fixed(provider, cause, sentence(&fix));
            }
            (None, Outcome::SessionLost { message }) => {
                return log(
                    self,
                    Level::Warn,
                    "turn.session_lost",
                    format!("{} A fresh session takes over.", sentence(&message)),
                );
            }
            (None, Outcome::BudgetSpent) if self.ceiling().is_some() => return,
            (None, Outcome::BudgetSpent) => {
                format!("{provider} stopped at the budget that it was given.")
            }
            (None, Outcome::Failed { .. }) if job.slept => {
                return log(
                    self,
                    Level::Warn,
                    "turn.interrupted",
                    "The machine slept during the turn, so it is taken again.".into(),
                );
            }
            (None, Outcome::Failed { message }) => sentence(&message),
        };
        log(self, Level::Warn, "thread.turn_failed", format!("The turn failed. {failure}"));
        // A turn that ran out of time while it changed files says nothing against its provider.
        if cut.is_none() || !changes.is_some_and(Changes::any) {
            self.count_failure_of(provider, id);
        }
        self.retry(Some(id), &failure);
    }

    fn turn_went_well(
        &mut self,
        open: &OpenTurn,
        record: &TurnRecord,
        changes: Option<&Changes>,
        seen_before: bool,
    ) {
        let id = &open.participant;
        if open.audit {
            match record.ending.clone() {
                // The user's message has already given the turn back to the claimant.
                _ if self.state.claim.is_none() => {}
                Some(Ending::Verdict { accept, reason, criteria, notes }) => {
                    self.state.counters.silent.remove(id);
                    self.judge(
                        open,
                        Ruling { accept, reason, criteria, notes, ..Ruling::default() },
                    );
                }
                _ => self.stayed_silent(open, record),
            }
            return;
        }
        let counters = &mut self.state.counters;
        if changes.is_none_or(Changes::any) {
            counters.talk = 0;
            counters.stuck = if seen_before { counters.stuck + 1 } else { 0 };
        } else if record.posted {
            counters.talk += 1;
        }
        if !record.posted {
            return self.stayed_silent(open, record);
        }
        counters.silent.remove(id);
        let deflected = std::mem::take(&mut counters.deflected);
        let named = record.next.as_deref().and_then(|next| self.member(next));
        self.state.turn = named.or_else(|| self.worker_after(id)).map(|member| member.id.clone());
        if let Some(ending) = record.ending.clone() {
            self.state.turn = Some(id.clone());
            self.follow(open, record, ending, deflected);
        }
    }

    fn follow(&mut self, open: &OpenTurn, record: &TurnRecord, ending: Ending, deflected: bool) {
        let id = &open.participant;
        match ending {
            Ending::Claim { summary, test_changes, known_failures } => self
                .claim(open, Claim { summary, test_changes, known_failures, ..Claim::default() }),
            Ending::Gate { summary, command } => self.request_gate(id, summary, command),
            Ending::Proposal { reason, add, remove } => self.propose(id, reason, add, remove),
            Ending::Verdict { .. } => {}
            // What the user has written since may be the way out.
            Ending::GiveUp { .. } if open.outdated || self.state.halt.is_some() => {}
            Ending::GiveUp { reason } => self
                .rest(Stop::new(StopKind::GaveUp, format!("{id} gave up: {}", sentence(&reason)))),
            // The user has written since: that is read before anybody waits for anything.
            Ending::Wait { .. } if open.outdated => {}
            Ending::HandOver { .. } if is_answered(open, record) => {}
            Ending::Wait { seconds, reason } => {
                let message = format!(
                    "{id} waits for {}: {} A message ends the wait.",
                    text::duration(seconds),
                    sentence(&reason)
                );
                self.wait_until(WaitCause::Asked, self.after(seconds));
                self.give_reason("loop.waiting", &message);
                self.log_of(id, Level::Info, "loop.waiting", message);
            }
            Ending::HandOver { text } => self.hand_over(id, text, deflected),
        }
    }

    fn hand_over(&mut self, id: &str, question: String, deflected: bool) {
        if let Some(until) = self.state.until.filter(|until| *until > self.now && !deflected) {
            self.state.counters.deflected = true;
            self.raise_notice(id, question);
            let until = text::clock_time(until, self.now);
            self.tell(PostKind::Message, format!(
                "The user is away until {until}, so your question was left as a notice. Use your judgement and go on, \
                 choosing what is easiest to undo. If you truly cannot, hand over to the user again."
            ));
        } else {
            self.state.question = Some(Question { from: id.to_owned(), text: question });
        }
    }

    fn stayed_silent(&mut self, open: &OpenTurn, record: &TurnRecord) {
        let id = &open.participant;
        let count = self.state.counters.silent.entry(id.clone()).or_default();
        *count += 1;
        let count = *count;
        let missing = if open.audit { "a verdict" } else { "a post" };
        let message =
            format!("The turn ended without {missing} ({count} of {SILENT_TURNS_IN_A_ROW}).");
        self.emit(
            self.event(Level::Warn, "thread.no_post", message)
                .role(id)
                .task(record.task.as_deref()),
        );
        if count >= SILENT_TURNS_IN_A_ROW {
            let cause = format!("{id} ended {count} turns in a row without {missing}.");
            self.log_of(id, Level::Warn, "thread.silent_participant", &cause);
            self.rest(Stop::new(StopKind::Silent, cause));
        }
    }
}

/// Whether the user wrote after the turn asked. What they wrote before it is no answer.
fn is_answered(open: &OpenTurn, record: &TurnRecord) -> bool {
    open.written_at.zip(record.ending_at).is_some_and(|(written, asked)| written >= asked)
}

/// "2 min, 3 files changed, $0.40".
fn describe(span: &Span) -> String {
    let mut parts = vec![text::duration(span.seconds)];
    parts.extend(
        span.changes
            .as_ref()
            .map(|changes| format!("{} changed", counted(changes.stat.files, "file"))),
    );
    parts.extend(span.usage.map(|usage| match usage.cost_usd {
        Some(_) if usage.covered => "covered by a subscription".to_owned(),
        Some(cost) => text::dollars(cost),
        None => match span.assumed_usd {
            Some(assumed) => format!("cost unknown, counted as {}", text::dollars(assumed)),
            None => "cost unknown".to_owned(),
        },
    }));
    parts.join(", ")
}
