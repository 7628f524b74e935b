//! `autodev rehearse` with scripted providers. `real_clis` has it on the real CLIs.

use serde_json::{Value, json};

use crate::support::Sandbox;

#[test]
fn each_provider_gets_a_turn_elsewhere_and_the_run_is_untouched() {
    let sandbox = Sandbox::new();
    let script =
        r#"pwd > "$SCRATCH/folder"; echo ok > made.txt; post Hi; echo '{"costUsd": 0.25}'"#;
    sandbox.agent("builder", "fallback: [spare]", script).agent(
        "reviewer",
        "auditor: true",
        "accept",
    );
    sandbox.write("tools/spare.sh", r#"touch made.txt; "$AUTODEV_BIN" tool post '{"text": "Hi"}'"#);
    sandbox.configure(
        json!({"providers": {"spare": {"kind": "command", "command": ["sh", "tools/spare.sh"]}}}),
    );
    let (status, files) = (sandbox.status(), sandbox.git(&["status", "--porcelain", "-uall"]));

    let rehearsal = sandbox.json(&["rehearse"]);
    let ids: Vec<_> =
        rehearsal["providers"].as_array().unwrap().iter().map(|it| &it["provider"]).collect();
    assert_eq!(ids, ["builder", "spare", "reviewer"]);
    assert_eq!(rehearsal["providers"][0]["spend"]["costUsd"], 0.25);
    assert_eq!((sandbox.turns_of("builder"), sandbox.turns_of("reviewer")), (1, 1));
    assert_eq!(
        (sandbox.status(), sandbox.git(&["status", "--porcelain", "-uall"])),
        (status, files)
    );
    assert_eq!(sandbox.posts(), [] as [Value; 0]);
    let folder = std::fs::read_to_string(sandbox.scratch.join("folder")).unwrap();
    assert!(!std::path::Path::new(folder.trim()).exists(), "{folder}");
}

#[test]
fn each_failure_is_shown_with_its_fix() {
    let sandbox = Sandbox::new().unconfined();
    sandbox
        .agent("mute", "", "touch a")
        .agent("idle", "", "post Hi")
        .agent("limited", "", "exit 75");
    sandbox.agent("reader", "access: read", "touch a; post Hi");
    sandbox.write(".autodev/participants/absent.md", "---\nprovider: gemini\n---\nBuild.");
    let output = sandbox.run(&["rehearse"]);
    assert_eq!(output.code, Some(1));
    for said in [
        "without calling AutoDev's tools",
        "was asked to write a file, and did not",
        "Wait until the limit resets",
        "may only read, and wrote a file",
        "npm install -g @google/gemini-cli",
        "5 providers failed",
    ] {
        assert!(output.stdout.contains(said), "{said} in {}", output.stdout);
    }
}

#[test]
fn a_provider_that_hangs_is_given_up_on() {
    let mut sandbox = Sandbox::new();
    sandbox.env.insert("AUTODEV_TEST_HASTE".into(), "200".into());
    sandbox.agent("builder", "", "await never");
    assert!(sandbox.run(&["rehearse"]).stdout.contains("did not finish a tiny turn in time"));
}

#[test]
fn it_runs_nothing_untrusted_and_is_not_an_agents_to_start() {
    let mut sandbox = Sandbox::repository();
    sandbox.agent("builder", "", "post Hi");
    assert!(sandbox.fails(&["rehearse"]).contains("trust"));
    sandbox.ok(&["trust", "--yes"]);
    sandbox.env.insert("AUTODEV_TURN".into(), "1".into());
    assert!(sandbox.fails(&["rehearse"]).contains("an agent"));
    assert_eq!(sandbox.turns_of("builder"), 0);
}
