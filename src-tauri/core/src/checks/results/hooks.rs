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
    let in_front = |command: &mut Command, name: &str, folders: Vec<PathBuf>| {
        let set = value_of(command, name);
        let rest = env::split_paths(&set).filter(|it| !it.as_os_str().is_empty());
        env::join_paths(folders.into_iter().chain(rest)).map(|all| _ = command.env(name, all))
    };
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
    let is_installed =
        |name| which::which_in(name, Some(value_of(command, "PATH")), project).is_ok();
    let shims = [
        ("for-cargo", is_installed("cargo")),
        ("for-go", is_installed("go")),
        ("for-node", sets("NODE_OPTIONS=")),
        ("for-python", sets("PYTHONPATH=") && is_installed("python3")),
        ("quick", is_quick),
    ];
    let shims = shims.iter().filter(|(_, is_wanted)| *is_wanted && cfg!(unix));
    in_front(command, "PATH", shims.map(|(name, _)| hooks.join(name)).collect())
        .map_err(io::Error::other)?;
    in_front(command, "PYTHONPATH", vec![hooks.join("python")]).map_err(io::Error::other)?;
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
