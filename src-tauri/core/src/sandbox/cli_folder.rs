//! The folder of the CLI whose turn it is. Its login and its sessions last, and no more: the user's
//! next session outside runs and obeys what else is there.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::caches::{Cache, Kind};
use super::policy::Facts;
use crate::model::Result;
use crate::provider::{self, Needs};
use crate::sys::disk::{self, Durability};
use crate::sys::files::entries;
use crate::sys::sandbox::{expanded, real};

const SCRIPTS: [&str; 9] = ["sh", "bash", "zsh", "js", "cjs", "mjs", "ts", "py", "rb"];

impl Facts {
    /// Makes what `cli` needs to be there, and adds to it what this user's folder holds.
    pub(super) fn survey_cli(&mut self, cli: &mut Needs) {
        for folder in cli.folders.iter().filter(|folder| !folder.exists()) {
            let _ = disk::ensure_private_dir(folder);
        }
        for (file, empty) in cli.files.iter().filter(|it| it.0.symlink_metadata().is_err()) {
            let _ = fs::write(file, empty);
        }
        // Before the entries that are not known join those: an earlier turn may have made them.
        self.shown.extend(self.linked_by_user(cli));
        self.shown.extend(cli.shown.iter().cloned());
        for path in cli.writable.first().into_iter().flat_map(|own| entries(own)) {
            let is_known =
                [&cli.guarded, &cli.kept, &cli.emptied].iter().any(|it| it.contains(&path));
            if is_known {
                continue;
            }
            if is_program(&path) || path.is_symlink() && path.is_dir() {
                cli.guarded.push(path);
            } else if path.is_dir() {
                self.caches.push(Cache { path, kind: Kind::State });
            }
        }
        // Its hooks, helpers and MCP servers.
        let words = cli.settings.split(|c: char| c.is_whitespace() || "\"'\\".contains(c));
        let named =
            words.filter(|it| it.starts_with(['/', '~', '$'])).map(|it| expanded(it, &self.home));
        for program in named.filter(|path| path.is_absolute()) {
            let is_within = cli.writable.iter().any(|own| program.starts_with(own));
            if is_program(&program) && is_within {
                self.shown.push(real(&program));
            } else if is_program(&program) {
                self.programs.push(program.clone());
            }
            if is_within && (is_script(&program) || is_program(&program)) {
                cli.guarded.push(program);
            }
        }
        self.caches.extend(cli.cache.clone().map(|path| Cache { path, kind: Kind::Downloads }));
    }

    /// Where links in its folders lead, as into a repository of dotfiles. A link that is younger
    /// than a job which is running may be an agent's.
    fn linked_by_user(&self, cli: &Needs) -> Vec<PathBuf> {
        let jobs = self.scratch.parent().into_iter().flat_map(entries);
        let begun = jobs.filter_map(|job| job.metadata().ok()?.created().ok()).min();
        let within = cli.guarded.iter().chain(&cli.readable).flat_map(|folder| entries(folder));
        let target = |link: PathBuf| {
            let target = link.parent()?.join(link.read_link().ok()?);
            let made = link.symlink_metadata().ok()?.created().unwrap_or(SystemTime::UNIX_EPOCH);
            begun.is_none_or(|begun| made < begun).then_some(target)
        };
        cli.guarded.iter().cloned().chain(within).filter_map(target).collect()
    }

    /// Copies into the private home the files that `cli` replaces there.
    pub(super) fn lend(&self, cli: &Needs) -> Result<Vec<Lent>> {
        let lend = |name: &&str| {
            let (real, copy) = (self.home.join(name), self.private_home.join(name));
            let bytes = disk::read(&real)?;
            bytes.as_ref().map(|bytes| fs::write(&copy, bytes)).transpose()?;
            Ok(Lent { real, copy, before: bytes.unwrap_or_default() })
        };
        cli.in_home.iter().map(lend).collect()
    }
}

fn is_script(path: &Path) -> bool {
    SCRIPTS.iter().any(|end| path.extension().is_some_and(|it| it == *end))
}

fn is_program(path: &Path) -> bool {
    let is_data = path.extension().is_some_and(|it| it == "json" || it == "jsonl");
    path.is_file() && (is_script(path) || !is_data && which::which(path).is_ok())
}

/// A file of the home folder, of which the sandbox has a copy.
pub struct Lent {
    real: PathBuf,
    copy: PathBuf,
    before: Vec<u8>,
}

impl Lent {
    /// Keeps a login that was refreshed in the copy.
    pub fn take_back(&self) -> std::io::Result<()> {
        // A link would be followed out here, where nothing is hidden.
        if !self.copy.symlink_metadata().is_ok_and(|copy| copy.is_file()) {
            return Ok(());
        }
        let real = self.real.canonicalize().unwrap_or_else(|_| self.real.clone());
        let now = disk::read(&real)?.unwrap_or_default();
        match provider::with_new_login(&now, &self.before, &fs::read(&self.copy)?) {
            Some(merged) => disk::write_private(&real, &merged, Durability::Synced),
            None => Ok(()),
        }
    }
}
