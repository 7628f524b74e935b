//! The landing queue. What fits together lands at once, and the rest one task after another, each
//! checked on the base as the last one left it.

use serde::Serialize;
use ts_rs::TS;

use super::progress::{lock, show_progress};
use super::single::{LandTasks, land_one};
use super::together;
use crate::backlog::{appraisal, file, integration, worktree};
use crate::git::repository::Repository;
use crate::model::backlog::{Backlog, LandingFailure, TaskStatus};
use crate::model::{Error, ErrorKind, Level, Result};
use crate::rules::backlog::{Overview, edits};
use crate::store::ProjectStore;
use crate::{config, foreground};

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
    /// It is not verified, and lands once the user has agreed to that.
    pub needs_confirmation: bool,
    /// Its doubts, and whatever else is worth knowing of one that landed.
    pub warnings: Vec<String>,
}

/// Those of the tasks `ids` that are complete and not verified, each with the reason.
pub fn unproved(project: &ProjectStore, ids: &[String]) -> Result<Vec<(String, &'static str)>> {
    let backlog = appraisal::current(project)?;
    let open = backlog.tasks.iter().filter(|task| task.is_open() && ids.contains(&task.id));
    Ok(open.filter_map(|task| Some((task.id.clone(), task.work()?.unproved?.sentence()))).collect())
}

/// Lands the tasks in the backlog's order. One that is left changes nothing, and the rest go on.
/// `each` hears of every task as soon as it is settled.
pub fn land(
    project: &ProjectStore,
    mut request: LandTasks,
    each: &mut dyn FnMut(&TaskLanding),
) -> Result<Vec<TaskLanding>> {
    let _lock = lock(project)?;
    let backlog = appraisal::current(project)?;
    let ids = &request.ids;
    if let Some(id) = ids.iter().find(|id| backlog.task(id).is_none_or(|task| task.planner)) {
        return Err(edits::unknown(id));
    }
    let overview = Overview::of(&backlog);
    let queue = overview.ordered().filter(|(task, status)| match ids.is_empty() {
        true => *status == TaskStatus::Completed && !task.planner,
        false => ids.contains(&task.id),
    });
    let mut queue: Vec<_> = queue.map(|(task, _)| task).collect();
    if request.proved {
        queue.retain(|task| overview.is_proved(task));
    }
    request.all |= request.ids.is_empty();
    let (settings, mut together) = (config::setup(project).settings, together::Warnings::new());
    if settings.backlog.integrate && !request.anyway {
        match together::land(project, &backlog, &settings, &queue, &request) {
            Ok(landed) => together = landed,
            Err(error) if foreground::is_interrupted() => return Err(error),
            // The queue meets the same, and can say which task it concerns.
            Err(error) => tracing::debug!("the tasks do not land together: {error}"),
        }
    }
    let mut landings = Vec::new();
    for (done, task) in queue.iter().enumerate() {
        let id = task.id.clone();
        let landed = match together.remove(&id) {
            Some(warnings) => Ok(warnings),
            None if foreground::is_interrupted() => continue,
            None => show_progress(project, &id, done, queue.len())
                .and_then(|()| land_one(project, &id, &request, None)),
        };
        let mut landing = TaskLanding {
            title: task.title(),
            landed: landed.is_ok(),
            reason: None,
            hint: None,
            needs_confirmation: false,
            warnings: Vec::new(),
            id,
        };
        match landed {
            Ok(warnings) => landing.warnings = warnings,
            Err(error) => leave(project, &mut landing, error),
        }
        each(&landing);
        landings.push(landing);
    }
    // What follows is tidying, whose failure must not hide what has landed.
    let _ = tidy(project, &backlog);
    Ok(landings)
}

/// `before` is the backlog as the landing found it.
fn tidy(project: &ProjectStore, before: &Backlog) -> Result<()> {
    let tip = file::edit(project, |backlog| {
        backlog.landing = None;
        Ok(integration::tip(backlog).map(str::to_owned))
    })?;
    integration::point_ref(&Repository::open(project)?, tip.as_deref());
    // Those that were merged by hand, or whose landing was cut short, have their worktrees still.
    for task in before.tasks.iter().filter(|task| task.is_landed()) {
        if project.worktree_of(&task.id).exists() {
            let _ = worktree::tidy(project, &task.id);
        }
    }
    Ok(())
}

fn leave(project: &ProjectStore, landing: &mut TaskLanding, error: Error) {
    let (id, conflict) = (&landing.id, error.kind == ErrorKind::Conflict);
    let by_unfinished = Repository::open(project).is_ok_and(|it| it.unfinished().is_some());
    // Any other cause is either worked out anew with each look, or soon out of date.
    let left = (conflict || by_unfinished || error.kind == ErrorKind::System)
        .then(|| LandingFailure { cause: error.message.clone(), conflict, by_unfinished });
    if let Err(error) = file::edit(project, |it| edits::leave(it, id, left)) {
        tracing::warn!("{error}");
    }
    project.note(
        Level::Warn,
        "task.left",
        format!("“{}” did not land. {}", landing.title, error.message),
    );
    landing.needs_confirmation = error.kind == ErrorKind::NeedsConfirmation;
    landing.hint = Some(match error.kind {
        ErrorKind::Conflict => format!("Give that to its team with `autodev --task {id} sync`."),
        _ => ["sync", "report"]
            .iter()
            .fold(error.hint, |hint, verb| {
                hint.replace(&format!("`autodev {verb}`"), &format!("`autodev --task {id} {verb}`"))
            })
            .replace("`--anyway`", &format!("`autodev task land {id} --anyway`")),
    });
    landing.reason = Some(error.message);
}
