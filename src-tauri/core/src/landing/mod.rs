//! Getting proved work into its base: one run's, a queue of tasks', and the way back to the team
//! for work that no longer fits.

pub mod progress;
pub mod queue;
pub mod run;
pub mod single;
mod squash;
pub mod sync;
mod together;
pub mod undo;
