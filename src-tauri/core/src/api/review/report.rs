//! The morning report: why the run ended, what was proved, and what it cost.

use serde::Deserialize;
use ts_rs::TS;

use crate::api::Project;
use crate::checkpoint::deferred;
use crate::checks::log;
use crate::model::{Result, Span};
pub use crate::report::Report;
pub use crate::report::page::{Format, Line, Mark, Section};

const TIMELINE_SPANS: usize = 2_000;
/// The run's latest spans, oldest first.
pub fn timeline(project: &Project, (): ()) -> Result<Vec<Span>> {
    let mut spans: Vec<Span> = project.store.spans_newest_first().take(TIMELINE_SPANS).collect();
    spans.reverse();
    Ok(spans)
}

pub fn report(project: &Project, (): ()) -> Result<Report> {
    // The report is worth having even if the commit still cannot be made.
    let _ = deferred::catch_up(&project.store, None);
    Ok(crate::report::build(&project.store))
}

#[derive(Debug, Deserialize, TS)]
pub(crate) struct LogQuery {
    /// The `log` of a check or of a step of the proof.
    path: String,
}

pub(crate) fn check_log(project: &Project, LogQuery { path }: LogQuery) -> Result<String> {
    log::read(&project.store, &path).or_else(|_| log::read(&project.store.for_proving(), &path))
}
