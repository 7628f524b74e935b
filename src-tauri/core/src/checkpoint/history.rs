//! `checkpoints.json`: the list of checkpoints, and the restore that can be undone.

use serde::{Deserialize, Serialize};

use super::manifest::{Checkpoint, CheckpointKind};
use super::objects::ObjectStore;
use crate::git::path::Paths;
use crate::git::state::GitState;
use crate::model::{ActionKind, Error, Result, Snapshot};
use crate::store::io::document::Document;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct History {
    /// Oldest first.
    pub checkpoints: Vec<Checkpoint>,
    pub restore: Option<LastRestore>,
    /// Bytes stored since the object store's size was last looked at.
    pub grown_bytes: u64,
}

impl Document for History {
    const NAME: &str = "checkpoints.json";
}

/// Written before a restore touches any file.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct LastRestore {
    pub safety: Checkpoint,
    pub target: Checkpoint,
    /// The paths in which the two differ and which the restore left alone.
    pub kept: Paths,
    /// It is itself an undo.
    pub undoing: bool,
    /// What it undid was an undo, so the first restore holds again.
    pub redoing: bool,
    pub finished: bool,
}

impl LastRestore {
    /// Where an undo goes. Asking again for one that was killed finishes it.
    pub fn undo_target(&self) -> &Checkpoint {
        if self.undoing && !self.finished { &self.target } else { &self.safety }
    }

    /// What to tell the user if it was killed halfway.
    pub fn interruption(&self) -> Option<String> {
        let next = how_to_go_on(&self.target, self.undoing);
        (!self.finished).then(|| {
            format!("A restore was interrupted, so the files may be a mix of two states. {next}")
        })
    }
}

pub(super) fn how_to_go_on(target: &Checkpoint, undoing: bool) -> String {
    if undoing {
        return "`autodev restore --undo` finishes it.".into();
    }
    format!(
        "`autodev restore {}` finishes it, and `autodev restore --undo` takes it back.",
        target.id
    )
}

impl History {
    /// The run's first checkpoint, as this file or `git.json` remembers it.
    pub fn first(&self, run: &GitState) -> Option<Snapshot> {
        let listed = || self.checkpoints.iter().find(|old| old.kind == CheckpointKind::Start);
        run.first.clone().or_else(|| listed().map(Checkpoint::snapshot))
    }

    /// The files as the team, or a restore, last left them.
    pub fn last_work(&self) -> Option<&Checkpoint> {
        use CheckpointKind::*;
        self.checkpoints.iter().rfind(|old| matches!(old.kind, Start | Work | Restored))
    }

    /// Whether a restore was the last to change the files since they were `then`.
    pub fn is_restored_since(&self, then: &Snapshot) -> bool {
        let mut later = self.checkpoints.iter().rev().take_while(|old| old.id != then.checkpoint);
        self.last_work().is_some_and(|last| {
            last.kind == CheckpointKind::Restored
                && last.tree != then.tree
                && later.any(|old| old.id == last.id)
        })
    }

    /// The checkpoint with this id, or with an id that starts so, or the newest with this label.
    /// The object store also knows the ids of those that an earlier run listed.
    pub(super) fn find(&self, objects: &ObjectStore, name: &str) -> Result<Checkpoint> {
        let all = || self.checkpoints.iter().rev();
        let begun = Vec::from_iter(all().filter(|old| name.len() >= 4 && old.id.starts_with(name)));
        let listed = all()
            .find(|old| old.id == name)
            .or_else(|| all().find(|old| old.label == name))
            .or_else(|| (begun.len() == 1).then(|| begun[0]));
        match listed {
            Some(checkpoint) => Ok(checkpoint.clone()),
            None => Ok(objects.manifest(name)?.ok_or_else(|| unknown(name))?.checkpoint),
        }
    }
}

pub(super) fn unknown(name: &str) -> Error {
    Error::not_found(
        format!("There is no checkpoint `{name}`."),
        "Run `autodev checkpoints` to see those that are kept.",
    )
    .action(ActionKind::OpenCheckpoints)
}
