//! One turn: what its agent did through the tools, and how its process ended.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Participant, Timestamp};

/// `turn.json`: the daemon opens and closes it, and the tools fill it in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct TurnRecord {
    pub id: String,
    pub open: bool,
    pub participant: String,
    pub provider: String,
    pub audit: bool,
    /// The ids that `next` may name.
    pub team: Vec<String>,
    pub posted: bool,
    /// The first line of its post, which becomes the commit's subject.
    pub headline: Option<String>,
    pub next: Option<String>,
    pub task: Option<String>,
    pub ending: Option<Ending>,
    /// When the ending was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ending_at: Option<Timestamp>,
    pub writing_calls: u32,
}

/// What a turn asks for beyond handing over to a teammate. A turn holds at most one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Ending {
    Claim {
        summary: String,
        #[serde(default, rename = "testChanges")]
        test_changes: Option<String>,
        #[serde(default, rename = "knownFailures")]
        known_failures: Option<String>,
    },
    GiveUp {
        reason: String,
    },
    Verdict {
        accept: bool,
        reason: String,
        #[serde(default)]
        criteria: Vec<super::Criterion>,
        #[serde(default)]
        notes: Option<String>,
    },
    Gate {
        summary: String,
        command: Option<String>,
    },
    Proposal {
        reason: String,
        add: Vec<Participant>,
        remove: Vec<String>,
    },
    Wait {
        seconds: f64,
        reason: String,
    },
    HandOver {
        text: String,
    },
}

impl Ending {
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Claim { .. } => "claim",
            Self::GiveUp { .. } => "giving up",
            Self::Verdict { .. } => "verdict",
            Self::Gate { .. } => "request",
            Self::Proposal { .. } => "proposal",
            Self::Wait { .. } => "wait",
            Self::HandOver { .. } => "hand-over",
        }
    }
}

/// How a provider's process ended, in terms that name no vendor.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Outcome {
    Done,
    /// A usage limit.
    Limited {
        resets_at: Option<Timestamp>,
        message: String,
        /// The model that was asked for, if the limit leaves the provider's other models free.
        model: Option<String>,
    },
    /// The service cannot be reached, or is overloaded.
    Outage {
        message: String,
    },
    /// Logged out, out of credit or not installed; `fix` is a sentence with the command to run.
    Unusable {
        message: String,
        fix: String,
    },
    /// The session is unknown to the CLI or has overflowed, and a fresh one may work.
    SessionLost {
        message: String,
    },
    /// The CLI stopped at the budget that it was handed.
    BudgetSpent,
    Failed {
        message: String,
    },
}

/// A provider's conversation, as `sessions.json` keeps it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Session {
    pub id: String,
    /// The last cumulative figures of a CLI that reports nothing else.
    pub meter: super::Usage,
}

/// Whether an agent CLI has a credential. Only a turn shows that the credential works.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Login {
    LoggedIn,
    /// The CLI has no way to say.
    Unknown,
    LoggedOut,
}

/// How full one of a provider's quota windows is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct QuotaWindow {
    pub name: String,
    pub used_percent: f64,
    pub resets_at: Option<Timestamp>,
    /// The only model that it covers. Without one, it covers the whole account.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub model: Option<String>,
}

/// What a limit of one model calls the model of a participant that names none.
pub(crate) const DEFAULT_MODEL: &str = "default";

/// The name under which a limit is kept: the provider's id, with the model if it covers only one.
pub(crate) fn limit_key(provider: &str, model: Option<&str>) -> String {
    model.map_or_else(|| provider.to_owned(), |model| format!("{provider}/{model}"))
}

/// Whether the limit kept as `key` stops `model` on `provider`. It may name a family of models.
pub(crate) fn limit_covers(key: &str, provider: &str, model: &str) -> bool {
    let limited = key.strip_prefix(provider).and_then(|rest| rest.strip_prefix('/'));
    key == provider
        || limited.is_some_and(|limited| {
            let mut names = model.split(['-', '[']).chain([model]);
            names.any(|name| name.eq_ignore_ascii_case(limited))
        })
}

/// `activity.json`: what the open job is doing now.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Activity {
    /// The id of the job that it belongs to.
    pub job: String,
    pub text: String,
    pub since: Timestamp,
}
