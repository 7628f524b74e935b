//! Deleting what finished tasks leave behind. That can take minutes, so a process of its own does it.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::model::Result;
use crate::store::{ProjectStore, Store};
use crate::sys::lock::Lock;
use crate::sys::{copy, disk, process};

/// Beside the worktrees, and so on their disk. No task's id has a dot.
fn bin(project: &ProjectStore) -> PathBuf {
    project.worktree_of(".discarded")
}

/// Moves `folder` out of the way. The next sweep deletes it.
pub(super) fn discard(project: &ProjectStore, folder: &Path) -> Result<()> {
    disk::ensure_private_dir(&bin(project))?;
    Ok(fs_err::rename(folder, bin(project).join(uuid::Uuid::new_v4().simple().to_string()))?)
}

/// Starts a sweep, and does not wait for it. What one leaves undone, the next does.
pub fn launch(project: &ProjectStore) {
    let start = || -> Result<_> {
        let mut command = Command::new(process::autodev()?);
        command.args(["internal", "sweep"]).arg(project.root()).current_dir(project.root());
        project.machine().pass_on(&mut command);
        process::lead_group(&mut command);
        Ok(process::detach(command, &project.backlog().log_file("daemon.log")?)?)
    };
    if let Err(error) = start() {
        tracing::warn!("{error}");
    }
}

/// The whole life of that process.
pub fn run(root: &Path) -> Result<()> {
    process::leave_terminal();
    let project = &Store::find(root)?.project();
    let _alone = Lock::wait(&project.backlog().lock_file("sweep")?)?;
    for folder in bin(project).read_dir().into_iter().flatten().flatten() {
        copy::remove(&folder.path())?;
    }
    Ok(())
}
