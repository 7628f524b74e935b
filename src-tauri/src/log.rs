//! The app's own log, apart from those of the projects.

use std::fmt::Display;
use std::sync::Mutex;

use autodev_core::api::app::AppLog;
use autodev_core::{Error, ErrorKind};
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

/// Sends `tracing`'s events and every panic to `log`.
pub fn install(log: AppLog) {
    let wanted = Targets::new().with_target("autodev", Level::INFO).with_default(Level::WARN);
    let lines = tracing_subscriber::fmt::layer().with_target(false).with_writer(Mutex::new(log));
    tracing_subscriber::registry().with(lines).with(wanted).init();
    std::panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
}

/// Logs the failure of something that nobody waits for.
pub fn failed<E: Display>(prefix: &str, result: Result<(), E>) {
    if let Err(cause) = result {
        tracing::error!("{prefix}: {cause}");
    }
}

/// The page shows every failure. The log keeps those of work that it asks for unbidden, and faults
/// of the system; a refusal of the user's own input is no news.
pub fn operation_failed(name: &str, error: &Error) {
    let prefix = match name {
        "status" => "status tick",
        "workspaces" => "fleet tick",
        "providers" | "doctor" => "probe",
        "pairing" | "startServer" | "stopServer" | "rotateToken" => "pairing",
        _ if matches!(error.kind, ErrorKind::System | ErrorKind::DiskFull) => name,
        _ => return,
    };
    tracing::error!("{prefix}: {error}");
}
