//! Everything in AutoDev that knows no window and no terminal.
//!
//! This crate serves AutoDev's own programs. `docs/architecture.md` has the code map.

pub mod api;
mod backlog;
mod checkout;
mod checkpoint;
mod checks;
mod config;
mod daemon;
mod ecosystem;
mod evening;
mod foreground;
mod forge;
mod git;
mod landing;
pub mod model;
mod notify;
pub mod process;
mod prompt;
mod proof;
mod provider;
mod relocate;
mod report;
mod rules;
mod sandbox;
mod secrets;
mod store;
mod sys;
pub mod tools;

pub use model::{Error, ErrorKind, Result};
