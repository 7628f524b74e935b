//! A folder that lasts as long as one job, and that a later job clears away after a crash.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::Duration;

use tempfile::TempDir;

/// Longer than it takes to lock a folder that has just been made.
const YOUNG: Duration = Duration::from_secs(60);

pub struct Scratch {
    folder: TempDir,
    _in_use: File,
}

impl Scratch {
    pub fn within(parent: &Path) -> io::Result<Self> {
        let mut folders = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
        folders.recursive(true).create(parent)?;
        fs::read_dir(parent)?.flatten().for_each(|entry| drop(clear_if_left(&entry.path())));
        let folder = tempfile::Builder::new().prefix("").tempdir_in(parent)?;
        let in_use = File::open(folder.path())?;
        in_use.lock_shared()?;
        Ok(Self { folder, _in_use: in_use })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

impl Drop for Scratch {
    /// Also where a tool has made a folder read-only. What stays is cleared by a later job.
    fn drop(&mut self) {
        let _ = super::copy::remove(self.path());
    }
}

fn clear_if_left(folder: &Path) -> io::Result<()> {
    let is_old = folder.metadata()?.modified()?.elapsed().is_ok_and(|age| age > YOUNG);
    if is_old && File::open(folder)?.try_lock().is_ok() {
        super::copy::remove(folder)?;
    }
    Ok(())
}

/// Calls `use_it` with an address for the socket at `path`. An address holds only about a hundred
/// bytes, so on Linux it goes through the open folder.
#[cfg(unix)]
pub fn with_address<T>(path: &Path, use_it: impl FnOnce(&Path) -> io::Result<T>) -> io::Result<T> {
    #[cfg(target_os = "linux")]
    if let (Some(folder), Some(name)) = (path.parent(), path.file_name()) {
        let folder = File::open(folder)?;
        let number = std::os::fd::AsRawFd::as_raw_fd(&folder);
        return use_it(&Path::new("/proc/self/fd").join(number.to_string()).join(name));
    }
    use_it(path)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn what_a_crash_left_is_cleared_and_what_is_in_use_is_not() {
        let parent = tempfile::tempdir().unwrap();
        let (in_use, left) = (Scratch::within(parent.path()).unwrap(), parent.path().join("left"));
        fs::create_dir_all(left.join("deep")).unwrap();
        for folder in [in_use.path(), &left] {
            File::open(folder).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
        }
        drop(Scratch::within(parent.path()).unwrap());
        assert!(in_use.path().exists());
        assert_eq!(fs::read_dir(parent.path()).unwrap().count(), 1);
    }
}
