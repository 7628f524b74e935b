//! The checkpoints that close no job: a run's first, the user's edits, and one that is asked for.

use serde::Serialize;
use ts_rs::TS;

use super::capture::Capture;
use super::history::History;
use super::manifest::{Checkpoint, CheckpointKind, LeftOut};
use super::{Progress, Recorder};
use crate::git::branch;
use crate::git::path::Paths;
use crate::git::state::GitState;
use crate::model::{ErrorKind, GitSettings, Result, Snapshot, text};
use crate::store::TreeLock;

/// A checkpoint that the user asked for.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Taken {
    #[serde(flatten)]
    pub checkpoint: Checkpoint,
    /// The first of the paths that it does not hold.
    pub left_out: Vec<LeftOut>,
}

pub struct Begun {
    /// For the user.
    pub notices: Vec<String>,
    /// The run's first checkpoint, if that was taken only now and stands for the files as they are.
    pub just_taken: Option<Snapshot>,
}

impl Recorder {
    /// Gives the run its first checkpoint and its branch, unless it has them. Call it whenever
    /// the lock is taken anew.
    pub fn begin_run(
        &mut self,
        lock: &TreeLock,
        settings: &GitSettings,
        progress: Progress,
    ) -> Result<Begun> {
        // Others have had the repository and the object store since the lock was last held.
        (self.committer, self.swept) = (self.objects.committer(), false);
        let run = self.store.try_read::<GitState>()?;
        let (found, mut just_taken) = (self.repository.head()?, None);
        if run.first.is_none() && !run.first_is_late {
            let mut own = self.repository.uncommitted_or_overlooked()?;
            let first = match self.store.try_read::<History>()?.first(&run) {
                Some(first) => first,
                None => just_taken.insert(self.start(lock, &mut own, progress)?).clone(),
            };
            self.note_as_own(own, None)?;
            self.change_run(|run| run.first = Some(first))?;
        }
        self.change_run(|run| run.commits = settings.commit)?;
        let mut notices = Vec::new();
        match branch::settle(&self.store, &self.repository, settings.branch) {
            Err(error) if error.kind != ErrorKind::DiskFull => {
                notices.extend(
                    self.commits_blocked(format!("The run's branch could not be made. {error}"))?,
                );
            }
            settled => settled?,
        }
        let head = self.repository.head()?;
        self.change_run(|run| run.on_branch = run.obstacle(&self.repository, &head).is_none())?;
        notices.extend(self.store.read::<History>().restore.and_then(|last| last.interruption()));
        // Leaving a squashed branch moves the files.
        Ok(Begun {
            notices,
            just_taken: if head.commit == found.commit { just_taken } else { None },
        })
    }

    /// Takes the packages and caches out of `own`, and leaves them out before a capture reads them.
    fn start(&mut self, lock: &TreeLock, own: &mut Paths, progress: Progress) -> Result<Snapshot> {
        let known = self.well_known_among(own.iter())?;
        if !known.is_empty() {
            self.repository.leave_out(&known)?;
            own.retain(|path| !path.overlaps(&known));
        }
        let capture = self.capture(lock, None, progress)?;
        self.changed_nested(&capture)?;
        Ok(self.keep(&capture, draft(CheckpointKind::Start, "Start of the run"))?.snapshot())
    }

    /// The files as they are, checkpointed if they have changed. Such changes are the user's.
    pub fn record_edits(&mut self, lock: &TreeLock, progress: Progress) -> Result<Snapshot> {
        let capture = self.capture(lock, self.newest(), progress)?;
        self.note_own_work(Some(&capture))?;
        let now = match capture.known_as(&self.store.try_read()?) {
            Some(known) => known.snapshot(),
            None => self.keep(&capture, draft(CheckpointKind::Edits, "Your edits"))?.snapshot(),
        };
        self.replace_lost_first(&now)?;
        self.changed_nested(&capture)?;
        self.commit_deferred()?;
        Ok(now)
    }

    /// The files after a job that does not touch them, which were `before`.
    pub fn confirm(&mut self, lock: &TreeLock, before: &Snapshot) -> Result<Snapshot> {
        if self.capture(lock, None, &mut |_| {})?.files.tree != before.tree {
            return self.record_edits(lock, &mut |_| {});
        }
        self.commit_deferred()?;
        Ok(before.clone())
    }

    /// The first few paths in which two checkpoints differ.
    pub fn names_between(&self, from: &Snapshot, to: &Snapshot) -> Result<String> {
        Ok(text::some_of(
            self.objects.changes(&from.tree, &to.tree)?.iter().map(|change| &change.path),
        ))
    }

    /// A checkpoint that the user asked for. It is made even if nothing has changed.
    pub fn checkpoint(
        &mut self,
        lock: &TreeLock,
        label: &str,
        progress: Progress,
    ) -> Result<Taken> {
        let label = Some(text::headline(label, 200)).filter(|label| !label.is_empty());
        let capture = self.capture(lock, self.newest(), progress)?;
        let label = label.as_deref().unwrap_or("Saved by you");
        let checkpoint = self.keep(&capture, draft(CheckpointKind::Labelled, label))?;
        Ok(Taken { checkpoint, left_out: LeftOut::skipped(&capture.files.skipped) })
    }

    pub(super) fn newest(&self) -> Option<Snapshot> {
        self.store.read::<History>().checkpoints.last().map(Checkpoint::snapshot)
    }

    /// After the object store was set aside, the run's diff starts at the first checkpoint of the new one.
    pub(super) fn replace_lost_first(&self, now: &Snapshot) -> Result<()> {
        self.change_run(|run| {
            if run.first.is_none() && run.first_is_late {
                run.first = Some(now.clone());
            }
        })
    }

    /// Takes what is uncommitted for the user's, except what the team left so and nobody has
    /// touched since.
    pub(super) fn note_own_work(&self, now: Option<&Capture>) -> Result<()> {
        self.note_as_own(self.repository.uncommitted_or_overlooked()?, now)
    }

    fn note_as_own(&self, mut own: Paths, now: Option<&Capture>) -> Result<()> {
        let mut deferred: Paths =
            self.store.try_read::<GitState>()?.deferred.intersection(&own).cloned().collect();
        if let Some(now) = now
            && !deferred.is_empty()
        {
            let left = self.store.try_read::<History>()?.last_work().map(Checkpoint::snapshot);
            let since = self.compare(left, now.files.clone())?;
            deferred.retain(|path| {
                since.from.is_some() && since.changes.iter().all(|c| c.path != *path)
            });
        }
        own.retain(|path| !deferred.contains(path));
        self.change_run(|run| {
            run.once_own.extend(run.own.difference(&own).cloned());
            (run.own, run.deferred) = (own, deferred);
        })
    }
}

pub(super) fn draft(kind: CheckpointKind, label: &str) -> Checkpoint {
    Checkpoint { kind, label: label.to_owned(), ..Checkpoint::default() }
}
