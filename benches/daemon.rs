//! The daemon stays small under a flood, the same after many turns, and still when idle.

use std::fs;
use std::time::Duration;

use crate::figures::Figures;
use crate::measure::median;
use crate::turns::{self, Turn};

const IDLE: Duration = Duration::from_secs(60);

pub fn run(figures: &mut Figures) {
    let mut flooded = turns::project(&[3]);
    turns::flood(&mut flooded, 500);
    turns::work(&flooded);
    figures.at_most(
        "peak memory while an agent prints 500 MiB",
        turns::own_mib(&flooded, "VmHWM"),
        "MiB",
        30.0,
    );
    drop(flooded);

    // The last hundred turns of each in tens, taken in turns, so that load falls on both alike.
    let nights =
        [200, 2_000].map(|last| turns::project(&Vec::from_iter((last - 100..=last).step_by(10))));
    for _ in 0..=10 {
        nights.iter().for_each(turns::work);
    }
    let [early, late] = nights.each_ref().map(|night| {
        let turns = turns::turns(night);
        let of_last_hundred =
            |figure: fn(&Turn) -> f64| median(turns.iter().rev().take(100).map(figure).collect());
        [
            of_last_hundred(|turn| turn.prompt_bytes),
            of_last_hundred(|turn| turn.gap),
            turns::own_mib(night, "VmRSS"),
        ]
    });
    for (n, (what, unit)) in [("prompt", "bytes"), ("time between turns", "ms"), ("memory", "MiB")]
        .into_iter()
        .enumerate()
    {
        figures.note(&format!("{what} after 200 turns"), early[n], unit);
        figures.note(&format!("{what} after 2,000 turns"), late[n], unit);
        figures.at_most(&format!("{what}, ratio"), late[n] / early[n], "×", 1.15);
    }

    let pids = turns::own_pids(&nights[1]);
    let before = cpu_seconds(pids);
    std::thread::sleep(IDLE);
    figures.at_most(
        "idle, share of a core",
        (cpu_seconds(pids) - before) / IDLE.as_secs_f64() * 100.0,
        "%",
        0.1,
    );
}

/// From the scheduler's count of nanoseconds, since clock ticks are too coarse for this.
fn cpu_seconds(pids: [u32; 2]) -> f64 {
    let threads =
        pids.iter().flat_map(|pid| fs::read_dir(format!("/proc/{pid}/task")).unwrap().flatten());
    let stats =
        threads.filter_map(|thread| fs::read_to_string(thread.path().join("schedstat")).ok());
    stats.map(|stat| stat.split(' ').next().unwrap().parse::<f64>().unwrap() / 1e9).sum()
}
