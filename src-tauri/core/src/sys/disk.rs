//! Every write to disk. None of them follows a link in the last part of its path.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use fs_err as fs;

use super::fault;

/// Whether a write must survive a power cut before it returns.
#[derive(Clone, Copy, PartialEq)]
pub enum Durability {
    Synced,
    Unsynced,
}

/// The file's bytes, or `None` if there is no such file.
pub fn read(path: &Path) -> io::Result<Option<Vec<u8>>> {
    missing_as_none(fs::read(path))
}

/// The file as text, without its byte order mark.
pub fn read_text(path: &Path) -> io::Result<Option<String>> {
    Ok(read(path)?.map(|bytes| encoding_rs::UTF_8.decode(&bytes).0.into_owned()))
}

pub fn missing_as_none<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}

/// `path` with `suffix` added to its name.
pub fn suffixed(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Replaces the file, so that a reader sees the old bytes or the new and never a part.
/// The caller holds the file's lock: the temporary name is fixed, so that crashes leave no litter.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace(path, bytes, 0o666, Durability::Synced)
}

/// Like [`write`], for a file that only its owner may read.
pub fn write_private(path: &Path, bytes: &[u8], durability: Durability) -> io::Result<()> {
    replace(path, bytes, 0o600, durability)
}

fn replace(path: &Path, bytes: &[u8], mode: u32, durability: Durability) -> io::Result<()> {
    let temporary = suffixed(path, ".tmp");
    let attempt = || {
        missing_as_none(fs::remove_file(&temporary))?;
        fault::point()?;
        let mut file = options(mode).write(true).create_new(true).open(&temporary)?;
        fault::point()?;
        file.write_all(bytes)?;
        if durability == Durability::Synced {
            file.sync_data()?;
        }
        fault::point()?;
        fs::rename(&temporary, path)
    };
    attempt().inspect_err(|_| drop(fs::remove_file(&temporary)))?;
    if durability == Durability::Synced { sync_parent(path) } else { Ok(()) }
}

/// Appends whole lines, after ending a line that a crash left torn.
pub fn append(path: &Path, lines: &[u8], durability: Durability) -> io::Result<()> {
    fault::point()?;
    let mut file = open_for_appending(path)?;
    let length = file.seek(SeekFrom::End(0))?;
    let mut last = [b'\n'];
    if length > 0 {
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
    }
    let torn: &[u8] = if last == [b'\n'] { b"" } else { b"\n" };
    fault::point()?;
    file.write_all(&[torn, lines].concat())?;
    if durability == Durability::Synced {
        file.sync_data()?;
        if length == 0 {
            sync_parent(path)?;
        }
    }
    Ok(())
}

/// Fails for a link.
pub fn open_for_reading(path: &Path) -> io::Result<fs::File> {
    options(0).read(true).open(path)
}

pub fn open_for_appending(path: &Path) -> io::Result<fs::File> {
    options(0o600).read(true).append(true).create(true).open(path)
}

pub fn open_for_overwriting(path: &Path) -> io::Result<std::fs::File> {
    Ok(options(0o600).write(true).open(path)?.into_file())
}

/// Writes over the start of a file. Where that has the bytes already, it works on a full disk.
pub fn overwrite(mut file: &std::fs::File, bytes: &[u8], durability: Durability) -> io::Result<()> {
    file.rewind()?;
    file.write_all(bytes)?;
    if durability == Durability::Synced { file.sync_data() } else { Ok(()) }
}

/// Fails if the disk of `folder` cannot take `bytes` more. Only writing them also finds a quota.
pub fn require_room(folder: &Path, bytes: usize) -> io::Result<()> {
    match tempfile::tempfile_in(folder).and_then(|mut file| file.write_all(&vec![1; bytes])) {
        Err(error)
            if matches!(
                error.kind(),
                io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded
            ) =>
        {
            let cause = format!("cannot write in `{}`: {error}", folder.display());
            Err(io::Error::new(error.kind(), cause))
        }
        _ => Ok(()),
    }
}

/// The free bytes of the disk of `folder`, and its size, where the system says.
#[cfg_attr(windows, expect(unused_variables))]
pub fn room(folder: &Path) -> Option<(u64, u64)> {
    #[cfg(unix)]
    return rustix::fs::statvfs(folder).ok().map(|disk| {
        (disk.f_bavail.saturating_mul(disk.f_frsize), disk.f_blocks.saturating_mul(disk.f_frsize))
    });
    #[cfg(not(unix))]
    return None;
}

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fault::point()?;
    fs::rename(from, to)?;
    sync_parent(to)
}

/// Copies a file of any size to a new one, which takes the place of whatever is at `to`.
pub fn copy(from: &Path, to: &Path) -> io::Result<()> {
    let mut source = open_for_reading(from)?;
    remove_file(to)?;
    let mut copy = options(0o600).write(true).create_new(true).open(to)?;
    fault::point()?;
    io::copy(&mut source, &mut copy)?;
    copy.sync_data()
}

/// Removes whatever is at `path`, if anything. Of a link, only the link goes.
pub fn remove_all(path: &Path) -> io::Result<()> {
    if path.is_dir() { remove_dir_all(path) } else { remove_file(path) }
}

pub fn remove_dir_if_empty(path: &Path) -> io::Result<()> {
    fault::point()?;
    match missing_as_none(fs::remove_dir(path)) {
        Err(error) if error.kind() != io::ErrorKind::DirectoryNotEmpty => Err(error),
        _ => Ok(()),
    }
}

/// Fails if no file can be made in `folder`.
pub fn require_writable(folder: &Path) -> io::Result<()> {
    tempfile::tempfile_in(folder).map(drop).map_err(|error| {
        io::Error::new(error.kind(), format!("cannot write in `{}`: {error}", folder.display()))
    })
}

/// Leaves a folder to its owner alone, where the system allows that. One that is meant to be
/// shared, as its sticky bit says, stays so.
#[cfg_attr(windows, expect(unused_variables))]
pub fn close_to_others(folder: &Path) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let mode = folder.metadata().map_or(0, |metadata| metadata.permissions().mode());
        if mode & 0o077 != 0 && mode & 0o1000 == 0 {
            let _ = fs::set_permissions(folder, PermissionsExt::from_mode(0o700));
        }
    }
}

/// Removes a file or a link. One that is already gone is no error.
pub fn remove_file(path: &Path) -> io::Result<()> {
    fault::point()?;
    missing_as_none(fs::remove_file(path)).map(drop)
}

/// Removes a folder with all that is in it. One that is already gone is no error.
pub fn remove_dir_all(path: &Path) -> io::Result<()> {
    fault::point()?;
    missing_as_none(fs::remove_dir_all(path)).map(drop)
}

/// Makes sure that `path` is a real folder, and no link.
pub fn ensure_dir(path: &Path) -> io::Result<()> {
    make_dir(path, 0o777)
}

/// Like [`ensure_dir`]; the folders that it makes are their owner's alone.
pub fn ensure_private_dir(path: &Path) -> io::Result<()> {
    make_dir(path, 0o700)
}

#[cfg_attr(windows, expect(unused_variables))]
fn make_dir(path: &Path, mode: u32) -> io::Result<()> {
    refuse_link(path)?;
    if path.is_dir() {
        return Ok(());
    }
    fault::point()?;
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, mode);
    builder.recursive(true).create(path).map_err(|error| {
        io::Error::new(error.kind(), format!("cannot create `{}`: {error}", path.display()))
    })
}

/// Fails if `path` is a link, which a clone can aim at any file of the user's.
pub fn refuse_link(path: &Path) -> io::Result<()> {
    if path.is_symlink() {
        let path = path.display();
        let cause =
            format!("`{path}` is a link, and AutoDev only writes to real files and folders");
        return Err(io::Error::other(cause));
    }
    Ok(())
}

#[cfg_attr(windows, expect(unused_variables, unused_mut))]
fn options(mode: u32) -> fs::OpenOptions {
    let mut options = fs::OpenOptions::new();
    #[cfg(unix)]
    {
        use fs::os::unix::fs::OpenOptionsExt;
        options.mode(mode).custom_flags(rustix::fs::OFlags::NOFOLLOW.bits() as i32);
    }
    options
}

/// Makes a new name in a folder survive a power cut. Windows cannot open a folder, and needs not.
fn sync_parent(path: &Path) -> io::Result<()> {
    match path.parent() {
        Some(parent) if cfg!(unix) => fs::File::open(parent)?.sync_all(),
        _ => Ok(()),
    }
}
