//! The commit point. `state.json` is written first, with the effects that it lists as pending, and they follow.

use crate::config::{self, Setup};
use crate::model::{
    Command, Effect, Error, ErrorKind, Event, Level, Result, RunState, Span, TurnRecord,
};
use crate::store::project::files::{Control, Cursors, Inbox};
use crate::store::{LockedStore, Store};
use crate::sys::disk::{self, Durability};

/// Room kept back on the disk, so that a run can still say that the disk is full.
const RESERVE: &str = "reserve";
const RESERVE_BYTES: usize = 256 * 1024;
/// How far back an pending record can lie, since nothing else is committed while it is pending.
const REPLAY_WINDOW: usize = 2_000;

pub(super) struct Committer {
    /// The state in memory is the one on disk, and all that it pending is done.
    stored: bool,
    /// Some pending effects may have been carried out already, before a crash or a failure.
    replaying: bool,
}

impl Committer {
    pub fn new(locked: &LockedStore) -> Self {
        let _ = disk::write_private(
            &locked.file(RESERVE),
            &vec![0; RESERVE_BYTES],
            Durability::Unsynced,
        );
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
        locked: &LockedStore,
        state: &mut RunState,
        setup: &Setup,
    ) -> Result<Vec<Effect>> {
        self.stored = false;
        let replaying = std::mem::replace(&mut self.replaying, true);
        locked.write(state)?;
        if replaying {
            forget_what_is_done(locked, state);
        }
        carry_out(locked, &state.pending_effects)?;
        align_turn_record(locked, state, setup)?;
        acknowledge(locked, state)?;
        let is_side_effect =
            |effect: &Effect| matches!(effect, Effect::Notify { .. } | Effect::Suspend);
        state.pending_effects.retain(is_side_effect);
        let side_effects = std::mem::take(&mut state.pending_effects);
        // A side effect leaves no trace to check for, so it is struck off before it is run.
        if !side_effects.is_empty() {
            locked.write(state).inspect_err(|_| state.pending_effects.clone_from(&side_effects))?;
        }
        (self.stored, self.replaying) = (true, false);
        Ok(side_effects)
    }

    pub fn make_room(&self, store: &Store, error: &Error) {
        if error.kind == ErrorKind::DiskFull {
            let _ = disk::remove_file(&store.file(RESERVE));
        }
    }

    pub fn close(&self, locked: &LockedStore, state: &RunState) -> Result<()> {
        locked.write(state)?;
        Ok(disk::remove_file(&locked.file(RESERVE))?)
    }
}

fn forget_what_is_done(locked: &LockedStore, state: &mut RunState) {
    if state.pending_effects.is_empty() {
        return;
    }
    let posts: Vec<String> =
        locked.posts_newest_first().take(REPLAY_WINDOW).filter_map(|post| post.key).collect();
    let spans: Vec<String> =
        locked.spans_newest_first().take(REPLAY_WINDOW).map(|span| span.id).collect();
    let events: Vec<Event> =
        locked.events().before(None).take(REPLAY_WINDOW).map(|entry| entry.event).collect();
    state.pending_effects.retain(|effect| match effect {
        Effect::Post(post) => !post.key.as_ref().is_some_and(|key| posts.contains(key)),
        Effect::Span(span) => !spans.contains(&span.id),
        Effect::Event(event) => !events.contains(event),
        _ => true,
    });
}

fn carry_out(locked: &LockedStore, effects: &[Effect]) -> Result<()> {
    let (mut events, mut spans): (Vec<Event>, Vec<&Span>) = (Vec::new(), Vec::new());
    for effect in effects {
        match effect {
            Effect::Event(event) => events.push(event.clone()),
            Effect::Span(span) => spans.push(span),
            Effect::Post(post) => drop(locked.post(post.clone())?),
            Effect::Notice(notice) => drop(locked.add_notice(notice)?),
            Effect::Cursor { participant, post } => {
                locked.update(|Cursors(cursors)| cursors.insert(participant.clone(), *post))?;
            }
            Effect::ChangeTeam { add, remove } => match config::team::change(locked, add, remove) {
                // Trying again would fail again, and hold up everything behind it.
                Err(error) if error.kind != ErrorKind::DiskFull => {
                    locked.log(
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
        locked.record_spans(&spans)?;
    }
    if !events.is_empty() {
        locked.log_events(&events, Durability::Synced)?;
    }
    Ok(())
}

/// Makes `turn.json` say what the state says: which turn is open, or that none is.
fn align_turn_record(locked: &LockedStore, state: &RunState, setup: &Setup) -> Result<()> {
    let record = locked.load::<TurnRecord>();
    match state.job.as_ref().zip(state.open_turn()) {
        Some((job, _)) if record.value.id == job.id => Ok(()),
        Some((job, open)) => locked.write(&TurnRecord {
            id: job.id.clone(),
            open: true,
            participant: open.participant.clone(),
            provider: open.provider.clone(),
            audit: open.audit,
            team: setup.team.iter().map(|member| member.id.clone()).collect(),
            ..TurnRecord::default()
        }),
        None if record.value.open => locked.write(&TurnRecord { open: false, ..record.value }),
        None => Ok(()),
    }
}

/// Clears what was taken. Whoever asked sees that as the sign that it has had its effect.
fn acknowledge(locked: &LockedStore, state: &RunState) -> Result<()> {
    if !state.taken.is_empty() {
        locked.update(|inbox: &mut Inbox| {
            inbox.operations.retain(|operation| !state.taken.contains(&operation.id))
        })?;
    }
    if locked.read::<Control>().command != Command::None {
        locked.write(&Control::default())?;
    }
    Ok(())
}
