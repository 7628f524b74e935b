//! Landing the run's branch.

use serde::Deserialize;
use ts_rs::TS;

use crate::checkpoint::{deferred, summary};
use crate::git::land::{Landed, Order};
use crate::git::repository::Repository;
use crate::model::assignment::Assignment;
use crate::model::{
    ActionKind, CheckResult, Clearance, Error, ErrorKind, Level, Prospect, Result, Status, Verdict,
    text,
};
use crate::proof::merged::{self, Outcome};
use crate::store::{Store, TreeLock};
use crate::{config, foreground, git, report};

#[derive(Debug, Default, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct LandRequest {
    /// Make one commit of the whole run.
    pub squash: bool,
    /// The subject of that commit. Unless given, it is the first line of a completed run's claim.
    pub subject: Option<String>,
    /// The user agrees to land work that is not verified.
    #[ts(as = "Option<bool>", optional)]
    pub unproved: bool,
    /// That, and without running the checks on the merge.
    #[ts(as = "Option<bool>", optional)]
    pub anyway: bool,
    /// The body of that one commit.
    #[serde(skip)]
    #[ts(skip)]
    pub body: Option<String>,
    /// Files that the checks are known to pass on, by themselves or with what lands next.
    #[serde(skip)]
    #[ts(skip)]
    pub checked_tree: Option<String>,
}

/// Gives the base the run's change, and leaves the base checked out. `show` hears what is being
/// done while the merge is checked. Work that is not verified is an error of the kind
/// `needs_confirmation`; a conflict or a merge that fails the checks is one of the kind `conflict`.
pub fn land(store: &Store, request: LandRequest, show: &dyn Fn(&str)) -> Result<Landed> {
    let _span = tracing::info_span!("landing", of = store.name()).entered();
    let lock = store.lock_trusted_tree()?;
    deferred::catch_up(store, Some(&lock))?;
    let verdict = report::verdict::of(store)?;
    // With nothing to land, there is nothing to agree to either.
    let idle = !verdict.is_verified() && git::land::prospect(store)? == Prospect::Nothing;
    let clearance = verdict.clearance(request.anyway || request.unproved || idle)?;
    report::verdict::require_no_secret(store)?;
    let mut warnings = warnings(store, verdict)?;
    let verify = |repository: &Repository, merge: &str| {
        if request.anyway {
            return Ok(vec!["The base had moved, and the merge was not checked.".to_owned()]);
        }
        if request.checked_tree.is_some()
            && request.checked_tree == Some(repository.tree_of(merge)?)
        {
            return Ok(Vec::new());
        }
        check_merge(store, &lock, repository, merge, &clearance, show)
    };
    let (subject, body) = (&subject(store, request.subject.as_deref()), request.body.as_deref());
    let order =
        Order { clearance: &clearance, subject, squash: request.squash, body, verify: &verify };
    let landed = git::land::land(store, &lock, &order)?;
    warnings.extend(landed.warnings);
    Ok(Landed { warnings, ..landed })
}

/// What the user should know of work that lands.
pub(super) fn warnings(store: &Store, verdict: Verdict) -> Result<Vec<String>> {
    let unproved = "This work is not verified. The report says how far it got.";
    let mut warnings = Vec::from_iter((!verdict.is_verified()).then(|| unproved.to_owned()));
    warnings.extend(verdict.doubts);
    warnings.extend(report::open_questions(store)?);
    warnings.extend(summary::shortfall(store));
    Ok(warnings)
}

/// What is worth saying of checks that passed on a merge, or else the one that failed.
pub fn warning_of(outcome: Outcome) -> Result<Option<String>, Box<CheckResult>> {
    match outcome {
        Outcome::Passed => Ok(None),
        Outcome::Flaky(first) => Ok(Some(first.flaky().into())),
        Outcome::PassedWith(first, files) => Ok(Some(format!(
            "On the merge, {} It passed on a second try, with your ignored files: {files}.",
            first.headline()
        ))),
        Outcome::Failed(failed) | Outcome::CannotRun(failed) => Err(failed.into()),
    }
}

fn subject(store: &Store, given: Option<&str>) -> String {
    if let Some(given) = given.filter(|line| !line.trim().is_empty()) {
        return given.to_owned();
    }
    if store.is_led_by_backlog() {
        return store.read::<Assignment>().title;
    }
    let state = store.run();
    match state.evidence.and_then(|evidence| evidence.claim) {
        // A claim that was refused does not say what the commit holds.
        Some(claim) if state.status == Status::Completed => text::headline(&claim.summary, 72),
        _ => "Land the work of an AutoDev run".into(),
    }
}

fn check_merge(
    store: &Store,
    lock: &TreeLock,
    repository: &Repository,
    merge: &str,
    clearance: &Clearance,
    show: &dyn Fn(&str),
) -> Result<Vec<String>> {
    if config::setup(store).settings.checks.is_empty() {
        return Ok(Vec::new());
    }
    let proved = match clearance {
        Clearance::Proved { commit, .. } => Some(commit.as_str()),
        Clearance::Unproved => None,
    };
    let outcome = foreground::as_job(store, lock, show, |runner| {
        merged::check(repository, merge, proved, runner)
    })?;
    let cannot_run = matches!(outcome, Outcome::CannotRun(_));
    match warning_of(outcome) {
        Ok(warning) => Ok(Vec::from_iter(warning)),
        Err(failed) if cannot_run => {
            let message = format!(
                "The base has moved, and the merge could not be checked in a fresh checkout. Nothing was changed. {}",
                failed.report()
            );
            let hint = "Fix that, or say what a fresh checkout needs in the `setup` or `copy` setting, then land again.";
            Err(Error::system(message, hint).action(ActionKind::OpenSettings))
        }
        Err(failed) => {
            let message = format!(
                "The base has moved, and the checks fail on the merged files. Nothing was changed. {}",
                failed.report()
            );
            store.note(Level::Warn, "git.merge_failed", &message);
            let hint = "Run `autodev sync` to give that to the team, or land with `--anyway`.";
            Err(Error::new(ErrorKind::Conflict, message, hint).action(ActionKind::SyncOrLandAnyway))
        }
    }
}
