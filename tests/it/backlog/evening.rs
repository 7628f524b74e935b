//! A fresh checkout is tried before the first turn, and a `setup` that fails for a while costs nothing.

use super::*;

/// Two tasks, whose check needs a file that only the user's checkout has.
fn lacking_a_file() -> Sandbox {
    let sandbox = Sandbox::with_lanes(1);
    commit(&sandbox, ".gitignore", "*.gen\n");
    for name in ["a", "b", "version", "z"] {
        sandbox.write(&format!("{name}.gen"), "1\n");
    }
    sandbox.configure(json!({"checks": ["test -e version.gen"]}));
    sandbox.add_task("a", &[], "").add_task("b", &[], "");
    sandbox
}

fn report(sandbox: &Sandbox) -> Value {
    sandbox.json(&["task", "report"])
}

fn lines(sandbox: &Sandbox, name: &str) -> Vec<String> {
    fs::read_to_string(sandbox.scratch.join(name)).unwrap().lines().map(str::to_owned).collect()
}

#[test]
fn a_missing_file_is_named_before_any_turn_and_its_fix_works() {
    let sandbox = lacking_a_file();
    let rehearsal = sandbox.run(&["rehearse"]);
    assert_eq!(rehearsal.code, Some(1));
    assert!(rehearsal.stdout.contains("autodev config add copy version.gen"), "{rehearsal:?}");

    let error = sandbox.fails(&["task", "start"]);
    assert!(error.contains("It needs `version.gen`, which git ignores."), "{error}");
    assert!(error.contains("`autodev config add copy version.gen`"), "{error}");
    assert!(sandbox.fails(&["--task", "a", "start"]).contains("version.gen"));
    assert_eq!(sandbox.run_tasks(), 3);
    let paused = report(&sandbox);
    assert_eq!((text(&paused["status"]), &*sandbox.statuses()), ("paused", "a queued, b queued"));
    assert_eq!(paused["actions"][0]["values"], json!(["version.gen"]));
    assert_eq!(sandbox.turns_of("builder"), 0);

    sandbox.ok(&["config", "add", "copy", "version.gen"]);
    assert_eq!(sandbox.run_tasks(), 0);
}

#[test]
fn a_later_start_is_tried_at_once_and_the_user_can_go_on_anyway() {
    let sandbox = lacking_a_file();
    let at = (chrono::Utc::now() + chrono::TimeDelta::hours(3)).format("%H:%M").to_string();
    let error = sandbox.fails(&["task", "start", "--at", &at]);
    assert!(error.contains(&format!("`autodev task start --at {at}`")), "{error}");

    sandbox.task_does("a", "ask");
    sandbox.task_does("b", "ask");
    sandbox.ok(&["task", "start", "--anyway"]);
    sandbox.await_statuses("a needs_you, b needs_you");
    sandbox.add_task("c", &[], "ask").ok(&["task", "stop"]);
    sandbox.add_task("d", &[], "ask").ok(&["task", "start"]);
}

#[test]
fn what_differs_may_be_uncommitted_work_or_lie_outside_the_project() {
    for (check, words) in [
        ("test -e new", "uncommitted work in `new`. Commit that"),
        ("test -d ../scratch", "such as a folder beside the repository"),
    ] {
        let sandbox = lacking_a_file();
        sandbox.write("new", "");
        sandbox.configure(json!({"checks": ["false", check]}));
        let error = sandbox.fails(&["task", "start"]);
        assert!(error.contains(words) && !error.contains("config add"), "{error}");
    }
}

#[test]
fn checks_that_fail_everywhere_stop_nothing_and_no_task_runs_them_again_as_its_baseline() {
    let sandbox = Sandbox::with_lanes(1);
    sandbox.configure(json!({"checks": ["echo $AUTODEV_TASK >> $SCRATCH/runs; ls *.txt"]}));
    sandbox.add_task("a", &[], "").add_task("b", &["--after", "a"], "");
    assert_eq!(sandbox.run_tasks(), 0);
    // Fresh and in the user's checkout. Then a's claim, and b's own baseline and claim.
    assert_eq!(lines(&sandbox, "runs"), ["evening-trial", "evening-trial", "a", "b", "b"]);
    let baseline = sandbox.json(&["--task", "a", "report"])["proof"][0].take();
    assert_eq!(baseline["result"], "failed");
    assert!(fs::read_to_string(text(&baseline["log"])).unwrap().contains("*.txt"));
    assert!(sandbox.prompt("builder", 1).contains("Baseline"));
}

#[test]
fn a_flaky_check_and_a_script_beside_the_config_raise_no_alarm() {
    let sandbox = lacking_a_file();
    sandbox.write(".autodev/check.sh", "[ -e $SCRATCH/once ] || { touch $SCRATCH/once; false; }\n");
    sandbox.configure(json!({"checks": ["git symbolic-ref HEAD && sh .autodev/check.sh"]}));
    assert_eq!(sandbox.run_tasks(), 0);
}

#[test]
fn a_stop_ends_the_trial_with_its_processes() {
    let sandbox = lacking_a_file();
    sandbox.configure(json!({"setup": ["touch $SCRATCH/in; sleep 600"]}));
    let mut start = sandbox.autodev(&["task", "start"]).spawn().unwrap();
    until("the trial", || sandbox.scratch.join("in").exists());
    assert!(text(&report(&sandbox)["trial"]["activity"]).contains("sleep 600"));
    sandbox.ok(&["task", "stop"]);
    start.wait().unwrap();
    until("its processes to end", || sandbox.processes().is_empty());
    assert_eq!(sandbox.statuses(), "a queued, b queued");
    assert_eq!(sandbox.home.join(".autodev/checkouts").read_dir().unwrap().count(), 0);
}

/// Its `setup` notes each try, and fails in those that `failing` matches.
fn with_setup(failing: &str, complaint: &str) -> Sandbox {
    let sandbox = Sandbox::with_lanes(1);
    let setup = format!(
        "echo $AUTODEV_TASK $AUTODEV_LANE ${{AUTODEV_PORT_BASE:+ports}} >> $SCRATCH/tries
        [ -e $SCRATCH/up ] || case $AUTODEV_TASK-$(wc -l < $SCRATCH/tries) in {failing}) echo {complaint}; false;; esac"
    );
    sandbox.configure(json!({"setup": [setup], "retry": {"baseSeconds": 0.001}}));
    sandbox.add_task("a", &[], "").add_task("b", &[], "");
    sandbox
}

#[test]
fn setup_that_fails_for_a_while_is_tried_again_with_its_lanes_variables() {
    let sandbox = with_setup("*-[1245]", "npm error ECONNRESET");
    assert_eq!(sandbox.run_tasks(), 0);
    let tries = lines(&sandbox, "tries");
    assert_eq!(
        tries[2..],
        ["evening-trial", "a", "a", "a", "b", "integration"].map(|who| format!("{who} 1 ports"))
    );
}

#[test]
fn setup_that_stops_working_in_the_night_pauses_the_backlog_and_leaves_the_tasks_queued() {
    let sandbox = with_setup("*-[2-9]|*-??", "npm error ECONNRESET");
    let notified = notifications(&sandbox);
    assert_eq!(sandbox.run_tasks(), 3);
    assert_eq!(sandbox.statuses(), "a queued, b queued");
    assert!(text(&report(&sandbox)["trial"]["report"]["output"]).contains("ECONNRESET"));
    assert_eq!(notified(), ["project: The backlog is paused"]);
    sandbox.release("up");
    assert_eq!(sandbox.run_tasks(), 0);
}

#[test]
fn setup_that_fails_for_one_task_holds_up_no_other() {
    let sandbox = with_setup("a-*", "The lock file is wrong");
    assert_eq!(sandbox.run_tasks(), 3);
    assert_eq!(sandbox.statuses(), "a needs_you, b completed");
    assert!(text(&sandbox.task("a")["reason"]).contains("The lock file is wrong"));
}

#[test]
fn setup_that_needs_an_ignored_file_names_it() {
    let sandbox = lacking_a_file();
    sandbox.configure(json!({"setup": ["cat b.gen"], "retry": {"baseSeconds": 30}}));
    assert!(sandbox.fails(&["task", "start"]).contains("`autodev config add copy b.gen`"));
}
