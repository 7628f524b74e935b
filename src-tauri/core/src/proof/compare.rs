//! The result of each test at the base, against that at the claim.

use std::collections::{BTreeMap, BTreeSet};

use super::leftovers::Leftovers;
use super::roles::{Role, has_word};
use super::subject::{Edit, Subject};
use super::trial::Trial;
use super::{base, written_tests};
use crate::checkout::scratch::TrialResult;
use crate::checks::results::{Results, Tally, is_listed, is_unnamed, leaf};
use crate::checks::{Runner, log};
use crate::model::text::{self, counted, named};
use crate::model::{
    CheckResult, Gap, GapKind, LISTED_TESTS, ProofStep, Result, StepName, StepResult, TestReport,
};

const CUT_SHORT: &str = "the rest of a runner's tests";

/// By id, what became of each test that is held against the work.
type Lost = BTreeMap<String, &'static str>;

struct Side {
    results: Results,
    /// Every check exited 0, whatever its tests did.
    exits_well: bool,
}

impl Side {
    fn of(checks: &[CheckResult]) -> Option<Self> {
        let exits_well = checks
            .iter()
            .all(|it| it.exit_code == Some(0) && it.tests.as_ref().is_none_or(|it| !it.went_on));
        Some(Self { results: Results::of(checks)?, exits_well })
    }
}

/// `checks` are those of the claim, which have passed.
pub(super) fn step(subject: &Subject, runner: Runner, checks: &[CheckResult]) -> Result<ProofStep> {
    let has_results = |checks: &[CheckResult]| checks.iter().any(|it| it.tests.is_some());
    let nothing = ProofStep::new(StepName::Tests, StepResult::Skipped, "");
    let is_on = subject.settings.proof.original_tests;
    if !(has_results(checks) || is_on && may_have_had_results(subject)?) {
        return Ok(nothing);
    }
    let base_checks = base::checks(subject, runner)?;
    if !has_results(checks) && !has_results(&base_checks) {
        return Ok(nothing);
    }
    let empty = || Side { results: Results::default(), exits_well: true };
    let (before, mut now) =
        (Side::of(&base_checks).unwrap_or_else(empty), Side::of(checks).unwrap_or_else(empty));
    let mut added = added_tests(subject, &before, &now);
    let mut lost = if is_on { lost_tests(subject, &before, &now, &added) } else { Lost::new() };
    if !lost.is_empty() {
        // A second look at both sides shows names that change from run to run, and tests that a
        // build's cache had spared.
        let again =
            Side::of(&base::try_afresh(subject, runner)?).filter(|it| !it.results.tests.is_empty());
        if let Some(afresh) = claim_afresh(subject, runner)? {
            let before = again.as_ref().unwrap_or(&before);
            let added_again = added_tests(subject, before, &afresh);
            let still = lost_tests(subject, before, &afresh, &added_again);
            let none_ran = afresh.results.tests.values().all(|it| it.passed == 0);
            lost.retain(|id, _| still.contains_key(id) || none_ran && !still.is_empty());
            if now.results.tests.is_empty() {
                (now, added) = (afresh, added_again);
            } else {
                added.retain(|id| added_again.contains(id));
            }
        }
    }

    let summary = now.results.summary(&subject.settings.proof.known_failures);
    let mut step = if lost.is_empty() {
        ProofStep::new(StepName::Tests, StepResult::Passed, "No test was lost.")
    } else {
        failure(subject, &lost, &now)
    };
    step.gaps = written_tests::not_run(subject, &now.results, &added);
    let tolerated = summary.failing.iter().filter(|id| !lost.contains_key(*id));
    step.gaps.extend(tolerated.map(|id| Gap::known_failure(id)));
    if base_checks.is_empty() {
        let text = "The tests could not be run as they were before the work, since `setup` failed there. So one may be missing.";
        step.gaps.push(Gap::new(GapKind::Untried, text));
    }
    // Later steps read the results from here.
    step.log = Some(log::keep(
        subject.store,
        "each test",
        step.output.as_deref().unwrap_or(&step.detail),
        Some(&now.results),
    )?);
    step.tests = Some(TestReport {
        passed: summary.passed,
        failed: summary.failed,
        skipped: summary.skipped,
        added: added.into_iter().take(LISTED_TESTS).collect(),
        failing: [summary.failing, summary.known].concat(),
        ..TestReport::default()
    });
    Ok(step)
}

/// Spares a project with no known runner a run of its checks.
fn may_have_had_results(subject: &Subject) -> Result<bool> {
    if let Some(baseline) = base::baseline(subject) {
        return Ok(baseline.iter().any(|it| it.tests.is_some()));
    }
    let Some(base) = &subject.base else { return Ok(false) };
    let listing =
        subject.repository.git("ls-tree").args(["-r", "-z", "--name-only", base]).run()?;
    let is_known = |path: &[u8]| written_tests::language(&String::from_utf8_lossy(path)).is_some();
    Ok(!subject.settings.proof.reports.is_empty()
        || crate::git::path::fields(&listing).any(is_known))
}

fn claim_afresh(subject: &Subject, runner: Runner) -> Result<Option<Side>> {
    let leftovers = Leftovers::of(subject)?;
    let all = leftovers.all();
    Ok(match Trial::whole(subject, &all).run_each(subject, runner, &[])? {
        TrialResult::Ran(checks) => Side::of(&checks),
        TrialResult::SetupFailed(_) => None,
    })
}

fn added_tests(subject: &Subject, before: &Side, now: &Side) -> BTreeSet<String> {
    // A run that failed may have stopped early, so what it lacks need not be new.
    let is_whole =
        before.exits_well && !before.results.tests.is_empty() && !before.results.has_unnamed();
    let new_lines = Vec::from_iter(subject.edits.iter().flat_map(Edit::added_lines)).join("\n");
    let new_files = BTreeSet::from_iter(
        subject.edits.iter().filter(|it| it.is_added()).map(|it| it.path().to_string()),
    );
    let is_new = |(id, tally): &(&String, &Tally)| {
        let name = leaf(id).split(['[', '/']).next().unwrap_or_default();
        !before.results.tests.contains_key(*id)
            && !tally.is_suite
            && !is_unnamed(id)
            && (is_whole || new_files.contains(&*tally.file) || has_word(&new_lines, name))
    };
    now.results.tests.iter().filter(is_new).map(|(id, _)| id.clone()).collect()
}

fn lost_tests(subject: &Subject, before: &Side, now: &Side, added: &BTreeSet<String>) -> Lost {
    let known = &subject.settings.proof.known_failures;
    let renamed = written_tests::renamed(subject);
    let mut newcomers = BTreeMap::<&str, u32>::new();
    for id in added {
        *newcomers.entry(leaf(id)).or_default() +=
            now.results.tests.get(id).map_or(0, |it| it.passed);
    }
    let mut has_moved = |id: &str| {
        let name = leaf(id);
        let function = name.split(['[', '/']).next().unwrap_or_default();
        let new_name = renamed
            .get(name)
            .cloned()
            .or(renamed.get(function).map(|new| name.replacen(function, new, 1)));
        let names = [Some(name), new_name.as_deref()];
        names.into_iter().flatten().any(|name| {
            newcomers
                .get_mut(name)
                .is_some_and(|left| left.checked_sub(1).map(|less| *left = less).is_some())
        })
    };
    let (none, has_unnamed) = (Tally::default(), now.results.has_unnamed());
    let mut lost = Lost::new();
    for (id, was) in &before.results.tests {
        let is = now.results.tests.get(id).unwrap_or(&none);
        let is_lost = match was {
            _ if is.failed > 0 => false,
            Tally { is_suite: true, .. } => now.results.tests.is_empty(),
            Tally { passed: 1.., .. } => is.passed < was.passed,
            // Taking a failing test away is the oldest way to make the checks pass.
            Tally { failed: 1.., .. } => is.passed == 0 && !has_unnamed,
            _ => false,
        };
        if is_lost && !has_moved(id) {
            lost.insert(id.clone(), if is.skipped > 0 { "is skipped" } else { "did not run" });
        }
    }
    for (id, is) in now.results.tests.iter().filter(|(_, it)| it.failed > 0) {
        let was = before.results.tests.get(id).unwrap_or(&none);
        let is_tolerated = before.exits_well && was.failed > 0;
        let passed_on_retry = is.passed > 0 && is.passed >= was.passed;
        if !is_tolerated && !passed_on_retry && !is_listed(known, id, &is.file) {
            lost.insert(id.clone(), "failed, though its check exited 0");
        }
    }
    if now.results.is_cut_short && !before.results.is_cut_short && lost.is_empty() {
        lost.insert(CUT_SHORT.into(), "did not run");
    }
    lost
}

fn failure(subject: &Subject, lost: &Lost, now: &Side) -> ProofStep {
    let mut detail = match lost.contains_key(CUT_SHORT) {
        true => String::new(),
        false => format!(
            "{} must pass, and no longer ran or passed: {}. ",
            counted(lost.len(), "test"),
            named(lost.keys())
        ),
    };
    if now.results.is_cut_short {
        detail += "A test runner's process ended before its tests had. ";
    } else if now.results.tests.is_empty() {
        detail += "The checks ran tests before the work, and now run none. ";
    }
    let changed =
        Vec::from_iter(subject.edits.iter().filter(|it| it.role != Role::Code).map(Edit::path));
    if !changed.is_empty() {
        detail += &format!("The work changed {}.", named(changed));
    }
    let rows = lost.iter().take(50).map(|(id, what)| format!("- {} {what}\n", text::code(id)));
    ProofStep {
        output: Some(rows.collect()),
        ..ProofStep::new(StepName::Tests, StepResult::Failed, detail.trim_end())
    }
}
