//! Who pays for a provider's turns.

use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Payer {
    pub provider: String,
    pub kind: PayerKind,
    /// A sentence that names the CLI, and where its key is set.
    pub message: String,
    /// Set if turns are billed although there is a subscription.
    pub warning: Option<String>,
    /// The way to change that.
    pub fix: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum PayerKind {
    Subscription,
    ApiKey,
    /// An account with a cloud that hosts the model.
    Cloud,
    Unknown,
}
