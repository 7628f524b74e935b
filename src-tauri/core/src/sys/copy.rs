//! Copying a folder as it is: links stay links, and files keep their modes and times.

use std::fs::Metadata;
use std::io;
use std::path::{Path, PathBuf};

use fs_err as fs;

/// Calls `visit` with `path` and all below it. It says whether to go into a folder.
/// Links are not followed, and what cannot be read is passed over.
pub fn walk(path: &Path, visit: &mut dyn FnMut(&Path, &Metadata) -> bool) {
    let Ok(metadata) = path.symlink_metadata() else { return };
    // Unlike `walkdir`, this lists a folder only after its visit, which may make it readable.
    if visit(path, &metadata) && metadata.is_dir() {
        super::files::entries(path).for_each(|entry| walk(&entry, visit));
    }
}

pub struct Copy<'a> {
    /// Is given a link and its target, and gives the target for the copy.
    pub relink: &'a dyn Fn(&Path, &Path) -> PathBuf,
    pub wanted: &'a dyn Fn(&Path) -> bool,
}

impl Copy<'_> {
    /// Copies a file or a folder over whatever is at `to`. The system clones a file where it can.
    pub fn tree(&self, from: &Path, to: &Path) -> io::Result<()> {
        to.parent().map(fs::create_dir_all).transpose()?;
        self.entry(from, to)
    }

    fn entry(&self, from: &Path, to: &Path) -> io::Result<()> {
        let Some(metadata) = super::disk::missing_as_none(fs::symlink_metadata(from))? else {
            return Ok(());
        };
        if !(self.wanted)(from) {
            return Ok(());
        }
        match to.symlink_metadata() {
            Ok(there) if there.is_dir() && metadata.is_dir() => {}
            Ok(there) if there.is_dir() => fs::remove_dir_all(to)?,
            Ok(_) => fs::remove_file(to)?,
            Err(_) => {}
        }
        if metadata.is_dir() {
            fs::create_dir_all(to)?;
            for entry in fs::read_dir(from)? {
                let name = entry?.file_name();
                self.entry(&from.join(&name), &to.join(&name))?;
            }
        } else if metadata.is_symlink() {
            link(&(self.relink)(from, &fs::read_link(from)?), to)?;
        } else if metadata.is_file() {
            fs::copy(from, to)?;
            // Build tools go by times. A file that cannot be given its own only gets built again.
            let _ =
                std::fs::File::open(to).and_then(|copy| copy.set_modified(metadata.modified()?));
        }
        Ok(())
    }
}

/// Copies all of `from`, with each link as it is.
pub fn whole(from: &Path, to: &Path) -> io::Result<()> {
    Copy { relink: &|_, target| target.to_owned(), wanted: &|_| true }.tree(from, to)
}

/// Copies the files of `from` that `to` lacks.
pub fn missing(from: &Path, to: &Path) -> io::Result<()> {
    if from.is_dir() && !from.is_symlink() && !to.is_symlink() {
        for entry in fs::read_dir(from)? {
            let name = entry?.file_name();
            missing(&from.join(&name), &to.join(name))?;
        }
    } else if from.is_file() && to.symlink_metadata().is_err() {
        to.parent().map(fs::create_dir_all).transpose()?;
        fs::copy(from, to)?;
    }
    Ok(())
}

fn link(target: &Path, at: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return fs::os::unix::fs::symlink(target, at);
    #[cfg(windows)]
    match at.parent().is_some_and(|folder| folder.join(target).is_dir()) {
        true => fs::os::windows::fs::symlink_dir(target, at),
        false => fs::os::windows::fs::symlink_file(target, at),
    }
}

/// Removes a folder, though a tool such as Go has made parts of it read-only.
pub fn remove(folder: &Path) -> io::Result<()> {
    super::disk::remove_dir_all(folder).or_else(|_| {
        #[cfg(unix)]
        walk(folder, &mut |path, metadata| {
            let open = std::os::unix::fs::PermissionsExt::from_mode(0o700);
            metadata.is_dir() && fs::set_permissions(path, open).is_ok()
        });
        super::disk::remove_dir_all(folder)
    })
}
