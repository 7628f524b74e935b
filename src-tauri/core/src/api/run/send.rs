//! Sending the team a message, which also becomes part of the goal.

use serde::Deserialize;
use ts_rs::TS;

use super::attachments;
use crate::api::Project;
use crate::api::launch::Delivery;
use crate::config;
use crate::model::{Error, Message, Request, Result, USER, limits, text};
use crate::store::Store;
use crate::store::project::files::Inbox;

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

#[derive(Debug, Deserialize, TS)]
pub struct MessageKey {
    /// The `key` of its post.
    pub key: String,
}

/// Takes a message out of the goal and the queue. The thread is never rewritten, so if the message
/// is there already, the team is told to ignore it.
pub fn take_back(project: &Project, MessageKey { key }: MessageKey) -> Result<()> {
    const RECENT_POSTS: usize = 100;
    let store = &project.store;
    let too_late = || {
        Error::refused(
            "That message can no longer be taken back.",
            "Send another that corrects it.",
        )
    };
    // A task's first message is the task itself.
    if store.is_led_by_backlog() && store.run().started_at.is_none() {
        return Err(too_late());
    }
    let locked = store.lock()?;
    let mut waiting = locked.try_read::<Inbox>()?.operations.into_iter();
    let queued = waiting.find_map(|operation| match operation.request {
        Request::Message(message) if operation.id == key => Some((message, operation.ts)),
        _ => None,
    });
    let mut recent = store.posts_newest_first().take(RECENT_POSTS);
    let post = recent.find(|post| post.from == USER && post.key.as_ref() == Some(&key));
    let is_posted = post.is_some();
    let posted = post
        .map(|post| (Message { text: post.text, to: post.next, ..Message::default() }, post.ts));
    let (message, sent_at) = queued.or(posted).ok_or_else(too_late)?;
    if !config::goal::unsend(&locked, &message, sent_at)? {
        return Err(too_late());
    }
    locked.update(|inbox: &mut Inbox| inbox.operations.retain(|operation| operation.id != key))?;
    if is_posted {
        let words = text::headline(&message.text, 200);
        let text = format!("The user took this message back, so ignore it:\n\n> {words}");
        locked.enqueue(Request::Tell { text })?;
    }
    Ok(())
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
