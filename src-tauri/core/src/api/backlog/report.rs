//! All that the backlog's page shows.

use serde::Serialize;
use ts_rs::TS;

use super::plan::{self, ProposedPlan};
use super::reading::{self, ListReview};
use super::review;
use super::rows::{TaskRow, rows};
use super::summary::{BacklogSummary, summarise};
use crate::api::Project;
use crate::backlog::{appraisal, moved};
use crate::model::Result;
use crate::model::backlog::TaskStatus;
use crate::rules::backlog::Overview;

#[derive(Debug, Serialize, TS)]
pub struct BacklogReport {
    #[serde(flatten)]
    pub summary: BacklogSummary,
    /// In the user's order.
    pub tasks: Vec<TaskRow>,
    pub plan: Option<ProposedPlan>,
    /// The reading of the list, until the user has answered it.
    pub review: Option<ListReview>,
    /// Where the project was, if it left open tasks there, and how to get them back.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub moved: Option<String>,
}

/// The report, with what it takes to decide on each of the first completed tasks.
pub fn morning(project: &Project, (): ()) -> Result<BacklogReport> {
    const REVIEWED: usize = 100;
    build(project, REVIEWED)
}

pub fn report(project: &Project, (): ()) -> Result<BacklogReport> {
    build(project, 0)
}

fn build(project: &Project, reviewed: usize) -> Result<BacklogReport> {
    let store = project.store.project();
    let alive = store.backlog().daemon_lives();
    let backlog = appraisal::current(&store)?;
    let overview = Overview::of(&backlog);
    let mut tasks = rows(&store, &overview, |_| true);
    for row in tasks.iter_mut().filter(|row| row.status == TaskStatus::Completed).take(reviewed) {
        row.review = backlog.task(&row.id).map(|task| Box::new(review::of(&store, &backlog, task)));
    }
    Ok(BacklogReport {
        summary: summarise(&store, &backlog, &overview, alive),
        tasks,
        plan: plan::pending(&store, &backlog, &overview),
        review: reading::pending(&store, &backlog, &overview),
        moved: left_behind(project),
    })
}

/// Says where the project was, if it left open tasks there when its folder was moved.
pub fn left_behind(project: &Project) -> Option<String> {
    moved::left_behind(&project.store.project())
}
