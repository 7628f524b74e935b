//! Telling the other processes what `backlog.json` has decided about the lanes.

use crate::config::{self, Editor, HeldEdit, Setup};
use crate::model::Result;
use crate::model::assignment::Assignment;
use crate::model::backlog::{Backlog, BusyLanes, Task};
use crate::model::integration::Job;
use crate::rules;
use crate::store::{ProjectStore, Store, TaskStore, fingerprint};

const FIRST_PORT: u32 = 20_000;
const PORTS_OF_A_LANE: u32 = 100;
const MOST_LANES: u32 = 16;
/// As many projects as fit below the ports that the system hands out by itself.
const PORT_RANGES: u32 = 7;

/// Brings the project's pinned copy up to date, with a notice for each edit that is held back.
pub fn pin(project: &ProjectStore) -> Result<Setup> {
    let locked = project.lock()?;
    let (setup, newly_held) = config::pin::sync(&locked, Editor::now(project))?;
    for text in newly_held.iter().map(HeldEdit::notice) {
        locked.raise(&text, Vec::new())?;
    }
    Ok(setup)
}

/// Names the tasks that have a lane. Call [`pin`] after the others' last process, and before this.
pub fn publish(project: &ProjectStore, backlog: &Backlog) -> Result<()> {
    let tasks = backlog.in_lanes().map(|(task, _)| task.id.clone()).collect();
    let (home, active) = (project.backlog(), rules::backlog::has_work(backlog));
    let checking = active && matches!(backlog.integration.job, Some(Job::Check { .. }));
    let working = BusyLanes { tasks, active, checking };
    if home.read::<BusyLanes>() == working { Ok(()) } else { home.lock()?.write(&working) }
}

/// Gives a task's run its checks and its allowance.
pub fn assign(store: &TaskStore, task: &Task) -> Result<()> {
    store.lock()?.update(|assignment: &mut Assignment| {
        (assignment.title, assignment.planner) = (task.title(), task.planner);
        assignment.reader = task.reader;
        assignment.checks.clone_from(&task.checks);
        assignment.allowance = task.lane().map(|lane| lane.allowance);
    })
}

/// What every process of a lane is told, so that it can keep clear of the other lanes.
pub fn environment(store: &Store, id: &str, lane: u32) -> [(&'static str, String); 3] {
    let project = fingerprint(store.project_root().as_os_str().as_encoded_bytes());
    let range = u32::from_str_radix(&project[..4], 16).unwrap_or(0) % PORT_RANGES;
    let slot = range * MOST_LANES + lane.saturating_sub(1) % MOST_LANES;
    [
        ("AUTODEV_TASK", id.to_owned()),
        ("AUTODEV_LANE", lane.to_string()),
        ("AUTODEV_PORT_BASE", (FIRST_PORT + slot * PORTS_OF_A_LANE).to_string()),
    ]
}

/// The same for `setup` and checks that run outside the lanes, with a number that no task has.
pub fn spare_environment(project: &ProjectStore, id: &str) -> [(&'static str, String); 3] {
    let backlog = project.backlog().read::<Backlog>();
    let lanes = config::setup(project).settings.backlog.lanes;
    let highest = backlog.in_lanes().map(|(_, lane)| lane.number.max(lanes)).max();
    environment(project, id, highest.unwrap_or(0) + 1)
}
