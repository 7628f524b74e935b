//! Faults in a morning of landing, undoing and landing again, while the user commits and edits.

use std::process::Stdio;
use std::time::Duration;

use fastrand::Rng;
use serde_json::json;

use crate::support::{Sandbox, finish, until};

const TASKS: [&str; 4] = ["a", "b", "c", "d"];
const FAULTS_IN_A_MORNING: u64 = 50;

/// `d` comes after `c`. `late` got a commit after its proof, and `red` fails beside a later commit of the user's.
fn prepare() -> Sandbox {
    let sandbox = Sandbox::with_lanes(2);
    sandbox.configure(json!({"checks": ["! test -e red.txt -a -e trap"]}));
    sandbox.sh("touch mine log; git add mine log; git commit -qm Files");
    for id in ["a", "b", "c", "late", "red"] {
        sandbox.add_task(id, &[], "");
    }
    assert_eq!(sandbox.add_task("d", &["--after", "c"], "").run_tasks(), 0);
    let late = sandbox.task("late")["path"].clone();
    sandbox.sh(&format!("cd {late}; touch unproved; git add unproved; git commit -qm Unproved"));
    sandbox.sh("touch trap; git add trap; git commit -qm Trap; echo edit > mine");
    sandbox
}

fn is_in_base(sandbox: &Sandbox, id: &str) -> bool {
    !sandbox.git(&["ls-tree", "main", &format!("{id}.txt")]).is_empty()
}

fn draw_command(sandbox: &Sandbox, random: &mut Rng) -> Vec<&'static str> {
    let id = TASKS[random.usize(..TASKS.len())];
    let mut command = match random.u8(..8) {
        0 => vec!["task", "land", "--all"],
        1 => vec!["task", "land", if random.bool() { "late" } else { "red" }],
        _ if is_in_base(sandbox, id) => return vec!["task", "undo", id, "--yes"],
        _ => vec!["task", "land", id],
    };
    command.extend((random.u8(..3) == 0).then_some("--squash"));
    command
}

/// Gives what was done to the command, unless it ended before its fault.
fn strike(sandbox: &Sandbox, args: &[&str], random: &mut Rng) -> Option<String> {
    let mut command = sandbox.autodev(args);
    let (mode, steps) = match random.u8(..5) {
        0 => ("kill", 16),
        1 => ("fail", 16),
        2 => ("git-kill", 80),
        3 => ("git-fail", 80),
        _ => {
            let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            // The moment is what is varied, so this time is spent and not waited out.
            std::thread::sleep(Duration::from_millis(random.u64(..400)));
            child.kill().unwrap();
            return child.wait().unwrap().code().is_none().then(|| "a kill".into());
        }
    };
    let fault = format!("{mode}:{}", random.u32(1..=steps));
    command.env("AUTODEV_TEST_FAULT", &fault);
    let output = finish(command, b"");
    assert!(matches!(output.code, Some(0 | 1 | 3 | 137)), "{args:?} at {fault}: {output:?}");
    (output.code == Some(137) || output.stderr.contains("injected fault")).then_some(fault)
}

fn check_promises(sandbox: &Sandbox, base_before: &str, what: &str) {
    until("every process to end", || sandbox.processes().is_empty());
    let statuses = sandbox.statuses();
    for id in TASKS {
        let stands = if is_in_base(sandbox, id) { "landed" } else { "completed" };
        assert!(statuses.contains(&format!("{id} {stands}")), "{statuses}, after {what}");
    }
    sandbox.git(&["merge-base", "--is-ancestor", base_before, "main"]);
    let forbidden = sandbox.git(&["log", "--full-history", "main", "--", "unproved", "red.txt"]);
    assert_eq!(forbidden, "", "{what}");
    let changed = sandbox.git(&["status", "--porcelain", "--branch", ":!.autodev"]);
    assert_eq!((&*changed, &*sandbox.read("mine")), ("## main\n M mine", "edit\n"), "{what}");
}

/// Gives how many of the faults struck a landing, and how many an undo.
fn morning(seed: u64, faults: u64) -> [u64; 2] {
    let (sandbox, mut random, mut struck) = (prepare(), Rng::with_seed(seed), [0, 0]);
    let mut history = format!("seed {seed}");
    while struck.iter().sum::<u64>() < faults {
        if random.u8(..6) == 0 {
            sandbox.sh("echo line >> log; git commit -qm Mine log");
            history += "\na commit";
        }
        let (base, command) =
            (sandbox.git(&["rev-parse", "main"]), draw_command(&sandbox, &mut random));
        let fault = strike(&sandbox, &command, &mut random);
        history += &format!("\n{command:?} with {fault:?}");
        check_promises(&sandbox, &base, &history);
        struck[usize::from(command[1] == "undo")] += u64::from(fault.is_some());
    }
    for id in TASKS.into_iter().filter(|id| !is_in_base(&sandbox, id)) {
        let landed = sandbox.run(&["task", "land", id]);
        assert_eq!(landed.code, Some(0), "{landed:?}, after {history}");
    }
    let files = sandbox.git(&["ls-files"]).replace('\n', " ");
    assert_eq!(files, "README.md a.txt b.txt c.txt d.txt log mine trap", "{history}");
    sandbox.git(&["fsck", "--no-dangling"]);
    struck
}

#[test]
fn a_short_morning() {
    morning(1, 6);
}

#[test]
#[ignore = "takes long: run it with `make soak`"]
fn long() {
    let (first, faults) = super::share_of_faults(7);
    for seed in first..first + faults.div_ceil(FAULTS_IN_A_MORNING) {
        let [landings, undos] = morning(seed, FAULTS_IN_A_MORNING);
        println!("seed {seed}: {landings} faults in landing and {undos} in undo survived");
    }
}
