//! The morning has nothing left to wait for, however many nights came before.

use std::fs;

use serde_json::{Value, json};

use crate::figures::Figures;
use crate::measure::{milliseconds, side_by_side};
use crate::support::{Sandbox, until};

const TASKS: usize = 20;

pub fn run(figures: &mut Figures) {
    let sandbox = Sandbox::with_lanes(4).unconfined();
    let counted = r#"[ "$AUTODEV_TASK" != integration ] || echo >> "$SCRATCH/checked""#;
    sandbox.configure(json!({ "checks": [counted] }));
    for n in 0..TASKS {
        sandbox.add_task(&format!("t{n}"), &[], "");
    }
    assert_eq!(sandbox.run_tasks(), 0);
    let runs = fs::read_to_string(sandbox.scratch.join("checked")).unwrap().lines().count();
    figures.at_most("runs of the checks, to integrate 20 tasks", runs as f64, "", 8.0);

    sandbox.git(&["switch", "-qc", "by-hand"]);
    let merge = |n| drop(sandbox.git(&["merge", "-q", "--no-edit", &format!("autodev/t{n}")]));
    let by_hand = milliseconds(|| (0..TASKS).for_each(merge));
    sandbox.git(&["switch", "-q", "main"]);
    let landing = milliseconds(|| sandbox.ok(&["task", "land", "--all"]));
    figures.note("20 git merges", by_hand, "ms");
    figures.note("task land --all", landing, "ms");
    figures.at_most("landing, ratio", landing / by_hand, "×", 3.0);

    let [few, many] = [50, 5_000].map(with_landed);
    for args in [&["task", "list"][..], &["task", "report", "--json"], &["task", "add", "More"]] {
        let command = args[..2].join(" ");
        let (few, many) = side_by_side(21, || drop(few.ok(args)), || drop(many.ok(args)));
        figures.note(&format!("{command}: 50 landed"), few, "ms");
        figures.note(&format!("{command}: 5,000 landed"), many, "ms");
        figures.at_most(&format!("{command}: ratio"), many / few, "×", 1.5);
    }
}

/// One task really lands, and the others are copies of its record.
fn with_landed(count: usize) -> Sandbox {
    let sandbox = Sandbox::with_lanes(1).unconfined();
    sandbox.add_task("a", &[], "").run_tasks();
    sandbox.ok(&["task", "land", "--all"]);
    let backlogs = sandbox.home.join(".autodev/backlogs");
    let file = backlogs.join(sandbox.state_dir().file_name().unwrap()).join("backlog.json");
    let mut backlog: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    let copy = |n| {
        let mut task = backlog["tasks"][0].clone();
        (task["id"], task["closedAt"]) = (json!(format!("old-{n}")), Value::Null);
        task
    };
    backlog["tasks"] = (0..count).map(copy).collect();
    fs::write(&file, backlog.to_string()).unwrap();
    sandbox.ok(&["task", "add", "New"]);
    until("the sweep", || sandbox.processes().is_empty());
    sandbox
}
