//! The checks on the tree that a landing would make, when the base has moved since the proof.

use crate::checkout::scratch::{self, Scratch, TrialResult};
use crate::checks::Runner;
use crate::git::path::{Paths, RepoPath};
use crate::git::repository::Repository;
use crate::git::well_known;
use crate::model::{CheckResult, Result, text};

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
    let none = Paths::new();
    let run = |commit: &str, bring: &Paths| {
        let scratch = Scratch::new(repository, Some(commit), &none, runner)?;
        scratch.checkout.bring(bring, &none)?;
        Ok::<_, crate::Error>(scratch.check())
    };
    let decide = || {
        let first = match run(merged, &none)? {
            TrialResult::Ran(last) if last.passed() => return Ok(Outcome::Passed),
            TrialResult::Ran(failed) | TrialResult::SetupFailed(failed) => failed,
        };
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
            Some(proved) if !run(proved, &ignored)?.passed() => Outcome::CannotRun(second),
            _ => Outcome::Failed(second),
        })
    };
    let outcome = decide();
    scratch::clear(runner.store);
    outcome
}
