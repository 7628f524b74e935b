//! Running the team's code for a user who waits for it, and may press Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;

use crate::backlog::lanes;
use crate::checks::Runner;
use crate::config::{self, pin};
use crate::model::{Error, Result};
use crate::store::{Store, TaskStore, TreeLock};
use crate::sys::keeper::Keeper;

/// The keepers of the checks that this process is running.
static RUNNING: Mutex<Vec<Keeper>> = Mutex::new(Vec::new());

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Whether the user has pressed Ctrl-C, after which nothing more should begin.
pub fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// Ends the checks that this process is running, as for Ctrl-C. Says whether there were any.
pub fn interrupt() -> bool {
    INTERRUPTED.store(true, Ordering::Relaxed);
    RUNNING.lock().iter().inspect(|keeper| keeper.cut()).count() > 0
}

/// Runs the team's code as the daemon would: what it does to the config, the team or the goal is held.
pub fn as_job<T>(
    store: &Store,
    lock: &TreeLock,
    show: &dyn Fn(&str),
    work: impl FnOnce(Runner) -> Result<T>,
) -> Result<T> {
    let keeper = lock.keeper();
    let settings = config::setup(store).settings;
    // Or each check would seem to have failed by itself.
    if settings.sandbox.is_on() {
        crate::sandbox::probe(&settings.sandbox, Some(store.root()))?;
    }
    let watch = pin::Watch::begin(&store.lock()?)?;
    let job = &uuid::Uuid::new_v4().simple().to_string();
    let lane = TaskStore::of(store).map(|task| lanes::spare_environment(&task.project(), &task.id));
    let lane = lane.as_ref().map_or(&[][..], |lane| lane);
    let runner = Runner { store, settings: &settings, keeper: &keeper, job, lane, show };
    let result = interruptible(&keeper, || work(runner));
    watch.end(&store.lock()?)?;
    result
}

/// Lets [`interrupt`] end what `work` starts with `keeper`, which is spent afterwards.
pub fn interruptible<T>(keeper: &Keeper, work: impl FnOnce() -> Result<T>) -> Result<T> {
    RUNNING.lock().push(keeper.clone());
    let result = work();
    let interrupted = keeper.is_cut();
    keeper.cut();
    RUNNING.lock().retain(|keeper| !keeper.is_cut());
    if interrupted {
        return Err(Error::refused("The checks were interrupted.", "Nothing was changed."));
    }
    result
}
