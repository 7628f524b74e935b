//! All that touches the operating system: disk writes, locks, the clock and processes.

pub mod chromium;
pub mod clock;
pub mod disk;
mod fault;
pub mod files;
pub mod keeper;
pub mod lock;
pub mod power;
pub mod process;
pub mod shell;
