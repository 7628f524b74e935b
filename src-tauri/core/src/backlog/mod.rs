//! A project's tasks: their file, their worktrees, and looking at their runs.
//!
//! Commands and the daemon alike change `backlog.json` under the backlog's lock. That lock comes
//! before a task's, and a task's before the project's.

pub mod appraisal;
pub mod archive;
mod attempt;
pub mod file;
pub mod foundation;
pub mod integration;
pub mod known;
pub mod lanes;
pub mod list;
pub mod moved;
pub mod neighbours;
pub mod plan;
pub mod seen;
pub mod spend;
pub mod sweep;
pub mod worktree;
