//! One ceiling for all lanes. Each lane is allowed a share of what is left, and the shares never
//! add up to more than that.

use crate::model::backlog::{Allowance, Backlog};
use crate::model::text::{counted, dollars};
use crate::model::{Action, ActionKind, BacklogSettings, Spend};
use crate::rules::run::roomier;

/// Shares stop shrinking at this part of a lane's first one. Ever smaller ones would only cut
/// turn after turn short.
const SMALLEST_SHARE: i128 = 4;
/// Dollars are counted in billionths, so that shares add up exactly.
const BILLION: f64 = 1e9;

#[derive(Clone, Copy)]
enum Measure {
    Cost,
    Tokens,
}

impl Measure {
    const BOTH: [Self; 2] = [Self::Cost, Self::Tokens];

    fn of(self, spend: &Spend) -> i128 {
        match self {
            Self::Cost => billionths(spend.counted_usd()),
            Self::Tokens => spend.tokens().into(),
        }
    }

    fn within(self, allowance: &Allowance) -> Option<i128> {
        match self {
            Self::Cost => allowance.cost_usd.map(billionths),
            Self::Tokens => allowance.tokens.map(i128::from),
        }
    }

    fn ceiling(self, settings: &BacklogSettings) -> Option<i128> {
        self.within(&Allowance { cost_usd: settings.max_cost_usd, tokens: settings.max_tokens })
    }

    fn allow(self, allowance: &mut Allowance, most: Option<i128>) {
        match self {
            Self::Cost => allowance.cost_usd = most.map(|most| most as f64 / BILLION),
            Self::Tokens => allowance.tokens = most.map(|most| most.try_into().unwrap_or(u64::MAX)),
        }
    }
}

/// Up to a million dollars, which a float still holds to the billionth.
fn billionths(usd: f64) -> i128 {
    (usd.min(1e6) * BILLION).round() as i128
}

/// What no lane has been promised, of one measure that has a ceiling.
#[derive(Clone, Copy)]
struct Pool {
    free: i128,
    share: i128,
    smallest: i128,
}

pub struct Budget([Option<Pool>; 2]);

impl Budget {
    /// Brings each running task's allowance up to its share, or down if the shares no longer fit.
    pub fn share_out(backlog: &mut Backlog, settings: &BacklogSettings) -> Self {
        let spend = backlog.spend().plus(backlog.run_spend(settings));
        let lanes = (settings.lanes as usize).max(backlog.in_lanes().count()).max(1) as i128;
        Self(Measure::BOTH.map(|measure| {
            let running = backlog.tasks.iter_mut().filter_map(|task| {
                let spent = measure.of(&task.run_spend());
                Some((spent, &mut task.lane_mut()?.allowance))
            });
            let Some(ceiling) = measure.ceiling(settings) else {
                running.for_each(|(_, allowance)| measure.allow(allowance, None));
                return None;
            };
            let left = (ceiling - measure.of(&spend)).max(0);
            let smallest = (ceiling / (SMALLEST_SHARE * lanes)).max(1);
            let mut pool = Pool { free: left, share: (left / lanes).max(smallest), smallest };
            let mut running: Vec<_> = running
                .map(|(spent, allowance)| {
                    let promised =
                        measure.within(allowance).map_or(0, |most| (most - spent).max(0));
                    // It can hold more than a first share only if there were fewer lanes then.
                    (spent, promised.min((ceiling / lanes).max(pool.share)), allowance)
                })
                .collect();
            let all_promised: i128 = running.iter().map(|(_, promised, _)| promised).sum();
            for (_, promised, _) in &mut running {
                if all_promised > left {
                    *promised = (promised.saturating_mul(left) / all_promised).min(pool.free);
                }
                pool.free -= *promised;
            }
            for (spent, promised, allowance) in running {
                let more = (pool.share - promised).clamp(0, pool.free);
                pool.free -= more;
                measure.allow(allowance, Some(spent + promised + more));
            }
            Some(pool)
        }))
    }

    /// An allowance for a run that has spent `spent`. A crumb is given only to a task that runs
    /// `alone`, since otherwise more comes free when another ends.
    pub fn grant(&mut self, spent: &Spend, alone: bool) -> Option<Allowance> {
        let enough = |pool: &Pool| pool.free >= if alone { 1 } else { pool.smallest };
        if !self.0.iter().flatten().all(enough) {
            return None;
        }
        let mut allowance = Allowance::default();
        for (measure, pool) in Measure::BOTH.into_iter().zip(&mut self.0) {
            let Some(pool) = pool else { continue };
            let share = pool.share.min(pool.free);
            pool.free -= share;
            measure.allow(&mut allowance, Some(measure.of(spent) + share));
        }
        Some(allowance)
    }
}

/// A ceiling that the tasks have reached together.
pub struct Reached {
    pub key: &'static str,
    pub cause: String,
    /// A value that would let them go on.
    pub higher: u64,
}

impl Reached {
    pub fn raise(&self) -> Action {
        let kind = ActionKind::Raise { key: self.key.to_owned(), value: self.higher };
        let unit = if self.key.ends_with("Usd") { "$" } else { "" };
        Action::labelled(kind, format!("Raise to {unit}{}", self.higher))
    }
}

pub fn reached(backlog: &Backlog, settings: &BacklogSettings) -> Option<Reached> {
    let run = backlog.run_spend(settings);
    let spend = backlog.spend().plus(run);
    let is_reached =
        |measure: &Measure| measure.ceiling(settings).is_some_and(|it| measure.of(&spend) >= it);
    let measure = Measure::BOTH.into_iter().find(is_reached)?;
    let (key, used, ceiling, higher) = match measure {
        Measure::Cost => (
            if settings.shares_cost { "limits.maxCostUsd" } else { "backlog.maxCostUsd" },
            format!("{} {}", spend.verb(), dollars(spend.counted_usd())),
            dollars(settings.max_cost_usd?),
            roomier(spend.counted_usd()),
        ),
        Measure::Tokens => (
            if settings.shares_tokens { "limits.maxTokens" } else { "backlog.maxTokens" },
            format!("used {}", counted(spend.tokens(), "token")),
            settings.max_tokens?.to_string(),
            roomier(spend.tokens() as f64),
        ),
    };
    let who =
        if measure.of(&run) > 0 { "The tasks and the project's own run" } else { "The tasks" };
    let cause = format!("{who} have {used} together, and their ceiling is {ceiling}.");
    Some(Reached { key, cause, higher: higher as u64 })
}
