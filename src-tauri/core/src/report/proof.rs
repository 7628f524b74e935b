//! The proof as a reader meets it: a row for each of its steps.

use crate::config::Setup;
use crate::model::text;
use crate::model::{CheckResult, Evidence, ProofStep, RunState, Status, StepName, StepResult};

pub(super) const NOT_REACHED: &str = "The claim has not got this far.";
pub(super) const NOT_ENDED: &str = "It has not ended yet.";

/// None for a run that has not begun.
pub fn steps(state: &RunState, setup: &Setup) -> Vec<ProofStep> {
    if state.started_at.is_none() && state.evidence.is_none() {
        return Vec::new();
    }
    let none = Evidence::default();
    let evidence = state.evidence.as_ref().unwrap_or(&none);
    let skipped = |name, why: &str| ProofStep::new(name, StepResult::Skipped, why);
    let not_reached =
        if evidence.claim.is_some() { NOT_REACHED } else { "Nobody has claimed to be done." };
    let unchecked = setup.settings.checks.is_empty().then_some("The project has no checks.");

    let no_baseline = match () {
        () if !setup.settings.proof.baseline => "It is turned off in the settings.",
        () if state.totals.participants.is_empty() => NOT_ENDED,
        () => "The run's first turn came before it could be taken.",
    };
    let baseline = state.baseline.step.clone();
    let mut steps = vec![
        baseline.unwrap_or_else(|| skipped(StepName::Baseline, unchecked.unwrap_or(no_baseline))),
    ];
    steps.push(
        checks(evidence)
            .unwrap_or_else(|| skipped(StepName::Checks, unchecked.unwrap_or(not_reached))),
    );
    for name in [StepName::CleanCheckout, StepName::OriginalTests, StepName::NewTests] {
        // A test that was lost is one way to fail the original tests.
        let lost = evidence.step(StepName::Tests).filter(|it| it.result == StepResult::Failed);
        if let (StepName::OriginalTests, Some(lost)) = (name, lost) {
            steps.push(ProofStep { name, gaps: Vec::new(), tests: None, ..lost.clone() });
            continue;
        }
        let mut known =
            evidence.replays.iter().chain(evidence.inspection.iter().flat_map(|it| &it.skipped));
        let older = (evidence.inspection.is_none() && state.status == Status::Completed)
            .then_some("The run completed before AutoDev had this step.");
        steps.push(
            known
                .find(|step| step.name == name)
                .cloned()
                .unwrap_or_else(|| skipped(name, unchecked.or(older).unwrap_or(not_reached))),
        );
    }
    let no_auditor =
        setup.team.iter().all(|member| !member.auditor).then_some("The team has no auditor.");
    steps.push(
        audit(evidence)
            .unwrap_or_else(|| skipped(StepName::Audit, no_auditor.unwrap_or(not_reached))),
    );
    steps
}

fn checks(evidence: &Evidence) -> Option<ProofStep> {
    let checks = &evidence.checks;
    let decisive = checks.iter().find(|check| !check.passed()).or(checks.last())?;
    let result = if decisive.passed() { StepResult::Passed } else { StepResult::Failed };
    let mut detail: Vec<String> = checks.iter().map(CheckResult::headline).collect();
    detail.push(match evidence.tests() {
        Some(it) => format!(
            "Tests: {} passed, {} failed, {} skipped, {} added.",
            it.passed,
            it.failed,
            it.skipped,
            it.added.len()
        ),
        None => "No check gave a result for each test, so exit codes decide.".into(),
    });
    Some(ProofStep::new(StepName::Checks, result, detail.join(" ")).showing(decisive))
}

fn audit(evidence: &Evidence) -> Option<ProofStep> {
    let result =
        if evidence.verdicts.last()?.accept { StepResult::Passed } else { StepResult::Failed };
    let said = evidence.verdicts.iter().map(|verdict| {
        let verb = if verdict.accept { "accepted" } else { "rejected" };
        format!(
            "{} on {} {verb}: {}",
            verdict.auditor,
            verdict.provider,
            text::sentence(&verdict.reason)
        ) + &verdict
            .notes
            .as_ref()
            .map(|notes| format!(" Notes: {}", text::sentence(notes)))
            .unwrap_or_default()
    });
    Some(ProofStep::new(StepName::Audit, result, said.collect::<Vec<_>>().join(" ")))
}
