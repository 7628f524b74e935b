//! The steps by which a claim of done is proved.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{CheckResult, Doubt, Gap, TestReport};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ProofStep {
    pub name: StepName,
    pub result: StepResult,
    /// What was found, or why the step did not run and how to fix that.
    pub detail: String,
    /// The path of the output that decided it.
    #[serde(default)]
    pub log: Option<String>,
    /// The lines of that output which report a failure.
    #[serde(default)]
    pub output: Option<String>,
    /// What it gives a reviewer cause to look at.
    #[serde(default)]
    pub doubt: Option<Doubt>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(skip)]
    pub gaps: Vec<Gap>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(skip)]
    pub tests: Option<TestReport>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum StepName {
    Baseline,
    Checks,
    CleanCheckout,
    Tests,
    OriginalTests,
    NewTests,
    Mutation,
    Audit,
    Criteria,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum StepResult {
    Passed,
    Failed,
    /// It was not needed.
    Skipped,
    /// It could not run, through no fault of the team's.
    Unavailable,
}

impl StepResult {
    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Skipped => "skipped",
            Self::Unavailable => "unavailable",
        }
    }
}

impl ProofStep {
    pub(crate) fn new(name: StepName, result: StepResult, detail: impl Into<String>) -> Self {
        Self {
            name,
            result,
            detail: detail.into(),
            log: None,
            output: None,
            doubt: None,
            gaps: Vec::new(),
            tests: None,
        }
    }

    /// `None` for no checks.
    pub(crate) fn of_baseline(checks: &[CheckResult]) -> Option<Self> {
        let failed = Vec::from_iter(checks.iter().filter(|check| !check.passed()));
        let Some(first) = failed.first() else {
            let detail = "The checks passed before anything was changed.";
            return Some(
                Self::new(StepName::Baseline, StepResult::Passed, detail).showing(checks.last()?),
            );
        };
        let headlines = Vec::from_iter(failed.iter().map(|check| check.headline())).join(" ");
        let detail = format!("The checks failed before anything was changed. {headlines}");
        Some(Self::new(StepName::Baseline, StepResult::Failed, detail).showing(first))
    }

    /// With the log of `check`, and its failure if it failed.
    pub(crate) fn showing(self, check: &CheckResult) -> Self {
        Self { log: check.log.clone(), output: (!check.passed()).then(|| check.report()), ..self }
    }
}

/// What reading a claimed change found, before anything ran.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct Inspection {
    /// The commit that `land` would merge. With `git.commit` off there is none.
    pub commit: Option<String>,
    /// That commit's tree.
    pub tree: Option<String>,
    /// Why the claim cannot stand, whatever the checks say.
    pub refusal: Option<String>,
    pub doubts: Vec<Doubt>,
    /// Doubts from patterns, for a project whose runner gives no result for each test.
    pub guesses: Vec<Doubt>,
    pub gaps: Vec<Gap>,
    /// The lines that the work added or changed, but for those of generated files.
    pub changed_lines: usize,
    /// Those that the goal itself gives.
    pub criteria: Vec<String>,
    /// The replays that are not needed, each with the reason.
    pub skipped: Vec<ProofStep>,
    /// Names all that a replay's result depends on.
    pub key: String,
}

/// The checks on the files as the run found them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Baseline {
    pub checks: Vec<CheckResult>,
    /// Set once every check has run.
    pub step: Option<ProofStep>,
}

/// The replays of the last claim, for a claim of the very same files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Replayed {
    pub key: String,
    pub steps: Vec<ProofStep>,
}
