//! Turning the sandbox on, seeing what it holds, and what happens where it does not work.

use std::fs;

use serde_json::{Value, json};

use super::{each, one_turn};
use crate::support::Sandbox;

const DENIED: &str = "echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1";

fn finding(sandbox: &Sandbox) -> Value {
    let all: Vec<Value> = serde_json::from_str(&sandbox.run(&["doctor", "--json"]).stdout).unwrap();
    all.into_iter().find(|finding| finding["subject"] == "sandbox").unwrap()
}

fn mode(sandbox: &Sandbox) -> Value {
    sandbox.json(&["config", "get", "sandbox.mode"])
}

#[test]
fn asked_for_and_not_working_it_pauses_the_run_before_anything_runs() {
    let sandbox = Sandbox::new();
    sandbox.agent("solo", "", "post Hello. user");
    sandbox.configure(json!({"checks": ["touch checked"]}));
    // One that confines nothing must not pass either.
    for broken in [DENIED, r#"while [ "$1" != -- ]; do shift; done; shift; exec "$@""#] {
        sandbox.program("bwrap", broken);
        let status = sandbox.night("Greet.");
        assert_eq!(
            (&status["status"], &status["reason"]["stop"]),
            (&json!("paused"), &json!("no_sandbox"))
        );
        let found = finding(&sandbox);
        assert_eq!(found["health"], "fault");
        let (fix, _) = found["mend"].as_str().unwrap().split_once(" Or go without").unwrap();
        assert!(status["reason"]["message"].as_str().unwrap().contains(fix), "{status}");
        assert!(sandbox.fails(&["check"]).contains("The sandbox does not work here."));
    }
    assert!(sandbox.turns_of("solo") == 0 && !sandbox.project.join("checked").exists());

    fs::remove_file(sandbox.bin.join("bwrap")).unwrap();
    assert_eq!(finding(&sandbox)["health"], "ok");
    sandbox.ok(&["resume"]);
    sandbox.await_status("awaiting_user");
}

#[test]
fn turned_on_in_the_middle_it_holds_from_the_next_turn() {
    let sandbox = Sandbox::new().unconfined();
    sandbox.program("bwrap", DENIED);
    sandbox.agent("solo", "", "await go; post Next. solo");
    sandbox.ok(&["send", "Go."]);
    sandbox.ok(&["start"]);
    sandbox.prompt("solo", 1);
    sandbox.ok(&["config", "set", "sandbox.mode", "on"]);
    sandbox.release("go");
    assert_eq!(sandbox.await_status("paused")["reason"]["stop"], "no_sandbox");
    assert_eq!(sandbox.turns_of("solo"), 1);
    assert_eq!(sandbox.json(&["report"])["sandbox"], "No sandbox confined this run.");
}

#[test]
fn it_is_on_with_no_key_and_init_leaves_it_on_where_it_does_not_work() {
    let (new, broken) = (Sandbox::repository(), Sandbox::repository());
    broken.program("bwrap", DENIED);
    assert!(new.ok(&["init", "--yes"]).contains("Sandbox: on"));
    let said = broken.ok(&["init", "--yes"]);
    assert!(said.contains("setting up uid map") && said.contains("sandbox.mode off"), "{said}");
    assert_eq!([&new, &broken].map(mode), ["on", "on"]);
    assert_eq!(new.json(&["config", "get", "sandbox.network"]), json!([]));
    assert!(
        finding(&Sandbox::new().unconfined())["message"].as_str().unwrap().contains("but is off")
    );
}

#[test]
fn the_pause_offers_the_fix_and_going_without() {
    let sandbox = Sandbox::new();
    sandbox.program("bwrap", DENIED);
    sandbox.agent("solo", "", "post Hello. user");
    let actions = sandbox.night("Greet.")["actions"].clone();
    assert_eq!([&actions[0]["kind"], &actions[1]["kind"]], ["fix_sandbox", "turn_off_sandbox"]);
    assert!(
        actions[0]["advice"].as_str().is_some_and(|it| !it.is_empty() && !it.contains("Or go"))
    );
    sandbox.ok(&["config", "set", "sandbox.mode", "off"]);
    assert_eq!(sandbox.status()["actions"][0]["kind"], "resume");
    sandbox.ok(&["resume"]);
    sandbox.await_status("awaiting_user");
}

#[test]
fn the_trust_prompt_shows_all_that_is_opened_up() {
    let sandbox = Sandbox::repository();
    let opened = json!({"mode": "on", "writable": ["~/data"], "readable": ["~/.ssh"], "network": ["docs.test"]});
    sandbox.configure(json!({"sandbox": opened}));
    let shown = sandbox.run(&["trust"]).stdout;
    for line in ["Also writable: ~/data", "Readable after all: ~/.ssh", "Also reachable: docs.test"]
    {
        assert!(shown.contains(line), "{shown}");
    }
    sandbox.configure(json!({"sandbox": {"mode": "off"}}));
    assert!(sandbox.run(&["trust"]).stdout.contains("Off: agents and checks can read and write"));
}

#[test]
fn a_slip_in_the_config_does_not_open_it() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["config", "set", "sandbox.network", r#"["docs.test"]"#]);
    for bad in ["docs.test", r#"["two words"]"#] {
        assert!(sandbox.fails(&["config", "set", "sandbox.network", bad]).contains("example.com"));
    }
    let outside = [("outside", "cat ~/.autodev/trust.json")];
    for slip in [json!(true), json!("onn")] {
        sandbox.configure(json!({"sandbox": {"mode": slip}}));
        one_turn(&sandbox, "", &outside);
        each(&sandbox, &outside, "fails");
        sandbox.configure(json!({"sandbox": {"network": "docs.test"}}));
    }
    assert_eq!(sandbox.json(&["config", "get", "sandbox.network"]), json!(["docs.test"]));
}

#[test]
fn a_rehearsal_is_confined_and_calls_nobody_where_it_cannot_be() {
    let sandbox = Sandbox::new();
    let outside = [("outside", "cat ~/.autodev/trust.json")];
    sandbox.agent("solo", "", &format!("{}touch made.txt; post Hi", super::trying(&outside)));
    sandbox.program("bwrap", DENIED);
    let failed = sandbox.run(&["rehearse"]);
    assert!(failed.code == Some(1) && failed.stdout.contains("setting up uid map"), "{failed:?}");
    assert_eq!(sandbox.turns_of("solo"), 0);
    fs::remove_file(sandbox.bin.join("bwrap")).unwrap();
    assert_eq!(sandbox.json(&["rehearse"])["providers"][0]["steps"][0]["kind"], "sandbox");
    each(&sandbox, &outside, "fails");
}
