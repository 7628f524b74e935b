//! What the backlog says of itself and of a task.

use super::integration::sound_links;
use super::{Counts, Overview, budget};
use crate::model::backlog::{Backlog, Hold, InBase, Phase, Task, TaskState, TaskStatus};
use crate::model::integration::passing;
use crate::model::text::{counted, first_chars, some_of};
use crate::model::{BacklogSettings, BadgeLevel, Halt};

pub const DISK_LOW: &str = "The disk is nearly full, so no new task begins. Landing or \
                            dropping a task removes its worktree.";

pub fn hold(hold: &Hold, backlog: &Backlog, settings: &BacklogSettings) -> String {
    match hold {
        Hold::Ceiling => budget::reached(backlog, settings).map_or_else(
            || "The tasks had reached their ceiling, and may now go on.".to_owned(),
            |reached| reached.cause,
        ),
        Hold::StopTime => "The backlog reached its stop time.".to_owned(),
        Hold::DiskLow => DISK_LOW.to_owned(),
        Hold::Setup { cause } => cause.clone(),
        Hold::Obstacle { reason } => reason.cause.clone(),
    }
}

/// "4 tasks are ready to land and 1 needs you."
pub fn tally(counts: &Counts) -> String {
    let nothing_open = counts.unfinished() + counts.completed == 0;
    let parts = [
        (counts.completed, "is ready to land", "are ready to land"),
        (counts.needs_you, "needs you", "need you"),
        (counts.running, "is running", "are running"),
        (counts.blocked, "is blocked", "are blocked"),
        (counts.queued, "is queued", "are queued"),
        (if nothing_open { counts.landed } else { 0 }, "has landed", "have landed"),
    ];
    let parts = parts.into_iter().filter(|(count, ..)| *count > 0).enumerate();
    let mut parts: Vec<String> = parts
        .map(|(place, (count, one, many))| {
            let subject = if place == 0 { counted(count, "task") } else { count.to_string() };
            format!("{subject} {}", if count == 1 { one } else { many })
        })
        .collect();
    match parts.pop() {
        None => "There are no open tasks.".to_owned(),
        Some(only) if parts.is_empty() => format!("{only}."),
        Some(last) => format!("{} and {last}.", parts.join(", ")),
    }
}

/// What is known of the completed tasks as a whole, if anything.
pub fn together(backlog: &Backlog) -> Option<String> {
    let (integration, base) = (&backlog.integration, backlog.base.as_ref()?);
    let (links, ready) = (sound_links(backlog), Overview::of(backlog).counts().completed);
    let (passed, commit) = (passing(links).len(), first_chars(&integration.base_tip, 8));
    let mut parts = Vec::new();
    if passed > 0 {
        let (who, how) = match passed {
            1 if ready == 1 => ("It passes".to_owned(), ""),
            1 => ("1 of those that are ready passes".to_owned(), ""),
            _ if passed == ready => ("They pass".to_owned(), " together"),
            _ => (format!("{passed} of those that are ready pass"), " together"),
        };
        parts.push(format!("{who}{how} on {base} at {commit}."));
    } else if !links.is_empty() && integration.base_passes == Some(false) {
        parts.push(format!("The checks fail on {base} itself, at {commit}."));
    }
    if ready > passed
        && let Some(problem) = &integration.problem
    {
        parts.push(format!("The tasks could not be checked together. {problem}"));
    }
    parts.into_iter().reduce(|all, part| format!("{all} {part}"))
}

/// Why `task` has its status, where that is not plain.
pub fn reason<'a>(overview: &Overview<'a>, task: &'a Task, status: TaskStatus) -> Option<String> {
    let run = task.run.as_deref();
    let cause = || Some(run?.reason.as_ref()?.cause.clone());
    let own = match status {
        TaskStatus::NeedsYou => match &task.state {
            TaskState::NeedsYou { failure: Some(failure) } => Some(failure.clone()),
            _ => cause(),
        },
        TaskStatus::Blocked => overview.blocker(task).map(|(earlier, status)| {
            let why = match status {
                TaskStatus::NeedsYou => "needs you",
                TaskStatus::Dropped => "was dropped",
                _ => "is blocked",
            };
            format!("It comes after {}, which {why}.", earlier.name())
        }),
        TaskStatus::Queued | TaskStatus::Running if let Some(cause) = &task.returns.cause => {
            Some(format!("It is back with its team. {cause}"))
        }
        TaskStatus::Queued => match run {
            // A run that has not been at rest has only its goal to read.
            Some(run) if run.answered && run.phase != Phase::Unfinished => {
                Some("Your answer is queued.".to_owned())
            }
            // Trust may have been given again since, and the backlog says whether it was.
            Some(run) if run.phase == Phase::Obstructed && !lacked_trust(run) => cause(),
            Some(_) => Some("It has begun, and goes on where it left off.".to_owned()),
            None => overview.awaited(task).next().map(|_| {
                let names = overview.awaited(task).map(|(earlier, _)| earlier.name());
                format!("It waits for {}.", some_of(names))
            }),
        },
        TaskStatus::Running => match task.lane().and_then(|lane| lane.halt) {
            Some(Halt::Pause) => Some("It pauses when its turn ends.".to_owned()),
            Some(Halt::Stop) => Some("It is stopping.".to_owned()),
            // Only a wait has no kind of stop.
            None if run?.reason.as_ref()?.stop.is_none() => cause(),
            None => None,
        },
        TaskStatus::Completed => why_not_landed(overview, task),
        TaskStatus::Landed | TaskStatus::Dropped => None,
    };
    own.into_iter().chain(reopened(overview, task)).reduce(|own, more| format!("{own} {more}"))
}

fn lacked_trust(run: &crate::model::backlog::RunSnapshot) -> bool {
    run.reason.as_ref().is_some_and(|it| it.stop == Some(crate::model::StopKind::Untrusted))
}

fn why_not_landed<'a>(overview: &Overview<'a>, task: &'a Task) -> Option<String> {
    if let TaskState::Completed { left: Some(left) } = &task.state {
        return Some(left.cause.clone());
    }
    if let Some(stray) = overview.no_longer_after(task).next() {
        let stray = stray.name();
        return Some(format!("It holds the work of {stray}, and has to be rebuilt without that."));
    }
    let work = task.work()?;
    match work.unproved {
        Some(why) => Some(why.sentence().to_owned()),
        None if work.in_base == InBase::Undone => {
            Some("It had landed, and was taken out of the base again.".to_owned())
        }
        None if work.badge == Some(BadgeLevel::Proved) => overview
            .to_read_first(task)
            .map(|first| format!("It lands after {}, which is not proved.", first.name())),
        None => None,
    }
}

/// A sentence for each task that `task` was built on, and that has changed since.
pub fn reopened<'a>(overview: &Overview<'a>, task: &'a Task) -> impl Iterator<Item = String> {
    overview.reopened(task).map(|earlier| {
        format!("It was built on {}, which has been reopened since.", earlier.name())
    })
}
