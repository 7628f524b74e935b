//! Where the backlog and each of its tasks stand.

use serde::Serialize;
use ts_rs::TS;

use super::TaskId;
use super::reading::{self, ListReview};
use super::review::{self, TaskReview};
use crate::api::Project;
use crate::api::next_steps;
use crate::backlog::{appraisal, archive, file, moved};
use crate::config;
use crate::model::backlog::{
    Assignment, Backlog, Hold, Landing, NewTask, SETUP_JOB, Surroundings, Task, TaskState,
    TaskStatus,
};
use crate::model::forge::ForgeRecord;
use crate::model::integration::passing;
use crate::model::{
    Action, ActionKind, Activity, BacklogSettings, BadgeLevel, DiffStat, Result, RunState, Spend,
    Status, StopKind, Timestamp, TrialStatus, text,
};
use crate::rules::backlog::actions::Situation;
use crate::rules::backlog::{self as rules, Counts, Overview, edits, ids, integration, wording};
use crate::store::project::files::Notices;
use crate::store::{ProjectStore, Store, TaskStore};
use crate::sys::clock;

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
    /// How much was proved, in a few words.
    pub proof: Option<String>,
    pub badge: Option<BadgeLevel>,
    pub size: DiffStat,
    pub open_notices: usize,
    /// It cannot land as it is, and `sync` would mend that.
    pub needs_sync: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct BacklogSummary {
    pub status: Status,
    /// The counts, as a sentence.
    pub headline: String,
    /// Why it is paused or waiting.
    pub cause: Option<String>,
    /// What the user can do to the whole backlog, best first.
    pub actions: Vec<Action>,
    pub counts: Counts,
    pub open_notices: usize,
    /// A plan awaits the user's answer.
    pub plan_awaits: bool,
    /// What the tasks count against the ceiling.
    pub spend: Spend,
    /// What the project's own run counts against it too.
    pub run_spend: Spend,
    /// The tasks have no ceiling on their cost but the project's.
    pub shares_ceiling: bool,
    pub settings: BacklogSettings,
    /// The branch that tasks land in.
    pub base: Option<String>,
    pub at: Option<Timestamp>,
    pub until: Option<Timestamp>,
    pub suspend_at: Option<Timestamp>,
    pub landing: Option<Landing>,
    /// The trial of a fresh checkout, which comes before the first turn.
    pub trial: Option<TrialStatus>,
    /// `None` while nothing is known of the completed tasks as a whole.
    pub integration: Option<Together>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Together {
    /// The ids of the tasks that pass the checks together, in the order in which they land.
    pub tasks: Vec<String>,
    /// The commit of the base that they were merged on.
    pub base_commit: String,
    /// More are being merged or checked.
    pub working: bool,
    /// All that, in words.
    pub text: String,
}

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

#[derive(Debug, Serialize, TS)]
pub struct TaskDetails {
    #[serde(flatten)]
    pub row: TaskRow,
    pub text: String,
    pub checks: Vec<String>,
    #[serde(flatten)]
    pub surroundings: Surroundings,
}

/// The task that a run belongs to.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct TaskRef {
    pub id: String,
    pub title: String,
    /// The folder of its project.
    pub project: String,
    /// False before it begins, and once it has landed or been dropped.
    pub worktree: bool,
    /// `None` for a planner, and for a task in the archive.
    pub status: Option<TaskStatus>,
    /// As in the task's row.
    pub actions: Vec<Action>,
}

/// A task's run, on which every other operation works as it does on a project.
pub fn task(project: &Project, id: &str) -> Result<Project> {
    Ok(Project::of(&project.store.project().task(&full_id(project, id)?)))
}

/// The id of the one task whose id is `given`, or starts with it. A task that is named by its
/// whole id is brought back from the archive.
pub fn full_id(project: &Project, given: &str) -> Result<String> {
    let store = project.store.project();
    let backlog = file::read(&store)?;
    let has_folder = || ids::is_id(given) && store.task(given).state_dir().exists();
    if backlog.task(given).is_none() && has_folder() {
        file::edit(&store, |backlog| archive::recall(&store, backlog, |task| task.id == given))?;
        return ids::complete(&file::read(&store)?, given);
    }
    ids::complete(&backlog, given)
}

/// `None` for a run that is no task's.
pub fn task_ref(Project { store }: &Project) -> Option<TaskRef> {
    let (id, project) = (TaskStore::of(store)?.id, store.project());
    let backlog = file::read(&project).unwrap_or_default();
    let row = rows(&project, &Overview::of(&backlog), |task| task.id == id).pop();
    Some(TaskRef {
        id,
        title: store.read::<Assignment>().title,
        project: store.project_root().to_string_lossy().into_owned(),
        worktree: !store.lacks_worktree(),
        status: row.as_ref().map(|row| row.status),
        actions: row.map(|row| row.actions).unwrap_or_default(),
    })
}

/// The ceiling of all tasks, if that is what keeps this task's run from going on.
pub(crate) fn ceiling_before(store: &Store, task: &TaskRef) -> Option<(String, Action)> {
    if task.status != Some(TaskStatus::Queued) || !store.is_trusted() {
        return None;
    }
    let project = store.project();
    let settings = config::setup(&project).settings.backlog;
    let reached = rules::reached(&file::read(&project).ok()?, &settings)?;
    Some((reached.cause.clone(), reached.raise()))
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

/// The report, with what it takes to decide on each of the first completed tasks.
pub fn morning(project: &Project, (): ()) -> Result<BacklogReport> {
    const REVIEWED: usize = 100;
    let (store, mut report) = (project.store.project(), report(project, ())?);
    if report.summary.counts.completed == 0 {
        return Ok(report);
    }
    let backlog = file::read(&store)?;
    let complete = report.tasks.iter_mut().filter(|row| row.status == TaskStatus::Completed);
    for row in complete.take(REVIEWED) {
        row.review = backlog.task(&row.id).map(|task| Box::new(review::of(&store, &backlog, task)));
    }
    Ok(report)
}

pub fn report(project: &Project, (): ()) -> Result<BacklogReport> {
    let store = project.store.project();
    let alive = store.backlog().daemon_lives();
    let backlog = appraisal::current(&store)?;
    let overview = Overview::of(&backlog);
    Ok(BacklogReport {
        summary: summarise(&store, &backlog, &overview, alive),
        tasks: rows(&store, &overview, |_| true),
        plan: pending_plan(&store, &backlog, &overview),
        review: reading::pending(&store, &backlog, &overview),
        moved: left_behind(project),
    })
}

/// Says where the project was, if it left open tasks there when its folder was moved.
pub fn left_behind(project: &Project) -> Option<String> {
    moved::left_behind(&project.store.project())
}

/// `None` for a project that has no tasks. It runs no program.
pub fn summary(project: &Project, (): ()) -> Result<Option<BacklogSummary>> {
    let store = project.store.project();
    let alive = store.backlog().daemon_lives();
    let backlog = file::read(&store)?;
    let any = backlog.tasks.iter().any(|task| !task.planner || task.is_open());
    Ok(any.then(|| summarise(&store, &backlog, &Overview::of(&backlog), alive)))
}

/// For what points to the backlog, and must be shown whatever its state.
pub(crate) fn summary_of(store: &Store) -> Option<BacklogSummary> {
    if store.is_led_by_backlog() {
        return None;
    }
    summary(&Project::of(store), ()).ok().flatten()
}

fn rows(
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
                Box::new(TaskRun {
                    lane: task.lane().map(|lane| lane.number),
                    activity: activity(project, task),
                    stop: if rests { reason.and_then(|reason| reason.stop) } else { None },
                    proof: work.and_then(|work| work.proof.clone()),
                    badge: work.and_then(|work| work.badge),
                    size: task.work().map(|work| work.size).unwrap_or_default(),
                    open_notices: open_notices(project, task),
                    needs_sync,
                })
            }),
        }
    });
    rows.collect()
}

fn open_notices(project: &ProjectStore, task: &Task) -> usize {
    match &task.run {
        _ if !task.is_open() => 0,
        Some(run) => run.open_notices,
        // Those of its earlier attempt.
        None if task.attempts > 0 => project.task(&task.id).read::<Notices>().open(),
        None => 0,
    }
}

fn activity(project: &ProjectStore, task: &Task) -> Option<String> {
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

/// `alive` is asked before `backlog` is read: a daemon that pauses and ends between the two would
/// otherwise seem to have died at work.
fn summarise(
    project: &ProjectStore,
    backlog: &Backlog,
    overview: &Overview,
    alive: bool,
) -> BacklogSummary {
    let (home, counts) = (project.backlog(), overview.counts());
    let settings = config::setup(project).settings.backlog;
    let crash = home.read::<RunState>().reason;
    let situation = Situation {
        backlog,
        overview,
        settings: &settings,
        trusted: project.is_trusted(),
        daemon_lives: alive,
        crashed: crash.is_some(),
    };
    let status = situation.status();
    let cause = match (status, backlog.at) {
        (Status::Crashed, _) => crash.map(|reason| reason.cause),
        (Status::Interrupted, _) => {
            Some("Its daemon is gone, as after a restart of the machine.".into())
        }
        (Status::Waiting, Some(at)) => {
            Some(format!("It starts at {}.", text::clock_time(at, clock::now())))
        }
        _ if situation.trusted && backlog.hold.as_ref().is_some_and(Hold::is_for_trust) => {
            Some("The folder is trusted again, so the tasks can go on.".into())
        }
        _ => backlog.hold.as_ref().map(|hold| wording::hold(hold, backlog, &settings)),
    };
    let suspend_at = if alive { backlog.suspend_at } else { None };
    let trial = super::trial::status(project, backlog).filter(|trial| alive || !trial.running);
    let (fixes, anyway) = super::trial::actions(trial.as_ref());
    let actions = situation.actions(fixes, anyway);
    let is_landing = backlog.landing.is_some() && crate::landing::progress::is_under_way(project);
    let landing = if is_landing { backlog.landing.clone() } else { None };
    let integration = if settings.integrate { together(backlog, alive) } else { None };
    let planner = backlog.planner().and_then(|task| overview.status(&task.id));
    BacklogSummary {
        status,
        headline: wording::tally(&counts),
        cause,
        actions,
        counts,
        open_notices: backlog.tasks.iter().map(|task| open_notices(project, task)).sum(),
        plan_awaits: matches!(planner, Some(TaskStatus::NeedsYou | TaskStatus::Completed)),
        spend: backlog.spend(),
        run_spend: backlog.run_spend(&settings),
        shares_ceiling: settings.shares_cost,
        settings,
        base: backlog.base.clone(),
        at: backlog.at,
        until: backlog.until.filter(|until| *until > clock::now()),
        suspend_at,
        landing,
        trial,
        integration,
    }
}

fn together(backlog: &Backlog, daemon_lives: bool) -> Option<Together> {
    let base_commit = backlog.integration.base_tip.clone();
    let passed = passing(integration::sound_links(backlog));
    let working = daemon_lives && integration::has_work(backlog);
    let mut parts = Vec::from_iter(wording::together(backlog));
    let work = passed.first().and_then(|link| backlog.task(&link.task)?.work());
    if working {
        parts.push("The completed tasks are being merged and checked.".to_owned());
    } else if work.is_some_and(|work| !work.base_tip.is_empty() && work.base_tip != base_commit) {
        parts.push("The base has moved since, so landing checks them once more.".to_owned());
    }
    let tasks = passed.iter().map(|link| link.task.clone()).collect();
    (!parts.is_empty()).then(|| Together { tasks, base_commit, working, text: parts.join(" ") })
}

impl BacklogSummary {
    /// Whether something in it cannot go on without the user.
    pub fn needs_user(&self) -> bool {
        let held_up = matches!(self.status, Status::Crashed | Status::Interrupted)
            || self.status == Status::Paused && self.cause.is_some();
        held_up || self.plan_awaits || self.counts.needs_you + self.open_notices > 0
    }

    /// Whether it has a task that has neither landed nor been dropped, or a plan.
    pub fn is_open(&self) -> bool {
        self.counts.unfinished() + self.counts.completed > 0
            || self.plan_awaits
            || self.status.is_active()
    }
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

fn pending_plan(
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
