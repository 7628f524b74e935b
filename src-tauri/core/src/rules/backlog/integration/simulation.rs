//! Seeded nights of tasks that conflict, or fail only together. A commit is modelled as the names
//! of all that it holds, so every result can be checked against the truth.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::*;
use crate::model::backlog::*;
use crate::model::{BacklogSettings, Timestamp};
use crate::rules::backlog::{Facts, Vacated, edits, has_work, observe, step};

type Pair = (String, String);

#[derive(Default)]
struct Night {
    backlog: Backlog,
    lanes: u32,
    base: u32,
    /// Each stands until one of the two has been given the other's work.
    conflicts: Vec<Pair>,
    reds: Vec<Pair>,
    /// Its team mends nothing.
    stubborn: Option<String>,
    checks: usize,
    hand_backs: usize,
    versions: u32,
}

fn has(commit: &str, id: &str) -> bool {
    commit.split(' ').any(|part| part.split('@').next() == Some(id))
}

/// The order of the merges changes no file.
fn tree_of(commit: &str) -> String {
    Vec::from_iter(BTreeSet::from_iter(commit.split(' '))).join(" ")
}

impl Night {
    fn new(count: usize, lanes: u32) -> Self {
        let mut night = Self { lanes, ..Self::default() };
        let task = |n| NewTask { text: format!("t{n}"), ..NewTask::default() };
        edits::add(&mut night.backlog, (0..count).map(task).collect(), |_| false).unwrap();
        night.backlog.base = Some("main".into());
        edits::start(&mut night.backlog, None, None);
        night
    }

    fn base_tip(&self) -> String {
        format!("main@{}", self.base)
    }

    fn is_red(&self, commit: &str) -> bool {
        self.reds.iter().any(|(one, other)| has(commit, one) && has(commit, other))
    }

    fn conflicts_of(&self, task: &str, onto: &str) -> Vec<String> {
        let both = self.conflicts.iter().flat_map(|(one, other)| [(one, other), (other, one)]);
        both.filter(|(it, other)| *it == task && has(onto, other)).map(|it| it.1.clone()).collect()
    }

    fn link(&self, task: &str, commit: &str, onto: &str) -> Link {
        let merge = format!("{onto} {commit}");
        let (task, commit, tree) = (task.into(), commit.into(), tree_of(&merge));
        Link { task, commit, merge, tree, ..Link::default() }
    }

    fn complete(&mut self, id: &str) -> Vacated {
        self.versions += 1;
        let task = self.backlog.task(id).unwrap();
        let earlier: Vec<String> =
            Overview::of(&self.backlog).all_before(task).iter().map(|it| it.0.id.clone()).collect();
        let built_on = task.after.iter().map(|id| (id.clone(), String::new())).collect();
        if self.stubborn.as_deref() != Some(id) {
            let stands = |(one, other): &Pair| {
                !(one == id && earlier.contains(other) || other == id && earlier.contains(one))
            };
            self.conflicts.retain(stands);
            self.reds.retain(stands);
        }
        let start = Start { base: "main".into(), built_on, ..Start::default() };
        let changed_at = Timestamp::from_timestamp(self.versions.into(), 0);
        let seen = RunSnapshot { phase: Phase::Completed, start, changed_at, ..Default::default() };
        observe(self.backlog.task_mut(id).unwrap(), seen);
        Vacated { id: id.into(), failure: None }
    }

    fn work(&mut self, job: &Job) -> Outcome {
        match job {
            Job::Appraise => {
                let base_tip = self.base_tip();
                for task in &mut self.backlog.tasks {
                    let Some(run) = &mut task.run else { continue };
                    let (changed_at, base_tip) = (run.changed_at, base_tip.clone());
                    let tip = format!("{}@{}", task.id, changed_at.unwrap().timestamp());
                    run.work = Some(Appraisal { tip, changed_at, base_tip, ..Default::default() });
                }
                Outcome::Done
            }
            Job::Merge { task, commit, onto } => match self.conflicts_of(task, onto) {
                none if none.is_empty() => {
                    let as_proved = onto == "main@0";
                    Outcome::Merged { link: self.link(task, commit, onto), as_proved }
                }
                touched_by => Outcome::Conflict { files: vec!["shared".into()], touched_by },
            },
            Job::Check { commit, with, .. } => {
                self.checks += 1;
                let with = with.as_ref().map_or("", |link| &link.commit);
                Outcome::Checked(match self.is_red(&format!("{commit} {with}")) {
                    true => Checked::Failed { output: "It fails.".into() },
                    false => Checked::Passed { warning: None },
                })
            }
            Job::Reorder { links, onto } => {
                let mut made: Vec<Link> = Vec::new();
                for old in links {
                    made.push(self.link(
                        &old.task,
                        &old.commit,
                        made.last().map_or(onto, |it| &it.merge),
                    ));
                }
                Outcome::Reordered(made)
            }
            Job::HandBack { task, .. } => {
                self.hand_backs += 1;
                let task = self.backlog.task_mut(task).unwrap();
                let seen = RunSnapshot { answered: true, ..*task.run.clone().unwrap() };
                observe(task, seen);
                Outcome::Done
            }
        }
    }

    /// The open job ends, or else a task does.
    fn advance(&mut self, rng: &mut Rng, patient: bool) {
        let running: Vec<String> = self.backlog.in_lanes().map(|it| it.0.id.clone()).collect();
        let mut vacated = Vec::new();
        match self.backlog.integration.job.clone() {
            Some(job) if patient || running.is_empty() || rng.u8(..3) > 0 => {
                let outcome = self.work(&job);
                take_in(&mut self.backlog, &job, outcome);
            }
            _ => vacated.extend(rng.choice(&running).map(|id| self.complete(id))),
        }
        self.step(vacated);
    }

    fn step(&mut self, vacated: Vec<Vacated>) {
        let settings = BacklogSettings { lanes: self.lanes, ..BacklogSettings::default() };
        let ground = Ground { base_tip: self.base_tip(), key: String::new(), rounds: Some(20) };
        let facts = Facts {
            now: Timestamp::UNIX_EPOCH,
            settings: &settings,
            trusted: true,
            disk_low: false,
            suspend_after: None,
            ground: Some(&ground),
        };
        step(&mut self.backlog, vacated, &facts);
        let mut again = self.backlog.clone();
        assert_eq!(step(&mut again, Vec::new(), &facts), [], "nothing is said twice");
        assert_eq!(again, self.backlog, "a step with no news changes nothing");
        let links = sound_links(&self.backlog);
        assert!(passing(links).last().is_none_or(|link| !self.is_red(&link.merge)));
        for task in self.backlog.tasks.iter().filter(|task| task.is_dropped()) {
            assert!(links.iter().all(|link| !has(&link.merge, &task.id)), "dropped work is linked");
        }
    }

    fn user_acts(&mut self, rng: &mut Rng) {
        let id = format!("t{}", rng.usize(..self.backlog.tasks.len()));
        match rng.u8(..60) {
            0 => self.base += 1,
            1 => edits::drop_task(&mut self.backlog, &id).unwrap(),
            2 => edits::requeue(&mut self.backlog, &id).unwrap(),
            3 => {
                let run = self.backlog.task_mut(&id).unwrap().run.as_mut();
                run.into_iter().for_each(|run| run.has_question ^= true);
            }
            4 => {
                let stored = serde_json::to_string(&self.backlog).unwrap();
                self.backlog = serde_json::from_str(&stored).unwrap();
                self.backlog.tasks.iter_mut().for_each(crate::rules::backlog::follow_run);
            }
            _ => return,
        }
        edits::start(&mut self.backlog, None, None);
        self.step(Vec::new());
    }

    fn finish(&mut self, rng: &mut Rng, patient: bool) {
        self.step(Vec::new());
        for _ in 0..5_000 {
            if !has_work(&self.backlog) {
                return;
            }
            self.advance(rng, patient);
        }
        panic!("the night never ended: {:#?}", self.backlog);
    }

    fn passed(&self) -> Vec<&str> {
        passing(sound_links(&self.backlog)).iter().map(|link| &*link.task).collect()
    }
}

fn pair(one: usize, other: usize) -> Pair {
    (format!("t{one}"), format!("t{other}"))
}

#[test]
fn every_task_that_is_kept_ends_in_a_result_that_passes() {
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let count = rng.usize(2..12);
        let mut night = Night::new(count, rng.u32(1..5));
        for _ in 0..rng.usize(..6) {
            let (one, other) = (rng.usize(..count), rng.usize(..count));
            let faults = if rng.bool() { &mut night.conflicts } else { &mut night.reds };
            faults.extend((one != other).then(|| pair(one, other)));
        }
        for _ in 0..80 {
            night.user_acts(rng);
            night.advance(rng, false);
        }
        night.finish(rng, false);
        let counts = Overview::of(&night.backlog).counts();
        assert_eq!(night.passed().len(), count - counts.dropped, "{seed}: {:#?}", night.backlog);
    }
}

#[test]
fn twenty_tasks_that_agree_cost_a_few_runs_and_land_in_the_users_order() {
    for lanes in 1..=4 {
        let mut night = Night::new(20, lanes);
        night.finish(&mut Rng::with_seed(1), true);
        assert_eq!(night.passed(), Vec::from_iter((0..20).map(|n| format!("t{n}"))));
        assert_eq!(night.checks, 5);
    }
}

#[test]
fn a_red_pair_costs_one_of_the_two_a_round_and_ties_it_to_no_other() {
    let mut night = Night::new(20, 1);
    night.reds.push(pair(3, 17));
    night.finish(&mut Rng::with_seed(1), true);
    let tied =
        night.backlog.tasks.iter().flat_map(|it| it.after.iter().map(move |on| (&*it.id, &**on)));
    assert_eq!((Vec::from_iter(tied), night.hand_backs), (vec![("t17", "t3")], 1));
    assert_eq!(night.passed().len(), 20);
}

#[test]
fn tasks_that_all_conflict_are_given_back_once_each() {
    let mut night = Night::new(10, 4);
    night.conflicts = (0..10).flat_map(|one| (0..one).map(move |other| pair(one, other))).collect();
    night.finish(&mut Rng::with_seed(1), true);
    assert_eq!((night.passed().len(), night.hand_backs), (10, 9));
}

#[test]
fn a_team_that_mends_nothing_runs_out_of_rounds() {
    let mut night = Night::new(3, 1);
    (night.reds, night.stubborn) = (vec![pair(0, 1)], Some("t1".into()));
    night.finish(&mut Rng::with_seed(1), true);
    assert_eq!((night.passed(), night.hand_backs), (vec!["t0", "t2"], 20));
    assert_eq!(Overview::of(&night.backlog).status("t1"), Some(TaskStatus::NeedsYou));
}

#[test]
fn no_task_is_blamed_for_a_base_that_fails() {
    let mut night = Night::new(4, 1);
    (night.base, night.reds) = (1, vec![("main".into(), "main".into())]);
    night.finish(&mut Rng::with_seed(1), true);
    assert_eq!((night.passed().len(), night.hand_backs), (0, 0));
    let said = crate::rules::backlog::wording::together(&night.backlog).unwrap();
    assert!(said.starts_with("The checks fail on main itself"), "{said}");
}
