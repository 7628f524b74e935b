//! The sealed environment that every test of the programs runs in.

mod background;
mod faults;
mod processes;
mod sandbox;

pub use faults::*;
pub use sandbox::*;
