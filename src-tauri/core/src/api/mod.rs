//! Every user operation, once. The command line, the app and the phone server only adapt it.
//!
//! An operation is a function of a [`Project`], or of nothing, and one argument. Those listed in
//! `operations.rs` can also be reached by name through [`call`], and have TypeScript types.

pub mod backlog;
pub mod forge;
mod launch;
mod machine;
mod next_steps;
mod operations;
mod project;
mod remote;
mod review;
mod run;
mod setup;
#[cfg(test)]
mod typescript;
pub mod workspaces;

pub use machine::{app, notifications, providers, quota};
pub use operations::{Caller, call, operation_names};
pub use project::{Migration, Project};
pub use remote::{pairing, serving};
pub use review::{changes, checkpoints, land, prove, report, worktree};
pub use run::{
    attachments, check, control, feed, live, notices, runs, send, send_all, status, tail, thread,
};
pub use setup::{browser, demo, doctor, held, init, rehearse, settings, team, texts, trust};
