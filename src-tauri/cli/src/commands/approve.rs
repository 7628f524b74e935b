//! `autodev approve` and `autodev deny`, which never ask anything.

use std::process::ExitCode;

use autodev_core::Result;
use autodev_core::api::control::{self, Answer};
use autodev_core::api::{Project, status};

use super::task::plan;
use crate::{Context, output, wording};

#[derive(clap::Args)]
pub struct Args {
    /// Answer only if this gate or proposal is the pending one
    id: Option<String>,
}

#[derive(clap::Args)]
pub struct DenyArgs {
    #[command(flatten)]
    which: Args,
    /// What the team is told
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    reason: Option<String>,
}

pub fn approve(context: &Context, Args { id }: Args) -> Result<ExitCode> {
    let project = context.project_as_user()?;
    if id.is_none() && only_a_plan_awaits(&project)? {
        return plan::approve(context, Default::default());
    }
    let gate = status::status(&project, ())?.gate;
    let id = id.or(gate.as_ref().map(|gate| gate.id.clone()));
    context.show(&control::approve(&project, Answer { id, reason: None })?, |heard| {
        output::line(wording::heard("Approved", *heard));
        if let Some(command) = gate.and_then(|gate| gate.command) {
            output::line(format_args!(
                "As the run goes on, AutoDev runs:\n{}",
                wording::indented(&command)
            ));
        }
    });
    Ok(ExitCode::SUCCESS)
}

pub fn deny(context: &Context, DenyArgs { which, reason }: DenyArgs) -> Result<ExitCode> {
    let project = context.project_as_user()?;
    if which.id.is_none() && only_a_plan_awaits(&project)? {
        return plan::deny(context);
    }
    let heard = control::deny(&project, Answer { id: which.id, reason })?;
    context.show(&heard, |heard| output::line(wording::heard("Denied", *heard)));
    Ok(ExitCode::SUCCESS)
}

fn only_a_plan_awaits(project: &Project) -> Result<bool> {
    let status = status::status(project, ())?;
    let plan_awaits = status.backlog.is_some_and(|backlog| backlog.plan_awaits);
    Ok(plan_awaits && status.gate.is_none() && status.proposal.is_none())
}
