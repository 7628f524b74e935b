//! `autodev land`

use std::process::ExitCode;

use autodev_core::Result;
use autodev_core::api::land::{self, LandRequest};

use crate::{Context, output, wording};

#[derive(clap::Args)]
pub struct Args {
    /// Make one commit of the whole run
    #[arg(long)]
    squash: bool,
    /// The subject of that commit; the default is what a completed run says it did
    #[arg(long, short, value_name = "TEXT", requires = "squash")]
    message: Option<String>,
}

pub fn run(context: &Context, Args { squash, message }: Args) -> Result<ExitCode> {
    let landed = land::land(&context.project_as_user()?, LandRequest { squash, subject: message })?;
    landed.warnings.iter().for_each(|warning| output::warning(warning));
    context.show(&landed, |landed| {
        output::line(wording::inline(&landed.describe()));
        let next =
            format!("{} is checked out in {}. Nothing was pushed.", landed.base, landed.folder);
        output::line(wording::inline(&next));
    });
    Ok(ExitCode::SUCCESS)
}
