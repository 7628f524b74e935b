//! What is stored with each checkpoint: its description, and the paths that it does not hold.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::git::path::RepoPath;
use crate::model::{DiffStat, Snapshot, Timestamp};

/// What the object store itself knows of a checkpoint.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Manifest {
    pub checkpoint: Checkpoint,
    pub skipped: Skipped,
}

/// The project's files at one moment, which a restore can bring back.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct Checkpoint {
    pub id: String,
    pub ts: Timestamp,
    /// Its name for people: the user's label, the first line of a turn's post, or the like.
    pub label: String,
    pub kind: CheckpointKind,
    /// A hash of the files: equal trees are equal files.
    pub tree: String,
    /// The files before the changes that `stat` counts. The first checkpoint has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<Snapshot>,
    pub stat: DiffStat,
    /// How many paths it does not hold, such as files over 10 MiB.
    pub skipped: u64,
    /// Who made the changes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
    /// The turn that made them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn: Option<String>,
    /// The commit that the repository was at.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub head: Option<String>,
}

impl Checkpoint {
    pub(crate) fn snapshot(&self) -> Snapshot {
        Snapshot { checkpoint: self.id.clone(), tree: self.tree.clone() }
    }

    pub(super) fn is_labelled(&self) -> bool {
        self.kind == CheckpointKind::Labelled
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CheckpointKind {
    /// The files as a run found them.
    Start,
    /// After a turn, a check or a gate's command.
    Work,
    /// Asked for by the user. It is never pruned.
    Labelled,
    /// Just before a restore.
    Safety,
    /// Just after a restore.
    Restored,
    /// After changes that were made while no turn was open.
    #[default]
    #[serde(other)]
    Edits,
}

/// Why a checkpoint does not hold a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SkipReason {
    TooLarge,
    NestedRepository,
    Unreadable,
    /// A pipe, a socket or a device.
    #[serde(other)]
    Special,
}

impl SkipReason {
    pub fn explain(self) -> &'static str {
        match self {
            Self::TooLarge => "larger than 10 MiB",
            Self::NestedRepository => "a repository of its own",
            Self::Unreadable => "not readable",
            Self::Special => "not a regular file",
        }
    }
}

/// The paths that count and that a checkpoint does not hold.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<(RepoPath, SkipReason)>", into = "Vec<(RepoPath, SkipReason)>")]
pub struct Skipped(pub BTreeMap<RepoPath, SkipReason>);

impl Skipped {
    /// Why `path`, or a folder that it is in, was skipped.
    pub fn reason(&self, path: &RepoPath) -> Option<SkipReason> {
        path.folders().chain([&**path]).find_map(|path| self.0.get(path).copied())
    }
}

impl From<Vec<(RepoPath, SkipReason)>> for Skipped {
    fn from(list: Vec<(RepoPath, SkipReason)>) -> Self {
        Self(list.into_iter().collect())
    }
}

/// The most entries that a list of files holds.
pub const LISTED: usize = 200;

/// A file that was left alone.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct LeftOut {
    pub path: String,
    /// Why, in a few words that follow the path: "larger than 10 MiB".
    pub reason: String,
}

impl LeftOut {
    pub(super) fn skipped(skipped: &Skipped) -> Vec<Self> {
        skipped.0.iter().take(LISTED).map(|(path, why)| Self::new(path, why.explain())).collect()
    }

    pub(super) fn new(path: &RepoPath, reason: &str) -> Self {
        Self { path: path.to_string(), reason: reason.to_owned() }
    }
}
