//! The planner's tool.

use schemars::JsonSchema;
use serde::Deserialize;

use super::turn::Turn;
use crate::backlog;
use crate::model::backlog::{Assignment, NewTask, title_of};
use crate::model::{Ending, Error, PostKind, Result, USER, text};
use crate::store::TaskStore;

/// Proposes the tasks that the goal splits into, for the user to approve. Only for a planner.
#[derive(Deserialize, JsonSchema)]
pub struct ProposeTasks {
    /// Each is {title, text?, doneWhen?, id?, after?, checks?}.
    pub tasks: Vec<ProposedTask>,
    /// Shell commands that prove the whole goal, besides the project's checks.
    pub checks: Option<Vec<String>>,
}

#[derive(Deserialize, JsonSchema)]
pub struct ProposedTask {
    /// A short line that would do as a commit subject.
    pub title: Option<String>,
    /// What is to be done, and where.
    pub text: Option<String>,
    /// Its criteria: a few things that a test or a command could show.
    #[serde(rename = "doneWhen", alias = "criteria")]
    pub done_when: Option<Vec<String>>,
    /// Lower-case letters, digits and dashes. Give one if another task comes after it.
    pub id: Option<String>,
    /// The ids of the tasks whose work it builds on.
    pub after: Option<Vec<String>>,
    /// Shell commands that prove this task, besides the project's checks.
    pub checks: Option<Vec<String>>,
}

pub fn propose_tasks(
    turn: &mut Turn,
    ProposeTasks { tasks, checks }: ProposeTasks,
) -> Result<String> {
    let locked = turn.locked;
    let planner = TaskStore::of(locked)
        .filter(|task| task.read::<Assignment>().planner)
        .ok_or_else(|| {
            Error::refused(
                "Only a planner proposes tasks, and you are none.",
                "Work on the goal. To suggest more work, leave a `notice`.",
            )
        })?;
    let goal =
        backlog::file::read(&locked.project())?.task(&planner.id).map(|task| task.text.clone());
    let tasks = tasks.into_iter().map(|task| NewTask {
        id: task.id.filter(|id| !id.trim().is_empty()),
        text: crate::model::done_when::added(
            &Vec::from_iter(task.title.into_iter().chain(task.text)).join("\n\n"),
            &task.done_when.unwrap_or_default(),
        ),
        after: task.after.unwrap_or_default(),
        checks: task.checks.unwrap_or_default(),
    });
    turn.end_with(Ending::HandOver { text: "The plan is ready.".to_owned() })?;
    let (goal, checks) = (goal.unwrap_or_default(), checks.unwrap_or_default());
    let tasks = backlog::plan::propose(locked, &goal, tasks.collect(), checks)?;
    let titles: String = tasks.iter().map(|task| format!("\n- {}", title_of(&task.text))).collect();
    let said = format!("I propose {}:\n{titles}", text::counted(tasks.len(), "task"));
    turn.say(PostKind::Message, said, Some(USER.to_owned()))?;
    Ok("The user is shown the plan when your turn ends. End your turn now.".to_owned())
}
