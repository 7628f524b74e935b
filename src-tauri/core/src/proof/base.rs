//! The checks on the files that the work began from.

use serde::{Deserialize, Serialize};

use super::leftovers::Leftovers;
use super::subject::{Edit, Subject};
use super::trial::Trial;
use crate::checkout::scratch::TrialResult;
use crate::checks::Runner;
use crate::checks::results::beside;
use crate::model::{CheckResult, Result};
use crate::store::fingerprint;
use crate::store::io::document::Document;

/// For a run that has no baseline, or whose base has moved since.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct LastTried {
    key: String,
    checks: Vec<CheckResult>,
}

impl Document for LastTried {
    const NAME: &str = "base-checks.json";
}

/// They run only if no earlier run of them will do. There are none if `setup` fails there.
pub(super) fn checks(subject: &Subject, runner: Runner) -> Result<Vec<CheckResult>> {
    if let Some(baseline) = baseline(subject) {
        return Ok(baseline.to_vec());
    }
    let Subject { store, settings, base, .. } = subject;
    let key = fingerprint(
        format!(
            "{:?}",
            (base, &settings.checks, &settings.setup, &settings.copy, &settings.proof.reports)
        )
        .as_bytes(),
    );
    let last = store.read::<LastTried>();
    if last.key == key && are_kept(&last.checks) {
        return Ok(last.checks);
    }
    let checks = try_afresh(subject, runner)?;
    if !checks.is_empty() && checks.iter().all(|it| it.exit_code.is_some()) {
        store.lock()?.write(&LastTried { key, checks: checks.clone() })?;
    }
    Ok(checks)
}

/// The run's baseline, if it is of these checks and of this base.
pub(super) fn baseline<'a>(subject: &Subject<'a>) -> Option<&'a [CheckResult]> {
    let (run, settings, baseline) = (&subject.run, subject.settings, subject.baseline);
    let is_same_base = !run.commits || !run.began_on_unlanded_work(subject.base.as_deref());
    let is_whole = baseline.iter().map(|it| &it.command).eq(&settings.checks);
    (is_same_base && is_whole && are_kept(baseline)).then_some(baseline)
}

fn are_kept(checks: &[CheckResult]) -> bool {
    let is_kept =
        |check: &CheckResult| check.log.as_ref().is_some_and(|log| beside(log.as_ref()).exists());
    checks.iter().filter(|it| it.tests.is_some()).all(is_kept)
}

pub(super) fn try_afresh(subject: &Subject, runner: Runner) -> Result<Vec<CheckResult>> {
    let leftovers = Leftovers::of(subject)?;
    let undo: Vec<&Edit> = subject.edits.iter().filter(|edit| edit.uncommitted).collect();
    let bare = Trial::bare(subject, &leftovers);
    let trial =
        Trial { commit: subject.base.as_deref(), bring: &leftovers.user, undo: &undo, ..bare };
    let show = |text: &str| (runner.show)(&format!("Before the change: {text}"));
    Ok(match trial.run_each(subject, Runner { show: &show, ..runner }, &[])? {
        TrialResult::Ran(checks) => checks,
        TrialResult::SetupFailed(_) => Vec::new(),
    })
}

/// The tests that failed there. A check in which none passed says nothing of single tests.
pub fn failing(subject: &Subject, runner: Runner) -> Result<Vec<String>> {
    let summaries = checks(subject, runner)?.into_iter().filter_map(|check| check.tests);
    Ok(summaries.filter(|it| it.passed > 0).flat_map(|it| it.failing).collect())
}
