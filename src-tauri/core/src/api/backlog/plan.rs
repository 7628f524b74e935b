//! Having a goal split into tasks, which the user then approves. A planner is a task that no list
//! shows, so it has a lane, a worktree and a share of the ceiling like any other.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::rows::activity;
use super::{TaskId, control, edit};
use crate::api::Project;
use crate::backlog::{self, file, worktree};
use crate::model::assignment::Assignment;
use crate::model::backlog::{Backlog, NewTask, TaskState, TaskStatus};
use crate::model::{Error, ErrorKind, Result, Spend};
use crate::rules::backlog::{Overview, edits, ids, wording};
use crate::store::ProjectStore;

#[derive(Debug, Deserialize, TS)]
pub struct PlanGoal {
    pub text: String,
}

#[derive(Debug, Deserialize, TS)]
pub struct PlanApproval {
    /// The plan that the user was shown.
    pub id: String,
    /// Its tasks, as the user read or edited them. These are what is added.
    pub tasks: Vec<NewTask>,
}

/// Starts a planner, and gives its id. `report` shows how it gets on.
pub fn plan(project: &Project, PlanGoal { text }: PlanGoal) -> Result<String> {
    let store = project.store.project();
    let mut made = String::new();
    control::wake(&store, false, |backlog| {
        if let Some(old) = backlog.planner() {
            if old.text == text.trim() && matches!(old.state, TaskState::Queued { .. }) {
                made = old.id.clone();
                return edits::start_one(backlog, &made);
            }
            return Err(Error::refused(
                "There is a plan already.",
                "See it with `autodev task plan`, then run `autodev task approve` or `autodev task deny`.",
            ));
        }
        let reserved = edit::is_reserved(&store);
        made = ids::make("planner", |id| reserved(id) || backlog.task(id).is_some());
        let new = NewTask { id: Some(made.clone()), text, ..NewTask::default() };
        edit::add_to(&store, backlog, vec![new])?;
        edits::open(backlog, &made)?.planner = true;
        edits::start_one(backlog, &made)
    })?;
    Ok(made)
}

/// Adds the tasks, and gives their ids. They run once the backlog does.
pub fn approve_plan(
    project: &Project,
    PlanApproval { id, mut tasks }: PlanApproval,
) -> Result<Vec<String>> {
    let store = project.store.project();
    if tasks.is_empty() {
        return Err(Error::invalid(
            "The plan has no tasks.",
            "Keep one at least, or discard the plan.",
        ));
    }
    let ids = file::edit(&store, |backlog| {
        require_pending(backlog, &id)?;
        let planner = edits::open(backlog, &id)?;
        if planner.lane().is_some() {
            return Err(Error::refused("The planner is still at work.", "Wait for its plan."));
        }
        edits::drop_task(backlog, &id)?;
        backlog::plan::fit(backlog, &mut tasks, edit::is_reserved(&store));
        edit::add_to(&store, backlog, tasks)
    })?;
    edit::note_added(&store, &ids);
    // It holds nothing, and the next start tries again.
    let _ = worktree::tidy(&store, &id);
    Ok(ids)
}

/// Ends the planner, and adds nothing. What it spent still counts.
pub fn discard_plan(project: &Project, TaskId { id }: TaskId) -> Result<()> {
    require_pending(&file::read(&project.store.project())?, &id)?;
    edit::drop_task(project, TaskId { id }).map(drop)
}

fn require_pending(backlog: &Backlog, id: &str) -> Result<()> {
    if backlog.planner().is_some_and(|planner| planner.id == id) {
        return Ok(());
    }
    let message = "That plan no longer awaits an answer.";
    Err(Error::new(ErrorKind::Conflict, message, "`autodev task plan` shows the one that does."))
}

#[derive(Debug, Serialize, TS)]
pub struct ProposedPlan {
    /// The planner's id, by which its run is opened like a task's.
    pub id: String,
    pub path: Option<String>,
    pub goal: String,
    /// The planner is at work, or waits for a lane.
    pub working: bool,
    pub activity: Option<String>,
    /// Why there are no tasks, if it has ended without any.
    pub reason: Option<String>,
    /// Asking for the same plan again lets the planner go on.
    pub paused: bool,
    /// The last comes after all the others, and proves the whole goal.
    pub tasks: Vec<NewTask>,
    pub spend: Spend,
}

pub(super) fn pending(
    project: &ProjectStore,
    backlog: &Backlog,
    overview: &Overview,
) -> Option<ProposedPlan> {
    let task = backlog.planner()?;
    let status = overview.status(&task.id)?;
    let working = status == TaskStatus::Running || status == TaskStatus::Queued && task.is_solo();
    let proposed = (!working).then(|| project.task(&task.id).read::<Assignment>().proposed);
    let tasks = proposed.unwrap_or_default();
    let paused = !working && tasks.is_empty() && status == TaskStatus::Queued;
    let reason = (!working && tasks.is_empty()).then(|| match paused {
        true if task.run.is_none() => "The planner was paused before it began.".to_owned(),
        true => "The planner is paused.".to_owned(),
        false => wording::reason(overview, task, status)
            .unwrap_or_else(|| "The planner ended without a plan.".to_owned()),
    });
    Some(ProposedPlan {
        id: task.id.clone(),
        path: task
            .run
            .as_ref()
            .map(|_| project.task(&task.id).root().to_string_lossy().into_owned()),
        goal: task.text.clone(),
        activity: activity(project, task),
        spend: task.spend(),
        working,
        paused,
        reason,
        tasks,
    })
}
