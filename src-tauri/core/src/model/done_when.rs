//! The criteria that a goal or a task gives in its own text, under "Done when".

use std::ops::Range;

/// Behind this line of a goal stands a task's text anew.
pub const REPLACED: &str = "I have changed the task. This takes the place of its earlier text:";
const LABELS: [&str; 3] = ["done when", "acceptance criteria", "definition of done"];

pub fn read(text: &str) -> Vec<String> {
    let text = text.rsplit(REPLACED).next().unwrap_or(text);
    let mut seen = std::collections::BTreeSet::new();
    sections(text)
        .into_iter()
        .flat_map(|(_, items)| items)
        .filter(|it| seen.insert(it.clone()))
        .collect()
}

/// `text` with a section that has `criteria`, if there are any.
pub fn added(text: &str, criteria: &[String]) -> String {
    let items = criteria
        .iter()
        .map(|it| it.split_whitespace().collect::<Vec<_>>().join(" "))
        .filter(|it| !it.is_empty());
    let list: String = items.map(|it| format!("\n- {it}")).collect();
    if list.is_empty() {
        text.to_owned()
    } else {
        format!("{}\n\nDone when:{list}", text.trim_end()).trim_start().to_owned()
    }
}

/// `text` with `criteria` in place of those that it had.
pub fn replaced(text: &str, criteria: &[String]) -> String {
    let mut rest = text.to_owned();
    sections(text).into_iter().rev().for_each(|(bytes, _)| rest.replace_range(bytes, ""));
    added(rest.trim_end(), criteria)
}

/// Without the marks of a quotation, as an issue's text has them.
fn unquoted(line: &str) -> &str {
    let mut line = line.trim_end().trim_start_matches('\u{feff}');
    while let Some(rest) = line.trim_start().strip_prefix('>') {
        line = rest.strip_prefix(' ').unwrap_or(rest);
    }
    line
}

fn list_item(line: &str) -> Option<&str> {
    let (mark, rest) = line.trim_start().split_once([' ', '\t'])?;
    let is_number = mark.strip_suffix(['.', ')']).is_some_and(|it| it.parse::<u16>().is_ok());
    let boxes = ["[ ]", "[x]", "[X]"];
    (is_number || ["-", "*", "+", "•"].contains(&mark))
        .then(|| boxes.iter().fold(rest.trim(), |rest, it| rest.trim_start_matches(it)).trim())
}

/// Where a label begins in `line`, and what follows it there.
fn label(line: &str) -> Option<(usize, &str)> {
    let lower = line.to_ascii_lowercase();
    let (at, name) = LABELS.iter().find_map(|name| Some((lower.find(name)?, name)))?;
    let (before, after) = (
        line[..at].trim_end_matches(['*', '_', ' ']),
        line[at + name.len()..].trim_start_matches(['*', '_']),
    );
    let opens_the_line = !before.contains(char::is_alphabetic);
    let rest = after.trim_start_matches([':', '*', '_', ' ', '#', '…', '.']).trim();
    let is_label = rest.is_empty()
        || after.starts_with(':')
        || *name == "done when" && line[at..].starts_with('D') && after.starts_with(' ');
    let opens_a_sentence = before.ends_with(['.', '!', '?']);
    (is_label && (opens_the_line || opens_a_sentence))
        .then_some((if opens_the_line { 0 } else { before.len() }, rest))
}

/// Each with its place in the text.
fn sections(text: &str) -> Vec<(Range<usize>, Vec<String>)> {
    struct Open {
        is_heading: bool,
        /// That of its list, once it has one.
        indent: Option<usize>,
        after_blank: bool,
    }
    let mut found: Vec<(Range<usize>, Vec<String>)> = Vec::new();
    let (mut open, mut in_code, mut end) = (None::<Open>, false, 0);
    for whole in text.split_inclusive('\n') {
        let (start, line) = (end, unquoted(whole));
        end += whole.len();
        let (words, indent) = (line.trim_start(), line.len() - line.trim_start().len());
        let is_fence = words.starts_with("```") || words.starts_with("~~~");
        in_code ^= is_fence;
        if in_code || is_fence {
            open = None;
        } else if let Some((at, rest)) = label(line) {
            let start =
                if at == 0 { start } else { start + whole.trim_end().len() - line.len() + at };
            found.push((start..end, Vec::from_iter((!rest.is_empty()).then(|| rest.to_owned()))));
            open =
                Some(Open { is_heading: words.starts_with('#'), indent: None, after_blank: false });
        } else if let (Some(section), Some((bytes, items))) = (&mut open, found.last_mut()) {
            let is_inside = section.indent.is_some_and(|list| indent > list);
            match (list_item(line), items.last_mut()) {
                _ if words.is_empty() => {
                    section.after_blank = true;
                    continue;
                }
                _ if words.starts_with("<!--") || words.chars().all(|c| c == '=' || c == '-') => {
                    continue;
                }
                (Some(more), Some(last)) if is_inside => *last += &format!(" {more};"),
                (Some(item), _) if section.indent.is_none_or(|list| indent == list) => {
                    // A line such as "All of these hold:" only leads up to the list.
                    items.pop_if(|lead| section.indent.is_none() && lead.ends_with(':'));
                    section.indent = Some(indent);
                    items.extend((!item.is_empty()).then(|| item.to_owned()));
                }
                (None, Some(last))
                    if !words.starts_with('#')
                        && (is_inside
                            || !section.after_blank
                                && (section.indent.is_some() || !last.ends_with('.'))) =>
                {
                    *last += &format!(" {words}");
                }
                (None, last)
                    if !words.starts_with('#')
                        && section.indent.is_none()
                        && (last.is_none() || section.is_heading || !section.after_blank) =>
                {
                    items.push(words.to_owned())
                }
                _ => {
                    open = None;
                    continue;
                }
            }
            (section.after_blank, bytes.end) = (false, end);
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn criteria_are_read_as_people_write_them() {
        for text in [
            "Ship\n\nDone when:\n- one\n- two words\n\nThanks.",
            "\u{feff}Ship\r\n\r\n## Acceptance Criteria\r\n\r\n1. one\r\n2. two\r\n   words\r\n\r\n## Notes\r\n- no",
            "> **Done when**\n>\n> - [ ] one\n> - [x] two words\n>\n> No.",
            "- Ship\n  Done when:\n  * one\n  * two words\n- Another task",
            "Ship it. Done when: one\n\n### Definition of done\nAll of these:\n\n- two words",
            &format!(
                "Done when: old\n\n{REPLACED}\n\n{}",
                added("Ship", &["one".into(), "two\nwords".into()])
            ),
        ] {
            assert_eq!(read(text), ["one", "two words"], "{text}");
        }
        for none in [
            "Tell me what is done when it ends.",
            "```\nDone when:\n- code\n```",
            "Parse acceptance criteria from issues",
        ] {
            assert_eq!(read(none), [""; 0], "{none}");
        }
    }

    #[test]
    fn replacing_them_keeps_the_rest_of_the_text() {
        let text =
            replaced("Ship. Done when: old\n\nMore.\n\n## Done when\n- older\n", &["new".into()]);
        assert_eq!(text, "Ship.\nMore.\n\nDone when:\n- new");
    }
}
