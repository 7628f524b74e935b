//! The files through which test runners report, and the variables that make them load those.
//!
//! A hook acts only where `AUTODEV_RESULTS` names a folder, and takes that variable away while its
//! runner runs, so that a runner which a test starts reports nothing. It writes a JSON line for
//! each test, `[outcome, id, file]`, and then `end`. `only.json` there names the tests to run.
//! `AUTODEV_RESULTS_MODE` may hold `lenient` (exit 0 though tests fail, and leave the file
//! `went-on`), `first` (stop at the first failure) and `quick` (linters do nothing).

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, io};

use crate::model::Result;
use crate::store::{Machine, fingerprint};
use crate::sys::{disk, process};

pub const PYTEST_REPORT: &str = "pytest.xml";

const SHIM: &str = include_str!("hooks/shim.sh");
const NOTHING: &str = "#!/bin/sh\n";
const FILES: [(&str, &str); 17] = [
    ("python/sitecustomize.py", include_str!("hooks/sitecustomize.py")),
    ("python/_autodev_results.py", include_str!("hooks/results.py")),
    ("node/results.cjs", include_str!("hooks/results.cjs")),
    (
        "node/vitest.mjs",
        "export default class { onInit(vitest) { Object.assign(this, globalThis[Symbol.for('autodev.vitest')](vitest)); } }\n",
    ),
    ("for-cargo/cargo", SHIM),
    ("for-go/go", SHIM),
    ("for-node/node", SHIM),
    ("for-python/python", SHIM),
    ("for-python/python3", SHIM),
    ("quick/black", NOTHING),
    ("quick/flake8", NOTHING),
    ("quick/golangci-lint", NOTHING),
    ("quick/mypy", NOTHING),
    ("quick/pylint", NOTHING),
    ("quick/pyright", NOTHING),
    ("quick/ruff", NOTHING),
    ("quick/shellcheck", NOTHING),
];

/// Gives their folder. It stays the same, since builds start over when `PATH` changes.
pub fn install(machine: &Machine) -> Result<PathBuf> {
    let all = machine.file("test-hooks");
    let folder = all.join(&fingerprint(format!("{FILES:?}").as_bytes())[..8]);
    if folder.is_dir() {
        return Ok(folder);
    }
    fs_err::create_dir_all(&all)?;
    let draft = tempfile::tempdir_in(&all)?;
    for (name, text) in FILES {
        let file = draft.path().join(name);
        file.parent().map(fs_err::create_dir_all).transpose()?;
        fs_err::write(&file, text)?;
        #[cfg(unix)]
        fs_err::set_permissions(&file, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    }
    match fs_err::rename(draft.path(), &folder) {
        // Another lane may have been first.
        Err(cause) if !folder.is_dir() => Err(cause.into()),
        _ => Ok(folder),
    }
}

/// What the user has set in each variable stays.
pub fn attach(
    command: &mut Command,
    hooks: &Path,
    inbox: &Path,
    project: &Path,
    line: &str,
    is_quick: bool,
) -> Result<()> {
    let behind = |command: &mut Command, name: &str, more: String| {
        let mut all = value_of(command, name);
        all.push(if all.is_empty() { more } else { format!(" {more}") });
        command.env(name, all);
    };
    let quoted = |path: PathBuf| serde_json::json!(path.to_string_lossy()).to_string();

    // A command that sets one of these variables itself would drop the hook.
    let scripts = ["package.json", "Makefile"]
        .map(|name| disk::read_text(&project.join(name)).ok().flatten());
    let sets =
        |name: &str| line.contains(name) || scripts.iter().flatten().any(|it| it.contains(name));
    let shims = [
        ("for-cargo", &["cargo"][..], true),
        ("for-go", &["go"], true),
        ("for-node", &["node"], sets("NODE_OPTIONS=")),
        ("for-python", &["python", "python3"], sets("PYTHONPATH=")),
    ];
    // Each goes just before what it stands in for, so that the order of the rest is the user's.
    let mut path = Vec::from_iter(env::split_paths(&value_of(command, "PATH")));
    for (folder, programs, is_wanted) in shims {
        let has_one =
            |it: &PathBuf| programs.iter().any(|name| project.join(it).join(name).is_file());
        if let (Some(at), true) = (path.iter().position(has_one), is_wanted && cfg!(unix)) {
            path.insert(at, hooks.join(folder));
        }
    }
    path.splice(..0, is_quick.then(|| hooks.join("quick")));
    command.env("PATH", env::join_paths(path).map_err(io::Error::other)?);

    let mut modules = Vec::from_iter(env::split_paths(&value_of(command, "PYTHONPATH")));
    modules.retain(|it| !it.as_os_str().is_empty());
    let own = modules.iter().position(|it| project.join(it).join("sitecustomize.py").exists());
    modules.insert(own.unwrap_or(modules.len()), hooks.join("python"));
    command.env("PYTHONPATH", env::join_paths(modules).map_err(io::Error::other)?);
    let preload = format!("--require={}", quoted(hooks.join("node/results.cjs")));
    behind(command, "NODE_OPTIONS", preload.clone());
    // The hook takes this out again. It is for a pytest that was started without the hook.
    let report = format!("--junitxml={}", quoted(inbox.join(PYTEST_REPORT)));
    if !value_of(command, "PYTEST_ADDOPTS").to_string_lossy().contains("junit") {
        behind(command, "PYTEST_ADDOPTS", report.clone());
    }
    command.env("AUTODEV_RESULTS_PRELOAD", preload).env("AUTODEV_RESULTS_JUNIT", report);
    command.env("AUTODEV_RESULTS_BIN", process::autodev()?);
    Ok(())
}

fn value_of(command: &Command, name: &str) -> OsString {
    match command.get_envs().find(|(it, _)| *it == name) {
        Some((_, value)) => value.unwrap_or_default().to_owned(),
        None => env::var_os(name).unwrap_or_default(),
    }
}
