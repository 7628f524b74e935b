//! What a checkpoint and a restore cost on a large tree, beside `git status` on the same tree.
//! `AUTODEV_BENCH_FILES=N` tries one other size.

use crate::figures::Figures;
use crate::measure::{median, milliseconds};
use crate::support::{Sandbox, until};

const EDITED: usize = 10;
const ROUNDS: usize = 11;

pub fn run(figures: &mut Figures) {
    let chosen = std::env::var("AUTODEV_BENCH_FILES").map(|files| vec![files.parse().unwrap()]);
    for files in chosen.unwrap_or(vec![20_000, 100_000]) {
        let sandbox = repository(files);
        let first = milliseconds(|| sandbox.ok(&["checkpoint", "first"]));
        figures.note(&format!("{files} files: first checkpoint"), first / 1000.0, "s");
        let (mut status, mut checkpoint, mut restore) = (Vec::new(), Vec::new(), Vec::new());
        for round in 0..ROUNDS {
            edit(&sandbox, files, 2 * round);
            status.push(milliseconds(|| sandbox.git(&["status", "--porcelain"])));
            checkpoint.push(milliseconds(|| sandbox.ok(&["checkpoint"])));
            edit(&sandbox, files, 2 * round + 1);
            restore.push(milliseconds(|| sandbox.ok(&["restore", "first", "--yes"])));
            assert_eq!(sandbox.git(&["status", "--porcelain", "-uno"]), "");
        }
        let status = median(status);
        figures.note(&format!("{files} files: git status"), status, "ms");
        for (what, times, target) in [("checkpoint", checkpoint, 2.0), ("restore", restore, 4.0)] {
            let time = median(times);
            figures.note(&format!("{files} files: {what}"), time, "ms");
            figures.at_most(&format!("{files} files: {what}, ratio"), time / status, "×", target);
        }
    }
}

fn path(file: usize) -> String {
    format!("src/area-{}/part-{}/file-{file}.txt", file / 1000, file / 25)
}

pub fn repository(files: usize) -> Sandbox {
    let sandbox = Sandbox::new().unconfined();
    for file in 0..files {
        sandbox.write(&path(file), format!("A line of file {file}.\n").repeat(40));
    }
    sandbox.git(&["-c", "core.bigFileThreshold=1", "add", "src"]);
    sandbox.git(&["-c", "gc.auto=0", "commit", "-qm", "Fill"]);
    // Git reads each file again that is as new as its index, which in a real project few are.
    let second = || chrono::Utc::now().timestamp();
    let filled = second();
    until("the next second", || second() > filled + 1);
    sandbox.git(&["update-index", "--really-refresh", "--force-write-index"]);
    sandbox
}

fn edit(sandbox: &Sandbox, files: usize, edition: usize) {
    for file in (0..files).step_by(files / EDITED).take(EDITED) {
        sandbox.write(&path(file), format!("Edition {edition} of file {file}.\n").repeat(40));
    }
}
