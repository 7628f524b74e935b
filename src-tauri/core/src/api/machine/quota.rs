//! How much of each provider's quota is used, by every project of this machine.

use chrono::TimeDelta;
use serde::Serialize;
use ts_rs::TS;

use super::providers::ProviderId;
use crate::model::{Error, QuotaWindow, Result, Spend, Timestamp};
use crate::store::Machine;
use crate::store::machine::quota::{Ended, Limits, QuotaState};
use crate::sys::clock;

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct QuotaMeter {
    pub provider: String,
    /// When it was last called. Use outside AutoDev since then is not in these figures.
    pub measured_at: Timestamp,
    /// Its last answer was a usage limit, or a window is full.
    pub limited: bool,
    /// When that ends, if the provider said.
    pub resets_at: Option<Timestamp>,
    /// The models that are at a limit of their own, which leaves the others free.
    pub limited_models: Vec<String>,
    /// Those that have not reset since. Only some subscriptions have any.
    pub windows: Vec<QuotaWindow>,
    /// In the last 24 hours.
    pub calls: u64,
    /// In the last 24 hours.
    pub spend: Spend,
}

/// A meter for each provider that was called lately, by id.
pub fn meters((): ()) -> Result<Vec<QuotaMeter>> {
    let (machine, now) = (Machine::locate()?, clock::now());
    let mut limits = Limits::new(&machine);
    let mut meters: Vec<_> =
        limits.states().iter().map(|(id, state)| meter(id, state, now)).collect();
    let last_day =
        machine.quota_newest_first().take_while(|call| now - call.ts < TimeDelta::days(1));
    for call in last_day.filter(|call| call.outcome != Ended::Cleared) {
        if let Some(meter) = meters.iter_mut().find(|meter| meter.provider == call.provider) {
            meter.calls += 1;
            call.usage.inspect(|usage| meter.spend.add(usage));
        }
    }
    Ok(meters)
}

/// Drops what is known of a provider's limit and windows, as after a change of plan.
pub fn clear(ProviderId { id }: ProviderId) -> Result<()> {
    let machine = Machine::locate()?;
    if !Limits::new(&machine).states().contains_key(&id) {
        let message = format!("The quota ledger has nothing on `{id}`.");
        return Err(Error::not_found(message, "`autodev quota` lists the providers that it has."));
    }
    machine.clear_quota(&id)
}

fn meter(provider: &str, state: &QuotaState, now: Timestamp) -> QuotaMeter {
    let resets_at = state.limited_until(Some(100.0), now);
    let current = |window: &&QuotaWindow| window.resets_at.is_none_or(|reset| reset > now);
    QuotaMeter {
        provider: provider.to_owned(),
        measured_at: state.measured_at,
        limited: resets_at.is_some() || state.refusing && state.resets_at.is_none(),
        resets_at,
        limited_models: state.limited_models(Some(100.0), now).into_keys().collect(),
        windows: state.windows.iter().filter(current).cloned().collect(),
        calls: 0,
        spend: Spend::default(),
    }
}
