//! Finding the tasks that a project left behind when its folder was renamed or moved.
//!
//! They are not taken along: their worktrees, and all that was installed there, name the old place.

use super::file;
use crate::model::text::counted;
use crate::store::ProjectStore;
use crate::sys::files::made_at;

/// The old place and the way on, in words. It runs no program.
pub fn left_behind(project: &ProjectStore) -> Option<String> {
    let (here, made_at) = (project.root(), made_at(project.root()));
    project.machine().projects_with_tasks().into_iter().find_map(|old| {
        if old.root().exists() {
            return None;
        }
        let backlog = file::stored(&old).ok()?;
        let is_this = match backlog.folder_made_at {
            Some(then) => Some(then) == made_at,
            // Release 353e8c3 did not note it.
            None => old.root().parent() == here.parent(),
        };
        let open = backlog.tasks.iter().filter(|task| task.is_open() && !task.planner).count();
        // A move to another disk makes the folder anew, but keeps its name or git's list of worktrees.
        let found = is_this || old.name() == project.name() || project.has_worktree_of(&old);
        (found && open > 0).then(|| {
            format!(
                "This folder seems to have been {}, where it has {}. Move it back there to finish and \
                 land them. To forget them, delete {}.",
                old.root().display(),
                counted(open, "open task"),
                old.backlog().state_dir().display(),
            )
        })
    })
}
