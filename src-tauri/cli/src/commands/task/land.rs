//! `autodev task land`

use std::io::Write;
use std::process::ExitCode;

use autodev_core::Result;
use autodev_core::api::backlog::{self, LandTasks, TaskLanding};
use autodev_core::model::text::counted;
use console::style;

use crate::{Context, output, wording};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "ID", required_unless_present = "all")]
    ids: Vec<String>,
    /// Land every task that is complete and verified, and has no open question
    #[arg(long, conflicts_with = "ids")]
    all: bool,
    /// Land these tasks though they are not verified, and do not run the checks on the merges
    #[arg(long, conflicts_with = "all")]
    anyway: bool,
}

pub fn run(context: &Context, Args { ids, all, anyway }: Args) -> Result<ExitCode> {
    let project = context.project_as_user()?;
    let mut unproved = Vec::new();
    if !ids.is_empty() && !anyway && context.can_confirm() {
        for (id, why) in backlog::unproved(&project, &ids)? {
            if context
                .confirm(&format!("{id} is not verified. {why} Land it all the same?"), false)?
            {
                unproved.push(id);
            }
        }
    }
    crate::context::end_checks_on_interrupt();
    let request = LandTasks { ids, all, unproved, anyway };
    let landings = backlog::land(&project, request, &mut |landing| {
        // A reader that has gone must not end the queue halfway.
        if !context.json {
            let _ = writeln!(std::io::stdout(), "{}", lines(landing));
        }
    })?;
    let left = landings.iter().filter(|landing| !landing.landed).count();
    let base = backlog::summary(&project, ())?.and_then(|summary| summary.base);
    context.show(&landings, |landings| {
        if landings.is_empty() {
            return output::line(
                "No task is ready to land. `autodev tasks` shows where they stand.",
            );
        }
        let (landed, base) = (counted(landings.len() - left, "task"), base.unwrap_or_default());
        let left = if left > 0 { format!(", and left {left}") } else { String::new() };
        output::line(wording::inline(&format!(
            "Landed {landed} in {base}{left}. Nothing was pushed."
        )));
    });
    Ok(if left == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn lines(landing: &TaskLanding) -> String {
    let (mark, title) = (wording::mark(landing.landed), wording::inline(&landing.title));
    let heading = format!("{mark} {}  {title}", style(&landing.id).bold());
    let notes = landing.reason.iter().chain(&landing.hint).chain(&landing.warnings);
    notes.fold(heading, |all, note| format!("{all}\n{}", wording::indented(note)))
}
