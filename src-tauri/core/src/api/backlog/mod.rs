//! A project's backlog: its tasks, running them, and landing them.
//!
//! Each function acts on the backlog of the project, also when it is given one of its tasks.

mod control;
mod edit;
mod lists;
mod lookup;
mod page;
mod plan;
mod reading;
mod report;
mod review;
mod rows;
mod summary;
mod trial;

pub use control::{BacklogStart, check_start, pause, reset_spend, retire, start, stop};
pub(crate) use control::{require_no_task, start_task};
pub(crate) use edit::add_to_text;
pub use edit::{
    DroppedTask, RetryTask, TaskEdit, TaskId, TaskMove, add, drop_task, edit, move_task, retry,
    undrop,
};
pub use lists::{
    AddedTasks, ListReading, ListedTask, TaskList, add_items, add_list, read_list, split,
};
pub(crate) use lookup::task_ref;
pub use lookup::{TaskRef, full_id, task, task_id};
pub use plan::{PlanApproval, PlanGoal, ProposedPlan, approve_plan, discard_plan, plan};
pub use reading::{ListReview, RemarkAnswer, TitledRemark, close_review, start_review, unread};
pub use report::{BacklogReport, left_behind, morning, report};
pub use review::{Overlap, TaskReview, forget};
pub use rows::{TaskDetails, TaskRow, TaskRun, details, list, list_all};
pub(crate) use summary::summary_of;
pub use summary::{BacklogSummary, Together, summary};
pub(crate) use trial::try_now;
pub use trial::{allow_needs, apply_fix};

use crate::api::Project;
pub use crate::backlog::list::{Passage, ReadBy};
use crate::landing::queue;
pub use crate::landing::queue::TaskLanding;
pub use crate::landing::single::LandTasks;
pub use crate::landing::undo::{UndoTask, UndoneTask};
use crate::model::Result;
pub use crate::model::backlog::{Landing, NewTask, TaskStatus};
pub use crate::rules::backlog::Counts;

/// `each` hears of every task as soon as it is settled.
pub fn land(
    project: &Project,
    request: LandTasks,
    each: &mut dyn FnMut(&TaskLanding),
) -> Result<Vec<TaskLanding>> {
    queue::land(&project.store.project(), request, each)
}

/// Lands only what is verified, and checks each merge, so the phone may call it.
pub(crate) fn land_verified(project: &Project, request: LandTasks) -> Result<Vec<TaskLanding>> {
    land(project, LandTasks { unproved: Vec::new(), anyway: false, ..request }, &mut |_| {})
}

/// `show` hears what is being done while the checks run.
pub fn undo(project: &Project, request: &UndoTask, show: &dyn Fn(&str)) -> Result<UndoneTask> {
    crate::landing::undo::undo(&project.store.project(), request, show)
}

pub fn unproved(project: &Project, ids: &[String]) -> Result<Vec<(String, &'static str)>> {
    queue::unproved(&project.store.project(), ids)
}
