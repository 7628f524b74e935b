//! Steering a run, and reading where it stands.

pub mod attachments;
pub mod check;
pub mod control;
pub mod feed;
pub mod live;
pub mod notices;
pub mod runs;
pub mod send;
pub mod send_all;
pub mod status;
pub mod tail;
pub mod thread;
