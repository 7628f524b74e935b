//! When a run pauses by itself: at a ceiling, or for a review, which `resume` lifts.

use super::ceilings::reached;
use super::routing::Route;
use super::step::Step;
use crate::model::text::{clock_time, counted, duration};
use crate::model::{Cut, Stop, StopKind, Totals, Usage, Work};

impl Step<'_> {
    /// The ceiling or deadline past which no turn starts.
    pub(super) fn ceiling(&self) -> Option<Stop> {
        self.ceiling_of(&self.state.totals)
    }

    fn ceiling_of(&self, totals: &Totals) -> Option<Stop> {
        if let Some(first) =
            reached(totals, &self.facts.tasks_spend, &self.facts.settings.limits).into_iter().next()
        {
            return Some(first.stop);
        }
        if self.facts.allowance.is_some_and(|allowance| allowance.is_used_up(&totals.spend)) {
            let cause = "The task has used its share of the backlog's ceiling, and waits for more.";
            return Some(Stop::new(StopKind::ShareSpent, cause));
        }
        let until = clock_time(self.state.until.filter(|until| *until <= self.now)?, self.now);
        Some(Stop::new(StopKind::StopTime, format!("The run reached its stop time, {until}.")))
    }

    pub(super) fn meter(&mut self, usage: Usage) {
        if let Some(Work::Turn(open)) = self.state.job.as_mut().map(|job| &mut job.work) {
            open.usage = Some(usage);
            self.cut_turn_at_ceiling();
        }
    }

    pub(super) fn cut_turn_at_ceiling(&mut self) {
        let is_turn = self.state.job.as_ref().is_some_and(|job| matches!(job.work, Work::Turn(_)));
        // The count of turns is left out: the open turn began below it, and is not yet counted.
        if is_turn && self.ceiling_of(&Totals { turns: 0, ..self.state.running_totals() }).is_some()
        {
            self.cut(Cut::Ceiling);
        }
    }

    /// The pause for review that is due before another turn of work, if any.
    pub(super) fn review(&self) -> Option<Stop> {
        let (limits, counters) = (&self.facts.settings.limits, &self.state.counters);
        let reached =
            |count: u32, limit: Option<u32>| limit.is_some_and(|limit| count >= limit.max(1));
        let (kind, key, cause) = if reached(counters.audit_rounds, limits.audit_rounds) {
            let claims = counted(counters.audit_rounds, "time");
            let cause = format!("The team's claim to be done was refused {claims}.");
            (StopKind::ClaimsRefused, "limits.auditRounds", cause)
        } else if reached(counters.stuck, limits.stuck_turns) {
            let turns = counted(counters.stuck, "turn");
            let cause = format!(
                "The team is going in circles: {turns} in a row only put the files back as they had been."
            );
            (StopKind::Stuck, "limits.stuckTurns", cause)
        } else if reached(counters.talk, limits.talk_turns) {
            let turns = counted(counters.talk, "turn");
            let cause = format!("The team talked for {turns} without changing a file.");
            (StopKind::OnlyTalk, "limits.talkTurns", cause)
        } else {
            return None;
        };
        Some(Stop::new(kind, cause).key(key))
    }

    pub(super) fn waited_too_long(&self) -> Option<Stop> {
        let limit = self.facts.settings.limits.max_wait_minutes? * 60.0;
        let waited = self.state.counters.waited_seconds;
        (self.state.status == crate::model::Status::Waiting && waited >= limit && waited > 0.0).then(|| {
            let why = match self.whose_turn().map(|member| self.route(member)) {
                Some(Route::Later(provider, block, until)) => {
                    let time = clock_time(until, self.now);
                    format!(" {} The next try of {provider} was due at {time}.", block.message)
                }
                _ => String::new(),
            };
            let message = format!(
                "The run waited for {} with no file changed, which is the longest that it may wait.{why}",
                duration(limit)
            );
            Stop::new(StopKind::WaitExpired, message).key("limits.maxWaitMinutes")
        })
    }
}
