//! Starting, pausing and stopping a run, and answering its gates.

use serde::Deserialize;
use ts_rs::TS;

use crate::api::launch::{ANSWER_WITHIN, await_daemon, await_drain, next_time, no_answer};
pub use crate::api::launch::{Delivery, StartRequest, Started};
use crate::api::{Project, backlog};
use crate::model::{
    ActionKind, Command, Error, ErrorKind, Request, Result, RunState, Status, Stop, Timestamp,
};
use crate::store::project::files::{Control, Inbox};
use crate::store::{Store, TaskStore};
use crate::sys::clock;
use crate::{checks, config, git, rules};

#[derive(Debug, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Answer {
    /// The gate or proposal that the user was shown; without it, the one that is pending now.
    pub id: Option<String>,
    /// For `deny`: what the team is told.
    pub reason: Option<String>,
}

/// Fails as [`start`] would, and changes nothing. With `goal_to_come`, an empty goal is no fault.
pub fn check_start(project: &Project, request: &StartRequest, goal_to_come: bool) -> Result<()> {
    let store = &project.store;
    store.require_git()?;
    store.require_trust()?;
    store.require_readable()?;
    git::version::require()?;
    request.until.as_deref().map(deadline).transpose()?;
    let setup = config::setup(store);
    let state = store.run();
    let has_message = || {
        store.read::<Inbox>().operations.iter().any(|it| matches!(it.request, Request::Message(_)))
    };
    let goal = config::sources::shown(config::sources::GOAL);
    if let Some(unread) = setup.problems.iter().find(|it| it.file == goal && setup.goal.is_empty())
    {
        return Err(unread.clone().into());
    }
    // A task that has not begun has its goal in the backlog.
    if !goal_to_come && !store.is_led_by_backlog() && setup.goal.trim().is_empty() && !has_message()
    {
        return Err(Error::refused(
            "There is no goal yet.",
            "Write one with `autodev send \"…\"`, or in .autodev/goal.md.",
        )
        .action(ActionKind::WriteGoal));
    }
    if state.status.is_active() {
        return Ok(());
    }
    if setup.config_unparsable && !request.confirm {
        let problems: Vec<String> = setup.problems.iter().map(ToString::to_string).collect();
        let basis = if state.started_at.is_some() {
            "the settings that it last read"
        } else {
            "the default settings"
        };
        let hint = format!("Fix the file, or agree to run on {basis}.");
        return Err(Error::new(ErrorKind::NeedsConfirmation, problems.join("\n"), hint));
    }
    let tasks = crate::backlog::spend::beside(store, &setup.settings.backlog)?;
    rules::run::spent_ceiling(&state.totals, &tasks, &setup.settings.limits).map_or(Ok(()), Err)
}

/// Starts or resumes the run. It returns once the daemon has drained the inbox and stored its status.
pub fn start(project: &Project, request: StartRequest) -> Result<Started> {
    let store = &project.store;
    // Before the lock, whose folder an untrusted project does not get.
    store.require_git().and_then(|()| store.require_trust())?;
    if let Some(task) = TaskStore::of(store) {
        check_start(project, &request, false)?;
        return backlog::start_task(&task, &request);
    }
    let _starting = store.lock_for_start()?;
    check_start(project, &request, false)?;
    let until = request.until.as_deref().map(deadline).transpose()?;
    let (setup, state) = (config::setup(store), store.run());
    // What a turn left uncommitted would pass for the user's. The daemon reports a failure of git.
    let settled = !state.status.is_active() && state.job.is_none() && state.unrecorded.is_none();
    let warnings = settled.then(|| git::cautions(store, &setup.settings.git).ok()).flatten();
    if setup.team.iter().any(|member| member.provider.is_none()) {
        crate::api::machine::providers::adopt_detected()?;
    }
    store.register()?;
    let missing = checks::words::warnings(&setup.settings.checks, store.root());
    let locked = store.lock()?;
    store.require_no_stop()?;
    config::memory::ensure(&locked)?;
    locked.write(&Control::default())?;
    let id = locked.enqueue(Request::Start { until })?;
    drop(locked);

    let taken = || store.try_read::<Inbox>().is_ok_and(|inbox| !inbox.holds(&id));
    let started = await_daemon(store, "supervise", taken);
    if started.is_err() {
        // A start that was refused must not take effect later.
        let withdraw = |inbox: &mut Inbox| inbox.operations.retain(|operation| operation.id != id);
        let _ = store.lock().and_then(|locked| locked.update(withdraw));
    }
    started?;
    Started::with_payers(project, warnings.into_iter().flatten().chain(missing))
}

/// The next time that the machine's clock reads `HH:MM`; for `none`, a time that has passed.
fn deadline(time: &str) -> Result<Timestamp> {
    if time.trim().is_empty() || time.trim().eq_ignore_ascii_case("none") {
        return Ok(Timestamp::UNIX_EPOCH);
    }
    next_time(time, clock::now())
}

/// Pauses the run once its open turn has ended.
pub fn pause(project: &Project, (): ()) -> Result<Delivery> {
    let store = &project.store;
    let delivered = command(store, Command::Pause)?;
    clock::poll(ANSWER_WITHIN, || {
        (store.read::<Control>().command != Command::Pause || !store.daemon_lives()).then_some(())
    });
    Ok(Delivery { delivered })
}

/// Stops the run, or cancels a suspend. It returns once the daemon is down.
pub fn stop(project: &Project, (): ()) -> Result<Delivery> {
    let store = &project.store;
    if !store.state_dir().exists() {
        return Ok(Delivery { delivered: false });
    }
    let delivered = store.daemon_lives();
    let stays_awake = delivered && store.run().suspend_at.is_some();
    // Either of the two reaches the daemon. The file wakes it, and outlasts this process.
    let asking = store.ask_to_stop(3 * ANSWER_WITHIN);
    if let (Err(_), Err(error)) = (&asking, command(store, Command::Stop)) {
        return Err(error);
    }
    await_exit(store)?;
    let end_job = |()| if stays_awake { Ok(()) } else { crate::forge::job::cancel(store) };
    match mark_stopped(store).and_then(end_job) {
        // All that the user asked for has happened, and the run then shows as interrupted.
        Err(error) if error.kind == ErrorKind::DiskFull => {}
        Err(error) => return Err(error.after("Nothing of the run is running any more.")),
        Ok(()) => {}
    }
    Ok(Delivery { delivered })
}

fn mark_stopped(store: &Store) -> Result<()> {
    let status = store.try_read::<RunState>()?.status;
    if matches!(status, Status::Idle | Status::Completed | Status::Stopped) {
        return Ok(());
    }
    let locked = store.lock()?;
    if store.daemon_lives() {
        return Ok(());
    }
    store.free_reserve();
    locked.rest_unattended(&Stop::by_user())
}

fn command(store: &Store, command: Command) -> Result<bool> {
    if !store.daemon_lives() {
        return Ok(false);
    }
    // A pause never takes the place of a stop.
    store.lock()?.update(|control: &mut Control| {
        if control.command != Command::Stop {
            control.command = command;
        }
    })?;
    Ok(true)
}

/// Ends the daemon of a run at rest, and leaves its status and reason as they are.
/// A daemon that counts down to a suspend ends after that, and is not waited for.
pub fn retire(project: &Project, (): ()) -> Result<()> {
    let store = &project.store;
    if store.daemon_lives() {
        store.lock()?.enqueue(Request::Retire)?;
    }
    let gone_or_staying = || {
        let state = store.run();
        !store.daemon_lives() || state.status.is_active() || state.suspend_at.is_some()
    };
    clock::poll(ANSWER_WITHIN, || gone_or_staying().then_some(()))
        .ok_or_else(|| no_answer(store, "The daemon did not end."))
}

fn await_exit(store: &Store) -> Result<()> {
    // Long enough for the supervisor to replace a frozen daemon with one that hears the stop.
    let down = clock::poll(3 * ANSWER_WITHIN, || (!store.daemon_lives()).then_some(()));
    down.ok_or_else(|| no_answer(store, "The daemon did not stop."))
}

pub fn approve(project: &Project, answer: Answer) -> Result<Delivery> {
    project.store.require_trust()?;
    settle(&project.store, answer.id, |id| Request::Approve { id })
}

pub fn deny(project: &Project, Answer { id, reason }: Answer) -> Result<Delivery> {
    let reason = reason.filter(|reason| !reason.trim().is_empty());
    reason.as_deref().map(|reason| super::send::check_length(reason.len())).transpose()?;
    settle(&project.store, id, |id| Request::Deny { id, reason })
}

fn settle(
    store: &Store,
    shown: Option<String>,
    answer: impl FnOnce(String) -> Request,
) -> Result<Delivery> {
    let locked = store.lock()?;
    locked.require_readable()?;
    let state = locked.run();
    let gate = state.gate.filter(|gate| !gate.approved).map(|gate| gate.id);
    let pending = gate
        .or(state.proposal.map(|proposal| proposal.id))
        .filter(|id| !locked.read::<Inbox>().answers(id));
    let pending = pending.ok_or_else(|| {
        Error::refused(
            "No gate or proposal awaits an answer.",
            "See where the run stands with `autodev status`.",
        )
        .action(ActionKind::OpenThread)
    })?;
    if shown.is_some_and(|shown| shown != pending) {
        return Err(Error::new(
            ErrorKind::Conflict,
            "That is not the request which awaits an answer.",
            "Read the pending one first: `autodev status` shows it.",
        )
        .action(ActionKind::OpenThread));
    }
    let id = locked.enqueue(answer(pending))?;
    drop(locked);
    Ok(await_drain(store, &id))
}
