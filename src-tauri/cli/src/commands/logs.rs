//! `autodev logs`

use std::process::ExitCode;

use autodev_core::api::{self, feed::FeedFilter};
use autodev_core::{Result, model};

use crate::listing::Extent;
use crate::{Context, wording};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    extent: Extent,
    /// Only events of this level and above
    #[arg(long, ignore_case = true)]
    level: Option<Level>,
    /// Only this type, such as loop.budget, or this family, such as gate
    #[arg(long = "type", value_name = "TYPE")]
    kind: Option<String>,
    /// Only this participant's events
    #[arg(long, visible_alias = "role", value_name = "ID")]
    participant: Option<String>,
    /// Only events whose type, task or message holds this text
    #[arg(long, value_name = "TEXT")]
    search: Option<String>,
}

#[derive(Clone, clap::ValueEnum)]
enum Level {
    Info,
    #[value(alias = "warning")]
    Warn,
    Error,
}

pub fn run(context: &Context, args: Args) -> Result<ExitCode> {
    let Args { extent, level, kind, participant, search } = args;
    let level = level.map(|level| match level {
        Level::Info => model::Level::Info,
        Level::Warn => model::Level::Warn,
        Level::Error => model::Level::Error,
    });
    let project = context.project()?;
    let filter = FeedFilter { level, kind, participant, search, failures: None };
    let events = api::tail::events(&project, filter, extent.last);
    events.require_readable()?;
    extent.print(context, &project, events, wording::event, "No such events.")?;
    Ok(ExitCode::SUCCESS)
}
