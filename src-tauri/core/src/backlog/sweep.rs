//! Deleting what finished tasks leave behind. That can take minutes, so a process of its own does it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::archive;
use crate::git::repository::Repository;
use crate::model::Result;
use crate::model::backlog::{Backlog, Task};
use crate::store::{ProjectStore, Store};
use crate::sys::lock::Lock;
use crate::sys::{copy, disk, process};

/// In the state folder of an archived task.
const PRUNED: &str = "pruned";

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
    let archived = archive::tasks(project, &project.backlog().try_read::<Backlog>()?)?;
    let is_whole =
        |task: &&Task| task.run.is_some() && !project.task(&task.id).file(PRUNED).exists();
    if project.is_trusted() && archived.iter().any(|task| is_whole(&task)) {
        let repository = Repository::open(project)?;
        let listing = repository.git("for-each-ref").arg("--format=%(objectname) %(refname)");
        let listing = listing.arg("refs/heads").text()?;
        let mut branches = listing.lines().collect();
        for task in archived.iter().filter(is_whole) {
            prune(project, &repository, &mut branches, task)?;
        }
    }
    Ok(())
}

/// Leaves what its report, its thread and its diff need. Each of `branches` is a commit and a ref.
fn prune(
    project: &ProjectStore,
    repository: &Repository,
    branches: &mut HashSet<&str>,
    task: &Task,
) -> Result<()> {
    let store = project.task(&task.id);
    // The branch of a dropped task may be the only copy of its work.
    if let (Some(run), Some(work), true) = (&task.run, task.work(), task.is_landed())
        && branches.remove(&*format!("{} refs/heads/{}", work.tip, run.start.branch))
    {
        // A squash leaves its commits on no branch, and `task undo` needs them.
        let kept = format!("refs/autodev/archive/{}", task.id);
        repository.git("update-ref").args([&kept, &work.tip]).run()?;
        // Git refuses if the user has it checked out.
        repository.git("branch").args(["-q", "-D", &run.start.branch]).succeeds()?;
    }
    disk::remove_file(&store.file("reserve"))?;
    disk::remove_dir_all(&store.file(crate::checks::log::FOLDER))?;
    Ok(disk::write_private(&store.file(PRUNED), b"", disk::Durability::Unsynced)?)
}
