//! What a run waits for: time, or a provider.

use serde::{Deserialize, Serialize};

use super::Timestamp;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Wait {
    pub cause: WaitCause,
    pub started_at: Timestamp,
    pub until: Timestamp,
    pub seconds: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum WaitCause {
    /// The backoff after a failure.
    Retry,
    /// The `wait` tool.
    Asked,
    Limit,
    Outage,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Block {
    pub cause: BlockCause,
    #[serde(default)]
    pub since: Timestamp,
    /// When to try it again; `None` is not before the user resumes.
    pub until: Option<Timestamp>,
    /// How many tries in a row met this cause.
    pub tries: u32,
    pub message: String,
    /// What the user can do about it.
    #[serde(default)]
    pub fix: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum BlockCause {
    Limit,
    Outage,
    Unusable,
    /// Its turns keep failing. It is still tried when no other provider can be.
    Failing,
}

impl Block {
    /// The cause, and the fix if there is one.
    pub fn explanation(&self) -> String {
        self.fix.iter().fold(self.message.clone(), |cause, fix| format!("{cause} {fix}"))
    }
}
