//! Landing the run's branch, from the project or from a worktree.

use std::time::Duration;

use super::Project;
use crate::checkpoint::Recorder;
use crate::checkpoint::summary::summary;
use crate::git::land::{Landed, Order, land};
use crate::git::worktree;
use crate::model::{Clearance, ErrorKind, Result};
use crate::store::Store;

/// Moves `main` on behind the run's back.
fn on_main(script: &str) -> String {
    format!("git switch -q main; {script}; git commit -qam 'On main'; git switch -q -")
}

fn night() -> Project {
    let mut project = Project::running("put a; put b; put mine; save; put .autodev/goal.md");
    project.turn("put a 2");
    project.turn("put c");
    project
}

impl Project {
    fn land(&self, squash: Option<&str>) -> Result<Landed> {
        let order = Order {
            body: None,
            clearance: &Clearance::Unproved,
            subject: squash.unwrap_or("The run"),
            squash: squash.is_some(),
            verify: &|_, _| Ok(Vec::new()),
        };
        land(&self.store, &self.lock, &order)
    }

    /// The message of a landing that fails, which must leave everything as it was.
    #[track_caller]
    fn refusal(&self, squash: Option<&str>) -> String {
        let state = || {
            (
                self.contents(),
                self.status(),
                self.branch(),
                self.sh("git show-ref; ls .git/*_MSG .git/MERGE_* 2>/dev/null || :"),
            )
        };
        let before = state();
        let error = self.land(squash).unwrap_err();
        assert_eq!(state(), before, "{error}");
        error.message
    }
}

#[test]
fn a_fast_forward_keeps_uncommitted_work() {
    let project = night();
    project.sh("put mine 2; put staged; git add staged");
    assert!(summary(&project.store).can_land);
    assert_eq!(project.land(None).unwrap().commits, 2);
    assert_eq!(
        project.lines("git branch --show-current; git log --format=%s"),
        "main; Do a step; Do a step; Save"
    );
    assert_eq!(project.status(), " M mine;A  staged;?? .autodev/goal.md");
    assert!(summary(&project.store).landed);
    assert!(project.refusal(None).contains("already in main"));
}

#[test]
fn a_merge_and_a_squash_run_the_users_hooks() {
    for (squash, subject, parents) in
        [(None, "Merge branch 'autodev/", 2), (Some("The night"), "The night", 1)]
    {
        let project = night();
        project.sh(&on_main("put b 2"));
        project.sh("hook commit-msg 'echo Hooked >> $1'");
        project.land(squash).unwrap();
        let message = project.sh("git log -1 --format=%B main");
        assert!(message.starts_with(subject) && message.ends_with("Hooked"), "{message}");
        assert_eq!(project.sh("git log -1 --format=%p").split(' ').count(), parents);
        assert_eq!(project.lines("cat a b c"), "2; 2; c");
        assert!(summary(&project.store).landed);
    }
}

#[test]
fn what_stops_a_landing_changes_nothing() {
    let cases = [
        (on_main("put a 3"), "conflicts with main in a"),
        (on_main("put b 2") + "; put staged; git add staged", "staged changes in staged"),
        (on_main("put b 2") + "; put mine 2; hook commit-msg 'echo Not so >&2; exit 1'", "Not so"),
        (
            on_main("put b 2") + "; git config commit.gpgSign true; git config gpg.program false",
            "sign",
        ),
        (on_main("put key; git add key") + "; put .git/info/exclude key; put key secret", "key"),
        ("put a mine".into(), "overwritten"),
        ("touch .git/index.lock".into(), "index is locked"),
        ("git branch -qD main".into(), "is gone"),
    ];
    for (script, words) in cases {
        let project = night();
        project.sh(&script);
        for squash in [None, Some("The night")] {
            let message = project.refusal(squash);
            assert!(message.contains(words), "{message}");
        }
    }
}

#[test]
fn a_run_with_nothing_to_land_says_why() {
    assert!(Project::new("put a; save").refusal(None).contains("No run"));
    assert!(Project::running("put a; save").refusal(None).contains("has no commits"));
    let mut detached = Project::running("put a; save; git switch -q --detach");
    detached.turn("put b");
    assert!(detached.refusal(None).contains("detached"));
}

#[test]
fn a_base_with_no_commit() {
    for (squash, commits) in [(None, "2"), (Some("All"), "1")] {
        let mut project = Project::running("");
        project.turn("put a");
        project.turn("put b");
        project.land(squash).unwrap();
        assert_eq!(project.sh("git rev-list --count main"), commits);
        assert_eq!((project.branch(), project.status()), ("main".into(), String::new()));
    }
}

#[test]
fn a_run_that_goes_on_after_landing_gets_a_new_branch() {
    for by_hand in [false, true] {
        let mut project = night();
        let old = project.branch();
        match by_hand {
            true => drop(project.sh("git switch -q main; git merge -q -")),
            false => drop(project.land(Some("The night")).unwrap()),
        }
        project.resume();
        assert!(project.turn("put d").notices.is_empty());
        assert_eq!(project.branch(), old + "-2");
        assert_eq!(project.land(None).unwrap().commits, 1);
    }
}

#[test]
fn a_worktrees_run_lands_in_the_checkout_that_it_came_from() {
    let mut project = Project::new("put a; save; put mine");
    let (root, _) = worktree::add(&project.store, "night").unwrap();
    let (home, store) =
        (project.root.clone(), Store::at(root.clone(), project.store.machine().clone()));
    project.lock = store.lock_tree(Duration::ZERO).unwrap();
    project.recorder = Recorder::open(&store, &project.lock).unwrap();
    (project.root, project.store) = (root, store);
    project.resume();
    project.turn("put b");
    assert_eq!(super::sh(&home, "git branch --show-current; ls"), "main\na\nmine");
    assert_eq!(project.land(None).unwrap().folder, home.display().to_string());
    assert_eq!(super::sh(&home, "git status --porcelain; ls"), "?? mine\na\nb\nmine");
}

#[test]
fn a_worktree_needs_a_plain_name_a_commit_and_a_free_folder() {
    let project = Project::new("put a; mkdir ../repo-taken");
    let kind = |name| worktree::add(&project.store, name).unwrap_err().kind;
    assert_eq!(kind("night"), ErrorKind::Refused);
    project.sh("save");
    assert_eq!(kind("taken"), ErrorKind::Refused);
    assert_eq!(["", "../up", "-f", "a b", "a.lock"].map(kind), [ErrorKind::Invalid; 5]);
}
