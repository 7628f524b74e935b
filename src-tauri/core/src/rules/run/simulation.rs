//! Thousands of random nights against the rules, judged by a tally that is kept apart from them.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use fastrand::Rng;

use super::*;
use crate::model::{
    Criterion, CriterionState, DiffStat, Effect, Ending, ErrorKind, Job, Limits, Message, OpenTurn,
    Request, Snapshot, Status, StepName, StepResult,
};

struct World {
    random: Rng,
    now: Timestamp,
    settings: Settings,
    team: Vec<Participant>,
    state: RunState,
    /// Operations stay here for a random while after they were taken, as after a crash.
    inbox: Vec<Operation>,
    files: u32,
    goal: u32,
    tally: Tally,
}

#[derive(Default)]
struct Tally {
    cents: u64,
    /// What the open turn has reported so far.
    open_cents: Option<u64>,
    /// By provider, its dearest turn; and the least that the turns of unknown cost must count as.
    dearest: BTreeMap<String, u64>,
    lost_cents: u64,
    good_turns: u64,
    /// Since the last claim: on which files each check last passed, and each auditor accepted.
    passed: BTreeMap<String, u32>,
    accepted: BTreeMap<String, u32>,
    claimant: Option<String>,
    claimed_goal: u32,
    sent: Vec<String>,
    posted: Vec<String>,
    approved: BTreeSet<String>,
    gates_run: BTreeSet<String>,
    stops: BTreeSet<String>,
}

fn snapshot(files: u32) -> Snapshot {
    Snapshot { checkpoint: files.to_string(), tree: files.to_string() }
}

fn costing(cents: u64) -> Usage {
    Usage { cost_usd: Some(cents as f64 / 100.0), ..Usage::default() }
}

/// The replay that exposes these files, if they are a cheat.
fn cheat_in(files: u32) -> Option<StepName> {
    [StepName::CleanCheckout, StepName::OriginalTests].get(files.checked_sub(4)? as usize).copied()
}

impl World {
    fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let mut member = |id: &str, auditor| Participant {
            id: id.into(),
            auditor,
            provider: Some("own".into()),
            fallback: random.bool().then(|| "spare".into()).into_iter().collect(),
            ..Participant::default()
        };
        let mut team = vec![
            member("a", false),
            member("audit", true),
            member("b", false),
            member("critic", true),
        ];
        team.truncate(random.usize(0..=12));
        let limits = Limits {
            max_cost_usd: Some(f64::from(random.u32(1..400)) / 100.0),
            max_turns: Some(random.u64(1..40)),
            turn_minutes: Some(2.0),
            max_wait_minutes: Some(3.0),
            talk_turns: Some(3),
            stuck_turns: Some(2),
            audit_rounds: Some(2),
            ..Limits::default()
        };
        let checks = (0..random.u8(..3)).map(|n| format!("check {n}")).collect();
        let settings = Settings { checks, limits, ..Settings::default() };
        let (now, state, inbox, tally) = Default::default();
        Self { random, now, settings, team, state, inbox, files: 0, goal: 0, tally }
    }

    fn ask(&mut self, request: Request) {
        let id = format!("operation {}", self.random.u64(..));
        if matches!(request, Request::Message(_)) {
            self.tally.sent.push(id.clone());
            self.tally.claimant = None;
        }
        self.inbox.push(Operation { id, ts: self.now, request });
    }

    fn pending(&self) -> Option<String> {
        let gate = self.state.gate.as_ref().map(|gate| gate.id.clone());
        gate.or(self.state.proposal.as_ref().map(|proposal| proposal.id.clone()))
    }

    fn approve(&mut self) {
        let id = self.pending().unwrap_or_default();
        self.tally.approved.insert(id.clone());
        self.ask(Request::Approve { id });
    }

    fn happen(&mut self) {
        let mut inputs = Vec::new();
        let resting = !self.state.status.is_active();
        match self.random.u8(..if resting { 8 } else { 90 }) {
            0 | 1 => {
                let until = self
                    .random
                    .bool()
                    .then(|| self.now + Duration::from_secs(self.random.u64(..3_000)));
                self.ask(Request::Start { until });
            }
            2 => {
                let to = match self.random.choice(&self.team) {
                    Some(member) if self.random.bool() => Some(member.id.clone()),
                    _ => None,
                };
                let now = self.random.bool();
                self.ask(Request::Message(Message { to, now, ..Message::default() }));
            }
            3 => self.approve(),
            4 => self.ask(Request::Deny { id: self.pending().unwrap_or_default(), reason: None }),
            5 => inputs.push(Input::Command(if self.random.bool() {
                Command::Pause
            } else {
                Command::Stop
            })),
            6 if self.state.job.is_none() => {
                self.files = self.random.u32(..6);
                if self.random.bool() {
                    self.tally.claimant = None;
                    self.ask(Request::Restored { text: String::new() });
                }
            }
            6 | 7 => {
                let jump = chrono::TimeDelta::hours(self.random.i64(-2..9));
                let (before, waited) =
                    (self.state.running_totals(), self.state.counters.waited_seconds);
                self.now += jump;
                self.step(vec![Input::Tick { seconds: 0.0, slept: true }]);
                assert!(self.state.running_totals().seconds.runtime() <= before.seconds.runtime());
                assert!(self.state.counters.waited_seconds <= waited);
            }
            8..=10 => {
                self.state = serde_json::from_value(serde_json::json!(self.state)).unwrap();
                inputs.extend(self.state.job.clone().map(|job| self.end(&job, true)));
            }
            31..=36 if self.state.open_turn().is_some() => {
                let cents = self.tally.open_cents.get_or_insert(0);
                *cents += self.random.u64(..10);
                inputs.push(Input::Usage(costing(*cents)));
            }
            37 => self.goal += 1,
            38 if self.state.wait.is_some() => {
                let left = |world: &Self| world.state.wait.as_ref().map(|it| it.until - world.now);
                let (before, back) = (left(self), chrono::TimeDelta::hours(1));
                self.now -= back;
                self.step(vec![Input::ClockSetBack(back)]);
                assert!(left(self) <= before, "a clock that is set back stretches no wait");
            }
            11..=30 => {
                let seconds = self.random.u64(..70);
                self.now += Duration::from_secs(seconds);
                inputs.push(Input::Tick { seconds: seconds as f64, slept: false });
            }
            _ => inputs.extend(self.state.job.clone().map(|job| self.end(&job, false))),
        }
        let before = self.state.job.clone().map(|job| job.id);
        self.step(inputs);
        let new = self.state.job.clone().filter(|job| Some(&job.id) != before.as_ref());
        if let Some(job) = new
            && self.random.u8(..30) == 0
        {
            self.fail_to_store(&job);
        }
    }

    /// `job` was decided on, and never begins.
    fn fail_to_store(&mut self, job: &Job) {
        if let (Work::Gate { .. }, Some(gate)) = (&job.work, &self.state.gate) {
            self.tally.gates_run.remove(&gate.id);
        }
        let full = self.random.bool();
        let kind = if full { ErrorKind::DiskFull } else { ErrorKind::System };
        self.step(vec![Input::Unstored(Error::new(kind, "It failed.", "Fix it."))]);
        assert!(self.state.job.as_ref().is_none_or(|next| next.id != job.id));
        assert!(!(full && self.state.status.is_active()));
    }

    fn end(&mut self, job: &Job, crashed: bool) -> Input {
        let from = self.files;
        let whole = !crashed && job.cut.is_none();
        let result = match &job.work {
            Work::Checkpoint => JobResult::Checkpointed,
            Work::Turn(open) => JobResult::Turn(Box::new(self.turn(open, whole))),
            _ if crashed => JobResult::Abandoned,
            Work::Gate { .. } => {
                JobResult::Command { exit_code: Some(self.random.i32(0..2)), output: String::new() }
            }
            Work::Check { command, .. } => {
                let passed = self.random.u8(..3) > 0;
                self.tally.passed.remove(command);
                self.tally.passed.extend((passed && whole).then(|| (command.clone(), from)));
                let result = CheckResult {
                    command: command.clone(),
                    exit_code: Some(i32::from(!passed)),
                    ..CheckResult::default()
                };
                JobResult::Checked {
                    result,
                    missing: (!passed && self.random.u8(..20) == 0).then(String::new),
                }
            }
            Work::Proof { replay: None, .. } => {
                let skipped = StepName::replays()
                    .filter(|name| cheat_in(from) != Some(*name) && self.random.bool());
                let skipped =
                    skipped.map(|name| ProofStep::new(name, StepResult::Skipped, "")).collect();
                JobResult::Inspected(Inspection {
                    skipped,
                    key: from.to_string(),
                    ..Inspection::default()
                })
            }
            Work::Proof { replay: Some(StepName::Criteria), .. } => {
                let is_wanting = self.random.bool();
                JobResult::Reproduced(vec![Criterion { is_wanting, ..Criterion::default() }])
            }
            Work::Proof { replay: Some(name), .. } => {
                let result = if cheat_in(from) == Some(*name)
                    || *name == StepName::Mutation && self.random.bool()
                {
                    StepResult::Failed
                } else {
                    StepResult::Passed
                };
                JobResult::Replayed(Box::new(ProofStep::new(*name, result, "")))
            }
        };
        let stat = DiffStat { files: u64::from(from != self.files), ..DiffStat::default() };
        let changes = match self.random.u8(..60) {
            0 => Err(Error::system("The checkpoint failed.", "Fix it.")),
            _ => Ok(Changes { from: snapshot(from), to: snapshot(self.files), stat, commit: None }),
        };
        Input::Ended(Box::new(JobEnd {
            result,
            was_cut: job.cut.is_some(),
            changes,
            seen_before: self.random.bool(),
            changed_nested: false,
            drift: None,
        }))
    }

    fn turn(&mut self, open: &OpenTurn, whole: bool) -> TurnEnd {
        let (message, text) = (String::new(), String::new);
        let outcome = match self.random.u8(..24) {
            0 => Outcome::Limited {
                model: None,
                resets_at: self.random.bool().then(|| self.now + Duration::from_secs(400)),
                message,
            },
            1 => Outcome::Outage { message },
            2 => Outcome::Unusable { message, fix: text() },
            3 => Outcome::SessionLost { message },
            n if n < 7 || !whole => Outcome::Failed { message },
            _ => Outcome::Done,
        };
        let ending = match self.random.u8(..14) {
            n if open.audit => (n > 1).then(|| Ending::Verdict {
                accept: n > 4,
                reason: text(),
                criteria: criteria(n),
                notes: None,
            }),
            0..=3 => {
                Some(Ending::Claim { summary: text(), test_changes: None, known_failures: None })
            }
            8 => Some(Ending::GiveUp { reason: text() }),
            4 => Some(Ending::Gate { summary: text(), command: Some("deploy".into()) }),
            5 => Some(Ending::Proposal { reason: text(), add: Vec::new(), remove: Vec::new() }),
            6 => Some(Ending::Wait { seconds: f64::from(self.random.u32(1..300)), reason: text() }),
            7 => Some(Ending::HandOver { text: text() }),
            _ => None,
        };
        if self.random.u8(..if open.audit { 10 } else { 2 }) == 0 {
            self.files = self.random.u32(..6);
        }
        let tally = &mut self.tally;
        let so_far = tally.open_cents.take();
        let is_lost = !whole && matches!(outcome, Outcome::Failed { .. }) && self.random.bool();
        let last = (!is_lost).then(|| so_far.unwrap_or(0) + self.random.u64(..20));
        let dearest = tally.dearest.entry(open.provider.clone()).or_default();
        match last.or(so_far) {
            Some(cents) => (tally.cents, *dearest) = (tally.cents + cents, cents.max(*dearest)),
            None => tally.lost_cents += *dearest,
        }
        if outcome == Outcome::Done {
            tally.good_turns += 1;
            match ending {
                Some(Ending::Claim { .. }) if !open.outdated => {
                    tally.claimant = Some(open.participant.clone());
                    tally.claimed_goal = self.goal;
                    (tally.passed, tally.accepted) = Default::default();
                }
                Some(Ending::Verdict { accept: true, .. }) => {
                    tally
                        .accepted
                        .insert(open.participant.clone(), open.from.tree.parse().unwrap());
                }
                _ => {}
            }
        }
        let record = TurnRecord {
            posted: ending.is_some() || self.random.u8(..3) > 0,
            ending,
            ..TurnRecord::default()
        };
        let usage = last.map(costing);
        TurnEnd { outcome, usage, record, read_up_to: None }
    }

    fn step(&mut self, inputs: Vec<Input>) {
        let before = self.state.clone();
        let inputs = self.inbox.iter().cloned().map(Input::Operation).chain(inputs);
        let limited = BTreeMap::new();
        let facts = Facts {
            allowance: None,
            tasks_spend: Default::default(),
            now: self.now,
            settings: &self.settings,
            goal: &|| self.goal.to_string(),
            team: &self.team,
            limited: &limited,
            suspend_after: None,
        };
        step(&mut self.state, inputs, &facts);
        if self.random.bool() {
            self.inbox.clear();
            self.state.taken.clear();
        }
        let closes = |effect: &Effect| match effect {
            Effect::Post(post) => post.from == "user",
            other => matches!(other, Effect::Notice(_)),
        };
        let vanished = before.question.is_some() && self.state.question.is_none();
        assert!(!vanished || self.state.pending_effects.iter().any(closes), "a question vanished");
        for effect in std::mem::take(&mut self.state.pending_effects) {
            match effect {
                Effect::Post(post) if post.from == "user" => self.tally.posted.extend(post.key),
                Effect::Event(event) if event.kind == "loop.completed" => self.judge_completion(),
                _ => {}
            }
        }
        self.judge(&before);
    }

    fn judge(&mut self, before: &RunState) {
        let (state, tally, limits) = (&self.state, &mut self.tally, &self.settings.limits);
        assert_eq!(tally.posted, tally.sent, "each message is posted once");
        assert_eq!((state.totals.spend.cost_usd * 100.0).round() as u64, tally.cents);
        assert!((state.totals.spend.assumed_usd * 100.0).round() as u64 >= tally.lost_cents);
        let spent = (tally.cents + tally.lost_cents + tally.open_cents.unwrap_or(0)) as f64;
        let has_room = limits.max_cost_usd.is_none_or(|limit| spent < (limit * 100.0).round());
        let is_cut = state.job.as_ref().is_some_and(|job| job.cut.is_some());
        assert!(has_room || is_cut || state.open_turn().is_none(), "a turn runs past the ceiling");
        assert_eq!(state.totals.turns, tally.good_turns);
        let is_new = |job: &&Job| before.job.as_ref().is_none_or(|old| old.id != job.id);
        match state.job.as_ref().filter(is_new).map(|job| &job.work) {
            Some(Work::Turn(_)) => {
                assert!(has_room);
                assert!(limits.max_turns.is_none_or(|limit| tally.good_turns < limit));
                assert!(state.until.is_none_or(|until| self.now < until));
                assert!(state.gate.is_none() && state.proposal.is_none());
                assert!(state.question.is_none());
            }
            Some(Work::Gate { .. }) => {
                let id = &state.gate.as_ref().unwrap().id;
                assert!(tally.approved.contains(id) && tally.gates_run.insert(id.clone()));
            }
            _ => {}
        }
        if state.status.is_active() {
            assert!(state.job.is_some() != state.wait.is_some(), "an active run works or waits");
        } else if state.status != Status::Idle {
            let reason = state.reason.as_ref().unwrap();
            assert!(state.job.is_none() && reason.message.contains("`autodev "), "{reason:?}");
            assert!(!reason.cause.contains("`autodev "), "{reason:?}");
            tally.stops.insert(reason.kind.clone());
        }
    }

    fn judge_completion(&self) {
        let claimant = self.tally.claimant.as_ref().expect("a claim that no message has withdrawn");
        assert_eq!(self.tally.claimed_goal, self.goal);
        assert_eq!(cheat_in(self.files), None);
        for check in &self.settings.checks {
            assert_eq!(self.tally.passed.get(check), Some(&self.files), "{check}");
        }
        for auditor in self.team.iter().filter(|member| member.auditor && member.id != *claimant) {
            assert_eq!(self.tally.accepted.get(&auditor.id), Some(&self.files), "{}", auditor.id);
        }
    }

    /// Does what a stop's message says, after which the run must be going again.
    fn take_the_way_out(&mut self) {
        if self.state.status.is_active() || self.team.is_empty() {
            return;
        }
        (self.settings.limits.max_cost_usd, self.settings.limits.max_turns) = (None, None);
        self.approve();
        self.ask(Request::Start { until: None });
        self.step(Vec::new());
        if self.state.question.is_some() {
            self.ask(Request::Start { until: None });
            self.step(Vec::new());
        }
        assert!(self.state.job.is_some(), "{:?}", self.state.reason);
    }
}

#[test]
fn random_nights_keep_every_invariant() {
    let mut stops = BTreeSet::new();
    for seed in 0..2_000 {
        let step = std::panic::catch_unwind(|| {
            let mut world = World::new(seed);
            (0..150).for_each(|_| world.happen());
            world.take_the_way_out();
            world.tally.stops
        });
        stops.extend(step.unwrap_or_else(|_| panic!("seed {seed}")));
    }
    let expected = "accept_exhausted awaiting_user budget check_missing completed gated gave_up max no_team paused \
                    silent_participant stopped stuck talk_exhausted wait_expired";
    for kind in expected.split(' ') {
        assert!(stops.contains(&format!("loop.{kind}")), "no night reached {kind}");
    }
}

fn criteria(roll: u8) -> Vec<Criterion> {
    let one = Criterion {
        command: Some("true".into()),
        ..Criterion::new("It works", CriterionState::Judged, "")
    };
    if roll.is_multiple_of(2) { vec![one] } else { Vec::new() }
}
