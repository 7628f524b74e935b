//! The tools of the planner and of the list's reader.

use schemars::JsonSchema;
use serde::Deserialize;

use super::turn::Turn;
use crate::backlog;
use crate::model::assignment::{Assignment, Remark, RemarkKind};
use crate::model::backlog::{NewTask, title_of};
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
        .filter(|task| task.read::<Assignment>().own_tool() == Some("propose_tasks"))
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

/// Says what the user should settle before the tasks begin. Only for the reader of a list.
#[derive(Deserialize, JsonSchema)]
pub struct ReviewTasks {
    /// Each is {task, kind, text}. It may be empty.
    pub remarks: Vec<TaskRemark>,
}

#[derive(Deserialize, JsonSchema)]
pub struct TaskRemark {
    /// The task's id.
    pub task: String,
    #[schemars(with = "String", extend("enum" = ["vague", "overlap", "question"]))]
    pub kind: RemarkKind,
    /// One short question to the user.
    pub text: String,
}

pub fn review_tasks(turn: &mut Turn, ReviewTasks { remarks }: ReviewTasks) -> Result<String> {
    const MOST: usize = 50;
    let locked = turn.locked;
    if !locked.read::<Assignment>().reader {
        let hint = "Work on the goal. To ask something, leave a `notice`.";
        return Err(Error::refused("Only the reader of a list reviews tasks.", hint));
    }
    let backlog = backlog::file::read(&locked.project())?;
    let is_fit = |it: &TaskRemark| backlog.task(&it.task).is_some_and(|task| !task.planner);
    if remarks.len() > MOST || !remarks.iter().all(is_fit) {
        let message = format!("It takes up to {MOST} remarks, each on a task of the list.");
        return Err(Error::invalid(message, "Give the id that stands above the task."));
    }
    turn.end_with(Ending::HandOver { text: "The list is read.".to_owned() })?;
    let said = format!("I have {} on the list.", text::counted(remarks.len(), "remark"));
    let remarks = remarks.into_iter().map(|TaskRemark { task, kind, text }| Remark {
        task,
        kind,
        text: text::headline(&text.replace('\n', " "), 600),
    });
    locked.update(|it: &mut Assignment| it.remarks = Some(remarks.collect()))?;
    turn.say(PostKind::Message, said, Some(USER.to_owned()))?;
    Ok("The user is shown them when your turn ends. End your turn now.".to_owned())
}
