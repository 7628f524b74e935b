//! What the team may do only with the user's approval.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Participant;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Gate {
    pub id: String,
    pub from: String,
    pub summary: String,
    pub command: Option<String>,
    /// Approved, and its command runs as soon as the run goes on.
    #[serde(default)]
    pub approved: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Proposal {
    pub id: String,
    pub from: String,
    pub reason: String,
    pub add: Vec<Participant>,
    pub remove: Vec<String>,
}
