//! Checkpoints of the project's files: taking, comparing, restoring and pruning them.
//!
//! The user's repository is asked which files count. Their bytes are kept in a repository of
//! AutoDev's own, the object store, so a checkpoint or a restore only ever reads the user's.

mod audit;
mod capture;
pub mod deferred;
pub mod diff;
pub mod history;
mod ignore;
pub mod manifest;
pub mod objects;
mod pack;
mod plan;
mod prune;
mod record;
mod recorder;
pub mod rename;
pub mod restore;
pub mod review;
pub mod scan;
mod sharing;
mod staging;
pub mod summary;
mod take;
#[cfg(test)]
#[cfg(unix)]
mod tests;
mod tidy;
pub mod trees;

pub use audit::{audit_diff, patch_between};
pub use record::EndedWork;
pub use recorder::Recorder;
pub use take::Taken;

/// Is told, in a line for people, how a slow step is getting on.
pub type Progress<'a> = &'a mut dyn FnMut(&str);
