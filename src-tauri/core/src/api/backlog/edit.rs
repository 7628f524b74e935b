//! Adding tasks and changing them, also while the backlog runs.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::api::Project;
use crate::backlog::{file, lanes, list, worktree};
use crate::config::{self, edited};
use crate::model::backlog::{Backlog, NewTask, TaskStatus, title_of};
use crate::model::{Error, Level, Message, Result, text};
use crate::rules::backlog::{Overview, edits};
use crate::rules::run::spent_ceiling;
use crate::store::{Store, fingerprint};
use crate::sys::clock;

#[derive(Debug, Deserialize, TS)]
pub struct TaskId {
    pub id: String,
}

#[derive(Debug, Default, Deserialize, TS)]
#[serde(default)]
pub struct TaskList {
    pub text: String,
    /// Read it as a Markdown list. Otherwise all of it is one task.
    #[ts(as = "Option<bool>", optional)]
    pub split: bool,
}

#[derive(Debug, Default, Serialize, TS)]
pub struct AddedTasks {
    /// The ids of the new tasks.
    pub added: Vec<String>,
    /// The ids of the tasks that the list's other items already are.
    pub known: Vec<String>,
}

/// What is left out stays as it is.
#[derive(Debug, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct TaskEdit {
    pub id: String,
    pub text: Option<String>,
    pub after: Option<Vec<String>>,
    pub checks: Option<Vec<String>>,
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

fn adding_to(project: &Project) -> Result<Store> {
    let store = project.store.project();
    store.require_git().map(|()| store)
}

/// The state of a task that a lost list had must not pass for a new one's.
pub(super) fn is_reserved(store: &Store) -> impl Fn(&str) -> bool {
    let places = store.task_places();
    move |id| places.state_dir(id).exists() || places.worktree(id).exists()
}

pub(super) fn add_to(
    store: &Store,
    backlog: &mut Backlog,
    tasks: Vec<NewTask>,
) -> Result<Vec<String>> {
    edits::add(backlog, tasks, is_reserved(store))
}

pub(super) fn note_added(store: &Store, ids: &[String]) {
    if !ids.is_empty() {
        store.note(Level::Info, "task.added", format!("You added {}.", text::some_of(ids)));
    }
}

/// The titles of the tasks that [`add_list`] would make of `text`; none if it is no list.
pub fn split(_: &Project, TaskList { text, .. }: TaskList) -> Result<Vec<String>> {
    crate::api::send::check_length(text.len())?;
    Ok(list::tasks(&text).unwrap_or_default().iter().map(|task| title_of(task)).collect())
}

/// Adds what was typed or pasted. It names no checks, so the phone may call it.
pub fn add_list(project: &Project, TaskList { text, split }: TaskList) -> Result<AddedTasks> {
    crate::api::send::check_length(text.len())?;
    if split {
        return add_markdown(project, &text, Vec::new(), Vec::new());
    }
    let added = add(project, vec![NewTask { text, ..NewTask::default() }])?;
    Ok(AddedTasks { added, known: Vec::new() })
}

/// Adds the tasks of a Markdown text, each with `after` and `checks`.
pub fn add_markdown(
    project: &Project,
    text: &str,
    after: Vec<String>,
    checks: Vec<String>,
) -> Result<AddedTasks> {
    add_items(project, list::tasks(text)?, None, NewTask { after, checks, ..NewTask::default() })
}

/// Adds the tasks of a Markdown file, each with `after` and `checks`.
pub fn add_file(
    project: &Project,
    path: &Path,
    after: Vec<String>,
    checks: Vec<String>,
) -> Result<AddedTasks> {
    let name = path.display().to_string();
    let text = edited::read_limited(path, &name)?.ok_or_else(|| {
        Error::not_found(format!("There is no file {name}."), "Check the path. Nothing was added.")
    })?;
    let items = list::tasks(&text)
        .map_err(|error| Error { message: format!("{name}: {}", error.message), ..error })?;
    let like = NewTask { after, checks, ..NewTask::default() };
    add_items(project, items, Some(&dunce::canonicalize(path)?), like)
}

/// An item is known by its words, and within one file also by its title, so that neither a copy of
/// the file nor an edit of its notes makes a twin.
fn add_items(
    project: &Project,
    items: Vec<String>,
    path: Option<&Path>,
    like: NewTask,
) -> Result<AddedTasks> {
    let store = adding_to(project)?;
    let mark = |text: &str| {
        let words = text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
        fingerprint(words.as_bytes())[..12].to_owned()
    };
    let added = file::edit(&store, |backlog| {
        let mut known: HashMap<String, String> = HashMap::new();
        for task in backlog.tasks.iter().filter(|task| !task.planner) {
            let marks = task.marks.iter().cloned().chain([mark(&task.text)]);
            known.extend(marks.map(|mark| (mark, task.id.clone())));
        }
        let (mut seen, mut titles) = (HashSet::new(), HashMap::<String, u32>::new());
        let (mut answer, mut new, mut all_marks) = (AddedTasks::default(), Vec::new(), Vec::new());
        for text in items.into_iter().filter(|text| seen.insert(mark(text))) {
            let title = text.lines().next().unwrap_or_default();
            let nth = *titles.entry(mark(title)).and_modify(|n| *n += 1).or_default();
            let placed = path.map(|path| mark(&format!("{} {nth} {title}", path.display())));
            let marks: Vec<String> = [mark(&text)].into_iter().chain(placed).collect();
            match marks.iter().find_map(|mark| known.get(mark)) {
                Some(id) => answer.known.push(id.clone()),
                None => {
                    new.push(NewTask { text, ..like.clone() });
                    all_marks.push(marks);
                }
            }
        }
        let first = backlog.tasks.len();
        answer.added = add_to(&store, backlog, new)?;
        backlog.tasks[first..]
            .iter_mut()
            .zip(all_marks)
            .for_each(|(task, marks)| task.marks = marks);
        Ok(answer)
    })?;
    note_added(&store, &added.added);
    Ok(added)
}

/// The team of a task that has begun is told, and a task that was complete is proved again.
pub fn edit(project: &Project, TaskEdit { id, text, after, checks }: TaskEdit) -> Result<()> {
    let (store, run) = (project.store.project(), project.store.task_places().store(&id));
    file::edit(&store, |backlog| {
        let old = edits::open(backlog, &id)?.clone();
        edits::change(backlog, &id, text.as_deref(), after, checks)?;
        let new = edits::open(backlog, &id)?;
        let mut news = Vec::new();
        if new.text != old.text {
            news.push(format!(
                "I have changed the task. This takes the place of its earlier text:\n\n{}",
                new.text
            ));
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

/// Makes a message a part of a task that has not begun, and says whether it was such a task.
pub(crate) fn add_to_text(store: &Store, message: &str) -> Result<bool> {
    let Some(task) = store.task() else { return Ok(false) };
    file::edit(store, |backlog| {
        let old = edits::open(backlog, &task.id)?;
        // An answer also puts a task that could not be started back in the queue.
        old.failure = None;
        if old.run.is_some() {
            return Ok(false);
        }
        let text = format!("{}\n\n{message}", old.text);
        edits::change(backlog, &task.id, Some(&text), None, None).map(|()| true)
    })
}

pub fn move_task(project: &Project, TaskMove { id, before }: TaskMove) -> Result<()> {
    file::edit(&project.store, |backlog| edits::reorder(backlog, &id, before.as_deref()))
}

/// Puts a task that needs the user, or was dropped, back in the queue.
pub fn retry(project: &Project, RetryTask { id, fresh }: RetryTask) -> Result<()> {
    let store = project.store.project();
    file::read(&store)?.task(&id).ok_or_else(|| edits::unknown(&id))?;
    if fresh {
        worktree::start_over(&store, &id)?;
    } else {
        let (run, limits) = (store.task_places().store(&id), config::setup(&store).settings.limits);
        file::edit(&store, |backlog| {
            let again = format!("begin it again with `autodev task retry {id} --fresh`");
            match Overview::of(backlog).status(&id) {
                Some(TaskStatus::Completed) => {
                    let hint =
                        format!("Tell its team more with `autodev --task {id} send`, or {again}.");
                    return Err(Error::refused(format!("{id} is complete."), hint));
                }
                Some(TaskStatus::NeedsYou) => {
                    if let Some(error) = spent_ceiling(&run.run().totals, &limits) {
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
    Ok(())
}

/// Ends a task and removes its worktree. Its branch stays, and so does what it spent.
pub fn drop_task(project: &Project, TaskId { id }: TaskId) -> Result<DroppedTask> {
    let store = project.store.project();
    file::edit(&store, |backlog| edits::drop_task(backlog, &id))?;
    store.note(Level::Info, "task.dropped", format!("You dropped {id}."));
    let at_rest =
        || file::read(&store).ok().filter(|it| it.task(&id).is_none_or(|it| it.lane.is_none()));
    let backlog = clock::poll(Duration::from_secs(90), at_rest).unwrap_or_default();
    let kept = worktree::tidy(&store, &id).unwrap_or_else(|error| Some(error.to_string()));
    let overview = Overview::of(&backlog);
    let waiting =
        overview.all().filter(|(task, _)| task.closed.is_none() && task.after.contains(&id));
    let waiting: Vec<&String> = waiting.map(|(task, _)| &task.id).collect();
    let held_up = (!waiting.is_empty()).then(|| {
        format!("This holds up {}, until you edit what comes first.", text::some_of(waiting))
    });
    Ok(DroppedTask {
        branch: backlog.task(&id).and_then(|task| Some(task.run.as_ref()?.start.branch.clone())),
        warnings: kept.into_iter().chain(held_up).collect(),
    })
}
