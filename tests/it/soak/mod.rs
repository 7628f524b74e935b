//! Nights of random faults, with the promises checked after each. `make soak` runs thousands.
//!
//! A seed fixes the faults, their order and their moments as parts of a turn's length. Where a
//! moment falls in the program is up to the scheduler, so a failure may take a few runs to recur.

mod backlog;
mod disks;
mod faults;
mod integration;
mod morning;
mod promises;
mod solo;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use fastrand::Rng;

use crate::support::{Sandbox, eventually, until};
use disks::Disks;
use faults::Fault;

/// A kind of night. The nights take turns among these.
const SCENARIOS: &[Scenario] = &[solo::SCENARIO, backlog::SCENARIO];
const FAULTS_IN_A_NIGHT: u64 = 25;

/// What each agent's script starts with. `work` is one turn that the promises are checked against;
/// it returns false once the night is to end.
const WORK: &str = r#"work() {
    echo "$AUTODEV_TURN" >> "$SCRATCH/begun"
    if [ -e "$SCRATCH/hold" ]; then
        echo "$AUTODEV_TURN" >> "$SCRATCH/held"
        while [ -e "$SCRATCH/hold" ]; do sleep 0.02; done
    fi
    [ -e "$SCRATCH/enough" ] && return 1
    setsid sh -c 'sleep 987 &' >/dev/null 2>&1
    echo "$AUTODEV_TURN" >> "$SCRATCH/paid"
    echo "$AUTODEV_TURN" > "work-$((N % 3))"
    post "Step $AUTODEV_TURN" && echo "Step $AUTODEV_TURN" >> "$SCRATCH/posted"
    echo '{"costUsd": 0.01}'
}"#;

pub struct Scenario {
    name: &'static str,
    /// Sets up the team and the goal. It takes one turn at a time, each of which calls `work`.
    prepare: fn(&Sandbox),
    /// The commands that start or resume it, and that stop it.
    resume: &'static [&'static str],
    stop: &'static [&'static str],
    /// A command that puts one more argument into a thread.
    send: &'static [&'static str],
    /// The state folder and the working tree of each run that it has begun.
    runs: fn(&Night) -> Vec<Run>,
    /// Waits for its good end, once `work` returns false, and checks what is its own to promise.
    finish: fn(&Sandbox),
}

pub struct Run {
    state: PathBuf,
    tree: PathBuf,
}

pub struct Night<'a> {
    scenario: &'a Scenario,
    sandbox: &'a Sandbox,
    /// The project's state folder.
    state: PathBuf,
    disks: &'a Disks,
    random: Rng,
    /// How long a turn takes on this machine, from one start to the next.
    turn: Duration,
    /// Each message, and whether `send` took it.
    sent: Vec<(String, bool)>,
}

impl Night<'_> {
    /// The lines that the agents have added to a file in the scratch folder.
    fn noted(&self, name: &str) -> Vec<String> {
        let text = fs::read_to_string(self.sandbox.scratch.join(name)).unwrap_or_default();
        text.lines().map(str::to_owned).collect()
    }

    /// The moment is what is varied, so this time is spent and not waited out.
    fn let_time_pass(&mut self, most_turns: f64) {
        std::thread::sleep(self.turn.mul_f64(most_turns * self.random.f64()));
    }

    fn send(&mut self) {
        let text = format!("Message {}", self.sent.len());
        let taken = self.sandbox.run(&[self.scenario.send, &[&text]].concat()).code == Some(0);
        self.sent.push((text, taken));
    }

    /// Lets the run go on up to a new turn that stands still, and gives that turn.
    fn recover(&self) -> String {
        let before = self.noted("held").len();
        self.sandbox.release("hold");
        let mut resumed: Option<Instant> = None;
        eventually("a turn after the fault", || {
            let turn = self.noted("held").split_off(before).pop();
            let turn = turn.filter(|turn| promises::is_running(self, turn));
            // A pause can follow a resume, when the job that the fault broke ends after it.
            if turn.is_none() && resumed.is_none_or(|at| at.elapsed() > Duration::from_millis(500))
            {
                self.sandbox.ok(self.scenario.resume);
                resumed = Some(Instant::now());
            }
            turn
        })
    }

    fn go_on(&self) {
        fs::remove_file(self.sandbox.scratch.join("hold")).unwrap();
    }
}

#[allow(clippy::needless_late_init)]
fn night(seed: u64, faults: u64, real_disks: bool, counts: &mut BTreeMap<String, u64>) {
    let scenario = &SCENARIOS[seed as usize % SCENARIOS.len()];
    // Declared first, so that the sandbox has stopped its run before they are unmounted.
    let disks;
    let mut sandbox = Sandbox::new();
    sandbox.obeys_modes = true;
    sandbox.env.insert("AUTODEV_TEST_HASTE".into(), "4".into());
    disks = Disks::new(&mut sandbox, real_disks);
    (scenario.prepare)(&sandbox);
    let (state, random) = (sandbox.state_dir(), Rng::with_seed(seed));
    let (sandbox, disks, turn) = (&sandbox, &disks, Duration::ZERO);
    let mut night = Night { scenario, sandbox, state, disks, random, turn, sent: Vec::new() };
    sandbox.ok(scenario.resume);
    until("the first turn", || !night.noted("begun").is_empty());
    let began = Instant::now();
    until("the third turn", || night.noted("begun").len() >= 3);
    night.turn = began.elapsed() / 2;

    for number in 0..faults {
        let fault = Fault::draw(&mut night.random);
        let what = format!("seed {seed} ({}), fault {number}: {fault:?}", scenario.name);
        let _told = TellOnPanic(what);
        let before = promises::Spent::of(&night);
        night.send();
        night.let_time_pass(1.5);
        fault.strike(&mut night);
        let open = night.recover();
        promises::check(&night, Some(&open));
        before.check_since(&night, fault.cuts_a_turn());
        night.go_on();
        *counts.entry(fault.kind()).or_default() += 1;
    }

    let _told = TellOnPanic(format!("seed {seed} ({}), at its end", scenario.name));
    sandbox.release("enough");
    (scenario.finish)(sandbox);
    until("every process to end", || sandbox.processes().is_empty());
    promises::check(&night, None);
}

struct TellOnPanic(String);

impl Drop for TellOnPanic {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("The soak failed in {}", self.0);
        }
    }
}

/// The first seed, and so many twentieths of the faults that `make soak` was asked for.
fn share_of_faults(twentieths: u64) -> (u64, u64) {
    let number = |name| std::env::var(name).unwrap().parse::<u64>().unwrap();
    (number("SEED"), (number("FAULTS") * twentieths).div_ceil(20))
}

#[test]
fn a_short_night_of_each_scenario() {
    for seed in 0..SCENARIOS.len() as u64 {
        night(seed, 16, false, &mut BTreeMap::new());
    }
}

/// It goes on after a night that fails, so that one run shows every kind of failure.
#[test]
#[ignore = "takes long, and mounts disks: run it with `make soak`"]
fn long() {
    let (first, faults) = share_of_faults(10);
    let nights = faults.div_ceil(FAULTS_IN_A_NIGHT);
    let (mut counts, mut failed, began) = (BTreeMap::new(), Vec::new(), Instant::now());
    for seed in first..first + nights {
        let run =
            std::panic::AssertUnwindSafe(|| night(seed, FAULTS_IN_A_NIGHT, true, &mut counts));
        failed.extend(std::panic::catch_unwind(run).err().map(|_| seed));
        let (survived, seconds) = (counts.values().sum::<u64>(), began.elapsed().as_secs());
        println!(
            "seed {seed}: {survived} faults survived in {seconds} s, {} nights failed",
            failed.len()
        );
    }
    println!("{counts:#?}");
    assert!(failed.is_empty(), "repeat each with `make soak FAULTS=50 SEED=N`: {failed:?}");
}
