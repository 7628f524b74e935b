//! Landing the completed tasks on trial, during the night: what is merged, checked or given back
//! to its team next.
//!
//! Tasks are linked as they complete, so that what has passed stays as it is. Those with an open
//! question go last, since "Land all" may leave them.

mod blame;
mod links;
mod misfits;
#[cfg(test)]
mod simulation;

pub use links::{own_checks, passes_as_proved, sound_links};
pub use misfits::News;

use super::Overview;
use crate::model::backlog::{Backlog, Hold, Mode, TaskStatus};
use crate::model::integration::{
    Checked, Fault, Integration, Job, Link, Misfit, Outcome, Subject, passing,
};

/// The most tasks that wait for one run of the checks. The first batches are smaller, so that a
/// short night finds its faults early.
const LARGEST_BATCH: usize = 6;

/// What the result depends on, besides the tasks.
pub struct Ground {
    pub base_tip: String,
    /// Names the settings of the checks.
    pub key: String,
    /// How often one task may be given back.
    pub rounds: Option<u32>,
}

/// Checks cost no money, so they go on at the ceiling.
fn is_wanted(backlog: &Backlog) -> bool {
    backlog.mode == Mode::Going && backlog.at.is_none() || backlog.hold == Some(Hold::Ceiling)
}

pub fn has_work(backlog: &Backlog) -> bool {
    backlog.integration.job.is_some() && is_wanted(backlog)
}

/// Sets the open job. `ground` is `None` while nothing may be integrated, and `idle` says that no
/// task is at work or about to be.
pub(super) fn schedule(backlog: &mut Backlog, ground: Option<&Ground>, idle: bool) -> Vec<News> {
    let mut news = Vec::new();
    let (Some(ground), true) = (ground, is_wanted(backlog)) else {
        backlog.integration.job = None;
        return news;
    };
    move_base(&mut backlog.integration, &ground.base_tip);
    set_key(&mut backlog.integration, &ground.key);
    let kept = links::kept(backlog);
    truncate(&mut backlog.integration, kept);
    misfits::review(backlog);
    if backlog.integration.job.is_none() {
        backlog.integration.job = next(backlog, ground, idle, &mut news);
    }
    news
}

/// Keeps the links that still lie ahead of a base that now ends at `base_tip`.
pub fn move_base(integration: &mut Integration, base_tip: &str) {
    if integration.base_tip == base_tip {
        return;
    }
    let mut links = std::mem::take(&mut integration.links);
    let landed = links.iter().rposition(|link| link.merge == base_tip);
    links.drain(..landed.map_or(links.len(), |last| last + 1));
    let (base_tip, key) = (base_tip.to_owned(), std::mem::take(&mut integration.key));
    *integration = Integration { base_tip, key, links, ..Integration::default() };
}

fn set_key(integration: &mut Integration, key: &str) {
    if integration.key != key {
        let base_tip = std::mem::take(&mut integration.base_tip);
        *integration = Integration { base_tip, key: key.to_owned(), ..Integration::default() };
    }
}

fn truncate(integration: &mut Integration, count: usize) {
    if count < integration.links.len() {
        integration.links.truncate(count);
        (integration.job, integration.search) = (None, None);
    }
}

/// Has what could not be done tried once more.
pub fn try_again(integration: &mut Integration) {
    integration.problem = None;
    integration.misfits.retain(|misfit| misfit.fault != Fault::Skipped);
}

fn next(backlog: &mut Backlog, ground: &Ground, idle: bool, news: &mut Vec<News>) -> Option<Job> {
    if !is_appraised(backlog) {
        return backlog.integration.problem.is_none().then_some(Job::Appraise);
    }
    let links::Next { settled, asking, ends_in_questions } = links::next(backlog);
    if settled.is_some() {
        return settled;
    }
    if let Some(job) = misfits::hand_back(backlog, ground.rounds, news) {
        return Some(job);
    }
    if ends_in_questions && asking.is_some() {
        return asking;
    }
    if backlog.integration.problem.is_none() {
        match blame::next(backlog) {
            blame::Step::Check(job) => return Some(*job),
            blame::Step::Blame(place, misfit) => {
                truncate(&mut backlog.integration, place);
                backlog.integration.misfits.push(misfit);
                misfits::review(backlog);
                let job = misfits::hand_back(backlog, ground.rounds, news);
                return job.or_else(|| next(backlog, ground, idle, news));
            }
            blame::Step::Nothing => {}
        }
        if let Some(job) = check_batch(backlog, idle) {
            return Some(job);
        }
    }
    if !idle {
        return None;
    }
    if !ends_in_questions && let Some(job) = links::reorder(backlog) {
        return Some(job);
    }
    asking
}

/// Whether what is known of each completed task is true of its run and of the base as they are.
fn is_appraised(backlog: &Backlog) -> bool {
    let overview = Overview::of(backlog);
    let completed = overview.all().filter(|(_, status)| *status == TaskStatus::Completed);
    let mut runs = completed.filter_map(|(task, _)| links::run_of(backlog, task));
    runs.all(|run| {
        run.work.as_ref().is_some_and(|work| {
            work.changed_at == run.changed_at && work.base_tip == backlog.integration.base_tip
        })
    })
}

fn check_batch(backlog: &Backlog, idle: bool) -> Option<Job> {
    let Integration { links, base_passes, .. } = &backlog.integration;
    let passed = passing(links).len();
    let is_full = links.len() - passed >= passed.clamp(1, LARGEST_BATCH);
    // On a base that fails, only the whole can show that some task mends it.
    let is_due = idle || is_full && (passed > 0 || *base_passes != Some(false));
    (is_due && links.last()?.result.is_none()).then(|| check_links(backlog, links.len()))
}

fn check_links(backlog: &Backlog, count: usize) -> Job {
    check(backlog, Subject::Links(count), count, None)
}

/// The checks on the first `count` links, with the task of `with` merged in.
fn check(backlog: &Backlog, subject: Subject, count: usize, with: Option<&Link>) -> Job {
    let integration = &backlog.integration;
    Job::Check {
        subject,
        commit: integration.commit_after(count).to_owned(),
        with: with.map(|link| Link { result: None, ..link.clone() }),
        checks: own_checks(backlog, integration.links[..count].iter().chain(with)),
        key: integration.key.clone(),
    }
}

/// Takes in how `job` ended, unless another has taken its place.
pub fn take_in(backlog: &mut Backlog, job: &Job, outcome: Outcome) {
    if backlog.integration.job.take_if(|open| open == job).is_none() {
        return;
    }
    let misfit = |task: &str, commit: &str, fault, partners| Misfit {
        task: task.to_owned(),
        commit: commit.to_owned(),
        fault,
        partners,
        sent: false,
    };
    let integration = &mut backlog.integration;
    match (job, outcome) {
        (Job::Merge { .. }, Outcome::Merged { link, as_proved }) => add(backlog, link, as_proved),
        (Job::Merge { task, commit, .. }, Outcome::Conflict { files, touched_by }) => {
            integration.misfits.push(misfit(task, commit, Fault::Conflict { files }, touched_by));
        }
        (Job::Merge { task, commit, .. }, _) => {
            integration.misfits.push(misfit(task, commit, Fault::Skipped, Vec::new()));
        }
        (Job::Check { subject, .. }, Outcome::Checked(result)) => {
            blame::checked(integration, *subject, result);
        }
        (Job::Reorder { .. }, outcome) => {
            if let Outcome::Reordered(mut links) = outcome
                && let (Some(new), Some(old)) = (links.last_mut(), integration.links.last())
                && new.tree == old.tree
            {
                new.result.clone_from(&old.result);
                integration.links = links;
            }
            integration.ordered = true;
        }
        (Job::HandBack { task, .. }, Outcome::Error(cause)) => {
            if let Some(misfit) = integration.misfits.iter_mut().find(|it| it.task == *task) {
                misfit.fault = Fault::Stuck { cause };
            }
        }
        (Job::HandBack { task, .. }, _) => integration.misfits.retain(|it| it.task != *task),
        (_, Outcome::Error(cause)) => integration.problem = Some(cause),
        _ => {}
    }
}

fn add(backlog: &mut Backlog, link: Link, as_proved: bool) {
    misfits::look_again_after(backlog, &link.task);
    backlog.integration.links.push(link);
    backlog.integration.ordered = false;
    if as_proved
        && passes_as_proved(backlog, &backlog.integration.links)
        && let Some(link) = backlog.integration.links.last_mut()
    {
        link.result = Some(Checked::Passed { warning: None });
    }
}
