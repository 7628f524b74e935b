//! The ceilings, which only a higher limit lifts.

use crate::model::text::{counted, dollars, duration};
use crate::model::{Action, ActionKind, Error, ErrorKind, Limits, Spend, Stop, StopKind, Totals};

/// A ceiling that is reached, and the action that lifts it.
pub struct Reached {
    pub stop: Stop,
    pub raise: Action,
}

/// Every ceiling that `totals` reach, with what the project's `tasks` count against the same ones.
pub fn reached(totals: &Totals, tasks: &Spend, limits: &Limits) -> Vec<Reached> {
    type Say = fn(f64) -> String;
    let whole = |limit: Option<u64>| limit.map(|limit| limit as f64);
    let (spend, minutes) = (totals.spend.plus(*tasks), totals.seconds.runtime() / 60.0);
    let (tokens, turns): (Say, Say) =
        (|count| counted(count as u64, "token"), |count| counted(count as u64, "turn"));
    let time: Say = |minutes| duration(minutes * 60.0);
    let (budget, max) = (StopKind::Ceiling, StopKind::MaxTurns);
    let spent = spend.verb();
    #[rustfmt::skip]
    let ceilings = [
        (budget, "limits.maxCostUsd", spent, spend.counted_usd(), limits.max_cost_usd, dollars as Say),
        (budget, "limits.maxTokens", "used", spend.tokens() as f64, whole(limits.max_tokens), tokens),
        (budget, "limits.maxRuntimeMinutes", "worked for", minutes, limits.max_runtime_minutes, time),
        (max, "limits.maxTurns", "taken", totals.turns as f64, whole(limits.max_turns), turns),
    ];
    let reached = ceilings.into_iter().filter_map(|(kind, key, verb, used, limit, say)| {
        let limit = limit.filter(|limit| used >= *limit)?;
        let (used_text, limit) = (say(used), say(limit));
        let is_shared = key == "limits.maxCostUsd" && tasks.counted_usd() > 0.0
            || key == "limits.maxTokens" && tasks.tokens() > 0;
        let cause = match is_shared {
            true => format!("The run and the project's tasks have {verb} {used_text} together, and their ceiling is {limit}."),
            false => format!("The run has {verb} {used_text}, and its ceiling is {limit}."),
        };
        let value = roomier(used);
        let raise = ActionKind::Raise { key: key.to_owned(), value: value as u64 };
        let raise = Action::labelled(raise, format!("Raise to {}", say(value).replace(".00", "")));
        Some(Reached { stop: Stop::new(kind, cause).key(key), raise })
    });
    reached.collect()
}

/// The error with which `start` and `resume` refuse a run that has used up a ceiling.
pub fn spent_ceiling(totals: &Totals, tasks: &Spend, limits: &Limits) -> Option<Error> {
    let Reached { stop, raise } = reached(totals, tasks, limits).into_iter().next()?;
    Some(Error::new(ErrorKind::Ceiling, &stop.cause, stop.advice()).action(raise))
}

/// Half as much again, up to a figure that a person would choose.
pub fn roomier(used: f64) -> f64 {
    let wanted = (used * 1.5).max(1.0);
    let step = (10f64.powf(wanted.log10().floor()) / 2.0).max(1.0);
    (wanted / step).ceil() * step
}
