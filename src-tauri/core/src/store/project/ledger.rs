//! `turns.jsonl`: every span of the run. It never rotates, so damage to `state.json` lifts no ceiling.

use crate::model::{Result, RunState, Span, Totals};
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

    /// The run's state. If it has lost its totals, they are summed again from the ledger.
    pub fn state(&self) -> Loaded<RunState> {
        let mut state = self.load::<RunState>();
        if state.value.totals.spans == 0 {
            self.restore_totals(&mut state.value.totals);
        }
        state
    }

    /// Raises `totals` to what the ledger holds, if that is more.
    pub fn restore_totals(&self, totals: &mut Totals) {
        let mut sum = Totals::default();
        self.spans().for_each(|span| sum.add(&span));
        let behind = sum.spans > totals.spans
            || sum.turns > totals.turns
            || sum.spend.cost_usd > totals.spend.cost_usd
            || sum.spend.tokens() > totals.spend.tokens();
        if behind {
            *totals = sum;
        }
    }
}

impl LockedStore<'_> {
    pub fn record_spans(&self, spans: &[&Span]) -> Result<()> {
        jsonl::append(&self.file(NAME), spans, Durability::Synced)
    }
}
