//! Running the project's checks now.

use std::time::{Duration, Instant};

use crate::api::Project;
use crate::config;
use crate::model::{CheckResult, Result};
use crate::sys::shell;

/// Runs every check on the files as they are. `begins` hears each command before it runs.
pub fn check(project: &Project, mut begins: impl FnMut(&str)) -> Result<Vec<CheckResult>> {
    let store = &project.store;
    store.require_trust()?;
    let settings = config::setup(store).settings;
    let limit = settings
        .limits
        .turn_minutes
        .and_then(|minutes| Duration::try_from_secs_f64(minutes * 60.0).ok());
    let lock = store.lock_tree(Duration::from_secs(1))?;
    let run = |line: String| {
        begins(&line);
        let (started, mut command) = (Instant::now(), shell::command(&line));
        command.current_dir(store.root());
        let (exit_code, output) =
            shell::run_within(limit.unwrap_or(Duration::MAX), &lock.keeper(), &command, b"")?;
        let result = CheckResult {
            command: line,
            exit_code,
            output,
            seconds: started.elapsed().as_secs_f64(),
            checkpoint: None,
        };
        let (level, kind) = result.event_kind();
        store.note(level, kind, result.headline());
        Ok(result)
    };
    settings.checks.into_iter().map(run).collect()
}

/// [`check`], for a caller that wants no progress.
pub(crate) fn quietly(project: &Project, (): ()) -> Result<Vec<CheckResult>> {
    check(project, |_| {})
}
