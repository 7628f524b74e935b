//! `archive.jsonl`: the tasks that were closed long ago, which no everyday command reads.
//!
//! A task is appended here before it leaves `backlog.json`, and stays here when it is recalled. So
//! the last record of an id counts, unless the backlog has that task.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use crate::model::backlog::{Backlog, Task};
use crate::model::{AUTODEV, Result, Timestamp};
use crate::store::ProjectStore;
use crate::store::io::jsonl;
use crate::store::project::files::Notices;
use crate::sys::clock;
use crate::sys::disk::{self, Durability};

const FILE: &str = "archive.jsonl";
/// How many closed tasks stay, and how many more gather before any is moved.
const KEPT: usize = 50;
const SLACK: usize = 10;
/// The command that closed a task may still want it.
const GRACE: Duration = Duration::from_secs(10 * 60);

/// Oldest first.
pub fn tasks(project: &ProjectStore, backlog: &Backlog) -> Result<Vec<Task>> {
    if backlog.archived.landed + backlog.archived.dropped == 0 {
        return Ok(Vec::new());
    }
    let mut all = Vec::new();
    jsonl::for_each(&project.backlog().file(FILE), |task: Task| all.push(task))?;
    let mut seen: HashSet<String> = backlog.tasks.iter().map(|task| task.id.clone()).collect();
    all.reverse();
    all.retain(|it| crate::rules::backlog::ids::is_id(&it.id) && seen.insert(it.id.clone()));
    all.reverse();
    Ok(all)
}

/// Brings the `wanted` ones back into `backlog`, with those that they came just after.
pub fn recall(
    project: &ProjectStore,
    backlog: &mut Backlog,
    wanted: impl Fn(&Task) -> bool,
) -> Result<()> {
    let mut found = tasks(project, backlog)?;
    let needed = found.iter().filter(|it| wanted(it));
    let needed: HashSet<String> =
        needed.flat_map(|it| it.after.iter().chain([&it.id])).cloned().collect();
    found.retain(|task| needed.contains(&task.id));
    for task in &mut found {
        backlog.archived.take_out(task);
        task.closed_at = Some(clock::now());
    }
    backlog.tasks.splice(0..0, found);
    Ok(())
}

/// Notes when each task closed, and moves the oldest out. `before` is the backlog as it was stored.
/// Says whether any was moved.
pub(super) fn trim(project: &ProjectStore, backlog: &mut Backlog, before: &Backlog) -> bool {
    let now = clock::now();
    let was_closed: HashSet<&String> =
        before.tasks.iter().filter(|task| !task.is_open()).map(|task| &task.id).collect();
    for task in &mut backlog.tasks {
        if task.is_open() {
            task.closed_at = None;
        } else if !was_closed.contains(&task.id) {
            task.closed_at = Some(now);
        }
    }
    let leaving = due(project, backlog, now - GRACE);
    if leaving.is_empty() {
        return false;
    }
    // The edit that this is part of must not fail for want of room in the archive.
    if let Err(error) = store(project, &leaving) {
        tracing::warn!("{error}");
        return false;
    }
    let ids: HashSet<String> = leaving.iter().map(|task| task.id.clone()).collect();
    for task in backlog.tasks.extract_if(.., |task| ids.contains(&task.id)) {
        backlog.archived.take_in(&task);
    }
    true
}

fn due<'a>(project: &ProjectStore, backlog: &'a Backlog, closed_by: Timestamp) -> Vec<&'a Task> {
    let mut closed = Vec::from_iter(backlog.tasks.iter().filter(|task| !task.is_open()));
    if closed.len() <= KEPT + SLACK {
        return Vec::new();
    }
    closed.sort_by_key(|task| task.closed_at);
    let latest = closed.split_off(closed.len() - KEPT);
    let by_id: HashMap<&String, &Task> = closed.iter().map(|task| (&task.id, *task)).collect();
    let open = backlog.tasks.iter().filter(|task| task.is_open());
    let mut needing = Vec::from_iter(open.chain(latest.into_iter().filter(|it| it.is_dropped())));
    let mut needed: HashSet<&String> =
        backlog.integration.links.iter().map(|link| &link.task).collect();
    while let Some(task) = needing.pop() {
        let built_on = task.run.iter().flat_map(|run| run.start.built_on.keys());
        for id in task.after.iter().chain(built_on) {
            if needed.insert(id) {
                needing.extend(by_id.get(id).copied().filter(|it| it.is_dropped()));
            }
        }
    }
    closed.retain(|task| {
        task.closed_at.is_none_or(|at| at <= closed_by)
            && task.lane().is_none()
            && !needed.contains(&task.id)
            && !project.worktree_of(&task.id).exists()
            && !has_question(project, task)
    });
    closed
}

/// A question outlives the landing of its task.
fn has_question(project: &ProjectStore, task: &Task) -> bool {
    let notices = || project.task(&task.id).read::<Notices>().notices;
    task.is_landed() && notices().iter().any(|it| it.is_pending() && it.from != AUTODEV)
}

fn store(project: &ProjectStore, leaving: &[&Task]) -> Result<()> {
    for task in leaving {
        // Its folder keeps a new task from taking its id.
        disk::ensure_private_dir(project.task(&task.id).state_dir())?;
    }
    jsonl::append(&project.backlog().file(FILE), leaving, Durability::Synced)
}
