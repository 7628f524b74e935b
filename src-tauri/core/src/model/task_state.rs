//! Where a task stands. Only `rules/backlog` moves it.

use serde::{Deserialize, Serialize};

use super::backlog::{LandingFailure, Lane, is_default};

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
    },
}

impl Default for TaskState {
    fn default() -> Self {
        Self::Queued { requeued: false, solo: false }
    }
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
            (Some(Closed::Dropped), lane) => Self::Dropped { lane },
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
            TaskState::Dropped { lane } => Self { closed: Some(Closed::Dropped), lane, ..none },
        }
    }
}
