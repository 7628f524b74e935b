//! Which tasks belong in the result, and in what order.

use std::collections::{HashMap, HashSet};

use crate::model::backlog::{Backlog, InBase, RunSnapshot, Task, TaskState, TaskStatus};
use crate::model::integration::{Job, Link};
use crate::rules::backlog::Overview;

/// The run of a task that lands in the backlog's base.
pub(super) fn run_of<'a>(backlog: &Backlog, task: &'a Task) -> Option<&'a RunSnapshot> {
    let run = task.run.as_deref()?;
    (!task.planner && Some(&run.start.base) == backlog.base.as_ref()).then_some(run)
}

/// The commit with which `task` could land once the tasks `linked` have.
fn landable<'a>(
    backlog: &Backlog,
    overview: &Overview<'a>,
    task: &'a Task,
    linked: &HashSet<&str>,
) -> Option<&'a str> {
    let work = run_of(backlog, task)?.work.as_ref()?;
    let is_there = |(it, status): (&Task, TaskStatus)| {
        status == TaskStatus::Landed || linked.contains(&*it.id)
    };
    let can_land = matches!(task.state, TaskState::Completed { .. })
        && work.unproved.is_none()
        && work.in_base != InBase::Undone
        && overview.before(task).all(is_there)
        && overview.no_longer_after(task).next().is_none();
    can_land.then(|| work.commit())
}

fn by_id(backlog: &Backlog) -> HashMap<&str, &Task> {
    backlog.tasks.iter().map(|task| (&*task.id, task)).collect()
}

/// The links up to the first whose task has changed since it was linked.
pub fn sound_links(backlog: &Backlog) -> &[Link] {
    let links = &backlog.integration.links[..];
    if links.is_empty() {
        return links;
    }
    let (overview, tasks, mut linked) = (Overview::of(backlog), by_id(backlog), HashSet::new());
    for (place, link) in links.iter().enumerate() {
        let task = tasks.get(&*link.task);
        if task.and_then(|task| landable(backlog, &overview, task, &linked)) != Some(&link.commit) {
            return &links[..place];
        }
        linked.insert(&link.task);
    }
    links
}

/// The open tasks that have a question for the user, or come after one that has.
fn asking<'a>(overview: &Overview<'a>) -> HashSet<&'a str> {
    let mut asking = HashSet::new();
    for (task, _) in overview.ordered().filter(|(task, _)| task.is_open()) {
        let asks = task.run.as_ref().is_some_and(|run| run.has_question);
        if asks || task.after.iter().any(|id| asking.contains(&**id)) {
            asking.insert(&*task.id);
        }
    }
    asking
}

/// The merges that could come next.
pub(super) struct Next {
    /// Of a task that asks the user nothing.
    pub settled: Option<Job>,
    pub asking: Option<Job>,
    /// The last link is of a task that does.
    pub ends_in_questions: bool,
}

pub(super) fn next(backlog: &Backlog) -> Next {
    next_after(backlog, &backlog.integration.links)
}

fn next_after(backlog: &Backlog, links: &[Link]) -> Next {
    let (overview, integration) = (Overview::of(backlog), &backlog.integration);
    let (asking, linked) = (asking(&overview), links.iter().map(|link| &*link.task).collect());
    let linked: HashSet<&str> = linked;
    let ends_in_questions = links.last().is_some_and(|link| asking.contains(&*link.task));
    let mut next = Next { settled: None, asking: None, ends_in_questions };
    for (task, _) in overview.ordered().filter(|(task, _)| !linked.contains(&*task.id)) {
        let Some(commit) = landable(backlog, &overview, task, &linked) else { continue };
        if integration.misfits.iter().any(|misfit| misfit.task == task.id) {
            continue;
        }
        let slot = if asking.contains(&*task.id) { &mut next.asking } else { &mut next.settled };
        slot.get_or_insert_with(|| Job::Merge {
            task: task.id.clone(),
            commit: commit.to_owned(),
            onto: integration.commit_after(links.len()).to_owned(),
        });
    }
    next
}

/// How many links stay. Those with a question make room for any that has none.
pub(super) fn kept(backlog: &Backlog) -> usize {
    let (links, asking) = (sound_links(backlog), asking(&Overview::of(backlog)));
    let asks = |link: &Link| asking.contains(&*link.task);
    let Some(first) = links.iter().position(asks) else { return links.len() };
    let is_in_the_way =
        !links[first..].iter().all(asks) || next_after(backlog, links).settled.is_some();
    if is_in_the_way { first } else { links.len() }
}

/// Once all have passed, the history is put in the user's order. The files stay the same.
pub(super) fn reorder(backlog: &Backlog) -> Option<Job> {
    let integration = &backlog.integration;
    if integration.ordered || !integration.links.last()?.passed() {
        return None;
    }
    let link_of = |(task, _): (&Task, _)| integration.links.iter().find(|it| it.task == task.id);
    let links: Vec<Link> = Overview::of(backlog).ordered().filter_map(link_of).cloned().collect();
    (links != integration.links).then(|| Job::Reorder { links, onto: integration.base_tip.clone() })
}

/// The checks that the tasks of `links` add to the project's. A task that the user put after
/// another may well change what that one checks, so only the last of such a row counts.
pub fn own_checks<'a>(backlog: &Backlog, links: impl IntoIterator<Item = &'a Link>) -> Vec<String> {
    let all = by_id(backlog);
    let tasks: Vec<&Task> =
        links.into_iter().filter_map(|it| all.get(&*it.task).copied()).collect();
    let mut built_on = HashSet::new();
    for task in &tasks {
        built_on.extend(task.after.iter().filter(|id| !task.returns.gained.contains(id)));
    }
    let mut checks = Vec::new();
    for task in tasks.iter().filter(|task| !built_on.contains(&task.id)) {
        for check in &task.checks {
            if !checks.contains(check) {
                checks.push(check.clone());
            }
        }
    }
    checks
}

/// Whether the proof of the last link's task ran every check that `links` must pass.
pub fn passes_as_proved(backlog: &Backlog, links: &[Link]) -> bool {
    let Some(task) = links.last().and_then(|link| backlog.task(&link.task)) else { return false };
    own_checks(backlog, links).iter().all(|check| task.checks.contains(check))
}
