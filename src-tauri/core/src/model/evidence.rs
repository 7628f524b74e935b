//! A claim of done, and what was found out about it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Doubt, DoubtKind, Inspection, Level, ProofStep, Snapshot, StepName, text};

/// A participant's word that the goal is met.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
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
}

impl Evidence {
    /// What a careful reviewer should look at first, a sentence each.
    pub(crate) fn doubts(&self) -> Vec<String> {
        let excused = self.replays.iter().filter(|step| step.counts_against_the_work());
        let excused = excused.filter(|step| step.name == StepName::OriginalTests).map(|step| {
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
        let others =
            read.chain(self.replays.iter().flat_map(|step| &step.doubt)).chain(&self.flaky);
        excused.chain(others.cloned()).map(String::from).collect()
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
}

impl CheckResult {
    pub fn passed(&self) -> bool {
        self.exit_code == Some(0)
    }

    /// The level and the type of its event.
    pub(crate) fn event_kind(&self) -> (Level, &'static str) {
        if self.passed() { (Level::Info, "check.passed") } else { (Level::Warn, "check.failed") }
    }

    /// The command and how it ended, in one sentence of Markdown.
    pub fn headline(&self) -> String {
        let (command, took) =
            (text::code(&text::headline(&self.command, 200)), text::duration(self.seconds));
        match self.exit_code {
            Some(0) => format!("{command} passed in {took}."),
            Some(code) => format!("{command} failed with exit code {code} after {took}."),
            None => format!("{command} did not run to its end."),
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
        Doubt { kind: DoubtKind::Flaky { command: self.command.clone() }, names: Vec::new() }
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
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Ruling {
    pub auditor: String,
    pub provider: String,
    pub accept: bool,
    pub reason: String,
}
