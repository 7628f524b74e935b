//! A claim of done from its making to its end: withdrawn, refused, audited or complete.

use super::step::Step;
use crate::model::text::{self, counted};
use crate::model::{
    Claim, Criterion, Cut, Evidence, Level, OpenTurn, Participant, PostKind, Rejection, Ruling,
    Stop, StopKind, Work, WrittenCriteria, matched,
};

/// How many an auditor is shown.
const EARLIER_AUDITS: usize = 3;

impl<'a> Step<'a> {
    pub(super) fn claim(&mut self, open: &OpenTurn, claim: Claim) {
        let from = open.participant.clone();
        self.log_of(
            &from,
            Level::Info,
            "audit.claimed",
            format!("Claims to be done: {}", text::sentence(&claim.summary)),
        );
        let (provider, goal) = (open.provider.clone(), (self.facts.goal)());
        self.state.claim = Some(Claim { from, provider, goal, ..claim });
        if open.outdated {
            return self.withdraw_claim("the user wrote during the turn");
        }
        self.state.evidence = None;
        // Nobody audits their own claim, so the only auditor's would skip the audit.
        let id = &open.participant;
        if self.awaited_auditor().is_none() && self.member(id).is_some_and(|it| it.auditor) {
            self.refuse_claim(&format!("{id} is the only auditor."));
            self.tell(PostKind::Rejected, format!("{id} is the only auditor, and cannot audit its own claim. Whoever works on the goal claims it, once it is met."));
            self.state.turn = self.worker_after(id).map(|member| member.id.clone());
        }
    }

    /// Drops the claim without counting a round.
    pub(super) fn withdraw_claim(&mut self, why: &str) {
        let Some(claim) = self.state.claim.take() else { return };
        let message = format!("The claim of done is withdrawn, because {why}.");
        self.log_of(&claim.from, Level::Info, "audit.withdrawn", &message);
        self.tell(PostKind::Message, format!("{message} Claim again once the goal is met."));
        self.state.turn = Some(claim.from);
        if self
            .state
            .job
            .as_ref()
            .is_some_and(|job| matches!(job.work, Work::Check { .. } | Work::Proof { .. }))
        {
            self.cut(Cut::Message);
        }
    }

    pub(super) fn refuse_claim(&mut self, why: &str) {
        let Some(claim) = self.state.claim.take() else { return };
        self.state.counters.audit_rounds += 1;
        let message = format!(
            "The claim of done is refused (round {}): {why}",
            self.state.counters.audit_rounds
        );
        self.log_of(&claim.from, Level::Warn, "audit.refused", message);
        self.state.turn = Some(claim.from);
    }

    pub(super) fn awaited_auditor(&self) -> Option<&'a Participant> {
        let claim = self.state.claim.as_ref()?;
        let verdicts = || self.state.evidence.iter().flat_map(|evidence| &evidence.verdicts);
        let awaited = |id: &String| {
            *id != claim.from && !verdicts().any(|verdict| verdict.accept && verdict.auditor == *id)
        };
        self.facts.team.iter().find(|member| member.auditor && awaited(&member.id))
    }

    pub(super) fn judge(&mut self, open: &OpenTurn, ruling: Ruling) {
        let (auditor, provider) = (open.participant.clone(), open.provider.clone());
        let (accept, reason) = (ruling.accept, &ruling.reason);
        let said = text::sentence(reason);
        if accept {
            self.log_of(
                &auditor,
                Level::Info,
                "audit.accepted",
                format!("Accepts the work: {said}"),
            );
        } else {
            self.refuse_claim(&format!("{auditor} rejects it: {said}"));
        }
        let Some(evidence) = &self.state.evidence else { return };
        let (asked, goal) =
            (evidence.inspection.as_ref().map(|it| it.criteria.clone()), (self.facts.goal)());
        let mut fixed = self.state.fixed_criteria(asked.unwrap_or_default(), &goal);
        if !accept {
            self.state
                .rejections
                .drain(..self.state.rejections.len().saturating_sub(EARLIER_AUDITS - 1));
            self.state.rejections.push(Rejection {
                auditor: auditor.clone(),
                reason: reason.clone(),
                files: evidence.files.clone(),
            });
        }
        if fixed.is_empty() {
            fixed = ruling.criteria.iter().map(|it| it.text.clone()).collect();
            self.state.criteria = WrittenCriteria { goal, texts: fixed.clone() };
        }
        // An auditor that knows nothing of criteria is not asked again.
        let mut criteria = matched(&fixed, ruling.criteria.clone());
        criteria.iter_mut().for_each(|it| it.is_wanting &= !ruling.criteria.is_empty());
        let is_untried = accept && criteria.iter().any(Criterion::has_evidence_to_try);
        if let Some(evidence) = &mut self.state.evidence {
            evidence.verdicts.push(Ruling { auditor, provider, criteria, is_untried, ..ruling });
        }
    }

    /// Gives an auditor one more turn, if its evidence did not hold. That costs the team no round.
    pub(super) fn return_wanting_verdict(&mut self) {
        let has_a_turn_left = self.ceiling().is_none();
        let Some(Evidence { verdicts, returned, .. }) = &mut self.state.evidence else { return };
        let is_due = |it: &mut Ruling| {
            let is_first = returned.iter().all(|earlier| earlier.auditor != it.auditor);
            has_a_turn_left && is_first && it.criteria.iter().any(|it| it.is_wanting)
        };
        let Some(ruling) = verdicts.pop_if(is_due) else { return };
        let wanting = ruling.criteria.iter().filter(|it| it.is_wanting);
        let list = String::from_iter(
            wanting.map(|it| format!("\n- {} {}", text::sentence(&it.text), it.detail)),
        );
        let message = format!(
            "The verdict goes back to {} once, for better evidence.\n{list}",
            ruling.auditor
        );
        returned.push(ruling);
        self.log(Level::Info, "audit.returned", text::headline(&message, 200));
        self.tell(PostKind::Message, message);
    }

    pub(super) fn complete(&mut self) {
        let evidence = self.state.evidence.clone().unwrap_or_default();
        let checks = (!evidence.checks.is_empty())
            .then(|| format!("{} passed", counted(evidence.checks.len(), "check")));
        let auditors: Vec<&str> =
            evidence.verdicts.iter().map(|verdict| verdict.auditor.as_str()).collect();
        let audit =
            (!auditors.is_empty()).then(|| format!("{} accepted the work", auditors.join(" and ")));
        let proof = match (checks, audit) {
            (Some(checks), Some(audit)) => format!("The run is complete: {checks} and {audit}."),
            (Some(checks), None) => {
                format!("The run is complete: {checks}, and there was no auditor.")
            }
            (None, Some(audit)) => {
                format!("The run is complete: {audit}, and there were no checks.")
            }
            (None, None) => {
                "The run is complete but unverified: it has no checks and no auditor.".to_owned()
            }
        };
        self.state.turn = self.state.claim.take().map(|claim| claim.from);
        self.state.addressed.clear();
        self.state.rejections.clear();
        self.state.until = None;
        let doubts = match (evidence.doubts().len(), evidence.verdicts.is_empty()) {
            (0, _) => String::new(),
            (count, true) => {
                format!(" With {} and no auditor, it is not verified.", counted(count, "doubt"))
            }
            (count, false) => format!(" It has {} for you to look at.", counted(count, "doubt")),
        };
        let mut stop = Stop::new(StopKind::Completed, proof + &doubts);
        self.state.suspend_at = self.facts.suspend_after.map(|delay| self.now + delay);
        if let Some(delay) = self.facts.suspend_after {
            let delay = text::duration(delay.as_secs_f64());
            let warning =
                format!("The machine suspends in {delay}, unless you run `autodev stop`.");
            self.log(Level::Info, "machine.suspending", &warning);
            stop.fix = Some(warning);
        }
        self.rest(stop);
    }
}
