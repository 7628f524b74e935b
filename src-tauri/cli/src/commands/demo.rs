//! `autodev demo`: the sample run, live in the terminal.

use std::process::ExitCode;

use autodev_core::Result;
use autodev_core::api::{Project, demo, report};
use console::style;

use super::{run, task};
use crate::{Context, output};

pub fn run(context: &Context) -> Result<ExitCode> {
    let folder = demo::create(())?;
    let project = Project::open(folder.as_ref())?;
    if context.json {
        return run::live(context, &project, run::Args::default());
    }
    output::line(style("This is the sample run. Its two agents are scripted: no model is called, and no account is needed.").bold());
    demo::caveat(&project).inspect(|caveat| output::line(caveat));
    output::line(
        "The repository, its failing test, the tools, the checks, the commits and the audit are real.\n",
    );
    let code = run::live(context, &project, run::Args::default())?;
    output::line(format_args!("\n{}\n", style("In the morning, `autodev report` says:").dim()));
    super::report::print(&report::report(&project, ())?, false);
    if code == ExitCode::SUCCESS {
        let next = "A night has room for more. Here that goal is one of four tasks, each on a branch of its own.";
        output::line(format_args!("\n{}\n", style(next).bold()));
        demo::add_tasks(&project)?;
        // One task is meant to give up, so the backlog's exit code says nothing of the sample.
        task::run::live(context, &project, task::run::Args::default())?;
    }
    let folder = output::plain(&folder);
    output::line(format_args!(
        "\nThe sample is in {folder}. To begin in a repository of your own, run `autodev init` there."
    ));
    Ok(code)
}
