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
    /// The answer that the team went on with.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub chosen: Option<String>,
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

impl Notice {
    /// Whether it still awaits an answer.
    pub fn is_pending(&self) -> bool {
        matches!(self.status, NoticeStatus::Open | NoticeStatus::Held)
    }
}

impl Notification {
    /// The start of the text, escaped where the desktop would read it as markup.
    pub fn desktop_body(&self) -> String {
        let text = super::text::first_chars(&self.text, 400).replace(super::text::is_unseen, " ");
        if cfg!(any(target_os = "macos", windows)) {
            return text;
        }
        text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
    }
}
