//! The user's repository: the run's branch, its commits, landing and worktrees.
//!
//! Nothing here knows of checkpoints.

mod as_user;
pub mod branch;
mod cautions;
pub mod change;
pub mod command;
pub mod commit;
pub mod first_commit;
pub mod globs;
pub mod ignored_notes;
pub mod land;
mod left_out;
mod locks;
mod merge;
mod nested;
pub mod path;
pub mod ref_format;
pub mod replay;
pub mod repository;
mod setup_changes;
pub mod state;
pub mod stray;
pub mod sync;
pub mod version;
pub mod well_known;
pub mod worktree;

pub use cautions::cautions;

/// Makes `folder` a repository. It needs no trust, since there is no repository to obey yet.
pub fn init(folder: &std::path::Path) -> crate::Result<()> {
    command::Git::new(folder, &[], "init").arg("--quiet").run().map(drop)
}
