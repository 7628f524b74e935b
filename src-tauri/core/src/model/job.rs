//! The one piece of work that a run does at a time.

use serde::{Deserialize, Serialize};

use super::{AUTODEV, Snapshot, StepName, Timestamp, Usage, text};

/// The one piece of work that holds the working tree.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Job {
    pub id: String,
    pub started_at: Timestamp,
    pub seconds: f64,
    /// Why its processes are being ended.
    pub cut: Option<Cut>,
    /// The machine slept while it ran.
    pub slept: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sandbox: Option<super::Confined>,
    pub work: Work,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Work {
    /// Checkpoint the files as they are, before deciding what is next.
    #[serde(rename = "look")]
    Checkpoint,
    Turn(OpenTurn),
    Check {
        command: String,
        from: Snapshot,
        /// It runs before the first turn.
        #[serde(default)]
        baseline: bool,
    },
    /// Inspect the claimed change, or run one of its replays. Neither touches the files.
    Proof {
        replay: Option<StepName>,
        from: Snapshot,
    },
    Gate {
        command: String,
        asker: String,
        from: Snapshot,
    },
}

impl Work {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Checkpoint => "checkpoint",
            Self::Turn(_) => "turn",
            Self::Check { .. } => "check",
            Self::Proof { .. } => "proof",
            Self::Gate { .. } => "gate",
        }
    }

    /// Whether it is there to look at the files: a check, or an audit.
    pub fn observes(&self) -> bool {
        matches!(self, Self::Check { .. } | Self::Turn(OpenTurn { audit: true, .. }))
    }

    /// What to record the files as, once this work has changed them.
    pub fn unrecorded(&self) -> Option<Unrecorded> {
        let (from, author, subject) = match self {
            Self::Checkpoint | Self::Proof { .. } => return None,
            Self::Turn(open) => {
                (&open.from, open.participant.as_str(), format!("Work by {}", open.participant))
            }
            Self::Check { command, from, .. } => {
                (from, AUTODEV, format!("Changes made by the check: {command}"))
            }
            Self::Gate { command, asker, from } => {
                (from, asker.as_str(), format!("Run the approved command: {command}"))
            }
        };
        Some(Unrecorded {
            from: from.clone(),
            author: author.to_owned(),
            subject: text::headline(&subject, 100),
            observes: self.observes(),
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct OpenTurn {
    pub participant: String,
    pub provider: String,
    pub audit: bool,
    /// Its opening checkpoint.
    pub from: Snapshot,
    /// What the provider has reported so far.
    pub usage: Option<Usage>,
    /// The dollars that it counts as if its cost never becomes known.
    #[serde(default, skip_serializing_if = "super::spend::is_nothing")]
    pub charge: f64,
    /// The user wrote after its prompt was built.
    pub outdated: bool,
    /// When they last wrote more than the answer to a notice, which may answer what the turn asks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub written_at: Option<Timestamp>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Cut {
    Stop,
    Message,
    TimeLimit,
    Ceiling,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Unrecorded {
    pub from: Snapshot,
    pub author: String,
    pub subject: String,
    /// It was a check or an audit, whose new files are not committed.
    #[serde(default)]
    pub observes: bool,
}
