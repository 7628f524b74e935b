//! A object store that is damaged, or has grown.

use std::path::Path;

use super::Project;
use crate::checkpoint::history::History;
use crate::checkpoint::manifest::{CheckpointKind, Manifest};
use crate::checkpoint::prune::Bounds;
use crate::git::state::GitState;
use crate::model::{RunState, Unrecorded};
use crate::store::project::files::Notices;

#[test]
fn an_empty_object_of_a_file_that_is_still_there_is_stored_again() {
    let mut project = Project::running("put a; save");
    let first = project.at.checkpoint.clone();
    project.damage("a", ":");
    project.restart();
    project.resume();
    project.turn("put a 2");
    project.restore(Some(&first));
    assert_eq!(project.sh("cat a"), "a");
    assert_eq!(project.events("checkpoint.repaired").len(), 1);
}

#[test]
fn an_object_store_beyond_repair_is_set_aside_and_the_run_goes_on() {
    let damages = [
        "find . -path './objects/*' -type f -exec sh -c 'rm -f $0; : > $0' {} ';'",
        "find . -path './objects/*' -type f -exec sh -c 'rm -f $0; echo junk > $0' {} ';'",
        "echo junk > HEAD",
        "rm -rf objects",
        "cd ..; rm -rf checkpoints.git; echo junk > checkpoints.git",
    ];
    for damage in damages {
        let mut project = Project::running("put a; save; put mine");
        project.turn("put a 2");
        project.restart();
        let recorded = project.turn(&format!("put a 3; put b; cd {}; {damage}", project.objects()));
        assert!(
            recorded.changes.any() && Path::new(&(project.objects() + ".damaged")).exists(),
            "{damage}"
        );
        assert_eq!((project.committed(), project.status()), ("M a; A b".into(), "?? mine".into()));
        assert_eq!(project.events("checkpoint.damaged").len(), 1);
        assert_eq!(project.store.read::<Notices>().notices.len(), 1);
        let after = project.at.checkpoint.clone();
        project.turn("put a 4");
        // The branch still has the work from before the damage.
        assert_eq!(project.review().whole_run().unwrap().files.len(), 2);
        project.restore(Some(&after));
        assert_eq!(project.sh("cat a"), "3");
    }
}

#[test]
fn a_deleted_object_store_is_made_again() {
    let mut project = Project::running("put a; save");
    project.turn(&format!("put b; rm -rf {}", project.objects()));
    assert_eq!((project.committed(), project.history().checkpoints.len()), ("A b".into(), 1));
    assert_eq!(project.events("checkpoint.lost").len(), 1);
}

#[test]
fn a_fault_in_the_users_repository_is_not_blamed_on_the_object_store() {
    let mut project = Project::running("put a; save");
    project.sh("put a 2; echo junk > .git/index");
    let error = project.recorder.record_edits(&project.lock, &mut |_| {}).unwrap_err();
    assert!(error.message.contains("git ls-files"), "{error}");
    assert_eq!(
        (project.history().checkpoints.len(), project.events("checkpoint.damaged").len()),
        (1, 0)
    );
}

#[test]
fn what_killed_commands_left_is_cleared() {
    let mut project = Project::running("put a; save");
    let litter = "objects/pack/tmp_pack_x objects/tmp_objdir-x/y scratch-x/index";
    let in_store = format!("cd {}; ", project.objects());
    project.sh(&format!(
        "{in_store} for f in {litter}; do put $f; touch -t 200001010000 $f $(dirname $f); done"
    ));
    project.sh(&format!("{in_store} touch index.lock commit-index.lock; for ref in refs/checkpoints/*; do : > $ref; done"));
    project.resume();
    project.turn("put b");
    assert_eq!(project.sh(&format!("{in_store} find . -name 'tmp_*' -o -name 'scratch-*'")), "");
    assert_eq!(
        (project.committed(), project.review().whole_run().unwrap().files.len()),
        ("A b".into(), 1)
    );
}

#[test]
fn pruning_spares_the_first_the_labelled_the_undo_and_what_the_state_names() {
    let mut project = Project::running("put a 0; save");
    project.recorder.bounds = Bounds { checkpoints: 2, slack: 1, ..Bounds::default() };
    let first = project.at.checkpoint.clone();
    let named = project.turn("put a named").changes.to;
    let unrecorded = Unrecorded {
        from: named.clone(),
        author: String::new(),
        subject: String::new(),
        observes: false,
    };
    project
        .store
        .lock()
        .unwrap()
        .update(|state: &mut RunState| state.unrecorded = Some(unrecorded))
        .unwrap();
    project.turn("put a labelled");
    project.checkpoint("mine");
    project.turn("put a undone");
    project.restore(Some(&first));
    project.resume();
    let pruned = project.turn("put a pruned").changes.to;
    (0..6).for_each(|n| drop(project.turn(&format!("put a {n}"))));

    assert!(project.history().checkpoints.len() <= 7);
    assert!(!project.recorder.objects.has_tree(&pruned.tree).unwrap());
    for checkpoint in project.history().checkpoints {
        let from = checkpoint.from.clone().unwrap_or(checkpoint.snapshot());
        project.review().between(&from, Some(&checkpoint.snapshot())).unwrap();
    }
    for (name, bytes) in [
        (None, "undone"),
        (Some(&*first), "0"),
        (Some("mine"), "labelled"),
        (Some(&named.checkpoint), "named"),
    ] {
        project.restore(name);
        assert_eq!(project.sh("cat a"), bytes);
    }
}

#[test]
fn an_object_store_that_git_made_for_reftable_loses_no_checkpoint_to_pruning() {
    let mut project = Project::running("put a 0; save");
    let first = project.at.checkpoint.clone();
    project.turn("put a 1");
    project.sh(&format!(
        "cd {}; git config core.repositoryFormatVersion 1; git config extensions.refStorage reftable
        mkdir reftable; touch reftable/tables.list; rm -rf refs/heads; touch refs/heads
        echo 'ref: refs/heads/.invalid' > HEAD",
        project.objects()
    ));
    project.restart();
    project.resume();
    project.recorder.bounds = Bounds { checkpoints: 2, slack: 1, ..Bounds::default() };
    (2..7).for_each(|n| drop(project.turn(&format!("put a {n}"))));
    assert!(!project.events("checkpoint.pruned").is_empty());
    project.restore(Some(&first));
    assert_eq!(project.sh("cat a"), "0");
}

#[test]
fn the_safety_checkpoint_does_not_push_out_the_one_being_restored() {
    let mut project = Project::running("put a; save");
    project.recorder.bounds = Bounds { checkpoints: 1, slack: 3, ..Bounds::default() };
    let oldest = project.turn("put a 1").changes.to.checkpoint;
    (2..4).for_each(|n| drop(project.turn(&format!("put a {n}"))));
    project.restore(Some(&oldest));
    assert_eq!(project.sh("cat a"), "1");
}

#[test]
fn the_object_store_stays_within_its_bytes() {
    let mut project = Project::new("put a; save");
    project.settings.commit = false;
    project.recorder.bounds = Bounds { bytes: 400_000, ..Bounds::default() };
    project.resume();
    (0..12).for_each(|_| drop(project.turn("head -c 100000 /dev/urandom > noise")));
    assert!(project.recorder.objects.size().unwrap() < 700_000);
    assert!(project.recorder.objects.is_sound().unwrap());
    assert_eq!(project.review().whole_run().unwrap().files.len(), 1);
}

#[test]
fn an_earlier_runs_checkpoint_is_still_restored_by_its_id() {
    let mut project = Project::running("put a; save");
    let old = project.turn("put a old").changes.to.checkpoint;
    project.sh(&format!("cd {}/..; rm checkpoints.json git.json", project.objects()));
    project.recorder.bounds = Bounds { checkpoints: 1, slack: 0, ..Bounds::default() };
    project.resume();
    (0..3).for_each(|n| drop(project.turn(&format!("put a {n}"))));
    project.restore(Some(&old));
    assert_eq!(project.sh("cat a"), "old");
}

#[test]
fn the_first_formats_still_load() {
    fn sample<T: serde::de::DeserializeOwned>(name: &str) -> T {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/formats/v1");
        serde_json::from_slice(&std::fs::read(folder.join(name)).unwrap()).unwrap()
    }
    let history: History = sample("state/checkpoints.json");
    assert_eq!(history.checkpoints[1].kind, CheckpointKind::Work);
    assert!(history.restore.unwrap().kept.contains(b".env".as_slice()));
    let run: GitState = sample("state/git.json");
    assert_eq!(run.first, Some(history.checkpoints[0].snapshot()));
    assert!(run.own.contains(b"caf\xe9".as_slice()) && run.branch.unwrap().made);
    let manifest: Manifest = sample("checkpoint-message.json");
    assert!(manifest.skipped.reason(&b"vendor/x".as_slice().into()).is_some());
}
