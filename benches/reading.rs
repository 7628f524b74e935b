//! What a reading command costs must not grow with the run.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use serde_json::{Value, json};

use crate::figures::Figures;
use crate::measure::{median, peak_mib, side_by_side};
use crate::support::Sandbox;

const POSTS: u64 = 100_000;
const FULL_LOG: u64 = 10 * 1024 * 1024;
const COMMANDS: [&[&str]; 4] =
    [&["status"], &["report"], &["thread", "-n", "50"], &["logs", "-n", "50"]];

pub fn run(figures: &mut Figures) {
    let (small, large) = (finished_run(), finished_run());
    fill(&large.state_dir());
    assert_eq!(large.json(&["thread", "-n", "1"])[0]["id"], POSTS);
    for args in COMMANDS {
        let command = args.join(" ");
        let time = side_by_side(101, || drop(small.ok(args)), || drop(large.ok(args)));
        let peak = |sandbox| median((0..7).map(|_| peak_mib(sandbox, args)).collect());
        for (what, (small, large), unit, target) in
            [("time", time, "ms", 1.5), ("peak memory", (peak(&small), peak(&large)), "MiB", 1.1)]
        {
            figures.note(&format!("{command}: {what}, nearly empty"), small, unit);
            figures.note(&format!("{command}: {what}, long run"), large, unit);
            figures.at_most(&format!("{command}: {what}, ratio"), large / small, "×", target);
        }
    }
}

fn finished_run() -> Sandbox {
    let sandbox = Sandbox::new().unconfined();
    sandbox.agent("builder", "", "echo done > work.txt; claim");
    assert_eq!(sandbox.night("Do the work.")["status"], "completed");
    sandbox
}

/// Lengthens the thread, and fills both generations of both logs.
fn fill(state: &Path) {
    let text = "I changed the parser to read the header first, and its tests pass. ".repeat(3);
    let ts = chrono::Utc::now();
    let thread = state.join("thread.jsonl");
    let posted = fs::read_to_string(&thread).unwrap().lines().count() as u64;
    let post = |id| json!({"id": id, "ts": ts, "from": "builder", "text": text});
    append(&thread, (posted + 1..=POSTS).map(post));

    let event = |n| json!({"ts": ts, "level": "info", "type": "turn.ended", "message": format!("{n:06} {text}")});
    let count = FULL_LOG / (event(0).to_string().len() as u64 + 1);
    for (generation, first) in [(".1", 0), ("", count)] {
        let log = state.join(format!("events.jsonl{generation}"));
        append(&log, (first..first + count).map(event));
        fs::copy(log, state.join(format!("logs/daemon.log{generation}"))).unwrap();
    }
}

fn append(path: &Path, records: impl Iterator<Item = Value>) {
    let mut file = BufWriter::new(File::options().append(true).create(true).open(path).unwrap());
    records.for_each(|record| writeln!(file, "{record}").unwrap());
    file.flush().unwrap();
}
