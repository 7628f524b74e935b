//! Reading tasks from Markdown: one for each open item of a list, or else for each heading.

use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag};

use crate::config::edited;
use crate::model::{Error, Result};

/// What word processors and chat programs put before an item.
const BULLETS: [char; 5] = ['•', '◦', '▪', '‣', '–'];

#[derive(Default)]
struct Outline {
    /// The items of the outermost lists, and whether each is ticked.
    items: Vec<(Range<usize>, bool)>,
    headings: Vec<(HeadingLevel, Range<usize>)>,
}

/// The text of each task, in order. It is an error if there is none.
pub fn tasks(markdown: &str) -> Result<Vec<String>> {
    if markdown.contains('\0') {
        return Err(Error::invalid("It is not a text file.", "Save the list as Markdown."));
    }
    let markdown = normalised(markdown);
    let Outline { items, headings } = outline(&markdown);
    let ticked = items.iter().filter(|(_, ticked)| *ticked).count();
    let mut tasks: Vec<String> = match items.is_empty() {
        true => sections(&markdown, &headings),
        false => {
            let open = items.into_iter().filter(|(_, ticked)| !ticked);
            open.map(|(range, _)| item(&markdown[range])).collect()
        }
    };
    tasks.retain(|text| !text.is_empty());
    match (tasks.is_empty(), ticked) {
        (false, _) => Ok(tasks),
        (true, 0) => Err(Error::invalid(
            "It holds no list and no heading, so it names no task.",
            "Begin each task's line with `- `. Nothing was added.",
        )),
        (true, _) => Err(Error::invalid(
            "Every item of the list is ticked.",
            "Untick what is still to be done. Nothing was added.",
        )),
    }
}

fn normalised(markdown: &str) -> String {
    let clean = edited::clean(markdown.trim_start_matches('\u{feff}')).replace('\u{a0}', " ");
    // A list that is indented as a whole would read as code.
    let lines = dedented(clean.lines()).into_iter().map(|line| {
        let words = line.trim_start();
        match words.strip_prefix(BULLETS).filter(|rest| rest.starts_with([' ', '\t'])) {
            Some(rest) => format!("{}-{rest}\n", &line[..line.len() - words.len()]),
            None => format!("{line}\n"),
        }
    });
    lines.collect()
}

fn outline(markdown: &str) -> Outline {
    let options = Options::ENABLE_TASKLISTS | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let (mut outline, mut depth, mut open_items) = (Outline::default(), 0, 0);
    let mut in_listed_item = false;
    for (event, range) in Parser::new_ext(markdown, options).into_offset_iter() {
        match event {
            Event::Start(tag) => {
                match tag {
                    Tag::Item => {
                        open_items += 1;
                        in_listed_item |= depth == 1;
                        outline.items.extend((depth == 1).then_some((range, false)));
                    }
                    Tag::Heading { level, .. } if depth == 0 => {
                        outline.headings.push((level, range))
                    }
                    _ => {}
                }
                depth += 1;
            }
            Event::End(tag) => {
                depth -= 1;
                open_items -= i32::from(tag == Tag::Item.to_end());
                in_listed_item &= open_items > 0;
            }
            Event::TaskListMarker(ticked) if in_listed_item && open_items == 1 => {
                outline.items.last_mut().into_iter().for_each(|item| item.1 = ticked);
            }
            _ => {}
        }
    }
    outline
}

/// An item's text, less its bullet, its box and the indent of its notes.
fn item(source: &str) -> String {
    let mut lines = source.trim_start().lines();
    let first = lines.next().unwrap_or_default();
    let first = first.split_once([' ', '\t']).map_or("", |(_, words)| words.trim());
    let unboxed = ["[ ]", "[]"].iter().find_map(|empty| first.strip_prefix(empty));
    let first = unboxed.filter(|rest| !rest.starts_with('(')).unwrap_or(first);
    let lines: Vec<&str> = [first].into_iter().chain(dedented(lines)).collect();
    lines.join("\n").trim().to_owned()
}

/// Each heading of the highest level, with all that is below it. One that stands alone above
/// smaller ones is the title of the page.
fn sections(markdown: &str, mut headings: &[(HeadingLevel, Range<usize>)]) -> Vec<String> {
    while let [(title, _), rest @ ..] = headings
        && !rest.is_empty()
        && rest.iter().all(|(level, _)| level > title)
    {
        headings = rest;
    }
    let highest = headings.iter().map(|(level, _)| *level).min();
    let starts: Vec<_> = headings.iter().filter(|(level, _)| Some(*level) == highest).collect();
    let ends = starts.iter().skip(1).map(|(_, range)| range.start).chain([markdown.len()]);
    let sections = starts.iter().zip(ends).map(|((_, heading), end)| {
        let line = markdown[heading.clone()].lines().next().unwrap_or_default();
        let title = line.trim().trim_start_matches('#');
        let closed = title.trim_end_matches('#').strip_suffix(' ');
        let notes = markdown[heading.end..end].trim_matches('\n');
        format!("{}\n\n{notes}", closed.unwrap_or(title).trim()).trim().to_owned()
    });
    sections.collect()
}

/// `lines`, less the indent that they share and any space at their ends.
fn dedented<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let lines: Vec<&str> = lines.map(str::trim_end).collect();
    let indent = |line: &&str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let shared = lines.iter().filter(|line| !line.is_empty()).map(indent).min().unwrap_or(0);
    lines.into_iter().map(|line| line.get(shared..).unwrap_or_default()).collect()
}

#[cfg(test)]
mod tests {
    use super::tasks;

    #[test]
    fn a_list_gives_the_same_tasks_however_it_was_saved() {
        let wanted = ["Add CSV export\n- with a header\n- in UTF-8", "Fix `login`"];
        for list in [
            "- Add CSV export\n  - with a header\n  - in UTF-8\n- Fix `login`\n",
            "\u{feff}# Tonight\r\n\r\n* Add CSV export  \r\n\t- with a header\r\n\t- in UTF-8\r\n* Fix `login`",
            "Tonight:\n1. Add CSV export\n   - with a header\n   - in UTF-8\n\n2) Fix `login`\n\nThanks!",
            "---\ntags:\n- work\n---\n- [ ] Add CSV export\n    - with a header\n    - in UTF-8\n- [X] Old\n  - [ ] part\n- [ ]\n+ [] Fix `login`\n",
            "    • Add CSV export\n      ◦ with a header\n      ◦ in UTF-8\n    •\u{a0}Fix `login`\r",
            "## Now\n- Add CSV export\n  - with a header\n  - in UTF-8\n\n```\n- code\n```\n> - [x] quoted\n\n<!--\n- hidden\n-->\n## Later\n- Fix `login`",
        ] {
            assert_eq!(tasks(list).unwrap(), wanted, "{list:?}");
        }
    }

    #[test]
    fn a_ticked_note_does_not_close_its_task() {
        assert_eq!(tasks("- Export\n  - [x] header\n").unwrap(), ["Export\n- [x] header"]);
    }

    #[test]
    fn without_a_list_each_heading_is_a_task() {
        let wanted = ["Port to C#\n\nAll of it.\n\n### How\nSlowly.", "Login"];
        for page in [
            "# Plan\nSome words.\n## Port to C#\n\nAll of it.\n\n### How\nSlowly.\n## Login ##\n",
            "Port to C#\n==========\nAll of it.\n\n### How\nSlowly.\n\nLogin\n=====",
        ] {
            assert_eq!(tasks(page).unwrap(), wanted, "{page:?}");
        }
    }

    #[test]
    fn what_names_no_task_is_an_error() {
        for (text, cause) in
            [("", "no list"), ("Words.", "no list"), ("- [x] A", "ticked"), ("- A\0", "text")]
        {
            assert!(tasks(text).unwrap_err().message.contains(cause), "{text:?}");
        }
    }

    #[test]
    fn no_text_makes_it_panic() {
        let parts = [
            "- ", "1. ", "[ ] ", "[x]", "# ", "\n", "\r", "\t", "  ", "é", "•", "```", ">", "=",
            "---",
        ];
        let mut rng = fastrand::Rng::with_seed(15);
        for _ in 0..3_000 {
            let text: String =
                (0..rng.usize(..24)).map(|_| parts[rng.usize(..parts.len())]).collect();
            assert!(tasks(&text).into_iter().flatten().all(|task| !task.trim().is_empty()));
        }
    }
}
