//! Keeping the object store sound and bounded. All of it runs under the working tree's lock.

use std::collections::BTreeSet;
use std::fs::DirEntry;
use std::path::Path;
use std::time::Duration;

use super::history::History;
use super::manifest::Checkpoint;
use super::objects::ObjectStore;
use crate::git::repository::is_hash;
use crate::model::{Level, Result, RunState, Work, text};
use crate::store::Store;
use crate::store::io::found;
use crate::sys::disk::{self, Durability};

const DOUBT: &str = "doubted";
const DAY: Duration = Duration::from_secs(24 * 60 * 60);

/// How much the object store keeps, besides the checkpoints that are never pruned.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub checkpoints: usize,
    /// How many more may gather, so that pruning is rare.
    pub slack: usize,
    /// Bytes on top of those that the newest checkpoint needs.
    pub bytes: u64,
    /// How long a checkpoint stays that only an earlier run lists.
    pub earlier_runs: Duration,
}

impl Default for Bounds {
    fn default() -> Self {
        Self { checkpoints: 200, slack: 50, bytes: 2 << 30, earlier_runs: 14 * DAY }
    }
}

impl Bounds {
    pub fn are_passed(&self, history: &History) -> bool {
        let automatic = history.checkpoints.iter().filter(|old| !old.is_labelled()).count();
        automatic > self.checkpoints + self.slack || history.grown_bytes > self.bytes / 8
    }
}

/// Drops old checkpoints until the object store is within `bounds`.
pub fn prune(store: &Store, objects: &ObjectStore, bounds: Bounds) -> Result<()> {
    let before = store.read::<History>().checkpoints.len();
    let mut keep = bounds.checkpoints;
    let mut history = shorten(store, objects, keep, bounds.earlier_runs)?;
    objects.on_files(&[], "prune").arg("--expire=now").run()?;
    let mut size = objects.size()?;
    if size > bounds.bytes {
        let newest = history.checkpoints.last().map(|newest| objects.size_of(&newest.tree));
        let limit = bounds.bytes + newest.transpose()?.unwrap_or(0);
        // The first round gives up what earlier runs left, and each later one half of the list.
        while size > limit && keep > 0 {
            history = shorten(store, objects, keep, Duration::ZERO)?;
            let frugal = ["-a", "-d", "-q", "--window=0", "--threads=1"];
            objects.on_files(&[], "repack").args(frugal).run()?;
            objects.on_files(&[], "prune").arg("--expire=now").run()?;
            (size, keep) = (objects.size()?, keep.min(history.checkpoints.len()) / 2);
        }
    }
    match before - history.checkpoints.len() {
        0 => Ok(()),
        dropped => {
            let message = format!("Pruned {}.", text::counted(dropped, "old checkpoint"));
            store.lock()?.log(Level::Info, "checkpoint.pruned", message)
        }
    }
}

/// Cuts the list to its newest `keep` and those that are needed, and makes the refs match it.
fn shorten(
    store: &Store,
    objects: &ObjectStore,
    keep: usize,
    earlier_runs: Duration,
) -> Result<History> {
    let mut needed = needed(store)?;
    let (history, dropped) = store.lock()?.update(|history: &mut History| {
        let automatic = history.checkpoints.iter().rev().filter(|old| !old.is_labelled());
        let surplus = automatic.skip(keep).filter(|old| !needed.contains(&old.id));
        let surplus: Vec<Checkpoint> = surplus.cloned().collect();
        history.checkpoints.retain(|old| surplus.iter().all(|gone| gone.id != old.id));
        history.grown_bytes = 0;
        (history.clone(), surplus.iter().flat_map(ids).collect::<BTreeSet<_>>())
    })?;
    needed.extend(history.checkpoints.iter().flat_map(ids));
    objects.remove_broken_refs()?;
    let shelf = objects.shelf(false);
    for entry in entries(&shelf) {
        let id = entry.file_name().to_string_lossy().into_owned();
        if !needed.remove(&id) && (dropped.contains(&id) || is_older(&entry, earlier_runs)) {
            disk::remove_file(&entry.path())?;
        }
    }
    for id in needed.iter().filter(|id| !objects.shelf(true).join(id).exists()) {
        if let Some(commit) = objects.commit_of(id)? {
            disk::ensure_dir(&shelf)?;
            disk::write_private(&shelf.join(id), commit.as_bytes(), Durability::Unsynced)?;
        }
    }
    Ok(history)
}

/// A checkpoint's id, and that of the one that its changes are counted from.
fn ids(checkpoint: &Checkpoint) -> impl Iterator<Item = String> + use<> {
    let from = checkpoint.from.as_ref().map(|from| from.checkpoint.clone());
    from.into_iter().chain([checkpoint.id.clone()])
}

/// The ids that something other than the list points to.
fn needed(store: &Store) -> Result<BTreeSet<String>> {
    let (history, state) = (store.try_read::<History>()?, store.try_read::<RunState>()?);
    let opening = state.job.and_then(|job| match job.work {
        Work::Checkpoint => None,
        Work::Turn(turn) => Some(turn.from),
        Work::Check { from, .. } | Work::Proof { from, .. } | Work::Gate { from, .. } => Some(from),
    });
    let checks = state.evidence.iter().flat_map(|evidence| &evidence.checks);
    let mut ids: BTreeSet<String> = checks.filter_map(|check| check.checkpoint.clone()).collect();
    let snapshots = [
        opening,
        state.evidence.map(|evidence| evidence.files),
        state.unrecorded.map(|work| work.from),
        history.first(&store.try_read()?),
        history.checkpoints.last().map(Checkpoint::snapshot),
        history.last_work().map(Checkpoint::snapshot),
    ];
    ids.extend(snapshots.into_iter().flatten().map(|snapshot| snapshot.checkpoint));
    ids.extend(history.restore.into_iter().flat_map(|last| [last.safety.id, last.target.id]));
    Ok(ids)
}

impl ObjectStore {
    /// Clears what killed commands left, and the empty objects that a frozen machine leaves.
    /// Tells whether there was such an object: git takes it for a good one and would not
    /// write it again.
    pub fn sweep(&self) -> Result<bool> {
        let named = |entry: &DirEntry, start: &str| {
            entry.file_name().as_encoded_bytes().starts_with(start.as_bytes())
        };
        disk::refuse_link(&self.dir)?;
        let objects = self.dir.join("objects");
        let mut damaged = false;
        // Readers work without the lock, so what is young may still be in use.
        let abandoned = |entry: &DirEntry| is_older(entry, Duration::from_secs(600));
        for folder in entries(&self.dir).chain(entries(&objects)) {
            let litter = ["scratch-", "tmp_", "fast_import_crash_"];
            if litter.iter().any(|start| named(&folder, start)) && abandoned(&folder) {
                disk::remove_all(&folder.path())?;
            }
        }
        for file in entries(&objects).flat_map(|folder| entries(&folder.path())) {
            // A killed `fast-import` can leave the mark that keeps its pack from being pruned.
            let is_mark = file.path().extension().is_some_and(|it| it == "keep");
            if named(&file, "tmp_") || named(&file, ".tmp-") || is_mark {
                if abandoned(&file) {
                    disk::remove_file(&file.path())?;
                }
            } else if file.metadata().is_ok_and(|file| file.is_file() && file.len() == 0) {
                disk::remove_file(&file.path())?;
                damaged = true;
            }
        }
        Ok(damaged)
    }

    /// Notes a sign of damage, and drops the index. Every file is then stored again, which brings
    /// back the lost objects of those that have not changed.
    pub fn doubt(&self) -> Result<()> {
        if self.dir.is_dir() && !self.dir.is_symlink() {
            self.sweep()?;
            disk::write(&self.dir.join(DOUBT), b"")?;
            disk::remove_file(&self.index)?;
        }
        Ok(())
    }

    /// Whether it has shown damage, and was not checked since.
    pub fn is_doubted(&self) -> bool {
        self.dir.join(DOUBT).exists() || self.dir.is_file()
    }

    /// Whether every checkpoint can still be read in full. If so, the doubt is lifted.
    pub fn is_sound(&self) -> Result<bool> {
        self.remove_broken_refs()?;
        let check = ["--no-dangling", "--no-progress", "--no-reflogs"];
        let sound = self.dir.is_dir() && self.git("fsck").args(check).finds_no_fault()?;
        if sound {
            disk::remove_file(&self.dir.join(DOUBT))?;
        } else {
            self.require_readable()?;
        }
        Ok(sound)
    }

    /// Fails if any file of it cannot be read. Git calls such an object missing or corrupt.
    pub fn require_readable(&self) -> Result<()> {
        for entry in walkdir::WalkDir::new(&self.dir) {
            let entry = disk::missing_as_none(entry.map_err(std::io::Error::from));
            let entry = entry.map_err(|cause| found::unreadable(&self.dir, &cause))?;
            entry.map(|entry| found::require_readable(entry.path())).transpose()?;
        }
        Ok(())
    }

    fn remove_broken_refs(&self) -> Result<()> {
        for entry in [false, true].into_iter().flat_map(|labelled| entries(&self.shelf(labelled))) {
            let path = entry.path();
            if disk::read_text(&path)?.is_some_and(|commit| is_hash(commit.trim_end())) {
                continue;
            }
            disk::remove_file(&path)?;
            if let Ok(Some(commit)) = self.commit_of(&entry.file_name().to_string_lossy()) {
                disk::write_private(&path, commit.as_bytes(), Durability::Unsynced)?;
            }
        }
        Ok(())
    }

    pub fn size(&self) -> Result<u64> {
        let counts = self.git("count-objects").arg("-v").text()?;
        let sizes = counts.lines().filter(|line| line.starts_with("size"));
        Ok(sizes.filter_map(|line| line.rsplit(' ').next()?.parse::<u64>().ok()).sum::<u64>()
            * 1024)
    }

    fn size_of(&self, tree: &str) -> Result<u64> {
        let bytes = self.git("rev-list").args(["--objects", "--disk-usage", tree]).text()?;
        Ok(bytes.parse().unwrap_or(0))
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    folder.read_dir().into_iter().flatten().flatten()
}

fn is_older(entry: &DirEntry, age: Duration) -> bool {
    let modified = entry.metadata().and_then(|metadata| metadata.modified());
    modified.is_ok_and(|modified| modified.elapsed().is_ok_and(|elapsed| elapsed >= age))
}
