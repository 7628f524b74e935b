//! The backlog's trial of a fresh checkout, on a thread.

use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::Duration;

use parking_lot::Mutex;

use crate::daemon::Wake;
use crate::evening::{self, Occasion, Request, record};
use crate::model::backlog::Backlog;
use crate::model::{Activity, ErrorKind, Settings, TrialReport, text};
use crate::store::{ProjectStore, Store};
use crate::sys::clock;
use crate::sys::keeper::Keeper;

const JOB: &str = "trial";

pub(super) struct Trial {
    settings: Settings,
    base: String,
    /// The backlog's count of starts when it began.
    calls: u64,
    shared: Arc<Mutex<Shared>>,
}

#[derive(Default)]
struct Shared {
    called_off: bool,
    keeper: Option<Keeper>,
    /// Why the tasks cannot begin, if they cannot.
    verdict: Option<Result<(), String>>,
    over: bool,
}

/// Tells watchers what `store`, a backlog or a task, is doing before any run has a job.
pub(super) fn show(store: &Store, job: &str, text: &str) {
    let text = text::headline(text, 200);
    let _ = store.write_activity(&Activity { job: job.to_owned(), text, since: clock::now() });
}

impl Trial {
    pub fn begin(
        project: &ProjectStore,
        settings: &Settings,
        backlog: &Backlog,
        wake: &Sender<Wake>,
    ) -> Self {
        let base = backlog.base.clone().unwrap_or_default();
        let trial =
            Self { settings: settings.clone(), base, calls: backlog.calls, shared: Arc::default() };
        let (project, settings, base) = (project.clone(), settings.clone(), trial.base.clone());
        let (shared, wake) = (trial.shared.clone(), wake.clone());
        std::thread::spawn(move || {
            let verdict = work(&project, &settings, &base, &shared);
            // Or the next trial would seem to begin with this one's last step.
            show(project.backlog(), JOB, "");
            let mut shared = shared.lock();
            (shared.keeper, shared.verdict, shared.over) = (None, verdict, true);
            let _ = wake.send(Wake::Files);
        });
        trial
    }

    /// Whether its result is still the one that is wanted. A start cuts a long pause short.
    pub fn serves(&self, project: &ProjectStore, settings: &Settings, backlog: &Backlog) -> bool {
        let what_runs = |it: &Settings| {
            (
                it.checks.clone(),
                it.setup.clone(),
                it.copy.clone(),
                it.sandbox.clone(),
                it.proof.baseline,
            )
        };
        what_runs(&self.settings) == what_runs(settings)
            && backlog.base.as_deref().unwrap_or_default() == self.base
            && (backlog.calls == self.calls || record::read(project).retry_at.is_none())
    }

    pub fn call_off(&self) {
        let mut shared = self.shared.lock();
        shared.called_off = true;
        shared.keeper.iter().for_each(Keeper::cut);
    }

    pub fn verdict(&self) -> Option<Result<(), String>> {
        let shared = self.shared.lock();
        if shared.called_off { None } else { shared.verdict.clone() }
    }

    /// Whether it was called off, and its processes are gone.
    pub fn is_gone(&self) -> bool {
        let shared = self.shared.lock();
        shared.called_off && shared.over
    }
}

fn work(
    project: &ProjectStore,
    settings: &Settings,
    base: &str,
    shared: &Mutex<Shared>,
) -> Option<Result<(), String>> {
    let show = |text: &str| show(project.backlog(), JOB, text);
    show("Making a fresh checkout");
    // A rehearsal may have it, or the keeper of a dead daemon.
    let lock = loop {
        match evening::lock(project, Duration::from_millis(200)) {
            _ if shared.lock().called_off => return None,
            Err(error) if error.kind == ErrorKind::Busy => {}
            Err(error) => return Some(Err(error.to_string())),
            Ok(lock) => break lock,
        }
    };
    let keeper = &lock.keeper();
    let mut state = shared.lock();
    if state.called_off {
        return None;
    }
    state.keeper = Some(keeper.clone());
    drop(state);
    let request =
        Request { project, settings, base, occasion: Occasion::Start, keeper, show: &show };
    let report: TrialReport = evening::run(request, &lock)?;
    let stops = report.is_broken() && !record::read(project).accepted;
    Some(if stops { Err(report.message) } else { Ok(()) })
}
