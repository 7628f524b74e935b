//! Lanes scale, a queued task costs nothing, and a long list reads as fast as a short one.

use std::fs;

use crate::figures::Figures;
use crate::measure::{milliseconds, side_by_side};
use crate::support::{Sandbox, until};

const TASKS: usize = 16;

pub fn run(figures: &mut Figures) {
    let [one, four] = [1, 4].map(|lanes| {
        let sandbox = with_tasks(lanes, TASKS, "sleep 3; work; claim");
        milliseconds(|| assert_eq!(sandbox.run_tasks(), 0)) / 1000.0
    });
    figures.note("16 tasks of 3 s, one lane", one, "s");
    figures.note("16 tasks of 3 s, four lanes", four, "s");
    figures.at_least("four lanes finish sooner by", one / four, "×", 3.5);

    let run = Sandbox::new().unconfined();
    run.agent("builder", "", "sleep 600");
    run.ok(&["send", "Work."]);
    run.ok(&["start"]);
    let lanes = with_tasks(4, TASKS, "sleep 600");
    lanes.ok(&["task", "start"]);
    let [run_mib, lanes_mib] = [(&run, 1), (&lanes, 4)].map(|(sandbox, agents)| {
        until("every agent", || sandbox.pids("sleep 600").len() == agents);
        own_mib(sandbox)
    });
    figures.note("memory, one run", run_mib, "MiB");
    figures.note("memory, four busy lanes", lanes_mib, "MiB");
    figures.at_most("memory, ratio", lanes_mib / run_mib, "×", 4.0);
    let daemons = lanes.pids("internal daemon").len() as f64;
    figures.at_most("processes of the 12 queued tasks", daemons - 4.0, "", 0.0);
    drop((run, lanes));

    let [short, long] = [100, 1_000].map(|count| with_tasks(1, count, ""));
    for args in [&["task", "list"][..], &["task", "list", "--json"]] {
        let command = args.join(" ");
        let (short, long) = side_by_side(101, || drop(short.ok(args)), || drop(long.ok(args)));
        figures.note(&format!("{command}: 100 tasks"), short, "ms");
        figures.note(&format!("{command}: 1,000 tasks"), long, "ms");
        figures.at_most(&format!("{command}: ratio"), long / short, "×", 2.0);
    }
}

fn with_tasks(lanes: u32, count: usize, script: &str) -> Sandbox {
    let sandbox = Sandbox::with_lanes(lanes).unconfined();
    let list = sandbox.scratch.join("list.md");
    let item = |n| format!("- Export report {n} as CSV\n  With a header, and a test.\n");
    fs::write(&list, String::from_iter((0..count).map(item))).unwrap();
    let ids = sandbox.ok(&["task", "add", "--from", list.to_str().unwrap()]);
    ids.lines().for_each(|id| sandbox.task_does(id, script));
    sandbox
}

/// The resident memory of every supervisor, daemon and keeper. Shared pages count once for each.
fn own_mib(sandbox: &Sandbox) -> f64 {
    let kib = |pid| {
        let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
        let line = status.lines().find(|line| line.starts_with("VmRSS")).unwrap();
        line.split_whitespace().nth(1).unwrap().parse::<f64>().unwrap()
    };
    sandbox.pids(" internal ").into_iter().map(kib).sum::<f64>() / 1024.0
}
