//! The sealed environment that every test of the programs runs in.

mod sandbox;

pub use sandbox::*;
