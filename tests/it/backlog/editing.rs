//! Adding tasks and changing them.

use super::*;

#[test]
fn a_project_with_no_tasks_shows_and_stores_nothing_of_a_backlog() {
    let sandbox = Sandbox::with_lanes(1);
    assert_eq!(sandbox.json(&["tasks"]), json!([]));
    assert!(sandbox.fails(&["task", "start"]).contains("no tasks yet"));
    sandbox.ok(&["task", "stop"]);
    assert!(
        sandbox.status().get("backlog").is_none() && !sandbox.ok(&["status"]).contains("backlog")
    );
    assert!(!sandbox.home.join(".autodev/backlogs").exists());
}

#[test]
fn adding_prints_the_id_and_bad_input_adds_nothing() {
    let sandbox = Sandbox::with_lanes(1);
    assert_eq!(sandbox.ok(&["task", "add", "CSV export\n\nWith a header."]), "csv-export\n");
    let piped = finish(sandbox.autodev(&["task", "add", "-"]), "\u{feff}CSV export\r\n".as_bytes());
    assert_eq!(piped.stdout, "csv-export-2\n");
    sandbox.ok(&["task", "edit", "csv-export", "--after", "csv-export-2"]);
    for (args, cause) in [
        (&["add", " \n"][..], "empty"),
        (&["add", "X", "--id", "../x"], "cannot be a task's id"),
        (&["add", "X", "--id", "CSV-export"], "already"),
        (&["add", "X", "--after", "nobody"], "no task `nobody`"),
        (&["add", "X", "--id", "x", "--after", "x"], "circle"),
        (&["add", "X", "--check", " "], "check is empty"),
        (&["add", "--from", "missing.md"], "no file"),
        (&["add", "--from", "README.md"], "no list"),
        (&["edit", "csv-export-2", "New", "--after", "csv-export"], "circle"),
        (&["drop", "csv-export", "nobody"], "no task"),
        (&["land", "nobody"], "no task"),
    ] {
        assert!(sandbox.fails(&[&["task"], args].concat()).contains(cause), "{args:?}");
    }
    assert!(sandbox.fails(&["--task", "nobody", "status"]).contains("no task"));
    assert_eq!(sandbox.statuses(), "csv-export queued, csv-export-2 queued");
    assert_eq!(sandbox.task("csv-export-2")["title"], "CSV export");

    sandbox.ok(&["task", "add", "\u{1b}[2J <b>*x*</b>", "--id", "odd"]);
    assert!(!sandbox.ok(&["tasks"]).contains('\u{1b}'));
    assert!(!sandbox.ok(&["task", "report", "--markdown"]).contains("<b>*"));
}

#[test]
fn a_list_is_added_once_however_often_it_is_given() {
    let sandbox = Sandbox::with_lanes(1);
    let add = |file: &str, list: &str| {
        sandbox.write(file, list);
        sandbox.ok(&["task", "add", "--from", file])
    };
    let list = "\u{feff}# Tonight\r\n* [ ] Export\r\n  * as CSV\r\n* [x] Done\r\n* [ ] Login\r\n";
    assert_eq!(add("todo.md", list), "export\nlogin\n");
    assert_eq!(sandbox.json(&["task", "show", "export"])["text"], "Export\n* as CSV");
    sandbox.ok(&["task", "edit", "login", "Sign in"]);
    sandbox.ok(&["task", "drop", "export"]);
    assert_eq!(add("copy.md", list), "");
    assert_eq!(add("todo.md", "1. Export\n   as JSON\n2. Login\n3. Search\n"), "search\n");
    assert_eq!(add("other.md", "- Export\n  the invoices\n"), "export-2\n");

    sandbox.write("long.md", String::from_iter((0..998).map(|n| format!("- Task {n}\n"))));
    assert!(sandbox.fails(&["task", "add", "--from", "long.md"]).contains("limit is 1,000"));
    assert_eq!(sandbox.tasks().len(), 4);
}

#[test]
fn tasks_are_edited_moved_added_and_dropped_while_the_backlog_runs() {
    let sandbox = Sandbox::with_lanes(1);
    let copies = "cp .autodev/goal.md $AUTODEV_TASK.txt; claim";
    sandbox.add_task("a", &[], "work; sleep 600").add_task("b", &[], copies);
    sandbox.add_task("c", &["--after", "a"], "");
    sandbox.ok(&["task", "start"]);
    until("the first work", || {
        sandbox.task("a")["path"].as_str().is_some_and(|it| Path::new(it).join("a.txt").exists())
    });
    sandbox.add_task("d", &[], "");
    sandbox.ok(&["task", "move", "d", "--before", "b"]);
    sandbox.ok(&["task", "edit", "b", "Do it better"]);
    sandbox.ok(&["--task", "b", "send", "And quickly"]);
    assert!(sandbox.fails(&["task", "edit", "a", "--after", "b"]).contains("has begun"));
    let folder = worktree(&sandbox, "a");
    sandbox.ok(&["task", "drop", "a"]);
    sandbox.await_statuses("a dropped, d completed, b completed, c blocked");
    assert_eq!(sandbox.task_turns(), ["a", "d", "b"]);
    assert!(sandbox.git(&["show", "autodev/b:b.txt"]).ends_with("Do it better\n\nAnd quickly"));
    assert!(!folder.exists());
    assert_eq!(sandbox.git(&["show", "autodev/a:a.txt"]), "a", "its work is kept");
    assert!(sandbox.fails(&["--task", "a", "send", "Hello"]).contains("was dropped"));

    sandbox.task_does("a", "test -e a.txt && grep -q 'Do a' .autodev/goal.md && claim");
    sandbox.ok(&["task", "retry", "a"]);
    sandbox.ok(&["task", "edit", "b", "Do it once more"]);
    sandbox.await_statuses("a completed, d completed, b completed, c completed");
    assert!(sandbox.git(&["show", "autodev/b:b.txt"]).ends_with("Do it once more"));
}

#[test]
fn a_list_is_shown_as_it_was_read_and_a_doubt_does_not_stop_a_script() {
    let sandbox = Sandbox::with_lanes(1);
    sandbox.write(
        "todo.md",
        "No new crates.\n## Fix login\n- on Safari\n- since May\n## Add export\n## ~~Old~~\n",
    );
    let read = sandbox.json(&["task", "add", "--from", "todo.md", "--dry-run", "--by", "bullets"]);
    assert_eq!(read["tasks"].as_array().unwrap().len(), 3);
    assert_eq!(sandbox.statuses(), "");

    let added = sandbox.run(&["task", "add", "--from", "todo.md"]);
    assert_eq!((added.code, &*added.stdout), (Some(0), "fix-login\nadd-export\n"));
    for said in [
        "2-4  Fix login",
        "No new crates. (for every task)",
        "~~Old~~ (done)",
        "`--by bullets` gives 3",
    ] {
        assert!(added.stderr.contains(said), "{said}: {}", added.stderr);
    }
    sandbox.ok(&["task", "drop", "add-export"]);
    let again = sandbox.run(&["task", "add", "--from", "todo.md"]);
    assert!(again.stderr.contains("`autodev task retry add-export`"), "{}", again.stderr);
}

#[test]
fn the_same_words_under_another_heading_are_another_task() {
    let sandbox = Sandbox::with_lanes(1);
    let add = |list: &str| {
        sandbox.write("todo.md", list);
        sandbox.ok(&["task", "add", "--from", "todo.md"])
    };
    assert_eq!(add("## Backend\n- Add tests\n## Later\n- Search\n"), "add-tests\nsearch\n");
    let more = "Be brief.\n## Frontend\n- Add tests\n## Backend\n- Add tests\n## Now\n- Search\n";
    assert_eq!((&*add(more), &*add(more)), ("add-tests-2\n", ""));
    assert_eq!(sandbox.json(&["task", "show", "add-tests-2"])["headings"], json!(["Frontend"]));
    assert_eq!(sandbox.json(&["task", "show", "search"])["shared"], "Be brief.");

    assert_eq!(
        add("- [ ] T001 A\n- [ ] T002 [P] B\n- [ ] T003 [P] C\n- [ ] T004 D\n").lines().count(),
        4
    );
    assert_eq!(sandbox.task("t003-p-c")["after"], json!(["t001-a"]));
    assert_eq!(sandbox.task("t004-d")["after"], json!(["t002-p-b", "t003-p-c"]));
}

#[test]
fn the_text_around_a_list_reaches_every_builder_and_auditor() {
    let sandbox = Sandbox::with_lanes(1);
    sandbox.agent("checker", "auditor: true", "accept");
    let long = "Words.\n".repeat(5_000);
    sandbox
        .write("todo.md", format!("No new crates.\n## Backend\n- A\n## Frontend\n{long}\n- B\n"));
    sandbox.ok(&["task", "add", "--from", "todo.md"]);
    sandbox.task_does("b", "[ $(grep -c Words .autodev/shared.md) = 5000 ] && work && claim");
    assert_eq!(sandbox.run_tasks(), 0);
    for id in ["builder", "checker"] {
        let (a, b) = (sandbox.prompt(id, 1), sandbox.prompt(id, 2));
        assert!(a.contains("> No new crates.") && a.contains("> Backend") && !a.contains("Words."));
        assert!(b.contains("> No new crates.") && b.contains(".autodev/shared.md"));
    }
}

#[test]
fn a_renamed_project_is_told_where_its_tasks_are() {
    let sandbox = Sandbox::with_lanes(1);
    sandbox.add_task("a", &[], "");
    sandbox.run_tasks();
    let (renamed, other) =
        (sandbox.project.with_file_name("renamed"), sandbox.project.with_file_name("other"));
    let run = |folder: &Path, args: &[&str]| {
        let mut command = sandbox.autodev(args);
        command.current_dir(folder);
        finish(command, b"").stderr
    };
    fs::rename(&sandbox.project, &renamed).unwrap();
    let old = format!("been {}, where it has 1 open task", sandbox.project.display());
    for args in [&["tasks"][..], &["task", "report"], &["task", "land", "--all"]] {
        assert!(run(&renamed, args).contains(&old), "{args:?}");
    }
    fs::create_dir_all(other.join(".git")).unwrap();
    assert_eq!(run(&other, &["tasks"]), "");

    fs::rename(&renamed, &sandbox.project).unwrap();
    sandbox.ok(&["task", "land", "--all"]);
    assert_eq!(sandbox.statuses(), "a landed");
}
