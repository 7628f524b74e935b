//! `autodev task land` and `undo`

use std::io::Write;
use std::process::ExitCode;

use autodev_core::api::backlog::{self, LandTasks, TaskLanding, UndoTask};
use autodev_core::model::text::counted;
use autodev_core::{ErrorKind, Result};
use console::style;

use crate::{Context, output, wording};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "ID", required_unless_present_any = ["all", "proved", "squash"])]
    ids: Vec<String>,
    /// Land every task that is complete and verified, and has no open question
    #[arg(long, conflicts_with = "ids")]
    all: bool,
    /// Land every task with the green badge, and leave the rest to be read
    #[arg(long, conflicts_with = "ids")]
    proved: bool,
    /// Land these tasks though they are not verified, and do not run the checks on the merges
    #[arg(long, requires = "ids", conflicts_with_all = ["all", "proved"])]
    anyway: bool,
    /// Make one commit of each task, with a message in the style of the log
    #[arg(long)]
    squash: bool,
    /// Keep each task's commits, whatever `backlog.land` says
    #[arg(long, conflicts_with = "squash")]
    no_squash: bool,
}

pub fn run(context: &Context, args: Args) -> Result<ExitCode> {
    let Args { ids, all, proved, anyway, squash, no_squash } = args;
    let project = context.project_as_user()?;
    let (ids, squash) = (super::full_ids(&project, &ids)?, (squash || no_squash).then_some(squash));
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
    let request = LandTasks { ids, all, unproved, anyway, proved, squash };
    let landings = backlog::land(&project, request, &mut |landing| {
        // A reader that has gone must not end the queue halfway.
        if !context.json {
            let _ = writeln!(std::io::stdout(), "{}", lines(landing));
        }
    })?;
    let left = landings.iter().filter(|landing| !landing.landed).count();
    let summary = backlog::summary(&project, ())?;
    let (base, ready) = summary.map(|it| (it.base, it.counts.completed)).unwrap_or_default();
    context.show(&landings, |landings| {
        let (landed, base) = (counted(landings.len() - left, "task"), base.unwrap_or_default());
        let others = if left > 0 { format!(", and left {left}") } else { String::new() };
        output::line(wording::inline(&match landings.len() {
            0 if ready > 0 => "No task can land unread.".to_owned(),
            0 => "No task is ready to land. `autodev tasks` shows where they stand.".to_owned(),
            _ => format!("Landed {landed} in {base}{others}. Nothing was pushed."),
        }));
        if proved && ready > left {
            let unread = counted(ready - left, "task");
            output::line(format_args!("That leaves {unread} to be read: `autodev task report`."));
        }
    });
    Ok(if left == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn lines(landing: &TaskLanding) -> String {
    let (mark, title) = (wording::mark(landing.landed), wording::inline(&landing.title));
    let heading = format!("{mark} {}  {title}", style(&landing.id).bold());
    let notes = landing.reason.iter().chain(&landing.hint).chain(&landing.warnings);
    notes.fold(heading, |all, note| format!("{all}\n{}", wording::indented(note)))
}

#[derive(clap::Args)]
pub struct UndoArgs {
    id: String,
    /// Do not run the checks
    #[arg(long)]
    anyway: bool,
}

pub fn undo(context: &Context, UndoArgs { id, anyway }: UndoArgs) -> Result<ExitCode> {
    let project = context.project_as_user()?;
    let mut request = UndoTask { id: backlog::full_id(&project, &id)?, confirm: false, anyway };
    crate::context::end_checks_on_interrupt();
    let show = |text: &str| super::trial::progress(context, text);
    let undone = match backlog::undo(&project, &request, &show) {
        Err(doubt) if doubt.kind == ErrorKind::NeedsConfirmation && context.can_confirm() => {
            output::warning(&doubt.message);
            request.confirm = context.confirm("Undo it all the same?", false)?;
            if !request.confirm {
                return Err(doubt);
            }
            backlog::undo(&project, &request, &show)?
        }
        undone => undone?,
    };
    context.show(&undone, |undone| {
        undone.warnings.iter().for_each(|warning| output::warning(warning));
        output::line(wording::inline(&format!(
            "Took “{}” out of {}, with a new commit. `autodev task land {}` lands it again.",
            undone.title, undone.base, undone.id
        )));
    });
    Ok(ExitCode::SUCCESS)
}
