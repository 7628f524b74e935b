//! A claim of done, and what was found out about it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{
    Criterion, CriterionState, Doubt, DoubtKind, Gap, GapKind, Inspection, Level, ProofStep,
    Settings, Snapshot, StepName, TestReport, TestSummary, text,
};

/// A participant's word that the goal is met.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Claim {
    pub from: String,
    pub provider: String,
    pub summary: String,
    /// A fingerprint of the goal that it was made of.
    #[serde(default)]
    pub goal: String,
    /// Why the work rightly changes what the existing tests expect.
    #[serde(default, rename = "testChanges")]
    pub test_changes: Option<String>,
    /// Why tests that failed before the work may go on failing.
    #[serde(default, rename = "knownFailures")]
    pub known_failures: Option<String>,
}

/// What was proved about one state of the files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct Evidence {
    /// The files as the last check left them, which is what the auditors saw.
    pub files: Snapshot,
    pub checks: Vec<CheckResult>,
    pub verdicts: Vec<Ruling>,
    /// The claim that it was gathered for, unless a ceiling asked for it.
    pub claim: Option<Claim>,
    /// The checks were run a second time, because files were edited during the first.
    pub repeated: bool,
    /// Files were edited while these checks ran.
    pub disturbed: bool,
    /// Only a claim is inspected.
    pub inspection: Option<Inspection>,
    /// The replays so far, with those that were not needed.
    pub replays: Vec<ProofStep>,
    /// A check that has failed once, and is run again.
    pub first_try: Option<CheckResult>,
    /// One for each check that passed only on its second try.
    pub flaky: Vec<Doubt>,
    /// Verdicts that went back to their auditors for better evidence.
    pub returned: Vec<Ruling>,
}

impl Evidence {
    /// What a careful reviewer should look at first, a sentence each.
    pub(crate) fn doubts(&self) -> Vec<String> {
        let excused = self.replays.iter().filter(|step| step.counts_against_the_work());
        let excused =
            excused.filter(|step| step.name != StepName::CleanCheckout).take(1).map(|step| {
                let reason = self
                    .claim
                    .as_ref()
                    .and_then(|it| Some((it.from.clone(), it.test_changes.clone()?)));
                Doubt {
                    kind: DoubtKind::Excused { detail: step.detail.clone(), reason },
                    names: vec![],
                }
            });
        let read = self.inspection.iter().flat_map(|inspection| &inspection.doubts);
        let guessed = self.inspection.iter().flat_map(|inspection| &inspection.guesses);
        let guessed = if self.has_results() { None } else { Some(guessed) };
        let others = read
            .chain(guessed.into_iter().flatten())
            .chain(self.replays.iter().flat_map(|step| &step.doubt))
            .chain(&self.flaky);
        excused.chain(others.cloned()).map(String::from).collect()
    }

    /// What it does not show, the most serious first.
    pub(crate) fn gaps(&self) -> Vec<Gap> {
        let read = self.inspection.iter().flat_map(|inspection| &inspection.gaps);
        let mut gaps =
            Vec::from_iter(read.chain(self.replays.iter().flat_map(|it| &it.gaps)).cloned());
        gaps.extend(self.known_failures().map(|test| Gap::known_failure(test)));
        for check in self.checks.iter().filter(|it| it.passed() && it.exit_code != Some(0)) {
            let command = text::code(&text::headline(&check.command, 200));
            let text = format!(
                "{command} stopped at a known failure, so any later part of it did not run."
            );
            gaps.push(Gap::new(GapKind::Untried, text));
        }
        gaps.sort_by_key(|gap| gap.kind);
        gaps
    }

    /// Each criterion as the auditors left it. One who finds it unmet outweighs another's evidence.
    pub(crate) fn criteria(&self) -> Vec<Criterion> {
        let mut rulings = self.verdicts.iter().filter(|it| !it.criteria.is_empty());
        let Some(first) = rulings.next() else {
            let (state, detail) = match self.verdicts.last() {
                Some(last) if last.accept => {
                    (CriterionState::Judged, "The auditor gave no evidence for it.")
                }
                _ => (CriterionState::Open, ""),
            };
            let asked = self.inspection.iter().flat_map(|it| &it.criteria);
            return asked.map(|text| Criterion::new(text, state, detail)).collect();
        };
        let mut all = first.criteria.clone();
        for (kept, other) in rulings.flat_map(|it| it.criteria.iter().enumerate()) {
            let rank = |it: &Criterion| (it.state == CriterionState::Unmet, it.state);
            if let Some(kept) = all.get_mut(kept).filter(|kept| rank(other) > rank(kept)) {
                *kept = other.clone();
            }
        }
        all
    }

    pub(crate) fn has_results(&self) -> bool {
        self.checks.iter().any(|check| check.tests.is_some())
    }

    /// The tests that failed, and were excused.
    pub(crate) fn known_failures(&self) -> impl Iterator<Item = &String> {
        self.checks.iter().flat_map(|check| &check.tests).flat_map(|tests| &tests.known)
    }

    /// Every later run of the checks excuses the same failures.
    pub(crate) fn settings_for_replays(&self, settings: &Settings) -> Settings {
        let mut settings = settings.clone();
        settings.proof.known_failures.extend(self.known_failures().cloned());
        settings
    }

    pub(crate) fn step(&self, name: StepName) -> Option<&ProofStep> {
        self.replays.iter().find(|step| step.name == name)
    }

    /// `None` if no check gave a result for each test.
    pub(crate) fn tests(&self) -> Option<TestReport> {
        let of = |name| self.step(name).and_then(|step| step.tests.clone());
        if let Some(compared) = of(StepName::Tests) {
            let fail_without_change =
                of(StepName::NewTests).unwrap_or_default().fail_without_change;
            return Some(TestReport { fail_without_change, ..compared });
        }
        let mut report = self.has_results().then(TestReport::default)?;
        for tests in self.checks.iter().flat_map(|check| &check.tests) {
            report.passed += tests.passed;
            report.failed += tests.failed;
            report.skipped += tests.skipped;
            report.failing.extend(tests.failing.iter().chain(&tests.known).cloned());
        }
        Some(report)
    }

    /// Whether it holds more than the team's word.
    pub fn has_proof(&self) -> bool {
        !self.checks.is_empty() || !self.verdicts.is_empty()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct CheckResult {
    pub command: String,
    /// `None` if it was ended, or could not start.
    pub exit_code: Option<i32>,
    /// The end of its output, after any earlier lines that report failures.
    pub output: String,
    pub seconds: f64,
    pub checkpoint: Option<String>,
    /// The path of its whole output.
    pub log: Option<String>,
    /// `None` if its runner gave no result for each test.
    pub tests: Option<TestSummary>,
}

impl CheckResult {
    pub fn passed(&self) -> bool {
        match &self.tests {
            Some(TestSummary { problem: Some(_), .. }) => false,
            Some(tests) if tests.went_on => {
                self.exit_code == Some(0) && tests.failing.is_empty() && !tests.known.is_empty()
            }
            Some(tests) if tests.failing.is_empty() && !tests.known.is_empty() => {
                self.exit_code.is_some()
            }
            _ => self.exit_code == Some(0),
        }
    }

    /// The tests that it failed by.
    pub fn failing(&self) -> &[String] {
        self.tests.as_ref().map_or(&[], |tests| &tests.failing)
    }

    /// The level and the type of its event.
    pub(crate) fn event_kind(&self) -> (Level, &'static str) {
        if self.passed() { (Level::Info, "check.passed") } else { (Level::Warn, "check.failed") }
    }

    /// The command and how it ended, in one sentence of Markdown.
    pub fn headline(&self) -> String {
        let (first, took) =
            (text::code(&text::headline(&self.command, 200)), text::duration(self.seconds));
        let command = match self.command.lines().filter(|line| !line.trim().is_empty()).count() {
            0 | 1 => first,
            lines => format!("The script of {lines} lines that begins with {first}"),
        };
        let none = TestSummary::default();
        let TestSummary { failing, known, problem, .. } = self.tests.as_ref().unwrap_or(&none);
        let names =
            if failing.is_empty() { String::new() } else { format!(": {}", text::named(failing)) };
        match self.exit_code {
            None => format!("{command} did not run to its end."),
            _ if let Some(problem) = problem => format!("{command} does not count. {problem}"),
            _ if self.passed() && known.is_empty() => format!("{command} passed in {took}."),
            _ if self.passed() => format!(
                "{command} passed in {took}, but for {}.",
                text::counted(known.len(), "known failure")
            ),
            Some(0) => format!("{command} failed after {took}{names}."),
            Some(code) => format!("{command} failed with exit code {code} after {took}{names}."),
        }
    }

    /// The `data` of its event.
    pub(crate) fn event_data(&self) -> serde_json::Value {
        let Self { command, exit_code, checkpoint, log, .. } = self;
        let output = (!self.passed()).then_some(&self.output);
        serde_json::json!({"command": command, "exitCode": exit_code, "checkpoint": checkpoint, "log": log, "output": output})
    }

    /// The doubt about a check that failed like this, and then passed.
    pub(crate) fn flaky(&self) -> Doubt {
        Doubt {
            kind: DoubtKind::Flaky { command: self.command.clone() },
            names: self.failing().to_vec(),
        }
    }

    /// The headline, the excerpt of the output, and where the rest is.
    pub(crate) fn report(&self) -> String {
        let log =
            self.log.as_ref().map(|log| format!("\n\nThe whole output is in {}.", text::code(log)));
        match self.output.trim() {
            "" => self.headline(),
            _ => format!(
                "{}\n\n{}{}",
                self.headline(),
                text::fenced(&self.output),
                log.unwrap_or_default()
            ),
        }
    }
}

/// One auditor's word on a claim.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct Ruling {
    pub auditor: String,
    pub provider: String,
    pub accept: bool,
    pub reason: String,
    /// Remarks that are no reason to reject.
    pub notes: Option<String>,
    pub criteria: Vec<Criterion>,
    /// The evidence of its criteria has yet to be tried.
    #[ts(skip)]
    pub is_untried: bool,
}

/// What an earlier audit of the work found, for the next to rule on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Rejection {
    pub auditor: String,
    pub reason: String,
    pub files: Snapshot,
}
