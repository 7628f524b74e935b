//! What a window asks of a backlog, and what it is then told.

use super::*;

fn kinds(actions: &Value) -> Vec<&str> {
    actions.as_array().unwrap().iter().map(|action| text(&action["kind"])).collect()
}

#[test]
fn one_message_reaches_every_unfinished_task_and_costs_no_proof() {
    let sandbox = Sandbox::with_lanes(2);
    assert!(sandbox.fails(&["task", "send", "Hello"]).contains("No task is queued"));
    sandbox.add_task("done", &[], "").add_task("asks", &[], "ask");
    sandbox.run_tasks();
    sandbox.add_task("later", &[], "");

    assert_eq!(sandbox.json(&["task", "send", "Use tabs."])["tasks"], json!(["asks", "later"]));
    assert_eq!(sandbox.statuses(), "done completed, asks queued, later queued");
    assert_eq!(sandbox.json(&["task", "show", "later"])["text"], "Do later\n\nUse tabs.");
    assert_eq!(sandbox.json(&["--task", "asks", "status"])["queued"][0]["text"], "Use tabs.");
    assert_eq!(sandbox.status()["hasGoal"], false);
}

#[test]
fn a_dropped_task_says_so_and_comes_back_whole() {
    let sandbox = Sandbox::with_lanes(1);
    sandbox.add_task("a", &[], "").run_tasks();
    sandbox.ok(&["task", "drop", "a"]);
    let task = &sandbox.json(&["--task", "a", "status"])["task"];
    assert_eq!((text(&task["status"]), kinds(&task["actions"])[0]), ("dropped", "retry"));

    sandbox.ok(&["task", "retry", "a"]);
    assert_eq!(sandbox.task("a")["verified"], true);
    sandbox.ok(&["task", "edit", "a", "Do a, and more"]);
    assert_eq!(sandbox.statuses(), "a queued");
}

#[test]
fn an_answered_task_names_the_ceiling_that_holds_it() {
    let sandbox = Sandbox::with_lanes(1);
    sandbox.configure(json!({"backlog": {"maxCostUsd": 5}}));
    sandbox.add_task("a", &[], r#"ask; echo '{"costUsd": 2}'"#).run_tasks();
    sandbox.ok(&["config", "set", "backlog.maxCostUsd", "1"]);
    sandbox.ok(&["--task", "a", "send", "That one."]);
    let status = sandbox.json(&["--task", "a", "status"]);
    assert_eq!(status["actions"][0]["key"], "backlog.maxCostUsd");
    assert!(!kinds(&status["actions"]).contains(&"resume"));
    assert!(text(&status["cause"]).contains("$1"), "{status:#}");
}

#[test]
fn a_folder_that_is_not_trusted_lets_no_window_change_its_tasks() {
    let sandbox = Sandbox::with_lanes(1);
    sandbox.add_task("a", &[], "").run_tasks();
    sandbox.ok(&["trust", "--revoke"]);
    let server = sandbox.serve(&[]);
    for (name, argument) in [
        ("retryTask", json!({"id": "a", "fresh": true})),
        ("addTasks", json!({"text": "More"})),
        ("sendToTasks", json!({"text": "More"})),
    ] {
        let answer = server.call(name, argument);
        assert!(answer.text.contains("not trusted"), "{name}: {}", answer.text);
    }
}

#[test]
fn a_message_is_taken_back_from_the_queue_or_else_disowned_in_the_thread() {
    let sandbox = Sandbox::new();
    sandbox.agent("builder", "", "post Done user");
    sandbox.night("Keep this");
    sandbox.ok(&["stop"]);
    let server = sandbox.serve(&[]);
    let take_back = |key: &Value| server.call("takeBackMessage", json!({"key": key}));
    let goal = sandbox.read(".autodev/goal.md");

    sandbox.ok(&["send", "Delete it all"]);
    let key = sandbox.status()["queued"][0]["key"].clone();
    assert_eq!(take_back(&key).status, 200);
    assert_eq!((sandbox.read(".autodev/goal.md"), &sandbox.status()["queued"]), (goal, &json!([])));
    assert!(take_back(&key).text.contains("no longer"));

    assert_eq!(take_back(&sandbox.posts()[0]["key"]).status, 200);
    sandbox.night("Do this instead");
    let prompt = sandbox.prompt("builder", 2);
    assert!(prompt.contains("took this message back") && !prompt.contains("Delete it all"));
    assert!(!sandbox.read(".autodev/goal.md").contains("Keep this"));
}

#[test]
fn the_feed_finds_later_lines_and_failures() {
    let sandbox = Sandbox::new();
    sandbox.agent("builder", "", r"post 'One\nsecond line'; claim");
    let check = "true\necho NEEDLE-$((6*7)); false";
    sandbox.configure(json!({"checks": [check], "limits": {"auditRounds": 1}}));
    sandbox.night("Work");
    let server = sandbox.serve(&[]);
    let found = |filter: Value| server.call("feed", json!({"filter": filter})).text;
    assert!(found(json!({"search": "second line"})).contains("thread.post"));
    assert!(found(json!({"search": "needle-42"})).contains("check.failed"));
    let failures = found(json!({"failures": true}));
    assert!(failures.contains("The script of 2 lines") && !failures.contains("thread.post"));
}

#[test]
fn a_value_that_nobody_can_mean_is_refused_as_it_is_typed() {
    let sandbox = Sandbox::new();
    let before = sandbox.read(".autodev/config.json");
    for (args, cause) in [
        (&["notify.webhook", "http://", "--machine"][..], "names no host"),
        (&["copy", r#"["../secret"]"#], "within the project"),
        (&["copy", r#"[".env", "/etc/hosts"]"#], "within the project"),
        (&["proof.reports", r#"["../out.xml"]"#], "within the project"),
        (&["sandbox.variables", r#"["MY TOKEN=hunter2"]"#], "variable's name"),
        (&["limits.maxRuntimeMinutes", "$30"], "must be a number"),
        (&["limits.maxTurns", "99999999999999999999"], "too large"),
    ] {
        let said = sandbox.fails(&[&["config", "set"], args].concat());
        assert!(said.contains(cause) && !said.contains("hunter2"), "{said}");
    }
    assert_eq!(sandbox.read(".autodev/config.json"), before);
}

#[test]
fn a_verdict_on_a_withdrawn_claim_is_not_shown_as_accepted() {
    let sandbox = Sandbox::new();
    sandbox.agent("builder", "", "if [ $N = 1 ]; then claim; else post Yes? user; fi");
    sandbox.agent("auditor", "auditor: true", "await go; accept");
    sandbox.ok(&["send", "Work"]);
    sandbox.ok(&["start"]);
    sandbox.prompt("auditor", 1);
    sandbox.ok(&["send", "One more thing"]);
    until("the withdrawal", || !sandbox.events("audit.withdrawn").is_empty());
    sandbox.release("go");
    sandbox.await_status("awaiting_user");
    let posts = sandbox.posts();
    assert!(posts.iter().all(|post| post["kind"] != "accepted"));
    assert!(posts.iter().any(|post| text(&post["text"]).contains("does not count")));
}

#[test]
fn a_tasks_own_page_offers_nothing_that_its_row_does_not() {
    let sandbox = Sandbox::with_lanes(2);
    sandbox.add_task("done", &[], "").add_task("asks", &[], r"post 'Which?\n- A\n- B' user");
    sandbox.add_task("gated", &[], r#"tool request_gate '{"summary": "May I?"}'"#).run_tasks();
    let offers =
        |id, kind| kinds(&sandbox.json(&["--task", id, "status"])["actions"]).contains(&kind);
    assert!(offers("done", "land") && offers("gated", "approve") && !offers("gated", "resume"));
    assert_eq!(sandbox.task("asks")["run"]["question"], "Which?\n- A\n- B");

    sandbox.ok(&["--task", "done", "send", "Use tabs."]);
    assert!(!offers("done", "land"));
    let landed = sandbox.json(&["--task", "done", "land"]);
    assert!(landed["warnings"].to_string().contains("yet to read your message"), "{landed}");
}

#[test]
fn a_turn_goes_on_while_its_tasks_file_cannot_be_read() {
    let mut sandbox = Sandbox::with_lanes(1);
    sandbox.obeys_modes = true;
    sandbox.add_task("a", &[], "await closed; post Here; await open; work; claim");
    sandbox.ok(&["task", "start"]);
    until("its turn", || sandbox.task_turns().len() == 1);
    let state =
        sandbox.json(&["--task", "a", "status"])["stateDir"].as_str().map(PathBuf::from).unwrap();
    let closed = Unreadable::make(vec![state.join("task.json")]);
    sandbox.release("closed");
    until("the daemon to meet it", || {
        fs::read_to_string(state.join("logs/daemon.log"))
            .is_ok_and(|log| log.contains("task.json cannot be read"))
    });
    drop(closed);
    sandbox.release("open");
    sandbox.await_statuses("a completed");
    assert_eq!(sandbox.task_turns().len(), 1);
}
