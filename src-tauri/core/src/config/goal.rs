//! Adding a message to `goal.md` and to the inbox: to both or to neither, whatever fails.
//!
//! The message is first staged in `inbox.json`, where the daemon does not see it. It counts as sent
//! once `goal.md` holds it. One more write then moves it from the stage into the queue.

use chrono::Local;
use serde::{Deserialize, Serialize};

use super::sources::{self, GOAL};
use super::{edited, pin};
use crate::model::{Message, Operation, Request, Result, Timestamp};
use crate::store::LockedStore;
use crate::store::io::document::Document;
use crate::store::project::files::Inbox;

#[derive(Default, Serialize, Deserialize)]
struct StagedInbox {
    #[serde(flatten)]
    inbox: Inbox,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    staged: Option<Staged>,
}

impl Document for StagedInbox {
    const NAME: &str = Inbox::NAME;
}

#[derive(Serialize, Deserialize)]
struct Staged {
    operation: Operation,
    /// The heading and the text. The goal did not hold this before, so finding it is proof.
    entry: String,
}

/// Appends `message` to the goal, and queues it for the daemon.
pub fn send(locked: &LockedStore, message: Message) -> Result<()> {
    finish_pending(locked)?;
    locked.repo_file(GOAL)?;
    pin::require_readable(locked)?;
    let goals = [written(locked)?, pin::in_force(locked).remove(GOAL).unwrap_or_default()];
    let operation = Operation::new(Request::Message(message.clone()));
    let entry = entries(&message, operation.ts)
        .find(|entry| goals.iter().all(|goal| !goal.contains(entry)))
        .unwrap_or_default();
    let staged = Staged { operation, entry: entry.clone() };
    locked.update(|inbox: &mut StagedInbox| inbox.staged = Some(staged))?;
    let sent = append(locked, &entry).and_then(|()| unstage(locked, true));
    if let Err(cause) = sent {
        if !written(locked)?.contains(&entry) {
            return Err(cause);
        }
        // It is in the goal, so it will be delivered: reporting a failure would get it sent twice.
        let _ = finish_pending(locked);
    }
    Ok(())
}

/// The ways in which `message` can stand in the goal. Two of the same second differ by a count.
fn entries(message: &Message, sent_at: Timestamp) -> impl Iterator<Item = String> {
    let time = sent_at.with_timezone(&Local).format("%Y-%m-%d %H:%M:%S %:z").to_string();
    let to = message.to.as_ref().map(|to| format!(", to {to}")).unwrap_or_default();
    (1..).map(|n| if n == 1 { String::new() } else { format!(" ({n})") }).map(move |count| {
        edited::clean(&format!("## {time}{to}{count}\n\n{}", message.text.trim_end()))
    })
}

/// Takes out of the goal what [`send`] put there. Says whether it was still there, unedited.
pub fn unsend(locked: &LockedStore, message: &Message, sent_at: Timestamp) -> Result<bool> {
    finish_pending(locked)?;
    let goal = written(locked)?;
    let held = entries(message, sent_at).take_while(|entry| goal.contains(entry));
    let Some(entry) = held.last() else { return Ok(false) };
    pin::edit(locked, GOAL, |goal| {
        let clean = edited::clean(goal);
        let Some((before, after)) = clean.split_once(&entry) else { return Ok(goal.to_owned()) };
        let rest = format!("{before}{}", after.trim_start_matches('\n'));
        Ok(edited::ended_like(goal, rest.trim_end()))
    })?;
    Ok(true)
}

/// Completes a [`send`] that was cut short after the goal took the message, and forgets any other.
pub fn finish_pending(locked: &LockedStore) -> Result<()> {
    let staged = locked.try_read::<StagedInbox>()?.staged;
    let Some(Staged { entry, .. }) = staged else { return Ok(()) };
    // A goal that cannot be read may well hold the message, which then stays staged.
    let Ok(sent) = written(locked).map(|goal| goal.contains(&entry)) else { return Ok(()) };
    if sent {
        append(locked, &entry)?;
    }
    unstage(locked, sent)
}

fn written(locked: &LockedStore) -> Result<String> {
    Ok(edited::clean(&sources::read(locked, GOAL)?.unwrap_or_default()))
}

fn append(locked: &LockedStore, entry: &str) -> Result<()> {
    pin::edit(locked, GOAL, |goal| {
        let clean = edited::clean(goal);
        if clean.contains(entry) {
            return Ok(goal.to_owned());
        }
        let gap = if clean.is_empty() || clean.ends_with("\n\n") { "" } else { "\n" };
        Ok(edited::appended(goal, &[gap, entry].concat()))
    })
}

fn unstage(locked: &LockedStore, sent: bool) -> Result<()> {
    locked.update(|StagedInbox { inbox, staged }| {
        if let Some(staged) = staged.take()
            && sent
        {
            inbox.operations.push(staged.operation);
        }
    })
}
