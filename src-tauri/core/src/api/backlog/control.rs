//! Starting, pausing and stopping the backlog.

use std::time::Duration;

use serde::Deserialize;
use ts_rs::TS;

use crate::api::Project;
use crate::api::launch::{self, Delivery, StartRequest, Started};
use crate::backlog::{file, foundation, lanes, worktree};
use crate::git::repository::Repository;
use crate::model::backlog::{Backlog, Hold, Mode, TaskState, TaskStatus};
use crate::model::{ActionKind, Error, ErrorKind, Halt, Level, Request, Result, Timestamp, text};
use crate::rules::backlog::{self as rules, Overview, edits};
use crate::rules::run::team_gap;
use crate::store::project::files::Inbox;
use crate::store::{ProjectStore, Store, TaskStore};
use crate::sys::clock;
use crate::{config, evening, git, model};

/// Long enough for the supervisor to replace a frozen daemon with one that hears the stop.
const DOWN_WITHIN: Duration = Duration::from_secs(90);

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields = nullable)]
pub struct BacklogStart {
    /// When to begin, as `HH:MM` on the machine's clock; at once unless given.
    pub at: Option<String>,
    /// The stop time, likewise. `none` clears the one that was given before.
    pub until: Option<String>,
    /// The user agrees to start although `config.json` does not parse.
    #[ts(as = "Option<bool>", optional)]
    pub confirm: bool,
    /// Begin without a trial of a fresh checkout, whatever the last one found.
    #[ts(as = "Option<bool>", optional)]
    pub anyway: bool,
    /// Unless `at` is given, begin at the time that the last start asked for.
    #[serde(rename = "keepTime")]
    #[ts(as = "Option<bool>", optional)]
    pub keep_time: bool,
}

impl BacklogStart {
    fn clears_until(&self) -> bool {
        self.until.as_deref().is_some_and(|until| until.trim().eq_ignore_ascii_case("none"))
    }

    /// When it begins, and when it stops after that.
    fn times(&self) -> Result<(Option<Timestamp>, Option<Timestamp>)> {
        let now = clock::now();
        // The minute that has just begun means now, and not tomorrow.
        let at = self.at.as_deref().map(|at| launch::next_time(at, now - Duration::from_secs(60)));
        let at = at.transpose()?.filter(|at| *at > now);
        let until = if self.clears_until() { None } else { self.until.as_deref() };
        Ok((at, until.map(|until| launch::next_time(until, at.unwrap_or(now))).transpose()?))
    }
}

/// Fails as [`start`] would, and changes nothing.
pub fn check_start(project: &Project, request: &BacklogStart) -> Result<()> {
    let store = project.store.project();
    request.times()?;
    let backlog = file::read(&store)?;
    if backlog.tasks.iter().all(|task| task.planner) {
        return Err(Error::refused(
            "There are no tasks yet.",
            "Add one with `autodev task add \"…\"`.",
        ));
    }
    check_project(&store, &backlog, request.confirm).map(drop)
}

/// Refuses what would stop every task, and gives the branch that they start from.
pub(super) fn check_project(
    project: &ProjectStore,
    backlog: &Backlog,
    confirm: bool,
) -> Result<String> {
    project.require_git()?;
    project.require_trust()?;
    git::version::require()?;
    let setup = config::setup(project);
    if setup.config_unparsable && !confirm && !project.backlog_is_active() {
        let problems: Vec<String> = setup.problems.iter().map(ToString::to_string).collect();
        let hint = "Fix the file, or agree to run on the settings that were last read.";
        return Err(Error::new(ErrorKind::NeedsConfirmation, problems.join("\n"), hint));
    }
    // A start adopts a CLI for whoever names none.
    if let Some(gap) = team_gap(&setup.team).filter(|gap| gap.kind != model::StopKind::NoCli) {
        let hint = "Make one with `autodev init`, or add a worker with `autodev team add`.";
        return Err(Error::refused(gap.cause, hint).action(ActionKind::OpenTeam));
    }
    let queued = Overview::of(backlog).all().any(|(_, status)| status == TaskStatus::Queued);
    if queued && let Some(reached) = rules::reached(backlog, &setup.settings.backlog) {
        let hint = format!(
            "Raise it with `autodev config set {} N`, or count from nothing with `autodev task reset-spend`.",
            reached.key
        );
        return Err(Error::new(ErrorKind::Ceiling, &reached.cause, hint).action(reached.raise()));
    }
    foundation::base_branch(project, backlog)
}

/// Starts or resumes the backlog. It returns once the daemon has filled the lanes, or has begun
/// the trial of a fresh checkout that comes first.
pub fn start(project: &Project, request: BacklogStart) -> Result<Started> {
    let store = project.store.project();
    check_start(project, &request)?;
    let (at, until) = request.times()?;
    if request.anyway {
        evening::record::accept(&store)?;
    }
    let base = wake(&store, request.confirm, |backlog| {
        let kept = if request.keep_time { backlog.at } else { None };
        let at = at.or(kept);
        backlog
            .until
            .take_if(|old| request.clears_until() || *old <= at.unwrap_or_else(clock::now));
        edits::start(backlog, at, until);
        rules::trial::ask(backlog, request.anyway);
        Ok(())
    })?;
    store.note(Level::Info, "backlog.started", format!("The backlog was started, from {base}."));
    let backlog = file::read(&store)?;
    // Of tasks that were merged by hand. One that cannot be removed was named when it closed.
    for task in backlog.tasks.iter().filter(|task| !task.is_open()) {
        if store.worktree_of(&task.id).exists() {
            let _ = worktree::tidy(&store, &task.id);
        }
    }
    let mut own = Repository::open(&store)?.uncommitted()?;
    own.retain(|path| git::well_known::classify(path, store.root()).is_none());
    let unseen = format!(
        "Tasks start from the last commit of {base}, so they do not see your uncommitted work in {}.",
        text::some_of(&own)
    );
    let missing =
        crate::checks::words::warnings(&crate::config::setup(&store).settings.checks, store.root());
    Started::with_payers(project, (!own.is_empty()).then_some(unseen).into_iter().chain(missing))
}

/// Stores `change`, which gives the backlog work, and waits until a daemon has seen it.
/// Gives the base branch.
pub(super) fn wake(
    project: &ProjectStore,
    confirm: bool,
    change: impl FnOnce(&mut Backlog) -> Result<()>,
) -> Result<String> {
    if config::setup(project).team.iter().any(|member| member.provider.is_none()) {
        crate::api::machine::providers::adopt_detected()?;
    }
    project.require_git().and_then(|()| project.require_trust())?;
    let home = project.backlog();
    let _starting = home.lock_for_start()?;
    home.require_no_stop()?;
    let (call, base) = file::edit(project, |backlog| {
        change(backlog)?;
        let base = check_project(project, backlog, confirm)?;
        backlog.base = Some(base.clone());
        backlog.calls += 1;
        Ok((backlog.calls, base))
    })?;
    project.register()?;
    launch::await_daemon(home, "supervise-backlog", || home.read::<Backlog>().answered >= call)?;
    Ok(base)
}

/// What starting a task's run comes to: it gets a lane before the others, and needs no more of
/// them to run. It returns once the run has begun, or is known to wait.
pub(crate) fn start_task(store: &TaskStore, request: &StartRequest) -> Result<Started> {
    if request.until.as_deref().is_some_and(|until| !until.eq_ignore_ascii_case("none")) {
        let hint = "Give it to `autodev task start`.";
        return Err(Error::invalid(
            "A stop time is for the whole backlog, and not one task.",
            hint,
        ));
    }
    let (project, id) = (store.project(), &store.id);
    let was_running = file::read(&project)?.task(id).is_some_and(|task| task.lane().is_some());
    let since = store.run().heartbeat;
    wake(&project, request.confirm, |backlog| {
        edits::start_one(backlog, id)?;
        if backlog.task(id).is_some_and(|task| task.run.is_none() && !task.planner) {
            rules::trial::ask(backlog, false);
        }
        Ok(())
    })?;
    let is_tried = || {
        let trial = super::trial::status(&project, &file::read(&project).unwrap_or_default());
        trial.is_some_and(|it| it.running && it.retry_at.is_none())
            && project.backlog().daemon_lives()
    };
    clock::poll(Duration::MAX, || (was_running || !is_tried()).then_some(()));
    if was_running && store.daemon_lives() {
        // This calls off a pause that waits for the turn to end.
        let call = store.lock()?.enqueue(Request::Start { until: None })?;
        launch::await_drain(store, &call);
    }
    let has_lane =
        || file::read(&project).is_ok_and(|it| it.task(id).is_some_and(|it| it.lane().is_some()));
    let has_begun = || {
        let pending = store.read::<Inbox>().operations;
        store.run().heartbeat != since
            && !pending.iter().any(|it| matches!(it.request, Request::Start { .. }))
    };
    // Its setup may take minutes.
    clock::poll(Duration::MAX, || (was_running || has_begun() || !has_lane()).then_some(()));
    let backlog = file::read(&project)?;
    let task = backlog.task(id).ok_or_else(|| edits::unknown(id))?;
    if let TaskState::NeedsYou { failure: Some(failure) } = &task.state {
        return Err(Error::system(format!("{} could not be started.", task.name()), failure));
    }
    if let Some(Hold::Setup { cause }) = &backlog.hold {
        let hint = "`autodev task report` has the output, and the likeliest fix.";
        return Err(Error::refused(format!("{} was not started. {cause}", task.name()), hint));
    }
    let overview = Overview::of(&backlog);
    let waits = if !has_begun() && task.lane().is_none() { overview.status(id) } else { None };
    let why = waits.map(|status| match task.run {
        None if !task.after.is_empty() => rules::wording::reason(&overview, task, status),
        _ => None,
    });
    let first = "It is first in the queue for a lane.";
    Started::with_payers(&Project::of(store), why.map(|why| why.unwrap_or(first.into())))
}

/// Stands before what would take a run out of its backlog's sight.
pub(crate) fn require_no_task(store: &Store) -> Result<()> {
    TaskStore::of(store).map_or(Ok(()), |task| {
        Err(Error::refused(
            format!("{} is a task, and this is for a project.", task.id),
            format!("To begin it again, run `autodev task retry {} --fresh`.", task.id),
        ))
    })
}

/// Starts no more tasks, and pauses each that runs once its turn has ended.
pub fn pause(project: &Project, (): ()) -> Result<Delivery> {
    halt(&project.store.project(), Halt::Pause)
}

/// Stops every task now, or cancels a suspend. It returns once all their processes are gone.
pub fn stop(project: &Project, (): ()) -> Result<Delivery> {
    let store = project.store.project();
    let home = store.backlog();
    let stays_awake =
        home.daemon_lives() && file::read(&store).is_ok_and(|it| it.suspend_at.is_some());
    // Either of the two reaches the daemon, and the lock needs no room on the disk.
    let asking = home.daemon_lives().then(|| home.ask_to_stop(DOWN_WITHIN).ok()).flatten();
    let heard = match halt(&store, Halt::Stop) {
        Err(_) if asking.is_some() => Delivery { delivered: true },
        heard => heard?,
    };
    await_exit(&store)?;
    if stays_awake {
        return Ok(heard);
    }
    for task in file::read(&store).unwrap_or_default().tasks.iter().filter(|it| it.run.is_some()) {
        crate::forge::job::cancel(&store.task(&task.id))?;
    }
    Ok(heard)
}

fn halt(project: &ProjectStore, halt: Halt) -> Result<Delivery> {
    if file::read(project)?.tasks.is_empty() {
        return Ok(Delivery { delivered: false });
    }
    let delivered = project.backlog().daemon_lives();
    let backlog = file::edit(project, |backlog| {
        edits::halt(backlog, halt);
        Ok(backlog.clone())
    })?;
    if delivered {
        let verb = if halt == Halt::Stop { "stopped" } else { "paused" };
        project.note(Level::Info, &format!("backlog.{verb}"), format!("You {verb} the backlog."));
    } else if !project.backlog().daemon_lives() {
        // What a dead daemon did not get to, and without which every edit would stay held back.
        lanes::pin(project)?;
        lanes::publish(project, &backlog)?;
    }
    Ok(Delivery { delivered })
}

/// Ends the daemon of a backlog that waits for nothing but the user.
pub fn retire(project: &Project, (): ()) -> Result<()> {
    let store = project.store.project();
    let stays = file::edit(&store, |backlog| {
        let busy = rules::has_work(backlog);
        backlog.follows &= busy;
        if backlog.mode == Mode::Going && !busy {
            backlog.mode = Mode::Idle;
        }
        Ok(busy || backlog.suspend_at.is_some())
    })?;
    if stays { Ok(()) } else { await_exit(&store) }
}

fn await_exit(project: &ProjectStore) -> Result<()> {
    let home = project.backlog();
    clock::poll(DOWN_WITHIN, || (!home.daemon_lives()).then_some(()))
        .ok_or_else(|| launch::no_answer(home, "The backlog's daemon did not stop."))
}

/// Lets the backlog's ceiling count from nothing again. Each task keeps its own figures.
pub fn reset_spend(project: &Project, (): ()) -> Result<()> {
    let store = project.store.project();
    let spent = file::edit(&store, |backlog| {
        let spent = backlog.spend();
        edits::reset_spend(backlog);
        Ok(spent)
    })?;
    let message = format!("You reset the backlog's spend, from {}.", text::dollars(spent.cost_usd));
    store.note(Level::Info, "backlog.spend_reset", message);
    Ok(())
}
