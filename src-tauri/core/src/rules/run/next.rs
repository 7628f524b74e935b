//! Deciding what comes next, once no job is open.

use super::proof::Proof;
use super::step::Step;
use crate::model::{Effect, Level, OpenTurn, Participant, Snapshot, Stop, StopKind, Work};

impl<'a> Step<'a> {
    pub(super) fn advance(&mut self) {
        if self.state.job.is_some() {
            return;
        }
        if let Some(halt) = self.state.halt.take() {
            return self.halt(halt);
        }
        self.suspend_when_due();
        if self.still_waiting() || !self.state.status.is_active() {
            return;
        }
        if let Some(stop) = self.pending_approval().or_else(|| team_gap(self.facts.team)) {
            return self.rest(stop);
        }
        if let Some(question) = &self.state.question {
            return self.rest(question.stop());
        }
        let Some(files) = self.files.take() else { return self.begin(Work::Checkpoint) };
        if self.begin_gate_command(&files) || self.begin_baseline_check(&files) {
            return;
        }
        match self.prove_claim(&files) {
            Proof::Underway => return,
            Proof::Complete => return self.complete(),
            Proof::NeedsAudit | Proof::NoClaim => {}
        }
        if let Some(stop) = self.ceiling() {
            // An unfinished night has evidence too.
            if !self.begin_next_check(&files) {
                self.rest(stop);
            }
            return;
        }
        match self.review() {
            Some(stop) if self.state.claim.is_none() => self.rest(stop),
            _ => self.begin_turn(files),
        }
    }

    /// The auditor who is awaited, or whom the user addressed, or whoever is due.
    pub(super) fn whose_turn(&self) -> Option<&'a Participant> {
        let mut named = self.state.addressed.iter().chain(&self.state.turn);
        self.awaited_auditor()
            .or_else(|| named.find_map(|id| self.member(id)))
            .or_else(|| self.worker_after(self.state.turn.as_deref().unwrap_or_default()))
    }

    /// The next participant in id order who is no auditor, round and round.
    pub(super) fn worker_after(&self, id: &str) -> Option<&'a Participant> {
        let workers = || self.facts.team.iter().filter(|member| !member.auditor);
        workers().find(|member| member.id.as_str() > id).or_else(|| workers().next())
    }

    fn begin_turn(&mut self, from: Snapshot) {
        let Some(member) = self.whose_turn() else { return };
        self.state.turn = Some(member.id.clone());
        let Some(provider) = self.provider_for(member) else { return };
        let audit = self.state.claim.is_some();
        if !audit {
            self.state.addressed.retain(|id| {
                *id != member.id && self.facts.team.iter().any(|other| other.id == *id)
            });
        }
        let what = if audit { "The audit" } else { "The turn" };
        self.log_of(
            &member.id,
            Level::Info,
            "turn.started",
            format!("{what} began, on {provider}."),
        );
        let participant = member.id.clone();
        self.begin(Work::Turn(OpenTurn {
            participant,
            charge: self.charge_for(&provider),
            provider,
            audit,
            from,
            usage: None,
            outdated: false,
            written_at: None,
        }));
    }

    fn suspend_when_due(&mut self) {
        let now = self.now;
        // Long overdue means that the machine slept meanwhile, and somebody has just woken it.
        if self
            .state
            .suspend_at
            .take_if(|at| *at <= now)
            .is_some_and(|at| (now - at).num_seconds() < 15)
        {
            self.state.pending_effects.push(Effect::Suspend);
        }
    }
}

/// Why `team` cannot take a turn, whatever state its providers are in.
pub fn team_gap(team: &[Participant]) -> Option<Stop> {
    let mut workers = team.iter().filter(|member| !member.auditor).peekable();
    Some(if team.is_empty() {
        Stop::new(StopKind::NoTeam, "There is no team.")
    } else if workers.peek().is_none() {
        Stop::new(StopKind::NoWorker, "Every participant is an auditor.")
    } else if workers.all(|member| member.providers().next().is_none()) {
        Stop::new(StopKind::NoCli, "No agent CLI was found for the team.")
    } else {
        return None;
    })
}
