//! A checkout that lasts for one run of the checks. The holder of the tree's lock makes it.

use std::path::{Path, PathBuf};
use std::thread::JoinHandle;

use parking_lot::{Mutex, MutexGuard};

use super::{Checkout, write};
use crate::checks::Runner;
use crate::git::path::Paths;
use crate::git::repository::Repository;
use crate::model::{CheckResult, Result};
use crate::sandbox::Layer;
use crate::store::{Store, fingerprint};
use crate::sys::{copy, disk};

/// Cargo's build folder goes from each checkout to the next, so that dependencies are built once.
/// The project's own crates are built again all the same, since their files are newer.
/// In the sandbox, the code under test gets a copy, so that it changes nothing for the next.
const CARRIED: &str = "target";

/// How a try of the checks in a fresh checkout ended.
#[derive(Clone, Debug)]
pub enum TrialResult<T = CheckResult> {
    /// This command of `setup` failed. No check ran, so nothing is known of the code.
    SetupFailed(CheckResult),
    /// The first check that failed, or the last if all passed.
    Ran(T),
}

impl TrialResult {
    /// Whether the checks ran and passed. The opposite does not mean that they failed.
    pub fn passed(&self) -> bool {
        matches!(self, Self::Ran(last) if last.passed())
    }
}

pub struct Scratch<'a> {
    pub checkout: Checkout<'a>,
    runner: Runner<'a>,
    /// It holds none of the team's code, so what it downloads and builds is kept.
    is_trusted: bool,
}

pub fn carries_a_build(root: &Path) -> bool {
    root.join("Cargo.toml").exists()
}

/// Whether this is asked with `key` for the first time since the checkouts were cleared.
pub fn is_first_time(store: &Store, key: &str) -> bool {
    let mark = folder_of(store).join(fingerprint(key.as_bytes()));
    disk::ensure_private_dir(&folder_of(store)).is_ok() && std::fs::File::create_new(mark).is_ok()
}

/// Outside the project, whose own packages and workspace a tool would find above it.
fn folder_of(store: &Store) -> PathBuf {
    let name = fingerprint(store.state_dir().as_os_str().as_encoded_bytes());
    store.machine().file("checkouts").join(&name[..8])
}

/// The thread that removes the last checkout. That takes as long as writing it, so the run goes on.
static REMOVAL: Mutex<Option<JoinHandle<()>>> = Mutex::new(None);

/// Waits for it, and holds back any other.
fn await_removal() -> MutexGuard<'static, Option<JoinHandle<()>>> {
    let mut removal = REMOVAL.lock();
    removal.take().map(JoinHandle::join);
    removal
}

/// Removes whatever scratch checkouts of the project have left, as after a kill.
pub fn clear(store: &Store) {
    drop(await_removal());
    let folder = folder_of(store);
    if folder.exists()
        && let Err(cause) = copy::remove(&folder)
    {
        tracing::warn!("cannot remove a scratch checkout: {cause}");
    }
}

impl<'a> Scratch<'a> {
    /// The files of `commit`, with what the project needs to run, less `without`.
    pub fn new(
        source: &'a Repository,
        commit: Option<&str>,
        without: &Paths,
        runner: Runner<'a>,
    ) -> Result<Self> {
        let scratch = Self::write(source, commit, runner)?;
        let needed = scratch.checkout.needed()?;
        scratch.checkout.bring(&needed, without)?;
        // What the team wrote over among those, the user still has as it was.
        let replaced = without.iter().filter(|path| path.overlaps(&needed)).cloned().collect();
        scratch.checkout.bring_originals(&replaced)?;
        Ok(scratch)
    }

    /// The files of `commit`, with nothing from the working folder.
    pub fn bare(source: &'a Repository, commit: &str, runner: Runner<'a>) -> Result<Self> {
        Self::write(source, Some(commit), runner)
    }

    pub fn trusted(mut self) -> Self {
        self.is_trusted = true;
        self
    }

    /// Its commands get the team's caches, as a check in the working folder does.
    pub fn with_teams_caches(mut self) -> Self {
        self.checkout.layer = None;
        self
    }

    fn write(source: &'a Repository, commit: Option<&str>, runner: Runner<'a>) -> Result<Self> {
        let folder = folder_of(runner.store).join("files");
        drop(await_removal());
        copy::remove(&folder)?;
        disk::ensure_private_dir(&folder)?;
        // Under the repository's own name, which some builds go by.
        let top = folder.join(source.top.file_name().unwrap_or_default());
        let mut checkout = Checkout::new(source, top, runner)?;
        checkout.layer = Layer::for_trial(runner.store, runner.settings)?;
        let scratch = Self { checkout, runner, is_trusted: false };
        write::commit(&source.top, &scratch.checkout.top, commit)?;
        disk::ensure_dir(&scratch.checkout.root())?;
        copy_config_files(runner.store, &scratch.checkout.root())?;
        Ok(scratch)
    }

    /// Runs `setup`, then the checks until one fails.
    pub fn check(self) -> TrialResult {
        self.after_setup(Checkout::check)
    }

    /// Runs `setup`, then every one of `checks`.
    pub fn check_each(self, checks: &[String]) -> TrialResult<Vec<CheckResult>> {
        self.after_setup(|checkout| checkout.check_each(checks))
    }

    pub fn after_setup<T>(&self, work: impl FnOnce(&Checkout<'a>) -> T) -> TrialResult<T> {
        let (folder, runner) = (self.checkout.root(), self.runner);
        let (carried, kept) = (folder.join(CARRIED), folder_of(runner.store).join(CARRIED));
        let carries = carries_a_build(&folder) && !carried.exists();
        let hands_on = carries && (self.is_trusted || !runner.settings.sandbox.is_on());
        if hands_on {
            let _ = std::fs::rename(&kept, &carried);
        } else if carries {
            let _ = copy::whole(&kept, &carried);
        }
        let result = match self.checkout.set_up() {
            Some(failed) => TrialResult::SetupFailed(failed),
            None => TrialResult::Ran(work(&self.checkout)),
        };
        if hands_on {
            let _ = std::fs::rename(&carried, &kept);
        }
        if let (true, Some(layer)) = (self.is_trusted, &self.checkout.layer) {
            layer.keep();
        }
        result
    }
}

/// Scripts that the config names may lie in the project's `.autodev/`, untracked.
fn copy_config_files(store: &Store, root: &Path) -> Result<()> {
    let project = store.project();
    let (from, to) = (project.repo_dir(), root.join(".autodev"));
    if to.is_symlink() {
        return Ok(());
    }
    for name in project.peoples_files() {
        copy::missing(&from.join(&name), &to.join(&name))?;
    }
    let ignore = to.join(".gitignore");
    if to.is_dir() && ignore.symlink_metadata().is_err() {
        fs_err::write(ignore, "*\n")?;
    }
    Ok(())
}

impl Drop for Scratch<'_> {
    fn drop(&mut self) {
        let folder = folder_of(self.runner.store).join("files");
        // What stays is removed by `clear`.
        let mut removal = await_removal();
        *removal = Some(std::thread::spawn(move || drop(copy::remove(&folder))));
    }
}
