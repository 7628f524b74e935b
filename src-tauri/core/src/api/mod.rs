//! Every user operation, once. The command line, the app and the phone server only adapt it.
//!
//! An operation is a function of a [`Project`], or of nothing, and one argument. Those listed in
//! `operations.rs` can also be reached by name through [`call`], and have TypeScript types.

pub mod app;
pub mod attachments;
pub mod browser;
pub mod changes;
pub mod check;
pub mod checkpoints;
pub mod control;
pub mod demo;
pub mod doctor;
pub mod feed;
pub mod held;
pub mod init;
pub mod land;
pub mod live;
pub mod notices;
pub mod notifications;
mod operations;
pub mod pairing;
mod phone;
mod project;
pub mod providers;
pub mod quota;
pub mod report;
pub mod runs;
pub mod send;
pub mod serving;
pub mod settings;
pub mod status;
pub mod tail;
pub mod team;
pub mod texts;
pub mod thread;
pub mod trust;
#[cfg(test)]
mod typescript;
pub mod workspaces;
pub mod worktree;

pub use operations::{Caller, call, operation_names};
pub use project::{Migration, Project};
