//! The base gains exactly the proved change of each task, whatever the user did to the history since.

use super::*;

fn files_on_main(sandbox: &Sandbox) -> String {
    sandbox.git(&["ls-tree", "-r", "--name-only", "main"]).replace('\n', " ")
}

fn night(ids: &[(&str, &[&str])]) -> Sandbox {
    let sandbox = Sandbox::with_lanes(2);
    for (id, flags) in ids {
        sandbox.add_task(id, flags, "");
    }
    assert_eq!(sandbox.run_tasks(), 0);
    sandbox
}

fn a_then_b() -> Sandbox {
    night(&[("a", &[]), ("b", &["--after", "a"])])
}

#[test]
fn a_commit_that_was_never_proved_lands_only_when_it_is_proved_or_forced() {
    let sandbox = night(&[("a", &[]), ("b", &[])]);
    for id in ["a", "b"] {
        let folder = worktree(&sandbox, id).display().to_string();
        sandbox.sh(&format!("cd '{folder}'; touch more-{id}; git add .; git commit -qm More"));
    }
    let all = sandbox.run(&["task", "land", "--all"]);
    assert!(all.code == Some(1) && all.stdout.contains("autodev --task a sync"), "{all:?}");
    assert!(sandbox.run(&["task", "land", "a"]).stdout.contains("--anyway"));
    assert!(sandbox.fails(&["--task", "a", "land"]).contains("--anyway"));
    assert_eq!(files_on_main(&sandbox), "README.md");

    sandbox.ok(&["--task", "a", "sync"]);
    eventually("the second proof", || (sandbox.task("a")["verified"] == true).then_some(()));
    assert_eq!(sandbox.run(&["task", "land", "--all"]).code, Some(1));
    assert_eq!(files_on_main(&sandbox), "README.md a.txt more-a");
    assert!(sandbox.ok(&["task", "land", "b", "--anyway"]).contains("not verified"));
    assert_eq!(sandbox.task_turns().len(), 2);
}

#[test]
fn a_task_is_landed_for_as_long_as_the_base_has_it() {
    let sandbox = night(&[("a", &[])]);
    sandbox.ok(&["task", "land", "a"]);
    sandbox.sh("git reset -q --hard HEAD~; git branch -qD autodev/a");
    assert_eq!(sandbox.statuses(), "a completed");
    sandbox.add_task("b", &["--after", "a"], "test -e a.txt && work; claim");
    assert_eq!(sandbox.run_tasks(), 0);
    sandbox.ok(&["task", "land", "--all"]);
    assert_eq!(files_on_main(&sandbox), "README.md a.txt b.txt");

    sandbox.git(&["revert", "--no-edit", "HEAD"]);
    assert_eq!(sandbox.statuses(), "a landed, b completed");
    assert!(sandbox.run(&["task", "land", "--all"]).stdout.contains("taken out"));
    sandbox.ok(&["task", "land", "b"]);
    assert_eq!(files_on_main(&sandbox), "README.md a.txt b.txt");
}

#[test]
fn a_task_whose_job_was_to_remove_anothers_work_leaves_that_one_landed() {
    let sandbox = Sandbox::with_lanes(1);
    sandbox.add_task("a", &[], "").add_task("b", &["--after", "a"], "rm a.txt; claim");
    assert_eq!(sandbox.run_tasks(), 0);
    sandbox.ok(&["task", "land", "--all"]);
    assert_eq!(
        (&*sandbox.statuses(), &*files_on_main(&sandbox)),
        ("a landed, b landed", "README.md")
    );
}

#[test]
fn what_the_user_amended_away_stays_out_of_the_files_and_the_history() {
    for as_task in [true, false] {
        let sandbox = Sandbox::with_lanes(1);
        sandbox.sh("touch app; echo KEY > .env; git add app .env; git commit -qm App");
        let leak = sandbox.git(&["rev-parse", "HEAD"]);
        if as_task {
            sandbox.add_task("a", &[], "").run_tasks();
        } else {
            sandbox.agent("builder", "", "echo a > a.txt; claim").night("Work.");
        }
        sandbox.sh("git switch -q main; git rm -q .env; git commit -q --amend -m App");
        sandbox.ok(if as_task { &["task", "land", "--all"] } else { &["land"] });
        assert_eq!(files_on_main(&sandbox), "README.md a.txt app");
        assert!(!sandbox.git(&["rev-list", "main"]).contains(&leak));
    }
}

#[test]
fn dropped_work_never_lands_and_its_child_is_rebuilt_without_it() {
    let sandbox = a_then_b();
    let dropped = sandbox.git(&["rev-parse", "autodev/a"]);
    sandbox.ok(&["task", "drop", "a"]);
    sandbox.ok(&["task", "edit", "b", "--no-after"]);
    assert!(sandbox.run(&["task", "land", "b"]).stdout.contains("autodev --task b sync"));
    assert!(sandbox.fails(&["--task", "a", "land", "--anyway"]).contains("dropped"));
    assert_eq!(files_on_main(&sandbox), "README.md");
    sandbox.ok(&["--task", "b", "sync"]);
    eventually("the second proof", || (sandbox.task("b")["verified"] == true).then_some(()));
    sandbox.ok(&["task", "land", "b"]);
    assert_eq!(files_on_main(&sandbox), "README.md b.txt");
    assert!(!sandbox.git(&["rev-list", "main"]).contains(&dropped));
}

#[test]
fn a_squash_that_was_edited_since_has_landed_and_the_next_task_lands_on_it() {
    let sandbox = a_then_b();
    sandbox.sh("git merge -q --squash autodev/a; git commit -qm A; echo mine > a.txt; git commit -qam Edit");
    assert_eq!(sandbox.statuses(), "a landed, b completed");
    sandbox.ok(&["task", "land", "--all"]);
    assert_eq!((&*sandbox.read("a.txt"), &*sandbox.read("b.txt")), ("mine\n", "b\n"));
}

#[test]
fn all_that_lands_is_signed_as_the_users_own_commits_are() {
    let sandbox = night(&[("a", &[]), ("b", &["--after", "a"]), ("c", &[])]);
    sandbox.sh(r#"ssh-keygen -q -t ed25519 -N '' -f "$SCRATCH/key"
        echo "test@example.com $(cat "$SCRATCH/key.pub")" > "$SCRATCH/signers"
        git config gpg.format ssh; git config user.signingKey "$SCRATCH/key"
        git config gpg.ssh.allowedSignersFile "$SCRATCH/signers"; git config commit.gpgSign true
        git tag before"#);
    sandbox.ok(&["task", "land", "--all"]);
    assert_eq!(sandbox.git(&["log", "--format=%G?", "before..main"]), "G\nG\nG\nG");
    assert_eq!(sandbox.statuses(), "a landed, b landed, c landed");
    assert_eq!(sandbox.task("b")["verified"], true);
}

#[test]
fn hooks_in_an_ignored_folder_run_wherever_the_landing_takes_place() {
    let sandbox = night(&[("a", &[])]);
    sandbox.sh(
        r#"mkdir -p .husky/_; echo '*' > .husky/_/.gitignore; git config core.hooksPath .husky/_
        git commit -q --allow-empty -m Moved; git switch -qc elsewhere
        printf '#!/bin/sh\necho Not so; exit 1\n' > .husky/_/pre-merge-commit; chmod +x .husky/_/*"#,
    );
    assert!(sandbox.run(&["task", "land", "a"]).stdout.contains("Not so"));
    assert_eq!((&*sandbox.statuses(), &*files_on_main(&sandbox)), ("a completed", "README.md"));
}

#[test]
fn a_merge_that_cannot_be_checked_does_not_land() {
    let sandbox = night(&[("a", &[])]);
    sandbox.sh("touch moved; git add moved; git commit -qm Moved");
    sandbox.configure(json!({"setup": ["echo No registry; false"]}));
    let landing = sandbox.run(&["task", "land", "--all"]);
    assert!(landing.code == Some(1) && landing.stdout.contains("No registry"), "{landing:?}");
    assert_eq!(files_on_main(&sandbox), "README.md moved");
}

#[test]
fn an_open_question_keeps_a_task_from_landing_unread() {
    let sandbox = Sandbox::with_lanes(1);
    let asks = r#"tool notice '{"text": "This changes behaviour. Keep it?"}'; work; claim"#;
    sandbox.add_task("a", &[], asks).run_tasks();
    let all = sandbox.run(&["task", "land", "--all"]);
    assert!(all.code == Some(1) && all.stdout.contains("Keep it?"), "{all:?}");
    assert!(sandbox.ok(&["task", "land", "a"]).contains("Keep it?"));
}

#[test]
fn a_lock_that_a_dead_process_left_in_a_worktree_loses_no_work() {
    let sandbox = Sandbox::with_lanes(1);
    sandbox.add_task("a", &[], "work; touch \"$(git rev-parse --git-dir)/index.lock\"; claim");
    assert_eq!(sandbox.run_tasks(), 0);
    sandbox.ok(&["task", "land", "--all"]);
    assert_eq!(files_on_main(&sandbox), "README.md a.txt");
}

#[test]
fn a_task_whose_work_is_in_no_commit_is_not_complete() {
    let sandbox = Sandbox::with_lanes(1).unconfined();
    sandbox.add_task("a", &[], "work; git bisect start; claim");
    assert_eq!(sandbox.run_tasks(), 3);
    assert!(text(&sandbox.task("a")["reason"]).contains("not committed"));
    assert!(sandbox.run(&["task", "land", "a"]).stdout.contains("not complete"));
    sandbox.git(&["-C", &worktree(&sandbox, "a").display().to_string(), "bisect", "reset"]);
    sandbox.ok(&["task", "land", "--all"]);
    assert_eq!(files_on_main(&sandbox), "README.md a.txt");
}

#[test]
fn a_rebase_is_named_while_it_lasts() {
    let sandbox = night(&[("a", &[])]);
    sandbox.sh("git commit -q --allow-empty -m Mine; git rebase -q --exec false HEAD~ || :");
    assert!(sandbox.run(&["task", "land", "a"]).stdout.contains("A rebase is in progress"));
    assert!(text(&sandbox.task("a")["reason"]).contains("rebase"));
    sandbox.git(&["rebase", "--abort"]);
    assert_eq!(sandbox.task("a")["reason"], Value::Null);
}

#[test]
fn a_landing_that_is_killed_among_its_files_is_undone_and_the_users_edits_stay() {
    let sandbox = Sandbox::with_lanes(1);
    sandbox.sh("for n in 1 2 3 4 5; do echo old > f$n; done; touch mine; git add f? mine; git commit -qm Files");
    sandbox.add_task(
        "a",
        &[],
        "for n in 1 2 3 4 5 6; do echo new > f$n; done; mkdir d; touch d/x; claim",
    );
    sandbox.run_tasks();
    // The filter's parent is the git that writes the files, and that one's parent is AutoDev.
    sandbox.program("dies", r#"git=$(ps -o ppid= -p $PPID); [ "$(ps -o comm= -p $PPID)" = git ] && git=$PPID
        [ -e "$SCRATCH/died" ] || { touch "$SCRATCH/died"; kill -9 $(ps -o ppid= -p $git) $git; }; cat"#);
    sandbox.sh("echo 'f4 filter=dies' > .git/info/attributes; git config filter.dies.smudge dies; echo edit > mine");
    assert_eq!(sandbox.run(&["task", "land", "a"]).code, None);
    assert_eq!(sandbox.read("f1"), "new\n");
    sandbox.write("f2", "after the kill\n");
    assert_eq!(sandbox.statuses(), "a completed");
    assert_eq!(sandbox.git(&["status", "--porcelain", ":!.autodev"]), " M f2\n M mine");
    sandbox.git(&["checkout", "f2"]);
    sandbox.ok(&["task", "land", "a"]);
    assert_eq!(sandbox.git(&["status", "--porcelain", ":!.autodev"]), " M mine");
}

/// Each task writes a file of its own, so the base has a task's change exactly when it has that file.
#[test]
fn whatever_the_user_does_the_base_gains_only_what_was_asked_for() {
    const IDS: [&str; 4] = ["a", "b", "c", "d"];
    let seeds = std::env::var("AUTODEV_TEST_SEEDS").map_or(3, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        let (mut rng, sandbox) = (fastrand::Rng::with_seed(seed), Sandbox::with_lanes(3));
        sandbox.sh("touch app .env; git add app .env; git commit -qm App; git tag begin HEAD~");
        sandbox.add_task("a", &[], "").add_task("b", &["--after", "a"], "").add_task("c", &[], "");
        sandbox.add_task("d", &["--after", "b", "--after", "c"], "").run_tasks();
        let (files, mut dropped) = (|| files_on_main(&sandbox), Vec::new());
        for step in 0..14 {
            let id = IDS[rng.usize(..4)];
            let deeds = [
                format!("touch user{step}; git add user{step}; git commit -qm Mine"),
                "git rm -q .env && git commit -q --amend --allow-empty -m Amended".into(),
                "git merge-base --is-ancestor begin HEAD~ && git reset -q --hard HEAD~".into(),
                "GIT_COMMITTER_DATE='2020-01-01 00:00' git rebase -q --force-rebase begin".into(),
                "git reset -q --soft begin; git commit -q --allow-empty -m Squashed".into(),
                format!("git cherry-pick autodev/{id} || git cherry-pick --abort"),
            ];
            match rng.usize(..12) {
                deed @ ..6 => {
                    sandbox.sh(&format!("{{ {}; }} || git rebase --abort || :", deeds[deed]))
                }
                6 if sandbox.run(&["task", "drop", id]).code == Some(0) => dropped.push(id),
                _ => {
                    let (before, asked) = (files(), if rng.bool() { id } else { "--all" });
                    let mut land = sandbox.autodev(&["task", "land", asked]);
                    if rng.u8(..3) == 0 {
                        land.env("AUTODEV_TEST_FAULT", format!("git-kill:{}", rng.usize(1..90)));
                    }
                    let output = crate::support::finish(land, b"");
                    let after = files();
                    assert!(
                        before.split(' ').all(|file| after.contains(file)),
                        "{seed}: {output:?}"
                    );
                    for gained in after.split(' ').filter(|file| !before.contains(file)) {
                        let owner = gained.strip_suffix(".txt").unwrap_or("nobody");
                        let wanted = asked == owner || asked == "--all" && IDS.contains(&owner);
                        assert!(wanted && !dropped.contains(&owner), "{seed}: gained {gained}");
                    }
                    assert!(
                        output.code != Some(0)
                            || asked == "--all"
                            || after.contains(&format!("{id}.txt"))
                    );
                }
            }
            for task in sandbox.tasks().iter().filter(|task| task["status"] != "dropped") {
                let has = files().contains(&format!("{}.txt", text(&task["id"])));
                assert_eq!(task["status"] == "landed", has, "seed {seed}, step {step}: {task}");
            }
            assert_eq!(sandbox.git(&["status", "--porcelain", ":!.autodev"]), "", "seed {seed}");
        }
    }
}
