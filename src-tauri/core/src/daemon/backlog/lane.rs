//! One task's time in a lane, on a thread: its worktree, its setup, and then its run's daemon.

use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::backlog::{appraisal, file, lanes, seen, worktree};
use crate::checks::Runner;
use crate::daemon::{Wake, supervisor};
use crate::git::repository::Repository;
use crate::model::backlog::{Allowance, Assignment, Mode, Task};
use crate::model::{Command, Error, Halt, Request, Result};
use crate::rules::backlog::Vacated;
use crate::store::Store;
use crate::store::project::files::Control;
use crate::sys::clock;
use crate::sys::keeper::Keeper;
use crate::{checkout, config};

/// Long enough for the processes of a dead daemon to be gone.
const FREE_WITHIN: Duration = Duration::from_secs(30);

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
    store: Store,
    id: String,
    shared: Arc<Mutex<Shared>>,
}

#[derive(Default)]
struct Shared {
    halted: bool,
    /// Of the project's setup commands, while those run.
    keeper: Option<Keeper>,
    /// Every process is gone; with an error if the run could not be started.
    end: Option<Result<()>>,
    over: bool,
}

impl Lane {
    pub fn new(store: Store, id: &str) -> Self {
        let run = Run { store, id: id.to_owned(), shared: Arc::default() };
        Self { run, assigned: None, obeyed: None, left_over: false }
    }

    /// Its run may have come to rest unseen, so it is given up and not simply started again.
    pub fn left_over(store: Store, id: &str, wake: &Sender<Wake>) -> Self {
        let lane = Self { left_over: true, ..Self::new(store, id) };
        let (run, wake) = (lane.run.clone(), wake.clone());
        std::thread::spawn(move || {
            clock::poll(Duration::MAX, || (!run.store.daemon_lives()).then_some(()));
            run.end(Ok(()), &wake);
        });
        lane
    }

    /// Tells the run what the backlog has decided, and begins it the first time.
    pub fn follow(&mut self, task: &Task, wake: &Sender<Wake>) -> Result<()> {
        let Some(lane) = task.lane.as_ref().filter(|_| !self.left_over) else { return Ok(()) };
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
        let mut shared = self.run.shared();
        shared.halted = true;
        shared.keeper.iter().filter(|_| halt == Halt::Stop).for_each(Keeper::cut);
        drop(shared);
        let command = if halt == Halt::Stop { Command::Stop } else { Command::Pause };
        self.run.store.lock()?.write(&Control { command })?;
        self.obeyed = Some(halt);
        Ok(())
    }

    pub fn vacated(&self) -> Option<Vacated> {
        let failure = self.run.shared().end.clone()?.err().map(|error| error.to_string());
        Some(Vacated { id: self.run.id.clone(), failure })
    }

    pub fn is_over(&self) -> bool {
        self.run.shared().over
    }
}

impl Run {
    fn shared(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn end(&self, end: Result<()>, wake: &Sender<Wake>) {
        self.shared().end = Some(end);
        let _ = wake.send(Wake::Files);
        // Now, so that the morning's first list does not have to read every report.
        if let Err(error) = self.appraise() {
            tracing::warn!("{}: {error}", self.id);
        }
        self.shared().over = true;
        let _ = wake.send(Wake::Files);
    }

    fn work(&self, lane: u32) -> Result<()> {
        let store = &self.store;
        if !self.shared().halted {
            worktree::make(store, &self.id)?;
            self.prepare()?;
        }
        let backlog = file::read(store)?;
        let assignment: Assignment = store.try_read()?;
        let until = backlog.until.filter(|_| backlog.mode == Mode::Going && !assignment.planner);
        let locked = store.lock()?;
        // Under the run's lock, so that a halt either is seen here or reaches the daemon.
        if self.shared().halted {
            return Ok(());
        }
        locked.write(&Control::default())?;
        locked.enqueue(Request::Start { until })?;
        drop(locked);
        if supervisor::look_after_task(store, &lanes::environment(store, &self.id, lane))? {
            return Ok(());
        }
        let log = store.log_file("daemon.log")?;
        Err(Error::system("Its daemon died again and again.", format!("Read {}.", log.display())))
    }

    fn prepare(&self) -> Result<()> {
        let Assignment { prepared: false, planner: false, .. } = self.store.try_read()? else {
            return Ok(());
        };
        let tree = self.store.lock_tree(FREE_WITHIN)?;
        let keeper = tree.keeper();
        let mut shared = self.shared();
        if shared.halted {
            return Ok(());
        }
        shared.keeper = Some(keeper.clone());
        drop(shared);
        let prepared = self.set_up(&keeper);
        // It holds the working tree's lock, which the run needs next.
        self.shared().keeper = None;
        // A stop that cuts it short is no failure, and it runs again.
        if !keeper.is_cut() {
            prepared?;
        }
        self.store.lock()?.update(|it: &mut Assignment| it.prepared = !keeper.is_cut())
    }

    fn set_up(&self, keeper: &Keeper) -> Result<()> {
        let (store, settings) = (&self.store, &config::setup(&self.store).settings);
        let runner = Runner { store, settings, keeper, job: "setup", show: &|_| {} };
        let top = store.task_places().worktree(&self.id);
        checkout::prepare(&Repository::open(&store.project())?, &top, &runner)
    }

    fn appraise(&self) -> Result<()> {
        let Some(seen) = seen::read(&self.store)? else { return Ok(()) };
        let work = appraisal::appraise(&self.store, &seen)?;
        file::edit(&self.store, |backlog| {
            crate::rules::backlog::edits::appraised(backlog, &self.id, work);
            Ok(())
        })
    }
}
