//! How long a run, and a task that gets a lane, take to reach their first turn on a large tree.

use std::fs;

use serde_json::json;

use crate::checkpoints::repository;
use crate::figures::Figures;
use crate::measure::{median, time_of, worktree_add};
use crate::support::Sandbox;

const FILES: usize = 20_000;
const ROUNDS: usize = 5;

pub fn run(figures: &mut Figures) {
    let (mut worktrees, mut runs) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        let sandbox = project();
        worktrees.push(worktree_add(&sandbox));
        let asked = chrono::Utc::now().timestamp_millis() as f64;
        sandbox.ok(&["run", "Work."]);
        runs.push(first_turns(&sandbox)[0] - asked);
    }
    let (worktree, run) = (median(worktrees), median(runs));
    figures.note("git worktree add", worktree, "ms");
    figures.note("from `run` to the first turn", run, "ms");
    figures.at_most("from `run` to the first turn, ratio", run / worktree, "×", 2.0);

    let sandbox = project();
    (0..=ROUNDS).for_each(|n| _ = sandbox.add_task(&format!("step-{n}"), &[], ""));
    assert_eq!(sandbox.run_tasks(), 0);
    // A lane is given away in the moment that it is free.
    let lanes = sandbox.events("task.started");
    let waits = lanes.iter().zip(first_turns(&sandbox)).map(|(lane, turn)| turn - time_of(lane));
    let wait = median(waits.skip(1).collect());
    figures.note("from a free lane to a later task's first turn", wait, "ms");
    figures.at_most("from a free lane to a first turn, ratio", wait / worktree, "×", 2.0);
}

fn project() -> Sandbox {
    let sandbox = repository(FILES);
    let script = r#"date +%s.%N >> "$SCRATCH/began"; echo $N > "work-$N.txt"; claim"#;
    sandbox.agent("builder", "", script);
    sandbox.configure(json!({"checks": ["true"], "backlog": {"lanes": 1}}));
    sandbox
}

/// When each agent began, in milliseconds since 1970. Every run here has one turn.
fn first_turns(sandbox: &Sandbox) -> Vec<f64> {
    let stamps = fs::read_to_string(sandbox.scratch.join("began")).unwrap();
    stamps.lines().map(|seconds| seconds.parse::<f64>().unwrap() * 1000.0).collect()
}
