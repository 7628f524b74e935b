//! The benchmarks. `cargo bench --bench bench -- [NAME]...` runs those named, or all of them,
//! prints each figure beside its target, and fails if a target is missed.

#![allow(clippy::unwrap_used)]

mod backlog;
mod checkpoints;
mod daemon;
mod figures;
mod measure;
mod morning;
mod peer;
mod phone;
mod proof;
mod reading;
mod results;
mod sandbox;
mod start;
mod turns;
// The benchmarks use a part of what the tests do.
#[allow(dead_code, unused_imports)]
#[path = "../tests/it/support/mod.rs"]
mod support;

use std::process::ExitCode;

use figures::Figures;

/// A benchmark's name, what it measures, and the function that does.
type Benchmark = (&'static str, &'static str, fn(&mut Figures));

#[rustfmt::skip]
const BENCHMARKS: &[Benchmark] = &[
    ("reading", "Reading commands on a long run, against a nearly empty project", reading::run),
    ("daemon", "The daemon under a flood, after 2,000 turns, and idle", daemon::run),
    ("peer", "Beside ralph-tui 0.11.0, with an instant agent", peer::run),
    ("sandbox", "What confinement adds to the start of a turn", sandbox::run),
    ("downloads", "What a second task downloads of what the first one did", sandbox::downloads),
    ("checkpoints", "A checkpoint and a restore of 10 edited files, against `git status`", checkpoints::run),
    ("proof", "A replay with an instant check, against `git worktree add` on 20,000 files", proof::run),
    ("results", "Collecting the results of 10,000 tests", results::run),
    ("many-results", "The daemon's memory, with the results of 100,000 tests", results::memory),
    ("start", "The way to a first turn, against `git worktree add` on 20,000 files", start::run),
    ("parallel", "Eight tasks of 3 s on four lanes, landed, beside ralph-tui's parallel mode", peer::parallel),
    ("backlog", "Four lanes against one, and a list of 1,000 tasks against 100", backlog::run),
    ("morning", "Landing 20 tasks against 20 git merges, and 5,000 landed tasks against 50", morning::run),
    ("phone", "The phone server's memory, with 20 clients following a run", phone::run),
];

fn main() -> ExitCode {
    let (flags, names): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|argument| argument.starts_with('-'));
    // `cargo test --all-targets` runs this program too, without the flag that `cargo bench` adds.
    if names.is_empty() && !flags.iter().any(|flag| flag == "--bench") {
        return ExitCode::SUCCESS;
    }
    if let Some(unknown) = names.iter().find(|name| BENCHMARKS.iter().all(|it| it.0 != *name)) {
        eprintln!("There is no benchmark `{unknown}`. These exist:");
        BENCHMARKS.iter().for_each(|(name, about, _)| eprintln!("  {name:<14}{about}"));
        return ExitCode::from(2);
    }
    if cfg!(debug_assertions) {
        println!("This is a debug build, so its figures say little about a release.");
    }
    let mut figures = Figures::default();
    for (name, about, run) in BENCHMARKS {
        if names.is_empty() || names.iter().any(|named| named == name) {
            println!("\n{name}: {about}");
            run(&mut figures);
        }
    }
    figures.verdict()
}
