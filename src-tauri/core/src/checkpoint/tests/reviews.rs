//! Diffs and the summary.

use super::Project;
use crate::checkpoint::audit_diff;
use crate::checkpoint::diff::is_test;
use crate::checkpoint::review::Diff;
use crate::checkpoint::summary::summary;
use crate::store::machine::trust::Trust;

fn listed(diff: &Diff) -> Vec<String> {
    let files = diff.files.iter();
    files.map(|file| format!("{} {} {}", file.status.label(), file.path, file.amount())).collect()
}

#[test]
fn the_runs_diff_has_tests_first_and_flags_what_has_no_lines() {
    let mut project = Project::running("put a; put data; put tests/old.rs; save");
    let first = project.at.clone();
    project.turn(
        r"put a 2; printf '\0' > image; big data; rm tests/old.rs; put .gitattributes '* -diff'",
    );
    let diff = project.review().between(&first, None).unwrap();
    let expected = [
        "deleted tests/old.rs +0 -1",
        "added .gitattributes +1 -0",
        "modified a +1 -1",
        "modified data larger than 10 MiB",
        "added image binary",
    ];
    assert_eq!(listed(&diff), expected);
    let landing = listed(&project.review().whole_run().unwrap());
    assert_eq!(landing, [0, 1, 2, 4].map(|n| expected[n]), "no commit holds the large file");
    let patch = project.review().patch([&diff.from, &diff.to], "a", None).unwrap();
    assert!(patch.text.ends_with("@@ -1 +1 @@\n-a\n+2\n") && !patch.truncated, "{}", patch.text);
}

#[test]
fn the_runs_diff_outlives_the_list_and_a_change_of_branch() {
    let mut project = Project::running("put a; save");
    project.turn("put b");
    project.sh("git switch -q main");
    assert_eq!(listed(&project.review().whole_run().unwrap()), ["added b +1 -0"]);
    project.sh("git switch -q -");
    std::fs::write(project.store.file("checkpoints.json"), "{").unwrap();
    assert_eq!(listed(&project.review().whole_run().unwrap()), ["added b +1 -0"]);
    assert_eq!(summary(&project.store).stat.files, 1);
    project.resume();
    project.turn("put c");
    assert_eq!(
        audit_diff(&project.store, None, &project.at, 999).unwrap().files,
        "added b (+1 -0)\nadded c (+1 -0)"
    );
}

#[test]
fn a_patch_is_bounded_and_found_whatever_its_name() {
    let mut project = Project::running("");
    project.turn("seq 200000 > long; put '*'");
    let (review, diff) = (project.review(), project.review().whole_run().unwrap());
    let patch = |path| review.patch([&diff.from, &diff.to], path, None).unwrap();
    assert!(patch("long").truncated && patch("long").text.len() <= 512 * 1024);
    assert!(patch("*").text.ends_with("+*\n") && !patch("*").truncated);
    assert!(review.patch(["--output=x", &diff.to], "long", None).is_err());
    if cfg!(target_os = "linux") {
        project.turn(r#"put "$(printf 'caf\351')" latin"#);
        let diff = project.review().whole_run().unwrap();
        assert!(
            review
                .patch([&diff.from, &diff.to], "caf\u{fffd}", None)
                .unwrap()
                .text
                .contains("+latin")
        );
    }
}

#[test]
fn the_auditor_sees_tests_first_and_every_file_despite_a_huge_one() {
    let mut project = Project::running("put src/z.rs; put src/z_test.go; save");
    project.turn("seq 9000 > a.txt; put src/z.rs fixed; put src/z_test.go weakened");
    let audit = audit_diff(&project.store, None, &project.at, 4000).unwrap();
    assert_eq!(audit.changed_tests, ["src/z_test.go"]);
    assert!(audit.patch.len() <= 4000 && audit.patch.starts_with("diff --git a/src/z_test.go"));
    assert!(audit.patch.contains("is cut") && audit.patch.ends_with("+fixed\n"), "{}", audit.patch);
    assert!(audit_diff(&project.store, None, &project.at, 200).unwrap().patch.len() <= 200);
}

#[test]
fn the_summary_names_the_branch_and_commits_and_needs_trust() {
    let mut project = Project::running("put a; save");
    project.turn("put b");
    project.turn("put tests/c");
    let changes = summary(&project.store);
    assert_eq!((changes.branch, changes.base), (Some(project.branch()), Some("main".into())));
    assert_eq!(
        (changes.commit_count, &changes.commits[1].id),
        (2, &project.sh("git rev-parse HEAD"))
    );
    assert_eq!((changes.stat.files, changes.changed_tests), (2, vec!["tests/c".into()]));
    project.store.update_machine(|trust: &mut Trust| trust.folders.clear()).unwrap();
    let changes = summary(&project.store);
    assert!(changes.commits.is_empty() && changes.unavailable.unwrap().contains("not trusted"));
}

#[test]
fn tests_are_known_by_their_paths() {
    let tests = "tests/a.rs src/tests.rs a_test.go test_a.py ui/a.test.tsx a.spec.ts a.tst.ts spec/a.rb \
                 src/__tests__/a.js App.Tests/A.cs FooTest.java conftest.py src/snapshots/a.snap";
    for (paths, expected) in [
        (tests, true),
        ("src/latest.rs contest/a.c spec.md attest.go .github/workflows/test.yml", false),
    ] {
        paths.split(' ').for_each(|path| {
            assert_eq!(is_test(path, &crate::git::globs::Globs::new(&[""; 0])), expected, "{path}")
        });
    }
}

#[test]
fn a_rename_and_a_new_mode_are_named() {
    let mut project = Project::running("seq 50 > old; put run; git add -A; git commit -qm a");
    project.turn("mv old new; echo 51 >> new; chmod +x run");
    let review = project.review();
    let diff = review.with_renames(review.whole_run().unwrap()).unwrap();
    let [rename] = &diff.renames[..] else { panic!("{diff:?}") };
    assert_eq!((&*rename.old_path, &*rename.path, rename.insertions), ("old", "new", 1));
    let patch = review.patch([&diff.from, &diff.to], "new", Some("old")).unwrap().text;
    assert!(patch.ends_with(" 50\n+51\n") && !patch.contains("\n+1\n"), "{patch}");
    let modes: Vec<_> = diff.files.iter().filter_map(|file| file.modes.clone()).collect();
    assert_eq!(modes, [["100644", "100755"]]);
}
