//! A backlog whose first task takes every fault, and whose other two build on it.

use serde_json::json;

use super::{Run, Scenario, WORK};

const TASKS: [&str; 3] = ["a", "b", "c"];

pub const SCENARIO: Scenario = Scenario {
    name: "backlog",
    prepare: |sandbox| {
        sandbox.configure(json!({
            "limits": {"maxTurns": null, "maxCostUsd": 1000, "talkTurns": null},
            "backlog": {"lanes": 2, "maxCostUsd": 1000},
            "checks": ["test -s README.md"],
        }));
        let finish = r#"{ echo Done. > "$AUTODEV_TASK.txt"; claim; }"#;
        sandbox.agent("solo", "", &format!("{WORK}\nwork || {finish}"));
        let later = ["--after", "a"];
        sandbox.add_task("a", &[], "").add_task("b", &later, "").add_task("c", &later, "");
        sandbox.ok(&["task", "start"]);
    },
    resume: &["--task", "a", "start"],
    stop: &["task", "stop"],
    send: &["--task", "a", "send"],
    runs: |night| {
        let backlogs = night.sandbox.home.join(".autodev/backlogs");
        let tasks = backlogs.join(night.state.file_name().unwrap()).join("tasks");
        // The worktrees' locks are in the project's git folder too.
        let run = |id| Run { state: tasks.join(id), tree: night.sandbox.project.clone() };
        TASKS.map(run).into_iter().filter(|run| run.state.join("state.json").exists()).collect()
    },
    finish: |sandbox| {
        assert_eq!(sandbox.run_tasks(), 0, "{}", sandbox.statuses());
        sandbox.ok(&["task", "land", "--all"]);
        assert_eq!(sandbox.statuses(), "a landed, b landed, c landed");
        TASKS.iter().for_each(|id| assert_eq!(sandbox.read(&format!("{id}.txt")), "Done.\n"));
        assert_eq!(sandbox.git(&["worktree", "list"]).lines().count(), 1);
        sandbox.git(&["fsck", "--no-dangling"]);
    },
};
