//! Which lines make each task, in each of the ways that a text can be read.

use std::collections::HashMap;

use super::ReadBy;
use super::outline::{Block, Kind, Lines, Outline, dedented, indent, without_bullet};
use super::words::{self, Mark, Topic};

/// A task of the text, open or not.
pub struct Entry<'a> {
    /// The item, or the heading with its section.
    pub own: Lines,
    /// Its end, with the blocks below it that belong to it.
    pub end: usize,
    pub mark: Mark,
    pub title: &'a str,
    /// The first line after the title.
    body: usize,
    kind: Kind,
}

impl Entry<'_> {
    pub fn text(&self, outline: &Outline) -> String {
        let notes = &outline.lines[self.body..self.own.end];
        let text = match self.kind {
            Kind::Heading(_) => {
                format!("{}\n\n{}", self.title, notes.join("\n").trim_matches('\n'))
            }
            _ => format!("{}\n{}", self.title, dedented(notes).join("\n")),
        };
        let below = outline.lines[self.own.end..self.end].join("\n");
        format!("{}\n{below}", text.trim_end()).trim().to_owned()
    }
}

/// In order, and no two share a line.
pub fn of(outline: &Outline, by: ReadBy) -> Vec<Entry<'_>> {
    let mut entries = match by {
        ReadBy::Checkboxes => checkboxes(outline),
        ReadBy::Bullets => bullets_and_headings(outline),
        ReadBy::Headings => return headings(outline),
        ReadBy::Lines => return lines(outline),
        ReadBy::Whole => return Vec::new(),
    };
    take_what_follows(outline, &mut entries);
    entries
}

fn entry<'a>(outline: &'a Outline, block: &Block) -> Entry<'a> {
    let (mark, title) = outline.marked(block);
    let (own, body) = match block.kind {
        Kind::Heading(_) => {
            let section = &outline.sections[outline.section_of[block.lines.start]];
            (section.lines.clone(), block.lines.end)
        }
        _ => (block.lines.clone(), block.lines.start + 1),
    };
    Entry { end: own.end, own, mark, title, body, kind: block.kind }
}

/// The outermost checkboxes that are not the criteria of something.
pub fn checkboxes(outline: &Outline) -> Vec<Entry<'_>> {
    let mut entries: Vec<Entry> = Vec::new();
    // What is above `passed` belongs to something, and `item` is the outermost one around the block.
    let (mut passed, mut item) = (0, 0..0);
    for block in &outline.blocks {
        let start = block.lines.start;
        match block.kind {
            _ if start < passed => continue,
            Kind::Item { depth: 0, .. } => item = block.lines.clone(),
            Kind::Item { .. } | Kind::Heading(_) => {}
            _ => continue,
        }
        let is_no_work = matches!(outline.topic_at(start), Topic::Criteria | Topic::Excluded);
        if outline.marked(block).0 == Mark::None || is_no_work {
            continue;
        }
        let above = &outline.lines[item.start.max(passed).min(start)..start];
        if item.contains(&start) && above.iter().any(|line| words::opens_criteria(line)) {
            passed = item.end;
            continue;
        }
        let entry = entry(outline, block);
        passed = entry.end;
        match entries.last_mut() {
            Some(last) if is_step_of(outline, &entry, last) => last.end = entry.end,
            _ => entries.push(entry),
        }
    }
    entries
}

/// Kiro writes "2.1" below "2." both with an indent and without.
fn is_step_of(outline: &Outline, step: &Entry, task: &Entry) -> bool {
    let number = task.title.split_once(". ").map_or("", |(number, _)| number);
    let rest = step.title.strip_prefix(number).and_then(|rest| rest.strip_prefix('.'));
    let adjoins = outline.within(&(task.end..step.own.start)).is_empty();
    number.parse::<u32>().is_ok()
        && rest.is_some_and(|it| it.starts_with(char::is_numeric))
        && adjoins
}

/// The outermost items, less those that are notes.
pub fn bullets(outline: &Outline) -> Vec<Entry<'_>> {
    let items = outline.blocks.iter().filter(|it| matches!(it.kind, Kind::Item { depth: 0, .. }));
    let (mut work, mut notes) = (Vec::new(), Vec::new());
    for entry in items.map(|block| entry(outline, block)) {
        match outline.topic_at(entry.own.start) {
            Topic::Criteria | Topic::Excluded => {}
            _ if entry.mark != Mark::None => work.push(entry),
            Topic::Notes => notes.push(entry),
            _ if words::opens_note(entry.title) => {}
            _ => work.push(entry),
        }
    }
    // People also keep their tasks on a page that they call "Notes".
    if work.is_empty() && headings(outline).is_empty() { notes } else { work }
}

/// With each heading that names work and has no item, which would otherwise be done by nobody.
fn bullets_and_headings(outline: &Outline) -> Vec<Entry<'_>> {
    let (mut entries, mut bare) = (bullets(outline), headings(outline));
    bare.retain(|it| words::is_work(it.title) && held_by(it, &entries).is_empty());
    if !entries.is_empty() {
        entries.extend(bare);
    }
    entries.sort_by_key(|entry| entry.own.start);
    entries
}

/// Those of `entries` that are in the section of `heading`.
pub fn held_by<'e, 'a>(heading: &Entry, entries: &'e [Entry<'a>]) -> &'e [Entry<'a>] {
    let before = |line: usize| entries.partition_point(|entry| entry.own.start < line);
    &entries[before(heading.own.start)..before(heading.own.end)]
}

/// The headings of the highest level that are neither the page's title, nor notes, nor a group.
pub fn headings(outline: &Outline) -> Vec<Entry<'_>> {
    let mut below = vec![Vec::new(); outline.sections.len()];
    for (place, section) in outline.sections.iter().enumerate() {
        let is_heading = matches!(section.kind, Kind::Heading(_));
        if is_heading && matches!(section.topic, Topic::Work | Topic::Group | Topic::Unknown) {
            below[section.parent].push(place);
        }
    }
    let mut chosen = Vec::new();
    choose_among(outline, &below, 0, &mut chosen);
    let heads =
        chosen.into_iter().filter_map(|it| outline.within(&outline.sections[it].head).first());
    heads.map(|block| entry(outline, block)).collect()
}

fn choose_among(outline: &Outline, below: &[Vec<usize>], parent: usize, chosen: &mut Vec<usize>) {
    let topic = |place: &usize| outline.sections[*place].topic;
    if let [only] = &below[parent][..] {
        let parts_are_work = below[*only].iter().any(|part| topic(part) == Topic::Work);
        if !below[*only].is_empty() && (topic(only) != Topic::Work || parts_are_work) {
            return choose_among(outline, below, *only, chosen);
        }
    }
    let is_group = |place: &usize| topic(place) == Topic::Group && !below[*place].is_empty();
    let has_groups = below[parent].iter().any(is_group);
    for place in &below[parent] {
        let is_empty = outline.within(&outline.sections[*place].lines).len() == 1;
        match topic(place) {
            _ if is_group(place) => choose_among(outline, below, *place, chosen),
            Topic::Group if is_empty => {}
            // Beside "User stories", "Goals" is no task.
            Topic::Group | Topic::Unknown if has_groups => {}
            _ => chosen.push(*place),
        }
    }
}

/// Each line that is not indented, with the indented ones and the code below it.
pub fn lines(outline: &Outline) -> Vec<Entry<'_>> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut passed = 0;
    for block in &outline.blocks {
        let follows = entries.last().is_some_and(|last| last.end == passed);
        let fresh = block.lines.start.max(passed)..block.lines.end;
        passed = passed.max(block.lines.end);
        match block.kind {
            Kind::Code | Kind::Criteria if follows => {
                entries.last_mut().into_iter().for_each(|last| last.end = passed);
                continue;
            }
            Kind::Text | Kind::Item { .. } => {}
            _ => continue,
        }
        let mut follows = follows;
        for line in fresh {
            let text = &outline.lines[line];
            let is_part = text.is_empty() || indent(text) > 0 || words::opens_criteria(text);
            match entries.last_mut() {
                Some(last) if is_part && follows => (last.own.end, last.end) = (line + 1, line + 1),
                _ if text.is_empty() || outline.topic_at(line) == Topic::Notes => follows = false,
                _ => {
                    let ((mark, title), end) = (words::unboxed(without_bullet(text)), line + 1);
                    entries.push(Entry {
                        own: line..end,
                        end,
                        mark,
                        title,
                        body: end,
                        kind: Kind::Text,
                    });
                    follows = true;
                }
            }
        }
    }
    entries
}

/// Gives each item the code, the criteria or the notes that stand below it without an indent.
fn take_what_follows(outline: &Outline, entries: &mut [Entry]) {
    let mut lengths = HashMap::<usize, usize>::new();
    for block in &outline.blocks {
        if let Kind::Item { list, .. } = block.kind {
            *lengths.entry(list).or_default() += 1;
        }
    }
    // Of the task before this one in its section, if there is one: whether it took anything.
    let mut earlier_took = None;
    for place in 0..entries.len() {
        let next = entries.get(place + 1).map_or(outline.lines.len(), |next| next.own.start);
        let (entry, is_last) = (&entries[place], place + 1 == entries.len());
        let between = outline.within(&(entry.end..next));
        let ends = |it: &Block| matches!(it.kind, Kind::Heading(_) | Kind::Unseen("a divider"));
        let mut gap = between.split(ends).next().unwrap_or_default();
        let another_follows = !is_last && gap.len() == between.len();
        // A label belongs to the items after it, and those are tasks or notes of their own.
        if let Some(item) = gap.iter().position(|it| matches!(it.kind, Kind::Item { .. })) {
            gap = &gap[..item];
        }
        if let [rest @ .., Block { kind: Kind::Label, .. }] = gap {
            gap = rest;
        }
        let has = |kind| gap.iter().any(|block| block.kind == kind);
        let is_alone = matches!(entry.kind, Kind::Item { list, .. } if lengths[&list] == 1);
        // What stands below a whole list is for all of its tasks.
        let takes_all = match (another_follows, earlier_took) {
            (true, _) | (_, Some(true)) => is_alone || has(Kind::Code) || has(Kind::Criteria),
            (false, None) => has(Kind::Criteria),
            (false, Some(false)) => false,
        };
        let taken = gap.iter().take_while(|block| takes_all || block.kind == Kind::Code).last();
        earlier_took = another_follows.then_some(taken.is_some());
        if let Some(last) = taken {
            entries[place].end = last.lines.end;
        }
    }
}
