//! Lanes, order, and what the user is told.

use super::*;

#[test]
fn each_task_is_proved_on_its_own_branch_and_the_checkout_is_not_touched() {
    let sandbox = Sandbox::with_lanes(2);
    let notified = notifications(&sandbox);
    sandbox.write("README.md", "Half a thought.\n");
    sandbox.write("staged.txt", "Staged.\n");
    sandbox.git(&["add", "staged.txt"]);
    let checkout = || {
        let index = fs::read(sandbox.project.join(".git/index")).unwrap();
        let status =
            ["--no-optional-locks", "status", "--porcelain=2", "--branch", "-uall", "--ignored"];
        (index, sandbox.git(&status))
    };
    let before = checkout();
    sandbox.add_task("a", &[], "").add_task("b", &["--after", "a"], "test -e a.txt && work; claim");
    sandbox.add_task("c", &["--check", "test -e c.txt"], "");

    assert_eq!(sandbox.run_tasks(), 0);
    assert_eq!(checkout(), before);
    for id in ["a", "b", "c"] {
        let task = sandbox.task(id);
        assert_eq!(
            (&task["verified"], text(&task["branch"])),
            (&json!(true), &*format!("autodev/{id}"))
        );
        assert_eq!(task["run"]["size"]["files"], 1, "{id} counts only its own work");
        assert_eq!(sandbox.git(&["show", &format!("autodev/{id}:{id}.txt")]), id);
    }
    let checks = |id| {
        sandbox.json(&["--task", id, "report"])["evidence"]["checks"].as_array().unwrap().len()
    };
    assert_eq!((checks("a"), checks("c")), (1, 2));
    assert_eq!(notified(), ["project: The tasks are done"]);
    assert_eq!(sandbox.json(&["workspaces", "--rebuild"]).as_array().unwrap().len(), 1);
    for command in ["status", "report", "notices"] {
        assert!(sandbox.ok(&[command]).contains("3 tasks are ready to land"), "{command}");
    }
    until("every process to end", || sandbox.processes().is_empty());
}

#[test]
fn lanes_run_side_by_side_and_do_not_collide() {
    let sandbox = Sandbox::with_lanes(3);
    let script =
        r#"echo "$AUTODEV_LANE $AUTODEV_PORT_BASE" >> "$SCRATCH/lanes"; await go; work; claim"#;
    for id in ["a", "b", "c", "d"] {
        sandbox.add_task(id, &[], script);
    }
    sandbox.ok(&["task", "start"]);
    let lanes = || fs::read_to_string(sandbox.scratch.join("lanes")).unwrap_or_default();
    until("three turns", || lanes().lines().count() == 3);
    assert_eq!(sandbox.statuses(), "a running, b running, c running, d queued");
    let mut told: Vec<(u32, u32)> = lanes()
        .lines()
        .map(|line| {
            line.split_once(' ').map(|(a, b)| (a.parse().unwrap(), b.parse().unwrap())).unwrap()
        })
        .collect();
    told.sort();
    let first = told[0].1;
    assert_eq!(told, [(1, first), (2, first + 100), (3, first + 200)]);
    assert_eq!(sandbox.pids("internal daemon").len(), 3, "a queued task has no process");
    assert_eq!(sandbox.task("d")["path"], Value::Null, "and no worktree");
    sandbox.release("go");
    sandbox.await_statuses("a completed, b completed, c completed, d completed");
}

#[test]
fn a_task_that_needs_you_frees_its_lane_and_an_answer_puts_it_back() {
    let sandbox = Sandbox::with_lanes(1);
    let notified = notifications(&sandbox);
    let asks = "if grep -q semicolons .autodev/goal.md; then work; claim; else ask; fi";
    let gate = r#"[ $T = 1 ] && tool request_gate '{"summary": "Deploy"}' || { work; claim; }"#;
    sandbox.add_task("a", &[], asks).add_task("b", &["--after", "a"], "");
    sandbox.add_task("c", &[], gate).add_task("d", &[], "");
    sandbox.ok(&["task", "start"]);
    sandbox.await_statuses("a needs_you, b blocked, c needs_you, d completed");
    assert!(text(&sandbox.task("a")["reason"]).contains("Which one?"));
    assert_eq!(sandbox.task("b")["reason"], "It comes after “Do a”, which needs you.");
    until("the end to be told", || notified().len() == 3);
    assert_eq!(
        notified()[1..],
        ["project: A task needs you", "project: The backlog has gone as far as it can"]
    );
    assert_eq!(sandbox.json(&["workspaces"])[0]["needsUser"], true);
    let report = sandbox.ok(&["task", "report", "--markdown"]);
    assert!(report.find("## Needs you").unwrap() < report.find("## Ready to land").unwrap());

    sandbox.ok(&["--task", "a", "send", "Use semicolons"]);
    sandbox.ok(&["--task", "c", "approve"]);
    sandbox.await_statuses("a completed, b completed, c completed, d completed");
}

#[test]
fn a_task_starts_from_the_base_as_it_is_then_wherever_the_user_has_gone() {
    let sandbox = Sandbox::with_lanes(1);
    sandbox.add_task("a", &[], "await go; work; claim").add_task("b", &[], "");
    sandbox.ok(&["task", "start"]);
    until("the first turn", || sandbox.task_turns() == ["a"]);
    commit(&sandbox, "later.txt", "Later.\n");
    sandbox.git(&["switch", "-qc", "elsewhere"]);
    commit(&sandbox, "aside.txt", "Aside.\n");
    sandbox.release("go");
    sandbox.await_statuses("a completed, b completed");
    let files = |id| sandbox.git(&["ls-tree", "--name-only", &format!("autodev/{id}")]);
    assert_eq!((&*files("a"), &*files("b")), ("README.md\na.txt", "README.md\nb.txt\nlater.txt"));

    sandbox.ok(&["task", "land", "--all"]);
    assert_eq!(sandbox.git(&["branch", "--show-current"]), "elsewhere");
    sandbox.git(&["switch", "-q", "main"]);
    assert_eq!(sandbox.read("a.txt") + &sandbox.read("b.txt"), "a\nb\n");
}

#[test]
fn a_task_after_two_that_conflict_resolves_that_first() {
    let sandbox = Sandbox::with_lanes(2);
    sandbox.configure(json!({"backlog": {"integrate": false}}));
    let edits = "echo $AUTODEV_TASK > README.md; claim";
    let resolves = "cp README.md $SCRATCH/found; echo both > README.md; claim";
    sandbox.add_task("a", &[], edits).add_task("b", &[], edits);
    sandbox.add_task("c", &["--after", "a", "--after", "b"], resolves);
    assert_eq!(sandbox.run_tasks(), 0);
    assert!(fs::read_to_string(sandbox.scratch.join("found")).unwrap().contains("<<<<<<<"));
    assert!(sandbox.ok(&["--task", "c", "thread"]).contains("Your first job is to resolve"));
    for earlier in ["autodev/a", "autodev/b"] {
        sandbox.git(&["merge-base", "--is-ancestor", earlier, "autodev/c"]);
    }

    sandbox.ok(&["--task", "a", "send", "One more thing"]);
    assert_eq!(sandbox.statuses(), "a queued, b completed, c completed");
    assert_eq!(
        sandbox.task("c")["doubts"],
        json!(["It was built on “Do a”, which has been reopened since."])
    );
}

#[test]
fn pausing_and_stopping_put_running_tasks_back_in_the_queue() {
    let sandbox = Sandbox::with_lanes(1);
    let script = "case $T in 1) await go; post Half;; 2) work; sleep 600;; *) claim;; esac";
    sandbox.add_task("a", &[], script).add_task("b", &[], "");
    sandbox.ok(&["task", "start"]);
    until("the first turn", || sandbox.task_turns().len() == 1);
    sandbox.ok(&["task", "pause"]);
    until("the pause to be heard", || sandbox.json(&["--task", "a", "status"])["halt"] == "pause");
    sandbox.release("go");
    sandbox.await_statuses("a queued, b queued");
    assert_eq!(sandbox.json(&["task", "report"])["status"], "paused");

    sandbox.ok(&["task", "start"]);
    until("the second turn's work", || worktree(&sandbox, "a").join("a.txt").exists());
    sandbox.ok(&["task", "stop"]);
    assert_eq!(sandbox.statuses(), "a queued, b queued");
    until("every process to end", || sandbox.processes().is_empty());
    assert_eq!(sandbox.git(&["show", "autodev/a:a.txt"]), "a");
    assert_eq!(sandbox.run_tasks(), 0);
}

#[test]
fn one_task_can_be_run_alone_and_a_later_start_waits() {
    let sandbox = Sandbox::with_lanes(2);
    sandbox.add_task("a", &[], "").add_task("b", &[], "");
    sandbox.ok(&["--task", "b", "run"]);
    sandbox.await_statuses("a queued, b completed");

    let later = (chrono::Utc::now() + chrono::TimeDelta::hours(2)).format("%H:%M").to_string();
    let report = sandbox.json(&["task", "start", "--at", &later]);
    assert_eq!((&report["status"], &report["counts"]["queued"]), (&json!("waiting"), &json!(1)));
    assert!(sandbox.fails(&["task", "start", "--until", "7ish"]).contains("no time of day"));
    assert_eq!(sandbox.run_tasks(), 0);
}

#[test]
fn the_machine_suspends_after_the_last_task_and_not_the_first() {
    let mut sandbox = Sandbox::with_lanes(1);
    sandbox.env.insert("AUTODEV_TEST_HASTE".into(), "30".into());
    sandbox.program("systemctl", r#"wc -l < "$SCRATCH/turns" >> "$SCRATCH/suspended""#);
    sandbox.ok(&["config", "set", "suspendOnCompletion", "true", "--machine"]);
    sandbox.add_task("a", &[], "").add_task("b", &[], "");
    sandbox.ok(&["task", "start"]);
    until("the suspend", || sandbox.scratch.join("suspended").exists());
    until("every process to end", || sandbox.processes().is_empty());
    assert_eq!(fs::read_to_string(sandbox.scratch.join("suspended")).unwrap().trim(), "2");
    assert_eq!(sandbox.json(&["--task", "a", "logs", "--type", "machine"]), json!([]));
}

#[test]
fn a_later_task_copies_no_checkpoint_bytes() {
    fn bytes(path: &Path) -> u64 {
        match path.read_dir() {
            Ok(entries) => entries.map(|entry| bytes(&entry.unwrap().path())).sum(),
            Err(_) => path.metadata().unwrap().len(),
        }
    }
    let sandbox = Sandbox::with_lanes(2);
    let mut rng = fastrand::Rng::with_seed(1);
    commit(&sandbox, "big.txt", &String::from_iter((0..2_000_000).map(|_| rng.alphanumeric())));
    sandbox.add_task("a", &[], "").add_task("b", &[], "").add_task("c", &[], "");
    assert_eq!(sandbox.run_tasks(), 0);
    assert!((1_000_000..2_500_000).contains(&bytes(&backlog_dir(&sandbox))));

    let first = sandbox.json(&["--task", "c", "checkpoints"])[0]["id"].clone();
    fs::remove_file(worktree(&sandbox, "c").join("big.txt")).unwrap();
    sandbox.ok(&["--task", "c", "restore", text(&first), "--yes"]);
    assert!(
        fs::read_to_string(worktree(&sandbox, "c").join("big.txt")).unwrap()
            == sandbox.read("big.txt")
    );
}

#[test]
fn a_project_within_a_repository_has_its_tasks_there() {
    let mut sandbox = Sandbox::with_lanes(1);
    commit(&sandbox, "app/main.txt", "App.\n");
    fs::rename(sandbox.project.join(".autodev"), sandbox.project.join("app/.autodev")).unwrap();
    sandbox.project.push("app");
    sandbox.add_task("a", &[], "");
    assert_eq!(sandbox.run_tasks(), 0);
    sandbox.ok(&["task", "land", "a"]);
    assert_eq!(sandbox.read("a.txt"), "a\n");
}

#[test]
fn runs_that_start_together_get_different_branches() {
    let sandbox = Sandbox::new();
    sandbox.agent("builder", "", "echo work > work.txt; claim");
    let folders = Vec::from_iter(
        (0..4).map(|n| text(&sandbox.json(&["worktree", &format!("w{n}")])["path"]).to_owned()),
    );
    let runs = folders.iter().map(|folder| sandbox.background(&["-C", folder, "run", "Work."]));
    runs.collect::<Vec<_>>().iter_mut().for_each(|run| assert_eq!(run.exit_code(), Some(0)));
    let branch = |folder: &String| sandbox.git(&["-C", folder, "branch", "--show-current"]);
    assert_eq!(folders.iter().map(branch).collect::<std::collections::BTreeSet<_>>().len(), 4);
}

#[test]
fn a_worktree_is_set_up_first_and_a_task_that_gives_up_blocks_only_its_own() {
    let sandbox = Sandbox::with_lanes(1);
    commit(&sandbox, ".gitignore", "ready\n");
    sandbox.configure(json!({"setup": ["touch ready"], "checks": ["test -e ready"]}));
    let gives_up = r#""$AUTODEV_BIN" tool give_up '{"reason": "The key is missing."}'"#;
    sandbox.add_task("a", &[], gives_up).add_task("b", &["--after", "a"], "").add_task(
        "c",
        &[],
        "",
    );
    assert_eq!(sandbox.run_tasks(), 3);
    assert_eq!(sandbox.statuses(), "a needs_you, b blocked, c completed");
    assert!(text(&sandbox.task("a")["reason"]).contains("The key is missing."));
}
