//! `meter.json`: the newest turn's charge, and what it has reported.
//!
//! It is made before the turn starts and then overwritten in place through an open handle, which
//! takes neither free space, nor a permission, nor the project's lock.

use std::fs::File;

use serde::{Deserialize, Serialize};

use crate::model::{Job, OpenTurn, Result, Span, SpanKind, Usage};
use crate::store::LockedStore;
use crate::store::io::document::{self, Document};
use crate::sys::disk::{self, Durability};

/// The spaces after the JSON, for the figures to grow into.
const ROOM: usize = 256;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Reading {
    /// The turn as the ledger should have it if nothing more is heard of it.
    pub turn: Option<Span>,
}

impl Document for Reading {
    const NAME: &str = "meter.json";
}

pub struct Meter {
    file: File,
    length: usize,
    charge: f64,
    turn: Span,
}

impl LockedStore<'_> {
    pub fn start_meter(&self, job: &Job, open: &OpenTurn) -> Result<Meter> {
        let kind = if open.audit { SpanKind::Audit } else { SpanKind::Turn };
        let usage = open.usage.unwrap_or_default();
        let turn = Span {
            participant: Some(open.participant.clone()),
            provider: Some(open.provider.clone()),
            usage: Some(usage),
            assumed_usd: usage.unsettled(open.charge),
            ..Span::new(job.id.clone(), kind, job.started_at, job.started_at, 0.0)
        };
        let text = document::to_line(&Reading { turn: Some(turn.clone()) })? + &" ".repeat(ROOM);
        let path = self.file(Reading::NAME);
        if path.is_dir() {
            document::set_aside(&path)?;
        }
        // `state.json` holds the charge too, and is synced before the turn starts.
        disk::write_private(&path, text.as_bytes(), Durability::Unsynced)?;
        let file = disk::open_for_overwriting(&path)?;
        Ok(Meter { file, length: text.len(), charge: open.charge, turn })
    }
}

impl Meter {
    pub fn note(&mut self, usage: Usage) -> Result<()> {
        let before = self.turn.usage.replace(usage).unwrap_or_default();
        self.turn.assumed_usd = usage.unsettled(self.charge);
        let text = document::to_line(&Reading { turn: Some(self.turn.clone()) })?;
        let text = text.clone() + &" ".repeat(self.length.saturating_sub(text.len()));
        let dearer = usage.cost_usd != before.cost_usd;
        let durability = if dearer { Durability::Synced } else { Durability::Unsynced };
        Ok(disk::overwrite(&self.file, text.as_bytes(), durability)?)
    }
}
