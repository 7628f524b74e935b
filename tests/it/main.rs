//! Tests of the built `autodev` program, each in a sealed home and repository of its own.

#![allow(clippy::unwrap_used)]

mod actions;
mod attachments;
mod backlog;
mod browser;
mod checkpoints;
mod command_provider;
mod config;
mod crashes;
mod done;
mod failover;
mod forge;
mod gates;
mod imports;
mod landing;
mod machine;
mod notify;
mod proof;
mod providers;
mod real_clis;
mod rehearse;
mod release;
mod run;
#[cfg(target_os = "linux")]
mod sandbox;
mod serve;
mod soak;
mod spend;
mod stops;
mod store;
mod support;
mod told;
mod tools;
