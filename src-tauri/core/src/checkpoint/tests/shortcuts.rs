//! Whatever makes a checkpoint quicker leaves it as exact as the plain way.

use super::*;

const MANY: &str = "for n in $(seq 1000); do echo $n > f$n; done; ln -s f1 link; chmod +x f2";

#[test]
fn many_files_go_into_one_pack_and_come_back_whole() {
    let mut project = Project::running(MANY);
    let counted = project.sh(&format!("git -C {} count-objects -v", project.objects()));
    assert!(counted.contains("in-pack: 1001\npacks: 1\n"), "{counted}");
    let (first, before) = (project.at.checkpoint.clone(), project.contents());
    project.turn("rm f* link");
    project.restore(Some(&first));
    assert_eq!(project.contents(), before);
}

#[test]
fn a_file_that_changes_while_many_are_packed_is_stored_all_the_same() {
    let mut project = Project::new(MANY);
    let (file, mut edits) = (project.root.join("f999"), 0);
    // The last of the files, and changed again and again until just before it is packed.
    let mut edit = |_: &str| {
        edits += 1;
        fs::write(&file, format!("edit {edits}\n")).unwrap();
    };
    project.recorder.begin_run(&project.lock, &project.settings, &mut edit).unwrap();
    assert!(project.recorder.objects.is_sound().unwrap());
    let (saved, before) = (project.checkpoint("Saved"), project.contents());
    project.sh("rm f999");
    project.restore(Some(&saved));
    assert_eq!((project.contents(), project.events("checkpoint.repaired").len()), (before, 0));
}

#[test]
fn an_index_that_is_lost_during_a_turn_loses_no_file() {
    let mut project = Project::running("put a; put b; save");
    let index = project.recorder.objects.index.display().to_string();
    let changes = project.turn(&format!("put a 2; rm {index}")).changes;
    assert_eq!((project.committed(), changes.stat.files), ("M a".into(), 1));
}

#[test]
fn a_turn_that_changes_nothing_leaves_no_lock_on_the_index() {
    let mut project = Project::running("put a; save");
    project.turn("");
    assert!(!project.recorder.objects.dir.join("index.lock").exists());
}

#[test]
fn an_edit_of_the_same_size_is_seen_just_after_a_large_checkout() {
    let mut project = Project::new(&format!("{MANY}; save"));
    project.recorder.share_bytes(&project.lock, &project.scratch.path().join("pool")).unwrap();
    project.resume();
    project.turn("echo 8 > f7");
    assert_eq!((project.committed(), project.status()), ("M f7".into(), String::new()));
}
