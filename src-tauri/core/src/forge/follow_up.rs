//! Reopening a task, unasked, for what has happened to its pull request.

use super::ForgeLock;
use super::feedback::Feedback;
use super::push::Branches;
use super::remote::Remotes;
use crate::backlog::foundation::{self, Stack};
use crate::backlog::{appraisal, file};
use crate::config;
use crate::git::repository::Repository;
use crate::git::sync::Foundation;
use crate::landing::progress;
use crate::landing::sync::{self, Cause};
use crate::model::backlog::{Backlog, Task, TaskState};
use crate::model::forge::{FOLLOW_UPS, ForgeRecord};
use crate::model::{Level, PullRequests, Result, Settings, Spend};
use crate::rules::backlog::{self as rules, Overview, edits};
use crate::rules::run::spent_ceiling;
use crate::store::{ProjectStore, TaskStore};

/// The complete tasks whose pull request is open or on its way, and may still be followed up.
pub fn followed<'a>(
    project: &ProjectStore,
    backlog: &'a Backlog,
    settings: &Settings,
) -> Vec<&'a Task> {
    let is_wanted = backlog.follows
        && backlog.hold.is_none()
        && settings.forge.follow_up
        && config::machine_settings(project.machine()).0.pull_requests == PullRequests::Verified
        && project.is_trusted()
        && rules::reached(backlog, &settings.backlog).is_none();
    if !is_wanted {
        return Vec::new();
    }
    let is_followed = |task: &&Task| {
        let record = project.task(&task.id).read::<ForgeRecord>();
        (record.job.is_some() || record.open().is_some()) && record.follow_ups < FOLLOW_UPS
    };
    let complete =
        backlog.tasks.iter().filter(|it| matches!(it.state, TaskState::Completed { .. }));
    complete.filter(is_followed).collect()
}

/// Asks the forge about each of those once.
pub fn look(project: &ProjectStore, settings: &Settings) -> Result<()> {
    let backlog = appraisal::current(project)?;
    for task in followed(project, &backlog, settings) {
        match follow_up(&project.task(&task.id), &backlog, task, settings) {
            // The others would fail alike, and use up a rate limit.
            Err(error) if error.kind == crate::model::ErrorKind::Busy => return Err(error),
            Err(error) => tracing::warn!("{}: {error}", task.id),
            Ok(()) => {}
        }
    }
    Ok(())
}

fn follow_up(run: &TaskStore, backlog: &Backlog, task: &Task, settings: &Settings) -> Result<()> {
    let project = &run.project();
    let is_spent = spent_ceiling(&run.run().totals, &Spend::default(), &settings.limits).is_some();
    if is_spent || run.try_read::<ForgeRecord>()?.job.is_some() {
        return Ok(());
    }
    let lock = ForgeLock::take(run)?;
    let Some(feedback) = Feedback::read_unasked(&lock)? else { return Ok(()) };
    let conflict = conflicting_base(run, backlog, task)?;
    // The forge may have taken a while.
    let now = file::read(project)?;
    let stands = followed(project, &now, settings).iter().any(|it| it.id == task.id);
    if !stands || progress::is_under_way(project) || conflict.is_none() && !feedback.is_pressing {
        return Ok(());
    }
    run.lock()?.update(|record: &mut ForgeRecord| {
        record.follow_ups += 1;
        record.followed_base = conflict.clone().or(record.followed_base.take());
    })?;
    let cause = if conflict.is_some() { "conflicts with its base" } else { "has feedback" };
    if let (Some(tip), Some(seen)) = (conflict, &task.run) {
        let stack =
            Stack { foundation: Foundation::at(tip), built_on: seen.start.built_on.clone() };
        let text = "The pull request conflicts with its base on the remote, which was merged into the run's branch.";
        sync::sync(run, Some(stack), Some(Cause { text, needs_turn: true }))?;
    }
    feedback.give(&lock, || {
        file::edit(project, |it| if it.follows { edits::start_one(it, &task.id) } else { Ok(()) })
    })?;
    let message = format!("{} goes back to its team, since its pull request {cause}.", task.name());
    project.note(Level::Info, "pr.followed_up", message);
    Ok(())
}

/// The end of the base on the remote, if the task's work conflicts with that. A task that stands on
/// an unlanded one waits for that.
fn conflicting_base(run: &TaskStore, backlog: &Backlog, task: &Task) -> Result<Option<String>> {
    let (Some(seen), Some(work)) = (&task.run, task.work()) else { return Ok(None) };
    if Overview::of(backlog).lands_first(task).is_some() {
        return Ok(None);
    }
    let repository = Repository::open(run)?;
    let (upstream, _) = Branches::list(&Remotes::of(&repository, Some(&seen.start.base))?)?;
    let base = upstream.name_of(&repository, &seen.start.base)?;
    let Some(tip) = upstream.tip(&repository, &base)? else { return Ok(None) };
    if repository.is_ancestor(&tip, &work.tip)? {
        return Ok(None);
    }
    let change = foundation::change_of(&run.project(), &repository, task, &work.tip)?;
    let conflicts = !change.onto(&repository, &tip)?.conflicts.is_empty();
    Ok(conflicts.then_some(tip))
}
