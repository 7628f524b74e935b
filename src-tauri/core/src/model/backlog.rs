//! `backlog.json`: the tasks, and all that a restart needs in order to go on with them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::integration::{Integration, Returns};
use super::task_state::is_default;
pub use super::task_state::{Allowance, LandingFailure, Lane, TaskState};
use super::{BacklogSettings, DiffStat, Reason, Spend, Timestamp, text};

pub const OPEN_TASKS: usize = 1_000;
/// The job that a task's `setup` belongs to, before its run has any.
pub const SETUP_JOB: &str = "setup";
const TITLE_CHARS: usize = 120;
const NAME_CHARS: usize = 60;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Backlog {
    pub mode: Mode,
    /// Why it is paused, stopped or waiting.
    pub hold: Option<Hold>,
    /// The branch that tasks start from and land in.
    pub base: Option<String>,
    pub at: Option<Timestamp>,
    pub until: Option<Timestamp>,
    /// A task has begun since the user was last told that the backlog ended.
    pub busy: bool,
    /// Pull requests may reopen their tasks: the user started it, and has not halted it since.
    #[serde(skip_serializing_if = "is_default")]
    pub follows: bool,
    /// What had been spent when the user last reset the ceiling.
    pub spent_before: Spend,
    #[serde(skip_serializing_if = "is_default")]
    pub own_run: OwnRun,
    /// When the project's folder was made, by which it is known under another name.
    #[serde(skip_serializing_if = "is_default")]
    pub folder_made_at: Option<Timestamp>,
    pub suspend_at: Option<Timestamp>,
    /// Whoever wants a daemon raises `calls`, and a daemon that has looked makes `answered` equal.
    pub calls: u64,
    pub answered: u64,
    pub landing: Option<Landing>,
    #[serde(skip_serializing_if = "is_default")]
    pub trial: TrialState,
    #[serde(skip_serializing_if = "is_default")]
    pub integration: Integration,
    /// The texts that stood around lists, each once however many tasks share it.
    #[serde(skip_serializing_if = "is_default")]
    pub shared: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub archived: Archived,
    /// In the user's order. One leaves only for the archive, so no spend is forgotten.
    pub tasks: Vec<Task>,
}

/// The totals of the tasks in the archive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Archived {
    pub landed: usize,
    pub dropped: usize,
    pub spend: Spend,
}

impl Archived {
    pub fn take_in(&mut self, task: &Task) {
        self.landed += usize::from(!task.planner && task.is_landed());
        self.dropped += usize::from(!task.planner && task.is_dropped());
        self.spend = self.spend.plus(task.spend());
    }

    pub fn take_out(&mut self, task: &Task) {
        self.landed = self.landed.saturating_sub(usize::from(!task.planner && task.is_landed()));
        self.dropped = self.dropped.saturating_sub(usize::from(!task.planner && task.is_dropped()));
        self.spend = self.spend.minus(task.spend());
    }
}

/// The project's own run, as it was last looked at.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct OwnRun {
    /// It tells one run from the next.
    pub started_at: Option<Timestamp>,
    pub spend: Spend,
    /// What it had spent when the user last reset the ceiling.
    pub spent_before: Spend,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    #[default]
    Idle,
    /// Tasks are started as lanes come free.
    Going,
    Paused,
    Stopped,
}

/// Whether a fresh checkout is to be tried before the next task begins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TrialState {
    #[default]
    Settled,
    Due,
    Running,
    /// The user started the tasks without one, or it would run nothing.
    Waived,
}

/// What keeps the whole backlog from going on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Hold {
    Ceiling,
    StopTime,
    DiskLow,
    /// No task could work in a fresh checkout.
    Setup {
        cause: String,
    },
    /// A task met something that every other would meet too.
    Obstacle {
        reason: Reason,
    },
}

impl Hold {
    pub fn is_for_trust(&self) -> bool {
        matches!(self, Self::Obstacle { reason } if reason.stop == Some(super::StopKind::Untrusted))
    }
}

/// How far the landing queue has got.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(rename = "LandingProgress")]
pub struct Landing {
    /// The task that is being merged and checked.
    pub task: String,
    pub done: usize,
    pub total: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Task {
    pub id: String,
    pub text: String,
    #[serde(skip_serializing_if = "is_default")]
    pub after: Vec<String>,
    /// Run after the project's.
    #[serde(skip_serializing_if = "is_default")]
    pub checks: Vec<String>,
    /// Fingerprints of the list item that it came from, which outlive an edit of either.
    #[serde(skip_serializing_if = "is_default")]
    pub marks: Vec<String>,
    /// Those that it stood under in its list, the outermost first.
    #[serde(skip_serializing_if = "is_default")]
    pub headings: Vec<String>,
    /// The places in `Backlog::shared` of the texts that stood around it.
    #[serde(skip_serializing_if = "is_default")]
    pub shared: Vec<usize>,
    /// Its run writes a plan, and no list shows it.
    #[serde(skip_serializing_if = "is_default")]
    pub planner: bool,
    /// It is a planner whose job is to read the list.
    #[serde(skip_serializing_if = "is_default")]
    pub reader: bool,
    /// A reader has had its say on it.
    #[serde(skip_serializing_if = "is_default")]
    pub was_read: bool,
    #[serde(flatten)]
    pub state: TaskState,
    /// When it landed or was dropped. Release 353e8c3 did not note that.
    #[serde(skip_serializing_if = "is_default")]
    pub closed_at: Option<Timestamp>,
    /// What the attempts before this one spent.
    #[serde(skip_serializing_if = "is_default")]
    pub spent_earlier: Spend,
    /// How many attempts came before this one.
    #[serde(skip_serializing_if = "is_default")]
    pub attempts: u32,
    /// Its state folder may still be that of the last of them, which `spent_earlier` has counted.
    #[serde(skip_serializing_if = "is_default")]
    pub folder_is_old: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub returns: Box<Returns>,
    /// `None` until it has a worktree.
    #[serde(skip_serializing_if = "is_default")]
    pub run: Option<Box<RunSnapshot>>,
}

/// A task's run, as it was last looked at.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct RunSnapshot {
    pub phase: Phase,
    pub reason: Option<Reason>,
    /// The user has answered, and the run has not heard it yet.
    pub answered: bool,
    pub spend: Spend,
    pub open_notices: usize,
    /// Its team has left a notice that awaits an answer.
    #[serde(skip_serializing_if = "is_default")]
    pub has_question: bool,
    pub start: Start,
    /// When its state folder last changed. `None` means that it must be read again.
    pub stamp: Option<Timestamp>,
    /// When the files that its proof rests on last changed.
    pub changed_at: Option<Timestamp>,
    pub work: Option<Appraisal>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    /// It is at work, or needs nothing but a lane.
    #[default]
    Unfinished,
    /// It was told to pause or stop.
    Halted,
    /// It met something that every task would, such as a provider that is logged out.
    Obstructed,
    NeedsUser,
    Completed,
}

/// Where a task's work began.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Start {
    pub branch: String,
    pub base: String,
    pub commit: String,
    /// The proved commit of each task that it was built on.
    pub built_on: BTreeMap<String, String>,
    /// The commits of the base and of other tasks that `commit` was made from.
    #[serde(skip_serializing_if = "is_default")]
    pub foundations: Vec<String>,
}

/// What a task's branch holds, and how much of that was proved.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Appraisal {
    /// The end of the branch, and the run's `changed_at`, that the rest is true of.
    pub tip: String,
    pub changed_at: Option<Timestamp>,
    pub size: DiffStat,
    pub verified: bool,
    /// How much was proved, in a few words.
    pub proof: Option<String>,
    pub badge: Option<super::BadgeLevel>,
    pub doubts: Vec<String>,
    pub proved_commit: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub unproved: Option<super::Unproved>,
    /// Whether the base had the change when it ended at `base_tip`.
    pub in_base: InBase,
    pub base_tip: String,
    /// What the change touches, unless that is much. No other commit of the base can matter.
    #[serde(skip_serializing_if = "is_default")]
    pub paths: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum InBase {
    /// It has not been looked for, it is empty, or its commits are gone.
    #[default]
    Unknown,
    No,
    Yes,
    /// It was there, and a later commit took it out.
    Undone,
}

impl Appraisal {
    /// What other tasks build on.
    pub fn commit(&self) -> &str {
        self.proved_commit.as_ref().unwrap_or(&self.tip)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TaskStatus {
    Queued,
    Running,
    NeedsYou,
    Blocked,
    Completed,
    Landed,
    Dropped,
}

impl TaskStatus {
    /// The status in words.
    pub fn label(self) -> &'static str {
        match self {
            Self::Queued => "queued",
            Self::Running => "running",
            Self::NeedsYou => "needs you",
            Self::Blocked => "blocked",
            Self::Completed => "completed",
            Self::Landed => "landed",
            Self::Dropped => "dropped",
        }
    }

    /// Whether its work is finished, so that other tasks can build on it.
    pub fn is_done(self) -> bool {
        matches!(self, Self::Completed | Self::Landed)
    }
}

/// A task that is yet to be added.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct NewTask {
    /// Made from the title, unless given.
    #[ts(optional = nullable)]
    pub id: Option<String>,
    /// The first line is the title.
    pub text: String,
    /// The ids of the tasks that it builds on.
    #[ts(as = "Option<Vec<String>>", optional)]
    pub after: Vec<String>,
    /// Shell commands that must pass besides the project's checks.
    #[ts(as = "Option<Vec<String>>", optional)]
    pub checks: Vec<String>,
}

/// What stood around a task in the list that it came from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct Surroundings {
    /// The outermost first.
    pub headings: Vec<String>,
    /// The rules and notes that it shares with other tasks.
    pub shared: String,
}

/// `lanes.json`: the little that other processes must know of a backlog, and ask often.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct BusyLanes {
    /// The tasks that may have had processes since the project's config was last pinned.
    pub tasks: Vec<String>,
    /// Something runs, or will without the user.
    pub active: bool,
    /// The checks may have run on the tasks' merged work.
    #[serde(skip_serializing_if = "is_default")]
    pub checking: bool,
}

impl Backlog {
    pub fn task(&self, id: &str) -> Option<&Task> {
        self.tasks.iter().find(|task| task.id == id)
    }

    pub fn task_mut(&mut self, id: &str) -> Option<&mut Task> {
        self.tasks.iter_mut().find(|task| task.id == id)
    }

    pub fn name_of(&self, id: &str) -> String {
        self.task(id).map_or_else(|| id.to_owned(), Task::name)
    }

    pub fn in_lanes(&self) -> impl Iterator<Item = (&Task, &Lane)> {
        self.tasks.iter().filter_map(|task| Some((task, task.lane()?)))
    }

    /// The planner that is at work, or whose plan awaits an answer.
    pub fn planner(&self) -> Option<&Task> {
        self.tasks.iter().find(|task| task.planner && !task.reader && task.is_open())
    }

    /// The reader that is at work, or whose remarks await an answer.
    pub fn reader(&self) -> Option<&Task> {
        self.tasks.iter().find(|task| task.reader && task.is_open())
    }

    /// Keeps a text for tasks to share, and gives its place.
    pub fn share(&mut self, text: &str) -> usize {
        self.shared.iter().position(|kept| kept == text).unwrap_or_else(|| {
            self.shared.push(text.to_owned());
            self.shared.len() - 1
        })
    }

    pub fn surroundings(&self, task: &Task) -> Surroundings {
        let texts = task.shared.iter().filter_map(|place| self.shared.get(*place));
        let shared = texts.map(String::as_str).collect::<Vec<_>>().join("\n\n");
        Surroundings { headings: task.headings.clone(), shared }
    }

    /// What all tasks have ever spent.
    pub fn spent_ever(&self) -> Spend {
        let started = self.tasks.iter().map(Task::spend).filter(|spend| !is_default(spend));
        started.fold(self.archived.spend, Spend::plus)
    }

    /// What the tasks count against the ceiling.
    pub fn spend(&self) -> Spend {
        self.spent_ever().minus(self.spent_before)
    }

    /// What the project's own run counts against it.
    pub fn run_spend(&self, settings: &BacklogSettings) -> Spend {
        settings.shared_part(self.own_run.spend.minus(self.own_run.spent_before))
    }
}

impl Task {
    /// Whether it has neither landed nor been dropped.
    pub fn is_open(&self) -> bool {
        !matches!(self.state, TaskState::Landed | TaskState::Dropped { .. })
    }

    pub fn is_landed(&self) -> bool {
        self.state == TaskState::Landed
    }

    pub fn is_dropped(&self) -> bool {
        matches!(self.state, TaskState::Dropped { .. })
    }

    pub fn is_solo(&self) -> bool {
        matches!(
            self.state,
            TaskState::Queued { solo: true, .. } | TaskState::Running { solo: true, .. }
        )
    }

    pub fn lane(&self) -> Option<&Lane> {
        match &self.state {
            TaskState::Running { lane, .. } | TaskState::Dropped { lane: Some(lane), .. } => {
                Some(lane)
            }
            _ => None,
        }
    }

    pub fn lane_mut(&mut self) -> Option<&mut Lane> {
        match &mut self.state {
            TaskState::Running { lane, .. } | TaskState::Dropped { lane: Some(lane), .. } => {
                Some(lane)
            }
            _ => None,
        }
    }

    pub fn title(&self) -> String {
        title_of(&self.text)
    }

    /// What a sentence calls it.
    pub fn name(&self) -> String {
        format!("“{}”", text::headline(self.title().trim_end_matches('.'), NAME_CHARS))
    }

    /// What its present run has spent.
    pub fn run_spend(&self) -> Spend {
        self.run.as_ref().map(|run| run.spend).unwrap_or_default()
    }

    pub fn spend(&self) -> Spend {
        self.run.as_ref().map_or(self.spent_earlier, |run| run.spend.plus(self.spent_earlier))
    }

    pub fn work(&self) -> Option<&Appraisal> {
        self.run.as_ref()?.work.as_ref()
    }
}

/// The first line, less the marks of a Markdown heading.
pub fn title_of(text: &str) -> String {
    if let Some(title) = super::issue::title(text) {
        return text::headline(&title, TITLE_CHARS);
    }
    let text = text.trim_start();
    let heading = text.trim_start_matches('#').strip_prefix(' ');
    text::headline(heading.unwrap_or(text), TITLE_CHARS)
}
