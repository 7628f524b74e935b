//! The one place that says how much a run has proved. Reports show it, and landing obeys it.

use crate::model::text::counted;
use crate::model::{
    Badge, BadgeLevel, Criterion, CriterionState, Evidence, Gap, GapKind, ProofStep, ProvedCommit,
    Standing, Status, StepName, StepResult, Unproved, Verdict,
};

pub struct Facts<'a> {
    pub status: Status,
    pub evidence: Option<&'a Evidence>,
    pub steps: &'a [ProofStep],
    /// The project has a check or an auditor.
    pub can_prove: bool,
    /// What the evidence is about.
    pub proved: Option<ProvedCommit>,
    /// Why the evidence no longer speaks for what would land.
    pub voided: Option<Unproved>,
}

pub fn judge(facts: &Facts) -> Verdict {
    let doubts = facts.evidence.map(Evidence::doubts).unwrap_or_default();
    let mut gaps = facts.evidence.map(Evidence::gaps).unwrap_or_default();
    if let (Some(evidence), Status::Completed) = (facts.evidence, facts.status) {
        gaps.extend(gaps_in_criteria(evidence));
        gaps.sort_by_key(|gap| gap.kind);
    }
    let standing = standing(facts, !doubts.is_empty());
    let badge = match standing {
        Standing::Verified(_) => badge(facts.steps, doubts.len(), gaps.len()),
        _ => Badge { level: BadgeLevel::Unverified, label: "Not verified".into() },
    };
    Verdict { standing, badge, doubts, gaps }
}

fn standing(facts: &Facts, has_doubts: bool) -> Standing {
    let evidence = facts.evidence.filter(|evidence| evidence.has_proof());
    if evidence.is_none() && !facts.can_prove {
        return Standing::NothingToProve;
    }
    Standing::Unproved(match (evidence, facts.voided) {
        _ if facts.status != Status::Completed => Unproved::Incomplete,
        (_, Some(why)) => why,
        (None, None) => Unproved::OnlyClaimed,
        (Some(it), None) if has_doubts && it.verdicts.is_empty() => Unproved::DoubtsAndNoAuditor,
        (Some(it), None) if it.verdicts.is_empty() && excuses_failures(it) => {
            Unproved::FailuresAndNoAuditor
        }
        (Some(_), None) => return Standing::Verified(facts.proved.clone()),
    })
}

fn gaps_in_criteria(evidence: &Evidence) -> Vec<Gap> {
    let criteria = evidence.criteria();
    let gaps = Vec::from_iter(criteria.iter().filter_map(Criterion::gap));
    let text = match criteria.first() {
        _ if !gaps.is_empty() || evidence.verdicts.is_empty() => return gaps,
        None => "The auditor named no criteria, so only its word says that the goal was met.",
        Some(_) if criteria.iter().any(|it| it.state == CriterionState::Shown) => return gaps,
        Some(_) => {
            "Every criterion held before the work too, so none shows that anything was done."
        }
    };
    vec![Gap::new(GapKind::Criterion, text)]
}

/// Making them pass may have been the goal.
fn excuses_failures(evidence: &Evidence) -> bool {
    evidence.claim.as_ref().is_some_and(|it| it.known_failures.is_some())
        && evidence.known_failures().next().is_some()
}

fn badge(steps: &[ProofStep], doubts: usize, gaps: usize) -> Badge {
    let passed =
        |name| steps.iter().any(|step| (step.name, step.result) == (name, StepResult::Passed));
    let (level, what) = match (passed(StepName::Checks), passed(StepName::Audit)) {
        (true, true) => (BadgeLevel::Proved, "Checked and audited"),
        (true, false) => (BadgeLevel::Checked, "Checked, not audited"),
        (false, _) => (BadgeLevel::Audited, "Audited, with no checks"),
    };
    let unavailable = steps.iter().filter(|step| step.result == StepResult::Unavailable).count();
    let (level, label) = match (doubts, unavailable) {
        (0, 0) if gaps == 0 => (level, what.to_owned()),
        (0, _) if gaps > 0 => (BadgeLevel::Partial, format!("{what}; {}", counted(gaps, "gap"))),
        (0, steps) => {
            let level = if level == BadgeLevel::Proved { BadgeLevel::Partial } else { level };
            (level, format!("{what}; {} could not run", counted(steps, "step")))
        }
        (doubts, _) => (BadgeLevel::Doubts, format!("{what}; {}", counted(doubts, "doubt"))),
    };
    Badge { level, label }
}
