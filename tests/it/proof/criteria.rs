//! Each criterion has evidence that the daemon reproduced, or the report says that it has none.

use super::*;
use crate::support::PNG;

const ADDS: &str = r#"[ "$(sh add.sh 20 22)" = 42 ]"#;

fn states(report: &Value) -> String {
    let criteria = report["criteria"].as_array().unwrap().iter();
    criteria.map(|it| it["state"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

fn audited(auditor: &str) -> Sandbox {
    let sandbox = project(&format!("{FIX}; claim"));
    sandbox.agent("auditor", "auditor: true\naccess: read", auditor);
    sandbox
}

#[test]
fn a_command_shows_a_criterion_and_its_output_and_pictures_are_kept() {
    let shows = format!(
        "{ADDS} && echo Seen && cp $SCRATCH/shot $AUTODEV_EVIDENCE/a.png && ln -s $SCRATCH/shot $AUTODEV_EVIDENCE/b.png"
    );
    let sandbox = audited(&verdict(json!([
        {"text": "It adds", "met": true, "command": shows},
        {"text": "The README stays as it is", "met": true, "command": "grep -q project README.md"},
    ])));
    std::fs::write(sandbox.scratch.join("shot"), PNG).unwrap();
    sandbox.ok(&[
        "run",
        "Mend it.",
        "--done-when",
        "It adds",
        "--done-when",
        "The README stays as it is",
    ]);
    let report = sandbox.json(&["report"]);
    assert_eq!(
        (states(&report), &report["badge"]["level"]),
        ("shown kept".into(), &json!("proved")),
        "{report:#}"
    );
    let shown = &report["criteria"][0];
    assert_eq!(
        (&shown["output"], shown["pictures"].as_array().unwrap().len()),
        (&json!("Seen\n"), 1)
    );
    assert!(sandbox.prompt("builder", 1).contains("1. It adds"));
    assert_eq!(sandbox.ok(&["report"]).lines().nth(2), Some("Criteria"));
}

#[test]
fn evidence_that_does_not_hold_goes_back_once_and_costs_no_round() {
    let with =
        |command: &str| verdict(json!([{"text": "It adds", "met": true, "command": command}]));
    let sandbox =
        audited(&format!("if [ $N = 1 ]; then {}\nelse {}\nfi", with("true"), with(ADDS)));
    let report = sandbox.proved();
    assert_eq!((states(&report), sandbox.turns_of("builder")), ("shown".into(), 1));
    assert!(sandbox.prompt("auditor", 2).contains("exits 0 before the change and after it"));
}

#[test]
fn a_word_a_failure_a_missing_test_and_an_omission_are_each_a_gap() {
    let sandbox = audited(&verdict(json!([
        {"text": "It adds", "met": true, "command": ADDS},
        {"text": "It is elegant", "met": true},
        {"text": "It multiplies", "met": true, "command": "false"},
        {"text": "It divides", "met": true, "tests": ["test_divides"]},
        {"text": "It sings", "met": false},
        {"text": "Something else", "met": true, "command": ADDS},
    ])));
    let goal = "Mend it.\n\n## Acceptance criteria\n- It adds\n- It is elegant\n- It multiplies\n- It divides\n- It sings\n- The manual says how";
    sandbox.night(goal);
    let report = sandbox.json(&["report"]);
    assert_eq!(states(&report), "shown judged judged judged unmet judged");
    assert_eq!((gaps(&report), &report["verified"]), (["criterion"; 5].join(" "), &json!(true)));
    assert_eq!(sandbox.turns_of("auditor"), 2);
}

#[test]
fn the_first_audit_fixes_the_criteria_and_a_later_one_sees_its_findings_and_the_change_since() {
    let first = json!({"accept": false, "reason": "Say more.", "criteria": [{"text": "The README says more", "met": false}]});
    let easier = verdict(json!([{"text": "It adds", "met": true, "command": ADDS}]));
    let sandbox =
        audited(&format!("if [ $N = 1 ]; then tool verdict '{first}'\nelse {easier}\nfi"));
    sandbox.agent(
        "builder",
        "",
        &format!("{FIX}; [ $N = 1 ] || echo Appendix. >> README.md; claim"),
    );
    sandbox.configure(json!({"limits": {"auditRounds": 2}}));
    let report = sandbox.proved();
    assert_eq!(
        (states(&report), &report["criteria"][0]["text"]),
        ("judged".into(), &json!("The README says more"))
    );
    assert!(sandbox.prompt("builder", 2).contains("1. The README says more"));
    let prompt = sandbox.prompt("auditor", 2);
    let (_, earlier) = prompt.split_once("# Earlier audits").unwrap();
    assert!(
        earlier.contains("Say more.")
            && earlier.contains("+Appendix.")
            && !earlier.contains("add.sh"),
        "{earlier}"
    );
}

#[test]
fn an_auditor_works_in_a_checkout_of_its_own_and_its_command_is_confined_even_with_the_sandbox_off()
{
    let command = format!("echo > $AUTODEV_PROJECT/planted; echo > ~/planted; {ADDS}");
    let given = verdict(json!([{"text": "It adds", "met": true, "command": command}]));
    let sandbox =
        audited(&format!("{ADDS} || exit; echo 'exit 1' > add.sh; echo > scratch.sh; {given}"))
            .unconfined();
    let report = sandbox.proved();
    assert_eq!(report["badge"]["level"], "proved", "{report:#}");
    assert_eq!(sandbox.git(&["status", "--porcelain", "--ignored", ":!.autodev"]), "");
    assert!(!sandbox.home.join("planted").exists());
}

#[test]
fn a_task_takes_criteria_from_its_flag_and_an_edit_replaces_them() {
    let sandbox = audited("accept");
    sandbox.ok(&["task", "add", "Mend it", "--id", "mend", "--done-when", "It subtracts"]);
    assert_eq!(sandbox.run_tasks(), 0);
    sandbox.ok(&["task", "edit", "mend", "--done-when", "It adds"]);
    assert_eq!(sandbox.run_tasks(), 0);
    let report = sandbox.json(&["--task", "mend", "report"]);
    assert_eq!(
        (states(&report), &report["criteria"][0]["text"]),
        ("judged".into(), &json!("It adds"))
    );
    assert_eq!(
        sandbox.turns_of("auditor"),
        2,
        "an auditor that names no criteria is not asked again"
    );
}
