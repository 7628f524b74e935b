//! One ceiling for a project's own run and its tasks: each counts what the other has spent.

use super::file;
use crate::model::{BacklogSettings, Result, Spend};
use crate::store::Store;

/// What counts against the ceilings of the run `store` besides its own spend.
pub fn beside(store: &Store, settings: &BacklogSettings) -> Result<Spend> {
    if store.is_led_by_backlog() || !(settings.shares_cost || settings.shares_tokens) {
        return Ok(Spend::default());
    }
    let backlog = file::read(&store.project())?;
    // The run's own totals still hold what a reset forgave.
    Ok(settings.shared_part(backlog.spend().minus(backlog.own_run.spent_before)))
}
