//! The files in their three places: the repository, the project's machine folder and the machine.
//!
//! Reading needs a [`Store`] or a [`Machine`] and creates nothing. Writing needs a [`LockedStore`].

pub mod io;
pub mod machine;
mod migration;
pub mod project;
#[cfg(test)]
mod tests;

pub use machine::Machine;
pub use migration::Migration;
pub use project::backlog::{ProjectStore, TaskStore};
pub use project::layout::BROWSER_PROFILE;
pub use project::{LockedStore, Store, TreeLock, fingerprint};
