//! The report of a branch that no run made.

use super::{Report, proof};
use crate::checkpoint::summary::RunChanges;
use crate::config::Setup;
use crate::model::text::counted;
use crate::model::{Baseline, DiffStat, ProofStep, RunState, Settings, Status, StepName};
use crate::proof::branch::BranchProof;
use crate::rules::verdict::{Facts, judge};

pub fn build(
    title: String,
    proved: &BranchProof,
    stat: DiffStat,
    settings: Settings,
    caveats: Vec<String>,
) -> Report {
    let BranchProof { baseline, evidence, refusal } = proved;
    let status = if refusal.is_some() { Status::Stopped } else { Status::Completed };
    let baseline = Baseline { step: ProofStep::of_baseline(baseline), checks: Vec::new() };
    let state =
        RunState { status, baseline, evidence: Some(evidence.clone()), ..RunState::default() };
    let mut steps = proof::steps(&state, &Setup { settings, ..Setup::default() });
    for step in &mut steps {
        match step.name {
            StepName::Audit => step.detail = "No model has a part in this proof.".into(),
            _ if step.detail == proof::NOT_REACHED || step.detail == proof::NOT_ENDED => {
                step.detail = "It was not tried.".into()
            }
            _ => {}
        }
    }
    let facts = Facts {
        status,
        evidence: Some(evidence),
        steps: &steps,
        can_prove: true,
        proved: None,
        voided: None,
    };
    let verdict = judge(&facts);
    let headline = match (refusal, verdict.doubts.len(), verdict.gaps.len()) {
        (Some(why), ..) => format!("The proof is refused. {why}"),
        (None, 0, 0) => "The proof holds.".into(),
        (None, 0, gaps) => format!("The proof holds, with {}.", counted(gaps, "gap")),
        (None, doubts, _) => {
            format!("The proof holds, with {} for a reviewer.", counted(doubts, "doubt"))
        }
    };
    let changes = Some(RunChanges { stat, ..RunChanges::default() });
    Report {
        title,
        headline,
        status,
        caveats,
        changes,
        ..Report::of(verdict, steps, state.evidence)
    }
}
