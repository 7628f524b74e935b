//! The steps of the proof, as one table. `proof/replay.rs` has a function for each replay.

use super::{Claim, ProofSettings, ProofStep, StepName, StepResult};

pub(crate) struct StepRow {
    pub name: StepName,
    pub label: &'static str,
    /// What runs on which files, for a reader who has never heard of AutoDev.
    pub tree: &'static str,
    /// For a replay, each case in which it is not needed. No other step has any.
    pub skipped_if: &'static [SkipRule],
    pub on_failure: OnFailure,
}

type SkipRule = (fn(&ChangeFacts) -> bool, &'static str);

pub(crate) enum OnFailure {
    /// It is not held against the work.
    Noted,
    /// Its gaps go to the team once, with this advice. That is no refusal.
    HandsBack(&'static str),
    /// With this advice to the team.
    Refuses(&'static str),
    /// The same, unless the claim gave `testChanges`. Then it stays a doubt.
    RefusesUnlessExcused(&'static str),
}

/// What decides which replays a change needs.
pub(crate) struct ChangeFacts<'a> {
    pub switches: &'a ProofSettings,
    pub has_checks: bool,
    pub has_commit: bool,
    /// The checks may have seen something that would not land.
    pub saw_more: bool,
    pub had_tests: bool,
    pub changes_tests: bool,
    pub adds_tests: bool,
}

const OFF: &str = "It is turned off in the settings.";
const NO_CHECKS: SkipRule = (|it| !it.has_checks, "The project has no checks.");

#[rustfmt::skip]
pub(crate) static STEPS: &[StepRow] = &[
    StepRow { name: StepName::Baseline, label: "Baseline", tree: "the checks, before the change", skipped_if: &[], on_failure: OnFailure::Noted },
    StepRow { name: StepName::Checks, label: "Checks", tree: "the project's own, after it", skipped_if: &[], on_failure: OnFailure::Refuses("") },
    StepRow {
        name: StepName::CleanCheckout, label: "Clean checkout", tree: "the checks, on the commit alone",
        skipped_if: &[
            NO_CHECKS, (|it| !it.switches.clean_checkout, OFF), (|it| !it.has_commit, "The run makes no commits."),
            (|it| !it.saw_more, "The working folder holds only what would land."),
        ],
        on_failure: OnFailure::Refuses(
            "Only committed files land. If you wrote files that the code needs, move them out of ignored paths or \
             take their rule out of `.gitignore`. Declare each package that you need, and undo an edit of one by \
             installing it again. Files that a tool generates, or that are the user's own, belong in the user's \
             `setup` or `copy` setting: if you cannot work without them, call `give_up` and name them."),
    },
    StepRow {
        name: StepName::Tests, label: "Each test", tree: "its result before the change, and after",
        skipped_if: &[NO_CHECKS],
        on_failure: OnFailure::RefusesUnlessExcused(
            "Each test that ran before the work must still run, and pass. Undo whatever removes, skips or \
             cuts short these. If the goal rightly takes them away, claim again with `testChanges` saying why. \
             If it cannot be done, call `give_up`."),
    },
    StepRow {
        name: StepName::OriginalTests, label: "Original tests", tree: "the new code, with the tests as they were",
        skipped_if: &[
            NO_CHECKS, (|it| !it.switches.original_tests, OFF),
            (|it| !it.changes_tests, "No test and no file of the runner's was changed."),
            (|it| !it.had_tests, "The project had no tests before."),
        ],
        on_failure: OnFailure::RefusesUnlessExcused(
            "Put the tests back, and make the code pass them. If the goal rightly changes what they expect, \
             claim again with `testChanges` saying why. Do so too if one of those files is no test: the user \
             can settle that for good with `!its/path` in the `proof.tests` setting. If it cannot be done, call `give_up`."),
    },
    StepRow {
        name: StepName::NewTests, label: "New tests", tree: "they should fail on the old code",
        skipped_if: &[NO_CHECKS, (|it| !it.switches.new_tests, OFF), (|it| !it.adds_tests, "No test was added or changed.")],
        on_failure: OnFailure::Noted,
    },
    StepRow {
        name: StepName::Mutation, label: "Changed lines", tree: "a test should notice when one is changed",
        skipped_if: &[(|it| it.switches.mutation_minutes == 0.0, "")],
        on_failure: OnFailure::HandsBack(
            "The checks pass, but no test holds these lines of yours. This is no refusal, and you are asked only once. \
             Add or strengthen tests so that each of these changes would make one fail, and remove code that nothing \
             needs. Leave a line alone if the change could not matter, or no test can reach it. Then claim again."),
    },
    StepRow { name: StepName::Audit, label: "Audit", tree: "a second agent's review", skipped_if: &[], on_failure: OnFailure::Refuses("") },
    StepRow { name: StepName::Criteria, label: "Criteria", tree: "the auditor's evidence, with the change and without", skipped_if: &[], on_failure: OnFailure::Noted },
];

impl StepName {
    pub(crate) fn row(self) -> &'static StepRow {
        // The rows stand in the order of the names.
        &STEPS[self as usize]
    }

    /// The steps that run the checks in a fresh checkout, in their order.
    pub(crate) fn replays() -> impl Iterator<Item = Self> {
        STEPS.iter().filter(|row| !row.skipped_if.is_empty()).map(|row| row.name)
    }

    pub(crate) fn skipped(self, facts: &ChangeFacts) -> Option<ProofStep> {
        let (_, why) = self.row().skipped_if.iter().find(|(applies, _)| applies(facts))?;
        Some(ProofStep::new(self, StepResult::Skipped, *why))
    }
}

impl ProofStep {
    pub(crate) fn advice_if_refused(&self, claim: Option<&Claim>) -> Option<&'static str> {
        let is_excused = claim.is_some_and(|claim| claim.test_changes.is_some());
        match self.name.row().on_failure {
            _ if self.result != StepResult::Failed => None,
            OnFailure::Refuses(advice) => Some(advice),
            OnFailure::RefusesUnlessExcused(advice) if !is_excused => Some(advice),
            _ => None,
        }
    }

    pub(crate) fn counts_against_the_work(&self) -> bool {
        self.advice_if_refused(None).is_some()
    }
}
