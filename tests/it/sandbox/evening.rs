//! What a backlog finds out about the sandbox before the night.

use serde_json::{Value, json};

use super::network::listing;
use super::put;
use crate::support::Sandbox;

fn kinds(sandbox: &Sandbox) -> Vec<Value> {
    let actions = sandbox.json(&["task", "report"])["actions"].clone();
    actions.as_array().unwrap().iter().map(|action| action["kind"].clone()).collect()
}

#[test]
fn the_trial_collects_the_hosts_and_paths_and_one_command_allows_them() {
    let (sandbox, _asked) = listing(&[]);
    put(&sandbox.home.join("data/prices.csv"), "42");
    let checks =
        ["curl -fsS http://one.test/", "curl -fsS http://two.test/", "cat ~/data/prices.csv"];
    sandbox.configure(json!({"checks": checks}));
    sandbox.agent("builder", "", "echo 1 > one.txt; claim").add_task("a", &[], "");
    let refusal = sandbox.fails(&["task", "start"]);
    let needs = "reaching `one.test`, reaching `two.test`, reading `~/data/prices.csv`";
    assert!(refusal.contains(needs) && sandbox.turns_of("builder") == 0, "{refusal}");
    assert_eq!(kinds(&sandbox)[0], "allow");

    let command = refusal.split('`').find(|it| it.starts_with("autodev config add")).unwrap();
    sandbox.program("autodev", &format!(r#"exec {} "$@""#, crate::support::AUTODEV));
    assert!(sandbox.command("sh").args(["-c", command]).output().unwrap().status.success());
    assert_eq!(sandbox.run_tasks(), 0);
}

#[test]
fn with_no_sandbox_the_tasks_wait_and_offer_the_fix_and_going_without() {
    for checks in [json!(["true"]), json!([])] {
        let sandbox = Sandbox::with_lanes(1);
        sandbox.program("bwrap", "echo 'bwrap: Permission denied' >&2; exit 1");
        sandbox.configure(json!({"checks": checks}));
        sandbox.add_task("a", &[], "").add_task("b", &[], "");
        let said = sandbox.run(&["task", "run"]).stdout;
        assert!(said.contains("does not work here") && said.contains("sandbox.mode off"), "{said}");
        assert_eq!(kinds(&sandbox)[..2], ["fix_sandbox", "turn_off_sandbox"]);
        assert!(sandbox.task_turns().is_empty());
        sandbox.ok(&["config", "set", "sandbox.mode", "off"]);
        assert_eq!(sandbox.run_tasks(), 0);
    }
}
