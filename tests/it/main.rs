//! Tests of the built `autodev` program, each in a sealed home and repository of its own.

#![allow(clippy::unwrap_used)]

mod checkpoints;
mod config;
mod crashes;
mod done;
mod gates;
mod notify;
mod run;
mod serve;
mod stops;
mod store;
mod attachments;
mod command_provider;
mod failover;
mod providers;
mod real_clis;
mod support;
mod tools;
