//! `turns.jsonl`: every span of the run. It never rotates, so damage to `state.json` lifts no ceiling.

use super::meter::Reading;
use crate::model::{Effect, Job, Result, RunState, Span, Totals, Usage, Work};
use crate::store::io::document::Loaded;
use crate::store::io::jsonl;
use crate::store::{LockedStore, Store};
use crate::sys::disk::Durability;

pub const NAME: &str = "turns.jsonl";

impl Store {
    pub fn spans_newest_first(&self) -> impl Iterator<Item = Span> + use<> {
        jsonl::newest_first(&self.file(NAME))
    }

    pub fn spans(&self) -> impl Iterator<Item = Span> + use<> {
        jsonl::oldest_first(&self.file(NAME))
    }

    /// The last `count` spans, newest first. It fails if they cannot be read.
    pub fn last_spans(&self, count: usize) -> Result<Vec<Span>> {
        jsonl::last(&self.file(NAME), count)
    }

    /// The run's state, for showing. If it has lost its totals, they are summed again.
    pub fn state(&self) -> Loaded<RunState> {
        let mut state = self.load::<RunState>();
        let metered = self.read::<Reading>().turn;
        take_reading(&mut state.value, metered.as_ref());
        if state.value.totals.spans == 0 {
            let _ = self.restore_totals(&mut state.value, metered);
        }
        state
    }

    /// The run's state with all that any file knows it to have spent. It fails if one is unreadable.
    pub fn try_state(&self) -> Result<RunState> {
        let (mut state, metered) = (self.try_read()?, self.try_read::<Reading>()?.turn);
        take_reading(&mut state, metered.as_ref());
        self.restore_totals(&mut state, metered)?;
        Ok(state)
    }

    fn restore_totals(&self, state: &mut RunState, metered: Option<Span>) -> Result<()> {
        // Only a state that was lost can have forgotten a turn that the meter knows.
        let mut forgotten = if state.started_at.is_none() { metered } else { None };
        let mut sum = Totals::default();
        jsonl::for_each(&self.file(NAME), |span: Span| {
            forgotten.take_if(|turn| turn.id == span.id);
            // A turn can end between the reading of the two files, and must still count only once.
            if let Some(Job { id, work: Work::Turn(open), .. }) = &mut state.job {
                open.usage.take_if(|_| *id == span.id);
            }
            sum.add(&span);
        })?;
        state.totals.raise_to(sum);
        let is_owed = |turn: &Span| {
            let mut owed = state.pending_effects.iter();
            owed.any(|effect| matches!(effect, Effect::Span(span) if span.id == turn.id))
        };
        let is_open = |turn: &Span| state.job.as_ref().is_some_and(|job| job.id == turn.id);
        if let Some(turn) = forgotten.filter(|turn| !is_owed(turn) && !is_open(turn)) {
            state.totals.add(&turn);
            state.pending_effects.push(Effect::Span(Box::new(turn)));
        }
        Ok(())
    }
}

/// Gives the open turn what the meter has heard and `state.json` has not.
fn take_reading(state: &mut RunState, metered: Option<&Span>) {
    let Some((job, metered)) = state.job.as_mut().zip(metered) else { return };
    let (Work::Turn(open), Some(usage)) = (&mut job.work, metered.usage) else { return };
    let stored = open.usage.unwrap_or_default();
    if job.id == metered.id && usage != Usage::default() && usage.cost_usd >= stored.cost_usd {
        open.usage = Some(usage);
    }
}

impl LockedStore<'_> {
    pub fn record_spans(&self, spans: &[&Span]) -> Result<()> {
        jsonl::append(&self.file(NAME), spans, Durability::Synced)
    }
}
