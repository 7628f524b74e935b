//! Each case compares bytes after a restore and after its undo, and checks that `.git` is as it was.

use std::time::Duration;

use super::{Contents, Project};
use crate::checkpoint::restore::Restore;
use crate::model::{ErrorKind, Request};
use crate::store::project::files::Inbox;
use crate::sys::{clock, files};

/// Checkpoints, runs `edit`, and restores. What is at or below `stays` must be as `edit` left it,
/// and all else as the checkpoint found it.
#[track_caller]
fn check_in(mut project: Project, edit: &str, stays: &[&str]) -> Restore {
    let (original, dot_git) = (project.contents(), project.dot_git());
    let id = project.checkpoint("before");
    assert_eq!((project.contents(), project.dot_git()), (original.clone(), dot_git));
    project.sh(edit);
    let (edited, dot_git) = (project.contents(), project.dot_git());
    let part = |contents: &Contents, staying: bool| {
        let mut part = contents.clone();
        part.retain(|path, _| stays.iter().any(|stay| path.starts_with(stay)) == staying);
        part
    };
    let expected: Contents =
        part(&original, false).into_iter().chain(part(&edited, true)).collect();
    assert_ne!(expected, edited, "the case has something to restore");

    let restore = project.restore(Some(&id));
    assert_eq!(project.contents(), expected, "after the restore");
    project.restore(None);
    assert_eq!(project.contents(), edited, "after its undo");
    assert_eq!(project.dot_git(), dot_git);
    restore
}

#[track_caller]
fn check(setup: &str, edit: &str, stays: &[&str]) -> Restore {
    check_in(Project::new(setup), edit, stays)
}

fn kept(restore: &Restore) -> Vec<String> {
    restore.kept.iter().map(|file| format!("{}: {}", file.path, file.reason)).collect()
}

#[test]
fn edits_additions_deletions_modes_and_links() {
    let restore = check(
        "put a; put d/b; put run; put tool; chmod +x tool; ln -s a link; ln -s nowhere loose; save",
        "put a 2; rm -r d; put new/deep/c; chmod +x run; chmod -x tool; ln -sf run link; rm loose",
        &[],
    );
    assert_eq!(restore.written, ["a", "d/b", "link", "loose", "run", "tool"]);
    assert_eq!(restore.deleted, ["new/deep/c"]);
}

#[test]
fn an_edit_of_the_same_size_in_the_same_second() {
    check("put a 1; save", "put a 2", &[]);
}

#[test]
fn emptied_folders_go_and_a_private_file_stays_private() {
    let mut project = Project::new("put secret; chmod 600 secret; mkdir empty");
    let id = project.checkpoint("");
    project.sh("put secret 2; put new/deep/file");
    project.restore(Some(&id));
    assert_eq!(project.lines("ls; find secret -perm 600"), "empty; secret; secret");
}

#[test]
fn staged_work_and_a_stash() {
    let setup =
        "put a; put b; save; put b stashed; git stash -q; put a staged; git add a; put a more";
    check(setup, "put a agent; put c; git add c", &[]);
}

#[test]
fn an_unborn_head() {
    check("put a", "put a 2; put b", &[]);
}

#[test]
fn an_empty_project() {
    check("", "put a", &[]);
}

#[test]
fn autodev_is_left_alone_whether_tracked_ignored_or_neither() {
    for setup in ["save", "put .gitignore .autodev; save", ""] {
        let setup = format!("put a; put .autodev/goal.md; put sub/.autodev/goal.md; {setup}");
        let edit = "put a 2; put .autodev/goal.md 2; put .autodev/memory.md; rm -r sub";
        check(&setup, edit, &[".autodev", "sub"]);
    }
}

#[test]
fn instructions_for_agents_are_never_touched() {
    let edit = "put a 2; put CLAUDE.md 2; put AGENTS.md; rm sub/AGENTS.md";
    let stays = ["CLAUDE.md", "AGENTS.md", "sub"];
    let restore = check("put a; put CLAUDE.md; put sub/AGENTS.md; save", edit, &stays);
    assert_eq!(restore.kept.len(), 3);
}

#[test]
fn ignored_files() {
    let setup = "put .gitignore '*.log'; put a; put old.log; put gone.log; save";
    let edit = "put a 2; put old.log 2; put new/x.log; put new/y; rm gone.log";
    check(setup, edit, &["old.log", "gone.log", "new/x.log"]);
}

#[test]
fn an_ignore_rule_that_was_removed_protects_again() {
    for edit in [": > .gitignore", "rm .gitignore", "rm .gitignore; save"] {
        let restore = check("put .gitignore .env; put .env; put a; save", edit, &[".env"]);
        assert_eq!(kept(&restore), [".env: ignored by git"]);
    }
}

#[test]
fn a_file_stays_whose_ignore_rule_no_restore_can_bring_back() {
    let setup = "put d/moved; save; put .git/info/exclude .env; put .env; put venv/.gitignore '*'; put venv/lib";
    let project = Project::new(setup);
    let newest = project.root.join("venv/lib").metadata().unwrap();
    let aged = || files::untouched_since(&newest, clock::now()).then_some(());
    clock::poll(Duration::from_secs(60), aged).unwrap();
    let restore = check_in(project, "rm .git/info/exclude venv/.gitignore; mv d e", &["venv"]);
    assert_eq!(kept(&restore)[0], ".env: older than the checkpoint, which did not hold it");
}

#[test]
fn an_ignore_rule_that_was_added() {
    let edit = "put .gitignore '*.txt'; put notes.txt 2; put fresh.txt; rm lost.txt";
    let restore =
        check("put a; save; put notes.txt; put lost.txt", edit, &["notes.txt", "fresh.txt"]);
    assert_eq!(kept(&restore), ["notes.txt: ignored by git now, so it could not be saved first"]);
}

#[test]
fn nested_ignore_rules() {
    let setup = "put .gitignore vendor/; put app/.gitignore key; put app/key; \
                 put vendor/.gitignore cache; put vendor/cache; put vendor/lib; save";
    let edit = "rm .gitignore app/.gitignore; put new/.gitignore out; put new/out; put new/in";
    check(setup, edit, &["new/out"]);
}

#[test]
fn a_new_ignore_file_that_uncovers_a_secret() {
    check("put .gitignore '*.pem'; put sub/k.pem; save", "put sub/.gitignore '!*.pem'", &[]);
}

#[test]
fn tracked_but_ignored() {
    let setup = "put .gitignore '*.gen'; put a.gen; put b.gen; git add -f a.gen b.gen; save";
    check(setup, "put a.gen 2; rm b.gen; put c.gen; git add -f c.gen", &["c.gen"]);
}

#[test]
fn a_file_that_the_restore_itself_makes_ignored_is_still_undone() {
    let setup = "put .gitignore a.gen; put a.gen; git add -f a.gen; save";
    check(setup, "rm .gitignore; git rm -q --cached a.gen; put a.gen 2", &[]);
}

#[test]
fn info_exclude() {
    let setup = "put .git/info/exclude 'local*'; put a; put local; save";
    check(setup, "put a 2; put local 2; put local2", &["local", "local2"]);
}

#[test]
fn assume_unchanged_and_skip_worktree() {
    let setup = "put a; put b; save; git update-index --assume-unchanged a; \
                 git update-index --skip-worktree b; put a mine; put b mine";
    check(setup, "put a agent; put b agent", &[]);
}

#[test]
fn a_file_and_a_folder_swapped() {
    check("put a; put d/x; put d/e/y; save", "rm -r a d; put a/b/c; mkdir a/empty; put d", &[]);
}

#[test]
fn a_folder_with_ignored_files_does_not_turn_back_into_a_file() {
    let setup = "put .gitignore '*.db'; put a; put data; save";
    let restore = check(setup, "put a 2; rm data; put data/deep/live.db", &["data"]);
    assert_eq!(kept(&restore), ["data: now a folder, with files in it that are kept"]);
}

#[test]
fn an_ignored_file_does_not_turn_back_into_a_folder() {
    let edit = "rm -r out; put out; put .git/info/exclude out; put a 2";
    let restore = check("put a; save; put out/x", edit, &["out"]);
    assert_eq!(kept(&restore), ["out/x: out is in the way, and is kept"]);
}

#[test]
fn a_folder_turned_link_is_never_written_through() {
    let setup = "put d/x; put elsewhere/x theirs; put .gitignore elsewhere; save";
    check(setup, "rm -r d; ln -s elsewhere d", &[]);
    check(
        &format!("{setup}; put a"),
        "rm -r d a; ln -s elsewhere d; put .git/info/exclude d",
        &["d"],
    );
}

#[test]
fn a_nested_repository_with_no_commit() {
    let setup = "put a; save; git init -q --template= old; put old/x";
    let edit = "put a 2; put old/x 2; git init -q --template= new; put new/y";
    let restore = check(setup, edit, &["old", "new"]);
    assert_eq!(kept(&restore)[0], "new: a repository of its own, so no checkpoint holds it");
}

#[test]
fn a_folder_that_became_a_repository_and_one_that_stopped_being_one() {
    let setup = "put a; put lib/x; save; git init -q --template= old; put old/x";
    check(
        setup,
        "put a 2; git init -q --template= lib; put lib/x 2; rm -rf old/.git",
        &["lib", "old"],
    );
}

#[test]
fn a_submodule() {
    let setup = "git init -q ../lib; (cd ../lib; put x; save); put a; \
                 git -c protocol.file.allow=always submodule -q add ../lib lib; save";
    check(setup, "put a 2; put lib/x 2; put lib/y", &["lib"]);
}

#[test]
fn a_file_that_grows_past_the_cap() {
    let restore = check("put a; put data; save", "put a 2; big data; big new", &["data", "new"]);
    assert_eq!(kept(&restore)[0], "data: larger than 10 MiB, so no checkpoint holds it");
}

#[test]
fn a_file_that_shrinks_below_the_cap() {
    let restore = check("put a; big data", "put a 2; put data", &["data"]);
    assert_eq!(kept(&restore), ["data: not in the checkpoint: it was larger than 10 MiB"]);
}

#[test]
fn a_file_turned_pipe() {
    check("put a; put p; save", "put a 2; rm p; mkfifo p", &["p"]);
}

#[test]
fn autocrlf_with_mixed_endings() {
    let setup = r"git config core.autocrlf true; put .gitattributes '* text=auto eol=crlf ident';
                  printf 'a\r\nb\nc\r$Id: x $' > mixed; printf 'a\n' > unix; save";
    check(setup, r"printf 'x\n\r\n' > mixed; printf 'y\r\n' > unix", &[]);
}

#[test]
fn a_lossy_filter() {
    let setup = "git config filter.lossy.clean 'head -c 2'; git config filter.lossy.smudge 'tr a-z A-Z'; \
                 put .gitattributes '*.nb filter=lossy'; put a.nb 'cells and output'; save";
    check(setup, "put a.nb 'cells and other output'", &[]);
}

#[test]
fn failing_hooks_and_signing() {
    let setup = "put a; save; git config commit.gpgSign true; git config gpg.program false; \
                 for name in pre-commit post-checkout post-index-change reference-transaction fsmon; do \
                 hook $name 'touch fired; exit 1'; done; git config core.fsmonitor .git/hooks/fsmon";
    check(setup, "put a 2", &[]);
}

#[test]
fn a_stale_index_lock() {
    check(
        "put a; save; touch .git/index.lock",
        "put a 2; cd ../home/*/checkpoints.git; touch index.lock",
        &[],
    );
}

#[test]
fn a_corrupt_private_index() {
    check("put a; save", "put a 2; cd ../home/*/checkpoints.git; echo junk > index", &[]);
}

#[test]
fn the_users_garbage_collection() {
    let edit = "git checkout -q --orphan other; git branch -qD main; rm a b; put c; save; \
                git reflog expire --expire=now --all; git gc -q --prune=now";
    check("put a; save; put b", edit, &[]);
}

#[test]
fn a_merge_in_conflict() {
    let setup = "put a; save; git switch -qc other; put a theirs; save; git switch -q main; \
                 put a ours; save; git merge other >/dev/null || :";
    check(setup, "put a resolved", &[]);
}

#[test]
fn awkward_names() {
    let each = |action: &str| {
        let invalid = if cfg!(target_os = "linux") { r#""$(printf 'caf\351')""# } else { "" };
        format!(
            r#"for n in 'a b' "$(printf 'x\ny')" -rf '*' ':(top)' ':!a' '"q"' 'b\c' é {invalid}; do {action}; done"#
        )
    };
    let setup = each(r#"put "$n"; put "d/$n""#) + "; put .gitignore keep; put keep; save";
    check(&setup, &(each(r#"put "$n" 2; rm "d/$n"; put "$n.d/$n""#) + "; rm .gitignore"), &[]);
    check("put a", &each(r#"put "$n""#), &[]);
}

#[test]
fn a_sparse_checkout() {
    check(
        "put in/a; put out/b; save; git sparse-checkout set --sparse-index in",
        "put in/a 2; put in/c",
        &[],
    );
}

#[test]
fn a_linked_worktree() {
    let project = Project::at(
        "linked",
        "put a; put .gitignore .env; save; git worktree add -q ../linked; put ../linked/.env",
    );
    check_in(project, "put a 2; put b; rm .gitignore", &[]);
}

#[test]
fn a_subfolder_of_a_monorepo() {
    let setup = "put .gitignore '*.log'; put other/x; put apps/web/a; put apps/web/.gitignore .env; \
                 put apps/web/.env; put apps/web/x.log; save";
    let project = Project::at("repo/apps/web", setup);
    let restore = check_in(project, "put a 2; put ../../other/x 2; put .gitignore '!*.log'", &[]);
    assert_eq!(restore.written, [".gitignore", "a"]);
    assert_eq!(kept(&restore), [".env: ignored by git", "x.log: ignored by git"]);
}

#[test]
fn many_files_go_into_one_pack_and_show_progress() {
    let mut project = Project::new("for n in $(seq 1100); do echo $n > file-$n; done");
    let mut told = Vec::new();
    project.recorder.checkpoint(&project.lock, "", &mut |line| told.push(line.to_owned())).unwrap();
    assert_eq!(told[0], "Checkpointing 1100 files (1 MiB): 0%");
    assert_eq!(
        project.sh(&format!("ls {}/objects/pack/*.pack | wc -l", project.objects())).trim(),
        "1"
    );
    check_in(project, "rm file-1*", &[]);
}

#[test]
fn a_second_undo_restores_again_and_an_idle_restore_keeps_the_undo() {
    let mut project = Project::new("put a 1");
    project.checkpoint("one");
    project.sh("put a 2");
    project.restore(Some("one"));
    assert_eq!(project.restore(Some("one")).safety, None);
    for expected in ["2", "1", "2"] {
        project.restore(None);
        assert_eq!(project.sh("cat a"), expected);
    }
}

#[test]
fn the_team_is_told() {
    let mut project = Project::new("put a 1");
    let id = project.checkpoint("");
    project.sh("put a 2");
    project.restore(Some(&id[..5]));
    let inbox = project.store.read::<Inbox>().operations;
    assert!(matches!(&inbox[0].request, Request::Restored { text } if text.contains(&id)));
    assert_eq!((inbox.len(), project.events("restore.done").len()), (1, 1));
}

#[test]
fn an_unknown_checkpoint_changes_nothing() {
    let mut project = Project::new("put a");
    project.checkpoint("");
    for name in [Some("0123abcd"), Some("../../HEAD"), Some("--help"), Some(""), None] {
        let error = project.recorder.restore(&project.lock, name, None, &mut |_| {}).unwrap_err();
        assert_eq!(error.kind, ErrorKind::NotFound, "{name:?}: {error}");
    }
    assert_eq!(project.history().checkpoints.len(), 1);
}

#[test]
fn a_failed_safety_checkpoint_blocks_the_restore() {
    let mut project = Project::new("put a 1; save");
    let id = project.checkpoint("");
    project.sh("put a 'days of work'; echo junk > .git/index");
    let error = project.recorder.restore(&project.lock, Some(&id), None, &mut |_| {}).unwrap_err();
    assert!(error.message.starts_with("Nothing was restored. No checkpoint was taken."), "{error}");
    assert_eq!(project.sh("cat a"), "days of work");
    assert_eq!(project.events("checkpoint.failed").len(), 1);
}

#[test]
fn a_safety_checkpoint_that_cannot_be_read_back_blocks_the_restore() {
    let mut project = Project::new("put a 1");
    let id = project.checkpoint("");
    project.sh("put a 'days of work'");
    project.checkpoint("");
    project.damage("a", "echo junk");
    assert!(project.recorder.restore(&project.lock, Some(&id), None, &mut |_| {}).is_err());
    assert_eq!(project.sh("cat a"), "days of work");
}

#[test]
fn a_restore_does_only_what_its_preview_showed() {
    let mut project = Project::running("put a; git add -A; git commit -qm a");
    let id = project.checkpoint("before");
    project.turn("put b");
    let preview = |project: &Project, name| {
        let review = project.review();
        review.preview(&review.aim(name).unwrap()).unwrap()
    };
    let apply = |project: &mut Project, name, shown| {
        project.recorder.restore(&project.lock, name, Some(&shown), &mut |_| {})
    };
    let stale = preview(&project, Some(&id)).shown();
    project.sh("put mine");
    let before = project.contents();
    let refusal = apply(&mut project, Some(&id), stale).unwrap_err();
    assert_eq!((refusal.kind, project.contents()), (crate::ErrorKind::Conflict, before));
    project.restore(Some(&id));

    assert_eq!(preview(&project, None).edited, [""; 0]);
    project.sh("put b 'by hand'");
    let undo = preview(&project, None);
    assert_eq!(undo.edited, ["b"]);
    apply(&mut project, None, undo.shown()).unwrap();
    apply(&mut project, None, undo.shown()).expect_err("the same click again is no redo");
    let redoing = |project: &Project| project.history().restore.unwrap().redoing;
    assert!(!redoing(&project));
    for expected in [true, false] {
        project.restore(None);
        assert_eq!(redoing(&project), expected);
    }
}
