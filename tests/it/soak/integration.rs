//! Kills while tasks are merged, checked, blamed and handed back.

use std::time::Duration;

use fastrand::Rng;
use serde_json::json;

use crate::support::{Sandbox, until};

/// `b` and `d` conflict, and `c` is red beside `a`. A turn may be cut anywhere, and run again.
const BUILDER: &str = r#"case $AUTODEV_TASK in
    b|d) grep -qx $AUTODEV_TASK README.md || echo $AUTODEV_TASK >> README.md
        sed -i '/^[<=>]\{7\}/d' README.md;;
    c) if [ -e a.txt ]; then rm -f c.txt; echo c > other.txt; else echo c > c.txt; fi;;
    *) echo Done. > $AUTODEV_TASK.txt;;
    esac; claim"#;

/// Gives how many kills it took.
fn night(seed: u64) -> u64 {
    let (sandbox, mut random) = (Sandbox::new(), Rng::with_seed(seed));
    sandbox.agent("builder", "", BUILDER);
    sandbox.configure(json!({"checks": ["! test -e a.txt -a -e c.txt"], "backlog": {"lanes": 2}}));
    // With one lane's start ahead, `a` is complete before `c`, which is then the one to go back.
    sandbox.add_task("a", &[], "").run_tasks();
    for id in ["b", "c", "d", "e"] {
        sandbox.add_task(id, &[], "");
    }
    let (base, mut kills) = (sandbox.git(&["rev-parse", "main"]), 0);
    let is_done = || sandbox.json(&["task", "report"])["status"] == "completed";
    while kills < 25 && !is_done() {
        sandbox.ok(&["task", "start"]);
        // The moment is what is varied, so this time is spent and not waited out.
        std::thread::sleep(Duration::from_millis(random.u64(..900)));
        let victims =
            [sandbox.pids("supervise-backlog"), sandbox.pids("internal backlog")].concat();
        if !victims.is_empty() {
            sandbox.signal("KILL", &victims);
            kills += 1;
        }
        until("every process to end", || sandbox.processes().is_empty());
    }
    for id in ["b", "c", "d", "e"] {
        if sandbox.task(id)["status"] == "needs_you" {
            sandbox.ok(&["task", "retry", id]);
        }
    }
    assert_eq!(sandbox.run_tasks(), 0, "seed {seed}: {}", sandbox.ok(&["task", "report"]));
    assert_eq!(sandbox.git(&["rev-parse", "main"]), base);
    sandbox.ok(&["task", "land", "--all"]);
    let files = sandbox.git(&["ls-tree", "--name-only", "main"]).replace('\n', " ");
    assert_eq!(files, "README.md a.txt e.txt other.txt", "seed {seed}");
    let readme = sandbox.read("README.md");
    assert!(
        readme.contains("b\n") && readme.contains("d\n") && !readme.contains("<<<"),
        "{readme}"
    );
    sandbox.git(&["fsck", "--no-dangling"]);
    kills
}

#[test]
#[ignore = "takes long: run it with `make soak`"]
fn long() {
    let ((mut seed, faults), mut kills) = (super::share_of_faults(3), 0);
    while kills < faults {
        kills += night(seed);
        println!("seed {seed}: {kills} kills survived");
        seed += 1;
    }
}
