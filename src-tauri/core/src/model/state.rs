//! `state.json`: all that a restart needs in order to go on with a run.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{
    AUTODEV, Event, Level, Notice, NotifyKind, Participant, Post, Snapshot, Span, Timestamp,
    Totals, Usage, text,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    #[default]
    Idle,
    Running,
    Waiting,
    Paused,
    AwaitingUser,
    Gated,
    Completed,
    Stopped,
    Crashed,
    /// Never stored: the files say running or waiting, and no daemon lives.
    Interrupted,
}

impl Status {
    /// Whether the run goes on by itself.
    pub fn is_active(self) -> bool {
        matches!(self, Self::Running | Self::Waiting)
    }

    /// The status in words.
    pub fn label(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Running => "running",
            Self::Waiting => "waiting",
            Self::Paused => "paused",
            Self::AwaitingUser => "awaiting you",
            Self::Gated => "gated",
            Self::Completed => "completed",
            Self::Stopped => "stopped",
            Self::Crashed => "crashed",
            Self::Interrupted => "interrupted",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct RunState {
    pub status: Status,
    /// Whose turn is open, or due.
    pub turn: Option<String>,
    pub heartbeat: Option<Timestamp>,
    /// Why the run is at rest or waiting; `None` while it runs.
    pub reason: Option<Reason>,
    pub started_at: Option<Timestamp>,
    pub until: Option<Timestamp>,
    #[serde(flatten)]
    pub totals: Totals,
    pub counters: Counters,
    pub gate: Option<Gate>,
    pub proposal: Option<Proposal>,
    pub claim: Option<Claim>,
    pub evidence: Option<Evidence>,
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
    pub suspend_at: Option<Timestamp>,
    /// Makes ids unique within one millisecond.
    pub seq: u64,
    /// Operations that took effect and may still be in the inbox.
    pub taken: Vec<String>,
    /// Effects that were decided and may not have been carried out.
    pub owed: Vec<Effect>,
}

impl RunState {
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

/// The event that stopped the run or made it wait.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Reason {
    #[serde(rename = "type")]
    pub kind: String,
    pub message: String,
    pub ts: Timestamp,
    /// The config key whose limit was reached.
    pub key: Option<String>,
}

/// The counts that `resume` resets.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Counters {
    pub failures: u32,
    /// Turns in a row without a post, by participant.
    pub silent: BTreeMap<String, u32>,
    pub talk: u32,
    pub stuck: u32,
    pub audit_rounds: u32,
    pub waited_seconds: f64,
    /// The last turn tried to hand over to a user who is away.
    pub deflected: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Gate {
    pub id: String,
    pub from: String,
    pub summary: String,
    pub command: Option<String>,
    /// Approved, and its command runs as soon as the run goes on.
    #[serde(default)]
    pub approved: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Proposal {
    pub id: String,
    pub from: String,
    pub reason: String,
    pub add: Vec<Participant>,
    pub remove: Vec<String>,
}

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

/// The one piece of work that holds the working tree.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Job {
    pub id: String,
    pub started_at: Timestamp,
    pub seconds: f64,
    /// Why its processes are being ended.
    pub cut: Option<Cut>,
    /// The machine slept while it ran.
    pub slept: bool,
    pub work: Work,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Work {
    /// Checkpoint the files as they are, before deciding what is next.
    Look,
    Turn(OpenTurn),
    Check {
        command: String,
        from: Snapshot,
    },
    Gate {
        command: String,
        asker: String,
        from: Snapshot,
    },
}

impl Work {
    /// What to record the files as, once this work has changed them.
    pub fn unrecorded(&self) -> Option<Unrecorded> {
        let (from, author, subject) = match self {
            Self::Look => return None,
            Self::Turn(open) => {
                (&open.from, open.participant.as_str(), format!("Work by {}", open.participant))
            }
            Self::Check { command, from } => {
                (from, AUTODEV, format!("Changes made by the check: {command}"))
            }
            Self::Gate { command, asker, from } => {
                (from, asker.as_str(), format!("Run the approved command: {command}"))
            }
        };
        Some(Unrecorded {
            from: from.clone(),
            author: author.to_owned(),
            subject: text::headline(&subject, 100),
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct OpenTurn {
    pub participant: String,
    pub provider: String,
    pub audit: bool,
    /// Its opening checkpoint.
    pub from: Snapshot,
    /// What the provider has reported so far.
    pub usage: Option<Usage>,
    /// The user wrote after its prompt was built.
    pub outdated: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Cut {
    Stop,
    Message,
    TimeLimit,
    Ceiling,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Halt {
    Pause,
    Stop,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Wait {
    pub cause: WaitCause,
    pub started_at: Timestamp,
    pub until: Timestamp,
    pub seconds: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum WaitCause {
    /// The backoff after a failure.
    Retry,
    /// The `wait` tool.
    Asked,
    Limit,
    Outage,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Block {
    pub cause: BlockCause,
    #[serde(default)]
    pub since: Timestamp,
    /// When to try it again; `None` is not before the user resumes.
    pub until: Option<Timestamp>,
    /// How many tries in a row met this cause.
    pub tries: u32,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum BlockCause {
    Limit,
    Outage,
    Unusable,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Unrecorded {
    pub from: Snapshot,
    pub author: String,
    pub subject: String,
}

/// A write that the rules decided on. Doing one twice does no harm.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Effect {
    Event(Event),
    Post(Post),
    Span(Box<Span>),
    Notice(Notice),
    Cursor { participant: String, post: u64 },
    ChangeTeam { add: Vec<Participant>, remove: Vec<String> },
    Notify { kind: NotifyKind, title: String, text: String },
    Suspend,
}
