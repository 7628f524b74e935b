//! Finding the project, and naming its state folder.

use std::os::unix::fs::{PermissionsExt, symlink};

use super::*;
use crate::support::finish;

fn state_dir_from(sandbox: &Sandbox, folder: &Path) -> Value {
    sandbox.json(&["-C", folder.to_str().unwrap(), "status"])["stateDir"].clone()
}

#[test]
fn the_state_folder_is_the_name_and_a_hash_of_the_path() {
    let sandbox = project();
    let hash = finish(sandbox.command("sha1sum"), sandbox.project.to_str().unwrap().as_bytes());
    let expected = sandbox.home.join(format!(".autodev/project-{}", &hash.stdout[..8]));
    assert_eq!(sandbox.state_dir(), expected);
}

#[test]
fn every_way_to_name_a_project_finds_the_same_state() {
    let sandbox = project();
    sandbox.write("src/deep/file", "");
    symlink(&sandbox.project, sandbox.scratch.join("link")).unwrap();
    let own = sandbox.status()["stateDir"].clone();
    for way in ["src/deep", "./", "src/../", "../scratch/link", "../scratch/link/src/"] {
        assert_eq!(state_dir_from(&sandbox, Path::new(way)), own, "{way}");
    }
}

#[test]
fn the_nearest_autodev_folder_wins_up_to_the_git_root() {
    let sandbox = project();
    sandbox.write("packages/web/.autodev/goal.md", "");
    sandbox.write("packages/web/src/file", "");
    sandbox.write("vendor/tool/.git", "gitdir: elsewhere");
    sandbox.write("vendor/tool/src/file", "");
    for (folder, name) in [("packages/web/src", "/web-"), ("vendor/tool/src", "/tool-")] {
        let found = state_dir_from(&sandbox, Path::new(folder));
        assert!(found.as_str().unwrap().contains(name), "{found}");
    }
}

#[test]
fn home_and_the_root_are_refused() {
    let sandbox = project();
    fs::create_dir_all(sandbox.home.join(".autodev")).unwrap();
    for folder in [sandbox.home.to_str().unwrap(), "/"] {
        assert!(sandbox.fails(&["-C", folder, "status"]).contains("too wide"));
    }
    fs::create_dir(sandbox.home.join("notes")).unwrap();
    let below = state_dir_from(&sandbox, &sandbox.home.join("notes"));
    assert!(below.as_str().unwrap().contains("/notes-"), "~/.autodev marks no project");
    assert!(sandbox.fails(&["-C", "nowhere", "status"]).contains("There is no folder"));
}

#[test]
fn only_0_and_false_turn_the_split_off() {
    let mut sandbox = project();
    for (value, split) in [("0", false), ("false", false), ("1", true), ("", true), ("no", true)] {
        sandbox.env.insert("AUTODEV_SPLIT_STATE".into(), value.into());
        assert_eq!(sandbox.state_dir() != sandbox.project.join(".autodev"), split, "{value}");
    }
}

#[test]
fn reading_creates_nothing() {
    let sandbox = project();
    for command in ["status", "thread", "logs", "workspaces"] {
        sandbox.ok(&[command]);
    }
    assert!(!sandbox.home.join(".autodev").exists());
    assert_eq!(names(&sandbox.project), [".autodev/config.json"]);
}

#[test]
fn the_machine_folder_is_private_whoever_made_it() {
    let mut sandbox = project();
    let mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
    sandbox.ok(&["send", "Hello"]);
    assert_eq!(mode(&sandbox.home.join(".autodev")), 0o700);

    let chosen = sandbox.scratch.join("chosen");
    fs::create_dir(&chosen).unwrap();
    fs::set_permissions(&chosen, PermissionsExt::from_mode(0o755)).unwrap();
    sandbox.env.insert("AUTODEV_HOME".into(), chosen.display().to_string());
    sandbox.ok(&["send", "Hello"]);
    assert_eq!(mode(&chosen), 0o700);
    assert!(sandbox.state_dir().starts_with(&chosen));
}
