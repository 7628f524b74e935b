//! `autodev pause`

use std::process::ExitCode;

use autodev_core::Result;
use autodev_core::api::control;

use super::status;
use crate::{Context, status_text};

pub fn run(context: &Context) -> Result<ExitCode> {
    let project = context.project_as_user()?;
    let heard = control::pause(&project, ())?;
    status::show(context, &project, |status| match heard.delivered {
        true => status_text::summary(status),
        false => format!(
            "No daemon is running, so there is nothing to pause.\n{}",
            status_text::summary(status)
        ),
    })
}
