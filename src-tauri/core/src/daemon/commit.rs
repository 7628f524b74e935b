//! The commit point. `state.json` is written first, with the effects that it lists as pending, and they follow.

use crate::config::{self, Setup};
use crate::model::{
    Effect, ErrorKind, Event, Job, Level, Result, RunState, Span, TurnRecord, Usage,
};
use crate::store::LockedStore;
use crate::store::project::events;
use crate::store::project::files::{Cursors, Inbox};
use crate::store::project::meter::Meter;
use crate::sys::disk::{self, Durability};
use crate::sys::side_by_side;

/// With less than this free in the repository, a turn would be paid for and could save nothing.
const WORKING_ROOM: usize = 256 * 1024;
/// How far back a pending record can lie, since nothing else is committed while it is pending.
const REPLAY_WINDOW: usize = 2_000;

pub(super) struct Committer {
    /// The state in memory is the one on disk, and all its pending effects are done.
    stored: bool,
    /// Some pending effects may have been carried out already, before a crash or a failure.
    replaying: bool,
    /// The last job that was let begin, by this daemon or an earlier one.
    admitted: Option<String>,
    meter: Option<Meter>,
}

impl Committer {
    pub fn new(left_over: Option<&Job>) -> Self {
        let admitted = left_over.map(|job| job.id.clone());
        Self { stored: false, replaying: true, admitted, meter: None }
    }

    /// Puts what the open turn has used on the disk, ahead of the state and whatever fails there.
    pub fn meter(&mut self, usage: Usage) {
        if let Some(Err(error)) = self.meter.as_mut().map(|meter| meter.note(usage)) {
            tracing::warn!("The turn's spend is not on disk yet. {error}");
        }
    }

    /// A new job begins only if the run's files can be read, both disks have room, and it is charged.
    fn admit(&mut self, locked: &LockedStore, state: &RunState) -> Result<()> {
        let Some(job) = state.job.as_ref().filter(|job| self.admitted.as_ref() != Some(&job.id))
        else {
            return Ok(());
        };
        locked.require_readable()?;
        locked.keep_reserve()?;
        disk::require_room(locked.root(), WORKING_ROOM)?;
        if locked.has_own_worktree() {
            // Its commits go to the user's repository, which may be on another disk.
            disk::require_room(&locked.project_root().join(".git"), WORKING_ROOM)?;
        }
        if let Some(open) = state.open_turn() {
            self.meter = Some(locked.start_meter(job, open)?);
        }
        self.admitted = Some(job.id.clone());
        Ok(())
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
        self.admit(locked, state)?;
        let replaying = std::mem::replace(&mut self.replaying, true);
        if state.pending_effects.iter().any(Effect::tells_of_completion) {
            crate::forge::job::owe(locked)?;
        }
        locked.write(state)?;
        if replaying {
            forget_what_is_done(locked, state)?;
        }
        // Most of their time is waiting for the disk, and they share no file.
        let (carried_out, turns_kept) = side_by_side(
            || carry_out(locked, &state.pending_effects),
            || record_spans(locked, state).and_then(|()| align_turn_record(locked, state, setup)),
        );
        carried_out.and(turns_kept)?;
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
}

fn forget_what_is_done(locked: &LockedStore, state: &mut RunState) -> Result<()> {
    if state.pending_effects.is_empty() {
        return Ok(());
    }
    // A file that cannot be read would pass for one that holds none of them.
    let posts: Vec<String> =
        locked.last_posts(REPLAY_WINDOW)?.into_iter().filter_map(|post| post.key).collect();
    let spans: Vec<String> =
        locked.last_spans(REPLAY_WINDOW)?.into_iter().map(|span| span.id).collect();
    locked.require_file_readable(events::NAME)?;
    let events: Vec<Event> =
        locked.events().before(None).take(REPLAY_WINDOW).map(|entry| entry.event).collect();
    state.pending_effects.retain(|effect| match effect {
        Effect::Post(post) => !post.key.as_ref().is_some_and(|key| posts.contains(key)),
        Effect::Span(span) => !spans.contains(&span.id),
        Effect::Event(event) => !events.contains(event),
        _ => true,
    });
    Ok(())
}

fn carry_out(locked: &LockedStore, effects: &[Effect]) -> Result<()> {
    let mut events = Vec::new();
    for effect in effects {
        match effect {
            Effect::Event(event) => events.push(event.clone()),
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
            Effect::Span(_) | Effect::Notify { .. } | Effect::Suspend => {}
        }
    }
    if !events.is_empty() {
        locked.log_events(&events, Durability::Synced)?;
    }
    Ok(())
}

fn record_spans(locked: &LockedStore, state: &RunState) -> Result<()> {
    let spans = state.pending_effects.iter().filter_map(|effect| match effect {
        Effect::Span(span) => Some(&**span),
        _ => None,
    });
    let spans: Vec<&Span> = spans.collect();
    if spans.is_empty() { Ok(()) } else { locked.record_spans(&spans) }
}

/// Makes `turn.json` say what the state says: which turn is open, or that none is.
fn align_turn_record(locked: &LockedStore, state: &RunState, setup: &Setup) -> Result<()> {
    let record = locked.load::<TurnRecord>().readable()?;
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
    Ok(())
}
