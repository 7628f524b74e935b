//! `autodev status`

use std::process::ExitCode;

use autodev_core::Result;
use autodev_core::api::{self, Project};

use crate::{Context, output, status_text};

pub fn run(context: &Context) -> Result<ExitCode> {
    show(context, &super::pr::project_to_show(context)?, |status| {
        format!("{}\n\n{}", status_text::summary(status), status_text::details(status))
    })
}

/// Prints where the run stands: as JSON, or as `text` words it, after its warnings.
pub fn show(
    context: &Context,
    project: &Project,
    text: impl FnOnce(&api::status::RunStatus) -> String,
) -> Result<ExitCode> {
    context.show(&api::status::status(project, ())?, |status| {
        status_text::warn(project, status);
        output::line(text(status));
        super::task::report::point(project);
    });
    Ok(ExitCode::SUCCESS)
}
