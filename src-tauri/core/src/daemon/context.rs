//! What a job's thread is given.

use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::Wake;
use crate::config::Setup;
use crate::model::{Activity, Job, Result, RunState, text};
use crate::store::{Store, TreeLock};
use crate::sys::clock;
use crate::sys::keeper::Keeper;

/// All that one job's thread works from.
pub(super) struct JobContext {
    pub store: Store,
    pub state: RunState,
    pub setup: Setup,
    pub job: Job,
    pub keeper: Keeper,
    pub wake: Sender<Wake>,
    pub lock: Result<TreeLock>,
    pub left_over: bool,
    pub last_shown: Mutex<Option<Instant>>,
}

impl JobContext {
    /// Tells watchers what the job is doing now.
    pub fn show(&self, text: &str) {
        let activity = Activity {
            job: self.job.id.clone(),
            text: text::headline(text, 200),
            since: clock::now(),
        };
        let _ = self.store.write_activity(&activity);
    }

    pub fn show_progress(&self, text: &str) {
        let mut last_shown = self.last_shown.lock();
        if last_shown.is_none_or(|at| at.elapsed() > Duration::from_millis(250)) {
            *last_shown = Some(Instant::now());
            self.show(text);
        }
    }
}
