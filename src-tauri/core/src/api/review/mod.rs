//! Looking at what a run did, and taking it or taking it back.

pub mod changes;
pub mod checkpoints;
pub mod land;
pub mod prove;
pub mod report;
pub mod worktree;
