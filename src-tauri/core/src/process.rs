//! The entry points of the processes that AutoDev starts for itself.

pub use crate::backlog::sweep::run as sweep;
pub use crate::checks::results::go::test as go_test;
pub use crate::daemon::backlog::run as backlog_daemon;
pub use crate::daemon::{run as daemon, supervise, supervise_backlog};
pub use crate::sys::keeper::keep;
pub use crate::sys::process::leave_terminal;
#[cfg(target_os = "linux")]
pub use crate::sys::sandbox::layers::mount_and_run;
