//! Landing survives a failure and a kill at each of its disk operations and git commands.

use super::*;

/// A completed task, a base that has moved, and an edit of the user's.
fn morning() -> Sandbox {
    let sandbox = Sandbox::with_lanes(1);
    sandbox.sh("touch mine gone; git add mine gone; git commit -qm Files");
    sandbox.add_task("a", &[], "work; rm gone; echo More >> README.md; claim").run_tasks();
    sandbox.sh("touch moved; git add moved; git commit -qm Moved; echo edit > mine");
    sandbox
}

/// `mode` is what `AUTODEV_TEST_FAULT` has before its number.
fn lands_whole_or_not_at_all(mode: &str, step: usize) {
    let sandbox = morning();
    let before = sandbox.git(&["rev-parse", "main"]);
    sandbox.sh(r#"cp -a "$HOME" "$SCRATCH/home"; cp -a "$PWD" "$SCRATCH/kept""#);
    for n in (1..).step_by(step) {
        let mut land = sandbox.autodev(&["task", "land", "a"]);
        land.env("AUTODEV_TEST_FAULT", format!("{mode}:{n}"));
        let output = finish(land, b"");
        let (status, what) = (sandbox.statuses(), format!("{mode}:{n} gave {output:?}"));
        let landed = sandbox.git(&["rev-parse", "main"]) != before;
        assert_eq!(status, if landed { "a landed" } else { "a completed" }, "{what}");
        assert!(landed || output.code != Some(0), "{what}");
        let changed = sandbox.git(&["status", "--porcelain", "--branch", ":!.autodev"]);
        assert_eq!(changed, "## main\n M mine", "{what}");
        if !landed {
            sandbox.ok(&["task", "land", "a"]);
        }
        assert_eq!(sandbox.git(&["ls-files"]), "README.md\na.txt\nmine\nmoved", "{what}");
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
        lands_whole_or_not_at_all(mode, step);
    }
}

#[test]
#[ignore = "it takes minutes, so `make soak` runs it"]
fn long_at_each_of_its_steps() {
    MODES.into_iter().for_each(|mode| lands_whole_or_not_at_all(mode, 1));
}
