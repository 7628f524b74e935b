//! The sealed environment that every test of the programs runs in.

mod background;
pub mod cli;
mod faults;
pub mod model;
mod processes;
pub mod registry;
mod sandbox;
pub mod server;
mod tasks;

pub use faults::*;
pub use sandbox::*;

pub const PNG: &[u8] = include_bytes!("square.png");
