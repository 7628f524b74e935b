//! The checks in the working folder: the baseline before the first turn, and those of each claim.

use serde_json::json;

use super::step::Step;
use crate::model::text::{self, counted};
use crate::model::{
    Changes, CheckResult, Evidence, Job, Level, NotifyKind, PostKind, ProofStep, Snapshot,
    SpanKind, StepName, StepResult, Stop, StopKind, Work,
};

impl Step<'_> {
    /// Begins the next check of the baseline, and says whether there was one.
    pub(super) fn begin_baseline_check(&mut self, files: &Snapshot) -> bool {
        let (settings, baseline) = (self.facts.settings, &mut self.state.baseline);
        if baseline.step.is_some()
            || !settings.proof.baseline
            || !self.state.totals.participants.is_empty()
        {
            return false;
        }
        let mut due = settings
            .checks
            .iter()
            .filter(|it| baseline.checks.iter().all(|ran| ran.command != **it));
        if let Some(command) = due.next() {
            self.begin(Work::Check {
                command: command.clone(),
                from: files.clone(),
                baseline: true,
            });
            return true;
        }
        let step = ProofStep::of_baseline(&baseline.checks);
        let failed = Vec::from_iter(
            baseline.checks.iter().filter(|it| !it.passed()).map(CheckResult::report),
        );
        // The proof compares their tests with a claim's, and needs no more of them.
        baseline.checks.iter_mut().for_each(|check| check.output.clear());
        if let (Some(step), false) = (&step, failed.is_empty()) {
            self.tell(PostKind::Message, format!(
                "Baseline: {} failed before any work was done. A claim needs every check to pass, \
                 unless the only tests that fail are these, and the goal does not ask to fix them: \
                 then give `knownFailures` with it.\n\n{}",
                counted(failed.len(), "check"),
                failed.join("\n\n")
            ));
            self.notify(NotifyKind::Notice, "The checks fail already".into(), &step.detail, None);
        }
        self.state.baseline.step = step;
        self.state.baseline.step.clone().inspect(|step| self.log_step(step));
        false
    }

    /// The evidence, if it holds a result for exactly the configured checks.
    pub(super) fn all_checked(&self) -> Option<&Evidence> {
        let commands = &self.facts.settings.checks;
        let evidence = self.state.evidence.as_ref();
        evidence.filter(|evidence| evidence.checks.iter().map(|check| &check.command).eq(commands))
    }

    /// The evidence about `files`, begun afresh unless all of it still holds.
    pub(super) fn evidence_about(&mut self, files: &Snapshot) -> &mut Evidence {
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
        self.state.evidence.insert(evidence)
    }

    /// Begins the first check that has not yet run on `files`, and says whether there was one.
    pub(super) fn begin_next_check(&mut self, files: &Snapshot) -> bool {
        let commands = &self.facts.settings.checks;
        let Some(command) = commands.get(self.evidence_about(files).checks.len()) else {
            return false;
        };
        self.begin(Work::Check { command: command.clone(), from: files.clone(), baseline: false });
        true
    }

    /// `missing` is the program that the check needs and that is not installed.
    pub(super) fn check_ended(
        &mut self,
        job: &Job,
        result: CheckResult,
        missing: Option<String>,
        changes: Option<&Changes>,
    ) {
        self.record_command(job, SpanKind::Check, &result, changes);
        let (Some(changes), None) = (changes, job.cut) else { return };
        if matches!(job.work, Work::Check { baseline: true, .. }) {
            return self.state.baseline.checks.push(result);
        }
        let claimed = self.state.claim.is_some();
        if let Some(program) = missing.filter(|_| claimed) {
            let (check, name) =
                (text::code(&text::headline(&result.command, 200)), text::code(&program));
            let cause = format!("The check {check} needs {name}, which cannot be found.");
            return self.rest(Stop::new(StopKind::CheckMissing, cause).about(&program));
        }
        let Some(evidence) = &mut self.state.evidence else { return };
        if changes.any() {
            // Earlier checks never saw these edits, and the commit is another now.
            (evidence.disturbed, evidence.inspection) = (true, None);
        }
        evidence.files = changes.to.clone();
        let first_try = evidence.first_try.take();
        // One that ran out of time would only do so again.
        if claimed && first_try.is_none() && result.exit_code.is_some() && !result.passed() {
            let message = format!("{} It runs once more.", result.headline());
            evidence.first_try = Some(result);
            return self.log(Level::Info, "check.retried", message);
        }
        evidence.flaky.extend(first_try.filter(|_| result.passed()).map(|first| first.flaky()));
        evidence.checks.push(result.clone());
        let (level, kind) = result.event_kind();
        self.emit(self.event(level, kind, result.headline()).data(result.event_data()));
        if claimed {
            self.conclude_checks();
        }
    }

    fn conclude_checks(&mut self) {
        let count = self.facts.settings.checks.len();
        let passed = |it: &&mut Evidence| {
            it.checks.len() == count && it.checks.iter().all(CheckResult::passed)
        };
        let Some(evidence) = self.state.evidence.as_mut().filter(passed) else { return };
        if evidence.disturbed && !evidence.repeated {
            (evidence.repeated, evidence.disturbed) = (true, false);
            evidence.checks.clear();
            let message = "Files were edited while the checks ran, so they run once more.";
            return self.log(Level::Info, "check.repeated", message);
        }
        let lines: Vec<String> =
            evidence.checks.iter().map(|check| format!("- {}", check.headline())).collect();
        self.tell(PostKind::ChecksPassed, format!("The checks pass.\n\n{}", lines.join("\n")));
    }

    pub(super) fn log_step(&mut self, step: &ProofStep) {
        // For the new tests and the mutants neither result is bad news.
        let bad = matches!(step.result, StepResult::Failed | StepResult::Unavailable)
            && !matches!(step.name, StepName::NewTests | StepName::Mutation);
        let data = json!({"step": step.name, "result": step.result, "log": step.log, "output": step.output});
        let kind = format!("proof.{}", data["step"].as_str().unwrap_or_default());
        let event = self.event(if bad { Level::Warn } else { Level::Info }, &kind, &step.detail);
        self.emit(event.data(data));
    }
}
