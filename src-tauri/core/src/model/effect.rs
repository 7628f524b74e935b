//! What the rules ask the daemon to write or send.

use serde::{Deserialize, Serialize};

use super::{Event, Notice, NotifyKind, Participant, Post, Span};

/// A write that the rules decided on. Doing one twice does no harm.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Effect {
    Event(Event),
    Post(Post),
    Span(Box<Span>),
    Notice(Notice),
    Cursor {
        participant: String,
        post: u64,
    },
    ChangeTeam {
        add: Vec<Participant>,
        remove: Vec<String>,
    },
    Notify {
        kind: NotifyKind,
        title: String,
        text: String,
        /// The next step for a terminal, which a desktop notification leaves out.
        #[serde(default)]
        advice: Option<String>,
    },
    Suspend,
}

impl Effect {
    pub fn tells_of_completion(&self) -> bool {
        matches!(self, Self::Notify { kind: NotifyKind::Completed, .. })
    }
}
