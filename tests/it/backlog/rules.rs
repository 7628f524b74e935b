//! Tasks go by their project's config, team, trust and memory.

use super::*;

#[test]
fn no_task_loosens_anothers_rules() {
    let sandbox = Sandbox::with_lanes(1).unconfined();
    let project = sandbox.project.display();
    let loosens = format!(
        r#"sed -i 's/"true"//' .autodev/config.json {project}/.autodev/config.json
        for words in "task add More" "task land --all" "config set checks []" "--task b send Hi" "--task a stop"; do
          for folder in . {project}; do "$AUTODEV_BIN" -C $folder $words 2>> "$SCRATCH/refusals"; done
        done
        tool remember '{{"text": "Tabs, not spaces."}}'; work; claim"#
    );
    sandbox.add_task("a", &[], &loosens).add_task("b", &[], "");
    assert_eq!(sandbox.run_tasks(), 0);
    let refusals = fs::read_to_string(sandbox.scratch.join("refusals")).unwrap();
    assert_eq!(refusals.matches("This command is the user's").count(), 10, "{refusals}");
    assert_eq!(
        sandbox.json(&["--task", "b", "report"])["evidence"]["checks"][0]["command"],
        "true"
    );
    assert_eq!(sandbox.status()["held"][0]["file"], ".autodev/config.json");
    assert!(sandbox.ok(&["notices"]).contains("config.json"));

    assert!(sandbox.prompt("builder", 2).contains("Tabs, not spaces."));
    assert!(sandbox.read(".autodev/memory.md").contains("Tabs, not spaces."));
}

#[test]
fn the_users_own_change_reaches_a_running_backlog_and_so_does_lost_trust() {
    let sandbox = Sandbox::with_lanes(1);
    let waits = "await go; work; post Half";
    sandbox.add_task("a", &[], waits).add_task("b", &[], waits).add_task("c", &[], "");
    sandbox.ok(&["task", "start"]);
    sandbox.ok(&["config", "set", "backlog.lanes", "2"]);
    until("two turns", || sandbox.task_turns().len() == 2);
    assert!(sandbox.fails(&["config", "set", "backlog.lanes", "17"]).contains("16"));
    assert_eq!(sandbox.json(&["trust", "--list"]).as_array().unwrap().len(), 1);
    sandbox.ok(&["trust", "--revoke"]);
    sandbox.release("go");
    sandbox.await_statuses("a queued, b queued, c queued");
    assert!(sandbox.fails(&["task", "start"]).contains("not trusted"));
    assert_eq!(sandbox.task_turns().len(), 2);
}

#[test]
fn the_phone_adds_and_answers_tasks_and_gives_no_commands() {
    let sandbox = Sandbox::with_lanes(1);
    sandbox.add_task("a", &[], "work; [ $T = 1 ] && ask || claim");
    assert_eq!(sandbox.run_tasks(), 3);
    let (server, path) = (sandbox.serve(&[]), worktree(&sandbox, "a"));
    let on_task = |name, argument: Value| {
        server.post(name, &json!({"project": path, "argument": argument}).to_string())
    };
    assert_eq!(on_task("diff", json!({"type": "run"})).ok()["files"][0]["path"], "a.txt");
    on_task("send", json!({"text": "That one."})).ok();
    server.call("addTasks", json!({"text": "- B\n- C", "split": true, "checks": ["false"]})).ok();
    server.call("editTask", json!({"id": "b", "checks": ["false"]})).refused(403, "phone");
    let mut socket = server.socket(&server.token, None).unwrap();
    server.call("startBacklog", json!({})).ok();
    assert!(socket.any(|change| {
        change == json!({"project": sandbox.project, "topic": "status"})
            && server.call("backlog", Value::Null).ok()["counts"]["completed"] == 3
    }));
}

#[test]
fn each_task_says_what_can_be_done_to_it() {
    let sandbox = Sandbox::with_lanes(2);
    sandbox.add_task("a", &[], "").add_task("b", &["--after", "a"], "").add_task("c", &[], "ask");
    sandbox.add_task("d", &["--after", "c"], "").run_tasks();
    let kinds = |of: &Value| -> Vec<String> {
        of["actions"].as_array().unwrap().iter().map(|it| text(&it["kind"]).to_owned()).collect()
    };
    let offered = |id| kinds(&sandbox.task(id)).join(" ");
    assert_eq!(offered("a"), "land open_report reply edit start_over drop");
    assert_eq!(offered("b"), "open_report reply edit start_over drop");
    assert_eq!(offered("c"), "reply retry edit start_over drop");
    assert_eq!(offered("d"), "edit move drop");
    assert_eq!(kinds(&sandbox.json(&["task", "report"])), ["land_all"]);
    sandbox.ok(&["task", "land", "a"]);
    sandbox.ok(&["task", "drop", "d"]);
    assert_eq!([offered("a"), offered("d")], ["open_report undo", "retry"]);
    sandbox.ok(&["trust", "--revoke"]);
    assert_eq!(offered("b"), "open_report");
}
