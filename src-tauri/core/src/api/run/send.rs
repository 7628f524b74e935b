//! Sending the team a message, which also becomes part of the goal.

use serde::Deserialize;
use ts_rs::TS;

use super::attachments;
use crate::api::Project;
use crate::api::launch::Delivery;
use crate::config;
use crate::model::{Error, Message, Result, limits};
use crate::store::Store;

#[derive(Debug, Default, Deserialize, TS)]
#[serde(default)]
pub struct SendRequest {
    pub text: String,
    /// The participant who gets the next turn; whoever is due, unless given.
    #[ts(optional = nullable)]
    pub to: Option<String>,
    /// End the open turn, and resume it with this message.
    #[ts(as = "Option<bool>", optional)]
    pub now: bool,
    /// Paths of images that are already stored with the project.
    #[ts(as = "Option<Vec<String>>", optional)]
    pub attachments: Vec<String>,
}

/// Runs nothing, so it also works in a folder that is not yet trusted.
pub fn send(project: &Project, request: SendRequest) -> Result<Delivery> {
    let (store, SendRequest { mut text, to, now, attachments }) = (&project.store, request);
    check_length(text.len())?;
    for path in &attachments {
        attachments::require(project, path)?;
        if !text.contains(path) {
            text = format!("{}\n\nAttached image: {path}", text.trim_end()).trim_start().into();
        }
    }
    if text.trim().is_empty() {
        return Err(Error::invalid("The message is empty.", "Say what the team should do."));
    }
    project.require_project()?;
    let to = to.map(|to| addressee(store, &to)).transpose()?;
    if crate::api::backlog::add_to_text(store, &text)? {
        return Ok(Delivery { delivered: false });
    }
    config::goal::send(&store.lock()?, Message { text, to, now, attachments, question: None })?;
    Ok(Delivery { delivered: store.is_attended() })
}

/// Refuses a message of that many bytes, if it is too long.
pub fn check_length(bytes: usize) -> Result<()> {
    if bytes <= limits::MESSAGE_BYTES {
        return Ok(());
    }
    Err(Error::invalid(
        format!("The message is longer than the limit of {} MiB.", limits::MESSAGE_BYTES >> 20),
        "Save the text as a file in the project, and send a message that names the file.",
    ))
}

fn addressee(store: &Store, named: &str) -> Result<String> {
    Ok(config::team::find(&config::setup(store).team, named)?.id.clone())
}
