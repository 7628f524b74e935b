//! OS locks on files that never move. The system releases one when its holder dies.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;
use std::time::Duration;

use super::{clock, disk};

#[derive(Debug)]
pub struct Lock(pub(super) File);

impl Lock {
    /// Takes the lock, however long that takes.
    pub fn wait(path: &Path) -> io::Result<Self> {
        let file = disk::open_for_appending(path)?.into_file();
        file.lock()?;
        Ok(Self(file))
    }

    /// Takes the lock, or gives `None` if it stays held for `limit`.
    pub fn within(path: &Path, limit: Duration) -> io::Result<Option<Self>> {
        let file = disk::open_for_appending(path)?.into_file();
        let taken = clock::poll(limit, || match file.try_lock() {
            Ok(()) => Some(Ok(())),
            Err(TryLockError::WouldBlock) => None,
            Err(TryLockError::Error(error)) => Some(Err(error)),
        });
        Ok(taken.transpose()?.map(|()| Self(file)))
    }

    /// Keeps writers out while the caller reads. It creates nothing, and gives up after `limit`.
    pub fn shared_within(path: &Path, limit: Duration) -> Option<Self> {
        let file = File::open(path).ok()?;
        clock::poll(limit, || file.try_lock_shared().ok()).map(|()| Self(file))
    }

    /// Takes the lock beside others who take it so, or gives `None` if somebody has it alone.
    pub fn try_shared(path: &Path) -> io::Result<Option<Self>> {
        let file = disk::open_for_appending(path)?.into_file();
        match file.try_lock_shared() {
            Ok(()) => Ok(Some(Self(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    /// Shows that the holder is awake, by the file's time. That takes no room on the disk.
    pub fn beat(&self) {
        let _ = self.0.set_modified(std::time::SystemTime::now());
    }

    /// Another handle on the lock, for a child to inherit.
    pub fn share(&self) -> io::Result<File> {
        self.0.try_clone()
    }

    /// Whether somebody holds the lock. Asking holds it for a moment, so takers retry.
    pub fn is_held(path: &Path) -> bool {
        File::open(path)
            .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }
}
