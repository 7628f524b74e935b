//! What other processes ask of the daemon, through `inbox.json` and `control.json`.

use serde::{Deserialize, Serialize};

use super::{Post, PostKind, Timestamp, USER};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Operation {
    pub id: String,
    pub ts: Timestamp,
    #[serde(flatten)]
    pub request: Request,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Request {
    /// Start or resume, with a deadline if one is given. One in the past clears the old one.
    Start {
        until: Option<Timestamp>,
    },
    Message(Message),
    Approve {
        /// The gate or proposal. It is stored beside the operation's own `id`.
        #[serde(rename = "answers")]
        id: String,
    },
    Deny {
        #[serde(rename = "answers")]
        id: String,
        reason: Option<String>,
    },
    /// Tell the team something in AutoDev's voice, waking nobody.
    Tell {
        text: String,
    },
    /// The user restored a checkpoint: `text` tells the team, and any claim is withdrawn.
    Restored {
        text: String,
    },
    /// The base was merged into the run's branch. If that was `clean`, a completed run's claim is
    /// proved again with no turn.
    Synced {
        text: String,
        clean: bool,
    },
    /// A participant left a notice that the user should hear of.
    Noticed {
        from: String,
        text: String,
    },
    /// End the daemon if the run is at rest, leaving its status and reason as they are.
    Retire,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Message {
    pub text: String,
    pub to: Option<String>,
    /// End the open turn and resume it with this message.
    pub now: bool,
    pub attachments: Vec<String>,
    /// The question of the notice that it answers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<String>,
}

impl Message {
    /// The post that it becomes, named by the id of its operation.
    pub fn into_post(self, key: String, ts: Timestamp) -> Post {
        Post {
            next: self.to,
            attachments: Some(self.attachments).filter(|attachments| !attachments.is_empty()),
            key: Some(key),
            ..Post::new(ts, USER, PostKind::Message, self.text)
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Command {
    #[default]
    None,
    Pause,
    Resume,
    Stop,
}
