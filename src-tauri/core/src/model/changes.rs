//! What a run knows of the project's files.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// The files at one moment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Snapshot {
    /// The id of the checkpoint that holds them.
    pub checkpoint: String,
    /// A hash of their contents: equal trees are equal files.
    pub tree: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct DiffStat {
    pub files: u64,
    /// How many of `files` did not exist before.
    pub created: u64,
    pub insertions: u64,
    pub deletions: u64,
}

/// The files after a piece of work, and how that work changed them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Changes {
    pub from: Snapshot,
    pub to: Snapshot,
    pub stat: DiffStat,
    pub commit: Option<String>,
}

impl Changes {
    pub(crate) fn any(&self) -> bool {
        self.from.tree != self.to.tree
    }
}

/// What landing a run's branch would come to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Prospect {
    #[default]
    Nothing,
    Ready,
    /// The base has commits that the branch lacks.
    BaseMoved,
}
