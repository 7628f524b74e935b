//! Proving a claim of done: the checks, then every auditor, all on the same files.

use serde_json::json;

use super::step::Step;
use crate::model::text::{self, counted};
use crate::model::{
    Changes, CheckResult, Claim, Cut, Evidence, Job, Level, OpenTurn, Participant, PostKind,
    Snapshot, SpanKind, Stop, StopKind, Verdict, Work,
};

pub(super) enum Proof {
    /// There was none, or it has just been refused.
    NoClaim,
    /// A check has begun.
    Underway,
    NeedsAudit,
    Complete,
}

impl<'a> Step<'a> {
    pub(super) fn claim(&mut self, open: &OpenTurn, summary: String) {
        let from = open.participant.clone();
        self.log_of(
            &from,
            Level::Info,
            "audit.claimed",
            format!("Claims to be done: {}", text::sentence(&summary)),
        );
        let (provider, goal) = (open.provider.clone(), (self.facts.goal)());
        self.state.claim = Some(Claim { from, provider, summary, goal });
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
        if self.state.job.as_ref().is_some_and(|job| matches!(job.work, Work::Check { .. })) {
            self.cut(Cut::Message);
        }
    }

    fn refuse_claim(&mut self, why: &str) {
        let Some(claim) = self.state.claim.take() else { return };
        self.state.counters.audit_rounds += 1;
        let message = format!(
            "The claim of done is refused (round {}): {why}",
            self.state.counters.audit_rounds
        );
        self.log_of(&claim.from, Level::Warn, "audit.refused", message);
        self.state.turn = Some(claim.from);
    }

    pub(super) fn prove_claim(&mut self, files: &Snapshot) -> Proof {
        if self.state.claim.as_ref().is_some_and(|claim| claim.goal != (self.facts.goal)()) {
            self.withdraw_claim("the goal was edited");
        }
        if self.state.claim.is_none() {
            return Proof::NoClaim;
        }
        if self.all_checked().is_some_and(|evidence| evidence.files.tree != files.tree) {
            self.refuse_claim("files changed after the checks.");
            self.tell(PostKind::Rejected, "Files changed after the checks ran, so what was proved no longer holds. Look at the changes, then claim again.");
            return Proof::NoClaim;
        }
        if self.begin_next_check(files) {
            return Proof::Underway;
        }
        let checks = self.state.evidence.iter().flat_map(|evidence| &evidence.checks);
        let failures: Vec<String> =
            checks.filter(|check| !check.passed()).map(CheckResult::report).collect();
        if !failures.is_empty() {
            let failed = counted(failures.len(), "check");
            self.refuse_claim(&format!("{failed} failed."));
            self.tell(
                PostKind::ChecksFailed,
                format!("Not done yet: {failed} failed.\n\n{}", failures.join("\n\n")),
            );
            return Proof::NoClaim;
        }
        if self.awaited_auditor().is_some() { Proof::NeedsAudit } else { Proof::Complete }
    }

    /// The evidence, if it holds a result for exactly the configured checks.
    fn all_checked(&self) -> Option<&Evidence> {
        let commands = &self.facts.settings.checks;
        self.state
            .evidence
            .as_ref()
            .filter(|evidence| evidence.checks.iter().map(|check| &check.command).eq(commands))
    }

    /// Begins the first check that has not yet run on `files`, and says whether there was one.
    pub(super) fn begin_next_check(&mut self, files: &Snapshot) -> bool {
        let commands = &self.facts.settings.checks;
        let holds = |evidence: &Evidence| {
            let ran = evidence.checks.iter().map(|check| &check.command);
            evidence.files.tree == files.tree && ran.eq(commands.iter().take(evidence.checks.len()))
        };
        let fresh = || Evidence {
            files: files.clone(),
            claim: self.state.claim.clone(),
            ..Evidence::default()
        };
        let evidence = self.state.evidence.take().filter(holds).unwrap_or_else(fresh);
        let next = commands.get(evidence.checks.len());
        self.state.evidence = Some(evidence);
        next.map(|command| {
            self.begin(Work::Check { command: command.clone(), from: files.clone() })
        })
        .is_some()
    }

    pub(super) fn check_ended(
        &mut self,
        job: &Job,
        result: CheckResult,
        changes: Option<&Changes>,
    ) {
        self.record_command(job, SpanKind::Check, &result, changes);
        let (Some(changes), None | Some(Cut::TimeLimit)) = (changes, job.cut) else { return };
        let (level, kind) = result.event_kind();
        let data = json!({ "command": result.command, "exitCode": result.exit_code, "checkpoint": result.checkpoint });
        self.emit(self.event(level, kind, result.headline()).data(data));

        let Some(evidence) = &mut self.state.evidence else { return };
        evidence.checks.push(result);
        // New files are a check's own output. Edits may not be, and earlier checks never saw them.
        evidence.disturbed |= changes.stat.files > changes.stat.created;
        evidence.files = changes.to.clone();
        let passed = evidence.checks.len() == self.facts.settings.checks.len()
            && evidence.checks.iter().all(CheckResult::passed);
        if !passed || self.state.claim.is_none() {
            return;
        }
        if evidence.disturbed && !evidence.repeated {
            (evidence.repeated, evidence.disturbed) = (true, false);
            evidence.checks.clear();
            return self.log(
                Level::Info,
                "check.repeated",
                "Files were edited while the checks ran, so they run once more.",
            );
        }
        let lines: Vec<String> =
            evidence.checks.iter().map(|check| format!("- {}", check.headline())).collect();
        self.tell(PostKind::ChecksPassed, format!("The checks pass.\n\n{}", lines.join("\n")));
    }

    pub(super) fn awaited_auditor(&self) -> Option<&'a Participant> {
        let claim = self.state.claim.as_ref()?;
        let verdicts = || self.state.evidence.iter().flat_map(|evidence| &evidence.verdicts);
        let awaited = |id: &String| {
            *id != claim.from && !verdicts().any(|verdict| verdict.accept && verdict.auditor == *id)
        };
        self.facts.team.iter().find(|member| member.auditor && awaited(&member.id))
    }

    pub(super) fn judge(&mut self, open: &OpenTurn, accept: bool, reason: &str) {
        let (auditor, provider) = (open.participant.clone(), open.provider.clone());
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
        if let Some(evidence) = &mut self.state.evidence {
            evidence.verdicts.push(Verdict {
                auditor,
                provider,
                accept,
                reason: reason.to_owned(),
            });
        }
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
        self.state.until = None;
        let mut stop = Stop::new(StopKind::Completed, proof);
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
