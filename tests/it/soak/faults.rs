//! What can go wrong, and making it happen.

use fastrand::Rng;

use super::Night;
use super::disks::Disk;
use crate::support::{Unreadable, eventually, until};

const SUPERVISOR: &str = "internal supervise";
const DAEMON: &str = "internal daemon";
const KEEPER: &str = "internal keep";
const AGENT: &str = ".sh ";
const VICTIMS: [&[&str]; 6] = [
    &[SUPERVISOR],
    &[DAEMON],
    &[KEEPER],
    &[AGENT],
    &[SUPERVISOR, DAEMON],
    &[SUPERVISOR, DAEMON, KEEPER],
];
/// By their paths in a state folder; those with `~/` in the machine's, with `./` in the project.
const FILES: [&str; 28] = [
    "../../backlog.json",
    "../../lanes.json",
    "ceilings.json",
    "checkpoints.git",
    "checkpoints.git/index",
    "checkpoints.git/objects",
    "checkpoints.json",
    "control.json",
    "cursors.json",
    "events.jsonl",
    "git.json",
    "inbox.json",
    "meter.json",
    "notices.json",
    "pinned.json",
    "pinned.spare.json",
    "sessions.json",
    "state.json",
    "task.json",
    "thread.jsonl",
    "turn.json",
    "turns.jsonl",
    "~/providers.json",
    "~/quota.jsonl",
    "~/trust.json",
    "./.autodev/config.json",
    "./.autodev/goal.md",
    "./.autodev/memory.md",
];

#[derive(Debug)]
pub enum Fault {
    Kill(&'static [&'static str]),
    Full { disk: Disk, pages_left: u64, meanwhile: Meanwhile },
    Unreadable { files: Vec<&'static str>, meanwhile: Meanwhile },
}

/// What else happens while a disk is full or a file unreadable.
#[derive(Debug)]
pub enum Meanwhile {
    Nothing,
    Send,
    Stop,
    Kill(&'static [&'static str]),
}

impl Fault {
    pub fn draw(random: &mut Rng) -> Self {
        let victims = VICTIMS[random.usize(..VICTIMS.len())];
        let meanwhile = match random.u8(..5) {
            0 | 1 => Meanwhile::Nothing,
            2 => Meanwhile::Send,
            3 => Meanwhile::Stop,
            _ => Meanwhile::Kill(victims),
        };
        let pages_left = if random.bool() { 0 } else { random.u64(..8) };
        match random.u8(..8) {
            0..4 => Self::Kill(victims),
            4 => Self::Full { disk: Disk::State, pages_left, meanwhile },
            5 => Self::Full { disk: Disk::Repository, pages_left, meanwhile },
            _ => {
                let count = random.usize(1..=3);
                Self::Unreadable { files: random.choose_multiple(FILES, count), meanwhile }
            }
        }
    }

    pub fn kind(&self) -> String {
        match self {
            Self::Kill(victims) => format!("kill {victims:?}"),
            Self::Full { disk, .. } => format!("full disk: {disk:?}"),
            Self::Unreadable { .. } => "unreadable files".into(),
        }
    }

    /// Whether an agent may be ended between paying and reporting.
    pub fn cuts_a_turn(&self) -> bool {
        let (Self::Full { meanwhile, .. } | Self::Unreadable { meanwhile, .. }) = self else {
            return true;
        };
        matches!(meanwhile, Meanwhile::Stop | Meanwhile::Kill(_))
    }

    /// Returns once the fault is over.
    pub fn strike(&self, night: &mut Night) {
        match self {
            Self::Kill(victims) => eventually("a victim", || kill(night, victims).then_some(())),
            Self::Full { disk, pages_left, meanwhile } => {
                let _filled = night.disks.fill(*disk, *pages_left);
                let begun = night.noted("begun").len();
                meanwhile.happen(night);
                // One may have been let begin just before. The state disk's reserve can last longer.
                let begun = night.noted("begun").len() - begun;
                assert!(begun <= 1 || matches!(disk, Disk::State), "{begun} turns on a full disk");
            }
            Self::Unreadable { files, meanwhile } => {
                let runs = (night.scenario.runs)(night);
                let paths = files.iter().flat_map(|name| match name.split_at(2) {
                    ("~/", name) => vec![night.sandbox.home.join(".autodev").join(name)],
                    ("./", name) => vec![night.sandbox.project.join(name)],
                    _ => runs.iter().map(|run| run.state.join(name)).collect(),
                });
                let _closed = Unreadable::make(paths.collect::<Vec<_>>());
                meanwhile.happen(night);
            }
        }
    }
}

impl Meanwhile {
    fn happen(&self, night: &mut Night) {
        night.let_time_pass(2.0);
        match self {
            Self::Nothing => {}
            Self::Send => night.send(),
            Self::Stop => {
                night.sandbox.run(night.scenario.stop);
                until("no process to outlive a stop", || night.sandbox.processes().is_empty());
            }
            Self::Kill(victims) => drop(kill(night, victims)),
        }
        night.let_time_pass(1.0);
    }
}

/// Kills them if there is a process of each kind, and says whether there was.
fn kill(night: &Night, victims: &[&str]) -> bool {
    let mut processes = night.sandbox.processes();
    // A child has its parent's arguments until it becomes the program that it is to be, such as git.
    let parent = |pid: u32| {
        let stat = std::fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
        stat.rsplit(')').next()?.split_whitespace().nth(1)?.parse::<u32>().ok()
    };
    let all: Vec<_> = processes.iter().map(|it| (Some(it.pid), it.command.clone())).collect();
    processes.retain(|it| !all.contains(&(parent(it.pid), it.command.clone())));
    let pids_of = |victim: &&str| -> Vec<u32> {
        // A keeper's arguments hold its agent's.
        let is = |command: &str| {
            command.contains(victim) && (*victim == KEEPER) == command.contains(KEEPER)
        };
        processes.iter().filter(|process| is(&process.command)).map(|process| process.pid).collect()
    };
    let pids: Vec<Vec<u32>> = victims.iter().map(pids_of).collect();
    let found = pids.iter().all(|pids| !pids.is_empty());
    if found {
        night.sandbox.signal("KILL", &pids.concat());
    }
    if found && victims.contains(&SUPERVISOR) {
        // A daemon outlives its supervisor by a moment, in which a new turn would pass for a recovery.
        until("the daemons to end", || night.sandbox.pids(DAEMON).is_empty());
    }
    found
}
