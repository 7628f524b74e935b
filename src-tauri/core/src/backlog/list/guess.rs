//! The likeliest way to read a text. In doubt it prefers fewer and larger tasks: the parts of one
//! task that run side by side waste a night, and two tasks that run as one lose nothing.

use std::collections::HashSet;

use super::ReadBy;
use super::entries::{self, Entry, held_by};
use super::outline::{Block, Kind, Outline};
use super::words::{self, Mark, Topic};
use crate::model::text::headline;

/// The reading, and why it may be the wrong one.
pub type Guess = (ReadBy, Option<String>);

pub fn of(outline: &Outline) -> Guess {
    let (bullets, headings) = (entries::bullets(outline), entries::headings(outline));
    if let Some(guess) = with_checkboxes(outline, &bullets, &headings) {
        return guess;
    }
    let is_indented_note = |it: &Entry| outline.lines[it.own.start].starts_with([' ', '\t']);
    let is_group = |heading: &Entry| words::topic(heading.title) == Topic::Group;
    if bullets.is_empty() && !headings.iter().all(is_group) {
        return (ReadBy::Headings, None);
    }
    if bullets.iter().all(is_indented_note) && are_separate(&entries::lines(outline)) {
        return (ReadBy::Lines, None);
    }
    match (bullets.is_empty(), headings.is_empty()) {
        (true, true) => (ReadBy::Whole, None),
        (true, false) => (ReadBy::Headings, None),
        (false, true) => below_words(outline, &bullets),
        (false, false) => below_headings(outline, &bullets, &headings),
    }
}

fn doubtful(by: ReadBy, entry: &Entry, doubt: &str) -> Guess {
    (
        by,
        Some(format!("“{}”, on line {}, {doubt}.", headline(entry.title, 60), entry.own.start + 1)),
    )
}

fn are_work(entries: &[Entry]) -> bool {
    2 * entries.iter().filter(|entry| words::is_work(entry.title)).count() >= entries.len()
}

fn with_checkboxes(outline: &Outline, bullets: &[Entry], headings: &[Entry]) -> Option<Guess> {
    let mut boxes = entries::checkboxes(outline);
    boxes.retain(|it| it.mark == Mark::Open || outline.topic_at(it.own.start) != Topic::Done);
    if boxes.is_empty() {
        return None;
    }
    let list_of = |entry: &Entry| match outline.within(&entry.own).first()?.kind {
        Kind::Item { depth: 0, list } => Some(list),
        _ => None,
    };
    let is_open = |it: &&Entry| !words::is_crossed_off(it.title);
    let plain = || bullets.iter().filter(|it| it.mark == Mark::None).filter(is_open);
    let mut lists: HashSet<usize> = boxes.iter().filter_map(list_of).collect();
    let all_nested = boxes.iter().all(|it| outline.lines[it.own.start].starts_with([' ', '\t']));
    let parents: Vec<&Entry> = plain().filter(|it| !held_by(it, &boxes).is_empty()).collect();
    lists.extend(parents.iter().filter_map(|it| list_of(it)));
    let among = |it: &&Entry| list_of(it).is_some_and(|list| lists.contains(&list));
    let stray = plain().filter(among).find(|it| held_by(it, &boxes).is_empty());
    let any_open = boxes.iter().any(|it| it.mark == Mark::Open);
    let parent_is_work = parents.iter().any(|it| words::is_work(it.title));
    if let Some(parent) = parents.first()
        && all_nested
        && (stray.is_some() || parent_is_work || !any_open && parents.len() == 1)
    {
        return Some(doubtful(
            ReadBy::Bullets,
            parent,
            "may be a task or only group its checkboxes",
        ));
    }
    if let Some(stray) = stray {
        // Some people give a box only to what is done.
        if !any_open {
            return Some((ReadBy::Bullets, None));
        }
        return Some(doubtful(
            ReadBy::Checkboxes,
            stray,
            "has no checkbox, so it is read as a note",
        ));
    }
    let is_left_out = |it: &&Entry| words::is_work(it.title) && held_by(it, &boxes).is_empty();
    Some(match headings.iter().filter(is_open).find(is_left_out) {
        Some(heading) => {
            doubtful(ReadBy::Checkboxes, heading, "has no checkbox, so it is read as a note")
        }
        None => (ReadBy::Checkboxes, None),
    })
}

/// Whether each line stands for itself, and is no part of a sentence or of a description.
fn are_separate(lines: &[Entry]) -> bool {
    let [first, rest @ ..] = lines else { return false };
    let is_lower = |entry: &Entry| entry.title.starts_with(char::is_lowercase);
    let wraps = !is_lower(first) && rest.iter().any(is_lower) || first.title.ends_with(',');
    let is_prose = lines.iter().any(|entry| entry.title.ends_with(['.', '?', ';', '{']));
    let all_work = lines.iter().all(|entry| words::is_work(entry.title));
    // A title, a blank line and the rest is how people write one task.
    let is_titled = rest.first().is_some_and(|second| second.own.start > first.end);
    !rest.is_empty() && (all_work || !wraps && !is_titled && (!is_prose || are_work(rest)))
}

/// A list with no heading, below words that are rules for its tasks or the one task that it details.
fn below_words(outline: &Outline, bullets: &[Entry]) -> Guess {
    let Some(Block { kind: Kind::Text | Kind::Label, lines }) = outline.blocks.first() else {
        return (ReadBy::Bullets, None);
    };
    let opening = &outline.lines[lines.start];
    let doubt =
        || format!("“{}” may be one task, with the list as its notes.", headline(opening, 60));
    let are_fragments = bullets.iter().all(|it| it.title.starts_with(char::is_lowercase));
    match words::topic(opening) {
        Topic::Work if are_work(bullets) => (ReadBy::Bullets, Some(doubt())),
        Topic::Work => (ReadBy::Whole, Some(doubt())),
        Topic::Unknown if !opening.ends_with(['.', ':']) && are_fragments && !are_work(bullets) => {
            (ReadBy::Bullets, Some(doubt()))
        }
        _ => (ReadBy::Bullets, None),
    }
}

/// Headings group the items, or each is a task that its items detail.
fn below_headings(outline: &Outline, bullets: &[Entry], headings: &[Entry]) -> Guess {
    const EITHER: &str = "may be a task or only a heading";
    let topic = |heading: &Entry| words::topic(heading.title);
    let (holders, others): (Vec<&Entry>, Vec<&Entry>) =
        headings.iter().partition(|heading| !held_by(heading, bullets).is_empty());
    let are_groups = holders.iter().any(|heading| topic(heading) == Topic::Group);
    let has_criteria =
        |it: &&Entry| outline.within(&it.own).iter().any(|block| block.kind == Kind::Criteria);
    let with_criteria = headings.iter().filter(has_criteria).count();
    let names_work = !holders.is_empty() && holders.iter().all(|it| topic(it) == Topic::Work);
    if !are_groups
        && (with_criteria > 1 || with_criteria == 1 && (names_work || holders.is_empty()))
    {
        return (ReadBy::Headings, None);
    }
    // Text before the first list is an introduction, whatever its heading.
    let may_be_task = |heading: &&Entry| match topic(heading) {
        Topic::Work => true,
        Topic::Unknown => {
            heading.own.start > bullets[0].own.start && outline.within(&heading.own).len() > 1
        }
        _ => false,
    };
    match others.into_iter().find(may_be_task) {
        Some(bare) if !are_groups && (names_work || !are_work(bullets)) => {
            doubtful(ReadBy::Headings, bare, EITHER)
        }
        Some(bare) => doubtful(ReadBy::Bullets, bare, EITHER),
        None => match holders.iter().find(|heading| topic(heading) == Topic::Work) {
            Some(first) if names_work && !are_work(bullets) => {
                doubtful(ReadBy::Headings, first, EITHER)
            }
            Some(first) => doubtful(ReadBy::Bullets, first, EITHER),
            None => (ReadBy::Bullets, None),
        },
    }
}
