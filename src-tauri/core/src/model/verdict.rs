//! What a run's evidence comes to, and what that allows.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{ActionKind, Error, ErrorKind, Result};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Verdict {
    pub standing: Standing,
    pub badge: Badge,
    pub doubts: Vec<String>,
    pub gaps: Vec<super::Gap>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Standing {
    /// With `git.commit` off there is no commit, and nothing to land.
    Verified(Option<ProvedCommit>),
    /// The project has no checks and no auditor.
    NothingToProve,
    Unproved(Unproved),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ProvedCommit {
    pub commit: String,
    pub tree: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unproved {
    Incomplete,
    /// It completed when the project had no checks and no auditor.
    OnlyClaimed,
    DoubtsAndNoAuditor,
    FailuresAndNoAuditor,
    Restored,
    BranchMoved,
    Uncommitted,
    Unreadable,
}

/// The right to land or push. Whatever does either takes one.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Clearance {
    /// For these files and no others.
    Proved { commit: String, tree: String },
    /// There is nothing to prove, or the user has said to go on without the proof.
    Unproved,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct Badge {
    pub level: BadgeLevel,
    pub label: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum BadgeLevel {
    #[default]
    Unverified,
    /// Verified, with something that a reviewer should look at.
    Doubts,
    /// By an auditor alone.
    Audited,
    /// By the checks alone.
    Checked,
    /// Verified, with a gap, or though a step could not run.
    Partial,
    /// By the checks and an auditor, with each criterion shown or kept.
    Proved,
}

impl Verdict {
    pub fn is_verified(&self) -> bool {
        matches!(self.standing, Standing::Verified(_))
    }

    /// `anyway` is the user's word that unproved work may go.
    pub fn clearance(&self, anyway: bool) -> Result<Clearance> {
        match &self.standing {
            Standing::Verified(Some(ProvedCommit { commit, tree })) => {
                Ok(Clearance::Proved { commit: commit.clone(), tree: tree.clone() })
            }
            Standing::Unproved(why) if !anyway => Err(why.refusal()),
            _ => Ok(Clearance::Unproved),
        }
    }
}

impl Unproved {
    pub fn sentence(self) -> &'static str {
        match self {
            Self::Incomplete => "The run is not complete.",
            Self::OnlyClaimed => "No check ran and nobody audited.",
            Self::DoubtsAndNoAuditor => "It has doubts, and no auditor has ruled on them.",
            Self::FailuresAndNoAuditor => {
                "Tests still fail, and no auditor has ruled on whether they may."
            }
            Self::Restored => {
                "A restore has changed the files since this evidence was gathered, so the run is no longer verified."
            }
            Self::BranchMoved => {
                "The run's branch no longer holds what was proved, so the run is no longer verified."
            }
            Self::Unreadable => "So the run does not count as verified.",
            Self::Uncommitted => {
                "The work that was proved could not be committed yet, so the run is not verified until it is."
            }
        }
    }

    /// Whether proving the files as they are now could mend it.
    pub fn needs_new_proof(self) -> bool {
        matches!(self, Self::OnlyClaimed | Self::Restored | Self::BranchMoved)
    }

    fn refusal(self) -> Error {
        let message = format!("This work is not verified. {}", self.sentence());
        let refusal = |hint| Error::new(ErrorKind::NeedsConfirmation, message, hint);
        match self.needs_new_proof() {
            true => {
                refusal("Have it proved again with `autodev sync`, or land it with `--anyway`.")
                    .action(ActionKind::Sync)
            }
            false => refusal("Read `autodev report`. To land it as it is, add `--anyway`.")
                .action(ActionKind::OpenReport),
        }
    }
}
