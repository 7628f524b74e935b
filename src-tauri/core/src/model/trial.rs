//! The trial before a backlog's first turn: whether `setup` and the checks work in a fresh checkout.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Action, ActionKind, Timestamp, text};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TrialOutcome {
    Passed,
    /// The checks fail in the user's checkout too. Making them pass may be the goal.
    FailsAlready,
    /// No task could pass its checks in a fresh checkout, whatever its team did.
    #[default]
    Broken,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct TrialReport {
    pub outcome: TrialOutcome,
    /// What was found, and what differs from the user's checkout.
    pub message: String,
    /// The failure of the command that decided it, as Markdown.
    pub output: Option<String>,
    /// The likeliest first.
    pub fixes: Vec<Action>,
}

/// Where a backlog's trial stands.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TrialStatus {
    /// No task begins until it has ended.
    pub running: bool,
    /// What it is doing now.
    pub activity: Option<String>,
    /// `setup` has failed for so long that nobody should wait for it. It is tried again then.
    pub retry_at: Option<Timestamp>,
    /// While it runs, the failure of `setup` that is being tried again.
    pub report: Option<TrialReport>,
}

impl TrialReport {
    pub fn is_broken(&self) -> bool {
        self.outcome == TrialOutcome::Broken
    }
}

impl Action {
    /// Adds `values` to the list that the project's config has at `key`.
    pub(crate) fn add_to_setting(key: &str, values: Vec<String>) -> Self {
        let named = text::some_of(&values);
        let label = match key {
            "copy" => format!("Copy {named} for each task"),
            "setup" => format!("Run {named} for each task"),
            _ => format!("Add {named} to {key}"),
        };
        Self::labelled(ActionKind::AddToSetting { key: key.to_owned(), values }, label)
    }
}
