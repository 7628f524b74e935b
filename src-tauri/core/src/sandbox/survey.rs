//! Finding the facts that the policy goes by, and making what it needs to be there.

use std::fs;
use std::path::PathBuf;

use super::places;
use super::policy::Facts;
use crate::model::Result;
use crate::provider::{self, Needs};
use crate::sys::disk::{self, Durability};

impl Facts {
    /// Reads the repository's layout from its files: `git` would take a process for each job.
    pub(super) fn survey_git(&mut self) {
        let Some(top) = self.folder.ancestors().find(|dir| dir.join(".git").exists()) else {
            return;
        };
        let read = |file: PathBuf| fs::read_to_string(file).unwrap_or_default();
        let own = match read(top.join(".git")).strip_prefix("gitdir:") {
            Some(elsewhere) => top.join(elsewhere.trim()),
            None => top.join(".git"),
        };
        let common = own.join(read(own.join("commondir")).trim());
        let objects = common.join("objects");
        let borrowed = read(objects.join("info/alternates"));
        self.sources.extend(borrowed.lines().map(|line| objects.join(line)));
        // The home folder can be a repository too, and must not be laid open as one.
        self.sources.extend(Some(top.to_owned()).filter(|top| !self.home.starts_with(top)));
        let hooks =
            values(&read(common.join("config")), "hookspath").into_iter().map(|it| top.join(it));
        let modules = values(&read(top.join(".gitmodules")), "path").into_iter();
        self.git_files.extend(hooks.filter(|hooks| !self.folder.starts_with(hooks)));
        self.git_files.extend(modules.map(|module| top.join(module).join(".git")));
        self.sources.extend([own, common]);
    }

    pub(super) fn survey_home(&mut self) -> Result<()> {
        let entries = fs::read_dir(&self.home).into_iter().flatten().flatten();
        self.home_entries = entries.map(|entry| entry.path()).collect();
        let npm = fs::read_to_string(self.home.join(places::NPM_SETTINGS)).unwrap_or_default();
        let is_secret = |line: &&str| ["_auth", "_password"].iter().any(|key| line.contains(key));
        if npm.lines().any(|line| is_secret(&line)) {
            let plain = self.scratch.join("npmrc");
            fs::write(&plain, Vec::from_iter(npm.lines().filter(|it| !is_secret(it))).join("\n"))?;
            self.plain_npm_settings = Some(plain);
        }
        Ok(())
    }

    /// Makes the folders that a tool would make on its first use, and cannot in a read-only home.
    /// Where that fails, it would fail outside the sandbox too.
    pub(super) fn make_room(&self, cli: Option<&Needs>) {
        for (cache, program) in places::CACHES.iter().filter(|(_, program)| !program.is_empty()) {
            let place = self.places_of(cache).swap_remove(0);
            if !place.exists() && which::which_global(program).is_ok() {
                let _ = fs::create_dir_all(place);
            }
        }
        let Some(cli) = cli else { return };
        for folder in cli.folders.iter().filter(|folder| !folder.exists()) {
            let _ = disk::ensure_private_dir(folder);
        }
        for (file, empty) in cli.files.iter().filter(|it| it.0.symlink_metadata().is_err()) {
            let _ = fs::write(file, empty);
        }
    }

    /// Copies into the stand-in home the files that `cli` replaces there.
    pub(super) fn lend(&self, cli: &Needs) -> Result<Vec<Lent>> {
        let names = cli.in_home.iter().filter(|name| name.ends_with(".json"));
        let lend = |name: &&str| {
            let (real, copy) = (self.home.join(name), self.stand_in_home().join(name));
            let bytes = disk::read(&real)?;
            fs::create_dir_all(self.stand_in_home())?;
            bytes.as_ref().map(|bytes| fs::write(&copy, bytes)).transpose()?;
            Ok(Lent { real, copy, before: bytes.unwrap_or_default() })
        };
        names.map(lend).collect()
    }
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

/// The values of `key` in a git config, in whatever section.
fn values(config: &str, key: &str) -> Vec<String> {
    let pairs = config.lines().filter_map(|line| line.split_once('='));
    let named = pairs.filter(|(name, _)| name.trim().eq_ignore_ascii_case(key));
    named.map(|(_, value)| value.trim().trim_matches('"').to_owned()).collect()
}
