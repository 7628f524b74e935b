//! AutoDev writes the refs of its own repositories as plain files, whatever git would choose.

use std::path::Path;

use super::command::Git;
use crate::model::Result;
use crate::sys::disk;

/// Makes a repository that git set up for reftable read its refs from files. The tables are dropped,
/// so it is only for one whose refs were never written by git.
pub fn use_files(git_dir: &Path) -> Result<()> {
    let tables = git_dir.join("reftable");
    if !tables.exists() {
        return Ok(());
    }
    let config = Git::new(git_dir, &[], "config").unconfigured().args(["--file", "config"]);
    config.args(["--unset", "extensions.refStorage"]).succeeds()?;
    // A file stands there, to keep an older git out.
    disk::remove_all(&git_dir.join("refs/heads"))?;
    disk::write(&git_dir.join("HEAD"), b"ref: refs/heads/main\n")?;
    Ok(disk::remove_dir_all(&tables)?)
}
