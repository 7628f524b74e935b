//! What differs between systems in the project's own files: names, times and permissions.

use std::fs::Metadata;
use std::io;
use std::path::{Path, PathBuf};

use fs_err as fs;

use super::fault;
use crate::model::Timestamp;

/// The path that git means by `bytes`.
pub fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).into_owned().into();
}

/// When the file was last written or moved. Unlike the time of modification, no program can set it.
pub fn changed_at(metadata: &Metadata) -> Option<Timestamp> {
    #[cfg(unix)]
    return {
        use std::os::unix::fs::MetadataExt;
        Timestamp::from_timestamp(metadata.ctime(), metadata.ctime_nsec() as u32)
    };
    #[cfg(not(unix))]
    metadata.modified().ok().max(metadata.created().ok()).map(Timestamp::from)
}

/// When a folder was made, which a rename does not change.
pub fn made_at(folder: &Path) -> Option<Timestamp> {
    Some(folder.metadata().ok()?.created().ok()?.into())
}

/// The paths in `folder`. One that cannot be read has none.
pub fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

/// Whether the same file has another name too. Windows does not say.
#[cfg_attr(windows, expect(unused_variables))]
pub fn has_other_links(metadata: &Metadata) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::MetadataExt::nlink(metadata) > 1;
    #[cfg(not(unix))]
    false
}

/// Whether the file was made after `moment`. Where the system does not say, changed after it.
pub fn born_after(metadata: &Metadata, moment: Timestamp) -> bool {
    metadata.created().ok().map(Timestamp::from).or_else(|| changed_at(metadata)) > Some(moment)
}

/// Whether the file has surely been neither written nor moved since before `moment`.
pub fn untouched_since(metadata: &Metadata, moment: Timestamp) -> bool {
    changed_at(metadata).is_some_and(|touched| {
        // File times lag behind the clock by a tick, and some file systems keep only seconds.
        let lag = if touched.timestamp_subsec_nanos() == 0 { 2000 } else { 20 };
        (moment - touched).num_milliseconds() > lag
    })
}

/// Gives a file that was replaced the access that `before` allowed, so that a private file stays
/// private. Whether it is executable stays as it is now.
#[cfg_attr(windows, expect(unused_variables))]
pub fn keep_access(path: &Path, before: &Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let now = fs::symlink_metadata(path)?;
        let (old, new) = (before.permissions().mode() & 0o777, now.permissions().mode() & 0o777);
        let mode = match (old & 0o100 != 0, new & 0o100 != 0) {
            (true, false) => old & 0o666,
            (false, true) => old | (old & 0o444) >> 2,
            _ => old,
        };
        if before.is_file() && now.is_file() && mode != new {
            fs::set_permissions(path, PermissionsExt::from_mode(mode))?;
        }
    }
    Ok(())
}

/// Copies a file together with its time of modification.
pub fn copy_dated(from: &Path, to: &Path) -> io::Result<()> {
    fault::point()?;
    let (mut source, mut copy) = (fs::File::open(from)?, fs::File::create(to)?);
    io::copy(&mut source, &mut copy)?;
    copy.file().set_modified(source.metadata()?.modified()?)
}

/// Of a link, it dates the link.
pub fn set_modified(path: &Path, time: std::time::SystemTime) -> io::Result<()> {
    let time = filetime::FileTime::from_system_time(time);
    filetime::set_symlink_file_times(path, time, time)
}

/// Removes a folder if there is nothing in it, and tells whether it did.
pub fn remove_if_empty(folder: &Path) -> bool {
    fs::remove_dir(folder).is_ok()
}

/// Writes `file` anew, since it may be read-only, with the mode and the time of `model`.
pub fn write_like(file: &Path, bytes: &[u8], model: &Metadata) -> io::Result<()> {
    super::disk::remove_file(file)?;
    fs::write(file, bytes)?;
    fs::set_permissions(file, model.permissions())?;
    set_modified(file, model.modified()?)
}
