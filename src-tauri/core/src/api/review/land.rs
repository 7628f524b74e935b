//! Landing a run's branch, and merging the base into it.

use crate::api::Project;
use crate::api::run::control::{self, StartRequest};
pub use crate::git::land::{Landed, hold_landings};
pub use crate::landing::run::LandRequest;
pub use crate::landing::sync::Synced;
use crate::landing::{self, single};
use crate::model::{ActionKind, Error, Result};
use crate::store::TaskStore;

/// `show` hears what is being done while the merge is checked.
pub fn land(project: &Project, request: LandRequest, show: &dyn Fn(&str)) -> Result<Landed> {
    match TaskStore::of(&project.store) {
        Some(task) => single::land_task(&task, request, show),
        None => landing::run::land(&project.store, request, show),
    }
}

/// The run goes on in the background.
pub fn sync(project: &Project, (): ()) -> Result<Synced> {
    if project.store.run().status.is_active() {
        let hint = "Run `autodev pause` and let the turn end, then try again.";
        return Err(Error::refused("The run is still going on.", hint).action(ActionKind::Pause));
    }
    let stack = landing::sync::stack_of_task(&project.store)?;
    // First, so that no conflict is merged in which the team could not be started on.
    control::check_start(project, &StartRequest::default(), false)?;
    let synced = landing::sync::sync(&project.store, stack, None)?;
    if synced.proved_again {
        control::start(project, StartRequest::default())?;
    }
    Ok(synced)
}
