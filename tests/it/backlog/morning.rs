//! The page that the user decides from.

use super::*;

#[test]
fn the_page_tells_of_the_whole_task_and_agreeing_keeps_the_proof() {
    let sandbox = Sandbox::with_lanes(1);
    sandbox.configure(json!({"checks": ["true"]}));
    sandbox.add_task("a", &[], "echo a > README.md; claim");
    sandbox.add_task(
        "b",
        &[],
        r#"if [ $T = 1 ]; then echo b > README.md
        tool remember '{"text": "Prices are in cents."}'
        tool notice '{"text": "Round up?", "options": ["Up", "Down"], "chosen": "Up"}'
        tool notice '{"text": "I kept the old name."}'
        tool propose_done '{"summary": "Added prices.\n\nIt builds. I could not verify it on Safari."}'
        else echo ab > README.md; tool propose_done '{"summary": "Resolve the conflict"}'; fi"#,
    );
    assert_eq!(sandbox.run_tasks(), 0);
    let page = sandbox.ok(&["task", "report"]);
    for wanted in [
        "Needs an answer",
        "Added prices. Then: Resolve the conflict.",
        "builder: I could not verify it on Safari.",
        "Round up?",
        "Also changed by “Do a”: README.md",
        "Prices are in cents.",
    ] {
        assert!(page.contains(wanted), "{wanted}: {page}");
    }

    sandbox.ok(&["notices", "answer", "b/1", "up"]);
    sandbox.ok(&["notices", "agree", "b/2"]);
    assert!(sandbox.ok(&["task", "forget", "b"]).contains("cents"));
    assert!(!sandbox.read(".autodev/memory.md").contains("cents"));
    assert!(!sandbox.ok(&["task", "report"]).contains("Needs an answer"));
    // The checks alone give no green badge.
    sandbox.run(&["task", "land", "--proved"]);
    assert_eq!(sandbox.statuses(), "a completed, b completed");
    sandbox.ok(&["task", "land", "--all"]);
    assert_eq!((&*sandbox.statuses(), sandbox.task_turns().len()), ("a landed, b landed", 3));
}

#[test]
fn only_a_task_whose_criteria_are_shown_lands_as_proved() {
    let sandbox = Sandbox::with_lanes(2);
    let verdict = r#"tool verdict '{"accept": true, "reason": "Fine.", "criteria":
        [{"text": "It is there", "met": true, "command": "test -e a.txt"}]}'"#;
    sandbox.agent("auditor", "auditor: true\naccess: read", verdict);
    let criterion = ["--done-when", "It is there"];
    sandbox.add_task("a", &criterion, "").add_task("b", &criterion, "").run_tasks();
    let page = sandbox.ok(&["task", "report", "--markdown"]);
    assert!(page.contains("## Proved") && page.contains("✓ It is there."), "{page}");
    sandbox.ok(&["task", "land", "--proved", "--squash"]);
    assert_eq!(sandbox.statuses(), "a landed, b completed");
    assert!(sandbox.git(&["log", "-1"]).contains("- It is there."));

    // Neither one that was undone, nor one that lands after work that is still to be read.
    sandbox.ok(&["task", "undo", "a"]);
    let after_b = [criterion, ["--after", "b"]].concat();
    sandbox.add_task("c", &after_b, "echo c > a.txt; claim").run_tasks();
    assert_eq!(sandbox.task("c")["run"]["badge"], "proved");
    let page = sandbox.ok(&["task", "report", "--markdown"]);
    assert!(!page.contains("## Proved") && page.contains("It lands after “Do b”"), "{page}");
    assert!(page.contains("`autodev task land a`"), "{page}");
    sandbox.ok(&["task", "land", "--proved"]);
    assert_eq!(sandbox.statuses(), "a completed, b completed, c completed");
}
