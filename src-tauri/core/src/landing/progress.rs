//! One landing at a time, and how far it is.

use std::time::Duration;

use crate::backlog::file;
use crate::model::backlog::Landing;
use crate::model::{Error, ErrorKind, Result};
use crate::store::ProjectStore;
use crate::sys::lock::Lock;

const LOCK: &str = "landing";

pub fn is_under_way(project: &ProjectStore) -> bool {
    project.backlog().lock_file(LOCK).is_ok_and(|lock| Lock::is_held(&lock))
}

/// The right to change the base.
pub(super) fn lock(project: &ProjectStore) -> Result<Lock> {
    project.require_trust()?;
    crate::git::version::require()?;
    let lock = Lock::within(&project.backlog().lock_file(LOCK)?, Duration::from_secs(1))?;
    lock.ok_or_else(|| {
        Error::new(ErrorKind::Busy, "Tasks are being landed already.", "Wait until that has ended.")
    })
}

pub(super) fn show_progress(
    project: &ProjectStore,
    id: &str,
    done: usize,
    total: usize,
) -> Result<()> {
    file::edit(project, |backlog| {
        backlog.landing = Some(Landing { task: id.to_owned(), done, total });
        Ok(())
    })
}
