//! Decisions as pure functions. Nothing here reads a file or a clock.

pub mod backlog;
pub mod forge;
pub mod run;
pub mod verdict;
