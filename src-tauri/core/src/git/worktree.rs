//! A linked worktree, in which a run leaves the user's own checkout alone.

use std::path::PathBuf;

use super::branch::{self, BASE_FILE};
use super::command::Git;
use super::repository::Repository;
use crate::model::{Error, Result};
use crate::store::Store;
use crate::sys::{disk, files};

/// Checks HEAD out beside the repository, on a branch of its own.
/// Gives the project's folder there, and that branch.
pub fn add(store: &Store, name: &str) -> Result<(PathBuf, String)> {
    let word = |part: &str| !part.is_empty() && part.chars().all(char::is_alphanumeric);
    if name.len() > 64 || !name.split(['-', '_']).all(word) {
        return Err(Error::invalid(
            format!("`{name}` cannot name a worktree."),
            "Use up to 64 letters and digits, joined by `-` or `_`, such as `fix-login`.",
        ));
    }
    let repository = Repository::open(store)?;
    let head = repository.head()?;
    let commit = head.commit.as_deref().ok_or_else(|| {
        Error::refused(
            "A worktree needs a commit to start from.",
            "Make the first commit, then try again.",
        )
    })?;
    let top = disk::suffixed(&repository.top, &format!("-{name}"));
    if top.symlink_metadata().is_ok() {
        return Err(Error::refused(
            format!("{} already exists.", top.display()),
            "Pick another name, or remove the old one with `git worktree remove`.",
        ));
    }
    let branch = branch::free_name(&repository, name)?;
    let add = Git::new(&repository.top, &[], "worktree").args(["add", "-q", "-b", &branch]);
    add.arg(&top).arg(commit).run()?;
    if let Some(base) = branch::base_for(store, &repository, &head)? {
        let git_dir = Git::new(&top, &[], "rev-parse").arg("--absolute-git-dir").run()?;
        let note = files::path_from_bytes(git_dir.trim_ascii_end()).join(BASE_FILE);
        disk::write(&note, format!("{base}\n").as_bytes())?;
    }
    let root = top.join(files::path_from_bytes(&repository.prefix));
    disk::ensure_dir(&root)?;
    Ok((dunce::canonicalize(root)?, branch))
}
