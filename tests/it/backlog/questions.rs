//! What the teams of tasks ask, as their project shows it.

use super::*;

fn notices(sandbox: &Sandbox) -> Vec<String> {
    let all = sandbox.json(&["notices"]);
    let line =
        |it: &Value| format!("{} {}: {}", text(&it["id"]), text(&it["status"]), text(&it["text"]));
    all.as_array().unwrap().iter().map(line).collect()
}

#[test]
fn a_project_has_the_notices_of_its_tasks_and_starting_over_hides_none() {
    let sandbox = Sandbox::with_lanes(1);
    sandbox.add_task("a", &[], r#"tool notice '{"text": "Keep it?"}'; ask"#);
    sandbox.run_tasks();
    assert_eq!(notices(&sandbox), ["a/1 open: Keep it?"]);

    sandbox.ok(&["task", "retry", "a", "--fresh"]);
    assert_eq!(notices(&sandbox), ["a/1 open: Keep it?", "a/2 open: Which one?"]);
    assert_eq!(sandbox.json(&["task", "report"])["openNotices"], 2);
    sandbox.ok(&["notices", "answer", "a/2", "The red one."]);
    assert!(sandbox.fails(&["notices", "dismiss", "b/1"]).contains("no task"));
    sandbox.task_does("a", "work; claim");
    assert_eq!(sandbox.run_tasks(), 0);
    assert!(sandbox.prompt("builder", 2).contains("The red one."));
    assert_eq!(sandbox.json(&["--task", "a", "notices"])[0]["id"], "1");

    sandbox.ok(&["notices", "answer", "a/1", "No."]);
    assert_eq!(sandbox.run_tasks(), 0);
    assert!(sandbox.prompt("builder", 3).contains("No."));
}

#[test]
fn one_retry_brings_back_a_task_that_was_dropped_while_it_needed_the_user() {
    let sandbox = Sandbox::with_lanes(1);
    sandbox.add_task("a", &[], "if [ $T = 1 ]; then ask; else work; claim; fi");
    sandbox.run_tasks();
    sandbox.ok(&["task", "drop", "a"]);
    sandbox.ok(&["task", "retry", "a"]);
    assert_eq!(sandbox.statuses(), "a queued");
    assert_eq!(sandbox.run_tasks(), 0);
    assert_eq!(notices(&sandbox), ["a/1 open: Which one?"]);
}
