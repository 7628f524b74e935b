//! What tasks are told of each other, and the reading of the list in the evening.

use super::*;

#[test]
fn a_builder_and_a_planner_are_told_of_the_other_tasks() {
    let sandbox = Sandbox::with_lanes(1);
    sandbox.configure(json!({"checks": ["test -e README.md"]}));
    sandbox.add_task("a", &[], "").run_tasks();
    sandbox.add_task("b", &[], "").add_task("c", &[], "").run_tasks();
    let prompt = sandbox.prompt("builder", 2);
    assert!(prompt.contains("- “Do a” (completed), which changed `a.txt`\n"), "{prompt}");
    assert!(prompt.contains("- “Do c” (queued)\n") && !prompt.contains("“Do b”"), "{prompt}");

    sandbox.task_does("planner", r#"tool propose_tasks '{"tasks": [{"title": "X"}]}'"#);
    sandbox.ok(&["task", "plan", "More"]);
    let prompt = sandbox.prompt("builder", 4);
    assert!(prompt.contains("“Do b” (completed)") && prompt.contains("`test -e README.md`"));
    assert!(!prompt.contains("propose_done"), "{prompt}");
}

#[test]
fn the_list_is_read_in_one_turn_and_no_task_begins() {
    let sandbox = Sandbox::with_lanes(1);
    sandbox.add_task("a", &[], "").add_task("b", &[], "");
    sandbox.task_does(
        "reader",
        r#"tool review_tasks '{"remarks": [{"task": "z", "kind": "vague", "text": "?"}]}' || true
        tool review_tasks '{"remarks": [{"task": "b", "kind": "vague", "text": "How fast?"}]}'"#,
    );
    let remarks = json!([{"task": "b", "title": "Do b", "kind": "vague", "text": "How fast?"}]);
    assert_eq!(sandbox.json(&["task", "read"])["remarks"], remarks);
    assert!(sandbox.prompt("builder", 1).contains("## `a`"));

    sandbox.task_does("reader-2", "post Hm");
    assert!(sandbox.ok(&["task", "read"]).contains("without a result"));
    assert_eq!((&*sandbox.statuses(), sandbox.task_turns().len()), ("a queued, b queued", 2));
    assert_eq!(sandbox.git(&["branch", "--format=%(refname:short)"]), "main");
}
