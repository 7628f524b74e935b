//! The daemon: it feeds the rules what happens, stores what they decide, and runs their jobs.
//!
//! The loop itself never waits for an agent, git or the network, so it can always hear a stop.

mod audit_checkout;
pub mod backlog;
mod commit;
mod context;
mod job;
mod proving;
mod session;
mod side_effects;
mod supervisor;
mod turn;
mod worker;

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

pub use supervisor::{supervise, supervise_backlog};

use crate::config::{self, Editor, Setup, pin};
use crate::model::{
    Command, Error, ErrorKind, Request, Result, RunState, Spend, Status, TurnRecord, Usage, Work,
};
use crate::rules;
use crate::rules::run::{Facts, Input, JobEnd};
use crate::store::io::watch::Watch;
use crate::store::machine::quota;
use crate::store::project::files::{Control, Inbox};
use crate::store::{LockedStore, Store, fingerprint};
use crate::sys::clock::{self, Stopwatch};
use crate::sys::lock::Lock;
use crate::sys::process;
use commit::Committer;
use side_effects::SideEffects;
use worker::Worker;

const HEARTBEAT: Duration = Duration::from_secs(5);
const SUSPEND_AFTER: Duration = Duration::from_secs(60);

/// What wakes the loop before its next tick.
enum Wake {
    /// The inbox, the control file or the pinned copy changed.
    Files,
    Usage(Usage),
    Ended {
        job: String,
        end: Box<JobEnd>,
        cache: Box<job::JobCache>,
    },
    SideEffectDone,
}

struct Daemon<'a> {
    store: &'a Store,
    state: RunState,
    setup: Setup,
    /// What the project's tasks count against the run's ceilings.
    tasks_spend: Spend,
    quota: quota::Limits,
    committer: Committer,
    worker: Worker,
    side_effects: SideEffects,
    stopwatch: Stopwatch,
    last_beat: Option<Instant>,
    /// Heard, and not yet given to the rules.
    inputs: Vec<Input>,
    retiring: bool,
    /// A `stop` is waiting for this process to end.
    stopping: bool,
    alive: Lock,
    /// Logged once, however often it recurs.
    last_failure: Option<Error>,
}

/// The daemon's whole life. Its stdin is a pipe from the supervisor, and it ends when that closes.
pub fn run(root: &Path) -> Result<()> {
    let store = Store::find(root)?;
    let (life, alive) = begin_life(&store)?;

    let (wake, wakes) = mpsc::channel();
    let _watch =
        watch(&store, ["inbox.json", "control.json", "pinned.json", "task.json"], wake.clone());

    let mut daemon = Daemon::recover(&store, alive, wake)?;
    let mut woken = true;
    // With its folders deleted, no command could reach the daemon to end it.
    while life.exists() && store.root().exists() {
        daemon.cycle(woken);
        if daemon.is_finished() {
            daemon.close();
            break;
        }
        woken = daemon.listen(&wakes);
    }
    Ok(())
}

/// Wakes the loop when a file with one of `names` changes.
fn watch(store: &Store, names: [&'static str; 4], wake: Sender<Wake>) -> Watch {
    let mut watch = Watch::new(move |path| {
        if names.iter().any(|name| path.ends_with(name)) {
            let _ = wake.send(Wake::Files);
        }
    });
    watch.cover(&[store.state_dir().to_owned()]);
    watch
}

/// Ties this process to its supervisor. Gives the lock by which a daemon is known to live, and its file.
fn begin_life(store: &Store) -> Result<(PathBuf, Lock)> {
    process::exit_on_panic(store.log_file("daemon.log")?);
    std::thread::spawn(|| {
        let _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
        process::exit_with_group(0);
    });
    let life = store.lock_file("daemon")?;
    let alive = Lock::within(&life, Duration::from_secs(5))?.ok_or_else(|| {
        Error::new(ErrorKind::Busy, "Another daemon has this project.", "Run `autodev stop`.")
    })?;
    Ok((life, alive))
}

impl<'a> Daemon<'a> {
    fn recover(store: &'a Store, alive: Lock, wake: Sender<Wake>) -> Result<Self> {
        let locked = store.lock()?;
        let state = locked.try_state()?;
        pin::require_readable(store)?;
        let set_back = state.heartbeat.map(|beat| beat - clock::now());
        Ok(Self {
            store,
            setup: pin::pinned(store),
            tasks_spend: Spend::default(),
            quota: quota::Limits::new(store.machine()),
            committer: Committer::new(state.job.as_ref()),
            worker: Worker::new(store.clone(), state.job.as_ref(), wake.clone()),
            side_effects: SideEffects::new(store.clone(), wake),
            stopwatch: Stopwatch::start(),
            last_beat: None,
            inputs: set_back
                .filter(|by| by.num_seconds() > 0)
                .map(Input::ClockSetBack)
                .into_iter()
                .collect(),
            retiring: false,
            stopping: false,
            alive,
            last_failure: None,
            state,
        })
    }

    /// Sleeps until something happens or a tick is due, and says whether something happened.
    fn listen(&mut self, wakes: &Receiver<Wake>) -> bool {
        let beat = clock::patience(HEARTBEAT)
            .saturating_sub(self.last_beat.map_or(Duration::ZERO, |at| at.elapsed()));
        let tick = match (&self.state.job, &self.state.wait) {
            (Some(_), _) => Duration::from_millis(100),
            (None, _) if self.last_failure.is_some() => Duration::from_millis(250),
            (None, Some(_)) => Duration::from_secs(1),
            (None, None) => HEARTBEAT,
        };
        let due = self.state.wait.as_ref().map(|wait| wait.until).or(self.state.suspend_at);
        let due = due.map_or(tick, |due| (due - clock::now()).to_std().unwrap_or_default());
        let first = wakes.recv_timeout(tick.min(beat).min(due).max(Duration::from_millis(1))).ok();
        let woken = first.is_some();
        for wake in first.into_iter().chain(wakes.try_iter()) {
            match wake {
                Wake::Usage(usage) => {
                    self.committer.meter(usage);
                    self.inputs.push(Input::Usage(usage));
                }
                Wake::Ended { job, end, cache } => {
                    self.worker.take_back(cache);
                    if self.state.job.as_ref().is_some_and(|open| open.id == job) {
                        self.inputs.push(Input::Ended(end));
                    }
                }
                Wake::Files | Wake::SideEffectDone => {}
            }
        }
        woken
    }

    fn cycle(&mut self, woken: bool) {
        let lap = self.stopwatch.lap();
        let beat = self.last_beat.is_none_or(|at| at.elapsed() >= clock::patience(HEARTBEAT));
        self.inputs.insert(0, Input::Tick { seconds: lap.seconds, slept: lap.slept });
        self.inputs.extend(lap.set_back.map(Input::ClockSetBack));
        self.stopping = self.store.is_asked_to_stop();
        if self.stopping {
            // Before a job's end, which would otherwise begin the next.
            self.inputs.insert(1, Input::Command(Command::Stop));
        }
        if beat {
            self.alive.beat();
            self.last_beat = Some(Instant::now());
            self.state.heartbeat = Some(clock::now());
            // The log may have rotated away from under this process's own output.
            let _ = self.store.log_file("daemon.log").map(|log| process::send_output_to(&log));
        }
        // A bare tick reads no file and takes no lock, unless it makes the rules decide something.
        if woken || beat || self.last_failure.is_some() || self.has_news() || self.decide() {
            let mut exchanged = self.store.lock().and_then(|locked| self.exchange(&locked, beat));
            if exchanged.as_ref().is_err_and(|error| self.make_room(error)) {
                exchanged = self.store.lock().and_then(|locked| self.exchange(&locked, beat));
            }
            match exchanged {
                Ok(()) => self.last_failure = None,
                Err(error) => self.survive(error),
            }
        }
        if self.committer.is_stored() {
            self.worker.follow(&self.state, &self.setup);
        } else {
            self.worker.obey_cut(&self.state);
        }
        self.side_effects.keep_awake(self.state.status.is_active());
    }

    /// Reads, decides and writes under one hold, so that no message slips in before `completed`.
    fn exchange(&mut self, locked: &LockedStore, beat: bool) -> Result<()> {
        let mut inputs = self.drain(locked)?;
        let commanded = inputs.iter().any(|input| matches!(input, Input::Command(_)));
        if !inputs.is_empty() || self.has_news() || self.state.status.is_active() {
            inputs.extend(self.refresh_setup(locked)?);
            self.tasks_spend =
                crate::backlog::spend::beside(self.store, &self.setup.settings.backlog)?;
        }
        // Before a job's end, so that a message sent during the job is known when it is judged.
        let ticks =
            self.inputs.iter().take_while(|input| matches!(input, Input::Tick { .. })).count();
        self.inputs.splice(ticks..ticks, inputs);
        let news = self.has_news();
        if self.decide() || news || beat || !self.committer.is_stored() {
            let side_effects = self.committer.commit(locked, &mut self.state, &self.setup)?;
            self.side_effects.run(side_effects);
        }
        if commanded { locked.write(&Control::default()) } else { Ok(()) }
    }

    fn has_news(&self) -> bool {
        self.inputs.iter().any(|input| !matches!(input, Input::Tick { .. }))
    }

    fn job_has_ended(&self) -> bool {
        self.inputs.iter().any(|input| matches!(input, Input::Ended(_)))
    }

    fn drain(&mut self, locked: &LockedStore) -> Result<Vec<Input>> {
        if let Err(error) = config::goal::finish_pending(locked) {
            tracing::warn!("{error}");
        }
        let operations = locked.try_read::<Inbox>()?.operations;
        self.state.taken.retain(|id| operations.iter().any(|operation| operation.id == *id));
        for operation in &operations {
            match operation.request {
                Request::Retire => self.retiring = true,
                Request::Start { .. } => self.retiring = false,
                _ => {}
            }
        }
        let command =
            Some(locked.try_read::<Control>()?.command).filter(|command| *command != Command::None);
        Ok(operations
            .into_iter()
            .map(Input::Operation)
            .chain(command.map(Input::Command))
            .collect())
    }

    /// Takes up the user's edits, and holds back those made while the team's work was running.
    fn refresh_setup(&mut self, locked: &LockedStore) -> Result<Vec<Input>> {
        let editor = match self.state.job.as_ref().map(|job| &job.work) {
            // A turn that is open only there was left by a daemon whose state has been lost.
            None if locked.try_read::<TurnRecord>()?.open => Editor::Team,
            None | Some(Work::Checkpoint) => Editor::User,
            Some(_) if self.job_has_ended() => Editor::Team,
            Some(_) => {
                pin::require_readable(locked)?;
                self.setup = pin::pinned(locked);
                return Ok(Vec::new());
            }
        };
        config::goal::finish_pending(locked)?;
        if editor == Editor::Team
            && let Err(error) = config::memory::ensure(locked)
        {
            tracing::warn!("{error}");
        }
        let (setup, newly_held) = pin::sync(locked, editor)?;
        self.setup = setup;
        Ok(newly_held.iter().map(|edit| Input::Notice(edit.notice())).collect())
    }

    /// Gives the rules what was heard, and says whether they decided anything that must be stored.
    fn decide(&mut self) -> bool {
        let outline = |state: &RunState| {
            let job = state.job.as_ref().map(|job| (job.id.clone(), job.cut));
            (state.status, job, state.wait.is_some(), state.suspend_at, state.pending_effects.len())
        };
        let before = outline(&self.state);
        let now = clock::now();
        let limited = self.quota.limited(self.setup.settings.limits.max_quota_percent, now);
        self.state.blocked.retain(|id, block| !self.quota.cleared_since(id, block.since));
        // Only the end of a job can complete a run.
        let suspend = self.job_has_ended()
            && !self.store.is_led_by_backlog()
            && config::machine_settings(self.store.machine()).0.suspend_on_completion;
        let facts = Facts {
            now,
            settings: &self.setup.settings,
            goal: &|| fingerprint(self.setup.goal.as_bytes()),
            team: &self.setup.team,
            limited: &limited,
            allowance: self.setup.allowance,
            tasks_spend: self.tasks_spend,
            suspend_after: suspend.then(|| clock::patience(SUSPEND_AFTER)),
        };
        rules::run::step(&mut self.state, self.inputs.drain(..), &facts);
        let decided = outline(&self.state) != before;
        self.committer.mark_unstored(decided);
        decided
    }

    /// Frees the reserve if `error` is a full disk, and says whether that made a difference.
    fn make_room(&self, error: &Error) -> bool {
        error.kind == ErrorKind::DiskFull && self.store.free_reserve()
    }

    /// A read or a write failed. No job begins until its record is on disk, the limits and a stop
    /// still end the one that runs, and the run says why if it can.
    fn survive(&mut self, error: Error) {
        if self.last_failure.replace(error.clone()).as_ref() != Some(&error) {
            tracing::error!("{error}");
        }
        self.committer.mark_unstored(true);
        self.make_room(&error);
        if self.worker.is_yet_to_begin(&self.state) {
            self.inputs.push(Input::Unstored(error));
        }
        // A job's end is judged only together with the inbox and the edits that it made.
        let ended: Vec<Input> =
            self.inputs.extract_if(.., |input| matches!(input, Input::Ended(_))).collect();
        if !ended.is_empty() {
            self.inputs.retain(|input| !matches!(input, Input::Tick { .. }));
        }
        let decided = self.decide();
        self.inputs = ended;
        let commit = |locked| self.committer.commit(&locked, &mut self.state, &self.setup);
        if decided && let Ok(side_effects) = self.store.lock().and_then(commit) {
            self.side_effects.run(side_effects);
        }
    }

    /// The last write spares the next daemon a replay, and nothing is lost without it.
    fn close(&self) {
        self.store.free_reserve();
        if self.committer.is_stored() {
            let _ = self.store.lock().and_then(|locked| locked.write(&self.state));
        }
    }

    fn is_finished(&mut self) -> bool {
        // A stop does not wait for the disk. What is not stored is settled as after a crash.
        if self.stopping && self.last_failure.is_some() && self.worker.is_idle() {
            return true;
        }
        let status = self.state.status;
        self.retiring &= !status.is_active();
        let over =
            matches!(status, Status::Idle | Status::Completed | Status::Stopped | Status::Crashed);
        // A lock that a turn left in git may go at any moment, and then no command is needed.
        let owes = !status.is_active() && self.worker.owes_a_commit();
        let over = over && !(owes && status == Status::Completed && !self.stopping);
        // A task at rest gives up its lane.
        let leaves = self.retiring || self.store.is_led_by_backlog() && !status.is_active();
        (over || leaves)
            && self.state.job.is_none()
            && self.state.suspend_at.is_none()
            && self.committer.is_stored()
            && (status == Status::Stopped || self.side_effects.are_done())
    }
}
