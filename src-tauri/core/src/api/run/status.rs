//! Where a run stands.

use serde::Serialize;
use ts_rs::TS;

use crate::api::Project;
use crate::api::backlog::{self, BacklogSummary, TaskRef, TaskStatus};
use crate::config::{self, HeldEdit};
use crate::model::{
    Action, ActionKind, Activity, Gate, Halt, Limits, Post, Proposal, Reason, Request, Result,
    RunState, Spend, Status, Timestamp, Work, text,
};
use crate::store::Store;
use crate::store::io::document::Document;
use crate::store::project::files::{Inbox, Notices};
use crate::sys::disk;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RunStatus {
    pub status: Status,
    /// Whose turn is open, or due.
    pub turn: Option<String>,
    /// Why the run is at rest or waiting.
    pub reason: Option<Reason>,
    /// `reason.cause`, or that this cause has gone away since.
    pub cause: Option<String>,
    /// What the user can do now, best first.
    pub actions: Vec<Action>,
    /// Turns that ended well.
    pub turns: u64,
    /// With what the open turn has reported so far.
    pub spend: Spend,
    pub daemon: DaemonStatus,
    /// The gate that awaits an answer.
    pub gate: Option<Gate>,
    pub proposal: Option<Proposal>,
    pub state_dir: String,
    /// `problems`, and a line for each edit in `held`.
    pub warnings: Vec<String>,
    /// What is wrong with the project's files.
    pub problems: Vec<String>,
    /// The project's folder.
    pub path: String,
    pub name: String,
    /// The first line of the goal.
    pub title: String,
    /// What the team has asked the user, as Markdown.
    pub question: Option<String>,
    /// What the user sends or answers is acted on with no start.
    pub attended: bool,
    pub trusted: bool,
    pub has_goal: bool,
    pub has_team: bool,
    /// `start` then needs `confirm`.
    pub config_unparsable: bool,
    /// The limits in force.
    pub limits: Limits,
    pub runtime_seconds: f64,
    pub started_at: Option<Timestamp>,
    /// The stop time.
    pub until: Option<Timestamp>,
    /// What is being done now.
    pub job: Option<JobStatus>,
    /// When a wait, or the backoff after a failure, ends.
    pub waiting_until: Option<Timestamp>,
    /// A pause or a stop that takes effect once the job ends.
    pub halt: Option<Halt>,
    /// When the machine suspends, unless `stop` cancels that.
    pub suspend_at: Option<Timestamp>,
    /// Messages that no daemon has put in the thread yet. Their `id` is 0.
    pub queued: Vec<Post>,
    /// Edits that the run ignores until `accept`.
    pub held: Vec<HeldEdit>,
    pub open_notices: usize,
    /// The project's tasks, if it has any.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub backlog: Option<BacklogSummary>,
    /// The task whose run this is, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub task: Option<TaskRef>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct DaemonStatus {
    pub alive: bool,
    /// The supervisor's.
    pub pid: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct JobStatus {
    pub kind: JobKind,
    pub participant: Option<String>,
    pub provider: Option<String>,
    /// A user's message that is newer than this has not been read by the open turn.
    pub started_at: Timestamp,
    /// Such as "Editing src/main.rs".
    pub activity: Option<Activity>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum JobKind {
    Checkpoint,
    Turn,
    Audit,
    Check,
    Gate,
}

pub fn status(project: &Project, (): ()) -> Result<RunStatus> {
    let store = &project.store;
    store.require_file_readable(RunState::NAME)?;
    let still = store.hold_still();
    let (state, setup, inbox) = (store.run(), config::setup(store), store.read::<Inbox>());
    drop(still);
    let alive = store.daemon_lives();
    let pid = alive
        .then(|| disk::read_text(&store.file("daemon.pid")).ok()??.trim().parse().ok())
        .flatten();
    let totals = state.running_totals();
    let problems = problems(project, &setup);
    let answered = |id: &str| inbox.answers(id);
    let prospect = (!state.status.is_active()).then(|| crate::git::land::prospect(store).ok());
    let mut next = crate::api::next_steps::of(
        store,
        &state,
        &setup,
        &inbox,
        prospect.flatten().unwrap_or_default(),
    );
    let (task, ceiling) = backlog::task_ref(store).unzip();
    if let Some(task) = &task {
        // Its run may be complete while the task is not, and only an answer passes a gate.
        let is_open = task.status.is_some_and(|it| !it.is_done() && it != TaskStatus::NeedsYou);
        let is_gated = state.gate.as_ref().is_some_and(|it| !it.approved && !answered(&it.id));
        next.actions.retain(|action| match action.kind {
            ActionKind::Land | ActionKind::Sync => !is_open,
            ActionKind::Resume => !is_gated,
            _ => true,
        });
    }
    if let Some((cause, raise)) = ceiling.flatten() {
        next.actions.retain(|it| {
            !matches!(it.kind, ActionKind::Start | ActionKind::Resume) && *it != raise
        });
        next.actions.insert(0, raise);
        next.cause = Some(cause);
    }
    Ok(RunStatus {
        backlog: backlog::summary_of(store),
        task,
        title: text::title_of_goal(&setup.goal),
        question: state.question.as_ref().map(|question| question.text.clone()),
        attended: store.is_attended(),
        cause: next.cause,
        actions: next.actions,
        status: state.status,
        turn: state.open_turn().map(|open| open.participant.clone()).or(state.turn.clone()),
        turns: totals.turns,
        spend: totals.spend,
        daemon: DaemonStatus { alive, pid },
        state_dir: store.state_dir().to_string_lossy().into_owned(),
        warnings: problems.iter().cloned().chain(setup.held.iter().map(held_back)).collect(),
        problems,
        path: store.root().to_string_lossy().into_owned(),
        name: store.name(),
        trusted: store.is_trusted(),
        has_goal: !setup.goal.trim().is_empty(),
        has_team: !setup.team.is_empty(),
        config_unparsable: setup.config_unparsable,
        limits: setup.settings.limits,
        runtime_seconds: totals.seconds.runtime(),
        started_at: state.started_at,
        until: state.until,
        job: if alive { job(store, &state) } else { None },
        waiting_until: state.wait.map(|wait| wait.until),
        halt: state.halt,
        suspend_at: if alive { state.suspend_at } else { None },
        reason: state.reason,
        gate: state.gate.filter(|gate| !gate.approved && !answered(&gate.id)),
        proposal: state.proposal.filter(|proposal| !answered(&proposal.id)),
        queued: queued(inbox),
        held: setup.held,
        open_notices: store.read::<Notices>().open(),
    })
}

fn job(store: &Store, state: &RunState) -> Option<JobStatus> {
    let (job, open) = (state.job.as_ref()?, state.open_turn());
    Some(JobStatus {
        kind: match &job.work {
            Work::Checkpoint => JobKind::Checkpoint,
            Work::Turn(open) if open.audit => JobKind::Audit,
            Work::Turn(_) => JobKind::Turn,
            Work::Check { .. } | Work::Proof { .. } => JobKind::Check,
            Work::Gate { .. } => JobKind::Gate,
        },
        participant: open.map(|open| open.participant.clone()),
        provider: open.map(|open| open.provider.clone()),
        started_at: job.started_at,
        activity: Some(store.read::<Activity>()).filter(|activity| activity.job == job.id),
    })
}

fn queued(inbox: Inbox) -> Vec<Post> {
    let posts = inbox.operations.into_iter().filter_map(|operation| match operation.request {
        Request::Message(message) => Some(message.into_post(operation.id, operation.ts)),
        _ => None,
    });
    posts.collect()
}

fn problems(project: &Project, setup: &config::Setup) -> Vec<String> {
    let store = &project.store;
    let machine = config::machine_settings(store.machine()).1;
    let edited = setup.problems.iter().chain(&machine).map(ToString::to_string);
    let damage = store.load::<RunState>().damage;
    let unreadable = store.require_readable().err().map(|error| error.to_string());
    let migration = project.migration().warnings.iter().cloned();
    migration.chain(damage).chain(unreadable).chain(edited).collect()
}

fn held_back(edit: &HeldEdit) -> String {
    if edit.is_deletion() {
        return format!("{} is missing. Bring it back with `autodev accept --discard`.", edit.file);
    }
    format!("An edit of {} is held back. See it and apply it with `autodev accept`.", edit.file)
}
