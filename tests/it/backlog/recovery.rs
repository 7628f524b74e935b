//! Crashes, damage, and what an earlier release stored.

use super::*;

#[test]
fn a_backlog_outlives_its_daemon_and_a_restart_of_the_machine() {
    let sandbox = Sandbox::with_lanes(2);
    let script = r#"case $T in 1) post Begun; echo '{"costUsd": 1}';; 2|3) work; sleep 600;; *) claim;; esac"#;
    sandbox.add_task("a", &[], script).add_task("b", &[], script).add_task("c", &[], "");
    sandbox.ok(&["task", "start"]);
    until("two sleepers", || sandbox.pids("sleep 600").len() == 2);
    let sleepers = sandbox.pids("sleep 600");
    sandbox.signal("KILL", &sandbox.pids("internal backlog"));
    until("two new sleepers", || {
        let now = sandbox.pids("sleep 600");
        now.len() == 2 && now.iter().all(|pid| !sleepers.contains(pid))
    });

    sandbox.signal("KILL", &sandbox.pids("internal supervise-backlog"));
    until("every process to end", || sandbox.processes().is_empty());
    let report = sandbox.json(&["task", "report"]);
    assert_eq!(
        (&report["status"], &report["spend"]["costUsd"]),
        (&json!("interrupted"), &json!(2.0))
    );
    assert_eq!(sandbox.statuses(), "a queued, b queued, c queued");
    assert_eq!(sandbox.run_tasks(), 0);
    assert_eq!(sandbox.git(&["show", "autodev/b:b.txt"]), "b");
}

#[test]
fn damage_loses_no_task_and_no_spend_and_a_deleted_worktree_comes_back() {
    let sandbox = Sandbox::with_lanes(1);
    sandbox.add_task("a", &[], r#"[ -e a.txt ] && claim || { work; ask; }; echo '{"costUsd": 3}'"#);
    assert_eq!(sandbox.run_tasks(), 3);
    fs::write(backlog_dir(&sandbox).join("backlog.json"), "{\"tasks\": [").unwrap();
    fs::remove_dir_all(worktree(&sandbox, "a")).unwrap();
    assert_eq!(sandbox.statuses(), "a needs_you");
    sandbox.ok(&["task", "retry", "a"]);
    assert!(backlog_dir(&sandbox).join("backlog.json.damaged").exists());
    assert_eq!(sandbox.run_tasks(), 0);
    assert_eq!(sandbox.task("a")["spend"]["costUsd"], 6.0);
}

/// The sample was frozen in the middle of a night. It is never edited.
#[test]
fn a_stored_backlog_reads_whole_and_goes_on() {
    fn place(from: &Path, to: &Path, project: &str) {
        if from.is_dir() {
            fs::create_dir_all(to).unwrap();
            let names = from.read_dir().unwrap().map(|entry| entry.unwrap().file_name());
            names.for_each(|name| place(&from.join(&name), &to.join(name), project));
        } else {
            fs::write(to, fs::read_to_string(from).unwrap().replace("/home/dev/shop", project))
                .unwrap();
        }
    }
    let sandbox = Sandbox::with_lanes(1);
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/v2/backlog");
    place(&sample, &backlog_dir(&sandbox), sandbox.project.to_str().unwrap());
    let stood =
        "export landed, asks needs_you, later blocked, old dropped, busy queued, search queued";
    assert_eq!(sandbox.statuses(), stood);
    let report = sandbox.json(&["task", "report"]);
    assert_eq!(
        (&report["status"], &report["spend"]["costUsd"]),
        (&json!("interrupted"), &json!(1.5))
    );
    assert_eq!(report["plan"]["tasks"][1]["after"], json!(["model"]));
    assert!(text(&sandbox.task("asks")["reason"]).contains("Which one?"));
    assert_eq!(sandbox.json(&["task", "show", "search"])["checks"], json!(["test -e search.txt"]));

    // The sample has no repository, so the branches of the tasks that had begun are made here.
    sandbox.git(&["branch", "autodev/busy"]);
    assert_eq!(sandbox.run_tasks(), 3);
    assert_eq!(sandbox.statuses(), stood.replace("queued", "completed"));
}

#[test]
fn a_task_that_lost_its_git_file_stays_on_its_branch() {
    let sandbox = Sandbox::with_lanes(1);
    sandbox.add_task("a", &[], "if [ $T = 1 ]; then ask; else work; claim; fi");
    assert_eq!(sandbox.run_tasks(), 3);
    fs::write(backlog_dir(&sandbox).join("tasks/a/git.json"), "{").unwrap();
    sandbox.ok(&["--task", "a", "send", "The first."]);
    assert_eq!(sandbox.run_tasks(), 0);
    sandbox.ok(&["task", "land", "--all"]);
    assert_eq!(sandbox.git(&["show", "main:a.txt"]), "a");
}

#[test]
fn a_worktree_that_was_half_made_is_made_again() {
    let sandbox = Sandbox::with_lanes(1);
    let git = sandbox.scratch.join("failed");
    let fails_once = format!(
        r#"/usr/bin/git "$@" || exit
        case "$*" in *"worktree add"*) [ -e {0} ] || {{ touch {0}; echo "out of luck" >&2; exit 128; }};; esac"#,
        git.display()
    );
    sandbox.program("git", &fails_once);
    sandbox.add_task("a", &[], "").add_task("b", &[], "");
    assert_eq!(sandbox.run_tasks(), 3);
    assert_eq!(sandbox.statuses(), "a needs_you, b completed");
    assert!(text(&sandbox.task("a")["reason"]).contains("out of luck"));
    sandbox.ok(&["task", "retry", "a"]);
    assert_eq!(sandbox.run_tasks(), 0);
    assert_eq!(sandbox.task("a")["branch"], "autodev/a");
}
