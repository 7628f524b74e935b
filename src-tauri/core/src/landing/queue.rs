//! The landing queue. What fits together lands at once, and the rest one task after another, each
//! checked on the base as the last one left it.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::run::{self, LandRequest};
use super::{squash, together};
use crate::backlog::{appraisal, file, foundation, integration, worktree};
use crate::git::land::Landed;
use crate::git::repository::Repository;
use crate::model::backlog::{Backlog, InBase, Landing, LandingFailure, Task, TaskStatus};
use crate::model::{BadgeLevel, Error, ErrorKind, LandAs, Level, Result, Settings, text};
use crate::rules::backlog::{Overview, edits};
use crate::store::{ProjectStore, Store, TaskStore};
use crate::sys::lock::Lock;
use crate::{config, foreground, report};

const LOCK: &str = "landing";
pub(super) const UNCHANGED: &str = "It changed nothing, so there was nothing to merge.";

#[derive(Debug, Default, Deserialize, TS)]
#[serde(default)]
pub struct LandTasks {
    /// With none, every task that is complete.
    pub ids: Vec<String>,
    /// They were not picked one by one, so any that the user should look at first is left.
    #[ts(as = "Option<bool>", optional)]
    pub all: bool,
    /// Those that may land although they are not verified.
    #[ts(as = "Option<Vec<String>>", optional)]
    pub unproved: Vec<String>,
    /// Land what is not verified, and do not check the merges.
    #[ts(as = "Option<bool>", optional)]
    pub anyway: bool,
    /// Only those with the green badge.
    #[ts(as = "Option<bool>", optional)]
    pub proved: bool,
    /// Make one commit of each task. Unless given, `backlog.land` says.
    #[ts(optional)]
    pub squash: Option<bool>,
}

impl LandTasks {
    pub(super) fn squashes(&self, settings: &Settings) -> bool {
        self.squash.unwrap_or(settings.backlog.land == LandAs::Squash)
    }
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
    /// It is not verified, and lands once the user has agreed to that.
    pub needs_confirmation: bool,
    /// Its doubts, and whatever else is worth knowing of one that landed.
    pub warnings: Vec<String>,
}

pub fn is_under_way(project: &ProjectStore) -> bool {
    project.backlog().lock_file(LOCK).is_ok_and(|lock| Lock::is_held(&lock))
}

/// The right to change the base.
pub(super) fn lock(project: &ProjectStore) -> Result<Lock> {
    project.require_trust()?;
    crate::git::version::require()?;
    let lock = Lock::within(&project.backlog().lock_file(LOCK)?, Duration::from_secs(1))?;
    lock.ok_or_else(|| {
        Error::new(ErrorKind::Busy, "Tasks are being landed already.", "Wait until that has ended.")
    })
}

pub(super) fn show_progress(
    project: &ProjectStore,
    id: &str,
    done: usize,
    total: usize,
) -> Result<()> {
    file::edit(project, |backlog| {
        backlog.landing = Some(Landing { task: id.to_owned(), done, total });
        Ok(())
    })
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
        queue.retain(|task| task.work().is_some_and(|work| work.badge == Some(BadgeLevel::Proved)));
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

/// Gives the warnings. A merge that comes to `checked_tree` needs no check.
pub(super) fn land_one(
    project: &ProjectStore,
    id: &str,
    request: &LandTasks,
    checked_tree: Option<String>,
) -> Result<Vec<String>> {
    let backlog = appraisal::current(project)?;
    let task = backlog.task(id).ok_or_else(|| edits::unknown(id))?;
    match Overview::of(&backlog).status(id) {
        Some(TaskStatus::Landed) => return Ok(Vec::new()),
        Some(TaskStatus::Completed) => require_in_order(project, &backlog, task)?,
        Some(TaskStatus::Dropped) => return Err(dropped(id)),
        status => {
            let status = status.map_or("gone", TaskStatus::label);
            return Err(Error::refused(
                format!("It is not complete: its status is {status}."),
                format!("To land its work as it is, run `autodev --task {id} land --anyway`."),
            ));
        }
    }
    let run = project.task(id);
    if request.all {
        require_unremarkable(&run, task)?;
    }
    let unproved = request.unproved.iter().any(|agreed| agreed == id);
    let (anyway, squash) = (request.anyway, request.squashes(&config::setup(project).settings));
    let request = LandRequest { anyway, unproved, squash, checked_tree, ..LandRequest::default() };
    if !changes_anything(project, task)? {
        let verdict = report::verdict::of(&run)?;
        verdict.clearance(request.anyway || unproved)?;
        file::edit(project, |backlog| edits::close_unchanged(backlog, id))?;
        return Ok([UNCHANGED.to_owned()]
            .into_iter()
            .chain(verdict.doubts)
            .chain(after_landing(project, task))
            .collect());
    }
    Ok(merge(&run, task, request, &|_| {})?.warnings)
}

fn changes_anything(project: &ProjectStore, task: &Task) -> Result<bool> {
    let repository = Repository::open(project)?;
    let Some(tip) = task.work().map(|work| &work.tip).filter(|tip| !tip.is_empty()) else {
        return Ok(true);
    };
    Ok(!foundation::change_of(project, &repository, task, tip)?.paths(&repository)?.is_empty())
}

/// Refuses a task that is to land only when it is asked for by name.
pub(super) fn require_unremarkable(run: &Store, task: &Task) -> Result<()> {
    let id = &task.id;
    if task.work().is_some_and(|work| work.in_base == InBase::Undone) {
        let hint = format!("To land it again, run `autodev task land {id}`.");
        return Err(Error::refused("It had landed, and was taken out of the base again.", hint));
    }
    let questions = report::open_questions(run)?;
    if questions.is_empty() {
        return Ok(());
    }
    let hint = format!(
        "Answer or dismiss that with `autodev --task {id} notices`, or land it as it is with `autodev task land {id}`."
    );
    Err(Error::refused(questions.join(" "), hint))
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

fn dropped(id: &str) -> Error {
    Error::refused("It was dropped.", format!("Bring it back with `autodev task retry {id}`."))
}

/// A task's change was proved together with the tasks below it, so those land first.
fn require_in_order(project: &ProjectStore, backlog: &Backlog, task: &Task) -> Result<()> {
    let (id, overview) = (&task.id, Overview::of(backlog));
    if let Some((earlier, status)) = overview.lands_first(task) {
        let message = format!("It comes after {}, which has not landed.", earlier.name());
        let hint = match status {
            TaskStatus::Dropped => format!(
                "To go without that, run `autodev task edit {id} --no-after` and `autodev --task {id} sync`."
            ),
            _ => format!("Land that first, with `autodev task land {}`.", earlier.id),
        };
        return Err(Error::refused(message, hint));
    }
    let strays: Vec<String> = overview.no_longer_after(task).map(Task::name).collect();
    if !strays.is_empty() {
        let message = format!(
            "It was proved together with the work of {}, which is not to land with it.",
            text::some_of(strays)
        );
        let hint = "Have it rebuilt without that, with `autodev sync`.";
        return Err(Error::new(ErrorKind::Conflict, message, hint));
    }
    let (repository, base) =
        (Repository::open(project)?, task.run.as_ref().map(|it| &it.start.base));
    let Some((base, base_tip)) = base.and_then(|base| Some((base, repository.tip(base).ok()??)))
    else {
        return Ok(());
    };
    for (earlier, _) in overview.before(task) {
        if foundation::awaits_pull(project, earlier, &base_tip)? {
            let message =
                format!("It comes after {}, which only the remote {base} has.", earlier.name());
            return Err(Error::refused(message, format!("Pull {base}, then land again.")));
        }
    }
    Ok(())
}

/// Lands a task, whether or not its run is complete.
pub fn land_task(run: &TaskStore, request: LandRequest, show: &dyn Fn(&str)) -> Result<Landed> {
    let (project, id) = (&run.project(), &run.id);
    let backlog = appraisal::current(project)?;
    let task = backlog.task(id).ok_or_else(|| edits::unknown(id))?;
    if task.is_dropped() {
        return Err(dropped(id));
    }
    require_in_order(project, &backlog, task)?;
    merge(run, task, request, show)
}

fn merge(
    run: &TaskStore,
    task: &Task,
    mut request: LandRequest,
    show: &dyn Fn(&str),
) -> Result<Landed> {
    worktree::bring_back(run, task)?;
    if request.squash
        && let Some(message) = squash::of_branch(run, task)?
    {
        request.subject.get_or_insert(message.subject);
        request.body = Some(message.body);
    }
    let mut landed = run::land(run, request, show)?;
    landed.warnings.extend(after_landing(&run.project(), task));
    Ok(landed)
}

/// Closes a task whose run has landed, and removes its worktree. The work is in the base by now,
/// so what goes wrong here is a warning.
fn after_landing(project: &ProjectStore, task: &Task) -> Option<String> {
    project.note(Level::Info, "task.landed", format!("{} has landed.", task.name()));
    let tidied = appraisal::current(project).and_then(|_| worktree::tidy(project, &task.id));
    tidied.unwrap_or_else(|error| Some(worktree::not_removed(&error)))
}
