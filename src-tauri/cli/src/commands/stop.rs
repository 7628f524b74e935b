//! `autodev stop`

use std::process::ExitCode;

use autodev_core::Result;
use autodev_core::api::control;
use autodev_core::model::Status;

use super::status;
use crate::{Context, status_text};

pub fn run(context: &Context) -> Result<ExitCode> {
    let project = context.project_as_user()?;
    let heard = control::stop(&project, ())?;
    status::show(context, &project, |status| {
        match heard.delivered || status.status == Status::Stopped {
            true => status_text::summary(status),
            false => "No run is going, so there is nothing to stop.".to_owned(),
        }
    })
}
