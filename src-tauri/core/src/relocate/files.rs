//! Copying ignored files into another checkout, so that the copies name that one.

use std::cell::RefCell;
use std::fs::Metadata;
use std::path::{Component, Path, PathBuf};

use fs_err as fs;

use super::{Relocation, python};
use crate::model::Result;
use crate::sys::copy::{self, Copy};
use crate::sys::files;

/// A larger file is data, unless a build wrote it.
const MOST_BYTES: u64 = 1 << 20;
/// Each marks a folder that CMake, Meson or Autoconf has configured for one source tree.
const BUILD_MARKS: [&str; 3] = ["CMakeCache.txt", "build.ninja", "config.status"];

impl Relocation {
    /// Copies a file or a folder, less what is not `wanted`. It is a copy and never a link: through
    /// a link a check would write to the original. Gives the built files that were left out, since
    /// they name the original and cannot be rewritten.
    pub fn copy(
        &self,
        from: &Path,
        to: &Path,
        wanted: &dyn Fn(&Path) -> bool,
    ) -> Result<Vec<PathBuf>> {
        let (mut relocation, mut from) = (self.clone(), from.to_owned());
        // Packages that are shared by a link still name, and are written by, one checkout.
        if from.is_symlink() && is_packages(&from) {
            from = dunce::canonicalize(&from)?;
            relocation.add(&from, to);
        }
        let relocation = RefCell::new(relocation);
        let relink = |link: &Path, target: &Path| relocation.borrow_mut().link(&from, link, target);
        Copy { relink: &relink, wanted }.tree(&from, to)?;
        relocation.into_inner().rewrite_all(to)
    }

    /// The target for a copy of `link`, which lies in the copied `folder`.
    fn link(&mut self, folder: &Path, link: &Path, target: &Path) -> PathBuf {
        let absolute = without_dots(&link.parent().unwrap_or(link).join(target));
        if target.is_relative() && (absolute.starts_with(folder) || self.path(&absolute).is_some())
        {
            return target.to_owned();
        }
        self.follow_links(&absolute);
        self.path(&absolute).unwrap_or(absolute)
    }

    fn rewrite_all(&mut self, top: &Path) -> Result<Vec<PathBuf>> {
        let (mut plain, mut built) = (Vec::new(), Vec::new());
        copy::walk(top, &mut |path, metadata| {
            if metadata.is_file() && metadata.len() <= MOST_BYTES {
                plain.push(path.to_owned());
            } else if metadata.is_dir() && is_packages(path) {
                plain.extend(package_wiring(path));
                return false;
            } else if metadata.is_dir() && BUILD_MARKS.iter().any(|mark| path.join(mark).is_file())
            {
                built.extend(files_in(path, |_| true));
                return false;
            }
            true
        });
        for file in plain {
            self.rewrite(&file)?;
        }
        let mut left_out = Vec::new();
        for file in built {
            // A program finds its libraries by such a name. The next build makes it again.
            if !self.rewrite(&file)? {
                fs::remove_file(&file)?;
                left_out.push(file);
            }
        }
        Ok(left_out)
    }

    /// Gives false for a binary file that still names the original.
    fn rewrite(&mut self, file: &Path) -> Result<bool> {
        let bytes = fs::read(file)?;
        if memchr::memchr(0, &bytes).is_some() {
            let names = |(from, to): &(PathBuf, PathBuf)| {
                let folder = [from.as_os_str().as_encoded_bytes(), b"/"].concat();
                from != to && memchr::memmem::find(&bytes, &folder).is_some()
            };
            return Ok(!self.moves.iter().any(names));
        }
        self.follow_links_in(&bytes);
        if let Some(text) = self.text(&bytes) {
            files::write_like(file, &text, &fs::metadata(file)?)?;
        }
        Ok(true)
    }
}

fn is_packages(folder: &Path) -> bool {
    folder.ends_with("node_modules") || python::is_environment(folder)
}

/// The few files among installed packages that are known to name their folder or the project's:
/// a virtualenv's scripts and editable installs, and the shims of pnpm.
pub fn package_wiring(folder: &Path) -> Vec<PathBuf> {
    let is_small = |it: &Metadata| it.len() <= MOST_BYTES;
    let mut found = files_in(&folder.join(".bin"), is_small);
    if python::is_environment(folder) {
        found.extend(python::wiring(folder));
        found.retain(|file| file.symlink_metadata().is_ok_and(|it| it.is_file() && is_small(&it)));
    }
    found
}

fn files_in(folder: &Path, wanted: impl Fn(&Metadata) -> bool) -> Vec<PathBuf> {
    let mut found = Vec::new();
    copy::walk(folder, &mut |path, metadata| {
        if metadata.is_file() && wanted(metadata) {
            found.push(path.to_owned());
        }
        true
    });
    found
}

/// `path` with each `..` taken as it reads, whatever links lie on the way.
pub fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(plain.pop()),
            _ => plain.push(part),
        }
    }
    plain
}
