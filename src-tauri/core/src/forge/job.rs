//! The stored job of the machine key `pullRequests`, and the process that works in the background.
//!
//! That process is not the daemon, which would otherwise stay alive, and stand in the way of
//! `new-run` and `land`, for as long as a forge is down.

use std::process::Command;

use super::record::{Job, Record};
use crate::config;
use crate::model::{Level, PullRequests, Result};
use crate::store::{LockedStore, Store};
use crate::sys::lock::Lock;
use crate::sys::process;

/// The lock that the background process holds for its whole life.
pub const WORKER_LOCK: &str = "forge-job";

pub fn is_wanted(store: &Store) -> bool {
    config::machine_settings(store.machine()).0.pull_requests == PullRequests::Verified
}

/// Stores the job and has it worked on. This comes before the completion is stored, so that no
/// crash can lose it, and under the same lock, so that the worker sees the completion.
pub fn owe(locked: &LockedStore) -> Result<()> {
    if !is_wanted(locked) {
        return Ok(());
    }
    let job = Job { id: uuid::Uuid::new_v4().simple().to_string(), tries: 0 };
    locked.update(|record: &mut Record| (record.job, record.failure) = (Some(job), None))?;
    // The job is stored, and whoever next looks at the run has it taken up.
    launch(locked).or_else(|error| locked.log(Level::Warn, "pr.failed", error.message))
}

/// Gives the stored job up. A call that is under way still ends.
pub fn cancel(store: &Store) -> Result<()> {
    if store.read::<Record>().job.is_none() {
        return Ok(());
    }
    store.lock()?.update(|record: &mut Record| {
        record.failure = record.job.take().map(|_| "You stopped the run first.".into());
    })
}

/// Starts the background process, unless it lives.
pub fn launch(store: &Store) -> Result<()> {
    if Lock::is_held(&store.lock_file(WORKER_LOCK)?) {
        return Ok(());
    }
    let mut command = Command::new(process::autodev()?);
    command.args(["internal", "forge"]).arg(store.root()).current_dir(store.project_root());
    store.machine().pass_on(&mut command);
    // The daemon's group is killed when the daemon ends, which may be before the child can leave it.
    process::lead_group(&mut command);
    process::detach(command, &store.log_file("daemon.log")?)?;
    Ok(())
}
