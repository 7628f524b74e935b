//! `~/.autodev`: the files that belong to no project.

pub mod providers;
pub mod quota;
pub mod serve;
pub mod trust;
pub mod workspaces;

use std::path::{Path, PathBuf};

use super::io::document::{self, Loaded, MachineDocument};
use crate::model::{Error, Result};
use crate::sys::disk;
use crate::sys::lock::Lock;

#[derive(Clone, Debug)]
pub struct Machine {
    dir: PathBuf,
}

impl Machine {
    pub fn locate() -> Result<Self> {
        let chosen = std::env::var_os("AUTODEV_HOME").filter(|dir| !dir.is_empty());
        let dir = chosen.map(PathBuf::from).or_else(|| Some(dirs::home_dir()?.join(".autodev")));
        let dir = dir.ok_or_else(|| {
            Error::not_found(
                "There is no home folder to keep state in.",
                "Set HOME or AUTODEV_HOME.",
            )
        })?;
        Ok(Self::at(std::path::absolute(dir)?))
    }

    pub fn at(dir: PathBuf) -> Self {
        // Unlike a link inside a repository, this one is the user's own.
        Self { dir: dunce::canonicalize(&dir).unwrap_or(dir) }
    }

    pub fn dir(&self) -> &Path {
        &self.dir
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.dir.join(name)
    }

    /// Where each job keeps its sockets and temporary files.
    pub fn scratch_dir(&self) -> PathBuf {
        self.file("tmp")
    }

    /// Makes a child that starts in another folder find this machine, given a relative `AUTODEV_HOME`.
    pub fn pass_on(&self, command: &mut std::process::Command) {
        if std::env::var_os("AUTODEV_HOME").is_some() {
            command.env("AUTODEV_HOME", &self.dir);
        }
    }

    /// `<project>-<hash>`, for the project whose canonical folder is `root`.
    pub(in crate::store) fn state_dir_of(&self, root: &Path) -> PathBuf {
        let mut name = root.file_name().unwrap_or_default().to_owned();
        name.push(format!("-{}", &super::fingerprint(root.as_os_str().as_encoded_bytes())[..8]));
        self.dir.join(name)
    }

    /// The path of a lock file, whose folder then exists.
    pub fn lock_file(&self, name: &str) -> Result<PathBuf> {
        self.ensure_dir()?;
        Ok(self.file(&format!("{name}.lock")))
    }

    /// Makes the folder, and makes it private even if the user made it first.
    pub(in crate::store) fn ensure_dir(&self) -> Result<()> {
        disk::ensure_private_dir(&self.dir)?;
        disk::close_to_others(&self.dir);
        Ok(())
    }

    /// The brief lock around every change to the machine's files. Take it after a project's.
    pub fn lock(&self) -> Result<Lock> {
        Ok(Lock::wait(&self.lock_file("write")?)?)
    }

    pub fn load<T: MachineDocument>(&self) -> Loaded<T> {
        document::load(&self.file(T::NAME))
    }

    pub fn read<T: MachineDocument>(&self) -> T {
        self.load().value
    }

    /// The file, for deciding or writing: one that cannot be read is an error.
    pub fn try_read<T: MachineDocument>(&self) -> Result<T> {
        Ok(self.load().readable()?.value)
    }

    /// Changes a file outside any project. Within one, [`super::Store::update_machine`] does.
    pub fn update<T: MachineDocument, R>(&self, change: impl FnOnce(&mut T) -> R) -> Result<R> {
        let _lock = self.lock()?;
        let (answer, damage) = document::update(&self.file(T::NAME), change)?;
        damage.inspect(|damage| tracing::warn!("{damage}"));
        Ok(answer)
    }
}
