//! A note of the landing that is under way, from which one that failed or was killed is undone.
//!
//! Git writes a merge's files one by one and moves the branch last. So until the branch has moved,
//! the way out is back; and after that there is nothing left to do.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};
use serde::{Deserialize, Serialize};

use crate::git::command::Git;
use crate::git::commit::PRIVATE;
use crate::git::path::{self, Paths, RepoPath};
use crate::git::repository::{Head, Repository};
use crate::model::{Error, ErrorKind, Result, Timestamp};
use crate::store::{Machine, Store, fingerprint};
use crate::sys::disk::{self, Durability};
use crate::sys::files;
use crate::sys::lock::Lock;

const FOLDER: &str = "landings";
/// A write that is cut short ends at a multiple of this.
const PAGE_BYTES: usize = 4096;

/// Held while files are being written, so that Ctrl-C can wait for the end of that.
static WRITING: Mutex<()> = Mutex::new(());

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Entry {
    /// The project's folder in the checkout where the landing takes place.
    pub folder: PathBuf,
    pub began_at: Timestamp,
    pub head: Head,
    pub base: String,
    pub base_tip: Option<String>,
    /// The commit that is merged, and the tree that this comes to.
    pub source: String,
    pub tree: String,
}

/// The right to land in one checkout.
pub(super) struct Journal {
    file: PathBuf,
    lock: Lock,
}

/// Returns once no landing of this process is writing files, and keeps the next from beginning.
pub fn hold_landings() -> MutexGuard<'static, ()> {
    WRITING.lock()
}

/// Undoes each landing on this machine whose process has died.
pub fn recover(machine: &Machine) {
    for file in machine.file(FOLDER).read_dir().into_iter().flatten().flatten() {
        let name = file.file_name();
        let Some(key) = name.to_str().and_then(|name| name.strip_suffix(".json")) else { continue };
        if let Err(error) = Journal::take(machine, key, Duration::ZERO) {
            tracing::debug!("a landing is not undone yet: {error}");
        }
    }
}

impl Journal {
    /// Undoes an earlier landing in the checkout at `top`, if that is still due.
    pub fn open(machine: &Machine, top: &Path) -> Result<Self> {
        let key = fingerprint(top.as_os_str().as_encoded_bytes());
        Self::take(machine, &key[..12], Duration::from_secs(5))
    }

    fn take(machine: &Machine, key: &str, patience: Duration) -> Result<Self> {
        let lock = Lock::within(&machine.lock_file(&format!("landing-{key}"))?, patience)?;
        let lock = lock.ok_or_else(|| {
            Error::new(ErrorKind::Busy, "Another landing is under way.", "Wait until it has ended.")
        })?;
        let journal = Self { file: machine.file(FOLDER).join(format!("{key}.json")), lock };
        let Some(bytes) = disk::read(&journal.file)? else { return Ok(journal) };
        if let Ok(entry) = serde_json::from_slice::<Entry>(&bytes)
            && entry.folder.is_dir()
        {
            entry.settle(&Repository::open(&Store::at(entry.folder.clone(), machine.clone()))?)?;
        }
        disk::remove_file(&journal.file)?;
        Ok(journal)
    }

    /// Keeps the lock held for as long as `git` lives, which may be longer than AutoDev does.
    pub fn covering(&self, git: Git) -> Result<Git> {
        Ok(git.reading(self.lock.share()?))
    }

    /// Runs `merge`. If that fails, the checkout is put back, and the error says how that went.
    pub fn record(
        &self,
        repository: &Repository,
        entry: &Entry,
        merge: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        let _writing = hold_landings();
        self.file.parent().map(disk::ensure_private_dir).transpose()?;
        let bytes = serde_json::to_vec(entry).map_err(std::io::Error::other)?;
        disk::write_private(&self.file, &bytes, Durability::Synced)?;
        let Err(cause) = merge() else {
            // The work has landed. A note that stays is found to be finished by the next command.
            let _ = disk::remove_file(&self.file);
            return Ok(());
        };
        let outcome = match entry.settle(repository) {
            Ok(landed) => {
                let _ = disk::remove_file(&self.file);
                if landed {
                    return Ok(());
                }
                "Nothing was changed.".to_owned()
            }
            Err(error) => format!("The next command of AutoDev's undoes it. {}", error.message),
        };
        Err(Error { message: format!("{} {outcome}", cause.message), ..cause })
    }
}

impl Entry {
    /// Leaves the checkout either as it was or with the landing whole, and says whether it landed.
    fn settle(&self, repository: &Repository) -> Result<bool> {
        repository.clear_dead_locks(Some(&self.base), self.began_at)?;
        repository.await_index()?;
        if repository.resolve("MERGE_HEAD")?.as_ref() == Some(&self.source) {
            repository.git("merge").arg("--quit").run()?;
        }
        let base_tip = repository.tip(&self.base)?;
        let landed = match &base_tip {
            Some(tip) => base_tip != self.base_tip && repository.tree_of(tip)? == self.tree,
            None => false,
        };
        // The user has gone on to something else, and the files are that one's now.
        if repository.unfinished().is_some() {
            return Ok(landed);
        }
        for note in ["SQUASH_MSG", "MERGE_MSG", "MERGE_MODE", "AUTO_MERGE"] {
            disk::remove_file(&repository.git_dir.join(note))?;
        }
        if base_tip == self.base_tip && repository.head()?.branch.as_ref() == Some(&self.base) {
            self.return_head(repository)?;
        }
        self.restore_files(repository)?;
        Ok(landed)
    }

    fn return_head(&self, repository: &Repository) -> Result<()> {
        let git = match (&self.head.branch, &self.head.commit) {
            (Some(name), _) => {
                repository.git("symbolic-ref").args(["HEAD", &format!("refs/heads/{name}")])
            }
            (None, Some(commit)) => {
                repository.git("update-ref").args(["--no-deref", "HEAD", commit])
            }
            (None, None) => return Ok(()),
        };
        git.run().map(drop)
    }

    /// The states that the files go through.
    fn states(&self) -> impl Iterator<Item = &String> {
        self.head.commit.iter().chain(&self.base_tip).chain([&self.tree])
    }

    /// The paths that the landing writes. None of them holds uncommitted work when it begins.
    pub fn paths(&self, repository: &Repository) -> Result<Paths> {
        let mut paths = repository.paths_between(self.head.commit.as_deref(), &self.tree)?;
        if let Some(base_tip) = &self.base_tip
            && self.base_tip != self.head.commit
        {
            paths.extend(repository.paths_between(self.head.commit.as_deref(), base_tip)?);
        }
        Ok(paths)
    }

    /// Gives each of those paths what HEAD has, unless the user has edited it since.
    fn restore_files(&self, repository: &Repository) -> Result<()> {
        let (paths, top) = (self.paths(repository)?, &repository.top);
        if paths.is_empty() {
            return Ok(());
        }
        let states = self.states().map(|state| blobs_in(repository, state, &paths));
        let states: Vec<Blobs> = states.collect::<Result<_>>()?;
        let wanted = match repository.head()?.commit {
            Some(head) => blobs_in(repository, &head, &paths)?,
            None => Blobs::new(),
        };
        let (on_disk, mut missing) = (blobs_on_disk(repository, &paths)?, Paths::new());
        for path in &paths {
            if let Some(blob) = on_disk.get(path) {
                let written: Vec<&String> = states.iter().filter_map(|it| it.get(path)).collect();
                let is_ours = written.contains(&blob) || is_cut_short(repository, path, &written)?;
                if wanted.get(path) == Some(blob) || !is_ours {
                    continue;
                }
                disk::remove_file(&path.under(top))?;
                let mut folders = path.folders().rev().map(|it| RepoPath::from(it).under(top));
                folders.find(|folder| !files::remove_if_empty(folder));
            }
            missing.extend(wanted.contains_key(path).then(|| path.clone()));
        }
        let reset = ["-q", "--pathspec-from-file=-", "--pathspec-file-nul"];
        let git = repository.git_at_top("reset").args(reset).env("GIT_LITERAL_PATHSPECS", "1");
        git.input(path::joined(&paths)).run()?;
        // What a sparse checkout leaves out stays out.
        let listing = repository.git_at_top("ls-files").args(["-z", "-t"]).run()?;
        for left_out in path::fields(&listing).filter_map(|line| line.strip_prefix(b"S ")) {
            missing.remove(left_out);
        }
        let git = repository.git_at_top("checkout-index").args(["-u", "-z", "--stdin"]);
        git.input(path::joined(&missing)).run().map(drop)
    }
}

type Blobs = BTreeMap<RepoPath, String>;

fn blobs_in(repository: &Repository, tree: &str, paths: &Paths) -> Result<Blobs> {
    let listing = repository.git_at_top("ls-tree").args(["-r", "-z", tree]).run()?;
    let mut blobs = Blobs::new();
    for entry in path::fields(&listing) {
        let Some(tab) = memchr::memchr(b'\t', entry) else { continue };
        let about = String::from_utf8_lossy(&entry[..tab]);
        if let Some((_, blob)) = about.split_once(" blob ")
            && paths.contains(&entry[tab + 1..])
        {
            blobs.insert(entry[tab + 1..].into(), blob.to_owned());
        }
    }
    Ok(blobs)
}

/// As git would store them, with the user's filters and line endings.
fn blobs_on_disk(repository: &Repository, paths: &Paths) -> Result<Blobs> {
    let folder = tempfile::tempdir()?;
    let git = |verb| {
        let git = repository.git_at_top(verb).config(&PRIVATE);
        git.env("GIT_INDEX_FILE", folder.path().join("index"))
    };
    let is_file = |path: &&RepoPath| {
        path.under(&repository.top).symlink_metadata().is_ok_and(|it| !it.is_dir())
    };
    let add = git("update-index").args(["--add", "--info-only", "-z", "--stdin"]);
    add.input(path::joined(paths.iter().filter(is_file))).run()?;
    let mut blobs = Blobs::new();
    for entry in path::fields(&git("ls-files").args(["-z", "--stage"]).run()?) {
        let Some(tab) = memchr::memchr(b'\t', entry) else { continue };
        let about = String::from_utf8_lossy(&entry[..tab]);
        blobs
            .extend(about.split(' ').nth(1).map(|blob| (entry[tab + 1..].into(), blob.to_owned())));
    }
    Ok(blobs)
}

fn is_cut_short(repository: &Repository, path: &RepoPath, blobs: &[&String]) -> Result<bool> {
    let bytes = disk::read(&path.under(&repository.top))?.unwrap_or_default();
    if !bytes.len().is_multiple_of(PAGE_BYTES) {
        return Ok(false);
    }
    for blob in blobs {
        if repository.git("cat-file").args(["blob", blob]).run()?.starts_with(&bytes) {
            return Ok(true);
        }
    }
    Ok(false)
}
