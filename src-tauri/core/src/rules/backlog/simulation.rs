//! Seeded nights of a backlog, with crashes, limits, edits, retries and drops. The tasks' runs are
//! played by a model that keeps the true figures, against which every step is checked.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use fastrand::Rng;

use super::*;
use crate::model::backlog::*;
use crate::model::{Effect, Halt, NotifyKind, Reason, Spend, StopKind};

const NIGHTS: u64 = 300;
const STEPS: usize = 150;
/// The most that one turn costs, in cents. A cent is also ten tokens.
const TURN: u64 = 80;

#[derive(Default)]
struct Run {
    cents: u64,
    turns_left: u32,
    phase: Phase,
    answered: bool,
    /// It rises with each completion, and stands for the proved commit.
    version: u32,
    built_on: BTreeMap<String, String>,
    /// The allowance that its daemon last read, while one lives.
    alive: Option<Allowance>,
}

struct Night {
    rng: Rng,
    backlog: Backlog,
    settings: BacklogSettings,
    now: Timestamp,
    disk_low: bool,
    runs: BTreeMap<String, Run>,
    /// All that was truly spent since the user last reset the ceiling.
    cents: u64,
    /// The most that may have been: a lowered ceiling cannot take back what is gone.
    bound: Option<u64>,
    most_lanes: u64,
    landed: Vec<String>,
    seen: BTreeSet<&'static str>,
}

fn spend(cents: u64) -> Spend {
    Spend { cost_usd: cents as f64 / 100.0, input_tokens: cents * 10, ..Spend::default() }
}

impl Night {
    fn new(seed: u64) -> Self {
        let mut night = Self {
            rng: Rng::with_seed(seed),
            backlog: Backlog::default(),
            settings: BacklogSettings::default(),
            now: Timestamp::UNIX_EPOCH,
            disk_low: false,
            runs: BTreeMap::new(),
            cents: 0,
            bound: Some(0),
            most_lanes: 0,
            landed: Vec::new(),
            seen: BTreeSet::new(),
        };
        night.configure();
        (0..night.rng.usize(1..10)).for_each(|_| night.add());
        edits::start(&mut night.backlog, None, None);
        night
    }

    fn configure(&mut self) {
        let ceiling = self.rng.u64(0..1500);
        let (max_cost_usd, max_tokens) = match self.rng.u8(..5) {
            0 => (None, None),
            1 => (None, Some(ceiling * 10)),
            2 => (Some(ceiling as f64 / 100.0), Some(ceiling * 20)),
            _ => (Some(ceiling as f64 / 100.0), None),
        };
        self.settings = BacklogSettings {
            lanes: self.rng.u32(1..=5),
            max_cost_usd,
            max_tokens,
            ..Default::default()
        };
        self.bound =
            (max_cost_usd.is_some() || max_tokens.is_some()).then(|| ceiling.max(self.cents));
        self.most_lanes = self.most_lanes.max(self.settings.lanes.into());
    }

    fn any_id(&mut self) -> String {
        let tasks = &self.backlog.tasks;
        tasks.get(self.rng.usize(..=tasks.len())).map_or("nobody".into(), |task| task.id.clone())
    }

    fn some_ids(&mut self) -> Vec<String> {
        (0..self.rng.usize(..5).saturating_sub(2)).map(|_| self.any_id()).collect()
    }

    /// Like the store, keeps an edit only if it succeeded.
    fn edit<T>(&mut self, edit: impl FnOnce(&mut Backlog) -> crate::Result<T>) -> bool {
        let mut copy = self.backlog.clone();
        edit(&mut copy).map(|_| self.backlog = copy).is_ok()
    }

    fn add(&mut self) {
        let new = NewTask { text: "Do it".into(), after: self.some_ids(), ..NewTask::default() };
        self.edit(|backlog| edits::add(backlog, vec![new], |_| false));
    }

    fn look(&mut self) {
        for task in &mut self.backlog.tasks {
            let Some(run) = self.runs.get(&task.id) else { continue };
            let reason = Reason { stop: Some(StopKind::GaveUp), ..Reason::default() };
            let start = Start { built_on: run.built_on.clone(), ..Start::default() };
            let (phase, answered, spend) = (run.phase, run.answered, spend(run.cents));
            let reason = Some(reason);
            observe(
                task,
                RunSnapshot { phase, answered, spend, start, reason, ..RunSnapshot::default() },
            );
            let work = Appraisal { tip: run.version.to_string(), ..Appraisal::default() };
            task.run.iter_mut().for_each(|seen| seen.work = Some(work.clone()));
        }
    }

    fn user_acts(&mut self) {
        let (id, other) = (self.any_id(), self.any_id());
        self.look();
        match self.rng.u8(..40) {
            0 | 1 => self.add(),
            2 => {
                let after = Some(self.some_ids());
                self.edit(|backlog| edits::change(backlog, &id, None, after, None));
            }
            3 => drop(self.edit(|backlog| edits::reorder(backlog, &id, Some(&other)))),
            4 => drop(self.edit(|backlog| edits::drop_task(backlog, &id))),
            5 => drop(self.edit(|backlog| edits::requeue(backlog, &id))),
            6 if self.edit(|backlog| edits::start_over(backlog, &id, 1)) => {
                self.runs.remove(&id);
            }
            7 => edits::halt(&mut self.backlog, [Halt::Pause, Halt::Stop][self.rng.usize(..2)]),
            8..=11 => {
                let mut later = |one_in| {
                    let delay = Duration::from_secs(self.rng.u64(1..2000));
                    (self.rng.u8(..one_in) == 0).then(|| self.now + delay)
                };
                let (at, until) = (later(6), later(4));
                edits::start(&mut self.backlog, at, until);
                trial::ask(&mut self.backlog, self.rng.u8(..8) == 0);
            }
            12 => drop(self.edit(|backlog| edits::start_one(backlog, &id))),
            13 => self.configure(),
            14 if self.rng.u8(..4) == 0 => {
                edits::reset_spend(&mut self.backlog);
                self.cents = 0;
                self.configure();
            }
            15 => self.disk_low = !self.disk_low && self.rng.bool(),
            16 | 17 if self.edit(|backlog| edits::open(backlog, &id).map(drop)) => {
                self.runs.get_mut(&id).into_iter().for_each(|run| run.answered = true);
            }
            18 => self.land_all(),
            19 => self.crash(),
            _ => {}
        }
    }

    /// Every process dies, and the next daemon has only the file.
    fn crash(&mut self) {
        self.runs.values_mut().for_each(|run| run.alive = None);
        let stored = serde_json::to_string(&self.backlog).unwrap();
        self.backlog = serde_json::from_str(&stored).unwrap();
    }

    fn land_all(&mut self) {
        let overview = Overview::of(&self.backlog);
        let completed = overview.ordered().filter(|(_, status)| *status == TaskStatus::Completed);
        for id in completed.map(|(task, _)| task.id.clone()).collect::<Vec<_>>() {
            let task = self.backlog.task(&id).unwrap();
            let in_order = task.after.iter().all(|earlier| self.landed.contains(earlier));
            assert_eq!(Overview::of(&self.backlog).lands_first(task).is_none(), in_order);
            if in_order && self.rng.u8(..5) > 0 {
                assert_eq!(self.runs[&id].phase, Phase::Completed, "only finished work lands");
                self.backlog.task_mut(&id).unwrap().state = TaskState::Landed;
                self.landed.push(id);
                self.seen.insert("landed");
            }
        }
    }

    /// Each live run may take a turn, which reports its cost only when it ends.
    fn runs_work(&mut self, kindly: bool) {
        for (task, lane) in self.backlog.in_lanes() {
            let Some(run) = self.runs.get_mut(&task.id) else { continue };
            let Some(allowance) = run.alive else { continue };
            if !kindly && !self.rng.bool() {
                continue;
            }
            if allowance.is_used_up(&spend(run.cents)) {
                run.alive = None;
                self.seen.insert("used up its share");
                continue;
            }
            let cents = self.rng.u64(1..=TURN);
            (run.cents, self.cents) = (run.cents + cents, self.cents + cents);
            run.turns_left = run.turns_left.saturating_sub(1);
            run.phase = match self.rng.u8(..20) {
                _ if run.turns_left == 0 => Phase::Completed,
                _ if lane.halt.is_some() => Phase::Halted,
                0 | 1 if !kindly => Phase::NeedsUser,
                2 if !kindly => Phase::Obstructed,
                _ => Phase::Unfinished,
            };
            run.version += u32::from(run.phase == Phase::Completed);
            if run.phase != Phase::Unfinished {
                run.alive = None;
            }
        }
    }

    fn daemon_steps(&mut self, kindly: bool) {
        self.now += Duration::from_secs(30);
        self.look();
        if self.backlog.trial == TrialState::Running {
            match self.rng.u8(..6) {
                0 if !kindly => trial::fail(&mut self.backlog, "It lacks a file.".into()),
                1 | 2 if !kindly => {}
                _ => trial::pass(&mut self.backlog),
            }
        }
        let is_dead = |id: &str| self.runs.get(id).is_none_or(|run| run.alive.is_none());
        let dead = self.backlog.in_lanes().map(|(task, _)| task).filter(|task| is_dead(&task.id));
        let vacated: Vec<Vacated> = dead
            .map(|task| {
                let failure = task.run.is_none().then(|| "Setup failed.".to_owned());
                Vacated { id: task.id.clone(), failure }
            })
            .collect();
        let mut kept: BTreeSet<String> =
            self.backlog.in_lanes().map(|it| it.0.id.clone()).collect();
        kept.retain(|id| vacated.iter().all(|vacated| vacated.id != *id));
        let facts = Facts {
            now: self.now,
            settings: &self.settings,
            trusted: true,
            disk_low: self.disk_low,
            suspend_after: Some(Duration::from_secs(60)),
            ground: None,
        };
        let effects = step(&mut self.backlog, vacated, &facts);
        let mut again = self.backlog.clone();
        assert_eq!(step(&mut again, Vec::new(), &facts), [], "nothing is said twice");
        assert_eq!(again, self.backlog, "a step with no news changes nothing");
        self.check_effects(&effects);
        self.check_lanes(&kept);
        self.check_money();
        self.follow(&kept, kindly);
    }

    fn follow(&mut self, kept: &BTreeSet<String>, kindly: bool) {
        for (task, lane) in self.backlog.in_lanes() {
            if kept.contains(&task.id) {
                self.runs.get_mut(&task.id).unwrap().alive = Some(lane.allowance);
            } else if kindly || task.run.is_some() || self.rng.u8(..15) > 0 {
                let proved = |id: &String| (id.clone(), self.runs[id].version.to_string());
                let built_on = task.run.is_none().then(|| task.after.iter().map(proved).collect());
                let run = self.runs.entry(task.id.clone()).or_default();
                run.built_on = built_on.unwrap_or(run.built_on.clone());
                run.turns_left =
                    if run.turns_left == 0 { self.rng.u32(1..5) } else { run.turns_left };
                (run.phase, run.answered) = (Phase::Unfinished, false);
                run.alive = Some(lane.allowance);
            }
        }
    }

    fn check_effects(&mut self, effects: &[Effect]) {
        let counts = Overview::of(&self.backlog).counts();
        for effect in effects {
            match effect {
                Effect::Notify { kind: NotifyKind::Completed, .. } => {
                    assert_eq!(counts.unfinished(), 0, "only the whole backlog completes");
                    self.seen.insert("completed");
                }
                Effect::Notify { .. } => {
                    assert!(counts.unfinished() > 0, "something needs the user");
                }
                Effect::Suspend => {
                    assert_eq!(self.backlog.in_lanes().count(), 0, "nothing runs at a suspend");
                    self.seen.insert("suspended");
                }
                _ => {}
            }
        }
    }

    fn check_lanes(&mut self, kept: &BTreeSet<String>) {
        let overview = Overview::of(&self.backlog);
        let numbers: BTreeSet<u32> = self.backlog.in_lanes().map(|(_, lane)| lane.number).collect();
        assert_eq!(numbers.len(), self.backlog.in_lanes().count(), "lanes do not collide");
        for (task, _) in self.backlog.in_lanes().filter(|(task, _)| !kept.contains(&task.id)) {
            assert!(numbers.len() <= self.settings.lanes as usize);
            assert!(task.is_open());
            assert!(
                task.is_solo() || self.backlog.mode == Mode::Going && self.backlog.at.is_none()
            );
            if task.run.is_none() {
                assert!(!self.disk_low, "no worktree is made on a full disk");
                for (earlier, status) in overview.before(task) {
                    assert!(status.is_done() && self.runs[&earlier.id].phase == Phase::Completed);
                    self.seen.insert("built on another");
                }
            }
        }
        for (id, run) in &self.runs {
            let task = self.backlog.task(id).expect("no task is ever removed");
            assert!(run.alive.is_none() || task.lane().is_some(), "nothing runs without a lane");
            let status = overview.status(id).unwrap();
            assert!(status != TaskStatus::Completed || run.phase == Phase::Completed);
            for (earlier, _) in overview.before(task).filter(|(it, _)| it.is_open()) {
                let now = self.runs.get(&earlier.id).map(|run| run.version.to_string());
                if task.is_open() && run.built_on.get(&earlier.id) != now.as_ref() {
                    let reason = wording::reason(&overview, task, status).unwrap();
                    assert!(
                        reason.contains(&format!("{}, which has been reopened", earlier.name()))
                    );
                    self.seen.insert("reopened");
                }
            }
        }
        if self.backlog.hold == Some(Hold::Ceiling) {
            self.seen.insert("at the ceiling");
        }
    }

    fn check_money(&self) {
        let spent = self.backlog.spend();
        assert_eq!(spent.tokens(), self.cents * 10, "no spend is forgotten");
        assert!((spent.cost_usd - self.cents as f64 / 100.0).abs() < 1e-6);
        if let Some(bound) = self.bound {
            assert!(self.cents <= bound + self.most_lanes * TURN, "one late turn in each lane");
        }
        let lanes =
            || self.backlog.in_lanes().map(|(task, lane)| (task.run_spend(), lane.allowance));
        if let Some(ceiling) = self.settings.max_cost_usd {
            let promised: f64 =
                lanes().map(|(spend, it)| (it.cost_usd.unwrap() - spend.cost_usd).max(0.0)).sum();
            assert!(promised <= (ceiling - spent.cost_usd).max(0.0) + 1e-7);
        }
        if let Some(ceiling) = self.settings.max_tokens {
            let promised: u64 =
                lanes().map(|(spend, it)| it.tokens.unwrap().saturating_sub(spend.tokens())).sum();
            assert!(promised <= ceiling.saturating_sub(spent.tokens()));
        }
    }

    /// With nothing left in the way, every task completes and lands.
    fn finish(&mut self) {
        (self.settings.max_cost_usd, self.settings.max_tokens) = (None, None);
        (self.bound, self.disk_low, self.backlog.until) = (None, false, None);
        for _ in 0..STEPS {
            self.look();
            let overview = Overview::of(&self.backlog);
            let stuck = overview
                .all()
                .filter(|(_, status)| matches!(status, TaskStatus::NeedsYou | TaskStatus::Dropped));
            for id in stuck.map(|(task, _)| task.id.clone()).collect::<Vec<_>>() {
                edits::requeue(&mut self.backlog, &id).unwrap();
            }
            edits::start(&mut self.backlog, None, None);
            self.daemon_steps(true);
            self.runs_work(true);
            self.land_all();
            if self.landed.len() == self.backlog.tasks.len() {
                return;
            }
        }
        panic!("the backlog never finished: {:#?}", self.backlog);
    }
}

#[test]
fn every_night_keeps_the_promises() {
    let mut seen = BTreeSet::new();
    for seed in 0..NIGHTS {
        let played = std::panic::catch_unwind(|| {
            let mut night = Night::new(seed);
            for _ in 0..STEPS {
                night.user_acts();
                night.daemon_steps(false);
                night.runs_work(false);
            }
            night.finish();
            night.seen
        });
        seen.extend(played.unwrap_or_else(|_| panic!("night {seed} broke a promise")));
    }
    assert_eq!(seen.len(), 7, "the nights reach every case, but only {seen:?}");
}
