//! The morning report, built once. Its JSON, its text and its Markdown all come from one value.

pub mod branch;
pub mod page;
pub mod proof;
pub mod verdict;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use ts_rs::TS;

use crate::checkpoint::summary::{self, RunChanges};
use crate::config;
use crate::model::forge::ForgeRecord;
use crate::model::{
    AUTODEV, Badge, Criterion, CriterionState, Event, Evidence, Gap, Gate, Limits, Notice,
    ProofStep, Proposal, PullRequest, Reason, Result, RunState, Seconds, Share, Span, SpanKind,
    Spend, Status, StepName, StepResult, TestReport, Timestamp, Unproved, Verdict, text,
};
use crate::rules::verdict::judge;
use crate::store::Store;
use crate::store::project::files::{Inbox, Notices};

const RECENT_WORK: usize = 12;

#[derive(Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// The first line of the goal.
    pub title: String,
    pub goal: String,
    /// What was asked for, and how each was shown.
    pub criteria: Vec<Criterion>,
    /// `None` unless the changed lines were tried.
    pub to_read: Option<LinesToRead>,
    /// What a careful reviewer should look at first, a sentence each. Honest work has none.
    pub doubts: Vec<String>,
    /// What the proof does not show, the most serious first.
    pub gaps: Vec<Gap>,
    /// `None` if no check gave a result for each test.
    pub tests: Option<TestReport>,
    pub badge: Badge,
    /// The six steps, in their order.
    pub proof: Vec<ProofStep>,
    /// The commit that the evidence is about.
    pub proved_commit: Option<String>,
    /// The last stop's message, or the present status if the run has gone on since.
    pub headline: String,
    pub status: Status,
    pub reason: Option<Reason>,
    /// The run is complete, and a check or an auditor stands behind what would land.
    /// With doubts, it takes an auditor.
    pub verified: bool,
    /// The latest checks and verdicts.
    pub evidence: Option<Evidence>,
    /// What weakens the evidence, a sentence each.
    pub caveats: Vec<String>,
    /// `None` when it cannot be read; a caveat then says why.
    pub changes: Option<RunChanges>,
    /// The latest turns that changed files, oldest first.
    pub work: Vec<Span>,
    /// Those that are open or held.
    pub notices: Vec<Notice>,
    pub gate: Option<Gate>,
    pub proposal: Option<Proposal>,
    /// The files whose edits await `accept`.
    pub held_edits: Vec<String>,
    pub started_at: Option<Timestamp>,
    pub turns: u64,
    pub spend: Spend,
    pub seconds: Seconds,
    pub participants: BTreeMap<String, Share>,
    pub limits: Limits,
    /// What confined the turns and checks; `None` until one has run.
    pub sandbox: Option<String>,
    /// As the forge last described it.
    pub pull_request: Option<PullRequest>,
    /// Where the job of `pullRequests` stands, or why a merge did not land the work.
    pub pull_request_note: Option<String>,
}

/// "Read these N lines of M". The gaps say which they are.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct LinesToRead {
    pub lines: usize,
    pub of: usize,
}

impl LinesToRead {
    pub(crate) fn of(evidence: &Evidence, gaps: &[Gap]) -> Option<Self> {
        // With the step turned off, no line is known to be held.
        evidence
            .step(StepName::Mutation)
            .filter(|step| !step.detail.is_empty() && step.result != StepResult::Unavailable)?;
        let lines = gaps.iter().flat_map(|gap| {
            gap.lines.iter().flat_map(|(first, last)| *first..=*last).map(|line| (&gap.path, line))
        });
        let lines = BTreeSet::from_iter(lines).len();
        Some(Self { lines, of: evidence.inspection.as_ref()?.changed_lines.max(lines) })
    }

    pub fn sentence(&self) -> String {
        match self.lines {
            0 => format!("No line to read, of {} changed", self.of),
            1 => format!("Read this 1 line of {}", self.of),
            lines => format!("Read these {lines} lines of {}", self.of),
        }
    }
}

impl Report {
    /// The part that the proof gives.
    fn of(verdict: Verdict, proof: Vec<ProofStep>, evidence: Option<Evidence>) -> Self {
        Self {
            verified: verdict.is_verified(),
            criteria: evidence.as_ref().map(Evidence::criteria).unwrap_or_default(),
            to_read: evidence.as_ref().and_then(|it| LinesToRead::of(it, &verdict.gaps)),
            badge: verdict.badge,
            doubts: verdict.doubts,
            gaps: verdict.gaps,
            tests: evidence.as_ref().and_then(Evidence::tests),
            proved_commit: evidence.as_ref().and_then(|it| it.inspection.as_ref()?.commit.clone()),
            proof,
            evidence,
            ..Self::default()
        }
    }
}

/// What the team has asked and nobody has answered, a sentence each.
pub fn open_questions(store: &Store) -> Result<Vec<String>> {
    let notices = store.try_read::<Notices>()?.notices.into_iter();
    let asked = notices.filter(|notice| notice.is_pending() && notice.from != AUTODEV);
    Ok(asked
        .map(|it| format!("{} has an open question: {}", it.from, text::sentence(&it.text)))
        .collect())
}

pub fn build(store: &Store) -> Report {
    let still = store.hold_still();
    let (state, setup, inbox) = (store.run(), config::setup(store), store.read::<Inbox>());
    drop(still);
    let reason = state.reason.clone().or_else(|| lost_reason(store, &state));
    let changes = summary::summary(store);
    let proof = proof::steps(&state, &setup);
    let mut caveats = Vec::new();
    let facts = verdict::facts(store, &state, &setup, &proof).unwrap_or_else(|error| {
        caveats.push(format!("What the branch holds cannot be read. {error}"));
        let voided = Some(Unproved::Unreadable);
        crate::rules::verdict::Facts { voided, ..verdict::unread(&state, &setup, &proof) }
    });
    let (voided, verdict) = (facts.voided.map(Unproved::sentence), judge(&facts));
    caveats.extend(voided.map(str::to_owned));
    caveats.extend(weaknesses(store, &state));
    caveats.extend(changes.shortfall());
    let mut notices = store.read::<Notices>().notices;
    notices.retain(Notice::is_pending);
    let changed_files = |span: &Span| {
        span.kind != SpanKind::Check && span.changes.as_ref().is_some_and(|changes| changes.any())
    };
    let mut work: Vec<Span> =
        store.spans_newest_first().take(200).filter(changed_files).take(RECENT_WORK).collect();
    work.reverse();
    let totals = state.running_totals();
    let forge = store.read::<ForgeRecord>();
    let open = Vec::from_iter(
        setup.criteria(&state).iter().map(|it| Criterion::new(it, CriterionState::Open, "")),
    );
    let mut report = Report {
        sandbox: crate::sandbox::wording::for_report(&totals),
        title: text::title_of_goal(&setup.goal),
        goal: text::abridged(setup.goal.trim(), 16 * 1024, "the rest is in the goal's file"),
        headline: outcome(&state, reason.as_ref(), &changes, voided),
        status: state.status,
        reason,
        pull_request_note: forge
            .note(changes.landed, changes.commits.last().map(|commit| &*commit.id)),
        pull_request: forge.pull_request,
        caveats,
        changes: Some(changes),
        work,
        notices,
        gate: state.gate.filter(|gate| !gate.approved && !inbox.answers(&gate.id)),
        proposal: state.proposal.filter(|proposal| !inbox.answers(&proposal.id)),
        held_edits: setup.held.into_iter().map(|edit| edit.file).collect(),
        started_at: state.started_at,
        turns: totals.turns,
        spend: totals.spend,
        seconds: totals.seconds,
        participants: totals.participants,
        limits: setup.settings.limits,
        ..Report::of(verdict, proof, state.evidence)
    };
    if report.criteria.is_empty() {
        report.criteria = open;
    }
    report
}

/// A completed run's first line says what has become of it since.
fn outcome(
    state: &RunState,
    reason: Option<&Reason>,
    changes: &RunChanges,
    voided: Option<&str>,
) -> String {
    let Some(cause) = reason.filter(|_| !state.status.is_active()).map(|reason| &reason.cause)
    else {
        return headline(state, reason);
    };
    match (
        changes.base.as_ref().filter(|_| changes.landed),
        voided.filter(|_| state.status == Status::Completed),
    ) {
        (Some(base), _) => format!("{cause} Its work has landed in {base}."),
        (None, Some(why)) => format!("The run had completed. {why}"),
        (None, None) => headline(state, reason),
    }
}

/// When `state.json` has lost why the run stopped, the log still has it.
fn lost_reason(store: &Store, state: &RunState) -> Option<Reason> {
    let mut events =
        (state.status == Status::Idle).then(|| store.events().before(None).take(200))?;
    events.find_map(|entry| {
        let Event { kind, message, ts, .. } = entry.event;
        Some(Reason { kind, message, ts, ..Reason::default() }.completed())
            .filter(|it| it.stop.is_some())
    })
}

fn headline(state: &RunState, reason: Option<&Reason>) -> String {
    let status = state.status.label();
    match (reason, &state.turn) {
        (Some(reason), _) if state.status.is_active() => {
            format!("The run is {status}. {}", reason.message)
        }
        (Some(reason), _) => reason.message.clone(),
        _ if state.status == Status::Idle => {
            "The run is idle. Write a goal with `autodev send`, then run `autodev start`.".into()
        }
        (None, Some(turn)) => format!("The run is {status}, and it is {turn}'s turn."),
        (None, None) => format!("The run is {status}."),
    }
}

fn weaknesses(store: &Store, state: &RunState) -> Vec<String> {
    let Some(evidence) = &state.evidence else { return Vec::new() };
    let is_last = |why: &&String| {
        evidence.replays.iter().any(|step| step.detail == **why)
            && state.status != Status::Completed
    };
    let earlier = state.tampering.iter().filter(|why| !is_last(why));
    let mut caveats =
        Vec::from_iter(earlier.map(|why| {
            format!("An earlier claim was refused for tampering with the tests. {why}")
        }));
    let latest = store.spans_newest_first().take(50).find_map(|span| span.changes);
    if latest.is_some_and(|changes| changes.to.tree != evidence.files.tree) {
        caveats.push("The team has changed files since this evidence was gathered.".to_owned());
    }
    if evidence.disturbed {
        caveats.push(
            "Files were edited while the checks ran, perhaps by the checks themselves.".to_owned(),
        );
    }
    if let Some(claim) = &evidence.claim {
        let same: Vec<&str> = evidence
            .verdicts
            .iter()
            .filter(|verdict| verdict.provider == claim.provider)
            .map(|verdict| verdict.auditor.as_str())
            .collect();
        if !same.is_empty() {
            let (both, vendor) =
                (format!("{} and {}", claim.from, same.join(" and ")), &claim.provider);
            caveats.push(format!(
                "{both} ran on the same vendor, {vendor}, which makes the audit less independent."
            ));
        }
    }
    caveats
}
