//! The result of landing every completed task, as the night has worked it out and checked it.

use serde::{Deserialize, Serialize};

use super::task_state::is_default;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Integration {
    /// The commit of the base that the first link stands on.
    pub base_tip: String,
    /// Names the settings that the checks ran with.
    pub key: String,
    /// Each stands on the one before.
    pub links: Vec<Link>,
    /// Whether the checks pass on the base alone. It is asked only before a task is blamed.
    pub base_passes: Option<bool>,
    pub search: Option<PartnerSearch>,
    pub misfits: Vec<Misfit>,
    /// The links are in the user's order, or give other files in that order.
    pub ordered: bool,
    pub job: Option<Job>,
    /// Why nothing can be checked.
    pub problem: Option<String>,
}

/// One task, landed on the base and the tasks before it. No branch has it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Link {
    pub task: String,
    /// The task's proved commit.
    pub commit: String,
    /// Where the task's own change begins.
    pub from: Option<String>,
    /// The commit that the base would end at, and its files.
    pub merge: String,
    pub tree: String,
    /// Of the checks on those files. Most links are checked only as a part of a later one.
    #[serde(skip_serializing_if = "is_default")]
    pub result: Option<Checked>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Checked {
    Passed { warning: Option<String> },
    Failed { output: String },
}

/// For the first link that fails: the fewest of the links before it that it fails with.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PartnerSearch {
    /// With fewer links it passes, or lacks a task that it comes after.
    pub low: usize,
    /// With this many it fails, and prints `output`.
    pub high: usize,
    pub output: String,
    /// It was seen to pass in a fresh checkout, so the failure is not that of the checkout.
    pub can_pass: bool,
}

/// A completed task that stays out of the result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Misfit {
    pub task: String,
    pub commit: String,
    pub fault: Fault,
    /// The tasks that it is to come after.
    pub partners: Vec<String>,
    /// Its round has been counted, and its team may not have it yet.
    pub sent: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Fault {
    Conflict {
        files: Vec<String>,
    },
    Red {
        output: String,
    },
    /// It holds the work of tasks that it was once merged with, and that are not to land.
    Stray {
        tasks: Vec<String>,
    },
    /// It could not be given back to its team.
    Stuck {
        cause: String,
    },
    /// It cannot be merged, through no fault of its team's. Landing it says why.
    Skipped,
}

/// What a task keeps of the times that it was given back to its team.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Returns {
    pub rounds: u32,
    /// The tasks that this added to its `after`. The user did not ask for those.
    pub gained: Vec<String>,
    /// Those of its last conflict.
    pub files: Vec<String>,
    /// Why it was last given back, as a sentence.
    pub cause: Option<String>,
}

/// The one thing that the integration does at a time. Two that are equal have the same result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Job {
    /// Ask git and the verdicts about the completed tasks.
    Appraise,
    Merge {
        task: String,
        commit: String,
        onto: String,
    },
    /// Run the project's checks, and the tasks' own `checks`.
    Check {
        subject: Subject,
        commit: String,
        /// A link whose task is merged into `commit` first.
        with: Option<Link>,
        checks: Vec<String>,
        key: String,
    },
    /// Merge the tasks of `links` again, in this order.
    Reorder {
        links: Vec<Link>,
        onto: String,
    },
    HandBack {
        task: String,
        /// What its team is told.
        text: String,
        /// The task's own checks might pass, so a new proof alone would mend nothing.
        needs_turn: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    /// The first links, this many of them.
    Links(usize),
    Base,
    /// The task that fails, on this many links.
    Pair(usize),
    /// That task, as it was proved.
    Alone,
}

/// How a job ended.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Done,
    /// With `as_proved`, the result has the very files that the task was proved with.
    Merged {
        link: Link,
        as_proved: bool,
    },
    /// `touched_by` names the linked tasks that may have caused it.
    Conflict {
        files: Vec<String>,
        touched_by: Vec<String>,
    },
    Checked(Checked),
    Reordered(Vec<Link>),
    Error(String),
}

impl Link {
    pub fn passed(&self) -> bool {
        matches!(self.result, Some(Checked::Passed { .. }))
    }
}

impl Integration {
    /// The commit that has the first `count` links.
    pub fn commit_after(&self, count: usize) -> &str {
        self.links[..count].last().map_or(&self.base_tip, |link| &link.merge)
    }
}

/// The longest start of `links` that is known to pass the checks.
pub fn passing(links: &[Link]) -> &[Link] {
    &links[..links.iter().rposition(Link::passed).map_or(0, |last| last + 1)]
}
