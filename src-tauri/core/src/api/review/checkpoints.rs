//! Listing, taking and restoring checkpoints.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::api::Project;
pub use crate::checkpoint::Taken;
use crate::checkpoint::history::History;
pub use crate::checkpoint::manifest::{Checkpoint, CheckpointKind};
pub use crate::checkpoint::restore::{Restore, ShownRestore};
use crate::checkpoint::review::Review;
use crate::checkpoint::{Progress, Recorder};
use crate::model::Result;

#[derive(Debug, Serialize, TS)]
pub struct Checkpoints {
    /// Oldest first.
    pub checkpoints: Vec<Checkpoint>,
    /// The last restore, while it can be undone.
    pub undo: Option<Undo>,
}

#[derive(Debug, Serialize, TS)]
pub struct Undo {
    /// The checkpoint that was restored.
    pub restored: Checkpoint,
    /// The files just before that.
    pub safety: Checkpoint,
    /// It was an undo itself, so undoing it restores once more.
    pub redo: bool,
    /// It undid an undo, so the first restore holds again.
    pub redone: bool,
    /// If it was killed halfway, a sentence that says so and how to go on in a terminal. Restoring `restored`
    /// finishes it.
    pub interrupted: Option<String>,
}

#[derive(Debug, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct NewCheckpoint {
    pub label: Option<String>,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum RestoreTarget {
    /// A checkpoint, by its id or its label.
    Checkpoint { id: String },
    /// The files as they were before the last restore.
    Undo,
}

#[derive(Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct RestoreRequest {
    #[serde(flatten)]
    pub target: RestoreTarget,
    /// What the preview showed. If the restore would do anything else, it fails with `conflict`.
    pub shown: Option<ShownRestore>,
}

impl RestoreTarget {
    fn name(&self) -> Option<&str> {
        match self {
            Self::Checkpoint { id } => Some(id),
            Self::Undo => None,
        }
    }
}

/// Reads one file and runs nothing, so it works in an untrusted folder.
pub fn list(project: &Project, (): ()) -> Result<Checkpoints> {
    let History { checkpoints, restore, .. } = project.store.try_read()?;
    let undo = restore.map(|last| Undo {
        interrupted: last.interruption(),
        redo: last.undoing && !last.redoing,
        redone: last.redoing,
        restored: last.target,
        safety: last.safety,
    });
    Ok(Checkpoints { checkpoints, undo })
}

/// Takes a checkpoint that is never pruned. `progress` hears from a slow one.
pub fn create(project: &Project, new: NewCheckpoint, progress: Progress) -> Result<Taken> {
    let lock = project.store.lock_trusted_tree()?;
    let label = new.label.unwrap_or_default();
    Recorder::open(&project.store, &lock)?.checkpoint(&lock, &label, progress)
}

/// What [`restore`] would write, delete and keep. It changes nothing.
pub fn preview(project: &Project, target: RestoreTarget) -> Result<Restore> {
    project.store.require_worktree()?;
    let review = Review::open(&project.store)?;
    review.preview(&review.aim(target.name())?)
}

/// Restores after taking a safety checkpoint, withdraws any claim, and tells the team.
pub fn restore(project: &Project, request: RestoreRequest, progress: Progress) -> Result<Restore> {
    let (lock, RestoreRequest { target, shown }) = (project.store.lock_trusted_tree()?, request);
    let name = match (&target, &shown) {
        (RestoreTarget::Checkpoint { .. }, Some(shown)) => Some(shown.checkpoint.as_str()),
        _ => target.name(),
    };
    Recorder::open(&project.store, &lock)?.restore(&lock, name, shown.as_ref(), progress)
}
