//! `autodev task plan`, `approve` and `deny`

use std::path::PathBuf;
use std::process::ExitCode;

use autodev_core::api::Project;
use autodev_core::api::backlog::{self, NewTask, PlanApproval, PlanGoal, ProposedPlan, TaskId};
use autodev_core::api::live::Changes;
use autodev_core::model::text::counted;
use autodev_core::{Error, Result};
use console::style;

use super::run::UNFINISHED;
use crate::commands::{send, trust};
use crate::{Context, editor, output, wording};

#[derive(clap::Args)]
pub struct Args {
    /// The goal; `-` reads it from stdin
    #[arg(allow_hyphen_values = true, value_parser = send::not_a_flag)]
    text: Option<String>,
}

#[derive(Default, clap::Args)]
pub struct ApproveArgs {
    /// Open the tasks in your editor first
    #[arg(long)]
    edit: bool,
    /// Add these tasks instead: the `tasks` of `autodev task plan --json`, as you edited them
    #[arg(long, value_name = "FILE", conflicts_with = "edit")]
    from: Option<PathBuf>,
}

pub fn run(context: &Context, Args { text }: Args) -> Result<ExitCode> {
    let project = context.project_as_user()?.home();
    if let Some(text) = text {
        if context.interactive()
            && !context.yes
            && !autodev_core::api::status::status(&project, ())?.trusted
        {
            trust::ask(context, &project)?;
        }
        backlog::plan(&project, PlanGoal { text: send::message(text)? })?;
    }
    let plan = await_plan(context, &project)?;
    if !context.json {
        print(&plan);
    }
    let question = format!("Add these {}?", counted(plan.tasks.len(), "task"));
    let asked = !plan.tasks.is_empty() && (context.yes || context.interactive());
    if asked && context.confirm(&question, true)? {
        return add(context, &project, plan.id, plan.tasks);
    }
    context.show(&plan, |plan| {
        output::line(match plan.tasks.is_empty() {
            true => format!(
                "Read `autodev --task {} thread`, or discard the plan with `autodev task deny`.",
                plan.id
            ),
            false => {
                "Nothing is added until you run `autodev task approve`, with `--edit` to change \
                      the list first. `autodev task deny` discards it."
                    .to_owned()
            }
        });
    });
    Ok(if plan.tasks.is_empty() { ExitCode::from(UNFINISHED) } else { ExitCode::SUCCESS })
}

fn pending(project: &Project) -> Result<ProposedPlan> {
    backlog::report(project, ())?.plan.ok_or_else(|| {
        Error::refused("There is no plan.", "Ask for one with `autodev task plan \"…\"`.")
    })
}

fn await_plan(context: &Context, project: &Project) -> Result<ProposedPlan> {
    let (mut changes, mut shown) = (Changes::new()?, None);
    loop {
        let plan = pending(project)?;
        let active = backlog::summary(project, ())?.is_some_and(|it| it.status.is_active());
        if !plan.working {
            return Ok(plan);
        } else if !active {
            return pending(project);
        }
        let doing =
            plan.activity.or(shown.clone()).unwrap_or("The planner waits for a lane".into());
        if !context.json && shown.as_ref() != Some(&doing) {
            eprintln!("{}", style(wording::inline(&doing)).for_stderr().dim());
        }
        shown = Some(doing);
        changes.next(std::slice::from_ref(project));
    }
}

fn print(plan: &ProposedPlan) {
    plan.reason.iter().for_each(|reason| output::line(output::plain(reason)));
    for task in &plan.tasks {
        output::line(style(task.id.as_deref().unwrap_or_default()).bold());
        output::line(wording::indented(&task.text));
        if !task.after.is_empty() {
            output::line(
                style(wording::indented(&format!("After: {}", task.after.join(", ")))).dim(),
            );
        }
        for check in &task.checks {
            output::line(style(wording::indented(&format!("Runs the check: {check}"))).yellow());
        }
        output::line("");
    }
}

pub fn approve(context: &Context, ApproveArgs { edit, from }: ApproveArgs) -> Result<ExitCode> {
    let project = context.project_as_user()?;
    let ProposedPlan { id, mut tasks, .. } = pending(&project)?;
    let edited = match from {
        Some(file) => Some(encoding_rs::UTF_8.decode(&std::fs::read(file)?).0.into_owned()),
        None if edit => {
            let hint = "Save `autodev task plan --json`, edit it, and give it with `--from`.";
            Some(editor::edit(
                context,
                &format!("{:#}\n", serde_json::json!(tasks)),
                ".json",
                hint,
            )?)
        }
        None => None,
    };
    if let Some(edited) = edited {
        tasks = parsed(&edited).map_err(|cause| {
            let message = format!("The edited plan is no list of tasks: {cause}.");
            Error::invalid(message, "Nothing was added, and the plan is as it was.")
        })?;
    }
    add(context, &project, id, tasks)
}

/// The list of tasks, alone or within a whole plan.
fn parsed(json: &str) -> serde_json::Result<Vec<NewTask>> {
    let mut value: serde_json::Value = serde_json::from_str(json)?;
    serde_json::from_value(value.get_mut("tasks").map(serde_json::Value::take).unwrap_or(value))
}

fn add(context: &Context, project: &Project, id: String, tasks: Vec<NewTask>) -> Result<ExitCode> {
    let ids = backlog::approve_plan(project, PlanApproval { id, tasks })?;
    super::list::print_some(context, project, &ids, |rows| {
        let added = counted(rows.len(), "task");
        output::line(format_args!("Added {added}. `autodev task start` runs what is queued."));
    })
}

pub fn deny(context: &Context) -> Result<ExitCode> {
    let project = context.project_as_user()?;
    let plan = pending(&project)?;
    backlog::discard_plan(&project, TaskId { id: plan.id.clone() })?;
    context.show(&plan, |_| output::line("The plan is discarded, and nothing was added."));
    Ok(ExitCode::SUCCESS)
}
