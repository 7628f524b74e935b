//! One ceiling for a project's own run and its tasks: each counts what the other has spent.

use super::file;
use crate::model::backlog::OwnRun;
use crate::model::{BacklogSettings, Result, Spend};
use crate::store::{ProjectStore, Store};

/// Takes a new look at the project's own run. One that cannot be read stays as it was.
pub(super) fn observe_run(project: &ProjectStore, seen: &mut OwnRun) {
    let run = Store::at(project.root().to_owned(), project.machine().clone());
    let Ok(state) = run.wherever_the_run_is().try_state() else { return };
    if state.started_at != seen.started_at {
        *seen = OwnRun { started_at: state.started_at, ..OwnRun::default() };
    }
    seen.spend = state.running_totals().spend;
}

/// What counts against the ceilings of the run `store` besides its own spend.
pub fn beside(store: &Store, settings: &BacklogSettings) -> Result<Spend> {
    if store.is_led_by_backlog() || !(settings.shares_cost || settings.shares_tokens) {
        return Ok(Spend::default());
    }
    let backlog = file::read(&store.project())?;
    // The run's own totals still hold what a reset forgave.
    Ok(settings.shared_part(backlog.spend().minus(backlog.own_run.spent_before)))
}
