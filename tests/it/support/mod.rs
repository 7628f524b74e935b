//! The sealed environment that every test of the programs runs in.

mod background;
mod faults;
mod processes;
mod sandbox;
mod server;

pub use faults::*;
pub use sandbox::*;
pub use server::*;
