//! Landing survives a failure and a kill at each of its disk operations and git commands.

use super::*;

/// Two completed tasks and an edit of the user's. With `moved`, the base has moved too.
fn morning(moved: bool) -> Sandbox {
    let sandbox = Sandbox::with_lanes(1);
    sandbox.sh("touch mine gone; git add mine gone; git commit -qm Files");
    sandbox.add_task("a", &[], "work; rm gone; echo More >> README.md; claim");
    sandbox.add_task("b", &[], "").run_tasks();
    if moved {
        sandbox.sh("echo moved > mine; git commit -qam Moved");
    }
    sandbox.sh("echo edit > mine");
    sandbox
}

/// `mode` is what `AUTODEV_TEST_FAULT` has before its number. With `both`, the two land at once.
fn lands_whole_or_not_at_all(mode: &str, step: usize, both: bool) {
    let sandbox = morning(!both);
    let command = ["task", "land", if both { "--all" } else { "a" }];
    let files = if both { "README.md a.txt b.txt mine" } else { "README.md a.txt mine" };
    sandbox.sh(r#"cp -a "$HOME" "$SCRATCH/home"; cp -a "$PWD" "$SCRATCH/kept""#);
    for n in (1..).step_by(step) {
        let mut land = sandbox.autodev(&command);
        land.env("AUTODEV_TEST_FAULT", format!("{mode}:{n}"));
        let output = finish(land, b"");
        let (status, what) = (sandbox.statuses(), format!("{mode}:{n} gave {output:?}"));
        for id in ["a", "b"] {
            let landed = sandbox.git(&["ls-tree", "main"]).contains(&format!("{id}.txt"));
            let stands = format!("{id} {}", if landed { "landed" } else { "completed" });
            assert!(status.contains(&stands), "{status}, and {what}");
        }
        let changed = sandbox.git(&["status", "--porcelain", "--branch", ":!.autodev"]);
        assert_eq!(changed, "## main\n M mine", "{what}");
        if output.code != Some(0) {
            sandbox.ok(&command);
        }
        assert_eq!(sandbox.git(&["ls-files"]).replace('\n', " "), files, "{what}");
        until("the sweep", || sandbox.processes().is_empty());
        if output.code != Some(137) && !output.stderr.contains("injected fault") {
            return assert!(n > 5 && output.code == Some(0), "{what}");
        }
        sandbox.sh(r#"find "$HOME" . -mindepth 1 -delete
            cp -a "$SCRATCH/home/." "$HOME"; cp -a "$SCRATCH/kept/." ."#);
    }
}

const MODES: [&str; 4] = ["kill", "fail", "git-kill", "git-fail"];

#[test]
fn at_a_sample_of_its_steps() {
    for (mode, step) in MODES.into_iter().zip([5, 7, 13, 17]) {
        lands_whole_or_not_at_all(mode, step, false);
    }
}

#[test]
fn at_a_sample_of_the_steps_of_landing_all() {
    lands_whole_or_not_at_all("kill", 4, true);
    lands_whole_or_not_at_all("git-kill", 5, true);
}

#[test]
#[ignore = "it takes minutes, so `make soak` runs it"]
fn long_at_each_of_its_steps() {
    for both in [false, true] {
        MODES.into_iter().for_each(|mode| lands_whole_or_not_at_all(mode, 1, both));
    }
}
