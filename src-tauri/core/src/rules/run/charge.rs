//! What a turn counts as when its cost is unknown. It is charged before it starts, and the cost
//! that it reports takes the charge's place.

use super::step::Step;
use crate::model::{Job, Work};

/// The part of the ceiling that a turn is charged on a provider which has shown no price yet.
/// Twelve of them, the most that may fail in a row, stay below the ceiling.
const FIRST_GUESS: f64 = 0.05;

impl Step<'_> {
    pub(super) fn charge_for(&self, provider: &str) -> f64 {
        let guess = || self.facts.settings.limits.max_cost_usd.unwrap_or(0.0) * FIRST_GUESS;
        self.state.totals.dearest.get(provider).copied().unwrap_or_else(guess)
    }

    /// A turn that ended by itself had its chance to report. If its provider has never reported a
    /// cost, it is one of those that do not, and the other ceilings bound it.
    pub(super) fn drop_first_guess(&self, job: &mut Job) {
        if let Work::Turn(open) = &mut job.work
            && !self.state.totals.dearest.contains_key(&open.provider)
        {
            open.charge = 0.0;
        }
    }
}
