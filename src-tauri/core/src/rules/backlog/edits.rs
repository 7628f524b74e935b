//! What the user does to a backlog. An edit that fails may leave half of itself, so the caller
//! stores only one that succeeded.

use std::collections::{HashMap, HashSet};

pub use super::ids::unknown;
use super::{follow_run, ids, integration};
use crate::model::backlog::{
    Appraisal, Backlog, InBase, LandingFailure, Lane, Mode, NewTask, OPEN_TASKS, Task, TaskState,
    title_of,
};
use crate::model::integration::Link;
use crate::model::{Error, Halt, Result, Timestamp, limits, text};

fn find<'a>(backlog: &'a mut Backlog, id: &str) -> Result<&'a mut Task> {
    backlog.task_mut(id).ok_or_else(|| unknown(id))
}

/// The task, unless it has landed.
fn unlanded<'a>(backlog: &'a mut Backlog, id: &str) -> Result<&'a mut Task> {
    let task = find(backlog, id)?;
    if task.is_landed() {
        let message = format!("{} has landed.", task.name());
        return Err(Error::refused(message, "Add a new task for more work."));
    }
    Ok(task)
}

/// The task, unless it has landed or was dropped.
pub fn open<'a>(backlog: &'a mut Backlog, id: &str) -> Result<&'a mut Task> {
    let task = unlanded(backlog, id)?;
    if !task.is_open() {
        let hint = format!("Bring it back with `autodev task retry {id}`.");
        return Err(Error::refused(format!("{} was dropped.", task.name()), hint));
    }
    Ok(task)
}

/// Adds tasks at the end, and gives their ids. They may come after one another.
/// `reserved` tells the ids that something outside the list has.
pub fn add(
    backlog: &mut Backlog,
    new: Vec<NewTask>,
    reserved: impl Fn(&str) -> bool,
) -> Result<Vec<String>> {
    check_room(backlog, new.len())?;
    // In lower case, as a file system that ignores case would match their folders.
    let mut taken: HashSet<String> = backlog.tasks.iter().map(|it| it.id.to_lowercase()).collect();
    for id in new.iter().filter_map(|task| task.id.as_deref()) {
        ids::check(id)?;
        if !taken.insert(id.to_lowercase()) || reserved(id) {
            let message = format!("There is already a task `{id}`.");
            return Err(Error::invalid(message, "Give the new one another id."));
        }
    }
    let first = backlog.tasks.len();
    for NewTask { id, text, after, checks } in new {
        let text = checked_text(&text)?;
        let id = id.unwrap_or_else(|| {
            ids::make(&title_of(&text), |id| taken.contains(id) || reserved(id))
        });
        taken.insert(id.clone());
        let (after, checks) = (once_each(after), checked_commands(checks)?);
        backlog.tasks.push(Task { id, text, after, checks, ..Task::default() });
    }
    check_order(backlog, first..backlog.tasks.len())?;
    Ok(backlog.tasks[first..].iter().map(|task| task.id.clone()).collect())
}

pub fn check_room(backlog: &Backlog, more: usize) -> Result<()> {
    let open = backlog.tasks.iter().filter(|task| task.is_open()).count();
    if open + more <= OPEN_TASKS {
        return Ok(());
    }
    Err(Error::invalid(
        format!("That would make {} open tasks, and the limit is 1,000.", open + more),
        "Add fewer, or land or drop some first. Nothing was added.",
    ))
}

fn checked_text(text: &str) -> Result<String> {
    if text.len() > limits::MESSAGE_BYTES {
        return Err(Error::invalid(
            "The task is longer than the limit of 1 MiB.",
            "Save the text as a file in the project, and name the file in the task.",
        ));
    }
    if title_of(text).trim().is_empty() {
        return Err(Error::invalid("The task is empty.", "Say what the team should do."));
    }
    Ok(text.trim().replace("\r\n", "\n"))
}

fn checked_commands(checks: Vec<String>) -> Result<Vec<String>> {
    // What the user approves must be what they read.
    if checks.iter().any(|check| check.trim().is_empty() || check.contains(text::is_unseen)) {
        return Err(Error::invalid(
            "A check is empty, or holds a character that cannot be seen.",
            "Write a shell command as plain text, such as `npm test`.",
        ));
    }
    Ok(once_each(checks))
}

fn once_each(mut items: Vec<String>) -> Vec<String> {
    let mut seen = HashSet::new();
    items.retain(|item| seen.insert(item.clone()));
    items
}

/// Refuses an unknown id in the `after` of the tasks at `changed`, and a circle through them.
fn check_order(backlog: &Backlog, changed: std::ops::Range<usize>) -> Result<()> {
    type Tasks<'a> = HashMap<&'a str, &'a Task>;
    fn walk<'a>(
        task: &'a Task,
        tasks: &Tasks<'a>,
        path: &mut Vec<&'a str>,
        cleared: &mut HashSet<&'a str>,
    ) -> Result<()> {
        if cleared.contains(&*task.id) {
            return Ok(());
        }
        if let Some(first) = path.iter().position(|id| *id == task.id) {
            let circle = text::headline(&path[first..].join(" after "), 400);
            return Err(Error::invalid(
                format!(
                    "The tasks would wait for each other in a circle: {circle} after {}.",
                    task.id
                ),
                "Leave one of those out. Nothing was changed.",
            ));
        }
        path.push(&task.id);
        for id in &task.after {
            match tasks.get(&**id) {
                Some(earlier) => walk(earlier, tasks, path, cleared)?,
                None if task.is_open() => return Err(unknown(id)),
                // It is in the archive.
                None => {}
            }
        }
        cleared.extend(path.pop());
        Ok(())
    }
    let listed = backlog.tasks.iter().filter(|task| !task.planner);
    let (tasks, mut cleared) = (listed.map(|task| (&*task.id, task)).collect(), HashSet::new());
    let mut changed = backlog.tasks[changed].iter();
    changed.try_for_each(|task| walk(task, &tasks, &mut Vec::new(), &mut cleared))
}

/// Replaces whichever of the three is given.
pub fn change(
    backlog: &mut Backlog,
    id: &str,
    text: Option<&str>,
    after: Option<Vec<String>>,
    checks: Option<Vec<String>>,
) -> Result<()> {
    let task = open(backlog, id)?;
    let begun = task.run.is_some() || task.lane().is_some();
    let new = after.iter().flatten().find(|earlier| !task.after.contains(earlier)).cloned();
    task.after = once_each(after.unwrap_or_else(|| task.after.clone()));
    task.checks = checked_commands(checks.unwrap_or_else(|| task.checks.clone()))?;
    task.text = checked_text(text.unwrap_or(&task.text))?;
    let place = place_of(backlog, id)?;
    check_order(backlog, place..place + 1)?;
    match new {
        Some(new) if begun => Err(Error::refused(
            format!(
                "{} has begun without the work of {}.",
                backlog.name_of(id),
                backlog.name_of(&new)
            ),
            format!(
                "Run `autodev task retry {id} --fresh` while the backlog is paused, then edit it."
            ),
        )),
        _ => Ok(()),
    }
}

fn place_of(backlog: &Backlog, id: &str) -> Result<usize> {
    backlog.tasks.iter().position(|task| task.id == id).ok_or_else(|| unknown(id))
}

/// Puts a task just before another, or last.
pub fn reorder(backlog: &mut Backlog, id: &str, before: Option<&str>) -> Result<()> {
    let from = place_of(backlog, id)?;
    let to = before.map_or(Ok(backlog.tasks.len()), |before| place_of(backlog, before))?;
    let task = backlog.tasks.remove(from);
    backlog.tasks.insert(if to > from { to - 1 } else { to }, task);
    Ok(())
}

/// Puts a task back in the queue, to go on where it left off.
pub fn requeue(backlog: &mut Backlog, id: &str) -> Result<()> {
    let was_dropped = find(backlog, id)?.is_dropped();
    undrop(backlog, id)?;
    let task = find(backlog, id)?;
    task.state = match task.state {
        // Work that was complete when it was dropped comes back as it was.
        TaskState::Completed { .. } if was_dropped => return Ok(()),
        TaskState::Queued { .. } | TaskState::Running { .. } => return Ok(()),
        _ => TaskState::Queued { requeued: true, solo: false },
    };
    Ok(())
}

/// Takes a drop back, and no more: a task that needed the user still does.
pub fn undrop(backlog: &mut Backlog, id: &str) -> Result<()> {
    if unlanded(backlog, id)?.is_dropped() {
        check_room(backlog, 1)?;
    }
    let task = find(backlog, id)?;
    if let TaskState::Dropped { lane, requeued } = &mut task.state {
        task.state = match lane.take() {
            Some(lane) => TaskState::Running { lane, solo: false },
            None => TaskState::Queued { requeued: *requeued, solo: false },
        };
        follow_run(task);
    }
    for later in backlog.tasks.iter_mut().filter(|later| was_merged_with(later, id)) {
        let holds_it = later.run.as_ref().is_some_and(|run| run.start.built_on.contains_key(id));
        if holds_it && later.after.iter().all(|earlier| earlier != id) {
            later.after.push(id.to_owned());
        }
    }
    Ok(())
}

/// Forgets a task's run, but not what it spent. That run becomes its attempt `number`.
pub fn start_over(backlog: &mut Backlog, id: &str, number: u32) -> Result<()> {
    requeue(backlog, id)?;
    let task = find(backlog, id)?;
    if task.lane().is_some() {
        let hint = format!("Run `autodev --task {id} stop` first.");
        return Err(Error::refused(format!("{} is running.", task.name()), hint));
    }
    (task.spent_earlier, task.run, task.state) = (task.spend(), None, TaskState::default());
    (task.attempts, task.folder_is_old) = (number, true);
    // What it gained stays in its `after`, so that it begins with the work that it did not fit.
    (task.returns.rounds, task.returns.cause) = (0, None);
    Ok(())
}

/// Whether `task` came after the task `id` only because the two did not fit together.
fn was_merged_with(task: &Task, id: &str) -> bool {
    task.is_open() && task.returns.gained.iter().any(|gained| gained == id)
}

pub fn drop_task(backlog: &mut Backlog, id: &str) -> Result<()> {
    let task = unlanded(backlog, id)?;
    let lane = task.lane().map(|lane| Lane { halt: Some(Halt::Stop), ..lane.clone() });
    let requeued = matches!(
        task.state,
        TaskState::Queued { requeued: true, .. } | TaskState::Dropped { requeued: true, .. }
    );
    task.state = TaskState::Dropped { lane, requeued };
    for later in backlog.tasks.iter_mut().filter(|later| was_merged_with(later, id)) {
        later.after.retain(|earlier| earlier != id);
    }
    Ok(())
}

pub fn start(backlog: &mut Backlog, at: Option<Timestamp>, until: Option<Timestamp>) {
    (backlog.mode, backlog.hold, backlog.suspend_at) = (Mode::Going, None, None);
    (backlog.at, backlog.until) = (at, until.or(backlog.until));
    backlog.follows = true;
    integration::try_again(&mut backlog.integration);
}

/// Starts one task, whether or not the others run.
pub fn start_one(backlog: &mut Backlog, id: &str) -> Result<()> {
    open(backlog, id)?;
    requeue(backlog, id)?;
    if let TaskState::Queued { solo, .. } | TaskState::Running { solo, .. } =
        &mut find(backlog, id)?.state
    {
        *solo = true;
    }
    if backlog.hold.take().is_some() && backlog.mode == Mode::Paused {
        backlog.mode = Mode::Idle;
    }
    Ok(())
}

/// Pauses or stops the backlog. Its running tasks go back to the queue.
pub fn halt(backlog: &mut Backlog, halt: Halt) {
    if backlog.mode != Mode::Idle || backlog.in_lanes().next().is_some() {
        let stopped = halt == Halt::Stop || backlog.mode == Mode::Stopped;
        backlog.mode = if stopped { Mode::Stopped } else { Mode::Paused };
    }
    (backlog.hold, backlog.at, backlog.suspend_at) = (None, None, None);
    backlog.follows = false;
    super::end_solos(backlog);
    // A pause never takes the place of a stop.
    let lanes = backlog.tasks.iter_mut().filter_map(Task::lane_mut);
    lanes.filter(|lane| lane.halt != Some(Halt::Stop)).for_each(|lane| lane.halt = Some(halt));
}

/// Lets the ceiling count from nothing again.
pub fn reset_spend(backlog: &mut Backlog) {
    backlog.spent_before = backlog.spent_ever();
    backlog.own_run.spent_before = backlog.own_run.spend;
}

/// Whether [`appraised`] would change anything.
pub fn is_news(task: &Task, work: &Appraisal) -> bool {
    task.work() != Some(work) || state_by(task, work).is_some()
}

/// Takes in what git says of a task's branch. It is landed for as long as the base has its change.
pub fn appraised(backlog: &mut Backlog, id: &str, work: Appraisal) {
    let Some(task) = backlog.task_mut(id) else { return };
    if let Some(state) = state_by(task, &work) {
        task.state = state;
        follow_run(task);
    }
    if let Some(run) = &mut task.run {
        run.work = Some(work);
    }
}

fn state_by(task: &Task, work: &Appraisal) -> Option<TaskState> {
    match (&task.state, work.in_base) {
        (TaskState::Completed { .. } | TaskState::NeedsYou { .. }, InBase::Yes) => {
            Some(TaskState::Landed)
        }
        (TaskState::Landed, InBase::No | InBase::Undone) => Some(TaskState::default()),
        _ => None,
    }
}

/// The base, which now ends at `base_tip`, has been given `link`.
pub fn landed(backlog: &mut Backlog, link: &Link, base_tip: &str) {
    let Some(task) = backlog.task_mut(&link.task) else { return };
    let TaskState::Completed { .. } = task.state else { return };
    task.state = TaskState::Landed;
    if let Some(work) = task.run.as_mut().and_then(|run| run.work.as_mut()) {
        base_tip.clone_into(&mut work.base_tip);
        if work.in_base == InBase::No {
            work.in_base = InBase::Yes;
        }
    }
}

/// A task that changed nothing has no change for the base to have.
pub fn close_unchanged(backlog: &mut Backlog, id: &str) -> Result<()> {
    open(backlog, id)?.state = TaskState::Landed;
    Ok(())
}

/// Notes why a completed task did not land, or that this no longer holds.
pub fn leave(backlog: &mut Backlog, id: &str, why: Option<LandingFailure>) -> Result<()> {
    if let TaskState::Completed { left } = &mut find(backlog, id)?.state {
        *left = why;
    }
    Ok(())
}

/// An answer puts a task that could not be started back in the queue.
pub fn forget_failure(task: &mut Task) {
    if let TaskState::NeedsYou { failure } = &mut task.state {
        *failure = None;
        follow_run(task);
    }
}
