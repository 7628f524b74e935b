//! Finding the facts that the policy goes by, and making what it needs to be there.

use std::fs;
use std::path::{Path, PathBuf};

use super::caches::{Cache, Kind};
use super::domains::Domain;
use super::places;
use super::policy::{Facts, SettingsFile};
use super::settings;
use crate::ecosystem::Format;
use crate::ecosystem::{all, fits};
use crate::model::{Access, Result, SandboxSettings};
use crate::sys::sandbox::{expanded, real};

/// The words in a key that names where a tool writes.
const CACHE_KEYS: [&str; 6] =
    ["cache", "store-dir", "storedir", "target-dir", "localrepository", "globalfolder"];
/// Git's config can include itself.
const MOST_FILES: usize = 100;

impl Facts {
    /// Reads the repository's layout from its files: `git` would take a process for each job.
    pub(super) fn survey_git(&mut self) {
        let Some(top) = self.folder.ancestors().find(|dir| dir.join(".git").exists()) else {
            return;
        };
        let top = top.to_owned();
        let read = |file: PathBuf| fs::read_to_string(file).unwrap_or_default();
        let own = match read(top.join(".git")).strip_prefix("gitdir:") {
            Some(elsewhere) => top.join(elsewhere.trim()),
            None => top.join(".git"),
        };
        let common = own.join(read(own.join("commondir")).trim());
        let objects = common.join("objects");
        let borrowed = read(objects.join("info/alternates"));
        self.sources.extend(borrowed.lines().map(|line| objects.join(line)));
        let config = read(common.join("config"));
        let hooks = values(&config, "hookspath").into_iter().map(|it| top.join(it));
        let modules = values(&read(top.join(".gitmodules")), "path").into_iter();
        self.git_files.extend(hooks.filter(|hooks| !self.folder.starts_with(hooks)));
        self.git_files.extend(modules.map(|module| top.join(module).join(".git")));
        // Even `git status` has its filter write here. AutoDev's commit stores the real objects.
        let attributes = [&top, &self.folder].map(|folder| read(folder.join(".gitattributes")));
        // A fresh checkout uses its lender's.
        let large_files = common.join(values(&config, "storage").pop().unwrap_or("lfs".into()));
        if attributes.iter().any(|text| text.contains("filter=lfs")) {
            let _ = fs::create_dir(&large_files);
        }
        if large_files.is_dir() {
            self.caches.push(Cache { path: large_files, kind: Kind::Passing });
        }
        // In a partial clone, reading history fetches objects.
        if !values(&config, "promisor").is_empty() {
            self.caches.push(Cache { path: objects, kind: Kind::State });
        }
        self.sources.extend([own, common]);
        // The home folder can be a repository too, and must not be laid open as one.
        if !self.home.starts_with(&top) {
            self.sources.push(top.clone());
            self.top = Some(top);
        }
    }

    /// The caches that a package's tools keep above it, in a repository that cannot be written.
    pub(super) fn survey_above(&mut self) {
        let Some(top) = &self.top else { return };
        for folder in self.folder.ancestors().skip(1).take_while(|it| it.starts_with(top)) {
            for (sign, cache) in all(|it| it.above) {
                let path = folder.join(cache);
                // A link may be the team's, and would have its target shown.
                let is_used = folder.join(sign).exists() && real(&path) == path;
                if is_used && fs::create_dir_all(&path).is_ok() {
                    self.caches.push(Cache { path, kind: Kind::Downloads });
                }
            }
        }
    }

    pub(super) fn survey_tools(&mut self) {
        let shared = places::SHARED_CACHES.iter().flat_map(|it| self.places_of(it));
        let shared = Vec::from_iter(shared);
        let mut caches = Vec::from_iter(shared.iter().map(|it| (it.clone(), Kind::Apart)));
        for path in all(|it| it.caches).flat_map(|it| self.places_of(it)) {
            // One that the user lacks is kept with the rest of the folder around it.
            if path.exists() || !shared.iter().any(|it| path.starts_with(it)) {
                caches.push((path, Kind::Downloads));
            }
        }
        for path in Vec::from_iter(all(|it| it.toolchains).flat_map(|it| self.places_of(it))) {
            if path.is_file() || path.is_symlink() {
                self.shown.push(path);
            } else if path.exists() || !path.starts_with(&self.home) {
                caches.push((path, Kind::Toolchain));
            }
        }
        self.caches.extend(caches.into_iter().map(|(path, kind)| Cache { path, kind }));
        for folder in self.sources[0].ancestors().filter(|it| it.starts_with(&self.home)) {
            self.shown.extend(all(|it| it.version_files).map(|name| folder.join(name)));
        }
        let patterns = Vec::from_iter(all(|it| it.variables));
        for (name, value) in &self.env {
            let name = name.to_uppercase();
            if patterns.iter().any(|pattern| fits(pattern, &name)) {
                self.mirrors
                    .extend(settings::addresses(value).into_iter().filter_map(Domain::of_address));
                let paths = value.split([':', ',', '|']).map(|it| it.trim_start_matches("//"));
                self.shown.extend(paths.map(PathBuf::from).filter(|it| it.is_absolute()));
            }
        }
    }

    /// Copies the user's settings for build tools without their logins, and notes what they name.
    pub(super) fn survey_settings(&mut self) -> Result<()> {
        let mut files = Vec::new();
        for (name, format) in all(|it| it.settings) {
            for path in self.places_of(name) {
                match path.read_dir() {
                    Ok(entries) => files.extend(entries.flatten().map(|it| (it.path(), *format))),
                    Err(_) => files.push((path, *format)),
                }
            }
        }
        while let Some((path, format)) = files.pop() {
            // The team writes the project, and must not name hosts or paths for itself there.
            if !path.is_file() || self.is_projects(&path) || self.settings.len() == MOST_FILES {
                continue;
            }
            let text = String::from_utf8_lossy(&fs::read(&path).unwrap_or_default()).into_owned();
            let (plain, had_login) = settings::without_logins(&text, format, !self.is_offline);
            for (key, named) in settings::paths(&plain) {
                let named = path.with_file_name("").join(expanded(named, &self.home));
                match format {
                    Format::Git if key == "path" => files.push((named, format)),
                    Format::Git => self.shown.extend(named.is_file().then_some(named)),
                    _ if CACHE_KEYS.iter().any(|it| key.contains(it)) && !named.is_file() => {
                        self.caches.push(Cache { path: named, kind: Kind::Downloads });
                    }
                    _ => self.shown.push(named),
                }
            }
            let addresses =
                if format == Format::Git { vec![] } else { settings::addresses(&plain) };
            let hosts = Vec::from_iter(addresses.into_iter().filter_map(Domain::of_address));
            self.mirrors.extend(hosts.iter().cloned());
            if path.starts_with(&self.home) || had_login {
                let copy = self.scratch.join(format!("settings{}", self.settings.len()));
                fs::write(&copy, plain)?;
                self.settings.push(SettingsFile { path, copy, hosts, had_login });
            } else {
                self.shown.push(path);
            }
        }
        Ok(())
    }

    /// What is written for real needs no layer, and no layer may cover the work.
    pub(super) fn drop_caches_that_are_open(&mut self, settings: &SandboxSettings, access: Access) {
        let mut open = Vec::from_iter(settings.writable.iter().map(|path| self.named(path)));
        let for_git = open.clone();
        open.extend(self.written(access).into_iter().map(Path::to_owned));
        let held = [&self.folder, &self.home, &self.machine];
        self.caches.retain(|Cache { path, kind }| {
            let open = if matches!(kind, Kind::Passing | Kind::State) { &for_git } else { &open };
            !open.iter().any(|it| path.starts_with(it))
                && !held.iter().any(|it| it.starts_with(path))
        });
    }

    fn is_projects(&self, path: &Path) -> bool {
        let mut own = self.sources.iter().chain([&self.folder]);
        own.any(|it| path.starts_with(it) && !self.home.starts_with(it))
    }
}

/// The values of `key` in a git config, in whatever section.
fn values(config: &str, key: &str) -> Vec<String> {
    let pairs = config.lines().filter_map(|line| line.split_once('='));
    let named = pairs.filter(|(name, _)| name.trim().eq_ignore_ascii_case(key));
    named.map(|(_, value)| value.trim().trim_matches('"').to_owned()).collect()
}
