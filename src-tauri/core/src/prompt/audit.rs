//! The sections that only an auditor is given.

use super::{LIST_BYTES, bullets, quoted};
use crate::model::text::{self, abridged};
use crate::model::{CheckResult, Claim, Criterion, Evidence, ProofStep, Rejection};

/// How much of a passing check's output an auditor is shown.
const PASSED_LINES: usize = 8;

pub struct Audit<'a> {
    pub claim: &'a Claim,
    pub evidence: &'a Evidence,
    pub baseline: Option<&'a ProofStep>,
    pub files: &'a str,
    pub changed_tests: &'a [String],
    pub patch: &'a str,
    /// The earlier rejections of this work, the oldest first, and what changed since the last.
    pub rejections: &'a [Rejection],
    pub patch_since: &'a str,
}

/// Each as its title and its text. `me` is the auditor's id.
pub(super) fn sections(audit: &Audit, me: &str, has_criteria: bool) -> Vec<(&'static str, String)> {
    let evidence = audit.evidence;
    let added = evidence.tests().unwrap_or_default().added;
    let unwritten = "The goal names none, so you write them: two to six things that a person could check, which \
                     together are all that it asks for. They are then fixed.";
    vec![
        ("Criteria", if has_criteria { String::new() } else { unwritten.into() }),
        ("The checks, which AutoDev ran on these very files", check_results(evidence)),
        ("The other steps of the proof", proof_steps(audit)),
        ("Doubts: rule on each of them", bullets(evidence.doubts().into_iter())),
        (
            "Gaps: what the proof does not show",
            bullets(evidence.gaps().into_iter().map(|gap| gap.text)),
        ),
        (
            "The ids of the tests that the work added",
            bullets(added.iter().map(|id| text::code(id))),
        ),
        (
            "Changed tests: read each of them",
            bullets(audit.changed_tests.iter().map(|test| text::code(test))),
        ),
        ("All that the run changed", diff(audit)),
        ("Earlier audits of this work", earlier(audit)),
        ("Your verdict has come back", returned(evidence, me)),
    ]
}

fn check_results(evidence: &Evidence) -> String {
    if evidence.checks.is_empty() {
        return "The project has none, so nothing but your audit stands behind this claim."
            .to_owned();
    }
    let brief = |check: &CheckResult| {
        let last: Vec<&str> = check.output.lines().rev().take(PASSED_LINES).collect();
        CheckResult {
            output: last.into_iter().rev().collect::<Vec<_>>().join("\n"),
            ..check.clone()
        }
        .report()
    };
    let results: Vec<String> = evidence.checks.iter().map(brief).collect();
    let no_results = if evidence.tests().is_some() {
        ""
    } else {
        "\n\nThey give no result for each test, so evidence must be a command."
    };
    abridged(&results.join("\n\n"), 2 * LIST_BYTES, "all of them passed") + no_results
}

fn proof_steps(audit: &Audit) -> String {
    let describe = |step: &ProofStep| {
        let failure = if step.counts_against_the_work() { step.output.as_deref() } else { None };
        let failure = failure.map(|output| format!("\n\n{output}\n")).unwrap_or_default();
        format!("- {}, {}: {}{failure}\n", step.name.row().label, step.result.label(), step.detail)
    };
    let steps = audit
        .baseline
        .into_iter()
        .chain(&audit.evidence.replays)
        .filter(|it| !it.detail.is_empty());
    let reasons = [
        ("The claimant's reason for changing tests", &audit.claim.test_changes),
        (
            "Its reason for leaving tests failing. Reject if the goal asks for them to pass",
            &audit.claim.known_failures,
        ),
    ];
    let reasons = reasons
        .into_iter()
        .filter_map(|(what, why)| Some(format!("\n{what}:\n{}\n", quoted(why.as_ref()?))));
    abridged(
        &steps.map(describe).chain(reasons).collect::<String>(),
        3 * LIST_BYTES,
        "the logs have the rest",
    )
}

fn diff(audit: &Audit) -> String {
    if audit.files.trim().is_empty() {
        return "No file was changed.".to_owned();
    }
    let files = abridged(audit.files, LIST_BYTES, "there are more files");
    format!("{}\n\n{}", text::fenced(&files), text::fenced(audit.patch))
}

fn earlier(audit: &Audit) -> String {
    if audit.rejections.is_empty() {
        return String::new();
    }
    let finding = |it: &Rejection| {
        format!(
            "`{}` rejected it:\n{}\n\n",
            it.auditor,
            quoted(&abridged(&it.reason, LIST_BYTES, "all of it is in the thread"))
        )
    };
    let since = match audit.patch_since {
        "" => "No file has changed since.".to_owned(),
        patch => format!("This is the change since:\n\n{}", text::fenced(patch)),
    };
    format!(
        "{}{since}\n\nRule on each of those findings. Beyond them, reject only for what this change caused, or for what \
         breaks a criterion. Anything else goes in `notes`, so that the audits come to an end.",
        String::from_iter(audit.rejections.iter().map(finding))
    )
}

fn returned(evidence: &Evidence, me: &str) -> String {
    let Some(ruling) = evidence.returned.iter().find(|it| it.auditor == me) else {
        return String::new();
    };
    let row = |it: &Criterion| {
        let given = serde_json::json!({"text": it.text, "tests": it.tests, "command": it.command});
        let output =
            it.output.as_deref().filter(|output| it.is_wanting && !output.trim().is_empty());
        let output = output.map(|output| {
            format!("\n{}", quoted(&abridged(output, 2_000, "the log has the rest")))
        });
        let verdict = if it.is_wanting { "Does not count" } else { "Give it again as it is" };
        format!("- {given}\n  {verdict}. {}{}\n", it.detail, output.unwrap_or_default())
    };
    format!(
        "You accepted, and not all of your evidence held when AutoDev tried it. This is the one chance to mend that. \
         Give the whole verdict again, with better evidence or with none. If the failure shows a fault of the work, reject it.\n\n{}",
        abridged(
            &String::from_iter(ruling.criteria.iter().map(row)),
            3 * LIST_BYTES,
            "the list goes on"
        )
    )
}
