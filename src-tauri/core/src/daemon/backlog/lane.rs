//! One task's time in a lane, on a thread: its worktree, its setup, and then its run's daemon.

use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::Duration;

use parking_lot::Mutex;

use super::trial;
use crate::backlog::{appraisal, file, lanes, seen, worktree};
use crate::checkout::retry::{self, Retries};
use crate::checks::Runner;
use crate::daemon::{Wake, supervisor};
use crate::evening::{self, Occasion};
use crate::git::repository::Repository;
use crate::model::assignment::Assignment;
use crate::model::backlog::{Allowance, Backlog, Hold, Mode, SETUP_JOB, Task};
use crate::model::{Command, Error, ErrorKind, Halt, Level, Request, Result, Settings};
use crate::rules::backlog::Vacated;
use crate::store::project::files::Control;
use crate::store::{TaskStore, TreeLock, fingerprint};
use crate::sys::clock;
use crate::sys::keeper::Keeper;
use crate::sys::lock::Lock;
use crate::{checkout, config};

/// Long enough for the processes of a dead daemon to be gone.
const FREE_WITHIN: Duration = Duration::from_secs(30);
/// How long a task whose `setup` failed waits for another's trial of the base.
const TRIAL_WITHIN: Duration = Duration::from_secs(3600);

pub(super) struct Lane {
    run: Run,
    /// What its run was last told.
    assigned: Option<(Allowance, Vec<String>)>,
    obeyed: Option<Halt>,
    /// A dead daemon had it, so it is only waited for.
    left_over: bool,
}

#[derive(Clone)]
struct Run {
    store: TaskStore,
    shared: Arc<Mutex<Shared>>,
}

#[derive(Default)]
struct Shared {
    halted: bool,
    /// Asks the run's daemon to end. Unlike `control.json`, it is obeyed when files cannot be read.
    stopping: Option<Lock>,
    /// Of the project's setup commands, while those run.
    keepers: Vec<Keeper>,
    /// Every process is gone; with an error if the run could not be started.
    end: Option<Result<()>>,
    /// What kept the run from starting, if it would keep every task's.
    common_cause: Option<String>,
    over: bool,
}

impl Lane {
    pub fn new(store: TaskStore) -> Self {
        let run = Run { store, shared: Arc::default() };
        Self { run, assigned: None, obeyed: None, left_over: false }
    }

    /// Its run may have come to rest unseen, so it is given up and not simply started again.
    pub fn left_over(store: TaskStore, wake: &Sender<Wake>) -> Self {
        let lane = Self { left_over: true, ..Self::new(store) };
        let (run, wake) = (lane.run.clone(), wake.clone());
        std::thread::spawn(move || {
            clock::poll(Duration::MAX, || (!run.store.daemon_lives()).then_some(()));
            run.end(Ok(()), &wake);
        });
        lane
    }

    /// Tells the run what the backlog has decided, and begins it the first time.
    pub fn follow(&mut self, task: &Task, wake: &Sender<Wake>) -> Result<()> {
        let (Some(lane), false) = (task.lane(), self.left_over) else { return Ok(()) };
        let halted = self.halt(lane.halt);
        let now = (lane.allowance, task.checks.clone());
        if self.assigned.as_ref() == Some(&now) {
            return halted;
        }
        let assigned = lanes::assign(&self.run.store, task);
        if self.assigned.is_none() {
            let (run, number, wake) = (self.run.clone(), lane.number, wake.clone());
            std::thread::spawn(move || run.end(assigned.and_then(|()| run.work(number)), &wake));
        } else {
            assigned?;
        }
        self.assigned = Some(now);
        halted
    }

    pub fn halt(&mut self, halt: Option<Halt>) -> Result<()> {
        let Some(halt) = halt.filter(|halt| self.obeyed != Some(*halt)) else { return Ok(()) };
        let mut shared = self.run.shared.lock();
        shared.halted = true;
        if halt == Halt::Stop {
            shared.keepers.iter().for_each(Keeper::cut);
            if shared.end.is_none() && shared.stopping.is_none() {
                shared.stopping = self.run.store.ask_to_stop(Duration::from_secs(1)).ok();
            }
        }
        drop(shared);
        let command = if halt == Halt::Stop { Command::Stop } else { Command::Pause };
        self.run.store.lock()?.write(&Control { command })?;
        self.obeyed = Some(halt);
        Ok(())
    }

    pub fn vacated(&self) -> Option<Vacated> {
        let failure = self.run.shared.lock().end.clone()?.err().map(|error| error.to_string());
        Some(Vacated { id: self.run.store.id.clone(), failure })
    }

    pub fn common_cause(&self) -> Option<String> {
        self.run.shared.lock().common_cause.clone()
    }

    pub fn is_over(&self) -> bool {
        self.run.shared.lock().over
    }
}

impl Run {
    fn end(&self, end: Result<()>, wake: &Sender<Wake>) {
        let mut shared = self.shared.lock();
        (shared.end, shared.stopping) = (Some(end), None);
        drop(shared);
        let _ = wake.send(Wake::Files);
        // Now, so that the morning's first list does not have to read every report.
        if let Err(error) = self.appraise() {
            tracing::warn!("{}: {error}", self.store.id);
        }
        self.shared.lock().over = true;
        let _ = wake.send(Wake::Files);
    }

    fn work(&self, lane: u32) -> Result<()> {
        let store = &self.store;
        let environment = lanes::environment(store, &self.store.id, lane);
        if !self.shared.lock().halted
            && let Err(error) = worktree::make(store).and_then(|()| self.prepare(&environment))
        {
            let common_cause = self.try_the_base();
            let is_own = common_cause.is_none();
            self.shared.lock().common_cause = common_cause;
            return if is_own { Err(error) } else { Ok(()) };
        }
        let backlog = file::read(&store.project())?;
        if self.is_past_stop_time(&backlog) {
            return Ok(());
        }
        let assignment: Assignment = store.try_read()?;
        let until =
            if backlog.mode == Mode::Going && !assignment.planner { backlog.until } else { None };
        let locked = store.lock()?;
        // Under the run's lock, so that a halt either is seen here or reaches the daemon.
        if self.shared.lock().halted {
            return Ok(());
        }
        locked.write(&Control::default())?;
        locked.enqueue(Request::Start { until })?;
        drop(locked);
        if supervisor::look_after(store, "daemon", &environment)? {
            return Ok(());
        }
        let log = store.log_file("daemon.log")?;
        Err(Error::system("Its daemon died again and again.", format!("Read {}.", log.display())))
    }

    /// The stop time may pass while `setup` runs, and the run would then begin without one.
    fn is_past_stop_time(&self, backlog: &Backlog) -> bool {
        backlog.hold == Some(Hold::StopTime)
            && backlog.task(&self.store.id).is_some_and(|it| !it.is_solo())
    }

    /// Runs `work` with a keeper that a stop cuts. Gives `None` if the lane is halted already.
    fn keeping<T>(&self, lock: &TreeLock, work: impl FnOnce(&Keeper) -> T) -> Option<T> {
        let keeper = lock.keeper();
        let mut shared = self.shared.lock();
        if shared.halted {
            return None;
        }
        shared.keepers.push(keeper.clone());
        drop(shared);
        let result = work(&keeper);
        // It holds the lock, which the run needs next.
        self.shared.lock().keepers.pop();
        Some(result)
    }

    fn prepare(&self, lane: &[(&'static str, String)]) -> Result<()> {
        let assignment: Assignment = self.store.try_read()?;
        let settings = &config::setup(&self.store).settings;
        // The user may have added to either, to help this very task.
        let recipe = fingerprint(format!("{:?}", (&settings.setup, &settings.copy)).as_bytes());
        let is_outdated = assignment.prepared_by.is_some_and(|old| old != recipe);
        if assignment.planner {
            return checkout::bring_instructions(
                &Repository::open(&self.store.project())?,
                &self.store,
            );
        }
        if assignment.prepared && !is_outdated {
            return Ok(());
        }
        let tree = self.store.lock_tree(FREE_WITHIN)?;
        let prepared = self.keeping(&tree, |keeper| self.set_up(settings, keeper, lane));
        if prepared.transpose()? == Some(true) {
            self.store.lock()?.update(|it: &mut Assignment| {
                (it.prepared, it.prepared_by) = (true, Some(recipe))
            })?;
        }
        Ok(())
    }

    /// Says whether it got to the end. A halt that cuts it short is no failure, and it runs again.
    fn set_up(
        &self,
        settings: &Settings,
        keeper: &Keeper,
        lane: &[(&'static str, String)],
    ) -> Result<bool> {
        let store = &self.store;
        let show = &|text: &str| trial::show(store, SETUP_JOB, text);
        let runner = Runner { store, settings, keeper, job: SETUP_JOB, lane, show };
        let source = Repository::open(&store.project())?;
        let (mut retries, mut works_on_the_base) = (Retries::new(runner), false);
        while let Some(failed) = checkout::prepare(&source, runner)? {
            if self.shared.lock().halted {
                return Ok(false);
            }
            let is_network = retry::blames_the_network(&failed);
            if !retries.allow(&failed) || works_on_the_base && !is_network {
                return Err(Error::system(
                    format!("Its worktree could not be set up: {}", failed.report()),
                    "Mend that or change `setup`, then retry the task.",
                ));
            }
            store.project().note(
                Level::Warn,
                "task.setup_retry",
                format!("{}: {}", self.store.id, failed.headline()),
            );
            // A fault of this task alone, as in the work that it builds on, will not pass with time.
            if retries.failures == 2 && !is_network {
                works_on_the_base = self.try_the_base().is_none();
            }
            retries.wait(&failed, || self.shared.lock().halted);
            if self.shared.lock().halted {
                return Ok(false);
            }
        }
        Ok(!keeper.is_cut())
    }

    /// Sets up a fresh checkout of the base, and gives the cause if that fails too.
    fn try_the_base(&self) -> Option<String> {
        let project = &self.store.project();
        let settings = &config::setup(project).settings;
        let base = &file::read(project).ok()?.base?;
        let is_halted = || self.shared.lock().halted;
        let lock = clock::poll(TRIAL_WITHIN, || match evening::lock(project, Duration::ZERO) {
            Err(error) if error.kind == ErrorKind::Busy && !is_halted() => None,
            locked => Some(locked),
        });
        let lock = lock?.ok()?;
        let report = self.keeping(&lock, |keeper| {
            let (occasion, show) = (Occasion::TaskFailed, &|_: &str| {});
            evening::run(
                evening::Request { project, settings, base, occasion, keeper, show },
                &lock,
            )
        });
        let report = report.flatten()?;
        report.is_broken().then_some(report.message)
    }

    fn appraise(&self) -> Result<()> {
        let Some(seen) = seen::read(&self.store)? else { return Ok(()) };
        let work = appraisal::appraise(&self.store, &seen)?;
        file::edit(&self.store.project(), |backlog| {
            crate::rules::backlog::edits::appraised(backlog, &self.store.id, work);
            Ok(())
        })
    }
}
