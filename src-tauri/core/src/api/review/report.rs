//! The morning report: why the run ended, what was proved, and what it cost.

use std::collections::BTreeMap;

use serde::Serialize;
use ts_rs::TS;

use super::changes::{self, RunChanges};
use crate::api::Project;
use crate::checkpoint::history::History;
use crate::config;
use crate::model::{
    Event, Evidence, Gate, Limits, Notice, Proposal, Reason, Result, RunState, Seconds, Share,
    Span, SpanKind, Spend, Status, Timestamp,
};
use crate::store::Store;

const RESTORED: &str = "A restore has changed the files since this evidence was gathered, so the run is no longer verified.";
const RECENT_WORK: usize = 12;
const TIMELINE_SPANS: usize = 2_000;
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// The last stop's message, or the present status if the run has gone on since.
    pub headline: String,
    pub status: Status,
    pub reason: Option<Reason>,
    /// The run is complete, and a check or an auditor stands behind the files as it left them.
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
}

pub fn report(project: &Project, (): ()) -> Result<Report> {
    let store = &project.store;
    let status = crate::api::run::status::status(project, ())?;
    let state = store.run();
    let reason = state.reason.clone().or_else(|| lost_reason(store, &state));
    let restored = |evidence: &Evidence| store.read::<History>().is_restored_since(&evidence.files);
    let restored = state.evidence.as_ref().is_some_and(restored);
    let mut caveats = Vec::from_iter(restored.then(|| RESTORED.to_owned()));
    caveats.extend(weaknesses(store, &state));
    let changes =
        changes::summary(project, ()).inspect_err(|error| caveats.push(error.to_string())).ok();
    caveats.extend(changes.as_ref().and_then(RunChanges::shortfall));
    let mut notices = crate::api::run::notices::list(project, ())?;
    notices.retain(Notice::is_pending);
    let changed_files = |span: &Span| {
        span.kind != SpanKind::Check && span.changes.as_ref().is_some_and(|changes| changes.any())
    };
    let mut work: Vec<Span> =
        store.spans_newest_first().take(200).filter(changed_files).take(RECENT_WORK).collect();
    work.reverse();
    let totals = state.running_totals();
    Ok(Report {
        headline: headline(&state, reason.as_ref()),
        status: state.status,
        reason,
        verified: state.status == Status::Completed
            && state.evidence.as_ref().is_some_and(Evidence::has_proof)
            && !restored,
        evidence: state.evidence,
        caveats,
        changes,
        work,
        notices,
        gate: status.gate,
        proposal: status.proposal,
        held_edits: status.held.into_iter().map(|edit| edit.file).collect(),
        started_at: state.started_at,
        turns: totals.turns,
        spend: totals.spend,
        seconds: totals.seconds,
        participants: totals.participants,
        limits: config::setup(store).settings.limits,
    })
}

/// The run's latest spans, oldest first.
pub fn timeline(project: &Project, (): ()) -> Result<Vec<Span>> {
    let mut spans: Vec<Span> = project.store.spans_newest_first().take(TIMELINE_SPANS).collect();
    spans.reverse();
    Ok(spans)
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
    let mut caveats = Vec::new();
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
