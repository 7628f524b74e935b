//! Where the backlog stands as a whole.

use serde::Serialize;
use ts_rs::TS;

use super::rows::open_notices;
use crate::api::Project;
use crate::backlog::file;
use crate::config;
use crate::model::backlog::{Backlog, Hold, Landing, TaskStatus};
use crate::model::integration::passing;
use crate::model::{
    Action, BacklogSettings, Result, RunState, Spend, Status, Timestamp, TrialStatus, text,
};
use crate::rules::backlog::actions::Situation;
use crate::rules::backlog::{Counts, Overview, integration, wording};
use crate::store::{ProjectStore, Store};
use crate::sys::clock;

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

/// `alive` is asked before `backlog` is read: a daemon that pauses and ends between the two would
/// otherwise seem to have died at work.
pub(super) fn summarise(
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
