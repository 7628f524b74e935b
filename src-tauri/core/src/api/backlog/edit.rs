//! Adding tasks and changing them, also while the backlog runs.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::api::Project;
use crate::backlog::{file, integration, lanes, worktree};
use crate::config;
use crate::git::repository::Repository;
use crate::model::backlog::{Backlog, NewTask, TaskStatus};
use crate::model::{Error, Level, Message, Result, Spend, Status, done_when, text};
use crate::rules::backlog::{Overview, edits};
use crate::rules::run::spent_ceiling;
use crate::store::{ProjectStore, Store, TaskStore};
use crate::sys::clock;

#[derive(Debug, Deserialize, TS)]
pub struct TaskId {
    pub id: String,
}

/// What is left out stays as it is.
#[derive(Debug, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct TaskEdit {
    pub id: String,
    pub text: Option<String>,
    pub after: Option<Vec<String>>,
    pub checks: Option<Vec<String>>,
    /// Its criteria, which stand in its text.
    #[serde(rename = "doneWhen")]
    pub done_when: Option<Vec<String>>,
}

#[derive(Debug, Deserialize, TS)]
pub struct TaskMove {
    pub id: String,
    /// The task that it is put just before; with none it goes last.
    pub before: Option<String>,
}

#[derive(Debug, Deserialize, TS)]
pub struct RetryTask {
    pub id: String,
    /// Begin again from the base, on a new branch. Otherwise it goes on where it left off.
    #[serde(default)]
    #[ts(as = "Option<bool>", optional)]
    pub fresh: bool,
}

#[derive(Debug, Serialize, TS)]
pub struct DroppedTask {
    /// Where its work stays.
    pub branch: Option<String>,
    pub warnings: Vec<String>,
}

/// Adds all of `tasks` or none, and gives their ids. It runs nothing.
pub fn add(project: &Project, tasks: Vec<NewTask>) -> Result<Vec<String>> {
    let store = adding_to(project)?;
    let ids = file::edit(&store, |backlog| add_to(&store, backlog, tasks))?;
    note_added(&store, &ids);
    Ok(ids)
}

pub(super) fn adding_to(project: &Project) -> Result<ProjectStore> {
    let store = project.store.project();
    store.require_git().map(|()| store)
}

/// The state of a task that a lost list had must not pass for a new one's.
pub(super) fn is_reserved(project: &ProjectStore) -> impl Fn(&str) -> bool {
    move |id| project.task(id).state_dir().exists() || project.worktree_of(id).exists()
}

pub(super) fn add_to(
    project: &ProjectStore,
    backlog: &mut Backlog,
    tasks: Vec<NewTask>,
) -> Result<Vec<String>> {
    edits::add(backlog, tasks, is_reserved(project))
}

pub(super) fn note_added(project: &ProjectStore, ids: &[String]) {
    if !ids.is_empty() {
        project.note(Level::Info, "task.added", format!("You added {}.", text::some_of(ids)));
    }
}

/// The team of a task that has begun is told, and a task that was complete is proved again.
pub fn edit(project: &Project, edit: TaskEdit) -> Result<()> {
    let TaskEdit { id, mut text, after, checks, done_when } = edit;
    let store = project.store.project();
    let run = store.task(&id);
    restore_worktree(&run)?;
    file::edit(&store, |backlog| {
        let old = edits::open(backlog, &id)?.clone();
        if let Some(criteria) = done_when {
            text = Some(done_when::replaced(text.as_ref().unwrap_or(&old.text), &criteria));
        }
        edits::change(backlog, &id, text.as_deref(), after, checks)?;
        let new = edits::open(backlog, &id)?;
        let mut news = Vec::new();
        if new.text != old.text {
            news.push(format!("{}\n\n{}", done_when::REPLACED, new.text));
        }
        if new.checks != old.checks {
            news.push("I have changed the checks of this task.".to_owned());
        }
        if new.run.is_none() || news.is_empty() {
            return Ok(());
        }
        run.require_worktree()?;
        lanes::assign(&run, new)?;
        config::goal::send(&run.lock()?, Message { text: news.join("\n\n"), ..Message::default() })
    })?;
    store.note(Level::Info, "task.edited", format!("You edited {id}."));
    Ok(())
}

/// A task that was dropped or had landed lost its worktree, and needs it once it is open again.
fn restore_worktree(run: &TaskStore) -> Result<()> {
    if !run.lacks_worktree() || !run.is_trusted() {
        return Ok(());
    }
    let backlog = file::read(&run.project())?;
    let at_rest = backlog.task(&run.id).filter(|task| task.lane().is_none());
    at_rest.map_or(Ok(()), |task| worktree::bring_back(run, task))
}

/// Makes a message a part of a task that has not begun, and says whether it was such a task.
pub(crate) fn add_to_text(store: &Store, message: &str) -> Result<bool> {
    let Some(task) = TaskStore::of(store) else { return Ok(false) };
    restore_worktree(&task)?;
    file::edit(&task.project(), |backlog| {
        let old = edits::open(backlog, &task.id)?;
        edits::forget_failure(old);
        if old.run.is_some() {
            return Ok(false);
        }
        let text = format!("{}\n\n{message}", old.text);
        edits::change(backlog, &task.id, Some(&text), None, None).map(|()| true)
    })
}

pub fn move_task(project: &Project, TaskMove { id, before }: TaskMove) -> Result<()> {
    file::edit(&project.store.project(), |backlog| edits::reorder(backlog, &id, before.as_deref()))
}

/// Puts a task that needs the user, or was dropped, back in the queue.
pub fn retry(project: &Project, RetryTask { id, fresh }: RetryTask) -> Result<()> {
    let store = project.store.project();
    file::read(&store)?.task(&id).ok_or_else(|| edits::unknown(&id))?;
    if fresh {
        worktree::start_over(&store, &id)?;
    } else {
        let (run, limits) = (store.task(&id), config::setup(&store).settings.limits);
        file::edit(&store, |backlog| {
            let again = format!("begin it again with `autodev task retry {id} --fresh`");
            match Overview::of(backlog).status(&id) {
                Some(TaskStatus::Completed) => {
                    let hint =
                        format!("Tell its team more with `autodev --task {id} send`, or {again}.");
                    return Err(Error::refused(
                        format!("{} is complete.", backlog.name_of(&id)),
                        hint,
                    ));
                }
                Some(TaskStatus::NeedsYou | TaskStatus::Dropped) => {
                    let state = run.run();
                    if state.status != Status::Completed
                        && let Some(error) =
                            spent_ceiling(&state.totals, &Spend::default(), &limits)
                    {
                        let hint = format!("Raise that with `autodev config set`, or {again}.");
                        return Err(Error { hint, ..error });
                    }
                }
                _ => {}
            }
            edits::requeue(backlog, &id)
        })?;
    }
    let how = if fresh { "from the start" } else { "where it left off" };
    store.note(
        Level::Info,
        "task.retried",
        format!("You put {id} back in the queue, to go on {how}."),
    );
    restore_worktree(&store.task(&id))
}

/// Ends a task and removes its worktree. Its branch stays, and so does what it spent.
pub fn drop_task(project: &Project, TaskId { id }: TaskId) -> Result<DroppedTask> {
    let store = project.store.project();
    file::edit(&store, |backlog| edits::drop_task(backlog, &id))?;
    store.note(Level::Info, "task.dropped", format!("You dropped {id}."));
    let at_rest =
        || file::read(&store).ok().filter(|it| it.task(&id).is_none_or(|it| it.lane().is_none()));
    let backlog = clock::poll(Duration::from_secs(90), at_rest).unwrap_or_default();
    let kept = worktree::tidy(&store, &id).unwrap_or_else(|error| Some(error.to_string()));
    let overview = Overview::of(&backlog);
    let waiting = overview.all().filter(|(task, _)| task.is_open() && task.after.contains(&id));
    let waiting: Vec<String> = waiting.map(|(task, _)| task.name()).collect();
    let mut warnings = Vec::from_iter(kept);
    if !waiting.is_empty() {
        let waiting = text::some_of(waiting);
        warnings.push(format!("This holds up {waiting}, until you edit what comes first."));
    }
    for (task, _) in overview.all().filter(|(task, _)| task.is_open()) {
        if overview.no_longer_after(task).any(|stray| stray.id == id) {
            let name = task.name();
            warnings.push(format!(
                "{name} holds its work, and is rebuilt without that when the tasks run."
            ));
        }
    }
    if let Ok(repository) = Repository::open(&store) {
        integration::point_ref(&repository, integration::tip(&backlog));
    }
    Ok(DroppedTask {
        branch: backlog.task(&id).and_then(|task| Some(task.run.as_ref()?.start.branch.clone())),
        warnings,
    })
}

/// Brings a dropped task back as it was.
pub fn undrop(project: &Project, TaskId { id }: TaskId) -> Result<()> {
    let store = project.store.project();
    file::edit(&store, |backlog| edits::undrop(backlog, &id))?;
    store.note(Level::Info, "task.retried", format!("You brought {id} back."));
    restore_worktree(&store.task(&id))
}
