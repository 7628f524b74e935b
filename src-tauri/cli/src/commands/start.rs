//! `autodev start`, and `autodev resume`, which is the same.

use std::process::ExitCode;

use autodev_core::api::Project;
use autodev_core::api::control::{self, StartRequest};
use autodev_core::model::PayerKind;
use autodev_core::{Error, ErrorKind, Result};

use super::{status, trust};
use crate::{Context, output, status_text};

#[derive(Default, clap::Args)]
#[group(skip)]
pub struct Args {
    /// Pause at this time of day; until then the team decides without you. `none` clears it
    #[arg(long, value_name = "HH:MM")]
    until: Option<String>,
}

pub fn run(context: &Context, args: Args) -> Result<ExitCode> {
    let project = context.project_as_user()?;
    start(&project, args.cleared(context, &project, false)?)?;
    status::show(context, &project, |status| match status.status.is_active() {
        true => format!(
            "{}\nIt goes on in the background. Watch it with `autodev thread --follow`.",
            status_text::summary(status)
        ),
        false => status_text::summary(status),
    })
}

pub fn start(project: &Project, request: StartRequest) -> Result<()> {
    let started = control::start(project, request)?;
    started.warnings.iter().for_each(|warning| output::warning(warning));
    for payer in &started.payers {
        if payer.kind != PayerKind::Unknown && payer.warning.is_none() {
            eprintln!("{}", output::plain(&payer.message));
        }
    }
    Ok(())
}

impl Args {
    /// A request that nothing stands in the way of, after asking the user what is theirs to say.
    pub fn cleared(
        self,
        context: &Context,
        project: &Project,
        goal_to_come: bool,
    ) -> Result<StartRequest> {
        let mut request = StartRequest { until: self.until, confirm: false };
        let check = |request: &StartRequest| control::check_start(project, request, goal_to_come);
        let fails_as =
            |kind, request: &StartRequest| check(request).err().filter(|it| it.kind == kind);
        // `--yes` would answer the trust prompt unseen, so only a person is offered it.
        if context.interactive()
            && !context.yes
            && fails_as(ErrorKind::Untrusted, &request).is_some()
        {
            trust::ask(context, project)?;
        }
        if let Some(doubt) = fails_as(ErrorKind::NeedsConfirmation, &request) {
            output::warning(&doubt.message);
            request.confirm = context.confirm(&format!("{} Start anyway?", doubt.hint), false)?;
            if !request.confirm {
                return Err(Error::refused("The run was not started.", doubt.hint));
            }
        }
        check(&request)?;
        Ok(request)
    }
}
