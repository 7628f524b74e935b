//! `autodev sync`

use std::process::ExitCode;

use autodev_core::Result;
use autodev_core::api::land;

use crate::{Context, output, wording};

pub fn run(context: &Context) -> Result<ExitCode> {
    context.show(&land::sync(&context.project_as_user()?, ())?, |synced| {
        output::line(wording::inline(&synced.describe()));
        if synced.merged {
            output::line("It goes on in the background. Watch it with `autodev thread --follow`.");
        }
    });
    Ok(ExitCode::SUCCESS)
}
