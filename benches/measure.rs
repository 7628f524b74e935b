//! Measuring time and memory.

use std::time::Instant;

use crate::support::{AUTODEV, Sandbox, finish};

/// The milliseconds that `work` takes.
pub fn milliseconds<T>(work: impl FnOnce() -> T) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64() * 1000.0
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// The median milliseconds of two pieces of work, run in turns so that load falls on both alike.
pub fn side_by_side(rounds: usize, mut one: impl FnMut(), mut other: impl FnMut()) -> (f64, f64) {
    let (ones, others) =
        (0..rounds).map(|_| (milliseconds(&mut one), milliseconds(&mut other))).unzip();
    (median(ones), median(others))
}

/// The peak resident memory of one `autodev` command, in MiB. GNU time asks for it, because a
/// child of this process would start out with this process's peak.
pub fn peak_mib(sandbox: &Sandbox, args: &[&str]) -> f64 {
    let mut time = sandbox.command("time");
    time.args(["-f", "%M", AUTODEV]).args(args);
    let output = finish(time, b"");
    assert_eq!(output.code, Some(0), "{}", output.stderr);
    output.stderr.lines().last().unwrap().parse::<f64>().unwrap() / 1024.0
}

/// The milliseconds that plain git takes to give the project a second checkout.
pub fn worktree_add(sandbox: &Sandbox) -> f64 {
    let folder = sandbox.scratch.join("worktree");
    let folder = folder.to_str().unwrap();
    let time = milliseconds(|| sandbox.git(&["worktree", "add", "-q", "--detach", folder]));
    sandbox.git(&["worktree", "remove", "--force", folder]);
    time
}

/// When an event happened, in milliseconds since 1970.
pub fn time_of(event: &serde_json::Value) -> f64 {
    let time = event["ts"].as_str().unwrap().parse::<chrono::DateTime<chrono::Utc>>().unwrap();
    time.timestamp_millis() as f64
}
