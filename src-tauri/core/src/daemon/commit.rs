//! The commit point. `state.json` is written first, with the effects that it owes, and they follow.

use crate::config::{self, Setup};
use crate::model::{
    Command, Effect, Error, ErrorKind, Event, Level, Result, RunState, Span, TurnRecord,
};
use crate::store::project::files::{Control, Cursors, Inbox};
use crate::store::{Held, Store};
use crate::sys::disk::{self, Durability};

/// Room kept back on the disk, so that a run can still say that the disk is full.
const RESERVE: &str = "reserve";
const RESERVE_BYTES: usize = 256 * 1024;
/// How far back an owed record can lie, since nothing else is committed while it is owed.
const REPLAY_WINDOW: usize = 2_000;

pub(super) struct Committer {
    /// The state in memory is the one on disk, and all that it owed is done.
    stored: bool,
    /// Some owed effects may have been carried out already, before a crash or a failure.
    replaying: bool,
}

impl Committer {
    pub fn new(held: &Held) -> Self {
        let _ =
            disk::write_private(&held.file(RESERVE), &vec![0; RESERVE_BYTES], Durability::Unsynced);
        Self { stored: false, replaying: true }
    }

    pub fn is_stored(&self) -> bool {
        self.stored
    }

    pub fn mark_unstored(&mut self, changed: bool) {
        self.stored &= !changed;
    }

    /// Stores `state` and carries out its writes. Gives the effects that reach outside the store.
    pub fn commit(
        &mut self,
        held: &Held,
        state: &mut RunState,
        setup: &Setup,
    ) -> Result<Vec<Effect>> {
        self.stored = false;
        let replaying = std::mem::replace(&mut self.replaying, true);
        held.write(state)?;
        if replaying {
            forget_what_is_done(held, state);
        }
        carry_out(held, &state.owed)?;
        align_turn_record(held, state, setup)?;
        acknowledge(held, state)?;
        let is_errand = |effect: &Effect| matches!(effect, Effect::Notify { .. } | Effect::Suspend);
        state.owed.retain(is_errand);
        let errands = std::mem::take(&mut state.owed);
        // An errand leaves no trace to check for, so it is struck off before it is run.
        if !errands.is_empty() {
            held.write(state).inspect_err(|_| state.owed.clone_from(&errands))?;
        }
        (self.stored, self.replaying) = (true, false);
        Ok(errands)
    }

    pub fn make_room(&self, store: &Store, error: &Error) {
        if error.kind == ErrorKind::DiskFull {
            let _ = disk::remove_file(&store.file(RESERVE));
        }
    }

    pub fn close(&self, held: &Held, state: &RunState) -> Result<()> {
        held.write(state)?;
        Ok(disk::remove_file(&held.file(RESERVE))?)
    }
}

fn forget_what_is_done(held: &Held, state: &mut RunState) {
    if state.owed.is_empty() {
        return;
    }
    let posts: Vec<String> =
        held.posts_newest_first().take(REPLAY_WINDOW).filter_map(|post| post.key).collect();
    let spans: Vec<String> =
        held.spans_newest_first().take(REPLAY_WINDOW).map(|span| span.id).collect();
    let events: Vec<Event> =
        held.events().before(None).take(REPLAY_WINDOW).map(|entry| entry.event).collect();
    state.owed.retain(|effect| match effect {
        Effect::Post(post) => !post.key.as_ref().is_some_and(|key| posts.contains(key)),
        Effect::Span(span) => !spans.contains(&span.id),
        Effect::Event(event) => !events.contains(event),
        _ => true,
    });
}

fn carry_out(held: &Held, effects: &[Effect]) -> Result<()> {
    let (mut events, mut spans): (Vec<Event>, Vec<&Span>) = (Vec::new(), Vec::new());
    for effect in effects {
        match effect {
            Effect::Event(event) => events.push(event.clone()),
            Effect::Span(span) => spans.push(span),
            Effect::Post(post) => drop(held.post(post.clone())?),
            Effect::Notice(notice) => drop(held.add_notice(notice)?),
            Effect::Cursor { participant, post } => {
                held.update(|Cursors(cursors)| cursors.insert(participant.clone(), *post))?;
            }
            Effect::ChangeTeam { add, remove } => match config::team::change(held, add, remove) {
                // Trying again would fail again, and hold up everything behind it.
                Err(error) if error.kind != ErrorKind::DiskFull => {
                    held.log(
                        Level::Error,
                        "step.error",
                        format!("The team was not changed. {error}"),
                    )?;
                }
                changed => changed?,
            },
            Effect::Notify { .. } | Effect::Suspend => {}
        }
    }
    if !spans.is_empty() {
        held.record_spans(&spans)?;
    }
    if !events.is_empty() {
        held.log_events(&events, Durability::Synced)?;
    }
    Ok(())
}

/// Makes `turn.json` say what the state says: which turn is open, or that none is.
fn align_turn_record(held: &Held, state: &RunState, setup: &Setup) -> Result<()> {
    let record = held.load::<TurnRecord>();
    match state.job.as_ref().zip(state.open_turn()) {
        Some((job, _)) if record.value.id == job.id => Ok(()),
        Some((job, open)) => held.write(&TurnRecord {
            id: job.id.clone(),
            open: true,
            participant: open.participant.clone(),
            provider: open.provider.clone(),
            audit: open.audit,
            team: setup.team.iter().map(|member| member.id.clone()).collect(),
            ..TurnRecord::default()
        }),
        None if record.value.open => held.write(&TurnRecord { open: false, ..record.value }),
        None => Ok(()),
    }
}

/// Clears what was taken. Whoever asked sees that as the sign that it has had its effect.
fn acknowledge(held: &Held, state: &RunState) -> Result<()> {
    if !state.taken.is_empty() {
        held.update(|inbox: &mut Inbox| {
            inbox.operations.retain(|operation| !state.taken.contains(&operation.id))
        })?;
    }
    if held.read::<Control>().command != Command::None {
        held.write(&Control::default())?;
    }
    Ok(())
}
