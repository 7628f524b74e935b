//! Running the project's checks now.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::api::Project;
use crate::backlog::lanes;
use crate::checks::Runner;
use crate::config::{self, pin};
use crate::model::{CheckResult, Error, Event, Result};
use crate::store::TreeLock;
use crate::sys::clock;
use crate::sys::disk::Durability;
use crate::sys::keeper::Keeper;

/// Runs every check on the files as they are. `begins` hears each command before it runs.
pub fn check(project: &Project, mut begins: impl FnMut(&str)) -> Result<Vec<CheckResult>> {
    let store = &project.store;
    store.require_trust()?;
    let lock = store.lock_tree(Duration::from_secs(1))?;
    as_job(project, &lock, &|_| {}, |runner| {
        let run = |line: &String| {
            begins(line);
            let result = runner.in_project(line);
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

/// [`check`], for a caller that wants no progress.
pub(crate) fn quietly(project: &Project, (): ()) -> Result<Vec<CheckResult>> {
    check(project, |_| {})
}

/// The keepers of the checks that this process is running.
static RUNNING: Mutex<Vec<Keeper>> = Mutex::new(Vec::new());

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Whether the user has pressed Ctrl-C, after which nothing more should begin.
pub(crate) fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// Ends the checks that this process is running, as for Ctrl-C. Says whether there were any.
pub fn interrupt() -> bool {
    INTERRUPTED.store(true, Ordering::Relaxed);
    RUNNING.lock().is_ok_and(|running| running.iter().inspect(|keeper| keeper.cut()).count() > 0)
}

/// Runs the team's code as the daemon would: what it does to the config, the team or the goal is held.
pub(crate) fn as_job<T>(
    project: &Project,
    lock: &TreeLock,
    show: &dyn Fn(&str),
    work: impl FnOnce(Runner) -> Result<T>,
) -> Result<T> {
    let (store, keeper) = (&project.store, lock.keeper());
    let settings = config::setup(store).settings;
    // Or each check would seem to have failed by itself.
    if settings.sandbox.is_on() {
        crate::sandbox::probe(&settings.sandbox, Some(store.root()))?;
    }
    let watch = pin::Watch::begin(&store.lock()?)?;
    let job = &uuid::Uuid::new_v4().simple().to_string();
    let lane = store.task().map(|task| lanes::spare_environment(store, &task.id));
    let lane = lane.as_ref().map_or(&[][..], |lane| lane);
    let runner = Runner { store, settings: &settings, keeper: &keeper, job, lane, show };
    let result = interruptible(&keeper, || work(runner));
    watch.end(&store.lock()?)?;
    result
}

/// Lets [`interrupt`] end what `work` starts with `keeper`, which is spent afterwards.
pub(crate) fn interruptible<T>(keeper: &Keeper, work: impl FnOnce() -> Result<T>) -> Result<T> {
    RUNNING.lock().into_iter().for_each(|mut running| running.push(keeper.clone()));
    let result = work();
    let interrupted = keeper.is_cut();
    keeper.cut();
    RUNNING.lock().into_iter().for_each(|mut running| running.retain(|keeper| !keeper.is_cut()));
    if interrupted {
        return Err(Error::refused("The checks were interrupted.", "Nothing was changed."));
    }
    result
}
