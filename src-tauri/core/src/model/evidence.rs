//! A claim of done, and what was found out about it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Level, Snapshot, text};

/// A participant's word that the goal is met.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Claim {
    pub from: String,
    pub provider: String,
    pub summary: String,
    /// A fingerprint of the goal that it was made of.
    #[serde(default)]
    pub goal: String,
}

/// What was proved about one state of the files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct Evidence {
    /// The files as the last check left them, which is what the auditors saw.
    pub files: Snapshot,
    pub checks: Vec<CheckResult>,
    pub verdicts: Vec<Verdict>,
    /// The claim that it was gathered for, unless a ceiling asked for it.
    pub claim: Option<Claim>,
    /// The checks were run a second time, because files were edited during the first.
    pub repeated: bool,
    /// Files were edited while these checks ran.
    pub disturbed: bool,
}

impl Evidence {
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
    /// The end of its output.
    pub output: String,
    pub seconds: f64,
    pub checkpoint: Option<String>,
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

    /// The headline, and the end of the output.
    pub(crate) fn report(&self) -> String {
        match self.output.trim() {
            "" => self.headline(),
            _ => format!("{}\n\n{}", self.headline(), text::fenced(&self.output)),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Verdict {
    pub auditor: String,
    pub provider: String,
    pub accept: bool,
    pub reason: String,
}
