//! Random trees and random edits: a restore and its undo are exact, and lose nothing.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use fastrand::Rng;

use super::{Contents, Project};
use crate::checkpoint::scan::FILE_BYTES;

/// Few names, so that files, folders and links keep taking each other's places.
const NAMES: [&str; 5] = ["a", "b", "c d", "x.log", ":(top)"];
const RULES: [&str; 6] = ["*.log", "!*.log", "a/", "/b", "c*", ".gitignore"];

fn random_path(rng: &mut Rng) -> PathBuf {
    (0..rng.usize(1..=3)).map(|_| NAMES[rng.usize(..NAMES.len())]).collect()
}

/// Clears `path`, and whatever is in the way of its folders.
fn make_room(root: &Path, path: &Path) -> PathBuf {
    let mut at = root.to_owned();
    for part in path {
        if at.is_symlink() || !at.is_dir() {
            let _ = fs::remove_file(&at);
            fs::create_dir(&at).unwrap();
        }
        at.push(part);
    }
    let _ = fs::remove_dir_all(&at).or_else(|_| fs::remove_file(&at));
    at
}

fn edit(rng: &mut Rng, root: &Path) {
    let path = random_path(rng);
    let bytes: Vec<u8> = (0..rng.usize(..9)).map(|_| b"ab\r\n\0\xff"[rng.usize(..6)]).collect();
    match rng.usize(..16) {
        0..=1 => drop(make_room(root, &path)),
        2..=3 => symlink(random_path(rng), make_room(root, &path)).unwrap(),
        4..=6 => {
            let rules: Vec<&str> = RULES.into_iter().filter(|_| rng.usize(..4) == 0).collect();
            let file = make_room(root, &path.with_file_name(".gitignore"));
            if !rules.is_empty() {
                fs::write(file, rules.join("\n")).unwrap();
            }
        }
        7 => fs::File::create(make_room(root, &path))
            .unwrap()
            .set_len(FILE_BYTES + rng.u64(1..99))
            .unwrap(),
        kind => {
            let file = make_room(root, &path);
            fs::write(&file, bytes).unwrap();
            let mode = if kind == 8 { 0o755 } else { 0o644 };
            fs::set_permissions(file, PermissionsExt::from_mode(mode)).unwrap();
        }
    }
}

/// The files on disk, split by git's own word into those that a checkpoint holds and the rest.
fn split(project: &Project) -> (Contents, Contents) {
    let listed = project.sh("git ls-files -z --cached --others --exclude-standard");
    let counts = |path: &Path| listed.split('\0').any(|name| Path::new(name) == path);
    project.contents().into_iter().partition(|(path, (kind, _))| counts(path) && *kind != "large")
}

fn holds(seed: u64) {
    let (mut rng, mut project) =
        (Rng::with_seed(seed), Project::new("git config core.autocrlf input"));
    (0..rng.usize(5..25)).for_each(|_| edit(&mut rng, &project.root));
    if rng.bool() {
        project.sh("git add -A -- ':(glob)**/b' 2>/dev/null || :");
    }
    let ((saved, unsaved), original) = (split(&project), project.contents());
    let id = project.checkpoint("");
    (0..rng.usize(1..15)).for_each(|_| edit(&mut rng, &project.root));
    let ((_, unheld), edited, dot_git) = (split(&project), project.contents(), project.dot_git());

    let restore = project.restore(Some(&id));
    let restored = project.contents();
    let is_kept = |path: &Path| restore.kept.iter().any(|kept| Path::new(&kept.path) == path);
    for (path, file) in &saved {
        let blocked = unheld.keys().chain(restored.keys().filter(|other| is_kept(other)));
        let blocked =
            blocked.into_iter().any(|other| other.starts_with(path) || path.starts_with(other));
        let exact = restored.get(path) == Some(file);
        assert!(exact || is_kept(path) && blocked, "seed {seed}: {path:?} is not back");
    }
    for path in restored.keys() {
        let explained = saved.contains_key(path) || unheld.contains_key(path) || is_kept(path);
        assert!(explained, "seed {seed}: {path:?} was left without a word");
    }
    // A rule can only protect again if it came back, which one in an ignored file cannot.
    let rules = |files: &Contents| {
        let mut rules = files.clone();
        rules.retain(|path, _| path.ends_with(".gitignore"));
        rules
    };
    let same_rules = rules(&restored) == rules(&original);
    for (path, file) in &edited {
        let skipped_then =
            unsaved.get(path).is_some_and(|(kind, _)| same_rules || *kind == "large");
        let protected = unheld.contains_key(path) || skipped_then;
        assert!(!protected || restored.get(path) == Some(file), "seed {seed}: {path:?} is lost");
    }
    if restore.safety.is_some() {
        project.restore(None);
    }
    assert_eq!(project.contents(), edited, "seed {seed}: the undo");
    assert_eq!(project.dot_git(), dot_git, "seed {seed}");
}

/// `AUTODEV_TEST_SEEDS=N` tries more.
#[test]
fn restore_and_undo_are_exact_and_lose_nothing() {
    let seeds = std::env::var("AUTODEV_TEST_SEEDS").map_or(30, |seeds| seeds.parse().unwrap());
    (0..seeds).for_each(holds);
}
