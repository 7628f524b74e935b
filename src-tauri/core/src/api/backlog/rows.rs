//! Where each task stands.

use serde::Serialize;
use ts_rs::TS;

use super::TaskId;
use super::review::TaskReview;
use crate::api::{Project, next_steps};
use crate::backlog::{appraisal, archive};
use crate::model::assignment::Assignment;
use crate::model::backlog::{SETUP_JOB, Surroundings, Task, TaskState, TaskStatus};
use crate::model::forge::ForgeRecord;
use crate::model::{
    Action, ActionKind, Activity, BadgeLevel, DiffStat, Result, RunState, Spend, StopKind, text,
};
use crate::rules::backlog::{self as rules, Overview, edits, wording};
use crate::store::ProjectStore;
use crate::store::project::files::Notices;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TaskRow {
    pub id: String,
    pub title: String,
    pub status: TaskStatus,
    pub after: Vec<String>,
    /// `None` until it has begun.
    pub branch: Option<String>,
    /// Its folder, by which its run is opened, also once the worktree has been removed.
    pub path: Option<String>,
    pub verified: bool,
    pub doubts: Vec<String>,
    /// Over all its attempts.
    pub spend: Spend,
    /// Why it has this status, where that is not plain.
    pub reason: Option<String>,
    /// What the user can do to it, best first.
    pub actions: Vec<Action>,
    /// `None` until it has begun.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub run: Option<Box<TaskRun>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub pull_request: Option<crate::model::PullRequest>,
    /// Where the job of `pullRequests` stands, unless it is done.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub pull_request_note: Option<String>,
    /// Only on the morning's page, for a task that is complete.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub review: Option<Box<TaskReview>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TaskRun {
    pub lane: Option<u32>,
    /// What it is doing now.
    pub activity: Option<String>,
    /// What brought it to rest, if it needs the user.
    pub stop: Option<StopKind>,
    /// What its team asks, with the lines that the row's `reason` runs together.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub question: Option<String>,
    /// How much was proved, in a few words.
    pub proof: Option<String>,
    pub badge: Option<BadgeLevel>,
    pub size: DiffStat,
    pub open_notices: usize,
    /// It cannot land as it is, and `sync` would mend that.
    pub needs_sync: bool,
    /// It can land unread, as can all that lands before it.
    pub proved: bool,
}

#[derive(Debug, Serialize, TS)]
pub struct TaskDetails {
    #[serde(flatten)]
    pub row: TaskRow,
    pub text: String,
    pub checks: Vec<String>,
    #[serde(flatten)]
    pub surroundings: Surroundings,
}

pub fn list(project: &Project, (): ()) -> Result<Vec<TaskRow>> {
    let backlog = appraisal::current(&project.store.project())?;
    Ok(rows(&project.store.project(), &Overview::of(&backlog), |_| true))
}

/// With the archived ones first.
pub fn list_all(project: &Project) -> Result<Vec<TaskRow>> {
    let store = project.store.project();
    let mut backlog = appraisal::current(&store)?;
    archive::recall(&store, &mut backlog, |_| true)?;
    Ok(rows(&store, &Overview::of(&backlog), |_| true))
}

pub fn details(project: &Project, TaskId { id }: TaskId) -> Result<TaskDetails> {
    let backlog = appraisal::current(&project.store.project())?;
    let row = rows(&project.store.project(), &Overview::of(&backlog), |task| task.id == id).pop();
    let (row, task) = row.zip(backlog.task(&id)).ok_or_else(|| edits::unknown(&id))?;
    let surroundings = backlog.surroundings(task);
    Ok(TaskDetails { row, text: task.text.clone(), checks: task.checks.clone(), surroundings })
}

pub(super) fn rows(
    project: &ProjectStore,
    overview: &Overview,
    wanted: impl Fn(&Task) -> bool,
) -> Vec<TaskRow> {
    let trusted = project.is_trusted();
    let listed = overview.all().filter(|(task, _)| !task.planner && wanted(task));
    let rows = listed.map(|(task, status)| {
        let work = if status.is_done() { task.work() } else { None };
        let doubts = work.into_iter().flat_map(|work| work.doubts.iter().cloned());
        let forge = task.run.as_ref().map(|_| project.task(&task.id).read::<ForgeRecord>());
        let of_run = || next_steps::at_rest(&project.task(&task.id));
        let actions = rules::actions::of_task(overview, (task, status), trusted, of_run);
        let needs_sync = actions.iter().any(|action| action.kind == ActionKind::Sync);
        TaskRow {
            actions,
            review: None,
            pull_request_note: forge
                .as_ref()
                .and_then(|it| it.note(!task.is_open(), work.map(|work| work.commit()))),
            pull_request: forge.and_then(|record| record.pull_request),
            id: task.id.clone(),
            title: task.title(),
            status,
            after: task.after.clone(),
            branch: task.run.as_ref().map(|run| run.start.branch.clone()),
            path: task
                .run
                .as_ref()
                .map(|_| project.task(&task.id).root().to_string_lossy().into_owned()),
            verified: work.is_some_and(|work| work.verified),
            doubts: doubts.chain(wording::reopened(overview, task)).collect(),
            spend: task.spend(),
            reason: wording::reason(overview, task, status),
            run: (task.run.is_some() || task.lane().is_some()).then(|| {
                let reason = task.run.as_ref().and_then(|run| run.reason.as_ref());
                let rests = task.state == TaskState::NeedsYou { failure: None };
                let stop = if rests { reason.and_then(|reason| reason.stop) } else { None };
                let asks = stop == Some(StopKind::AwaitingUser);
                let question = asks.then(|| project.task(&task.id).run().question).flatten();
                Box::new(TaskRun {
                    question: question.map(|it| text::first_chars(&it.text, 1000).to_owned()),
                    lane: task.lane().map(|lane| lane.number),
                    activity: activity(project, task),
                    stop,
                    proof: work.and_then(|work| work.proof.clone()),
                    badge: work.and_then(|work| work.badge),
                    size: task.work().map(|work| work.size).unwrap_or_default(),
                    open_notices: open_notices(project, task),
                    needs_sync,
                    proved: !needs_sync && overview.is_proved(task),
                })
            }),
        }
    });
    rows.collect()
}

pub(super) fn open_notices(project: &ProjectStore, task: &Task) -> usize {
    match &task.run {
        _ if !task.is_open() => 0,
        Some(run) => run.open_notices,
        // Those of its earlier attempt.
        None if task.attempts > 0 => project.task(&task.id).read::<Notices>().open(),
        None => 0,
    }
}

pub(super) fn activity(project: &ProjectStore, task: &Task) -> Option<String> {
    let store = task.lane().map(|_| project.task(&task.id))?;
    let assignment: Assignment = store.read();
    if !assignment.whole || !(assignment.prepared || assignment.planner) {
        let now = store.read::<Activity>();
        if assignment.whole && now.job == SETUP_JOB {
            return Some(format!("Setting up its worktree: {}", now.text));
        }
        let step = if assignment.whole { "Setting up" } else { "Making" };
        return Some(format!("{step} its worktree"));
    }
    let state: RunState = store.read();
    let now = Some(store.read::<Activity>());
    let now = now.filter(|it| state.job.as_ref().is_some_and(|job| job.id == it.job));
    match (state.open_turn(), now) {
        (Some(turn), Some(now)) => Some(format!("{}: {}", turn.participant, now.text)),
        (Some(turn), None) if turn.audit => Some(format!("{} is auditing", turn.participant)),
        (Some(turn), None) => Some(format!("{} is working", turn.participant)),
        (None, now) => now.map(|now| now.text),
    }
}
