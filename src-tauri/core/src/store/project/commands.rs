//! The locks by which `start`, `stop` and `new-run` keep out of each other's way.

use std::time::Duration;

use crate::model::{Error, ErrorKind, Result};
use crate::store::Store;
use crate::sys::lock::Lock;

const STOP: &str = "stop";
const START: &str = "start";

impl Store {
    /// Asks any daemon to stop, for as long as the lock is held. Unlike `control.json`, this needs
    /// no room on the disk, and no `start` can take it back.
    pub fn ask_to_stop(&self, limit: Duration) -> Result<Lock> {
        Lock::within(&self.lock_file(STOP)?, limit)?.ok_or_else(being_stopped)
    }

    pub fn is_asked_to_stop(&self) -> bool {
        Lock::is_held(&self.lock_path(STOP))
    }

    pub fn require_no_stop(&self) -> Result<()> {
        if self.is_asked_to_stop() { Err(being_stopped()) } else { Ok(()) }
    }

    /// Held by each `start` until its daemon has answered.
    pub fn lock_for_start(&self) -> Result<Lock> {
        // Made now, since a disk can be too full even for an empty file.
        Lock::try_shared(&self.lock_file(STOP)?)?;
        Lock::try_shared(&self.lock_file(START)?)?.ok_or_else(|| {
            let message = "The run is being put away just now, so it was not started.";
            Error::new(ErrorKind::Busy, message, "Write the new run's goal, then start that.")
        })
    }

    /// Keeps every `start` out. Gives `None` if one stays under way for `limit`.
    pub fn lock_out_starts(&self, limit: Duration) -> Result<Option<Lock>> {
        Ok(Lock::within(&self.lock_file(START)?, limit)?)
    }
}

fn being_stopped() -> Error {
    let message = "The run is being stopped just now.";
    Error::new(ErrorKind::Busy, message, "Try again once it has stopped.")
}
