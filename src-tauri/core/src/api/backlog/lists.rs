//! Showing how a list is read, and adding its tasks.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::edit::{add, add_to, adding_to, note_added};
use crate::api::Project;
use crate::backlog::known::{self, Marks};
use crate::backlog::list::{Item, List, Passage, ReadBy, Reading};
use crate::backlog::{archive, file};
use crate::config::edited;
use crate::model::backlog::{Backlog, NewTask, TaskStatus, title_of};
use crate::model::{Error, Result};
use crate::rules::backlog::{Overview, edits};
use crate::store::ProjectStore;

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default)]
pub struct TaskList {
    pub text: String,
    /// Read it as a list. Otherwise all of it is one task.
    #[ts(as = "Option<bool>", optional)]
    pub split: bool,
    /// What to take for a task. Unless given, it is the likeliest.
    #[ts(optional)]
    pub by: Option<ReadBy>,
    /// The file that it was read from.
    #[serde(skip)]
    #[ts(skip)]
    pub file: Option<PathBuf>,
}

#[derive(Debug, Default, Serialize, TS)]
pub struct AddedTasks {
    /// The ids of the new tasks.
    pub added: Vec<String>,
    /// The ids of the tasks that the list's other items already are.
    pub known: Vec<String>,
}

/// What adding a list would do with each of its lines.
#[derive(Debug, Serialize, TS)]
pub struct ListReading {
    pub by: ReadBy,
    /// Why another reading may be the one that was meant.
    pub doubt: Option<String>,
    /// The readings that differ, with this one among them.
    pub choices: Vec<ListChoice>,
    pub tasks: Vec<ListedTask>,
    /// Why it cannot be added as a list.
    #[serde(skip)]
    #[ts(skip)]
    pub refusal: Option<Error>,
    /// Its tasks build on one another, in its order.
    pub ordered: bool,
    /// The text that builders and auditors are given besides a task's own.
    pub shared: Vec<Passage>,
    pub skipped: Vec<Passage>,
}

#[derive(Debug, Serialize, TS)]
pub struct ListChoice {
    pub by: ReadBy,
    pub tasks: usize,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ListedTask {
    pub line: usize,
    pub last_line: usize,
    pub title: String,
    pub headings: Vec<String>,
    /// The task of the backlog that it already is.
    pub known: Option<KnownTask>,
}

#[derive(Debug, Serialize, TS)]
pub struct KnownTask {
    pub id: String,
    pub status: TaskStatus,
}

impl TaskList {
    pub fn from_file(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let text = edited::read_limited(path, &name)?.ok_or_else(|| {
            Error::not_found(
                format!("There is no file {name}."),
                "Check the path. Nothing was added.",
            )
        })?;
        Ok(Self { text, split: true, by: None, file: Some(dunce::canonicalize(path)?) })
    }

    fn parse(&self) -> Result<List<'_>> {
        crate::api::send::check_length(self.text.len())?;
        List::parse(&self.text)
    }
}

/// Says how [`add_items`] would read `list`, and changes nothing.
pub fn read_list(project: &Project, list: TaskList) -> Result<ListReading> {
    let parsed = list.parse()?;
    let reading = parsed.read(list.by);
    let store = project.store.project();
    let mut backlog = file::read(&store)?;
    let found = known_of(&store, &mut backlog, &list, &reading)?.1;
    let statuses: Vec<TaskStatus> =
        Overview::of(&backlog).all().map(|(_, status)| status).collect();
    let tasks = reading.items.iter().zip(found).map(|(item, found)| ListedTask {
        line: item.line,
        last_line: item.last_line,
        title: title_of(&item.text),
        headings: item.headings.clone(),
        known: found.map(|it| KnownTask { id: backlog.tasks[it].id.clone(), status: statuses[it] }),
    });
    Ok(ListReading {
        choices: choices(&parsed, &reading),
        tasks: tasks.collect(),
        refusal: require_tasks(&list, &reading).err(),
        ordered: reading.items.iter().any(|item| item.stage > 0),
        by: reading.by,
        doubt: reading.doubt,
        shared: reading.shared,
        skipped: reading.skipped,
    })
}

fn choices(list: &List, chosen: &Reading) -> Vec<ListChoice> {
    let starts =
        |reading: &Reading| Vec::from_iter(reading.items.iter().map(|it| (it.line, it.last_line)));
    let (mut seen, mut choices) = (vec![starts(chosen), Vec::new()], Vec::new());
    for by in ReadBy::ALL {
        let tasks = if by == chosen.by { starts(chosen) } else { starts(&list.read(Some(by))) };
        if by == chosen.by || !seen.contains(&tasks) {
            choices.push(ListChoice { by, tasks: tasks.len() });
            seen.push(tasks);
        }
    }
    choices
}

/// Each item's marks, and the place of the task that it already is. It refuses too many new ones.
fn known_of(
    project: &ProjectStore,
    backlog: &mut Backlog,
    list: &TaskList,
    reading: &Reading,
) -> Result<(Vec<Marks>, Vec<Option<usize>>)> {
    let marks = Marks::of_all(&reading.items, list.file.as_deref());
    archive::recall(project, backlog, known::may_be_among(&marks))?;
    let found = known::find(backlog, &reading.items, &marks);
    edits::check_room(backlog, found.iter().filter(|found| found.is_none()).count())?;
    Ok((marks, found))
}

/// The titles of the tasks that `list` holds; none if it is one text.
pub fn split(_: &Project, list: TaskList) -> Result<Vec<String>> {
    let Reading { by, items, .. } = list.parse()?.read(list.by);
    let items = if by == ReadBy::Whole { Vec::new() } else { items };
    Ok(items.iter().map(|item| title_of(&item.text)).collect())
}

/// Adds what was typed or pasted. It names no checks, so the phone may call it.
pub fn add_list(project: &Project, list: TaskList) -> Result<AddedTasks> {
    if list.split {
        return add_items(project, list, NewTask::default());
    }
    let added = add(project, vec![NewTask { text: list.text, ..NewTask::default() }])?;
    Ok(AddedTasks { added, known: Vec::new() })
}

/// Adds the tasks of `list` that are new, each with the `after` and the `checks` of `like`.
pub fn add_items(project: &Project, list: TaskList, like: NewTask) -> Result<AddedTasks> {
    let (store, reading) = (adding_to(project)?, list.parse()?.read(list.by));
    require_tasks(&list, &reading)?;
    let added = file::edit(&store, |backlog| {
        let (marks, found) = known_of(&store, backlog, &list, &reading)?;
        let new = reading.items.iter().zip(&found).filter(|(_, found)| found.is_none());
        let new =
            new.map(|(item, _)| NewTask { text: item.text.clone(), ..like.clone() }).collect();
        let first = backlog.tasks.len();
        let mut answer = AddedTasks { added: add_to(&store, backlog, new)?, known: Vec::new() };
        let mut new_places = first..;
        let mut places = Vec::new();
        let mut texts = vec![None; reading.texts.len()];
        for ((item, marks), found) in reading.items.iter().zip(marks).zip(found) {
            let place = found.or_else(|| new_places.next()).unwrap_or(first);
            places.push(place);
            let task = &backlog.tasks[place];
            answer.known.extend(found.map(|_| task.id.clone()));
            // Rules that were added to the file since reach the tasks that have not begun.
            if found.is_some() && !(marks.is_source_of(task) && task.run.is_none()) {
                continue;
            }
            let keep =
                |it: &usize| *texts[*it].get_or_insert_with(|| backlog.share(&reading.texts[*it]));
            let shared = item.shared.iter().map(keep).collect();
            let task = &mut backlog.tasks[place];
            (task.shared, task.headings) = (shared, item.headings.clone());
            if found.is_none() {
                task.marks = marks.stored();
            }
        }
        put_in_order(backlog, &reading.items, &places, first);
        Ok(answer)
    })?;
    note_added(&store, &added.added);
    Ok(added)
}

fn require_tasks(list: &TaskList, reading: &Reading) -> Result<()> {
    let is_prose = reading.by == ReadBy::Whole && list.by.is_none() && reading.doubt.is_none();
    let is_json = serde_json::from_str::<serde::de::IgnoredAny>(&list.text).is_ok();
    let (message, hint) = if is_prose || is_json && list.by.is_none() {
        let hint = "Begin each task's line with `- `, or take it as it is with `--by lines` or `--by whole`.";
        ("It holds no list and no heading, so it names no task.", hint)
    } else if !reading.items.is_empty() {
        return Ok(());
    } else if reading.skipped.iter().any(|passage| passage.note.starts_with("done")) {
        ("Every task of the list is ticked.", "Untick what is still to be done.")
    } else {
        ("It names no task.", "Begin each task's line with `- `.")
    };
    Err(Error::invalid(message, format!("{hint} Nothing was added.")))
}

/// Puts each new task, from the place `first` on, after those of the stage before its own.
fn put_in_order(backlog: &mut Backlog, items: &[Item], places: &[usize], first: usize) {
    let placed: Vec<(&Item, &usize)> = items.iter().zip(places).collect();
    let mut earlier: Vec<String> = Vec::new();
    for stage in placed.chunk_by(|(a, _), (b, _)| a.stage == b.stage) {
        let mut ids = Vec::new();
        for (_, place) in stage {
            let task = &mut backlog.tasks[**place];
            if **place >= first {
                earlier.iter().for_each(|id| task.after.retain(|given| given != id));
                task.after.extend(earlier.iter().cloned());
            }
            if !task.is_dropped() {
                ids.push(task.id.clone());
            }
        }
        if !ids.is_empty() {
            earlier = ids;
        }
    }
}
