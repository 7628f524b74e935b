//! Tasks that closed long ago leave the working set, and can still be read and brought back.

use super::*;

#[test]
fn old_tasks_leave_the_list_and_lose_nothing() {
    let sandbox = Sandbox::with_lanes(1);
    sandbox.add_task("a", &[], r#"work; claim; echo '{"costUsd": 2}'"#).run_tasks();
    sandbox.ok(&["task", "land", "--all"]);
    sandbox.write("list.md", "- Listed\n");
    sandbox.ok(&["task", "add", "--from", "list.md"]);
    sandbox.ok(&["task", "drop", "listed"]);
    let spend = sandbox.json(&["task", "report"])["spend"].clone();
    until("the end of every process", || sandbox.processes().is_empty());

    let file = backlog_dir(&sandbox).join("backlog.json");
    let mut stored: Value = serde_json::from_str(&fs::read_to_string(&file).unwrap()).unwrap();
    stored["integration"] = json!({});
    let tasks = stored["tasks"].as_array_mut().unwrap();
    tasks.iter_mut().for_each(|task| task["closedAt"] = Value::Null);
    let dropped = tasks[1].clone();
    for n in 0..70 {
        let mut task = dropped.clone();
        (task["id"], task["text"], task["marks"]) =
            (json!(format!("a-{n}")), json!("Old"), json!([]));
        tasks.push(task);
    }
    fs::write(&file, stored.to_string()).unwrap();
    assert_eq!(sandbox.ok(&["task", "add", "A", "--after", "a-1"]).trim(), "a-70");

    let listed = |all: &[&str]| sandbox.json(&[&["task", "list"], all].concat());
    assert_eq!(listed(&[]).as_array().unwrap().len(), 52);
    assert_eq!(listed(&["--all"]).as_array().unwrap().len(), 73);
    let report = sandbox.json(&["task", "report"]);
    assert_eq!((&report["spend"], &report["counts"]["dropped"]), (&spend, &json!(71)));
    until("the sweep", || sandbox.git(&["branch", "--list", "autodev/a"]).is_empty());

    sandbox.run(&["task", "add", "--from", "list.md"]);
    assert_eq!(listed(&["--all"]).as_array().unwrap().len(), 73);
    assert!(sandbox.ok(&["--task", "a", "diff"]).contains("a.txt"));
    assert_eq!(sandbox.json(&["--task", "a", "report"])["status"], "completed");
    sandbox.ok(&["task", "undo", "a"]);
    sandbox.ok(&["task", "land", "a"]);
    sandbox.ok(&["task", "retry", "a-0"]);
    assert_eq!(sandbox.json(&["task", "report"])["spend"], spend);
}
