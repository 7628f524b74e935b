//! What a replay costs by itself, beside `git worktree add` on the same tree.

use serde_json::json;

use crate::checkpoints::repository;
use crate::figures::Figures;
use crate::measure::{median, time_of, worktree_add};

const FILES: usize = 20_000;
const ROUNDS: usize = 5;

pub fn run(figures: &mut Figures) {
    let sandbox = repository(FILES);
    sandbox.write(".gitignore", "notes.txt\n");
    sandbox.git(&["add", ".gitignore"]);
    sandbox.git(&["-c", "gc.auto=0", "commit", "-qm", "Ignore"]);
    sandbox.agent("builder", "", "echo $N | tee work.txt > notes.txt; claim");
    sandbox.configure(json!({"checks": ["true"]}));
    let (mut worktrees, mut replays) = (Vec::new(), Vec::new());
    for round in 0..ROUNDS {
        worktrees.push(worktree_add(&sandbox));
        sandbox.ok(&["run", "Work."]);
        // From the end of the checks to the replay's result: the whole job. Its files are removed after it.
        let at = |kind| time_of(&sandbox.events(kind).pop().unwrap());
        replays.push(at("proof.clean_checkout") - at("check.passed"));
        assert_eq!(sandbox.events("proof.clean_checkout").len(), round + 1);
    }
    let (worktree, replay) = (median(worktrees), median(replays));
    figures.note("git worktree add", worktree, "ms");
    figures.note("A replay", replay, "ms");
    figures.at_most("A replay, ratio", replay / worktree, "×", 1.5);
}
