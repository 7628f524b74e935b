//! Getting a project ready: its config, team, goal and trust.

pub mod browser;
pub mod demo;
pub mod doctor;
pub mod held;
pub mod init;
pub(super) mod readiness;
pub mod rehearse;
pub(super) mod sandbox;
pub mod settings;
pub mod team;
pub mod texts;
pub mod trust;
