//! Where each task stands, which follows from its run and from the tasks before it.

use std::collections::{HashMap, HashSet};

use serde::Serialize;
use ts_rs::TS;

use crate::model::BadgeLevel;
use crate::model::backlog::{Appraisal, Archived, Backlog, InBase, Task, TaskState, TaskStatus};
use crate::model::integration::{Link, passing};

/// How many tasks have each status.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "TaskCounts")]
pub struct Counts {
    pub queued: usize,
    pub running: usize,
    pub needs_you: usize,
    pub blocked: usize,
    pub completed: usize,
    pub landed: usize,
    pub dropped: usize,
}

impl Counts {
    /// Those that are neither done nor dropped.
    pub fn unfinished(&self) -> usize {
        self.queued + self.running + self.needs_you + self.blocked
    }
}

pub struct Overview<'a> {
    tasks: &'a [Task],
    archived: &'a Archived,
    links: &'a [Link],
    /// Only of the tasks that another comes after.
    places: HashMap<&'a str, usize>,
    statuses: Vec<TaskStatus>,
    /// The user's order, but with each task behind those that it comes after.
    order: Vec<usize>,
}

impl<'a> Overview<'a> {
    pub fn of(backlog: &'a Backlog) -> Self {
        let tasks = &backlog.tasks[..];
        let built_on =
            tasks.iter().flat_map(|task| &task.run).flat_map(|it| it.start.built_on.keys());
        let named = tasks.iter().flat_map(|task| &task.after).chain(built_on);
        let mut places: HashMap<&str, usize> = named.map(|id| (&**id, usize::MAX)).collect();
        for (place, task) in tasks.iter().enumerate() {
            places.get_mut(&*task.id).into_iter().for_each(|known| *known = place);
        }
        places.retain(|_, place| *place != usize::MAX);
        let statuses = tasks.iter().map(own_status).collect();
        let mut overview = Self {
            tasks,
            archived: &backlog.archived,
            links: &backlog.integration.links,
            places,
            statuses,
            order: Vec::with_capacity(tasks.len()),
        };
        let mut visited = vec![false; tasks.len()];
        (0..tasks.len()).for_each(|place| overview.visit(place, &mut visited));
        overview
    }

    fn visit(&mut self, place: usize, visited: &mut [bool]) {
        if std::mem::replace(&mut visited[place], true) {
            return;
        }
        let task = &self.tasks[place];
        let after = if task.is_open() { &task.after[..] } else { &[] };
        for id in after {
            if let Some(&earlier) = self.places.get(&**id) {
                self.visit(earlier, visited);
            }
        }
        if self.statuses[place] == TaskStatus::Queued && self.blocker(task).is_some() {
            self.statuses[place] = TaskStatus::Blocked;
        }
        self.order.push(place);
    }

    /// In the user's order.
    pub fn all(&self) -> impl Iterator<Item = (&'a Task, TaskStatus)> {
        self.tasks.iter().zip(self.statuses.iter().copied())
    }

    /// In the order in which they run and land.
    pub fn ordered(&self) -> impl Iterator<Item = (&'a Task, TaskStatus)> {
        self.order.iter().map(|place| (&self.tasks[*place], self.statuses[*place]))
    }

    pub fn status(&self, id: &str) -> Option<TaskStatus> {
        self.all().find(|(task, _)| task.id == id).map(|(_, status)| status)
    }

    /// The tasks that `task` comes after.
    pub fn before(&self, task: &'a Task) -> impl Iterator<Item = (&'a Task, TaskStatus)> {
        let places = task.after.iter().filter_map(|id| self.places.get(&**id));
        places.map(|place| (&self.tasks[*place], self.statuses[*place]))
    }

    /// Those, and the ones that each of them comes after, the earliest first.
    pub fn all_before(&self, task: &'a Task) -> Vec<(&'a Task, TaskStatus)> {
        let (mut found, mut unread) = (HashSet::new(), vec![task]);
        while let Some(later) = unread.pop() {
            for (earlier, status) in self.before(later) {
                if found.insert(&earlier.id) && status != TaskStatus::Dropped {
                    unread.push(earlier);
                }
            }
        }
        let mut all: Vec<_> = self.ordered().filter(|(it, _)| found.contains(&it.id)).collect();
        // One that was dropped further down is a matter for the task just above it.
        all.retain(|(it, status)| *status != TaskStatus::Dropped || task.after.contains(&it.id));
        all
    }

    /// The unlanded tasks whose work `task` holds, though it no longer comes after them.
    pub fn no_longer_after(&self, task: &'a Task) -> impl Iterator<Item = &'a Task> {
        let built_on = task.run.iter().flat_map(|run| run.start.built_on.keys());
        let strays = built_on.filter(|id| !task.after.contains(id));
        let strays = strays.filter_map(|id| Some(&self.tasks[*self.places.get(id.as_str())?]));
        strays.filter(|stray| !stray.is_landed())
    }

    /// The tasks that must complete before `task` can begin.
    pub fn awaited(&self, task: &'a Task) -> impl Iterator<Item = (&'a Task, TaskStatus)> {
        self.before(task).filter(|(_, status)| task.run.is_none() && !status.is_done())
    }

    /// One of those that will not complete by itself.
    pub fn blocker(&self, task: &'a Task) -> Option<(&'a Task, TaskStatus)> {
        self.awaited(task)
            .find(|(_, status)| !matches!(status, TaskStatus::Queued | TaskStatus::Running))
    }

    /// The tasks that `task` was built on, and that have been worked on since. That is no matter
    /// once it has passed the checks together with their new work.
    pub fn reopened(&self, task: &'a Task) -> impl Iterator<Item = &'a Task> {
        let is_linked = passing(self.links).iter().any(|link| link.task == task.id);
        let run = if task.is_open() { task.run.as_ref() } else { None };
        self.before(task).filter_map(move |(earlier, status)| {
            let built_on = run?.start.built_on.get(&earlier.id)?;
            let proved = earlier.work().map(|it| it.commit());
            let moved = !is_linked && proved.is_some_and(|proved| proved != built_on);
            (status != TaskStatus::Dropped && (!status.is_done() || moved)).then_some(earlier)
        })
    }

    /// A task that has to land before `task` may.
    pub fn lands_first(&self, task: &'a Task) -> Option<(&'a Task, TaskStatus)> {
        self.before(task).find(|(_, status)| *status != TaskStatus::Landed)
    }

    /// Whether `task` can land unread: it has the green badge, as has all that lands before it.
    pub fn is_proved(&self, task: &'a Task) -> bool {
        is_green(task) && self.to_read_first(task).is_none()
    }

    /// An open task that `task` comes after, and that lacks the green badge.
    pub fn to_read_first(&self, task: &'a Task) -> Option<&'a Task> {
        self.lands_first(task)?;
        let earlier = self.all_before(task).into_iter().map(|(earlier, _)| earlier);
        earlier.filter(|it| it.is_open()).find(|it| !is_green(it))
    }

    pub fn counts(&self) -> Counts {
        let Archived { landed, dropped, .. } = *self.archived;
        let mut counts = Counts { landed, dropped, ..Counts::default() };
        for (_, status) in self.all().filter(|(task, _)| !task.planner) {
            *match status {
                TaskStatus::Queued => &mut counts.queued,
                TaskStatus::Running => &mut counts.running,
                TaskStatus::NeedsYou => &mut counts.needs_you,
                TaskStatus::Blocked => &mut counts.blocked,
                TaskStatus::Completed => &mut counts.completed,
                TaskStatus::Landed => &mut counts.landed,
                TaskStatus::Dropped => &mut counts.dropped,
            } += 1;
        }
        counts
    }
}

/// One that the user has undone is not taken on trust again.
fn is_green(task: &Task) -> bool {
    let is_green =
        |it: &Appraisal| it.badge == Some(BadgeLevel::Proved) && it.in_base != InBase::Undone;
    matches!(task.state, TaskState::Completed { .. }) && task.work().is_some_and(is_green)
}

fn own_status(task: &Task) -> TaskStatus {
    match task.state {
        TaskState::Queued { .. } => TaskStatus::Queued,
        TaskState::Running { .. } => TaskStatus::Running,
        TaskState::NeedsYou { .. } => TaskStatus::NeedsYou,
        TaskState::Completed { .. } => TaskStatus::Completed,
        TaskState::Landed => TaskStatus::Landed,
        TaskState::Dropped { .. } => TaskStatus::Dropped,
    }
}
