//! The list of projects on the machine.

use super::*;

fn listed(sandbox: &Sandbox, args: &[&str]) -> Vec<String> {
    each(&sandbox.json(&[&["workspaces"], args].concat()), "name")
}

#[test]
fn a_started_project_is_listed_with_its_run() {
    let sandbox = Sandbox::new();
    sandbox.agent("builder", "", "post 'Which way?' user");
    assert_eq!(sandbox.json(&["workspaces"]), json!([]));
    sandbox.night("Go.");
    let list = sandbox.json(&["-C", "/", "workspaces"]);
    assert_eq!(list[0]["path"], json!(sandbox.project));
    assert_eq!(list[0]["status"], "awaiting_user");
    assert_eq!(list[0]["reason"]["type"], "loop.awaiting_user");
    assert_eq!((&list[0]["needsUser"], &list[0]["trusted"]), (&json!(true), &json!(true)));
    assert!(sandbox.ok(&["workspaces"]).contains("unknown"), "an unreported cost is not $0");
    assert_eq!(listed(&sandbox, &["--forget", "."]), [""; 0]);
}

#[test]
fn rebuilding_finds_projects_and_no_archives() {
    let sandbox = project();
    for (name, status) in
        [("done", "completed"), ("cut.run-2026-01-01", "running"), ("gone", "gated")]
    {
        sandbox.write(&format!("{name}/.autodev/goal.md"), "");
        sandbox.ok(&["-C", name, "new-run"]);
        let state = sandbox.json(&["-C", name, "status"])["stateDir"].as_str().unwrap().to_owned();
        put(&Path::new(&state).join("state.json"), json!({"status": status}).to_string());
    }
    fs::remove_dir_all(sandbox.project.join("gone")).unwrap();
    put(&sandbox.home.join(".autodev/workspaces.json"), "not JSON");
    assert_eq!(listed(&sandbox, &[]), [""; 0]);

    assert_eq!(listed(&sandbox, &["--rebuild"]), ["cut.run-2026-01-01", "done", "gone"]);
    let list = sandbox.json(&["workspaces"]);
    assert_eq!(each(&list, "status"), ["interrupted", "completed", "gated"]);
    assert_eq!((&list[2]["missing"], &list[2]["needsUser"]), (&json!(true), &json!(false)));
    assert_eq!(files(&sandbox.home)[".autodev/workspaces.json.damaged"], "not JSON");
}
