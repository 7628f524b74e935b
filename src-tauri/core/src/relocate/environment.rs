//! The variables of whatever runs in a checkout that AutoDev made: agents, checks, gates and `setup`.

use std::collections::BTreeMap;
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Environment, Relocation, Site, python};
use crate::git::branch::BASE_FILE;
use crate::git::repository::Repository;
use crate::model::{Result, Settings};
use crate::provider;
use crate::store::Store;
use crate::sys::{disk, files};

/// In the git folder of a worktree that AutoDev made: the checkout that it was made from.
const ORIGIN_FILE: &str = "autodev-origin";

/// These name who the user is and whom they trust, and not a part of the project.
const KEPT: [&str; 8] = [
    "HOME",
    "TMPDIR",
    "GIT_CONFIG_GLOBAL",
    "SSL_CERT_FILE",
    "NODE_EXTRA_CA_CERTS",
    "GOOGLE_APPLICATION_CREDENTIALS",
    "AWS_CONFIG_FILE",
    "AWS_SHARED_CREDENTIALS_FILE",
];

pub fn note_origin(worktree: &Repository, origin: &Path) -> Result<()> {
    Ok(disk::write(&worktree.git_dir.join(ORIGIN_FILE), origin.as_os_str().as_encoded_bytes())?)
}

pub(super) fn origin(worktree: &Repository) -> Option<PathBuf> {
    let noted = disk::read(&worktree.git_dir.join(ORIGIN_FILE)).ok()??;
    Some(files::path_from_bytes(&noted))
}

impl Environment {
    /// For the folder in which the run of `store` works.
    pub fn of(store: &Store, settings: &Settings) -> Result<Self> {
        let mut dot_gits = store.root().ancestors().map(|folder| folder.join(".git"));
        if !dot_gits.find(|it| it.exists()).is_some_and(|it| it.is_file()) {
            return Ok(Self::default());
        }
        let repository = Repository::open(store)?;
        if ![ORIGIN_FILE, BASE_FILE].iter().any(|name| repository.git_dir.join(name).exists()) {
            return Ok(Self::default());
        }
        let relocation = Relocation::to(&repository.top, &repository, store)?;
        Self::new(&relocation, &repository.top, store.root(), store, settings)
    }

    /// For the project at `root`, in the checkout at `top`. It gives that checkout a Python
    /// environment of its own if it lacks one, so ask again before each command.
    pub fn new(
        relocation: &Relocation,
        top: &Path,
        root: &Path,
        store: &Store,
        settings: &Settings,
    ) -> Result<Self> {
        let mut relocation = relocation.clone();
        for (_, value) in env::vars_os().filter(|(name, _)| !is_kept(name)) {
            relocation.follow_links_in(value.as_encoded_bytes());
        }
        let original = store.project_root();
        let site = Site { relocation: &relocation, top, root, original, settings };
        let mut environment = Self::default();
        environment.variables.insert("PWD", Some(root.into()));
        python::set_up(&site, &mut environment)?;
        environment.give_cargo_its_own_target(&site);
        Ok(Self { relocation: Some(relocation), ..environment })
    }

    /// A target folder that two trees share makes a build of one pass for the other's.
    fn give_cargo_its_own_target(&mut self, site: &Site) {
        let config = disk::read_text(&site.root.join(".cargo/config.toml")).ok().flatten();
        let may_be_shared_by_config = site.root.join("Cargo.toml").exists()
            && !config.is_some_and(|it| it.contains("target-dir"));
        let mut target = site.root.join("target");
        for name in ["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"] {
            match env::var_os(name).map(PathBuf::from) {
                Some(own) if site.is_inside(&own) => {
                    target = site.relocation.path(&own).unwrap_or(own)
                }
                None if !may_be_shared_by_config => {}
                _ => drop(self.variables.insert(name, Some(target.clone().into()))),
            }
        }
    }

    pub fn apply(&self, command: &mut Command) {
        let Some(relocation) = &self.relocation else { return };
        let mut all: BTreeMap<OsString, OsString> = env::vars_os().collect();
        for (name, value) in command.get_envs() {
            match value {
                Some(value) => all.insert(name.to_owned(), value.to_owned()),
                None => all.remove(name),
            };
        }
        for (name, value) in all.iter_mut().filter(|(name, _)| !is_kept(name)) {
            if let Some(moved) = relocation.text(value.as_encoded_bytes()) {
                *value = files::path_from_bytes(&moved).into();
                command.env(name, value);
            }
        }
        if let Some(first) = &self.first_on_path {
            let rest = all.get(OsStr::new("PATH")).into_iter().flat_map(env::split_paths);
            command.envs(
                env::join_paths([first.clone()].into_iter().chain(rest)).map(|it| ("PATH", it)),
            );
        }
        for (name, value) in &self.variables {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
    }

    /// A check that names the user's checkout, as it must read to test this one.
    pub fn check_line(&self, line: &str) -> String {
        let moved = self.relocation.as_ref().and_then(|it| it.text(line.as_bytes()));
        moved.map_or_else(|| line.to_owned(), |moved| String::from_utf8_lossy(&moved).into_owned())
    }
}

fn is_kept(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    name.starts_with("AUTODEV_") || KEPT.contains(&&*name) || provider::names_a_login_folder(&name)
}
