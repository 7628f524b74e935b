//! The stored job of the machine key `pullRequests`, and the process that works in the background.
//!
//! That process is not the daemon, which would otherwise stay alive, and stand in the way of
//! `new-run` and `land`, for as long as a forge is down.

use std::process::Command;
use std::time::Duration;

use super::ForgeLock;
use super::publish::{Published, publish};
use super::refresh::refresh;
use super::work::{ClearedWork, PullRequestOptions};
use crate::backlog::file;
use crate::model::forge::{ForgeRecord, Job};
use crate::model::{Error, Level, Notification, NotifyKind, PullRequests, Result, Status, text};
use crate::rules::forge::job as rules;
use crate::rules::forge::publish::Requester;
use crate::store::io::document::Document;
use crate::store::{LockedStore, Store};
use crate::sys::lock::Lock;
use crate::sys::{clock, process};
use crate::{config, notify};

/// The lock that the background process holds for its whole life.
const WORKER_LOCK: &str = "forge-job";
/// How old the stored answer may be before a reading command has the forge asked again.
const FRESH_FOR: Duration = Duration::from_secs(30);

fn is_wanted(store: &Store) -> bool {
    config::machine_settings(store.machine()).0.pull_requests == PullRequests::Verified
}

/// Stores the job and has it worked on. This comes before the completion is stored, so that no
/// crash can lose it, and under the same lock, so that the worker sees the completion.
pub fn owe(locked: &LockedStore) -> Result<()> {
    if !is_wanted(locked) {
        return Ok(());
    }
    let job = Job { id: uuid::Uuid::new_v4().simple().to_string(), tries: 0 };
    locked.update(|record: &mut ForgeRecord| (record.job, record.failure) = (Some(job), None))?;
    // The job is stored, and whoever next looks at the run has it taken up.
    launch(locked).or_else(|error| locked.log(Level::Warn, "pr.failed", error.message))
}

/// Gives the stored job up. A call that is under way still ends.
pub fn cancel(store: &Store) -> Result<()> {
    if store.read::<ForgeRecord>().job.is_none() {
        return Ok(());
    }
    store.lock()?.update(|record: &mut ForgeRecord| {
        record.failure = record.job.take().map(|_| "You stopped the run first.".into());
    })
}

/// The user's own `pr`, which leaves the job nothing to do.
pub fn do_for_user(
    lock: &ForgeLock,
    by: Requester,
    options: PullRequestOptions,
) -> Result<Published> {
    let job = lock.store.try_read::<ForgeRecord>()?.job.unwrap_or_default();
    let published = publish(lock, by, options)?;
    lock.store.lock()?.update(|record| rules::tried(record, &job, None))?;
    Ok(published)
}

/// Has a stored job taken up, or an open pull request looked at again. It waits for neither, and
/// its failure is no reason for a reading command to fail.
pub fn watch(store: &Store) {
    if !store.is_trusted() {
        return;
    }
    let (now, age, mut any_stale) = (clock::now(), clock::patience(FRESH_FOR), false);
    for run in runs(store) {
        let record = run.read::<ForgeRecord>();
        let was_asked = record.asked_at.is_some_and(|time| !rules::is_older(time, now, age));
        if record.job.is_some() {
            let _ = launch(&run);
        } else if !was_asked && rules::is_stale(&record, now, age) {
            let ask = |record: &mut ForgeRecord| record.asked_at = Some(now);
            any_stale |= run.lock().and_then(|locked| locked.update(ask)).is_ok();
        }
    }
    // One process asks about all of a project's tasks, however many they are.
    if any_stale {
        let _ = launch(store);
    }
}

/// The run, after those of a project's tasks that have begun and are not closed.
fn runs(store: &Store) -> Vec<Store> {
    let project = store.project();
    let states = project.task_states().read_dir().into_iter().flatten().flatten();
    // Where a few tasks have had nothing to do with a forge, that spares reading the list.
    let mut states = states.enumerate();
    let may_matter = states.any(|(n, it)| n > 50 || it.path().join(ForgeRecord::NAME).exists());
    if store.is_led_by_backlog() || !may_matter {
        return vec![store.clone()];
    }
    let tasks = file::read(&project).unwrap_or_default().tasks;
    let open = tasks.iter().filter(|task| task.run.is_some() && task.is_open());
    open.map(|task| Store::clone(&project.task(&task.id))).chain([store.clone()]).collect()
}

/// Starts the background process, unless it lives.
fn launch(store: &Store) -> Result<()> {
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

/// The whole life of the background process.
pub fn work(store: &Store) -> Result<()> {
    process::leave_terminal();
    while let Some(alive) = Lock::within(&store.lock_file(WORKER_LOCK)?, Duration::from_secs(1))? {
        while let Some(job) = due_job(store)? {
            attempt(store, &job)?;
        }
        let (now, age) = (clock::now(), clock::patience(FRESH_FOR));
        let mut stale =
            runs(store).into_iter().filter(|run| rules::is_stale(&run.read(), now, age));
        // After one failure the others would fail alike, and use up a rate limit.
        if let Err(error) = stale.try_for_each(|run| refresh(&run).map(drop)) {
            tracing::warn!("{error}");
        }
        // A job that was stored while this process held the lock started no other.
        drop(alive);
        if store.read::<ForgeRecord>().job.is_none() {
            break;
        }
    }
    Ok(())
}

/// The stored job, unless the run has gone on or the key was turned off, which both end it.
fn due_job(store: &Store) -> Result<Option<Job>> {
    if store.try_read::<ForgeRecord>()?.job.is_none() {
        return Ok(None);
    }
    let locked = store.lock()?;
    let holds = locked.run().status == Status::Completed && is_wanted(store);
    locked.update(|record: &mut ForgeRecord| {
        if !holds {
            (record.job, record.failure) = (None, None);
        }
        record.job.clone()
    })
}

fn attempt(store: &Store, job: &Job) -> Result<()> {
    let is_current = || store.read::<ForgeRecord>().job.is_some_and(|now| now.id == job.id);
    let options = PullRequestOptions::default();
    let error = ForgeLock::take(store).and_then(|it| publish(&it, Requester::Job, options)).err();
    let was_wanted = is_current();
    let again = store.lock()?.update(|record| rules::tried(record, job, error.as_ref()))?;
    match error {
        Some(error) if again => {
            let pause = rules::pause_seconds(job, config::setup(store).settings.retry.base_seconds);
            let cause = text::headline(&error.message, 500);
            let message = format!("{cause} The next try is in {}.", text::duration(pause));
            store.note(Level::Warn, "pr.retry", message);
            clock::poll(Duration::from_secs_f64(pause), || (!is_current()).then_some(()));
        }
        Some(error) if was_wanted => give_up(store, &error),
        _ => {}
    }
    Ok(())
}

fn give_up(store: &Store, error: &Error) {
    store.note(
        Level::Warn,
        "pr.failed",
        format!("The pull request was not sent. {}", rules::with_hint(error)),
    );
    let settings = config::machine_settings(store.machine()).0.notify;
    // The key is for every project, also those with no remote or no checks, where none is expected.
    let was_due = ClearedWork::of(store, Requester::Job, PullRequestOptions::default()).is_ok();
    if was_due && settings.on.contains(&NotifyKind::Error) {
        let notification = Notification {
            kind: NotifyKind::Error,
            project: store.root().to_string_lossy().into_owned(),
            title: format!("{}: The pull request was not sent", store.name()),
            text: text::headline(&error.message, 500),
            url: None,
        };
        notify::deliver(store.machine(), &settings, &notification, Some(error.hint.clone()));
    }
}
