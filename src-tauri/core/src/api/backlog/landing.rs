//! The landing queue: one task after another, each checked on the base as the last one left it.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::api::Project;
use crate::api::land::{self, LandRequest};
use crate::backlog::{appraisal, file, worktree};
use crate::model::backlog::{Backlog, Closed, Landing, Left, TaskStatus};
use crate::model::{Error, ErrorKind, Level, Result};
use crate::rules::backlog::{Overview, edits};
use crate::store::Store;
use crate::sys::lock::Lock;

const LOCK: &str = "landing";

#[derive(Debug, Default, Deserialize, TS)]
pub struct LandTasks {
    /// With none, every task that is complete.
    pub ids: Vec<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TaskLanding {
    pub id: String,
    pub title: String,
    pub landed: bool,
    /// Why it was left.
    pub reason: Option<String>,
    /// The next step for one that was left, in a terminal.
    pub hint: Option<String>,
    /// Its doubts, and whatever else is worth knowing of one that landed.
    pub warnings: Vec<String>,
}

pub(super) fn is_under_way(store: &Store) -> bool {
    store.backlog().lock_file(LOCK).is_ok_and(|lock| Lock::is_held(&lock))
}

/// Lands the tasks in the backlog's order. One that is left changes nothing, and the rest go on.
/// `each` hears of every task as soon as it is settled.
pub fn land(
    project: &Project,
    LandTasks { ids }: LandTasks,
    each: &mut dyn FnMut(&TaskLanding),
) -> Result<Vec<TaskLanding>> {
    let store = project.store.project();
    store.require_trust()?;
    let lock = Lock::within(&store.backlog().lock_file(LOCK)?, Duration::from_secs(1))?;
    let _lock = lock.ok_or_else(|| {
        Error::new(ErrorKind::Busy, "Tasks are being landed already.", "Wait until that has ended.")
    })?;
    let backlog = appraisal::current(&store)?;
    let overview = Overview::of(&backlog);
    if let Some(id) = ids.iter().find(|id| backlog.task(id).is_none_or(|task| task.planner)) {
        return Err(edits::unknown(id));
    }
    let queue = overview.ordered().filter(|(task, status)| match ids.is_empty() {
        true => *status == TaskStatus::Completed && !task.planner,
        false => ids.contains(&task.id),
    });
    let queue: Vec<_> = queue.map(|(task, _)| task).collect();
    let mut landings = Vec::new();
    for (done, task) in queue.iter().enumerate() {
        let id = task.id.clone();
        let progress = Some(Landing { task: id.clone(), done, total: queue.len() });
        file::edit(&store, |backlog| Ok(std::mem::replace(&mut backlog.landing, progress)))?;
        let landed = land_one(&store, &id);
        let mut landing = TaskLanding {
            title: task.title(),
            landed: landed.is_ok(),
            reason: None,
            hint: None,
            warnings: Vec::new(),
            id,
        };
        match landed {
            Ok(warnings) => landing.warnings = warnings,
            Err(error) => leave(&store, &mut landing, error)?,
        }
        each(&landing);
        landings.push(landing);
    }
    file::edit(&store, |backlog| Ok(backlog.landing.take()))?;
    // Those that were merged by hand, or whose landing was cut short, have their worktrees still.
    let places = store.task_places();
    let earlier = backlog.tasks.iter().filter(|task| task.closed == Some(Closed::Landed));
    for task in earlier.filter(|task| places.worktree(&task.id).exists()) {
        let _ = worktree::tidy(&store, &task.id);
    }
    Ok(landings)
}

/// Gives the warnings.
fn land_one(store: &Store, id: &str) -> Result<Vec<String>> {
    let backlog = appraisal::current(store)?;
    let task = backlog.task(id).ok_or_else(|| edits::unknown(id))?;
    match Overview::of(&backlog).status(id) {
        Some(TaskStatus::Landed) => return Ok(Vec::new()),
        Some(TaskStatus::Completed) => require_in_order(&backlog, id)?,
        status => {
            let status = status.map_or("gone", TaskStatus::label);
            let hint = format!("To land its work as it is, run `autodev --task {id} land`.");
            return Err(Error::refused(
                format!("It is not complete: its status is {status}."),
                hint,
            ));
        }
    }
    let run = store.task_places().store(id);
    let unchanged =
        task.run.as_ref().zip(task.work()).filter(|(run, it)| it.tip == run.start.commit);
    if let Some((_, work)) = unchanged {
        file::edit(store, |backlog| {
            appraisal::note(backlog, id, work.clone(), true);
            Ok(())
        })?;
        let nothing = "It changed nothing, so there was nothing to merge.".to_owned();
        return Ok([nothing].into_iter().chain(after_landing(&run)).collect());
    }
    if run.lacks_worktree() {
        worktree::make(&run, id)?;
    }
    Ok(land::land(&Project { store: run }, LandRequest::default())?.warnings)
}

fn leave(store: &Store, landing: &mut TaskLanding, error: Error) -> Result<()> {
    let (id, conflict) = (&landing.id, error.kind == ErrorKind::Conflict);
    let left = Left { cause: error.message.clone(), conflict };
    file::edit(store, |backlog| Ok(backlog.task_mut(id).map(|task| task.left = Some(left))))?;
    store.note(Level::Warn, "task.left", format!("{id} did not land. {}", error.message));
    let sync = format!("Give that to its team with `autodev --task {id} sync`.");
    landing.hint = Some(if conflict { sync } else { error.hint });
    landing.reason = Some(error.message);
    Ok(())
}

fn require_in_order(backlog: &Backlog, id: &str) -> Result<()> {
    let overview = Overview::of(backlog);
    let first = backlog.task(id).and_then(|task| overview.lands_first(task));
    let Some((earlier, status)) = first else { return Ok(()) };
    let message = format!("It comes after {}, which has not landed.", earlier.id);
    Err(Error::refused(
        message,
        match status {
            TaskStatus::Dropped => format!(
                "Its branch holds that task's work too. To land it all the same, run `autodev task edit {id} --no-after`."
            ),
            _ => format!("Land {} first.", earlier.id),
        },
    ))
}

/// Stands before the landing of any run, which may be a task's.
pub(crate) fn before_landing(store: &Store) -> Result<()> {
    let Some(task) = store.task() else { return Ok(()) };
    require_in_order(&appraisal::current(store)?, &task.id)
}

/// Closes a task whose run has landed, and removes its worktree. The work is in the base by now,
/// so what goes wrong here is a warning.
pub(crate) fn after_landing(store: &Store) -> Option<String> {
    let id = &store.task()?.id;
    store.project().note(Level::Info, "task.landed", format!("{id} has landed."));
    let tidied = appraisal::current(store).and_then(|_| worktree::tidy(store, id));
    tidied.unwrap_or_else(|error| Some(format!("Its worktree was not removed. {error}")))
}
