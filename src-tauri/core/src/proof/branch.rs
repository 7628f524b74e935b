//! The proof of a commit that no team claims, from its first step to its last.

use std::cell::RefCell;

use super::leftovers::Leftovers;
use super::subject::Subject;
use super::trial::Trial;
use super::{base, inspect, replay, warm_up};
use crate::checkout::scratch::TrialResult;
use crate::checks::{Options, Runner, second_try};
use crate::model::{CheckResult, Claim, Error, Evidence, ProofStep, Result, StepName, StepResult};

pub struct BranchProof {
    pub baseline: Vec<CheckResult>,
    pub evidence: Evidence,
    /// Why the proof does not hold, in one paragraph.
    pub refusal: Option<String>,
}

/// Tests that failed at the base are known failures: nobody is there to claim them.
pub fn prove(subject: &Subject, runner: Runner, claim: Claim) -> Result<BranchProof> {
    let inspection = inspect(subject)?;
    let evidence = Evidence {
        claim: Some(claim),
        inspection: Some(inspection.clone()),
        ..Evidence::default()
    };
    let mut proof = BranchProof { baseline: Vec::new(), evidence, refusal: inspection.refusal };
    if proof.refusal.is_some() {
        return Ok(proof);
    }
    warm_up::run(subject, runner);
    proof.baseline = base::checks(subject, runner)?;
    let mut settings = subject.settings.clone();
    settings.proof.known_failures.extend(base::failing(subject, runner)?);
    let evidence = &mut proof.evidence;

    let flaky = RefCell::new(Vec::new());
    let tried = Trial::bare(subject, &Leftovers::default()).within(
        subject,
        Runner { settings: &settings, ..runner },
        |checkout| {
            let check = |line: &String| {
                let first = checkout.run(line, Options::default());
                if first.passed() || first.exit_code.is_none() {
                    return first;
                }
                let second =
                    second_try::of(&first, &settings, &|options| checkout.run(line, options));
                flaky.borrow_mut().extend(second.passed().then(|| first.flaky()));
                second
            };
            Vec::from_iter(settings.checks.iter().map(check))
        },
    )?;
    (evidence.checks, evidence.flaky) = match tried {
        TrialResult::Ran(checks) => (checks, flaky.take()),
        TrialResult::SetupFailed(failed) if proof.baseline.is_empty() => {
            return Err(cannot_run("`setup` fails", &failed));
        }
        TrialResult::SetupFailed(failed) => (vec![failed], Vec::new()),
    };
    if let Some(failed) = evidence.checks.iter().find(|check| !check.passed()) {
        let never_ran = |check: &CheckResult| {
            check.command == failed.command
                && !check.passed()
                && check.tests.is_none()
                && check.exit_code == Some(127)
        };
        if never_ran(failed) && proof.baseline.iter().any(never_ran) {
            return Err(cannot_run("A check's program is missing", failed));
        }
        proof.refusal = Some(failed.headline());
        return Ok(proof);
    }

    let settings = evidence.settings_for_replays(subject.settings);
    for name in StepName::replays() {
        let step = match inspection.skipped.iter().find(|step| step.name == name) {
            _ if name == StepName::CleanCheckout => {
                ProofStep::new(name, StepResult::Skipped, "The checks ran on the commit alone.")
            }
            Some(skipped) => skipped.clone(),
            None => replay(
                name,
                &subject.with_settings(&settings),
                Runner { settings: &settings, ..runner },
                evidence,
            ),
        };
        let is_refused = step.advice_if_refused(evidence.claim.as_ref()).is_some();
        proof.refusal = is_refused.then(|| step.detail.clone());
        evidence.replays.push(step);
        if is_refused {
            break;
        }
    }
    Ok(proof)
}

fn cannot_run(what: &str, failed: &CheckResult) -> Error {
    Error::refused(
        format!(
            "{what} in a fresh checkout, before the change too, so nothing can be proved. {}",
            failed.report()
        ),
        "Say what a fresh checkout needs in the `setup` or `copy` setting, as in `autodev config set setup '[\"npm ci\"]'`.",
    )
}
