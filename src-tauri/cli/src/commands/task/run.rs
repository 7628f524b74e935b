//! `autodev task start`, `run`, `pause`, `stop` and `reset-spend`

use std::collections::HashMap;
use std::io::Write;
use std::process::ExitCode;
use std::time::Duration;

use autodev_core::api::Project;
use autodev_core::api::backlog::{self, BacklogReport, BacklogStart, TaskStatus};
use autodev_core::api::live::Changes;
use autodev_core::model::{TrialOutcome, TrialReport, TrialStatus};
use autodev_core::{Error, ErrorKind, Result};
use chrono::Utc;
use console::style;

use super::{list, report, trial};
use crate::commands::trust;
use crate::{Context, output, wording};

/// The backlog ended, and not every task completed.
pub const UNFINISHED: u8 = 3;

const BETWEEN_LOOKS: Duration = Duration::from_millis(100);

#[derive(Default, clap::Args)]
pub struct Args {
    /// Begin at this time of day
    #[arg(long, value_name = "HH:MM")]
    at: Option<String>,
    /// Pause at this time of day; until then the teams decide without you. `none` clears it
    #[arg(long, value_name = "HH:MM")]
    until: Option<String>,
    /// Begin without the trial of a fresh checkout, whatever the last one found
    #[arg(long)]
    anyway: bool,
}

/// Starts the backlog, after asking the user what is theirs to say.
/// `started` runs once there is a daemon. Gives the report of a trial that keeps the tasks back.
fn begin(
    context: &Context,
    project: &Project,
    Args { at, until, anyway }: Args,
    started: impl FnOnce() -> Result<()>,
) -> Result<Option<TrialReport>> {
    let mut request = BacklogStart::default();
    (request.at, request.until, request.anyway) = (at, until, anyway);
    let fails_as = |kind, request: &BacklogStart| {
        backlog::check_start(project, request).err().filter(|error| error.kind == kind)
    };
    // `--yes` would answer the trust prompt unseen, so only a person is offered it.
    if context.interactive() && !context.yes && fails_as(ErrorKind::Untrusted, &request).is_some() {
        trust::ask(context, project)?;
    }
    if let Some(doubt) = fails_as(ErrorKind::NeedsConfirmation, &request) {
        output::warning(&doubt.message);
        request.confirm = context.confirm(&format!("{} Start anyway?", doubt.hint), false)?;
        if !request.confirm {
            return Err(Error::refused("The backlog was not started.", doubt.hint));
        }
    }
    if !request.confirm && backlog::check_start(project, &request).is_ok() {
        super::review::offer(context, project)?;
    }
    backlog::start(project, request.clone())?.warnings.iter().for_each(|it| output::warning(it));
    started()?;
    // The start time may pass while the user reads, and would then mean tomorrow.
    (request.at, request.until, request.keep_time) = (None, None, true);
    while let Some(TrialStatus { running, report: Some(report), .. }) =
        trial::follow(context, project)?
    {
        match report.outcome {
            _ if running => output::warning(&format!(
                "{} It is tried again for a while, and no task begins until it works.",
                report.message
            )),
            TrialOutcome::Passed if report.fixes.is_empty() => {
                trial::progress(context, &report.message)
            }
            TrialOutcome::Passed | TrialOutcome::FailsAlready => {
                output::warning(&trial::summary(&report))
            }
            TrialOutcome::Broken if trial::offer_fix(context, project, &report)? => {
                backlog::start(project, request.clone())?;
                continue;
            }
            TrialOutcome::Broken => return Ok(Some(report)),
        }
        break;
    }
    Ok(None)
}

pub fn start(context: &Context, args: Args) -> Result<ExitCode> {
    let project = context.project_as_user()?.home();
    if let Some(broken) = begin(context, &project, args, || Ok(()))? {
        let summary = backlog::report(&project, ())?.summary;
        return Err(trial::refusal(context, &broken, &summary.start_command()));
    }
    show(context, &project, "It goes on in the background. `autodev tasks` shows how far it is.")
}

pub fn pause(context: &Context) -> Result<ExitCode> {
    let project = context.project_as_user()?;
    backlog::pause(&project, ())?;
    show(context, &project, "Each task pauses when its turn ends.")
}

pub fn stop(context: &Context) -> Result<ExitCode> {
    let project = context.project_as_user()?;
    backlog::stop(&project, ())?;
    show(context, &project, "")
}

pub fn reset_spend(context: &Context) -> Result<ExitCode> {
    let project = context.project_as_user()?;
    backlog::reset_spend(&project, ())?;
    context.show(&backlog::report(&project, ())?, |_| {
        output::line("The backlog's ceiling counts from nothing again.");
    });
    Ok(ExitCode::SUCCESS)
}

fn show(context: &Context, project: &Project, while_active: &str) -> Result<ExitCode> {
    context.show(&backlog::report(project, ())?, |BacklogReport { summary, .. }| {
        output::line(format_args!("The backlog: {}", wording::status(summary.status)));
        output::line(output::plain(&summary.describe()));
        if summary.status.is_active() {
            output::line(while_active);
        }
    });
    Ok(ExitCode::SUCCESS)
}

/// Starts the backlog, shows it until nothing more can run, and ends its daemon.
pub fn live(context: &Context, project: &Project, args: Args) -> Result<ExitCode> {
    let mut view = View { quiet: context.json, shown: HashMap::new() };
    view.note(&backlog::report(project, ())?, false);
    begin(context, project, args, || stop_on_interrupt(project.clone()))?;
    let mut changes = Changes::new()?;
    loop {
        let report = backlog::report(project, ())?;
        view.note(&report, true);
        if !report.summary.status.is_active() {
            break;
        }
        // Busy lanes write all the time, and each report runs git.
        std::thread::sleep(BETWEEN_LOOKS);
        changes.next(std::slice::from_ref(project));
    }
    backlog::retire(project, ())?;
    let report = backlog::morning(project, ())?;
    context.show(&report, |report| view.print(&format!("\n{}", report::page(report))));
    let finished = report.summary.counts.unfinished() == 0;
    Ok(if finished { ExitCode::SUCCESS } else { ExitCode::from(UNFINISHED) })
}

fn stop_on_interrupt(project: Project) -> Result<()> {
    let stop = move || backlog::stop(&project, ()).map_err(|error| output::error(&error));
    crate::context::stop_on_interrupt(|| drop(std::thread::spawn(stop)))
}

struct View {
    quiet: bool,
    /// The last line about each task, and about the backlog under the empty id.
    shown: HashMap<String, String>,
}

impl View {
    fn note(&mut self, report: &BacklogReport, aloud: bool) {
        let rows = report.tasks.iter().filter_map(|row| {
            let status = list::status_style(row.status).apply_to(row.status.label());
            let activity = row.run.as_ref().and_then(|run| run.activity.as_ref());
            let line = match row.reason.as_ref().or(activity) {
                Some(more) => format!("{status}: {}", wording::inline(more)),
                // Between two jobs a task has nothing new to say.
                None if row.status == TaskStatus::Running => return None,
                None => status.to_string(),
            };
            Some((row.id.clone(), format!("{} {line}", style(&row.id).bold())))
        });
        let cause =
            if report.summary.status.is_active() { report.summary.cause.as_ref() } else { None };
        for (id, line) in rows.chain(cause.map(|cause| (String::new(), wording::inline(cause)))) {
            if self.shown.insert(id, line.clone()).as_ref() != Some(&line) && aloud {
                self.print(&format!("{} {line}", style(wording::time(Utc::now())).dim()));
            }
        }
    }

    /// A reader that has gone ends nothing: the exit code must still say how the backlog ended.
    fn print(&self, text: &str) {
        if !self.quiet {
            let _ = writeln!(std::io::stdout(), "{text}");
        }
    }
}
