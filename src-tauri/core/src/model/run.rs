//! `state.json`: all that a restart needs in order to go on with a run.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    Baseline, Block, Claim, Effect, Evidence, Gate, Halt, Job, OpenTurn, Proposal, Reason,
    Replayed, Status, Stop, StopKind, Timestamp, Totals, Unrecorded, Wait, Work, text,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct RunState {
    pub status: Status,
    /// Whose turn is open, or due.
    pub turn: Option<String>,
    pub heartbeat: Option<Timestamp>,
    /// Why the run is at rest or waiting; `None` while it runs.
    #[serde(deserialize_with = "Reason::read_stored")]
    pub reason: Option<Reason>,
    pub started_at: Option<Timestamp>,
    pub until: Option<Timestamp>,
    #[serde(flatten)]
    pub totals: Totals,
    pub counters: Counters,
    pub gate: Option<Gate>,
    pub proposal: Option<Proposal>,
    /// What the user was asked and has not answered. No turn begins while there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<Question>,
    pub claim: Option<Claim>,
    pub evidence: Option<Evidence>,
    pub baseline: Baseline,
    pub replayed: Replayed,
    /// Why each earlier claim was refused for what it did to the tests.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tampering: Vec<String>,
    /// The team has been told once of the lines that no test holds.
    pub saw_survivors: bool,
    pub criteria: super::WrittenCriteria,
    /// Since the run last completed, the oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rejections: Vec<super::Rejection>,
    pub job: Option<Job>,
    pub wait: Option<Wait>,
    /// A pause or a stop that takes effect once the open job has ended.
    pub halt: Option<Halt>,
    /// Whom the user addressed, in order; they go before whoever is due.
    pub addressed: Vec<String>,
    /// Providers that turns are routed past.
    pub blocked: BTreeMap<String, Block>,
    /// Work whose closing checkpoint failed, and is made up for before anything else.
    pub unrecorded: Option<Unrecorded>,
    /// The gates and changes of team that the user denied, each with the reason.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub denied: Vec<String>,
    pub suspend_at: Option<Timestamp>,
    /// Makes ids unique within one millisecond.
    pub seq: u64,
    /// Operations that took effect and may still be in the inbox.
    pub taken: Vec<String>,
    /// Effects that were decided and may not have been carried out.
    #[serde(rename = "owed")]
    pub pending_effects: Vec<Effect>,
}

/// What a participant said as it gave the turn to the user.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Question {
    pub from: String,
    pub text: String,
}

impl Question {
    const HANDED_OVER: &str = " gave the turn to you: ";

    /// The stop at which a run waits for the answer.
    pub fn stop(&self) -> Stop {
        let cause = [&self.from, Self::HANDED_OVER, &text::sentence(&self.text)].concat();
        Stop::new(StopKind::AwaitingUser, cause)
    }
}

impl RunState {
    /// Also of a run that release 353e8c3 left waiting, which has it only in its reason.
    pub fn open_question(&self) -> Option<Question> {
        if self.question.is_some() || self.status != Status::AwaitingUser {
            return self.question.clone();
        }
        let (from, text) = self.reason.as_ref()?.cause.split_once(Question::HANDED_OVER)?;
        Some(Question { from: from.to_owned(), text: text.to_owned() })
    }

    /// `stop`, with any open question after its cause, so that a pause does not hide that.
    pub fn with_question(&self, stop: Stop) -> Stop {
        let Some(Question { from, text }) = self.open_question() else { return stop };
        Stop {
            cause: format!("{} {from} had asked you: {}", stop.cause, text::sentence(&text)),
            ..stop
        }
    }

    /// `asked` are those of the goal, whose fingerprint is `goal`. With none, an audit is to write them.
    pub fn fixed_criteria(&self, asked: Vec<String>, goal: &str) -> Vec<String> {
        if asked.is_empty() && self.criteria.goal == goal {
            self.criteria.texts.clone()
        } else {
            asked
        }
    }

    pub fn open_turn(&self) -> Option<&OpenTurn> {
        match &self.job.as_ref()?.work {
            Work::Turn(open) => Some(open),
            _ => None,
        }
    }

    /// The totals, with what the open job has used so far.
    pub fn running_totals(&self) -> Totals {
        let mut totals = self.totals.clone();
        totals.seconds.working += self.job.as_ref().map_or(0.0, |job| job.seconds);
        if let Some(usage) = self.open_turn().and_then(|open| open.usage) {
            totals.spend.add(&usage);
            totals.spend.unpriced_turns = self.totals.spend.unpriced_turns;
        }
        totals
    }
}

/// The counts that `resume` resets.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Counters {
    pub failures: u32,
    /// Turns in a row without a post, by participant.
    pub silent: BTreeMap<String, u32>,
    /// Failed turns in a row, by provider.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub failing: BTreeMap<String, u32>,
    pub talk: u32,
    pub stuck: u32,
    pub audit_rounds: u32,
    pub waited_seconds: f64,
    /// The last turn tried to hand over to a user who is away.
    pub deflected: bool,
}
