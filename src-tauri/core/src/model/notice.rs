//! What reaches the user while the run goes on: notices and notifications.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{NotifyKind, Timestamp};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Notice {
    pub id: String,
    pub ts: Timestamp,
    pub from: String,
    pub text: String,
    pub options: Vec<String>,
    pub status: NoticeStatus,
    pub answer: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum NoticeStatus {
    #[default]
    Open,
    Answered,
    Held,
    Dismissed,
}

/// What the desktop, the webhook and the notify command are told.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Notification {
    pub kind: NotifyKind,
    /// The project's folder.
    pub project: String,
    pub title: String,
    pub text: String,
    /// The project's page on the phone server, while one runs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
}
