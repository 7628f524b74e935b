//! The run's branch and commits.

use super::Project;
use crate::checkpoint::summary::summary;
use crate::model::BranchMode;

fn today() -> String {
    format!("autodev/{}", chrono::Local::now().format("%F"))
}

impl Project {
    pub(super) fn branch(&self) -> String {
        self.sh("git branch --show-current")
    }

    fn left_out(&self) -> Vec<String> {
        let changes = summary(&self.store);
        let files = changes.uncommitted.iter().chain(&changes.skipped);
        files.map(|file| format!("{}: {}", file.path, file.reason)).collect()
    }
}

#[test]
fn a_turn_is_one_commit_on_the_runs_branch() {
    let mut project = Project::running("put a; put d/x; put f; put .autodev/goal.md; save");
    let script =
        "put a 2; rm -r d f; put d; put f/y; put .autodev/goal.md 2; put .autodev/memory.md";
    let changes = project.turn(script).changes;
    assert_eq!(project.committed(), "M a; A d; D d/x; D f; A f/y");
    assert_eq!(project.status(), " M .autodev/goal.md;?? .autodev/memory.md");
    assert_eq!(
        project.lines("git log --format=%s; git log --format=%s main"),
        "Do a step; Save; Save"
    );
    assert_eq!(changes.commit, Some(project.sh("git rev-parse HEAD")));
    assert_eq!((changes.stat.files, changes.stat.created, changes.stat.insertions), (5, 2, 3));
    assert_eq!(project.branch(), today());
}

#[test]
fn a_turn_that_changes_nothing_makes_nothing() {
    let mut project = Project::running("put a; save");
    let changes = project.turn("touch a").changes;
    assert_eq!((&changes.to, changes.commit), (&changes.from, None));
    assert_eq!(project.history().checkpoints.len(), 1);
}

#[test]
fn the_branch_is_made_once_under_a_free_name() {
    let setup =
        format!("put a; save; git branch {0}; git branch {0}-2; git pack-refs --all", today());
    let mut project = Project::running(&setup);
    project.restart();
    project.resume();
    assert_eq!(project.branch(), today() + "-3");
    assert_eq!(project.lines("git switch -q -; git branch --show-current"), "main");
    let project = Project::running("put a; save; git branch autodev");
    assert_eq!(project.branch(), today().replace('/', "-"));
}

#[test]
fn the_users_staged_unstaged_and_untracked_work_stays_as_it_was() {
    let setup = "put staged; put edited; put both; put gone; save; put staged 2; put both 2; put added; \
                 git add -A; git rm -q gone; put both 3; put edited 2; put untracked; put intent; git add -N intent";
    let mut project = Project::running(setup);
    let (status, staged) = (project.status(), project.sh("git diff --cached"));
    project.turn("put new; put both 4; put edited 3; put untracked 2");
    assert_eq!(project.committed(), "A new");
    assert_eq!((project.status(), project.sh("git diff --cached")), (status, staged));
    let why = ": it held uncommitted work of yours";
    assert_eq!(
        project.left_out(),
        ["both", "edited", "untracked"].map(|path| path.to_owned() + why)
    );
}

#[test]
fn edits_between_two_holds_are_the_users_until_they_commit_them() {
    let mut project = Project::running("put a; put b; save");
    project.sh("put a mine");
    project.resume();
    project.turn("put a 2; put b 2");
    assert_eq!(project.committed(), "M b");
    project.sh("save");
    project.resume();
    project.turn("put a 3");
    assert_eq!((project.committed(), project.status()), ("M a".into(), String::new()));
}

#[test]
fn a_folder_in_place_of_a_staged_file_leaves_it_staged() {
    let mut project = Project::running("put a; save; put mine; git add mine");
    project.turn("rm mine; put mine/x; put a 2");
    assert_eq!((project.committed(), project.sh("git show :mine")), ("M a".into(), "mine".into()));
}

#[test]
fn changes_that_git_was_told_to_overlook_are_the_users() {
    let mut project = Project::running(
        "put a; put local; save; git update-index --assume-unchanged local; put local key",
    );
    project.turn("echo more >> local; put a 2");
    assert_eq!(project.committed(), "M a");
}

#[test]
fn a_secret_is_not_committed_when_its_ignore_rule_goes() {
    let mut project = Project::running("put .gitignore .env; put .env; save");
    project.turn(": > .gitignore; put new");
    assert_eq!(project.committed(), "M .gitignore; A new");
    project.turn("put .env 2; put new 2");
    assert_eq!(project.committed(), "M new");
}

#[test]
fn a_file_past_the_cap_is_neither_committed_nor_deleted() {
    let mut project = Project::running("put a; put data; save; git init -q --template= nested");
    project.turn("big data; put a 2");
    assert_eq!(project.committed(), "M a");
    assert_eq!(project.left_out(), ["data: larger than 10 MiB", "nested: a repository of its own"]);
    assert_eq!(project.events("checkpoint.skipped").len(), 2);
}

#[test]
fn narrowing_a_sparse_checkout_deletes_nothing() {
    let mut project = Project::running(
        "put in/a; put out/b; put far/c; save; git sparse-checkout set --sparse-index in out",
    );
    project.turn("git sparse-checkout set in; put in/a 2");
    assert_eq!((project.committed(), project.status()), ("M in/a".into(), String::new()));
}

#[test]
fn no_hook_runs_and_nothing_is_signed_but_filters_apply() {
    let setup = "put a; put .gitattributes '*.txt text'; save; git config commit.gpgSign true; \
                 git config gpg.program false; git config user.name Ada; git config user.email ada@example.com; \
                 for name in pre-commit commit-msg post-commit post-checkout post-index-change reference-transaction; \
                 do hook $name 'touch fired; exit 1'; done";
    let mut project = Project::running(setup);
    project.turn(r"printf 'x\r\n' > b.txt");
    assert_eq!(
        project.lines("ls; git log -1 --format=%an; git cat-file -s HEAD:b.txt"),
        "a; b.txt; Ada; 2"
    );
}

#[test]
fn an_unborn_head_and_no_identity() {
    let mut project = Project::running("put mine");
    project.turn("put a");
    project.turn("put b");
    assert_eq!(project.lines("git log --format=%an; git ls-files"), "AutoDev; AutoDev; a; b");
    assert_eq!((project.branch(), project.status()), (today(), "?? mine".into()));
}

#[test]
fn a_detached_head_gets_a_branch_or_stays_detached() {
    for (mode, branch) in [(BranchMode::New, today()), (BranchMode::Current, String::new())] {
        let mut project = Project::new("put a; save; git switch -q --detach");
        project.settings.branch = mode;
        project.resume();
        project.turn("put b");
        assert_eq!((project.committed(), project.branch()), ("A b".into(), branch));
    }
}

#[test]
fn the_current_branch_and_no_commits() {
    let mut project = Project::new("put a; save");
    (project.settings.branch, project.settings.commit) = (BranchMode::Current, false);
    project.resume();
    assert_eq!(project.turn("put b").changes.commit, None);
    assert_eq!((project.branch(), project.status()), ("main".into(), "?? b".into()));
    assert_eq!(project.left_out(), ["b: git.commit is off"]);
}

#[test]
fn an_agent_that_commits_by_itself() {
    let mut project = Project::running("put a; save; put mine");
    project.turn("put first");
    let changes = project.turn("put b; save 'By the agent'").changes;
    assert_eq!(changes.commit, Some(project.sh("git rev-parse HEAD")));
    project.turn("put c; save 'Again'; put mine 2");
    project.turn("put d; put mine 3");
    assert_eq!(
        project.lines("git log --format=%s -4"),
        "Do a step; Do a step; Again; By the agent"
    );
    assert_eq!((project.committed(), project.status()), ("A d; M mine".into(), String::new()));
}

#[test]
fn a_subfolder_of_a_monorepo() {
    let setup =
        "put other/x; put web/a; put web/mine; save; put other/x 2; git add other; put web/mine 2";
    let mut project = Project::at("repo/web", setup);
    project.resume();
    project.turn("put a 2; put mine 3; put ../other/y");
    assert_eq!(project.committed(), "M web/a");
    assert_eq!(project.status(), "M  other/x; M web/mine;?? other/y");
}

#[test]
fn recording_twice_commits_once() {
    let mut project = Project::running("put a; save");
    let from = project.at.clone();
    let first = project.turn("put a 2").changes;
    project.restart();
    project.recorder.begin_run(&project.lock, &project.settings, &mut |_| {}).unwrap();
    project.at = from;
    assert_eq!(project.turn("").changes, first);
    assert_eq!(project.sh("git rev-list --count HEAD"), "2");
}

#[test]
fn skipped_commits_raise_one_notice_and_are_made_up_for() {
    let cases = [
        ("git switch -q main", "git switch -q -", "not on the run's branch"),
        ("touch .git/index.lock", "rm .git/index.lock", "index is locked"),
        ("git rev-parse HEAD > .git/MERGE_HEAD", "rm .git/MERGE_HEAD", "merge is in progress"),
        ("mkdir .git/rebase-merge", "rmdir .git/rebase-merge", "rebase is in progress"),
    ];
    for (hinder, mend, words) in cases {
        let mut project = Project::running("put a; save");
        project.sh(hinder);
        project.resume();
        let notices = [project.turn("put b").notices, project.turn("put c").notices].concat();
        assert!(matches!(&notices[..], [notice] if notice.contains(words)), "{notices:?}");
        assert_eq!(project.sh("git rev-list --count --all"), "1");
        assert!(project.left_out()[0].starts_with("b: its commit was skipped."));
        project.sh(&format!("{mend}; put c mine"));
        project.resume();
        project.turn("put d");
        assert_eq!(project.lines("git log -2 --format= --name-only"), "d; b");
        assert_eq!(project.status(), "?? c");
    }
}

#[test]
fn a_restore_on_the_branch_is_a_commit_and_never_moves_it_back() {
    let mut project = Project::running("put a; save");
    let first = project.at.checkpoint.clone();
    project.turn("put a 2; put b");
    project.sh("put mine");
    assert!(project.restore(Some(&first)).commit.is_some());
    assert_eq!((project.committed(), project.status()), ("M a; D b".into(), String::new()));
    project.restore(None);
    assert_eq!((project.committed(), project.status()), ("M a; A b".into(), "?? mine".into()));
    assert_eq!(project.sh("git rev-list --count HEAD"), "4");
}

#[test]
fn a_restore_off_the_branch_is_left_uncommitted() {
    let mut project = Project::running("put a; save");
    let first = project.at.checkpoint.clone();
    project.turn("put a 2");
    project.sh("git switch -qc mine");
    let dot_git = project.dot_git();
    let restore = project.restore(Some(&first));
    assert_eq!((restore.commit, restore.warnings), (None, vec![]));
    assert_eq!((project.dot_git(), project.status()), (dot_git, " M a".into()));
}
