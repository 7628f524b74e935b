//! The checks on the tree that a landing would make, when the base has moved since the proof.

use crate::checkout::scratch::{self, Scratch, TrialResult};
use crate::checks::Runner;
use crate::git::path::{Paths, RepoPath};
use crate::git::repository::Repository;
use crate::git::well_known;
use crate::model::backlog::Backlog;
use crate::model::{CheckResult, Result, text};
use crate::store::Store;

pub enum Outcome {
    Passed,
    /// It failed once and then passed.
    Flaky(CheckResult),
    /// It failed once, and passed with these ignored files of the user's. It may be flaky.
    PassedWith(CheckResult, String),
    Failed(CheckResult),
    /// The branch alone passed where it was proved, and fails in a scratch checkout too.
    CannotRun(CheckResult),
}

/// `proved` is the branch's commit, if the checks are known to pass on it.
pub fn check(
    repository: &Repository,
    merged: &str,
    proved: Option<&str>,
    runner: Runner,
) -> Result<Outcome> {
    let outcome = decide(repository, merged, proved, runner);
    scratch::clear(runner.store);
    outcome
}

fn decide(
    repository: &Repository,
    merged: &str,
    proved: Option<&str>,
    runner: Runner,
) -> Result<Outcome> {
    let none = Paths::new();
    let run = |commit: &str, bring: &Paths| {
        let scratch = Scratch::new(repository, Some(commit), &none, runner)?;
        scratch.checkout.bring(bring, &none)?;
        Ok::<_, crate::Error>(scratch.check())
    };
    let first = match run(merged, &none)? {
        TrialResult::Ran(last) if last.passed() => return Ok(Outcome::Passed),
        TrialResult::Ran(failed) | TrialResult::SetupFailed(failed) => failed,
    };
    let mut known =
        if first.failing().is_empty() { Vec::new() } else { known_failures(runner.store) };
    known.retain(|test| first.failing().contains(test));
    if !known.is_empty()
        && let Some(before) = repository.resolve(&format!("{merged}^"))?
    {
        // One that has been mended since is known no longer.
        let scratch = Scratch::new(repository, Some(&before), &none, runner)?;
        if let TrialResult::Ran(checks) = scratch.check_each(std::slice::from_ref(&first.command)) {
            known.retain(|test| checks.iter().any(|it| it.failing().contains(test)));
        }
        if !known.is_empty() {
            let mut settings = runner.settings.clone();
            settings.proof.known_failures.extend(known);
            return decide(repository, merged, proved, Runner { settings: &settings, ..runner });
        }
    }
    // The second try has the user's ignored files too, which the landed work will have.
    let mut ignored = repository.ignored()?;
    ignored.retain(|path: &RepoPath| {
        well_known::classify(path, &repository.root).is_none()
            && !super::leftovers::is_too_large(&repository.root, path)
    });
    let (TrialResult::Ran(second) | TrialResult::SetupFailed(second)) = run(merged, &ignored)?;
    Ok(match proved {
        _ if second.passed() && ignored.is_empty() => Outcome::Flaky(first),
        _ if second.passed() => Outcome::PassedWith(first, text::named(&ignored)),
        Some(proved) if second.failing().is_empty() && !run(proved, &ignored)?.passed() => {
            Outcome::CannotRun(second)
        }
        _ => Outcome::Failed(second),
    })
}

/// The failures that an auditor has excused, in this run or in any of the project's tasks.
fn known_failures(store: &Store) -> Vec<String> {
    let project = store.project();
    let tasks = project.backlog().read::<Backlog>().tasks;
    let states = tasks.iter().map(|task| project.task(&task.id).run()).chain([store.run()]);
    let accepted =
        states.filter_map(|it| it.evidence).filter(|it| it.verdicts.iter().any(|it| it.accept));
    accepted.flat_map(|it| Vec::from_iter(it.known_failures().cloned())).collect()
}
