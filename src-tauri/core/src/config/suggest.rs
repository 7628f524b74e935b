//! Guessing a repository's checks, and what a fresh checkout needs, from its files. Nothing is run.

use std::path::Path;

use serde_json::Value;

use super::edited;
use crate::ecosystem::{self, Folder};

fn folder(root: &Path) -> Folder<'_> {
    Folder { root, read: |file| edited::read_limited(file, "").ok().flatten().unwrap_or_default() }
}

pub fn checks(root: &Path) -> Vec<String> {
    // A target that the project wrote itself knows more than any guess.
    if let Some(own) = own_target(&folder(root)) {
        return vec![own];
    }
    let mut checks =
        Vec::from_iter(ecosystem::ALL.iter().flat_map(|it| (it.checks)(&folder(root))));
    checks.dedup();
    checks
}

/// The commands that install what the lock files name.
pub fn setup(root: &Path) -> Vec<String> {
    ecosystem::ALL.iter().flat_map(|it| (it.setup)(&folder(root))).collect()
}

/// The commands that fill the build folder of a fresh checkout whose `setup` is `present`.
pub fn build(root: &Path, present: &[String]) -> Vec<String> {
    let repository = folder(root);
    let package: Value = serde_json::from_str(&repository.text("package.json")).unwrap_or_default();
    if package["scripts"]["build"].is_string() {
        let tool = ecosystem::node::tool(&repository, &package);
        // With a `setup`, installed packages are no longer copied.
        let mut commands = if present.is_empty() { setup(root) } else { Vec::new() };
        if present.is_empty() && commands.iter().all(|command| !command.starts_with(&tool)) {
            commands.push(format!("{tool} install"));
        }
        commands.push(format!("{tool} run build"));
        return commands;
    }
    if repository.has("build/CMakeCache.txt") {
        return vec!["cmake -S . -B build".into(), "cmake --build build".into()];
    }
    Vec::new()
}

/// The local files that the checks are likely to read. With a `setup`, packages are only copied
/// if they are named, so a virtualenv that no lock file describes is named too.
pub fn copy(root: &Path) -> Vec<String> {
    let (repository, setup) = (folder(root), setup(root));
    let unlocked = !setup.is_empty()
        && ["uv.lock", "poetry.lock", "Pipfile.lock"].iter().all(|it| !repository.has(it));
    let names = [".env", ".env.local", ".env.test"]
        .into_iter()
        .chain([".venv", "venv"].into_iter().filter(|_| unlocked));
    names.filter(|name| repository.has(name)).map(str::to_owned).collect()
}

fn own_target(folder: &Folder) -> Option<String> {
    let runners = [("make", ["Makefile", "makefile"]), ("just", ["justfile", "Justfile"])];
    runners.iter().find_map(|(runner, files)| {
        let text = files.map(|file| folder.text(file)).join("\n");
        let defines = |target: &&str| {
            let mut rules = text.lines().filter_map(|line| line.strip_prefix(*target));
            rules.any(|rest| {
                rest.trim_start().strip_prefix(':').is_some_and(|rest| !rest.starts_with('='))
            })
        };
        ["test", "check"].into_iter().find(defines).map(|target| format!("{runner} {target}"))
    })
}
