//! Reading tasks from a text. Every line is part of a task, a heading above some, text that they
//! share, or skipped for a reason that is given.

mod entries;
mod guess;
mod order;
mod outline;
#[cfg(test)]
mod tests;
mod words;

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::model::{Error, Result};
use entries::Entry;
use outline::{Kind, Outline};
pub use words::is_grouping;
use words::{Mark, Topic};

/// Twenty for each task that a backlog can hold.
const MOST_LINES: usize = 20_000;
const DONE: &str = "done";

/// What is taken for a task.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum ReadBy {
    Checkboxes,
    Bullets,
    Headings,
    Lines,
    /// All of the text is one task.
    Whole,
}

impl ReadBy {
    pub const ALL: [Self; 5] =
        [Self::Checkboxes, Self::Bullets, Self::Headings, Self::Lines, Self::Whole];

    pub fn name(self) -> &'static str {
        match self {
            Self::Checkboxes => "checkboxes",
            Self::Bullets => "bullets",
            Self::Headings => "headings",
            Self::Lines => "lines",
            Self::Whole => "whole",
        }
    }
}

#[derive(Debug)]
pub struct Reading {
    pub by: ReadBy,
    /// Why another reading may be the one that was meant.
    pub doubt: Option<String>,
    pub items: Vec<Item>,
    /// The texts that `Item::shared` points into.
    pub texts: Vec<String>,
    pub shared: Vec<Passage>,
    pub skipped: Vec<Passage>,
}

/// An open task of the text.
#[derive(Debug, Default, PartialEq)]
pub struct Item {
    /// From 1.
    pub line: usize,
    pub last_line: usize,
    pub text: String,
    /// The outermost first.
    pub headings: Vec<String>,
    /// The places in `Reading::texts` of what it shares with others.
    pub shared: Vec<usize>,
    /// It builds on the items of the stage before its own.
    pub stage: usize,
}

/// Lines that follow one another, and are no task's own.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Passage {
    pub line: usize,
    pub last_line: usize,
    pub text: String,
    /// Why it is skipped, or which tasks are given it.
    pub note: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Task,
    /// It begins a section that has open tasks.
    Heading,
    /// It is for the tasks of this section.
    Shared(usize),
    /// Why, and the first line of what is skipped with it.
    Skipped(&'static str, usize),
}

/// A text, which can be read in several ways.
pub struct List<'a> {
    text: &'a str,
    outline: Outline,
}

impl<'a> List<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        if text.contains('\0') {
            return Err(Error::invalid("It is not a text file.", "Save the list as Markdown."));
        }
        if text.split(['\n', '\r']).filter(|line| !line.trim().is_empty()).count() > MOST_LINES {
            let message = "It is longer than the limit of 20,000 lines for a list.";
            return Err(Error::invalid(message, "Add it in parts. Nothing was added."));
        }
        Ok(Self { text, outline: Outline::of(text) })
    }

    /// Reads it `by` that, or else in the likeliest way.
    pub fn read(&self, by: Option<ReadBy>) -> Reading {
        let (by, doubt) = by.map_or_else(|| guess::of(&self.outline), |by| (by, None));
        let (items, texts, shared, skipped) = Default::default();
        let mut reading = Reading { by, doubt, items, texts, shared, skipped };
        if by == ReadBy::Whole {
            let text = self.text.trim_start_matches('\u{feff}').trim().to_owned();
            let whole =
                Item { line: 1, last_line: self.outline.lines.len(), text, ..Item::default() };
            reading.items.extend((!whole.text.is_empty()).then_some(whole));
            return reading;
        }
        let entries = entries::of(&self.outline, by);
        let is_kiro = self.text.contains("_Requirements:")
            && entries.iter().all(|entry| entry.title.starts_with(char::is_numeric));
        let mut roles = vec![Role::Shared(0); self.outline.lines.len()];
        for block in &self.outline.blocks {
            if let Kind::Unseen(why) = block.kind {
                roles[block.lines.clone()].fill(Role::Skipped(why, block.lines.start));
            }
        }
        let mut seen = HashSet::new();
        for entry in &entries {
            let item = self.item(entry);
            let why = self.why_skipped(entry, &item, is_kiro).or_else(|| {
                (!seen.insert((item.text.clone(), item.headings.clone()))).then_some("said before")
            });
            let role = why.map_or(Role::Task, |why| Role::Skipped(why, entry.own.start));
            roles[entry.own.start..entry.end].fill(role);
            reading.items.extend(why.is_none().then_some(item));
        }
        order::assign(&mut reading.items, is_kiro);
        self.place_the_rest(&reading.items, &mut roles);
        self.gather(&roles, &mut reading);
        reading
    }

    fn item(&self, entry: &Entry) -> Item {
        let outline = &self.outline;
        let sections = self.above(entry.own.start).filter(|place| *place > 0);
        let mut headings: Vec<String> =
            sections.map(|it| outline.sections[it].title.clone()).collect();
        headings.retain(|title| !title.is_empty());
        headings.reverse();
        let written = (entry.own.start..entry.end).rfind(|line| !outline.lines[*line].is_empty());
        let (line, last_line) = (entry.own.start + 1, written.unwrap_or(entry.own.start) + 1);
        Item { line, last_line, text: entry.text(outline), headings, ..Item::default() }
    }

    /// The sections around the task that begins on `line`, less the one that it is itself.
    fn above(&self, line: usize) -> impl Iterator<Item = usize> {
        let is_indented = outline::indent(&self.outline.lines[line]) > 0;
        self.outline.around(line).filter(move |place| {
            let section = &self.outline.sections[*place];
            section.head.end <= line && (is_indented || !matches!(section.kind, Kind::Item { .. }))
        })
    }

    fn why_skipped(&self, entry: &Entry, item: &Item, is_kiro: bool) -> Option<&'static str> {
        let has_open_part = || {
            let parts = &self.outline.lines[entry.own.start + 1..entry.end];
            parts.iter().any(|line| words::unboxed(outline::without_bullet(line)).0 == Mark::Open)
        };
        match entry.mark {
            Mark::Ticked if has_open_part() => Some("done, though a box within it is open"),
            Mark::Ticked => Some(DONE),
            Mark::Dashed if !is_kiro => Some("cancelled"),
            Mark::None if self.outline.topic_at(entry.own.start) == Topic::Done => Some(DONE),
            _ if words::is_crossed_off(entry.title) => Some(DONE),
            _ if !item.text.contains(char::is_alphanumeric) => Some("empty"),
            _ => None,
        }
    }

    /// Text is for the tasks of the innermost section around it that has any. What follows the
    /// last task, or speaks of all, is for all.
    fn place_the_rest(&self, items: &[Item], roles: &mut [Role]) {
        let outline = &self.outline;
        let with_tasks: HashSet<usize> =
            items.iter().flat_map(|it| self.above(it.line - 1)).collect();
        let end = items.last().map_or(0, |item| item.last_line);
        let (mut with_text, mut for_all) = (HashSet::new(), HashSet::new());
        for block in &outline.blocks {
            let is_words = matches!(block.kind, Kind::Text | Kind::Label);
            if is_words && words::addresses_all(&outline.lines[block.lines.clone()].join(" ")) {
                let section = &outline.sections[outline.section_of[block.lines.start]];
                let announces = section.head == block.lines;
                for_all.extend(if announces { &section.lines } else { &block.lines }.clone());
            }
        }
        // Backwards, so that all of a section is known when its heading is reached.
        for line in (0..roles.len()).rev().filter(|line| !outline.lines[*line].is_empty()) {
            if roles[line] != Role::Shared(0) {
                continue;
            }
            let place = outline.section_of[line];
            let section = &outline.sections[place];
            let is_head = section.head.contains(&line);
            roles[line] = if is_head && with_tasks.contains(&place) {
                Role::Heading
            } else if is_head && !with_text.contains(&place) && section.topic != Topic::Work {
                Role::Skipped("nothing open is below it", section.head.start)
            } else if outline.topic_at(line) == Topic::Done {
                Role::Skipped(DONE, section.head.start)
            } else {
                with_text.extend(outline.around(line));
                let mut around = outline.around(line).filter(|it| with_tasks.contains(it));
                let is_for_all = line >= end || for_all.contains(&line);
                Role::Shared(if is_for_all { 0 } else { around.next().unwrap_or(0) })
            };
        }
    }

    /// Turns the lines that are no task's into passages, and gives each item what it shares.
    fn gather(&self, roles: &[Role], reading: &mut Reading) {
        let outline = &self.outline;
        let mut runs: Vec<(Role, outline::Lines)> = Vec::new();
        for line in (0..roles.len()).filter(|line| !outline.lines[*line].is_empty()) {
            match runs.last_mut() {
                Some((role, lines)) if *role == roles[line] => lines.end = line + 1,
                _ => runs.push((roles[line], line..line + 1)),
            }
        }
        let mut text_of: Vec<Option<usize>> = vec![None; outline.sections.len()];
        for (role, lines) in runs {
            let text = outline.lines[lines.clone()].join("\n");
            let passage =
                |text, note| Passage { line: lines.start + 1, last_line: lines.end, text, note };
            match role {
                Role::Task | Role::Heading => {}
                Role::Skipped(why, _) => reading.skipped.push(passage(text, why.to_owned())),
                Role::Shared(place) => {
                    if let Some(earlier) = text_of[place] {
                        reading.texts[earlier] += &format!("\n\n{text}");
                    } else {
                        text_of[place] = Some(reading.texts.len());
                        reading.texts.push(text.clone());
                    }
                    let section = &outline.sections[place];
                    let ends = [reading.items.first(), reading.items.last()];
                    let note = match ends
                        .iter()
                        .flatten()
                        .all(|it| section.lines.contains(&(it.line - 1)))
                    {
                        true => "every task".to_owned(),
                        false => format!("the tasks under “{}”", section.title),
                    };
                    reading.shared.push(passage(text, note));
                }
            }
        }
        for item in &mut reading.items {
            item.shared = self.above(item.line - 1).filter_map(|place| text_of[place]).collect();
            item.shared.sort_unstable();
        }
    }
}
