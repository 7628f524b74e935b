//! What belongs to the machine and to no one project.

pub mod app;
pub mod notifications;
pub mod providers;
pub mod quota;
