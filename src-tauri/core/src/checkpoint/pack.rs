//! Storing many files at once, in one pack.

use std::io::{self, Read};
use std::path::Path;

use super::Progress;
use super::scan::{FILE_BYTES, Scan};
use crate::git::path::RepoPath;
use crate::model::Result;
use crate::sys::{disk, side_by_side};

impl Scan<'_> {
    /// Stores the bytes of `paths`, so that `update-index` finds them there. Its own way to a pack
    /// takes time by the square of their number. Gives their tree, if that made the index as well.
    pub(super) fn pack(
        &self,
        paths: &[RepoPath],
        bytes: u64,
        progress: Progress,
    ) -> Result<Option<String>> {
        let (files, mib) = (paths.len(), bytes.div_ceil(1024 * 1024));
        let mut import = || {
            self.import(paths, &mut |percent| {
                progress(&format!("Checkpointing {files} files ({mib} MiB): {percent}%"));
            })
        };
        if self.objects.index.exists() {
            return import().map(|()| None);
        }
        // Another core names the files meanwhile. One that changes in between is named and not
        // stored, which `write-tree` finds, so this index only counts after that.
        let scratch = self.objects.scratch()?;
        let objects = self.objects.with_index(scratch.path().join("index"));
        let draft = Scan { objects: &objects, ..*self };
        let naming = draft.indexer(&["--info-only"])?.input(crate::git::path::joined(paths));
        let (imported, named) = side_by_side(import, || naming.run());
        imported?;
        let Ok(tree) = named.and_then(|_| draft.write_tree()) else { return Ok(None) };
        disk::rename(&objects.index, &self.objects.index)?;
        Ok(Some(tree))
    }

    fn import(&self, paths: &[RepoPath], done: &mut dyn FnMut(usize)) -> Result<()> {
        let git = self.locked(self.storing("fast-import").args(["--quiet", "--depth=0"]))?;
        let (mut bytes, mut told) = (Vec::new(), None);
        git.run_fed(|input| {
            for (index, path) in paths.iter().enumerate() {
                let percent = index * 100 / paths.len();
                if told.replace(percent) != Some(percent) {
                    done(percent);
                }
                if read_blob(&path.under(&self.repository.root), &mut bytes).is_ok() {
                    writeln!(input, "blob\ndata {}", bytes.len())?;
                    input.write_all(&bytes)?;
                }
            }
            Ok(())
        })
        .map(drop)
    }
}

/// What git keeps of a link is where it leads.
fn read_blob(file: &Path, bytes: &mut Vec<u8>) -> io::Result<()> {
    bytes.clear();
    match disk::open_for_reading(file) {
        Ok(file) => drop(file.take(FILE_BYTES).read_to_end(bytes)?),
        Err(_) => bytes.extend(file.read_link()?.as_os_str().as_encoded_bytes()),
    }
    Ok(())
}
