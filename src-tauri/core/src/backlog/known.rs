//! Which items of a list the backlog already has, so that adding a list again makes no twin.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::list::Item;
use crate::model::backlog::{Backlog, Task};
use crate::store::fingerprint;

/// The fingerprints of one item.
pub struct Marks {
    words: String,
    /// Of its title within its file, which outlives an edit of its notes.
    placed: Option<String>,
}

impl Marks {
    pub fn of_all(items: &[Item], file: Option<&Path>) -> Vec<Self> {
        let mut titles = HashMap::<String, u32>::new();
        let marks = items.iter().map(|item| {
            let title = item.text.lines().next().unwrap_or_default();
            let nth = *titles.entry(mark(title)).and_modify(|n| *n += 1).or_default();
            let placed = file.map(|file| mark(&format!("{} {nth} {title}", file.display())));
            Self { words: mark(&item.text), placed }
        });
        marks.collect()
    }

    /// As a task keeps them.
    pub fn stored(&self) -> Vec<String> {
        [&self.words].into_iter().chain(&self.placed).cloned().collect()
    }

    /// Whether `task` came from this item's place in this very file.
    pub fn is_source_of(&self, task: &Task) -> bool {
        self.placed.as_ref().is_some_and(|placed| task.marks.contains(placed))
    }
}

fn mark(text: &str) -> String {
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    fingerprint(words.as_bytes())[..12].to_owned()
}

/// Tells the tasks that one of the items with `marks` may be.
pub fn may_be_among(marks: &[Marks]) -> impl Fn(&Task) -> bool + use<> {
    let all: HashSet<String> = marks.iter().flat_map(Marks::stored).collect();
    move |task| task.marks.iter().any(|it| all.contains(it)) || all.contains(&mark(&task.text))
}

/// For each item, the place of the task that it is. No task stands for two items.
pub fn find(backlog: &Backlog, items: &[Item], marks: &[Marks]) -> Vec<Option<usize>> {
    let mut marked = HashMap::<String, Vec<usize>>::new();
    for (place, task) in backlog.tasks.iter().enumerate().filter(|(_, task)| !task.planner) {
        for mark in task.marks.iter().cloned().chain([mark(&task.text)]) {
            marked.entry(mark).or_default().push(place);
        }
    }
    let present: HashSet<&String> = items.iter().flat_map(|item| &item.headings).collect();
    // "Add tests" under "Backend" is not "Add tests" under "Frontend". An item that moved from
    // "Later" to "Now" is the same, and so is one whose heading was renamed while it was open.
    let may_be = |item: &Item, marks: &Marks, task: &Task| match (
        subject(&item.headings),
        subject(&task.headings),
    ) {
        (Some(now), Some(then)) if now != then => {
            task.is_open() && !present.contains(then) && marks.is_source_of(task)
        }
        _ => true,
    };
    let (mut found, mut taken) = (vec![None; items.len()], HashSet::new());
    // The surest matches first.
    for (by_words, same_headings) in [(true, true), (true, false), (false, true), (false, false)] {
        for ((item, marks), found) in items.iter().zip(marks).zip(&mut found) {
            let mark = if by_words { Some(&marks.words) } else { marks.placed.as_ref() };
            let (Some(places), None) = (mark.and_then(|mark| marked.get(mark)), &found) else {
                continue;
            };
            *found = places.iter().copied().find(|place| {
                let task = &backlog.tasks[*place];
                let fits =
                    task.headings == item.headings || !same_headings && may_be(item, marks, task);
                fits && !taken.contains(place)
            });
            taken.extend(*found);
        }
    }
    found
}

/// The nearest heading that says what a task is about, and not when it is due.
fn subject(headings: &[String]) -> Option<&String> {
    headings.iter().rfind(|heading| !super::list::is_grouping(heading))
}
