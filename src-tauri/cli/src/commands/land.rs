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
    /// Do not run the checks on the merge, though the base has moved
    #[arg(long)]
    anyway: bool,
}

pub fn run(context: &Context, Args { squash, message, anyway }: Args) -> Result<ExitCode> {
    let (project, options) =
        (context.project_as_user()?, LandRequest { squash, subject: message }.anyway(anyway));
    crate::context::end_checks_on_interrupt();
    let landed = land::land_with(&project, options, &|doing| {
        eprintln!(
            "{}",
            console::style(format!("The base has moved. {}", wording::inline(doing)))
                .for_stderr()
                .dim()
        );
    })?;
    landed.warnings.iter().for_each(|warning| output::warning(warning));
    context.show(&landed, |landed| {
        output::line(wording::inline(&landed.describe()));
        let next =
            format!("{} is checked out in {}. Nothing was pushed.", landed.base, landed.folder);
        output::line(wording::inline(&next));
    });
    Ok(ExitCode::SUCCESS)
}
