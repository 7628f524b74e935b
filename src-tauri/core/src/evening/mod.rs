//! The trial before a backlog's first turn: a fresh checkout of the base, with `setup` and the
//! checks, confined as a task's will be. No model has a part in it.
//!
//! `diagnosis` finds what such a checkout lacks, and `advice` words that, with its fixes.

mod advice;
mod diagnosis;
pub mod record;

use std::cell::RefCell;
use std::time::Duration;

use crate::backlog::lanes;
use crate::checkout::retry::{self, Retries};
use crate::checkout::scratch::{self, Scratch, TrialResult};
use crate::checks::Runner;
use crate::git::path::Paths;
use crate::git::repository::Repository;
use crate::model::{CheckResult, Error, Level, Need, Result, Settings, TrialReport};
use crate::store::{ProjectStore, Store, TreeLock};
use crate::sys::clock;
use crate::sys::keeper::Keeper;
use record::Record;

/// The longest that somebody at the desk is kept waiting between tries of `setup`.
const DESK_PATIENCE: Duration = Duration::from_secs(20);

/// Who asks, which decides how much is tried and for how long.
#[derive(Clone, Copy, PartialEq)]
pub enum Occasion {
    /// The backlog is started. A result that still holds is taken as it is.
    Start,
    /// The user waits for the answer.
    Rehearsal,
    /// A task's `setup` has failed. One try of `setup` alone tells whether every task's would.
    TaskFailed,
}

pub struct Request<'a> {
    pub project: &'a ProjectStore,
    pub settings: &'a Settings,
    /// The branch that tasks start from.
    pub base: &'a str,
    pub occasion: Occasion,
    pub keeper: &'a Keeper,
    pub show: &'a dyn Fn(&str),
}

struct Trial<'a> {
    project: &'a ProjectStore,
    repository: Repository,
    commit: String,
    occasion: Occasion,
    runner: Runner<'a>,
    /// What the sandbox kept from the last checkout.
    needs: RefCell<Vec<Need>>,
}

/// Whether a fresh checkout has anything to run.
pub fn is_needed(settings: &Settings) -> bool {
    !settings.setup.is_empty() || settings.proof.baseline && !settings.checks.is_empty()
}

/// A project has one trial at a time.
pub fn lock(project: &ProjectStore, limit: Duration) -> Result<TreeLock> {
    project.backlog().lock_tree(limit)
}

/// Gives `None` if the keeper was cut. Whatever keeps the trial from running would keep the tasks
/// from it too, so that is a report like any other.
pub fn run(request: Request, _lock: &TreeLock) -> Option<TrialReport> {
    let home = request.project.backlog();
    let attempt = attempt(&request, home);
    scratch::clear(home);
    if request.keeper.is_cut() {
        // The next trial must not seem to begin with this one's failures.
        if record::read(request.project).retrying {
            let _ = record::write(request.project, &Record::default());
        }
        return None;
    }
    let record = attempt.unwrap_or_else(|error| Record::of(advice::cannot_run(&error)));
    let report = record.report.clone()?;
    if request.occasion == Occasion::TaskFailed && !report.is_broken() {
        return Some(report);
    }
    // The result stands without its record: tasks then run a baseline of their own.
    if let Err(error) = record::write(request.project, &record) {
        tracing::warn!("{error}");
    }
    let level = if report.is_broken() { Level::Warn } else { Level::Info };
    request.project.note(level, "backlog.tried", &report.message);
    Some(report)
}

fn attempt(request: &Request, home: &Store) -> Result<Record> {
    let Request { project, settings, base, occasion, keeper, show } = *request;
    let repository = Repository::open(project)?;
    let commit = repository.tip(base)?.ok_or_else(|| {
        Error::not_found(
            format!("The branch that tasks start from, {base}, is gone."),
            "Switch to the branch that you want, then start the tasks again.",
        )
    })?;
    let (last, key) = (record::read(project), record::key(project, settings, &commit));
    if occasion == Occasion::Start && last.settles(&key) {
        return Ok(last);
    }
    if occasion != Occasion::TaskFailed {
        record::write(project, &Record::default())?;
    }
    if settings.sandbox.is_on()
        && let Err(fault) = crate::sandbox::probe(&settings.sandbox, Some(project.root()))
    {
        return Ok(Record::of(advice::no_sandbox(&fault)));
    }
    let mut settings = settings.clone();
    if occasion == Occasion::TaskFailed || !settings.proof.baseline {
        settings.checks.clear();
    }
    let lane = &lanes::spare_environment(project, "evening-trial");
    let job = &uuid::Uuid::new_v4().simple().to_string();
    let runner = Runner { store: home, settings: &settings, keeper, job, lane, show };
    let trial = Trial { project, repository, commit, occasion, runner, needs: RefCell::default() };
    let first = trial.first_checkout(last.setup_worked(&settings))?;
    let needs = trial.needs.take();
    let (report, checks) = match first {
        TrialResult::SetupFailed(failed) if needs.is_empty() => trial.explain_setup(&failed)?,
        TrialResult::Ran(checks) if needs.is_empty() => trial.explain_checks(checks)?,
        TrialResult::SetupFailed(failed) => (advice::refused(&settings, needs, &[failed]), vec![]),
        TrialResult::Ran(checks) => (advice::refused(&settings, needs, &checks), checks),
    };
    let setup = if report.is_broken() { Vec::new() } else { settings.setup.clone() };
    Ok(Record { key, checks, working_setup: setup, ..Record::of(report) })
}

impl Trial<'_> {
    /// The base as a task gets it. A `setup` that fails is tried again: for as long as a turn would
    /// be if that is likely to pass, and otherwise only while somebody can be asked to wait.
    fn first_checkout(&self, worked_before: bool) -> Result<TrialResult<Vec<CheckResult>>> {
        let mut retries = Retries::new(self.runner);
        loop {
            let failed = match self.fresh(&Paths::new(), &self.runner.settings.checks)? {
                TrialResult::SetupFailed(failed) => failed,
                ran => return Ok(ran),
            };
            let is_in_vain =
                self.occasion == Occasion::TaskFailed || !self.needs.borrow().is_empty();
            let allowed = retries.allow(&failed) && !is_in_vain;
            let is_long = retries.waited > DESK_PATIENCE;
            let may_pass = worked_before || retry::blames_the_network(&failed);
            if !allowed || is_long && !(may_pass && self.occasion == Occasion::Start) {
                return Ok(TrialResult::SetupFailed(failed));
            }
            let retry_at = is_long.then(|| clock::now() + retries.next_pause());
            let record = Record::of(advice::setup_fails(&failed));
            record::write(self.project, &Record { retrying: true, retry_at, ..record })?;
            retries.wait(&failed, || false);
        }
    }

    /// Runs `setup` and each of `checks` in a fresh checkout that also has the user's `files`.
    fn fresh(&self, files: &Paths, checks: &[String]) -> Result<TrialResult<Vec<CheckResult>>> {
        if self.runner.keeper.is_cut() {
            return Err(Error::refused("The trial was ended early.", "Start it again."));
        }
        (self.runner.show)("Making a fresh checkout");
        let none = Paths::new();
        let scratch = Scratch::new(&self.repository, Some(&self.commit), &none, self.runner)?;
        scratch.checkout.bring(files, &none)?;
        let layer = scratch.checkout.layer.clone();
        let result = scratch.trusted().check_each(checks);
        self.needs.replace(layer.map(|layer| layer.needs()).unwrap_or_default());
        Ok(result)
    }
}
