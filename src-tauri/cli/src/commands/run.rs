//! `autodev run`

use std::process::ExitCode;

use autodev_core::Result;
use autodev_core::api::send::{self, SendRequest};
use autodev_core::api::{Project, control};
use autodev_core::model::{Status, done_when};

use super::start;
use crate::Context;
use crate::live::LiveView;

/// The run ended, and did not complete.
const UNFINISHED: u8 = 3;

#[derive(Default, clap::Args)]
#[command(after_help = "Ctrl-C stops the run. The exit code is 0 if it completed, and 3 if not.")]
pub struct Args {
    /// A message to add to the goal first; `-` reads it from stdin
    text: Option<String>,
    /// A criterion, which the proof must show; may be given several times
    #[arg(long, value_name = "TEXT")]
    done_when: Vec<String>,
    #[command(flatten)]
    start: start::Args,
}

pub fn run(context: &Context, args: Args) -> Result<ExitCode> {
    live(context, &context.project_as_user()?, args)
}

/// Starts the run, shows it until it rests, and ends its daemon. Call it once in a process.
pub fn live(
    context: &Context,
    project: &Project,
    Args { text, done_when, start }: Args,
) -> Result<ExitCode> {
    // First, so that a start that is refused leaves no message behind to be sent twice.
    let request = start.cleared(context, project, text.is_some() || !done_when.is_empty())?;
    let mut text = text.map(super::send::message).transpose()?;
    if !done_when.is_empty() {
        text = Some(done_when::added(&text.unwrap_or_default(), &done_when));
    }
    let view = LiveView::open(context, project)?;
    if let Some(text) = text {
        send::send(project, SendRequest { text, ..SendRequest::default() })?;
    }
    start::start(project, request)?;
    let status = view.until_rest()?;
    control::retire(project, ())?;
    Ok(if status == Status::Completed { ExitCode::SUCCESS } else { ExitCode::from(UNFINISHED) })
}
