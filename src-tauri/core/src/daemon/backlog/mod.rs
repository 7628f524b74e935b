//! The backlog's daemon: it stores what the backlog's rules decide, and looks after one ordinary
//! daemon in each lane. Those end when it does, so no task outlives the count of its spend.

mod follower;
mod integration;
mod lane;
mod trial;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use super::side_effects::SideEffects;
use super::{HEARTBEAT, SUSPEND_AFTER, Wake};
use crate::backlog::integration::{key, point_ref, tip};
use crate::backlog::{file, lanes};
use crate::git::repository::Repository;
use crate::model::backlog::{Backlog, Mode, Task, TrialState};
use crate::model::{Effect, Error, Halt, Result, RunState, Settings, Timestamp};
use crate::rules::backlog::integration::Ground;
use crate::rules::backlog::{self as rules, Facts, Vacated, edits};
use crate::store::io::document::Document;
use crate::store::{ProjectStore, Store};
use crate::sys::clock;
use crate::sys::disk::{self, Durability};
use crate::{config, evening};
use follower::Follower;
use integration::Worker;
use lane::Lane;
use trial::Trial;

/// With less free, or on a small disk less than a tenth, no new worktree is made.
const DISK_LOW_BYTES: u64 = 1 << 30;

struct Daemon {
    project: ProjectStore,
    wake: Sender<Wake>,
    /// By task. Each has a lane in `backlog.json`.
    lanes: BTreeMap<String, Lane>,
    /// Those that were given up, and whose thread has yet to end.
    closing: Vec<Lane>,
    /// The trial of a fresh checkout, until its thread has ended and its result is stored.
    trial: Option<Trial>,
    /// The integration's job, until its thread has ended and its result is stored.
    worker: Option<Worker>,
    /// What the integration's ref was last pointed at.
    integrated: Option<Option<String>>,
    /// Kept, since opening it takes a process.
    repository: Option<Repository>,
    follower: Follower,
    side_effects: SideEffects,
    /// Logged once, however often it recurs.
    last_failure: Option<Error>,
}

/// The daemon's whole life. Its stdin is a pipe from the supervisor, and it ends when that closes.
pub fn run(root: &Path) -> Result<()> {
    let project = Store::find(root)?.project();
    let home = project.backlog().clone();
    let (life, alive) = super::begin_life(&home)?;
    // It holds only why the last supervisor gave up.
    disk::remove_file(&home.file(RunState::NAME))?;

    let (wake, wakes) = mpsc::channel();
    let mut watch = super::watch(
        &home,
        ["backlog.json", "inbox.json", "pinned.json", "state.json"],
        wake.clone(),
    );
    let stored = file::read(&project)?;
    let left_over = stored
        .in_lanes()
        .map(|(task, _)| (task.id.clone(), Lane::left_over(project.task(&task.id), &wake)));
    let mut daemon = Daemon {
        side_effects: SideEffects::new(Store::clone(&project), wake.clone()),
        lanes: left_over.collect(),
        closing: Vec::new(),
        trial: None,
        worker: None,
        follower: Follower::new(),
        integrated: None,
        repository: None,
        last_failure: None,
        project,
        wake,
    };
    // With its folders deleted, no command could reach the daemon to end it.
    while life.exists() && daemon.project.root().exists() {
        alive.beat();
        let due = match daemon.cycle() {
            Ok(backlog) if daemon.is_finished(&backlog) => break,
            Ok(backlog) => {
                daemon.last_failure = None;
                watch.cover(&daemon.folders(&backlog));
                [backlog.at, backlog.until, backlog.suspend_at, daemon.follower.wake_at]
                    .into_iter()
                    .flatten()
                    .min()
            }
            // A stop does not wait for the disk: the tasks end with this process, as in a crash.
            Err(_) if home.is_asked_to_stop() => break,
            Err(error) => {
                daemon.survive(error);
                None
            }
        };
        listen(&wakes, due);
    }
    Ok(())
}

fn listen(wakes: &Receiver<Wake>, due: Option<Timestamp>) {
    let tick = clock::patience(HEARTBEAT) / 2;
    let due = due.map_or(tick, |due| (due - clock::now()).to_std().unwrap_or_default());
    let _ = wakes.recv_timeout(tick.min(due).max(Duration::from_millis(1)));
    wakes.try_iter().for_each(drop);
}

impl Daemon {
    fn cycle(&mut self) -> Result<Backlog> {
        // Before the runs and the config are read, so that both are as these lanes left them.
        let vacated: Vec<Vacated> = self.lanes.values().filter_map(Lane::vacated).collect();
        let ended: Vec<String> = vacated.iter().map(|it| it.id.clone()).collect();
        let common_cause = ended.iter().find_map(|id| self.lanes.get(id)?.common_cause());
        let is_over = self.worker.as_ref().is_some_and(Worker::is_over);
        let settings = lanes::pin(&self.project)?.settings;
        let trusted = self.project.is_trusted();
        if trusted && self.repository.is_none() {
            self.repository = Some(Repository::open(&self.project)?);
        }
        let machine = self.project.machine();
        let suspend = config::machine_settings(machine).0.suspend_on_completion;
        let facts = Facts {
            now: clock::now(),
            settings: &settings.backlog,
            trusted,
            ground: None,
            disk_low: disk::room(machine.dir())
                .is_some_and(|(free, size)| free < DISK_LOW_BYTES.min(size / 10)),
            suspend_after: suspend.then(|| clock::patience(SUSPEND_AFTER)),
        };
        let (effects, backlog) = file::edit(&self.project, |backlog| {
            if self.project.backlog().is_asked_to_stop() {
                edits::halt(backlog, Halt::Stop);
            }
            if let Some(cause) = common_cause {
                rules::trial::fail(backlog, cause);
            }
            self.take_in_trial(backlog, &settings);
            if is_over
                && let Some(worker) = &self.worker
                && let Some(outcome) = worker.outcome()
            {
                rules::integration::take_in(backlog, &worker.job, outcome);
            }
            let ground = if trusted { self.ground(backlog, &settings)? } else { None };
            let facts = Facts { ground: ground.as_ref(), ..facts };
            Ok((rules::step(backlog, vacated, &facts), backlog.clone()))
        })?;
        if is_over {
            self.worker = None;
        }
        self.follow_trial(&backlog, &settings);
        self.closing.extend(ended.iter().filter_map(|id| self.lanes.remove(id)));
        self.closing.retain(|lane| !lane.is_over());
        self.carry_out(effects);
        self.side_effects.keep_awake(rules::has_work(&backlog));
        lanes::publish(&self.project, &backlog)?;
        self.follow_integration(&backlog, &settings);
        self.follower.follow(&self.project, &backlog, &settings);
        self.follow(&backlog)?;
        Ok(backlog)
    }

    fn ground(&self, backlog: &Backlog, settings: &Settings) -> Result<Option<Ground>> {
        let (Some(repository), Some(base), true) =
            (&self.repository, &backlog.base, settings.backlog.integrate)
        else {
            return Ok(None);
        };
        let (key, rounds) = (key(settings), settings.limits.audit_rounds);
        Ok(repository.tip(base)?.map(|base_tip| Ground { base_tip, key, rounds }))
    }

    /// Makes the integration's thread and its ref match a backlog that is on disk.
    fn follow_integration(&mut self, backlog: &Backlog, settings: &Settings) {
        let job = backlog.integration.job.as_ref();
        match (&self.worker, job) {
            (Some(worker), job) if job != Some(&worker.job) => worker.call_off(),
            (None, Some(job)) => {
                self.worker = Some(Worker::begin(&self.project, settings, job, &self.wake));
            }
            _ => {}
        }
        let now = Some(tip(backlog).map(str::to_owned));
        if let (Some(repository), true) = (&self.repository, self.integrated != now) {
            point_ref(repository, tip(backlog));
            self.integrated = now;
        }
    }

    fn take_in_trial(&self, backlog: &mut Backlog, settings: &Settings) {
        if !evening::is_needed(settings) {
            backlog.trial = TrialState::Waived;
        }
        let Some(trial) = &self.trial else { return };
        if backlog.trial != TrialState::Running || !trial.serves(&self.project, settings, backlog) {
            return;
        }
        match trial.verdict() {
            Some(Ok(())) => rules::trial::pass(backlog),
            Some(Err(cause)) => rules::trial::fail(backlog, cause),
            None => {}
        }
    }

    /// Makes the trial's thread match a backlog that is on disk.
    fn follow_trial(&mut self, backlog: &Backlog, settings: &Settings) {
        let wanted = backlog.trial == TrialState::Running;
        if let Some(trial) = &self.trial
            && !(wanted && trial.serves(&self.project, settings, backlog))
        {
            trial.call_off();
        }
        self.trial.take_if(|trial| trial.is_gone());
        if wanted && self.trial.is_none() {
            self.trial = Some(Trial::begin(&self.project, settings, backlog, &self.wake));
        }
    }

    fn carry_out(&self, effects: Vec<Effect>) {
        let (mut events, mut side_effects) = (Vec::new(), Vec::new());
        for effect in effects {
            match effect {
                Effect::Event(event) => events.push(event),
                other => side_effects.push(other),
            }
        }
        if !events.is_empty() {
            let logged =
                self.project.lock().and_then(|it| it.log_events(&events, Durability::Unsynced));
            logged.unwrap_or_else(|error| tracing::warn!("{error}"));
        }
        self.side_effects.run(side_effects);
    }

    /// Makes the processes match a backlog that is on disk.
    fn follow(&mut self, backlog: &Backlog) -> Result<()> {
        let follow = |(task, _): (&Task, _)| {
            let lane = self.lanes.entry(task.id.clone());
            lane.or_insert_with(|| Lane::new(self.project.task(&task.id))).follow(task, &self.wake)
        };
        // One that fails must not keep a stop from the others.
        backlog.in_lanes().map(follow).collect::<Vec<_>>().into_iter().collect()
    }

    /// Where an answer, a turn's end or a change of the config would show.
    fn folders(&self, backlog: &Backlog) -> Vec<PathBuf> {
        let begun = backlog.tasks.iter().filter(|it| it.is_open() && it.run.is_some());
        let own = [self.project.backlog(), &self.project].map(|it| it.state_dir().to_owned());
        begun.map(|task| self.project.task(&task.id).state_dir().to_owned()).chain(own).collect()
    }

    /// No lane is filled until that is on disk. Those that run keep to what they were allowed, and
    /// still hear a stop that was stored.
    fn survive(&mut self, error: Error) {
        if self.last_failure.replace(error.clone()).as_ref() != Some(&error) {
            tracing::error!("{error}");
        }
        for (task, given) in file::read(&self.project).iter().flat_map(Backlog::in_lanes) {
            let _ = self.lanes.get_mut(&task.id).map(|lane| lane.halt(given.halt));
        }
    }

    /// While the backlog is going it stays, so that an answer puts its task back to work.
    fn is_finished(&self, backlog: &Backlog) -> bool {
        backlog.mode != Mode::Going
            && backlog.suspend_at.is_none()
            && !rules::has_work(backlog)
            && self.closing.is_empty()
            && self.trial.is_none()
            && self.worker.is_none()
            && self.follower.wake_at.is_none()
            && self.side_effects.are_done()
    }
}
