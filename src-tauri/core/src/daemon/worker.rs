//! Runs the state's one job on a thread, under the working tree's lock.

use std::sync::mpsc::Sender;
use std::time::Duration;

use super::Wake;
use super::context::JobContext;
use super::job::JobCache;
use crate::checkout::scratch;
use crate::checkpoint::deferred;
use crate::config::Setup;
use crate::git::state::GitState;
use crate::model::{ErrorKind, Job, RunState};
use crate::store::{Store, TreeLock};
use crate::sys::keeper::{self, Keeper};

pub(super) struct Worker {
    store: Store,
    wake: Sender<Wake>,
    /// Away while a job's thread has it.
    cache: Option<Box<JobCache>>,
    /// Held from one job to the next, until the run rests or waits.
    lock: Option<TreeLock>,
    /// The last job that was begun.
    begun: Option<(String, Keeper)>,
    /// The job that an earlier daemon began. It is settled, and never run again.
    left_over: Option<String>,
}

impl Worker {
    pub fn new(store: Store, left_over: Option<&Job>, wake: Sender<Wake>) -> Self {
        let changes = store.spans().filter_map(|span| span.changes);
        let seen = changes.flat_map(|changes| [changes.from.tree, changes.to.tree]).collect();
        let cache = Some(Box::new(JobCache { recorder: None, prepared: false, seen }));
        Self {
            store,
            wake,
            cache,
            lock: None,
            begun: None,
            left_over: left_over.map(|job| job.id.clone()),
        }
    }

    /// Whether work of a run at rest still awaits its commit, after trying to make that.
    pub fn owes_a_commit(&self) -> bool {
        let is_owed = || !self.store.read::<GitState>().deferred.is_empty();
        self.lock.is_none()
            && is_owed()
            && deferred::catch_up(&self.store, None).is_ok()
            && is_owed()
    }

    pub fn take_back(&mut self, cache: Box<JobCache>) {
        self.cache = Some(cache);
    }

    /// Whether no job's thread is at work.
    pub fn is_idle(&self) -> bool {
        self.cache.is_some()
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
                if let Some(cache) = &mut self.cache {
                    if self.lock.is_some() {
                        scratch::clear(&self.store);
                    }
                    (self.lock, self.begun, cache.prepared) = (None, None, false);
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
        let Some(mut cache) = self.cache.take() else { return };
        self.lock = lock.clone().ok();
        let keeper = self.lock.as_ref().map(TreeLock::keeper).unwrap_or_default();
        self.begun = Some((job.id.clone(), keeper.clone()));
        let context = JobContext {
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
        let span = tracing::info_span!("job", id = job.id, kind = job.work.name());
        std::thread::spawn(move || {
            let _span = span.entered();
            if context.left_over {
                // Its keeper may have been killed together with its daemon.
                keeper::kill_marked("AUTODEV_TURN", &context.job.id);
            }
            let end = Box::new(context.carry_out(&mut cache));
            let JobContext { job, wake, lock, keeper, .. } = context;
            // Let go first: whoever sees the run at rest must find the tree free.
            drop((lock, keeper));
            let _ = wake.send(Wake::Ended { job: job.id, end, cache });
        });
    }
}
