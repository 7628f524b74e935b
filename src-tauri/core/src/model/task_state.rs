//! Where a task stands. Only `rules/backlog` moves it.

use serde::{Deserialize, Serialize};

use super::{Halt, Spend};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub enum TaskState {
    /// It waits for a lane, or for the tasks that it comes after.
    Queued {
        /// Its run is to go on, whatever brought that to rest.
        requeued: bool,
        /// The user started this one task, so it runs even while the backlog does not.
        solo: bool,
    },
    Running {
        lane: Lane,
        solo: bool,
    },
    /// Its run is at rest, or could not be started for the cause in `failure`.
    NeedsYou {
        failure: Option<String>,
    },
    Completed {
        /// Why it did not land when that was last tried.
        left: Option<LandingFailure>,
    },
    Landed,
    Dropped {
        /// Until its processes are gone.
        lane: Option<Lane>,
        /// It was at work or about to be, so it goes on if the drop is taken back.
        requeued: bool,
    },
}

impl Default for TaskState {
    fn default() -> Self {
        Self::Queued { requeued: false, solo: false }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct LandingFailure {
    pub cause: String,
    /// Merging the base into its branch is the way on.
    pub conflict: bool,
    /// The user was in the middle of a rebase or the like, and the cause ends with that.
    #[serde(skip_serializing_if = "is_default")]
    pub by_unfinished: bool,
}

/// The right to run. It is given up only once the task's processes are gone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Lane {
    /// From 1.
    pub number: u32,
    pub allowance: Allowance,
    pub halt: Option<Halt>,
}

/// The most that a task's run may have spent in all. `None` is no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Allowance {
    pub cost_usd: Option<f64>,
    pub tokens: Option<u64>,
}

impl Allowance {
    pub const NOTHING: Self = Self { cost_usd: Some(0.0), tokens: Some(0) };

    pub fn is_used_up(&self, spend: &Spend) -> bool {
        self.cost_usd.is_some_and(|most| spend.counted_usd() >= most)
            || self.tokens.is_some_and(|most| spend.tokens() >= most)
    }
}

/// Most of a long backlog is tasks that have only a text, so nothing else is written for those.
pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The state in `backlog.json`. What only repeats the state of the task's run is left out.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Stored {
    #[serde(skip_serializing_if = "is_default")]
    closed: Option<Closed>,
    #[serde(skip_serializing_if = "is_default")]
    lane: Option<Lane>,
    #[serde(skip_serializing_if = "is_default")]
    requeued: bool,
    #[serde(skip_serializing_if = "is_default")]
    solo: bool,
    #[serde(skip_serializing_if = "is_default")]
    failure: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    left: Option<LandingFailure>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Closed {
    Landed,
    Dropped,
}

impl From<Stored> for TaskState {
    fn from(Stored { closed, lane, requeued, solo, failure, left }: Stored) -> Self {
        match (closed, lane) {
            (Some(Closed::Landed), _) => Self::Landed,
            (Some(Closed::Dropped), lane) => Self::Dropped { lane, requeued },
            (None, Some(lane)) => Self::Running { lane, solo },
            _ if failure.is_some() => Self::NeedsYou { failure },
            _ if left.is_some() && !requeued && !solo => Self::Completed { left },
            _ => Self::Queued { requeued, solo },
        }
    }
}

impl From<TaskState> for Stored {
    fn from(state: TaskState) -> Self {
        let none = Self::default();
        match state {
            TaskState::Queued { requeued, solo } => Self { requeued, solo, ..none },
            TaskState::Running { lane, solo } => Self { lane: Some(lane), solo, ..none },
            TaskState::NeedsYou { failure } => Self { failure, ..none },
            TaskState::Completed { left } => Self { left, ..none },
            TaskState::Landed => Self { closed: Some(Closed::Landed), ..none },
            TaskState::Dropped { lane, requeued } => {
                Self { closed: Some(Closed::Dropped), lane, requeued, ..none }
            }
        }
    }
}
