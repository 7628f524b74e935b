//! One line of `thread.jsonl`.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Timestamp;

/// The author of the user's messages, and the `next` that hands them the turn.
pub const USER: &str = "user";
/// The author of what AutoDev itself tells the team.
pub const AUTODEV: &str = "autodev";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Post {
    /// Rises by one with each post; the store assigns it.
    pub id: u64,
    pub ts: Timestamp,
    pub from: String,
    pub text: String,
    #[serde(default)]
    pub kind: PostKind,
    /// Whom the author addressed, or named to go next.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub task: Option<String>,
    /// The turn it was written in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub turn: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub provider: Option<String>,
    /// Absolute paths of the images that `text` names.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attachments: Option<Vec<String>>,
    /// Names a post that the daemon pending, so that a restart never writes it twice.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum PostKind {
    Claim,
    ChecksPassed,
    ChecksFailed,
    Accepted,
    Rejected,
    Gate,
    Proposal,
    Wait,
    #[default]
    #[serde(other)]
    Message,
}

impl Post {
    pub(crate) fn new(ts: Timestamp, from: &str, kind: PostKind, text: impl Into<String>) -> Self {
        Self { ts, from: from.to_owned(), kind, text: text.into(), ..Self::default() }
    }
}
