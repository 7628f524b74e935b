//! Landing the run's branch.

use serde::Deserialize;
use ts_rs::TS;

use super::checkpoints;
use crate::api::run::check;
use crate::api::{Project, backlog};
use crate::checkpoint::{deferred, summary};
use crate::git;
pub use crate::git::land::Landed;
use crate::git::repository::Repository;
use crate::model::{
    ActionKind, Error, ErrorKind, Level, Result, Status, StepName, StepResult, text,
};
use crate::proof::merged::{self, Outcome};
use crate::report::{self, Report};
use crate::store::TreeLock;

#[derive(Debug, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct LandRequest {
    /// Make one commit of the whole run.
    #[serde(default)]
    pub squash: bool,
    /// The subject of that commit. Unless given, it is the first line of a completed run's claim.
    pub subject: Option<String>,
}

#[derive(Debug, Default, Deserialize, TS)]
#[non_exhaustive]
pub struct LandOptions {
    #[serde(flatten)]
    pub request: LandRequest,
    /// Land without running the checks on the merge.
    #[serde(default)]
    #[ts(as = "Option<bool>", optional)]
    pub anyway: bool,
}

impl LandRequest {
    pub fn anyway(self, anyway: bool) -> LandOptions {
        LandOptions { request: self, anyway }
    }
}

/// Merges the run's branch into its base, and leaves the base checked out.
/// A conflict, or a merge that fails the checks, is an error of the kind `conflict`, and changes nothing.
pub fn land(project: &Project, request: LandRequest) -> Result<Landed> {
    land_with(project, request.anyway(false), &|_| {})
}

/// [`land`], with more options. `show` hears what is being done while the merge is checked.
pub fn land_with(
    project: &Project,
    LandOptions { request, anyway }: LandOptions,
    show: &dyn Fn(&str),
) -> Result<Landed> {
    backlog::before_landing(&project.store)?;
    let lock = checkpoints::lock_tree(project)?;
    deferred::catch_up(&project.store, Some(&lock))?;
    let report = report::without_changes(&project.store);
    let shortfall = summary::shortfall(&project.store);
    let subject = request.squash.then(|| {
        // A claim that was refused does not say what the commit holds.
        let claim = report.evidence.as_ref().and_then(|evidence| evidence.claim.as_ref());
        let claim = claim.filter(|_| report.status == Status::Completed);
        let lines = [request.subject, claim.map(|claim| text::headline(&claim.summary, 72))];
        let given = lines.into_iter().flatten().find(|line| !line.trim().is_empty());
        given.unwrap_or_else(|| "Land the work of an AutoDev run".into())
    });
    let verify = |repository: &Repository, merge: &str| match anyway {
        true => Ok(vec!["The base had moved, and the merge was not checked.".to_owned()]),
        false => check_merge(project, &lock, repository, merge, &report, show),
    };
    let mut landed = git::land::land(&project.store, &lock, subject.as_deref(), &verify)?;
    let unproved = "This work is not verified. The report says how far it got.";
    let unproved = (!report.verified).then(|| unproved.to_owned());
    drop(lock);
    Ok(Landed {
        warnings: unproved
            .into_iter()
            .chain(report.doubts)
            .chain(shortfall)
            .chain(landed.warnings.drain(..))
            .chain(backlog::after_landing(&project.store))
            .collect(),
        ..landed
    })
}

fn check_merge(
    project: &Project,
    lock: &TreeLock,
    repository: &Repository,
    merge: &str,
    report: &Report,
    show: &dyn Fn(&str),
) -> Result<Vec<String>> {
    let checked = report
        .proof
        .iter()
        .any(|it| (it.name, it.result) == (StepName::Checks, StepResult::Passed));
    let proved = report.proved_commit.as_deref().filter(|_| checked);
    let outcome =
        check::as_job(project, lock, show, |runner| match runner.settings.checks.is_empty() {
            true => Ok(Outcome::Passed),
            false => merged::check(repository, merge, proved, runner),
        })?;
    match outcome {
        Outcome::Passed => Ok(Vec::new()),
        Outcome::Flaky(first) => Ok(vec![first.flaky()]),
        Outcome::CannotRun(failed) => Ok(vec![format!(
            "The base had moved, and the merge was not checked, since the checks cannot run in a fresh checkout: {} Say what one needs in the `setup` or `copy` setting.",
            failed.headline()
        )]),
        Outcome::Failed(failed) => {
            let message = format!(
                "The base has moved, and the checks fail on the merged files. Nothing was changed. {}",
                failed.report()
            );
            project.store.note(Level::Warn, "git.merge_failed", &message);
            let hint = "Run `autodev sync` to give that to the team, or land with `--anyway`.";
            Err(Error::new(ErrorKind::Conflict, message, hint).action(ActionKind::SyncOrLandAnyway))
        }
    }
}
