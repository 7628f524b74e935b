//! Having a goal split into tasks.

use super::*;

const PLANS: &str = r#"echo scribble > scribble.txt
tool propose_tasks '{"tasks": [{"title": "X", "after": ["nobody"]}]}' 2> "$SCRATCH/refusal"
tool propose_tasks '{"checks": ["test -e form.txt"], "tasks": [{"id": "model", "title": "The model"},
  {"title": "Form", "text": "Use the model.", "after": ["model"], "checks": ["test -e model.txt"]}]}'
echo '{"costUsd": 2}'"#;

#[test]
fn a_plan_adds_nothing_until_it_is_approved_and_its_last_task_proves_the_goal() {
    let sandbox = Sandbox::with_lanes(2);
    sandbox.task_does("planner", PLANS);
    sandbox.add_task("model", &[], "");
    let shown = sandbox.ok(&["task", "plan", "Add sign-up"]);
    assert!(shown.contains("Runs the check: test -e model.txt"), "{shown}");
    assert!(
        fs::read_to_string(sandbox.scratch.join("refusal")).unwrap().contains("no task `nobody`")
    );
    assert!(sandbox.prompt("builder", 1).contains("changes no files"));
    assert_eq!(sandbox.statuses(), "model queued");
    assert!(sandbox.ok(&["status"]).contains("A plan awaits you"));
    assert!(sandbox.fails(&["task", "plan", "Another"]).contains("a plan already"));

    sandbox.program("editor", r#"sed -i 's/Use the model/Use it well/' "$1""#);
    let mut approve = sandbox.autodev(&["task", "approve", "--edit"]);
    approve.env("EDITOR", "editor");
    assert_eq!(finish(approve, b"").code, Some(0));
    assert_eq!(sandbox.json(&["task", "show", "form"])["text"], "Form\n\nUse it well.");
    assert_eq!(sandbox.task("form")["after"], json!(["model-2"]));
    let last = sandbox.json(&["task", "show", "prove-the-goal"]);
    assert_eq!(
        (&last["after"], &last["checks"]),
        (&json!(["model-2", "form"]), &json!(["test -e form.txt"]))
    );
    assert!(text(&last["text"]).ends_with("Add sign-up"));
    assert_eq!(sandbox.json(&["task", "report"])["spend"]["costUsd"], 2.0, "planning counts");
    assert_eq!(sandbox.git(&["branch", "--list", "autodev/*"]), "");

    sandbox.task_does("model-2", "echo > model.txt; claim");
    assert_eq!(sandbox.run_tasks(), 0);
}

#[test]
fn a_plan_can_be_refused_and_only_a_planner_proposes() {
    let sandbox = Sandbox::with_lanes(1);
    sandbox.task_does("planner", "claim");
    sandbox.task_does("planner-2", PLANS);
    assert_eq!(sandbox.run(&["task", "plan", "Add sign-up", "--yes"]).code, Some(3));
    sandbox.ok(&["deny"]);
    sandbox.ok(&["task", "plan", "Add sign-up"]);
    sandbox.ok(&["task", "deny"]);
    assert_eq!(sandbox.statuses(), "");

    sandbox.add_task("a", &[], &format!("{PLANS}; work; claim"));
    assert_eq!(sandbox.run_tasks(), 0);
    assert!(
        fs::read_to_string(sandbox.scratch.join("refusal")).unwrap().contains("Only a planner")
    );
}
