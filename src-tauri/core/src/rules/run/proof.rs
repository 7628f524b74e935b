//! The way from a claim to its audit: the inspection, the checks, and the replays that it needs.

use super::step::Step;
use crate::model::text::counted;
use crate::model::{
    Changes, Criterion, GapKind, Inspection, Job, Level, OnFailure, PostKind, ProofStep, Replayed,
    Snapshot, Span, SpanKind, StepName, StepResult, Work,
};

const KNOWN_FAILURES: &str = "If the goal asks for these tests to pass, make them pass. If they have nothing to do with it, \
    leave them alone, and claim again with `knownFailures` saying why. The auditor rules on that.";

pub(super) enum Proof {
    /// There was none, or it has just been refused.
    NoClaim,
    /// A job has begun.
    Underway,
    NeedsAudit,
    Complete,
}

impl Step<'_> {
    pub(super) fn prove_claim(&mut self, files: &Snapshot) -> Proof {
        if self.state.claim.as_ref().is_some_and(|claim| claim.goal != (self.facts.goal)()) {
            self.withdraw_claim("the goal was edited");
        }
        let Some(claim) = self.state.claim.clone() else { return Proof::NoClaim };
        if self
            .all_checked()
            .is_some_and(|it| it.inspection.is_some() && it.files.tree != files.tree)
        {
            let names = self.drift.take().map(|names| format!(" ({names})")).unwrap_or_default();
            let why = format!(
                "Files changed after the checks ran{names}, so what was proved no longer holds."
            );
            return self.refuse(PostKind::Rejected, &why, "Look at the changes, then claim again.");
        }
        let Some(inspection) = self.evidence_about(files).inspection.clone() else {
            self.begin(Work::Proof { replay: None, from: files.clone() });
            return Proof::Underway;
        };
        if let Some(why) = &inspection.refusal {
            return self.refuse(PostKind::Rejected, why, "Then claim again.");
        }
        if self.begin_next_check(files) {
            return Proof::Underway;
        }
        let failed =
            Vec::from_iter(self.evidence_about(files).checks.iter().filter(|it| !it.passed()));
        if !failed.is_empty() {
            let mut why = format!("{} failed.", counted(failed.len(), "check"));
            let mut more = Vec::from_iter(failed.iter().map(|check| check.report()));
            if failed.iter().all(|check| check.tests.as_ref().is_some_and(|it| it.failed_before)) {
                why += " The only tests that fail failed before the work too.";
                more.insert(0, KNOWN_FAILURES.into());
            }
            return self.refuse(PostKind::ChecksFailed, &why, &more.join("\n\n"));
        }
        for name in StepName::replays() {
            let Some(step) = self.result_of(name, &inspection, files) else {
                self.begin(Work::Proof { replay: Some(name), from: files.clone() });
                return Proof::Underway;
            };
            let Some(advice) = step.advice_if_refused(Some(&claim)) else { continue };
            if matches!(name, StepName::Tests | StepName::OriginalTests)
                && !self.state.tampering.contains(&step.detail)
            {
                self.state.tampering.push(step.detail.clone());
            }
            let output = step.output.map(|output| format!("\n\n{output}")).unwrap_or_default();
            return self.refuse(PostKind::ChecksFailed, &step.detail, &format!("{advice}{output}"));
        }
        if self.hand_back_survivors() {
            return Proof::NoClaim;
        }
        if self.evidence_about(files).verdicts.iter().any(|it| it.is_untried) {
            self.begin(Work::Proof { replay: Some(StepName::Criteria), from: files.clone() });
            return Proof::Underway;
        }
        self.return_wanting_verdict();
        if self.awaited_auditor().is_some() { Proof::NeedsAudit } else { Proof::Complete }
    }

    /// Says whether it did. At a ceiling there is no turn to give, and the claim stands as it is.
    fn hand_back_survivors(&mut self) -> bool {
        let (name, evidence) = (StepName::Mutation, self.state.evidence.as_ref());
        let step = evidence
            .filter(|it| it.verdicts.is_empty() && it.returned.is_empty())
            .and_then(|it| it.step(name));
        let (Some(step), OnFailure::HandsBack(advice)) = (step, &name.row().on_failure) else {
            return false;
        };
        if step.result != StepResult::Failed || self.state.saw_survivors || self.ceiling().is_some()
        {
            return false;
        }
        let survivors = step.gaps.iter().filter(|gap| gap.kind == GapKind::Untested);
        let list = String::from_iter(survivors.take(40).map(|gap| format!("\n- {}", gap.text)));
        self.state.saw_survivors = true;
        self.state.turn = self.state.claim.take().map(|claim| claim.from);
        self.log(
            Level::Info,
            "proof.handed_back",
            "The lines that no test holds go back to the team, once.",
        );
        self.tell(PostKind::Message, format!("{advice}\n{list}"));
        true
    }

    pub(super) fn reproduced(
        &mut self,
        job: &Job,
        criteria: Vec<Criterion>,
        changes: Option<&Changes>,
    ) {
        let shown = criteria.iter().filter(|it| it.gap().is_none()).count();
        let label = StepName::Criteria.row().label.to_owned();
        self.record(Span {
            ok: shown == criteria.len(),
            label,
            ..self.span_of(job, SpanKind::Check, changes)
        });
        if !self.holds(job, changes) {
            return;
        }
        self.log(
            Level::Info,
            "proof.criteria",
            format!("The evidence holds for {shown} of the {} criteria.", criteria.len()),
        );
        let verdicts = self.state.evidence.iter_mut().flat_map(|it| &mut it.verdicts);
        if let Some(ruling) = verdicts.into_iter().find(|it| it.is_untried) {
            (ruling.criteria, ruling.is_untried) = (criteria, false);
        }
    }

    fn refuse(&mut self, kind: PostKind, why: &str, more: &str) -> Proof {
        self.refuse_claim(why);
        self.tell(kind, format!("Not done yet: {why}\n\n{more}"));
        Proof::NoClaim
    }

    /// A replay's result, if it is not needed or has run on the very same files.
    fn result_of(
        &mut self,
        name: StepName,
        inspection: &Inspection,
        files: &Snapshot,
    ) -> Option<ProofStep> {
        let Replayed { key, steps } = &self.state.replayed;
        let earlier = steps.iter().filter(|_| *key == inspection.key);
        let mut known =
            inspection.skipped.iter().chain(earlier).find(|step| step.name == name).cloned();
        let baseline = &self.state.baseline.checks;
        let had_no_results = !baseline.is_empty() && baseline.iter().all(|it| it.tests.is_none());
        let evidence = self.evidence_about(files);
        if name == StepName::Tests && had_no_results && !evidence.has_results() {
            known = Some(ProofStep::new(name, StepResult::Skipped, ""));
        }
        let steps = &mut evidence.replays;
        if steps.iter().all(|step| step.name != name) {
            steps.extend(known);
        }
        steps.iter().find(|step| step.name == name).cloned()
    }

    pub(super) fn inspected(
        &mut self,
        job: &Job,
        inspection: Inspection,
        changes: Option<&Changes>,
    ) {
        let holds = self.holds(job, changes);
        if let Some(evidence) = self.state.evidence.as_mut().filter(|_| holds) {
            evidence.replays.clear();
            evidence.inspection = Some(inspection);
        }
    }

    pub(super) fn replayed(&mut self, job: &Job, step: ProofStep, changes: Option<&Changes>) {
        let (ok, label) = (step.result == StepResult::Passed, step.name.row().label.to_owned());
        let failed = step.counts_against_the_work() && job.cut.is_none();
        let has_run = step.result != StepResult::Skipped;
        if has_run {
            self.record(Span { ok, failed, label, ..self.span_of(job, SpanKind::Check, changes) });
        }
        if !self.holds(job, changes) {
            return;
        }
        if has_run {
            self.log_step(&step);
        }
        let Some(evidence) = &mut self.state.evidence else { return };
        evidence.replays.push(step);
        // What could not run may run next time, once the user has fixed it.
        let steps = evidence
            .replays
            .iter()
            .filter(|it| matches!(it.result, StepResult::Passed | StepResult::Failed))
            // It reads the results of each claim's own checks.
            .filter(|it| it.name != StepName::Tests);
        let key = evidence.inspection.as_ref().map(|it| it.key.clone()).unwrap_or_default();
        self.state.replayed = Replayed { key, steps: steps.cloned().collect() };
    }

    /// Whether a job ran to its end, on the files that the evidence is about.
    fn holds(&self, job: &Job, changes: Option<&Changes>) -> bool {
        let about = self.state.evidence.as_ref().map(|evidence| &evidence.files.tree);
        job.cut.is_none()
            && self.state.claim.is_some()
            && changes.is_some_and(|it| Some(&it.to.tree) == about)
    }

    /// While the run was at rest the user may have committed, which changes no file.
    pub(super) fn inspect_again(&mut self, files: &Snapshot) {
        let open = self.state.claim.is_some();
        if let Some(evidence) =
            self.state.evidence.as_mut().filter(|it| open && it.files.tree == files.tree)
        {
            evidence.inspection = None;
        }
    }
}
