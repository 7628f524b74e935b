//! `autodev task report`: the morning on one page.

use std::process::ExitCode;

use autodev_core::Result;
use autodev_core::api::Project;
use autodev_core::api::backlog::{self, BacklogReport, BacklogSummary};
use autodev_core::api::report::Format;
use autodev_core::model::text::counted;
use console::style;

use crate::{Context, output, wording};

#[derive(clap::Args)]
pub struct Args {
    /// Print Markdown, for a note or a message
    #[arg(long)]
    markdown: bool,
}

pub fn run(context: &Context, Args { markdown }: Args) -> Result<ExitCode> {
    let report = backlog::morning(&crate::commands::pr::project_to_show(context)?, ())?;
    context.show(&report, |report| {
        output::line(if markdown { report.markdown() } else { page(report) })
    });
    Ok(ExitCode::SUCCESS)
}

/// Ends `status`, `report` and `notices`: of a project with what its backlog has waiting, and of a
/// task with how to address it.
pub fn point(project: &Project) {
    if let Some(id) = backlog::task_id(project) {
        let flag = format!("This is the task {id}: give each command `--task {id}`.");
        return eprintln!("{}", style(flag).for_stderr().dim());
    }
    let summary = backlog::summary(project, ()).ok().flatten();
    let Some(summary) = summary.filter(BacklogSummary::is_open) else { return };
    let notices = match summary.open_notices {
        0 => String::new(),
        count => {
            format!(" Its tasks have left {}: `autodev notices`.", counted(count, "open notice"))
        }
    };
    let text = format!("The backlog: {}{notices} See `autodev task report`.", summary.describe());
    output::line(format_args!("\n{}", wording::inline(&text)));
}

pub fn page(report: &BacklogReport) -> String {
    let mut page = style(wording::inline(&report.summary.describe())).bold().to_string();
    if let Some(output) = report.summary.failure() {
        page += &format!("\n\n{}", output::plain(output));
    }
    page + &crate::commands::report::sections(&report.sections(Format::Text))
}
