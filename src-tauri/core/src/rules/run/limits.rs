//! The ceilings, which only a higher limit lifts, and the pauses for review, which `resume` lifts.

use super::routing::Route;
use super::step::{Step, Stop};
use crate::model::text::{clock_time, counted, dollars, duration};
use crate::model::{Cut, Error, ErrorKind, Limits, Totals, Usage, Work};

/// The error with which `start` and `resume` refuse a run that has used up a ceiling.
pub fn spent_ceiling(totals: &Totals, limits: &Limits) -> Option<Error> {
    let (_, key, cause) = reached(totals, limits)?;
    Some(Error::new(ErrorKind::Ceiling, cause, how_to_raise(key)))
}

/// The event type, the key and the cause of the first ceiling that is reached.
fn reached(totals: &Totals, limits: &Limits) -> Option<(&'static str, &'static str, String)> {
    let (cost, tokens, runtime) =
        (totals.spend.cost_usd, totals.spend.tokens(), totals.seconds.runtime());
    let (kind, key, used, limit) = if let Some(limit) =
        limits.max_cost_usd.filter(|limit| cost >= *limit)
    {
        ("loop.budget", "limits.maxCostUsd", format!("spent {}", dollars(cost)), dollars(limit))
    } else if let Some(limit) = limits.max_tokens.filter(|limit| tokens >= *limit) {
        (
            "loop.budget",
            "limits.maxTokens",
            format!("used {}", counted(tokens, "token")),
            limit.to_string(),
        )
    } else if let Some(limit) = limits.max_runtime_minutes.filter(|limit| runtime >= limit * 60.0) {
        (
            "loop.budget",
            "limits.maxRuntimeMinutes",
            format!("worked for {}", duration(runtime)),
            duration(limit * 60.0),
        )
    } else {
        let limit = limits.max_turns.filter(|limit| totals.turns >= *limit)?;
        (
            "loop.max",
            "limits.maxTurns",
            format!("taken {}", counted(totals.turns, "turn")),
            limit.to_string(),
        )
    };
    Some((kind, key, format!("The run has {used}, and its ceiling is {limit}.")))
}

fn how_to_raise(key: &str) -> String {
    format!("Raise it with `autodev config set {key} N`, then run `autodev resume`.")
}

impl Step<'_> {
    /// The ceiling or deadline past which no turn starts.
    pub(super) fn ceiling(&self) -> Option<Stop> {
        self.ceiling_of(&self.state.totals)
    }

    fn ceiling_of(&self, totals: &Totals) -> Option<Stop> {
        if let Some((kind, key, cause)) = reached(totals, &self.facts.settings.limits) {
            return Some(Stop::pause(kind, format!("{cause} {}", how_to_raise(key))).key(key));
        }
        let until = clock_time(self.state.until.filter(|until| *until <= self.now)?, self.now);
        let message =
            format!("The run reached its stop time, {until}. Go on with `autodev resume`.");
        Some(Stop::pause("loop.budget", message))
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
            let cause = format!(
                "The team's claim to be done was refused {claims}. Read why in `autodev thread`"
            );
            ("loop.accept_exhausted", "limits.auditRounds", cause)
        } else if reached(counters.stuck, limits.stuck_turns) {
            let turns = counted(counters.stuck, "turn");
            let cause = format!(
                "The team is going in circles: {turns} in a row only put the files back as they had been. See `autodev checkpoints`"
            );
            ("loop.stuck", "limits.stuckTurns", cause)
        } else if reached(counters.talk, limits.talk_turns) {
            let turns = counted(counters.talk, "turn");
            let cause = format!(
                "The team talked for {turns} without changing a file. Read `autodev thread`"
            );
            ("loop.talk_exhausted", "limits.talkTurns", cause)
        } else {
            return None;
        };
        let message = format!("{cause}, steer with `autodev send`, then run `autodev resume`.");
        Some(Stop::pause(kind, message).key(key))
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
                "The run waited for {} with no file changed, which is all that limits.maxWaitMinutes allows.{why} Go on with `autodev resume`.",
                duration(limit)
            );
            Stop::pause("loop.wait_expired", message).key("limits.maxWaitMinutes")
        })
    }
}
