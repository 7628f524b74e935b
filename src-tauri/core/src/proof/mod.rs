//! Evidence about the one commit that `land` would merge. No model has a part in it.
//!
//! `inspect` reads the change and says which replays it needs, and `replay` runs one of them.
//! `rules/run/proof.rs` decides what follows from their results.

pub mod base;
pub mod branch;
mod compare;
mod hunks;
mod inline;
mod inspect;
mod leaks;
mod leftovers;
pub mod merged;
mod mutation;
pub mod notes;
mod replay;
mod reproduce;
mod roles;
mod sensitive;
mod signs;
mod splice;
mod subject;
mod trial;
mod warm_up;
mod written_tests;

pub use inspect::inspect;
pub use leaks::clean_history;
pub use leftovers::is_too_large;
pub use replay::replay;
pub use reproduce::reproduce;
pub use roles::has_word;
pub use subject::Subject;
