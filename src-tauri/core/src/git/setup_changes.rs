//! What `setup` changed in a worktree, such as a lock file. That is neither the user's work nor the
//! team's: it counts as unchanged until somebody changes it again, and is then committed as it is.

use std::path::PathBuf;

use super::path::{self, Paths, RepoPath};
use super::repository::Repository;
use super::well_known;
use crate::model::Result;
use crate::store::fingerprint;
use crate::sys::disk;

impl Repository {
    /// In the worktree's git folder, so that it lasts exactly as long as the files do.
    fn setup_changes_file(&self) -> PathBuf {
        self.git_dir.join("autodev-setup")
    }

    /// Empty for a file that is gone.
    fn fingerprint_of(&self, path: &RepoPath) -> String {
        let file = path.under(&self.root);
        let target = file.read_link().map(|it| it.into_os_string().into_encoded_bytes());
        target.or_else(|_| std::fs::read(file)).map(|bytes| fingerprint(&bytes)).unwrap_or_default()
    }

    /// Takes all that is uncommitted for the work of `setup`, less what was so `before` it.
    pub fn note_setup_changes(&self, before: &Paths) -> Result<()> {
        let mut paths = &(&self.uncommitted()? - before) | &self.left_by_setup()?;
        paths.retain(|path| well_known::classify(path, &self.root).is_none());
        let noted: Vec<_> = paths.iter().map(|path| (path, self.fingerprint_of(path))).collect();
        let text = serde_json::to_vec(&noted).map_err(std::io::Error::from)?;
        Ok(disk::write(&self.setup_changes_file(), &text)?)
    }

    /// The paths that are still as `setup` left them.
    pub fn left_by_setup(&self) -> Result<Paths> {
        let Some(text) = disk::read(&self.setup_changes_file())? else { return Ok(Paths::new()) };
        let noted: Vec<(RepoPath, String)> = serde_json::from_slice(&text).unwrap_or_default();
        let same = noted.into_iter().filter(|(path, then)| self.fingerprint_of(path) == *then);
        Ok(same.map(|(path, _)| path).collect())
    }

    /// Takes back those that would be in the way of moving the files from one commit to another.
    pub(super) fn undo_setup_changes(&self, from: &str, to: &str) -> Result<()> {
        let left = self.left_by_setup()?;
        if left.is_empty() {
            return Ok(());
        }
        let how = ["-r", "-z", "--name-only", "--relative", from, to];
        let moved = self.git("diff-tree").args(how).run()?;
        for path in path::fields(&moved).map(RepoPath::from).filter(|path| left.contains(path)) {
            // Git writes a file that is missing, whatever the index says of it.
            disk::remove_file(&path.under(&self.root))?;
        }
        Ok(())
    }
}
