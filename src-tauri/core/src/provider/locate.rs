//! Finds a provider's program, also from a launcher or a service with a bare `PATH`.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::Vendor;
use crate::model::{Error, Result};

/// Where installers put programs, below the home folder.
const INSTALLERS: &[&str] = &[
    ".local/bin",
    ".claude/local",
    ".opencode/bin",
    ".npm-global/bin",
    ".volta/bin",
    ".bun/bin",
    ".local/share/pnpm",
];

/// Where version managers keep a folder for each Node, and where its programs are in that.
const VERSION_MANAGERS: &[(&str, &str)] = &[
    (".nvm/versions/node", "bin"),
    (".local/share/fnm/node-versions", "installation/bin"),
    (".local/share/mise/installs/node", "bin"),
    (".asdf/installs/nodejs", "bin"),
];

pub fn vendor(vendor: &Vendor) -> Result<Command> {
    installed(vendor.id).ok_or_else(|| {
        Error::not_found(
            format!("{} is not installed: `{}` cannot be found.", vendor.name, vendor.id),
            format!("Install it with `{}`.", vendor.install()),
        )
    })
}

/// A program that npm or an installer put somewhere, with a `PATH` on which it finds `node`.
pub fn installed(name: &str) -> Option<Command> {
    // A relative entry would let the project's folder supply the program.
    let path = env::var_os("PATH").unwrap_or_default();
    let on_path: Vec<PathBuf> = env::split_paths(&path).filter(|dir| dir.is_absolute()).collect();
    let elsewhere = dirs::home_dir().map(|home| usual_folders(&home)).unwrap_or_default();
    let find = |name: &str| {
        on_path.iter().chain(&elsewhere).find_map(|dir| which::which(dir.join(name)).ok())
    };
    let program = find(name)?;
    let mut command = Command::new(&program);
    // A script needs `node`, and best the one that it was installed with.
    let beside = program.parent().filter(|dir| !on_path.iter().any(|known| known == dir));
    let node = find("node").and_then(|node| node.parent().map(Path::to_owned));
    let node = node.filter(|dir| !on_path.contains(dir));
    let folders = beside.map(Path::to_owned).into_iter().chain(env::split_paths(&path)).chain(node);
    command.env("PATH", env::join_paths(folders).unwrap_or_else(|_| path.clone()));
    Some(command)
}

/// The command line of a provider from the project's config.
pub fn own(id: &str, argv: &[String], root: &Path) -> Result<Command> {
    let program = argv.first().map_or("", String::as_str);
    let found = which::which_in(program, env::var_os("PATH"), root).map_err(|_| {
        Error::not_found(
            format!("`{program}`, the program of the provider `{id}`, cannot be found or run."),
            format!("Install it, or fix `providers.{id}.command` in .autodev/config.json."),
        )
    })?;
    let mut command = Command::new(found);
    command.args(argv.iter().skip(1));
    Ok(command)
}

fn usual_folders(home: &Path) -> Vec<PathBuf> {
    let managed = VERSION_MANAGERS.iter().flat_map(|(versions, programs)| {
        let entries = std::fs::read_dir(home.join(versions)).into_iter().flatten().flatten();
        let mut entries: Vec<_> = entries.collect();
        entries.sort_by_key(|entry| version_numbers(&entry.file_name().to_string_lossy()));
        entries.into_iter().rev().map(move |entry| entry.path().join(programs))
    });
    INSTALLERS.iter().map(|folder| home.join(folder)).chain(managed).collect()
}

/// The numbers in `version`, by which versions compare.
pub fn version_numbers(version: &str) -> Vec<u64> {
    version.split(|c: char| !c.is_ascii_digit()).filter_map(|part| part.parse().ok()).collect()
}
