//! `autodev task`: the backlog.

mod add;
mod change;
mod land;
pub mod list;
pub mod plan;
mod pr;
mod reading;
pub mod report;
mod review;
pub mod run;
pub mod trial;

use std::process::ExitCode;

use autodev_core::Result;
use autodev_core::api::{Project, backlog};

use crate::Context;

#[derive(Default, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
#[command(defer = true)]
enum Action {
    /// Add a task, or one for each item of a Markdown list
    Add(add::Args),
    /// Have a goal split into tasks, for you to approve; with no goal, show the plan
    Plan(plan::Args),
    /// Add the tasks of the plan
    Approve(plan::ApproveArgs),
    /// Discard the plan
    Deny,
    /// Have the list read in one turn, and answer what is unclear in it
    Read,
    /// List the tasks
    List {
        /// Also those that landed or were dropped before the latest 50
        #[arg(long)]
        all: bool,
    },
    /// Show one task, with its text and its checks
    Show { id: String },
    /// Change a task's text, its checks, or what it comes after
    Edit(change::EditArgs),
    /// Change a task's place in the queue
    Move(change::MoveArgs),
    /// Put a task that needs you, or was dropped, back in the queue
    Retry {
        id: String,
        /// Begin again from the base, on a new branch; the old branch stays
        #[arg(long)]
        fresh: bool,
    },
    /// End a task and remove its worktree; its branch stays
    Drop {
        #[arg(required = true, value_name = "ID")]
        ids: Vec<String>,
    },
    /// Send a message to every task that is not complete yet
    Send {
        /// The message; `-` reads it from stdin
        #[arg(allow_hyphen_values = true, value_parser = super::send::not_a_flag)]
        text: String,
    },
    /// Take what a task wrote out of the memory again
    Forget { id: String },
    /// Work through the tasks in the background
    #[command(
        visible_alias = "resume",
        after_help = "It first tries `setup` and the checks in a fresh checkout. If they cannot work there, no task begins and the exit code is 1."
    )]
    Start(run::Args),
    /// Work through the tasks, and watch until nothing more can run
    #[command(
        after_help = "Ctrl-C stops every task. The exit code is 0 if every task completed, and 3 if not."
    )]
    Run(run::Args),
    /// Start no more tasks, and pause each when its turn has ended
    Pause,
    /// Stop every task now, and keep their work so far
    Stop,
    /// Say what needs you, what is ready to land, and what it cost
    Report(report::Args),
    /// Merge tasks into the base, once they pass the checks together
    #[command(after_help = "A task that conflicts or fails is left, and the exit code is then 1.")]
    Land(land::Args),
    /// Take a landed task off the base with a new commit, after the checks
    Undo(land::UndoArgs),
    /// Push tasks' branches in order, and open or update their pull requests
    #[command(after_help = "The exit code is 1 if one of them failed.")]
    Pr(pr::Args),
    /// Let the backlog's ceiling count from nothing again
    ResetSpend,
}

pub fn run(context: &Context, Args { action }: Args) -> Result<ExitCode> {
    // Before any of them, since each would otherwise say that there is no such task.
    list::name_old_place(context);
    match action.unwrap_or(Action::List { all: false }) {
        Action::Add(args) => add::run(context, args),
        Action::Plan(args) => plan::run(context, args),
        Action::Approve(args) => plan::approve(context, args),
        Action::Deny => plan::deny(context),
        Action::Read => review::run(context),
        Action::List { all: false } => list::run(context),
        Action::List { all: true } => list::all(context),
        Action::Show { id } => list::show(context, id),
        Action::Edit(args) => change::edit(context, args),
        Action::Move(args) => change::reorder(context, args),
        Action::Retry { id, fresh } => change::retry(context, id, fresh),
        Action::Drop { ids } => change::drop_tasks(context, ids),
        Action::Send { text } => change::send_to_all(context, text),
        Action::Forget { id } => change::forget(context, &id),
        Action::Start(args) => run::start(context, args),
        Action::Run(args) => run::live(context, &context.project_as_user()?.home(), args),
        Action::Pause => run::pause(context),
        Action::Stop => run::stop(context),
        Action::Report(args) => report::run(context, args),
        Action::Land(args) => land::run(context, args),
        Action::Undo(args) => land::undo(context, args),
        Action::Pr(args) => pr::run(context, args),
        Action::ResetSpend => run::reset_spend(context),
    }
}

/// The ids of the tasks that the user named, each by its id or the start of that.
fn full_ids(project: &Project, given: &[String]) -> Result<Vec<String>> {
    given.iter().map(|id| backlog::full_id(project, id)).collect()
}
