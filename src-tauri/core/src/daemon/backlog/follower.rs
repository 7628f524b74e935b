//! Looking after the tasks' pull requests, on a thread.

use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crate::forge::follow_up;
use crate::model::backlog::Backlog;
use crate::model::{Settings, Timestamp};
use crate::rules::backlog::has_work;
use crate::store::ProjectStore;
use crate::sys::clock;

/// In units of `retry.baseSeconds`, which usually makes two minutes.
const BETWEEN_LOOKS: f64 = 24.0;
/// How long the daemon stays for pull requests alone, after the last task has ended.
const LINGERS: Duration = Duration::from_secs(12 * 60 * 60);

pub(super) struct Follower {
    thread: Option<JoinHandle<()>>,
    looked_at: Instant,
    worked_at: Instant,
    /// Set while there is a pull request to stay for.
    pub wake_at: Option<Timestamp>,
}

impl Follower {
    pub fn new() -> Self {
        let now = Instant::now();
        Self { thread: None, looked_at: now, worked_at: now, wake_at: None }
    }

    pub fn follow(&mut self, project: &ProjectStore, backlog: &Backlog, settings: &Settings) {
        if has_work(backlog) {
            self.worked_at = Instant::now();
        }
        let was_looking = self.thread.is_some();
        if self.thread.take_if(|thread| thread.is_finished()).is_some() {
            self.looked_at = Instant::now();
        }
        let any = self.worked_at.elapsed() < LINGERS
            && !follow_up::followed(project, backlog, settings).is_empty();
        // In the middle of its last round, a task is followed no more and is not yet queued.
        let is_needed = any || backlog.follows && was_looking;
        let seconds = (BETWEEN_LOOKS * settings.retry.base_seconds).clamp(0.5, 3600.0);
        let pause = Duration::from_secs_f64(seconds);
        self.wake_at = is_needed.then(|| clock::now() + pause / 4);
        let is_due = self.looked_at.elapsed() >= pause;
        if any && is_due && self.thread.is_none() {
            let (project, settings) = (project.clone(), settings.clone());
            self.thread = Some(std::thread::spawn(move || {
                follow_up::look(&project, &settings).unwrap_or_else(|it| tracing::warn!("{it}"));
            }));
        }
    }
}
