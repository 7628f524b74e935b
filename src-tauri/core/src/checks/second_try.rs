//! Running a check again after it failed: only its failed tests, where the runner can choose.

use super::Options;
use super::results::Results;
use crate::model::{CheckResult, Settings, TestSummary};

/// So many failures are not chance, and would not fit on a command line.
const MOST_CHOSEN: usize = 50;

/// `run` runs the check where it ran before. The answer has the results of all its tests.
pub fn of(
    first: &CheckResult,
    settings: &Settings,
    run: &dyn Fn(Options) -> CheckResult,
) -> CheckResult {
    let whole = || run(Options::default());
    let (Some(summary), Some(mut all)) = (&first.tests, Results::of(std::slice::from_ref(first)))
    else {
        return whole();
    };
    let failed =
        Vec::from_iter(summary.failing.iter().filter_map(|id| all.tests.get_key_value(id)));
    let hides_tests = all.is_cut_short || failed.iter().any(|(_, it)| it.is_suite);
    if hides_tests || summary.problem.is_some() || !(1..=MOST_CHOSEN).contains(&failed.len()) {
        return whole();
    }
    let only = Vec::from_iter(failed.iter().map(|(id, it)| (id.to_string(), it.file.to_string())));
    let second = run(Options { only: &only, ..Options::default() });
    let again = Results::of(std::slice::from_ref(&second)).unwrap_or_default();
    let fails_again = again.failing().any(|id| summary.failing.contains(id));
    // A threshold of coverage, for one, cannot be met by a few tests.
    let is_mended = second.passed() && only.iter().all(|(id, _)| again.has_passed(id));
    if !fails_again && !is_mended {
        return whole();
    }
    for (id, _) in only.iter().filter(|(id, _)| again.has_passed(id)) {
        if let Some(tally) = all.tests.get_mut(id) {
            tally.passed += std::mem::take(&mut tally.failed);
        }
    }
    // Such as those of a later command, which the failure had kept from running.
    for (id, tally) in again.tests {
        all.tests.entry(id).or_insert(tally);
    }
    if second.log.as_ref().is_none_or(|log| all.write(log).is_err()) {
        return whole();
    }
    let went_on = second.tests.as_ref().is_some_and(|it| it.went_on)
        || summary.went_on && second.exit_code == Some(0);
    let tests = TestSummary { went_on, ..all.summary(&settings.proof.known_failures) };
    CheckResult { tests: Some(tests), ..second }
}
