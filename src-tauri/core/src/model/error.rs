//! The one error type: a kind for programs, a cause and a next step for people.

use std::io;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Action;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, PartialEq, Serialize, TS, thiserror::Error)]
#[error("{message} {hint}")]
#[ts(rename = "ApiError")]
pub struct Error {
    pub kind: ErrorKind,
    /// The cause, as a sentence.
    pub message: String,
    /// The next step, as a sentence for a terminal.
    pub hint: String,
    /// The next step as a control. A window shows this in place of `hint`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub action: Option<Box<Action>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ErrorKind {
    /// The input is wrong or too large.
    Invalid,
    NotFound,
    Untrusted,
    /// The input is fine, but the present state does not allow it.
    Refused,
    /// The same call succeeds once the user has said yes.
    NeedsConfirmation,
    /// A ceiling is reached, and must be raised first.
    Ceiling,
    /// A lock is held; the same call may succeed later.
    Busy,
    /// Something else changed the same thing first.
    Conflict,
    DiskFull,
    /// The system or another program failed.
    System,
}

impl Error {
    pub fn new(kind: ErrorKind, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { kind, message: message.into(), hint: hint.into(), action: None }
    }

    pub(crate) fn action(self, action: impl Into<Action>) -> Self {
        Self { action: Some(Box::new(action.into())), ..self }
    }

    /// With a sentence on what it broke off, in front of its cause.
    pub(crate) fn after(self, sentence: &str) -> Self {
        Self { message: format!("{sentence} {}", self.message), ..self }
    }

    pub fn invalid(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message, hint)
    }

    pub fn not_found(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(ErrorKind::NotFound, message, hint)
    }

    pub fn refused(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(ErrorKind::Refused, message, hint)
    }

    pub fn system(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(ErrorKind::System, message, hint)
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        let message = format!("{}.", super::text::capitalised(&error.to_string()));
        match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                Self::new(ErrorKind::DiskFull, message, "Free some disk space, then try again.")
            }
            io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
                Self::system(message, "Check who owns that path and whether it is writable.")
            }
            _ => Self::system(message, "Fix that, then try again."),
        }
    }
}
