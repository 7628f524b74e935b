//! `autodev task read`: one turn reads the list, and the user answers what it asks.

use std::process::ExitCode;

use autodev_core::api::Project;
use autodev_core::api::backlog::{self, ListReview, RemarkAnswer, TitledRemark};
use autodev_core::api::live::Changes;
use autodev_core::model::text::counted;
use autodev_core::{Error, Result};
use console::style;

use crate::{Context, output, wording};

/// With fewer, the user has the whole list in mind.
const WORTH_READING: usize = 3;

pub fn run(context: &Context) -> Result<ExitCode> {
    read(context, &context.project_as_user()?.home())?;
    Ok(ExitCode::SUCCESS)
}

/// Only a person can answer, so only a person is asked.
pub fn offer(context: &Context, project: &Project) -> Result<()> {
    if !context.interactive() || context.yes || context.json {
        return Ok(());
    }
    let unread = backlog::unread(project)?;
    let question = format!(
        "Have the {} read first, for what is unclear? That takes one turn.",
        counted(unread, "new task")
    );
    if unread >= WORTH_READING && context.confirm(&question, false)? {
        read(context, project)?;
    }
    Ok(())
}

fn read(context: &Context, project: &Project) -> Result<()> {
    backlog::start_review(project, ())?;
    if !context.json {
        eprintln!("{}", style("The list is being read.").for_stderr().dim());
    }
    let review = await_review(project)?;
    let asks = context.interactive() && !context.yes && !context.json;
    let mut answers = Vec::new();
    if asks && !review.remarks.is_empty() {
        output::line("Each answer becomes a part of its task. Enter leaves it to the team.");
        for remark in &review.remarks {
            output::line(line(remark));
            eprint!("> ");
            answers.push(RemarkAnswer {
                task: remark.remark.task.clone(),
                question: remark.remark.text.clone(),
                answer: std::io::stdin().lines().next().transpose()?.unwrap_or_default(),
            });
        }
    } else {
        context.show(&review, |review| match (&review.reason, &review.remarks[..]) {
            (Some(reason), _) => output::line(output::plain(reason)),
            (None, []) => output::line("The reader found nothing to ask."),
            (None, remarks) => {
                remarks.iter().for_each(|remark| output::line(line(remark)));
                output::line("\nAdd to a task with `autodev --task ID send`.");
            }
        });
    }
    backlog::close_review(project, answers)
}

fn line(TitledRemark { remark, title }: &TitledRemark) -> String {
    let heading = format!("{} ({}): {}", wording::inline(title), remark.task, remark.kind.label());
    format!("\n{}\n{}", style(heading).bold(), wording::indented(&remark.text))
}

fn await_review(project: &Project) -> Result<ListReview> {
    let mut changes = Changes::new()?;
    loop {
        let report = backlog::report(project, ())?;
        match report.review {
            Some(review) if !review.working => return Ok(review),
            Some(_) if report.summary.status.is_active() => {}
            _ => {
                backlog::close_review(project, Vec::new())?;
                return Err(Error::refused("The reading was broken off.", "Try again."));
            }
        }
        changes.next(std::slice::from_ref(project));
    }
}
