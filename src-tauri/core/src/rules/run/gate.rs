//! Gates and team proposals: what the team may do only with the user's approval.

use serde_json::json;

use super::step::Step;
use crate::model::text::sentence;
use crate::model::{
    Changes, CheckResult, Effect, Gate, Job, Level, Participant, PostKind, Proposal, Snapshot,
    SpanKind, Status, Stop, StopKind, Work,
};

impl Step<'_> {
    pub(super) fn request_gate(&mut self, from: &str, summary: String, command: Option<String>) {
        let gate =
            Gate { id: self.new_id(), from: from.to_owned(), summary, command, approved: false };
        self.log_gate(
            &gate,
            Level::Info,
            "gate.requested",
            format!("Asks for approval: {}", sentence(&gate.summary)),
        );
        let approved = gate
            .command
            .as_ref()
            .is_some_and(|command| self.facts.settings.gates.auto_approve.contains(command));
        if approved {
            self.log_gate(
                &gate,
                Level::Info,
                "gate.auto_approved",
                "Its command is one of the approved gates.",
            );
        }
        self.state.gate = Some(Gate { approved, ..gate });
    }

    fn log_gate(&mut self, gate: &Gate, level: Level, kind: &str, message: impl Into<String>) {
        let data = json!({ "gate": gate.id, "command": gate.command });
        self.emit(self.event(level, kind, message).role(&gate.from).data(data));
    }

    pub(super) fn propose(
        &mut self,
        from: &str,
        reason: String,
        add: Vec<Participant>,
        remove: Vec<String>,
    ) {
        self.log_of(
            from,
            Level::Info,
            "team.proposed",
            format!("Proposes a change of team: {}", sentence(&reason)),
        );
        self.state.proposal =
            Some(Proposal { id: self.new_id(), from: from.to_owned(), reason, add, remove });
    }

    pub(super) fn pending_approval(&self) -> Option<Stop> {
        let gate = self.state.gate.as_ref().filter(|gate| !gate.approved);
        let gate = gate.map(|gate| {
            format!("{} asks for your approval: {}", gate.from, sentence(&gate.summary))
        });
        let proposal = self.state.proposal.as_ref().map(|proposal| {
            format!("{} proposes a change of team: {}", proposal.from, sentence(&proposal.reason))
        });
        Some(Stop::new(StopKind::Gated, gate.or(proposal)?))
    }

    pub(super) fn approve(&mut self, id: &str) {
        if let Some(gate) = self.take_gate(id) {
            self.log_gate(
                &gate,
                Level::Info,
                "gate.approved",
                format!("You approved: {}", sentence(&gate.summary)),
            );
            match gate.command {
                Some(_) => self.state.gate = Some(Gate { approved: true, ..gate }),
                None => self.tell(PostKind::Gate, format!("The user approved: {}", gate.summary)),
            }
        } else if let Some(Proposal { from, add, remove, .. }) = self.take_proposal(id) {
            let joined = add.iter().map(|member| format!("{} joins", member.id));
            let change: Vec<String> =
                joined.chain(remove.iter().map(|id| format!("{id} leaves"))).collect();
            let change = change.join(", ");
            self.state.pending_effects.push(Effect::ChangeTeam { add, remove });
            self.log_of(
                &from,
                Level::Info,
                "team.approved",
                format!("You approved the change of team: {change}."),
            );
            self.tell(
                PostKind::Proposal,
                format!("The user approved the change of team: {change}."),
            );
        }
    }

    pub(super) fn deny(&mut self, id: &str, reason: Option<&str>) {
        let why = reason.map(|reason| format!("\n\nTheir reason: {reason}")).unwrap_or_default();
        let logged =
            reason.map(|reason| format!(" Your reason: {}", sentence(reason))).unwrap_or_default();
        if let Some(gate) = self.take_gate(id) {
            self.log_gate(
                &gate,
                Level::Info,
                "gate.denied",
                format!("You denied: {}{logged}", sentence(&gate.summary)),
            );
            self.keep_denial(&gate.summary, &why);
            self.tell(
                PostKind::Gate,
                format!("The user denied: {}{why}\n\nDo not do it by another route.", gate.summary),
            );
        } else if let Some(proposal) = self.take_proposal(id) {
            self.log_of(
                &proposal.from,
                Level::Info,
                "team.denied",
                format!("You denied the change of team.{logged}"),
            );
            self.keep_denial(&format!("A change of team: {}", proposal.reason), &why);
            self.tell(PostKind::Proposal, format!("The user denied the change of team.{why}"));
        }
    }

    /// A post scrolls out of a fresh session's prompt, and a denial must not.
    fn keep_denial(&mut self, what: &str, why: &str) {
        const KEPT: usize = 30;
        let denied = &mut self.state.denied;
        let rest = "all of it is in the thread";
        denied
            .push([what, why].map(|part| crate::model::text::abridged(part, 1024, rest)).concat());
        denied.drain(..denied.len().saturating_sub(KEPT));
    }

    /// An answer names its gate, so a late or repeated one never answers the next.
    fn take_gate(&mut self, id: &str) -> Option<Gate> {
        let gate = self.state.gate.take_if(|gate| gate.id == id && !gate.approved)?;
        self.ungate();
        Some(gate)
    }

    fn take_proposal(&mut self, id: &str) -> Option<Proposal> {
        let proposal = self.state.proposal.take_if(|proposal| proposal.id == id)?;
        self.ungate();
        Some(proposal)
    }

    fn ungate(&mut self) {
        if self.state.status == Status::Gated {
            self.go_on();
        }
    }

    /// Begins the command of an approved gate, and says whether there was one.
    pub(super) fn begin_gate_command(&mut self, files: &Snapshot) -> bool {
        let Some(Gate { command: Some(command), from: asker, approved: true, .. }) =
            self.state.gate.clone()
        else {
            return false;
        };
        self.begin(Work::Gate { command, asker, from: files.clone() });
        true
    }

    pub(super) fn gate_ended(&mut self, job: &Job, result: CheckResult, changes: Option<&Changes>) {
        self.record_command(job, SpanKind::Gate, &result, changes);
        let Some(gate) = self.state.gate.take() else { return };
        if result.passed() {
            self.log_gate(&gate, Level::Info, "gate.finished", result.headline());
            self.tell(
                PostKind::Gate,
                format!(
                    "The gate was approved, and AutoDev ran its command.\n\n{}",
                    result.report()
                ),
            );
        } else {
            self.log_gate(
                &gate,
                Level::Warn,
                "loop.gate_failed",
                format!("{} It is not run again, and the team is told.", result.headline()),
            );
            self.tell(
                PostKind::Gate,
                format!(
                    "The gate was approved, but its command failed. It is not run again.\n\n{}",
                    result.report()
                ),
            );
        }
    }
}
