//! The run as a process other than its daemon sees it, and the little that one may do to it.

use crate::model::{Event, Level, Result, RunState, Status, Stop, StopKind};
use crate::store::{LockedStore, Store};
use crate::sys::clock;
use crate::sys::disk::{self, Durability};

const RESERVE: &str = "reserve";
const RESERVE_BYTES: usize = 256 * 1024;

impl Store {
    /// The run's state, which is `interrupted` if it says that it is active and no daemon lives.
    pub fn run(&self) -> RunState {
        // Asked before and after, so that a daemon which starts or finishes in between is no interruption.
        let lived = self.daemon_lives();
        let mut state = self.state().value;
        if state.status.is_active() && !lived && !self.daemon_lives() {
            state.status = Status::Interrupted;
            let cause =
                "The run was interrupted: its daemon is gone, as after a restart of the machine.";
            let stop = Stop::new(StopKind::Interrupted, cause);
            state.reason = Some(stop.reason(state.heartbeat.unwrap_or_default()));
        }
        state
    }

    /// Gives up the room that was kept back, and says whether there was any.
    pub fn free_reserve(&self) -> bool {
        self.file(RESERVE).exists() && disk::remove_file(&self.file(RESERVE)).is_ok()
    }

    /// Logs an event whose loss must not fail the work that it is about.
    pub fn note(&self, level: Level, kind: &str, message: impl Into<String>) {
        let message = message.into();
        if let Err(error) = self.lock().and_then(|locked| locked.log(level, kind, &message)) {
            tracing::warn!("{kind}: {message} ({error})");
        }
    }
}

impl LockedStore<'_> {
    /// Brings a run to rest while it has no daemon. A job that it left open is settled by the next one.
    pub fn rest_unattended(&self, stop: &Stop) -> Result<()> {
        let mut state = self.try_state()?;
        state.question = state.open_question();
        let stop = state.with_question(stop.clone());
        let (status, reason) = (stop.kind.status(), stop.reason(clock::now()));
        let event = Event::new(reason.ts, stop.kind.level(), &reason.kind, &reason.message);
        self.write(&RunState { status, reason: Some(reason), wait: None, halt: None, ..state })?;
        self.log_events(&[event], Durability::Unsynced)
    }

    /// Keeps room back on the disk, so that a run can still say that the disk is full.
    pub fn keep_reserve(&self) -> Result<()> {
        if !self.file(RESERVE).exists() {
            let bytes = vec![0; RESERVE_BYTES];
            disk::write_private(&self.file(RESERVE), &bytes, Durability::Unsynced)?;
        }
        Ok(())
    }
}
