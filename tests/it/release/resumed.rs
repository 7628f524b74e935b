//! Runs that a release left when it was killed: each archive holds the repository and the state.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::support::Sandbox;

/// Where the sampled project was.
const SAMPLED: &str = "/home/dev/shop";

fn unpack(sandbox: &Sandbox, (version, archive): (&str, &str), part: &str, folder: &Path) {
    fs::create_dir_all(folder).unwrap();
    let mut tar = sandbox.command("tar");
    tar.args(["--no-same-owner", "--strip-components=1", "-xzf"])
        .arg(super::sample(version, archive));
    assert!(tar.arg("-C").arg(folder).arg(part).status().unwrap().success());
}

/// The sample's agents are `$SCRATCH/builder.sh` and `$SCRATCH/auditor.sh`. Its goal is to make
/// `sh test.sh` pass, which wants `one.txt` and `two.txt`.
fn killed(version: &str, archive: &str, builder: &str) -> Sandbox {
    let sandbox = Sandbox::bare();
    unpack(&sandbox, (version, archive), "shop", &sandbox.project);
    let state = sandbox.state_dir();
    unpack(&sandbox, (version, archive), "state", &state);
    let origin = fs::read_to_string(state.join("project.json")).unwrap();
    let origin = origin.replace(SAMPLED, sandbox.project.to_str().unwrap());
    fs::write(state.join("project.json"), origin).unwrap();
    sandbox.script("builder", builder);
    sandbox.script("auditor", "accept");
    sandbox.ok(&["trust", "--yes"]);
    // The sampled config has no `sandbox` key, so the run goes on confined.
    sandbox.ok(&["config", "add", "sandbox.writable", sandbox.scratch.to_str().unwrap()]);
    sandbox
}

#[track_caller]
fn assert_resumes_and_lands(sandbox: &Sandbox, spent: f64) {
    let status = sandbox.status();
    assert_eq!((&status["status"], &status["warnings"]), (&json!("interrupted"), &json!([])));
    assert_eq!(status["spend"]["costUsd"], spent);
    sandbox.ok(&["run"]);
    let report = sandbox.json(&["report"]);
    assert_eq!(report["verified"], true, "{report:#}");
    assert!(report["spend"]["costUsd"].as_f64().unwrap() >= spent);
    assert!(sandbox.events("store.damaged").is_empty());
    sandbox.ok(&["land"]);
    assert_eq!(sandbox.git(&["branch", "--show-current"]), "main");
    assert_eq!(sandbox.git(&["ls-files"]), "one.txt\ntest.sh\ntwo.txt");
    assert_eq!(sandbox.read("mine.txt"), "The user's own.\n");
}

#[test]
fn a_run_killed_in_a_turn_resumes_and_lands() {
    let sandbox = killed("v1", "killed-in-a-turn.tar.gz", "claim");
    assert_resumes_and_lands(&sandbox, 0.5);
    assert!(sandbox.prompt("builder", 1).contains("Make the test pass"));
}

#[test]
fn a_run_killed_in_its_audit_resumes_and_lands() {
    let sandbox = killed("v1", "killed-in-the-audit.tar.gz", "exit 1");
    assert_resumes_and_lands(&sandbox, 1.0);
    assert_eq!((sandbox.turns_of("builder"), sandbox.turns_of("auditor")), (0, 1));
}

#[test]
fn a_run_killed_after_its_replays_keeps_their_results() {
    let sandbox = killed("v2", "killed-after-the-proof.tar.gz", "exit 1");
    let replays = |report: serde_json::Value| report["proof"].as_array().unwrap()[..5].to_vec();
    let stored = replays(sandbox.json(&["report"]));
    assert_eq!((&stored[0]["result"], &stored[1]["result"]), (&json!("failed"), &json!("passed")));
    assert_resumes_and_lands(&sandbox, 1.0);
    assert_eq!(replays(sandbox.json(&["report"]))[0], stored[0]);
}

#[test]
fn tasks_that_were_proved_and_integrated_land_with_their_criteria() {
    let (sandbox, sample) = (Sandbox::bare(), ("v3", "integrated.tar.gz"));
    unpack(&sandbox, sample, "shop", &sandbox.project);
    let name = sandbox.state_dir().file_name().unwrap().to_str().unwrap().to_owned();
    let backlog = sandbox.home.join(".autodev/backlogs").join(&name);
    unpack(&sandbox, sample, "backlog", &backlog);
    let of_task = |id| {
        ["project.json", "checkpoints.git/objects/info/alternates"]
            .map(|file| format!("tasks/{id}/{file}"))
    };
    for file in ["files", "notes"].into_iter().flat_map(of_task).chain(["project.json".to_owned()])
    {
        let text = fs::read_to_string(backlog.join(&file)).unwrap().replace("shop-545e4e1f", &name);
        let text = text.replace(SAMPLED, sandbox.project.to_str().unwrap());
        fs::write(backlog.join(file), text.replace("/home/dev", sandbox.home.to_str().unwrap()))
            .unwrap();
    }
    sandbox.ok(&["trust", "--yes"]);

    let report = sandbox.json(&["task", "report"]);
    assert_eq!(report["integration"]["tasks"], json!(["files", "notes"]), "{report:#}");
    assert_eq!(report["spend"]["costUsd"], 1.5);
    assert_eq!(report["tasks"][1]["review"]["criteria"][0]["state"], "shown");
    sandbox.ok(&["task", "land", "--proved"]);
    assert_eq!(sandbox.git(&["ls-files"]), "NOTES.md\none.txt\ntest.sh\ntwo.txt");
}
