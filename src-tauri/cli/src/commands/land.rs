//! `autodev land`

use std::process::ExitCode;

use autodev_core::api::land::{self, LandRequest};
use autodev_core::{ErrorKind, Result};

use crate::{Context, output, wording};

#[derive(clap::Args)]
pub struct Args {
    /// Make one commit of the whole run
    #[arg(long)]
    squash: bool,
    /// The subject of that commit; the default is what a completed run says it did
    #[arg(long, short, value_name = "TEXT", requires = "squash")]
    message: Option<String>,
    /// Land work that is not verified, and do not run the checks on the merge
    #[arg(long)]
    anyway: bool,
}

pub fn run(context: &Context, Args { squash, message, anyway }: Args) -> Result<ExitCode> {
    let project = context.project_as_user()?;
    crate::context::end_checks_on_interrupt();
    let show = |doing: &str| {
        let line = format!("The base has moved. {}", wording::inline(doing));
        eprintln!("{}", console::style(line).for_stderr().dim());
    };
    let attempt = |unproved| {
        land::land(
            &project,
            LandRequest {
                squash,
                subject: message.clone(),
                unproved,
                anyway,
                ..LandRequest::default()
            },
            &show,
        )
    };
    let landed = match attempt(false) {
        Err(error) if error.kind == ErrorKind::NeedsConfirmation && context.can_confirm() => {
            if !context.confirm(&format!("{} Land it all the same?", error.message), false)? {
                return Err(error);
            }
            attempt(true)?
        }
        landed => landed?,
    };
    landed.warnings.iter().for_each(|warning| output::warning(warning));
    context.show(&landed, |landed| {
        output::line(wording::inline(&landed.describe()));
        let next =
            format!("{} is checked out in {}. Nothing was pushed.", landed.base, landed.folder);
        output::line(wording::inline(&next));
    });
    Ok(ExitCode::SUCCESS)
}
