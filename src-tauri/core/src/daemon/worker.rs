//! Runs the state's one job on a thread, under the working tree's lock.

use std::collections::HashSet;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use super::{Wake, turn};
use crate::checkpoint;
use crate::checkpoint::Workspace;
use crate::config::Setup;
use crate::model::{
    AUTODEV, Activity, Changes, ErrorKind, Job, Notice, Request, Result, RunState, Unrecorded,
    Work, text,
};
use crate::rules::run::{JobEnd, JobResult};
use crate::store::{Store, TreeLock};
use crate::sys::keeper::Keeper;
use crate::sys::{clock, shell};

pub(super) struct Worker {
    store: Store,
    wake: Sender<Wake>,
    /// Away while a job's thread has it.
    bench: Option<Box<Bench>>,
    /// Held from one job to the next, until the run rests or waits.
    lock: Option<TreeLock>,
    /// The last job that was begun.
    begun: Option<(String, Keeper)>,
    /// The job that an earlier daemon began. It is settled, and never run again.
    left_over: Option<String>,
}

/// What lasts from one job to the next.
#[derive(Default)]
pub(super) struct Bench {
    workspace: Option<Workspace>,
    /// The run's branch and first checkpoint were made sure of under the present hold of the lock.
    prepared: bool,
    /// Every state that the files have had in this run.
    seen: HashSet<String>,
}

/// All that one job's thread works from.
pub(super) struct Order {
    pub store: Store,
    pub state: RunState,
    pub setup: Setup,
    pub job: Job,
    pub keeper: Keeper,
    pub wake: Sender<Wake>,
    lock: Result<TreeLock>,
    left_over: bool,
    last_shown: std::cell::Cell<Option<Instant>>,
}

impl Worker {
    pub fn new(store: Store, left_over: Option<&Job>, wake: Sender<Wake>) -> Self {
        let changes = store.spans().filter_map(|span| span.changes);
        let seen = changes.flat_map(|changes| [changes.from.tree, changes.to.tree]).collect();
        let bench = Some(Box::new(Bench { seen, ..Bench::default() }));
        Self {
            store,
            wake,
            bench,
            lock: None,
            begun: None,
            left_over: left_over.map(|job| job.id.clone()),
        }
    }

    pub fn take_back(&mut self, bench: Box<Bench>) {
        self.bench = Some(bench);
    }

    /// Whether the state's job is a new one that no process has been started for.
    pub fn is_yet_to_begin(&self, state: &RunState) -> bool {
        state
            .job
            .as_ref()
            .is_some_and(|job| !self.has_begun(job) && self.left_over.as_ref() != Some(&job.id))
    }

    fn has_begun(&self, job: &Job) -> bool {
        self.begun.as_ref().is_some_and(|(id, _)| *id == job.id)
    }

    pub fn obey_cut(&self, state: &RunState) {
        if let (Some(job), Some((id, keeper))) = (&state.job, &self.begun)
            && (job.cut.is_some() && job.id == *id)
        {
            keeper.cut();
        }
    }

    /// Makes the processes match a state that is on disk: begins its job, ends it, or lets go of the tree.
    pub fn follow(&mut self, state: &RunState, setup: &Setup) {
        match &state.job {
            Some(job) if !self.has_begun(job) => self.begin(job, state, setup),
            Some(_) => {}
            None => {
                if let Some(bench) = &mut self.bench {
                    (self.lock, self.begun, bench.prepared) = (None, None, false);
                }
            }
        }
        self.obey_cut(state);
    }

    fn begin(&mut self, job: &Job, state: &RunState, setup: &Setup) {
        let lock = self.lock.clone().map_or_else(|| self.store.lock_tree(Duration::ZERO), Ok);
        // A restore, or the keeper of a dead daemon, has the tree: the next tick tries again.
        if lock.as_ref().is_err_and(|error| error.kind == ErrorKind::Busy) {
            return;
        }
        let Some(mut bench) = self.bench.take() else { return };
        self.lock = lock.clone().ok();
        let keeper = self.lock.as_ref().map(TreeLock::keeper).unwrap_or_default();
        self.begun = Some((job.id.clone(), keeper.clone()));
        let order = Order {
            store: self.store.clone(),
            state: state.clone(),
            setup: setup.clone(),
            job: job.clone(),
            keeper,
            wake: self.wake.clone(),
            lock,
            left_over: self.left_over.as_ref() == Some(&job.id),
            last_shown: None.into(),
        };
        std::thread::spawn(move || {
            let end = Box::new(order.carry_out(&mut bench));
            let Order { job, wake, lock, keeper, .. } = order;
            // Let go first: whoever sees the run at rest must find the tree free.
            drop((lock, keeper));
            let _ = wake.send(Wake::Ended { job: job.id, end, bench });
        });
    }
}

impl Order {
    fn carry_out(&self, bench: &mut Bench) -> JobEnd {
        let mut unrecorded = self.job.work.unrecorded().or_else(|| self.state.unrecorded.clone());
        // Trust can be revoked at any moment, and then not even git runs.
        let allowed = self.store.require_trust().and_then(|()| self.lock.clone());
        let result = match &self.job.work {
            Work::Look => JobResult::Looked,
            Work::Turn(open) => {
                let end = if self.left_over {
                    turn::settle(self)
                } else {
                    turn::take(self, open, allowed.is_ok())
                };
                if let (Some(work), Some(headline)) = (&mut unrecorded, &end.record.headline) {
                    work.subject.clone_from(headline);
                }
                JobResult::Turn(Box::new(end))
            }
            _ if self.left_over || allowed.is_err() => JobResult::Abandoned,
            Work::Check { command, .. } | Work::Gate { command, .. } => self.run_command(command),
        };
        let was_cut = self.keeper.is_cut() || self.left_over;
        let changes = allowed.and_then(|lock| self.close(bench, &lock, unrecorded));
        let seen_before = changes.as_ref().is_ok_and(|changes| {
            bench.seen.insert(changes.from.tree.clone());
            !bench.seen.insert(changes.to.tree.clone())
        });
        JobEnd { result, was_cut, changes, seen_before }
    }

    fn run_command(&self, line: &str) -> JobResult {
        self.show(&format!("Running {line}"));
        let mut command = shell::command(line);
        command.current_dir(self.store.root());
        // A check runs the team's code, which may no more give the user's commands than the team.
        if matches!(self.job.work, Work::Check { .. }) {
            command.env("AUTODEV_PROJECT", self.store.root()).env("AUTODEV_TURN", &self.job.id);
        }
        let (exit_code, output) = shell::run(&self.keeper, &command, b"")
            .unwrap_or_else(|error| (None, error.to_string()));
        JobResult::Command { exit_code, output }
    }

    /// Checkpoints the files, and commits what `work` changed.
    fn close(
        &self,
        bench: &mut Bench,
        lock: &TreeLock,
        work: Option<Unrecorded>,
    ) -> Result<Changes> {
        let settings = &self.setup.settings.git;
        let mut progress = |text: &str| self.show_progress(text);
        let workspace = match &mut bench.workspace {
            Some(workspace) => workspace,
            empty => empty.insert(Workspace::open(&self.store, lock)?),
        };
        let mut recorded = None;
        if let Some(Unrecorded { from, author, subject }) = &work {
            let turn = self.state.open_turn().map(|_| self.job.id.as_str());
            let work = workspace.record(
                lock,
                settings,
                checkpoint::Work { from, author, subject, turn },
            )?;
            self.raise(work.notices)?;
            recorded = Some(work.changes);
        }
        if !bench.prepared {
            self.raise(workspace.begin_run(lock, settings, &mut progress)?)?;
            bench.prepared = true;
        }
        recorded.map_or_else(
            || {
                workspace.look(lock, &mut progress).map(|files| Changes {
                    from: files.clone(),
                    to: files,
                    ..Changes::default()
                })
            },
            Ok,
        )
    }

    fn raise(&self, notices: Vec<String>) -> Result<()> {
        for text in notices {
            let held = self.store.lock()?;
            held.add_notice(&Notice {
                ts: clock::now(),
                from: AUTODEV.into(),
                text: text.clone(),
                ..Notice::default()
            })?;
            held.enqueue(Request::Noticed { from: AUTODEV.into(), text })?;
        }
        Ok(())
    }

    /// Tells watchers what the job is doing now.
    pub fn show(&self, text: &str) {
        let activity = Activity {
            job: self.job.id.clone(),
            text: text::headline(text, 200),
            since: clock::now(),
        };
        let _ = self.store.write_activity(&activity);
    }

    fn show_progress(&self, text: &str) {
        if self.last_shown.get().is_none_or(|at| at.elapsed() > Duration::from_millis(250)) {
            self.last_shown.set(Some(Instant::now()));
            self.show(text);
        }
    }
}
