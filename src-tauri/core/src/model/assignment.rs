//! `task.json`, in a task's own state folder: what the backlog and that task's run tell each other.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::backlog::{NewTask, Start};
use super::task_state::{Allowance, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Assignment {
    pub title: String,
    pub checks: Vec<String>,
    pub planner: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub reader: bool,
    /// `None` without a lane, and then it may spend nothing.
    pub allowance: Option<Allowance>,
    /// Noted before the worktree is made.
    pub start: Option<Start>,
    /// The run was given its goal, so from then on the branch may hold work.
    pub begun: bool,
    /// The worktree is neither half made nor half removed.
    pub whole: bool,
    /// The worktree has all that the project needs in order to run.
    pub prepared: bool,
    /// A fingerprint of the `setup` and `copy` that it was given that by.
    pub prepared_by: Option<String>,
    /// What a planner proposed.
    pub proposed: Vec<NewTask>,
    /// What a reader found. `None` until it has said.
    #[serde(skip_serializing_if = "is_default")]
    pub remarks: Option<Vec<Remark>>,
    /// What it wrote to the project's memory, oldest first.
    #[serde(skip_serializing_if = "is_default")]
    pub remembered: Vec<Remembered>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Remembered {
    pub text: String,
    /// The words that it took the place of.
    pub replaced: Option<String>,
}

impl Assignment {
    /// The tool that ends the turn of a run which does no work.
    pub fn own_tool(&self) -> Option<&'static str> {
        self.planner.then_some(if self.reader { "review_tasks" } else { "propose_tasks" })
    }
}

/// What a reader of the list would ask about one task.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Remark {
    pub task: String,
    pub kind: RemarkKind,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RemarkKind {
    Vague,
    Overlap,
    Question,
}

impl RemarkKind {
    pub fn label(self) -> &'static str {
        match self {
            Self::Vague => "too vague to prove",
            Self::Overlap => "overlaps another",
            Self::Question => "a question",
        }
    }
}
