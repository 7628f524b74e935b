//! Taking one checkpoint, and going on when the object store turns out to be damaged.

use serde_json::json;

use super::diff::{self, Change};
use super::history::History;
use super::manifest::{Checkpoint, CheckpointKind, Manifest};
use super::scan::{Files, Scan, Survey};
use super::{Progress, Recorder, prune};
use crate::git::path::Paths;
use crate::git::state::GitState;
use crate::model::{Error, ErrorKind, Event, Level, Result, Snapshot, text};
use crate::store::TreeLock;
use crate::store::io::document;
use crate::sys::{clock, disk};

/// The files as they are, in the object store and not yet a checkpoint.
pub struct Capture {
    pub files: Files,
    /// What `changes` are counted from; `None` if nothing was given or the object store has lost it.
    pub from: Option<Snapshot>,
    pub changes: Vec<Change>,
}

impl Capture {
    /// `draft`, completed as a checkpoint of these files.
    pub fn manifest(&self, draft: Checkpoint) -> Manifest {
        let checkpoint = Checkpoint {
            ts: clock::now(),
            tree: self.files.tree.clone(),
            from: self.from.clone(),
            stat: diff::stat(&self.changes),
            skipped: self.files.skipped.0.len() as u64,
            ..draft
        };
        Manifest { checkpoint, skipped: self.files.skipped.clone() }
    }

    /// The newest checkpoint, if it already stands for these files.
    pub fn known_as<'a>(&self, history: &'a History) -> Option<&'a Checkpoint> {
        let skipped = self.files.skipped.0.len() as u64;
        history
            .checkpoints
            .last()
            .filter(|last| last.tree == self.files.tree && last.skipped == skipped)
    }
}

impl Recorder {
    /// Reads the files into the object store. An object store that cannot be fixed is replaced.
    pub(super) fn capture(
        &mut self,
        lock: &TreeLock,
        from: Option<Snapshot>,
        progress: Progress,
    ) -> Result<Capture> {
        let none = Paths::new();
        let attempt = self.capture_repairing(lock, from, &none, progress);
        let full = attempt.as_ref().is_err_and(|error| error.kind == ErrorKind::DiskFull);
        if full || !self.objects.is_doubted() || self.objects.is_sound()? {
            return attempt.map_err(|error| self.failed(error));
        }
        self.set_aside()?;
        self.try_capture(lock, None, &none, progress).map_err(|error| self.failed(error))
    }

    /// Like [`Self::capture`], with the paths of `also`, and never giving up a checkpoint.
    pub(super) fn capture_repairing(
        &mut self,
        lock: &TreeLock,
        from: Option<Snapshot>,
        also: &Paths,
        progress: Progress,
    ) -> Result<Capture> {
        self.store.require_readable()?;
        let unswept = !std::mem::replace(&mut self.swept, true);
        let survey = self.survey(lock, also);
        let holed = unswept.then(|| self.objects.sweep()).transpose();
        let files = survey.and_then(|survey| self.scan(lock).update(survey, progress));
        let first = files.and_then(|files| self.compare(from.clone(), files));
        if holed? != Some(true) {
            // A file that was written while git read it fails one attempt, and is no damage.
            match first.or_else(|_| self.try_capture(lock, from.clone(), also, progress)) {
                Err(error) if error.kind != ErrorKind::DiskFull => self.repository.listed()?,
                settled => return settled,
            };
        }
        self.objects.require_readable()?;
        self.objects.doubt()?;
        let capture = self.try_capture(lock, from, also, progress)?;
        let message = "The checkpoint store was damaged, so every file was read into it again.";
        self.store.lock()?.log(Level::Warn, "checkpoint.repaired", message)?;
        Ok(capture)
    }

    fn try_capture(
        &self,
        lock: &TreeLock,
        from: Option<Snapshot>,
        also: &Paths,
        progress: Progress,
    ) -> Result<Capture> {
        self.compare(from, self.scan(lock).update(self.survey(lock, also)?, progress)?)
    }

    fn survey(&self, lock: &TreeLock, also: &Paths) -> Result<Survey> {
        disk::refuse_link(&self.objects.dir)?;
        if !self.objects.exists() {
            self.forget_checkpoints()?;
            self.objects.create()?;
        }
        // An earlier release left the format to git, which then saw none of the checkpoints' refs.
        crate::git::ref_format::use_files(&self.objects.dir)?;
        // Only the holder of the working tree's lock writes this index, so its lock is stale.
        disk::remove_file(&disk::suffixed(&self.objects.index, ".lock"))?;
        self.scan(lock).survey(also)
    }

    pub(super) fn scan<'a>(&'a self, lock: &'a TreeLock) -> Scan<'a> {
        Scan { repository: &self.repository, objects: &self.objects, lock: Some(lock) }
    }

    pub(super) fn compare(&self, from: Option<Snapshot>, files: Files) -> Result<Capture> {
        let Some(from) = from else { return Ok(Capture { files, from, changes: Vec::new() }) };
        match self.objects.changes(&from.tree, &files.tree) {
            Ok(changes) => Ok(Capture { files, from: Some(from), changes }),
            Err(error) if self.objects.has_tree(&from.tree)? => Err(error),
            Err(_) => self.compare(None, files),
        }
    }

    /// Makes the checkpoint that `draft` describes, and lists it.
    pub(super) fn keep(&self, capture: &Capture, draft: Checkpoint) -> Result<Checkpoint> {
        let head = self.repository.head()?.commit;
        let manifest = capture.manifest(Checkpoint { head, ..draft });
        let id = self.objects.seal(&manifest).map_err(|error| self.failed(error))?;
        let checkpoint = Checkpoint { id, ..manifest.checkpoint };
        self.list(capture, &checkpoint)?;
        Ok(checkpoint)
    }

    pub(super) fn list(&self, capture: &Capture, checkpoint: &Checkpoint) -> Result<()> {
        let locked = self.store.lock()?;
        let (skipped_before, overgrown) = locked.update(|history: &mut History| {
            let skipped = history.checkpoints.last().map_or(0, |last| last.skipped);
            history.checkpoints.push(checkpoint.clone());
            history.grown_bytes += capture.files.hashed;
            (skipped, self.bounds.are_passed(history))
        })?;
        let message = format!("Checkpoint {}: {}", checkpoint.id, checkpoint.label);
        let mut events = vec![
            Event::new(clock::now(), Level::Info, "checkpoint.created", message)
                .data(json!({"id": checkpoint.id, "files": checkpoint.stat.files})),
        ];
        if checkpoint.skipped > skipped_before {
            let skipped = capture.files.skipped.0.iter();
            let named = skipped.map(|(path, reason)| format!("{path} ({})", reason.explain()));
            let message =
                format!("Checkpoints do not hold {}.", crate::model::text::some_of(named));
            events.push(Event::new(clock::now(), Level::Warn, "checkpoint.skipped", message));
        }
        locked.log_events(&events, disk::Durability::Unsynced)?;
        drop(locked);
        // A restore has not yet recorded which checkpoint it needs when it takes its safety one.
        let due = overgrown && checkpoint.kind != CheckpointKind::Safety;
        if due && let Err(error) = prune::prune(&self.store, &self.objects, self.bounds) {
            let message = format!("Old checkpoints could not be pruned. {error}");
            self.store.lock()?.log(Level::Warn, "checkpoint.prune_failed", message)?;
        }
        Ok(())
    }

    fn set_aside(&mut self) -> Result<()> {
        let kept = document::set_aside(&self.objects.dir)?;
        let lost = text::counted(self.store.read::<History>().checkpoints.len(), "checkpoint");
        let text = format!(
            "The checkpoint store was damaged, so a new one was started, and {lost} can no longer \
             be restored. Your files and commits are not affected. {kept}"
        );
        let locked = self.store.lock()?;
        locked.log(Level::Warn, "checkpoint.damaged", &text)?;
        locked.raise(&text, Vec::new()).map(drop)
    }

    /// Stops the run's files from naming checkpoints of an object store that is gone.
    fn forget_checkpoints(&self) -> Result<()> {
        let locked = self.store.lock()?;
        if locked.try_read::<GitState>()?.first.is_some() {
            locked.update(|run: &mut GitState| (run.first, run.first_is_late) = (None, true))?;
        }
        locked.write(&History::default())
    }

    /// Says aloud that there is no checkpoint.
    pub(super) fn failed(&self, cause: Error) -> Error {
        self.log_failure("checkpoint.failed", cause.after("No checkpoint was taken."))
    }

    pub(super) fn log_failure(&self, kind: &str, error: Error) -> Error {
        // The cause, such as a full disk, may stop the log as well.
        let _ = self.store.lock().map(|locked| locked.log(Level::Error, kind, error.to_string()));
        error
    }
}
