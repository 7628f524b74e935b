//! Setting a project up, trusting it, sending to it, and the pinned copy in real runs.

mod init;
mod pinned;
mod send;
mod settings;
mod team;
mod trust;
