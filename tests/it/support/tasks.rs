//! A backlog whose one agent runs a script of each task's own.

use std::fs;

use serde_json::{Value, json};

use super::{Sandbox, eventually};

/// A task with no script writes `ID.txt` and claims to be done. `$T` counts that task's turns.
const BUILDER: &str = r#"echo "$AUTODEV_TASK" >> "$SCRATCH/turns"
T=$(grep -cx "$AUTODEV_TASK" "$SCRATCH/turns")
work() { echo "$AUTODEV_TASK" > "$AUTODEV_TASK.txt"; }
ask() { post "Which one?" user; }
if [ -e "$SCRATCH/task-$AUTODEV_TASK" ]; then . "$SCRATCH/task-$AUTODEV_TASK"; else work; claim; fi"#;

impl Sandbox {
    /// A trusted repository with that agent, a check that passes, and no task yet.
    pub fn with_lanes(lanes: u32) -> Self {
        let sandbox = Self::new();
        sandbox.agent("builder", "", BUILDER);
        sandbox.configure(json!({"checks": ["true"], "backlog": {"lanes": lanes}}));
        sandbox
    }

    /// Says what the agent does in each turn of the task `id`.
    pub fn task_does(&self, id: &str, script: &str) {
        fs::write(self.scratch.join(format!("task-{id}")), script).unwrap();
    }

    /// Adds the task `id`, with `flags`. An empty `script` is the usual work.
    #[track_caller]
    pub fn add_task(&self, id: &str, flags: &[&str], script: &str) -> &Self {
        if !script.is_empty() {
            self.task_does(id, script);
        }
        self.ok(&[&["task", "add", &format!("Do {id}"), "--id", id], flags].concat());
        self
    }

    pub fn tasks(&self) -> Vec<Value> {
        serde_json::from_value(self.json(&["tasks"])).unwrap()
    }

    #[track_caller]
    pub fn task(&self, id: &str) -> Value {
        self.tasks().into_iter().find(|task| task["id"] == id).unwrap()
    }

    /// "a completed, b queued".
    pub fn statuses(&self) -> String {
        let word = |value: &Value| value.as_str().unwrap().to_owned();
        let each = self.tasks().into_iter().map(|it| word(&it["id"]) + " " + &word(&it["status"]));
        each.collect::<Vec<_>>().join(", ")
    }

    #[track_caller]
    pub fn await_statuses(&self, statuses: &str) {
        eventually(statuses, || (self.statuses() == statuses).then_some(()));
    }

    /// The task of each turn that has begun, in order.
    pub fn task_turns(&self) -> Vec<String> {
        let turns = fs::read_to_string(self.scratch.join("turns")).unwrap_or_default();
        turns.lines().map(str::to_owned).collect()
    }

    /// Works until nothing more can run, and gives the exit code.
    #[track_caller]
    pub fn run_tasks(&self) -> i32 {
        let output = self.run(&["task", "run"]);
        assert!(matches!(output.code, Some(0 | 3)), "{}{}", output.stdout, output.stderr);
        output.code.unwrap()
    }
}
