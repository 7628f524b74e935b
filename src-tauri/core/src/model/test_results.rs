//! What the test runners said, in short. `checks/results` has the result of each test.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// The most ids in one list of a report or of the state.
pub(crate) const LISTED_TESTS: usize = 1_000;

/// Of one check.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct TestSummary {
    pub passed: u32,
    pub failed: u32,
    pub skipped: u32,
    /// The tests that failed, but for the `known` ones.
    pub failing: Vec<String>,
    /// The known failures that failed.
    pub known: Vec<String>,
    /// Each of `failing` failed before the work too.
    pub failed_before: bool,
    /// A runner was told to exit 0 in spite of its failures, so the exit code speaks of the rest.
    pub went_on: bool,
    /// Why a report could not be read.
    pub problem: Option<String>,
}

/// Of all the checks of a claim.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct TestReport {
    pub passed: u32,
    pub failed: u32,
    pub skipped: u32,
    /// The ids of the tests that the work added.
    pub added: Vec<String>,
    /// Those of them that do not pass without the change.
    pub fail_without_change: Vec<String>,
    pub failing: Vec<String>,
}
