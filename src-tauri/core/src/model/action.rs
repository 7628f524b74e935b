//! What the user can do. A terminal shows an action as a command, and a window as a button.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Action {
    #[serde(flatten)]
    pub kind: ActionKind,
    /// A few words, fit for a button.
    pub label: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum ActionKind {
    Start,
    Resume,
    Pause,
    Stop,
    /// Cancel the suspend that follows a completed run. It is done by stopping.
    StayAwake,
    /// Set `key` to `value`. The run can be resumed once every ceiling is raised.
    Raise {
        key: String,
        value: u64,
    },
    /// Add `values` to the list that the project's config has at `key`.
    AddToSetting {
        key: String,
        values: Vec<String>,
    },
    /// Start the tasks, although the checks cannot pass in a fresh checkout.
    StartAnyway,
    Approve {
        id: String,
    },
    Deny {
        id: String,
    },
    Reply,
    WriteGoal,
    /// Make the repository, the config and the team, as far as they are missing.
    SetUp,
    Trust,
    /// Run `command` in a terminal.
    LogIn {
        provider: String,
        command: String,
    },
    /// Run `command` in a terminal.
    Install {
        provider: String,
        command: String,
    },
    /// Do as `advice` says. `command` is its step in a terminal.
    FixSandbox {
        advice: String,
        command: String,
    },
    /// For this project, on a machine where it does not work.
    TurnOffSandbox,
    /// Add each to the sandbox's settings.
    Allow {
        needs: Vec<super::Need>,
    },
    Land,
    /// Merge the base into the run's branch, and give what is left to the team.
    Sync,
    /// Sync. The merge has no conflict and fails the checks, so it could also be landed anyway.
    SyncOrLandAnyway,
    /// Land every task that is ready.
    LandAll,
    /// Take a landed task off the base, with a new commit.
    Undo,
    /// Put a task back in the queue, to go on where it left off.
    Retry,
    /// Begin a task again from the base.
    StartOver,
    Edit,
    /// Change a task's place in the queue.
    Move,
    Drop,
    ReviewEdits,
    OpenTeam,
    OpenReport,
    OpenThread,
    OpenNotices,
    OpenCheckpoints,
    OpenSettings,
    OpenDoctor,
}

impl From<ActionKind> for Action {
    fn from(kind: ActionKind) -> Self {
        Self { label: kind.wording().0.to_owned(), kind }
    }
}

impl Action {
    /// The command that does it in a terminal.
    pub fn command(&self) -> String {
        self.kind.wording().1
    }

    /// The same, for an action of the task `id`.
    pub fn command_on(&self, id: &str) -> String {
        let command = self.command();
        match (&self.kind, command.strip_prefix("autodev ")) {
            (ActionKind::Land, _) => format!("autodev task land {id}"),
            (_, Some(rest)) if rest.starts_with("task ") => command.replacen("ID", id, 1),
            (_, Some(rest)) if !rest.starts_with("config") => format!("autodev --task {id} {rest}"),
            _ => command,
        }
    }

    pub(crate) fn labelled(kind: ActionKind, label: impl Into<String>) -> Self {
        Self { kind, label: label.into() }
    }
}

impl ActionKind {
    /// The two ways on where the sandbox does not work. `advice` has any command in backticks.
    pub(crate) fn for_no_sandbox(advice: &str) -> [Self; 2] {
        let command = advice.split('`').skip(1).step_by(2).find(|code| code.contains("sudo "));
        let command = command.unwrap_or("autodev doctor").to_owned();
        [Self::FixSandbox { advice: advice.to_owned(), command }, Self::TurnOffSandbox]
    }

    /// Its usual label, and its command.
    fn wording(&self) -> (&'static str, String) {
        let (label, arguments) = match self {
            Self::Start => ("Start", "start"),
            Self::Resume => ("Resume", "resume"),
            Self::Pause => ("Pause", "pause"),
            Self::Stop => ("Stop", "stop"),
            Self::StayAwake => ("Stay awake", "stop"),
            Self::Raise { key, value } => ("Raise", &*format!("config set {key} {value}")),
            Self::AddToSetting { key, values } => {
                let words = shlex::try_join(values.iter().map(String::as_str)).unwrap_or_default();
                ("Add it", &*format!("config add {key} {words}"))
            }
            Self::StartAnyway => ("Start anyway", "task start --anyway"),
            Self::Approve { .. } => ("Approve", "approve"),
            Self::Deny { .. } => ("Deny", "deny"),
            Self::Reply => ("Reply", "send"),
            Self::WriteGoal => ("Write the goal", "send \"…\""),
            Self::SetUp => ("Set up this project", "init"),
            Self::Trust => ("Review and trust", "trust"),
            Self::LogIn { command, .. } => return ("Log in", command.clone()),
            Self::Install { command, .. } => return ("Install it", command.clone()),
            Self::FixSandbox { command, .. } => return ("Fix the sandbox", command.clone()),
            Self::Allow { needs } => {
                let add = |need: &super::Need| {
                    let name = shlex::try_quote(&need.name).unwrap_or_default();
                    format!("autodev config add {} {name}", need.kind.key())
                };
                return ("Allow it", Vec::from_iter(needs.iter().map(add)).join(" && "));
            }
            Self::TurnOffSandbox => ("Go without the sandbox", "config set sandbox.mode off"),
            Self::Land => ("Land", "land"),
            Self::Sync | Self::SyncOrLandAnyway => ("Sync", "sync"),
            Self::LandAll => ("Land all", "task land --all"),
            Self::Undo => ("Undo", "task undo ID"),
            Self::Retry => ("Try again", "task retry ID"),
            Self::StartOver => ("Start over", "task retry ID --fresh"),
            Self::Edit => ("Edit", "task edit ID"),
            Self::Move => ("Do it next", "task move ID --first"),
            Self::Drop => ("Drop", "task drop ID"),
            Self::ReviewEdits => ("Review the held edits", "accept"),
            Self::OpenTeam => ("Open the team", "team"),
            Self::OpenReport => ("Read the report", "report"),
            Self::OpenThread => ("Read the thread", "thread"),
            Self::OpenNotices => ("Read the notices", "notices"),
            Self::OpenCheckpoints => ("See the checkpoints", "checkpoints"),
            Self::OpenSettings => ("Open the settings", "config"),
            Self::OpenDoctor => ("Look for the fault", "doctor"),
        };
        (label, format!("autodev {arguments}"))
    }
}
