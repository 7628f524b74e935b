//! Where `tracing`'s events go.

use tracing_subscriber::filter::LevelFilter;
use tracing_subscriber::fmt::format::FmtSpan;

/// With `AUTODEV_LOG=debug`, each job, git command and landing is logged with the time that it took.
pub fn is_detailed() -> bool {
    std::env::var_os("AUTODEV_LOG").is_some_and(|level| level == "debug")
}

/// Only the first call counts.
pub fn to_stderr() {
    let (level, spans) = match is_detailed() {
        true => (LevelFilter::DEBUG, FmtSpan::CLOSE),
        false => (LevelFilter::INFO, FmtSpan::NONE),
    };
    let _ = tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .with_target(false)
        .with_max_level(level)
        .with_span_events(spans)
        // A log that cannot be written would be reported with `eprintln!`, which panics on a full disk.
        .log_internal_errors(false)
        .try_init();
}
