//! Everything in AutoDev that knows no window and no terminal.
//!
//! This crate serves AutoDev's own programs. `docs/architecture.md` has the code map.

pub mod api;
mod checkpoint;
mod config;
mod daemon;
mod git;
pub mod model;
mod notify;
pub mod process;
mod prompt;
mod provider;
mod rules;
mod store;
mod sys;
pub mod tools;

pub use model::{Error, ErrorKind, Result};
