//! What is done with the forge while nobody waits: the stored job, and keeping the report current.

use std::path::Path;
use std::time::Duration;

use super::plan::{self, PullRequestOptions};
use super::publish::{self, By};
use super::{refresh, tasks};
use crate::api::Project;
use crate::forge::job;
use crate::forge::record::{Job, Record};
use crate::model::{Error, ErrorKind, Level, Notification, NotifyKind, Result, Status, text};
use crate::store::Store;
use crate::sys::lock::Lock;
use crate::sys::{clock, process};
use crate::{config, notify};

/// With the usual `retry.baseSeconds`, these span about three hours, which outlasts a rate limit.
const TRIES: u32 = 40;
/// For a failure of unknown cause, which seldom passes.
const TRIES_IN_DOUBT: u32 = 3;
/// How old the stored answer may be before a reading command has the forge asked again.
const FRESH_FOR: Duration = Duration::from_secs(30);

/// Has a stored job taken up, or an open pull request looked at again. It waits for neither, and
/// its failure is no reason for a reading command to fail.
pub fn watch(project: &Project) {
    let (store, mut any_stale) = (&project.store, false);
    if !store.is_trusted() {
        return;
    }
    for Project { store } in tasks::runs(store).iter().chain([project]) {
        let record = store.read::<Record>();
        if record.job.is_some() {
            let _ = job::launch(store);
        } else if is_stale(&record) && is_old(record.asked_at) {
            let ask = |record: &mut Record| record.asked_at = Some(clock::now());
            any_stale |= store.lock().and_then(|locked| locked.update(ask)).is_ok();
        }
    }
    // One process asks about all of a project's tasks, however many they are.
    if any_stale {
        let _ = job::launch(store);
    }
}

fn is_stale(record: &Record) -> bool {
    match &record.pull_request {
        Some(known) => {
            (!record.is_merged() || record.short_of_base) && is_old(Some(known.checked_at))
        }
        None => record.pushed.is_some(),
    }
}

fn is_old(time: Option<crate::model::Timestamp>) -> bool {
    let age = time.and_then(|time| (clock::now() - time).to_std().ok());
    age.is_none_or(|age| age >= clock::patience(FRESH_FOR))
}

/// The whole life of the background process.
pub fn work_in_background(root: &Path) -> Result<()> {
    process::leave_terminal();
    let project = Project::open(root)?;
    let store = &project.store;
    let lock = store.lock_file(job::WORKER_LOCK)?;
    while let Some(alive) = Lock::within(&lock, Duration::from_secs(1))? {
        while let Some(job) = due_job(store)? {
            attempt(&project, &job)?;
        }
        let runs = tasks::runs(store).into_iter().chain([project.clone()]);
        let mut stale = runs.filter(|run| is_stale(&run.store.read()));
        // After one failure the others would fail alike, and use up a rate limit.
        if let Err(error) = stale.try_for_each(|run| refresh::refresh(&run, ()).map(drop)) {
            tracing::warn!("{error}");
        }
        // A job that was stored while this process held the lock started no other.
        drop(alive);
        if store.read::<Record>().job.is_none() {
            break;
        }
    }
    Ok(())
}

/// The stored job, unless the run has gone on or the key was turned off, which both end it.
fn due_job(store: &Store) -> Result<Option<Job>> {
    if store.try_read::<Record>()?.job.is_none() {
        return Ok(None);
    }
    let locked = store.lock()?;
    let holds = locked.run().status == Status::Completed && job::is_wanted(store);
    locked.update(|record: &mut Record| {
        if !holds {
            (record.job, record.failure) = (None, None);
        }
        record.job.clone()
    })
}

fn attempt(project: &Project, job: &Job) -> Result<()> {
    let store = &project.store;
    let is_open = || store.read::<Record>().job.is_some_and(|now| now.id == job.id);
    let error = publish::publish_by(By::Job, project, PullRequestOptions::default()).err();
    if !is_open() && error.is_some() {
        return Ok(());
    }
    let tries = job.tries + 1;
    let again = match error.as_ref().map(|error| error.kind) {
        Some(ErrorKind::Busy | ErrorKind::DiskFull) => tries < TRIES,
        Some(ErrorKind::System) => tries < TRIES_IN_DOUBT,
        _ => false,
    };
    store.lock()?.update(|record: &mut Record| {
        if error.is_none() {
            // Also after a stop that came too late to prevent it.
            record.failure = None;
        }
        if record.job.take_if(|now| now.id == job.id).is_some() {
            record.job = again.then(|| Job { tries, ..job.clone() });
            record.failure =
                error.as_ref().map(|it| if again { it.message.clone() } else { with_hint(it) });
        }
    })?;
    match error {
        Some(error) if again => {
            let base = config::setup(store).settings.retry.base_seconds;
            let delay = base * f64::from(1 << job.tries.min(6)).min(60.0);
            let cause = text::headline(&error.message, 500);
            let message = format!("{cause} The next try is in {}.", text::duration(delay));
            store.note(Level::Warn, "pr.retry", message);
            clock::poll(Duration::from_secs_f64(delay), || (!is_open()).then_some(()));
        }
        Some(error) => give_up(project, &error),
        None => {}
    }
    Ok(())
}

/// The cause and the next step, and then whatever a program printed.
fn with_hint(error: &Error) -> String {
    match error.message.split_once("\n\n") {
        Some((cause, output)) => format!("{cause} {}\n\n{output}", error.hint),
        None => error.to_string(),
    }
}

fn give_up(project: &Project, error: &Error) {
    let store = &project.store;
    store.note(
        Level::Warn,
        "pr.failed",
        format!("The pull request was not sent. {}", with_hint(error)),
    );
    let settings = config::machine_settings(store.machine()).0.notify;
    // The key is for every project, also those with no remote or no checks, where none is expected.
    let was_due = plan::work(By::Job, store, &PullRequestOptions::default()).is_ok();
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
