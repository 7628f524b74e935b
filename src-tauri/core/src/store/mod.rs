//! The files in their three places: the repository, the project's machine folder and the machine.
//!
//! Reading needs a [`Store`] or a [`Machine`] and creates nothing. Writing needs a [`Held`].

mod archive;
mod contact;
pub mod document;
pub mod events;
pub mod files;
mod foreign;
pub mod jsonl;
mod layout;
pub mod ledger;
mod machine;
mod migration;
mod new_run;
mod project;
pub mod providers;
pub mod quota;
mod run;
pub mod serve;
pub mod tail;
#[cfg(test)]
mod tests;
pub mod thread;
pub mod trust;
pub mod watch;
pub mod workspaces;

pub use layout::BROWSER_PROFILE;
pub use machine::Machine;
pub use migration::Migration;
pub use project::{Held, Store, TreeLock, fingerprint};
