//! Running the project's checks now.

use std::time::Duration;

use crate::api::Project;
use crate::foreground::as_job;
pub use crate::foreground::interrupt;
use crate::model::{CheckResult, Event, Result};
use crate::sys::clock;
use crate::sys::disk::Durability;

/// Runs every check on the files as they are. `begins` hears each command before it runs.
pub fn check(project: &Project, mut begins: impl FnMut(&str)) -> Result<Vec<CheckResult>> {
    let store = &project.store;
    store.require_trust()?;
    let lock = store.lock_tree(Duration::from_secs(1))?;
    as_job(store, &lock, &|_| {}, |runner| {
        let run = |line: &String| {
            begins(line);
            let result = runner.in_project(line, Default::default());
            let (level, kind) = result.event_kind();
            let event =
                Event::new(clock::now(), level, kind, result.headline()).data(result.event_data());
            // The result stands without its event.
            let _ =
                store.lock().and_then(|locked| locked.log_events(&[event], Durability::Unsynced));
            result
        };
        Ok(runner.settings.checks.iter().take_while(|_| !runner.keeper.is_cut()).map(run).collect())
    })
}
