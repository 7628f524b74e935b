//! A linked worktree, in which a run leaves the user's own checkout alone.

use std::path::{Path, PathBuf};

use super::branch::{self, BASE_FILE};
use super::command::Git;
use super::path::{self, Paths, RepoPath};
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
    let _naming = branch::lock_names(store, &repository)?;
    let branch = branch::free_name(&repository, name)?;
    let add = Git::new(&repository.top, &[], "worktree").args(["add", "-q", "-b", &branch]);
    add.arg(&top).arg(commit).run()?;
    if let Some(base) = branch::base_for(store, &repository, &head)? {
        note_base(&top, &base)?;
    }
    let root = top.join(files::path_from_bytes(&repository.prefix));
    disk::ensure_dir(&root)?;
    Ok((dunce::canonicalize(root)?, branch))
}

fn note_base(top: &Path, base: &str) -> Result<()> {
    let git_dir = Git::new(top, &[], "rev-parse").arg("--absolute-git-dir").run()?;
    let note = files::path_from_bytes(git_dir.trim_ascii_end()).join(BASE_FILE);
    Ok(disk::write(&note, format!("{base}\n").as_bytes())?)
}

/// Checks `branch` out at `top`, after setting it to `from` if that is given. It runs no hook,
/// since nobody is there to see one hang.
pub fn check_out(
    repository: &Repository,
    top: &Path,
    branch: &str,
    from: Option<&str>,
    base: &str,
) -> Result<()> {
    top.parent().map(disk::ensure_private_dir).transpose()?;
    let add = repository.git("worktree").config(&["checkout.workers=0"]).args(["add", "-q"]);
    match from {
        Some(commit) => add.args(["-B", branch]).arg(top).arg(commit).run()?,
        None => add.arg(top).arg(branch).run()?,
    };
    disk::ensure_dir(&top.join(files::path_from_bytes(&repository.prefix)))?;
    note_base(top, base)
}

/// Removes whatever is left of the worktree at `top`, with all that is in it.
pub fn remove(repository: &Repository, top: &Path) -> Result<()> {
    disk::remove_dir_all(top)?;
    // It fails for one that git does not know. `prune` would also forget the user's own worktrees
    // on a disk that is not mounted.
    repository.git("worktree").args(["remove", "--force", "--force"]).arg(top).succeeds().map(drop)
}

/// What removing this worktree would lose, in any part of it and in its submodules.
pub fn unsaved(repository: &Repository) -> Result<Paths> {
    let how = ["--porcelain", "-z", "-uall", "--no-renames", "--ignore-submodules=none"];
    let status = repository.git("status").args(how).run()?;
    let paths = path::fields(&status).filter_map(|line| line.get(3..));
    let paths = paths.filter(|path| !path::is_autodevs(path)).map(RepoPath::from);
    let nobodys = &repository.left_out()? | &repository.left_by_setup()?;
    let from_top = |path: &RepoPath| RepoPath::from(&[&*repository.prefix, path].concat()[..]);
    let nobodys: Paths = nobodys.iter().map(from_top).collect();
    Ok(paths.filter(|path| !path.overlaps(&nobodys)).collect())
}
