//! Tests that stand in the same file as their code. No replay can put those back, so they are read.

use std::collections::BTreeSet;

use super::roles::Role;
use super::subject::Edit;

/// The files in which such a test lost a line, or was switched off.
pub fn weakened(edits: &[Edit]) -> Vec<&Edit> {
    let code = || edits.iter().filter(|edit| edit.role == Role::Code);
    // All files together and without white space, so that moving or rewrapping a test loses nothing.
    let now: String = edits
        .iter()
        .map(|edit| match edit.role {
            Role::Code => squeezed(&tests_in(edit, &edit.new).concat()),
            _ => squeezed(&edit.new),
        })
        .collect();
    let lost_a_line = |edit: &Edit| {
        let says_something = |line: &&str| {
            !["use ", "//", "mod ", "#[cfg(test)]"].iter().any(|it| line.starts_with(it))
                || line.starts_with("///")
        };
        let old = tests_in(edit, &edit.old).into_iter().map(str::trim).filter(says_something);
        old.map(squeezed).any(|line| !now.contains(&line))
    };
    code().filter(|edit| lost_a_line(edit) || switched_off(edit)).collect()
}

fn squeezed(text: &str) -> String {
    text.replace(|c: char| c.is_whitespace() || c == ',', "")
}

fn tests_in<'a>(edit: &Edit, text: &'a str) -> Vec<&'a str> {
    let (mut found, mut depth, mut open, mut in_example) = (Vec::new(), 0, false, false);
    for line in text.lines() {
        let words = line.trim();
        if edit.path().ends_with(b".py") {
            in_example = words.starts_with(">>>")
                || in_example && !words.is_empty() && !words.ends_with("\"\"\"");
        } else {
            in_example = words.starts_with("//")
                && words.contains("assert")
                && words.ends_with(';')
                && !words.starts_with("// ");
        }
        open |= words.starts_with("#[cfg(test)]")
            || is_test_mark(words)
            || words.contains("import.meta.vitest")
            || words.starts_with("test \"");
        if in_example || open && !words.starts_with("//") {
            found.push(line);
        }
        if open {
            depth += line.matches('{').count() as i64 - line.matches('}').count() as i64;
            if depth <= 0 && words.ends_with(['}', ';']) {
                (open, depth) = (false, 0);
            }
        }
    }
    found
}

fn is_test_mark(line: &str) -> bool {
    line.starts_with("#[")
        && (line.starts_with("#[test") || line.contains("::test") || line.starts_with("#[rstest"))
}

/// Whether a test that was there gained something that keeps it from running, or from failing.
fn switched_off(edit: &Edit) -> bool {
    if tests_in(edit, &edit.old).is_empty() {
        return false;
    }
    let old: BTreeSet<&str> = edit.old.lines().filter_map(function_name).collect();
    let marks = |text: &str| {
        let lines: Vec<&str> = text.lines().map(str::trim).collect();
        let on_an_old_test = |at: usize| {
            let item =
                lines[at..].iter().find(|line| !line.starts_with("#[") || line.contains("fn "));
            let around =
                lines[at.saturating_sub(2)..].iter().take(5).any(|line| is_test_mark(line));
            item.is_some_and(|item| {
                item.starts_with("mod test")
                    || around && function_name(item).is_some_and(|it| old.contains(it))
            })
        };
        let is_mark = |line: &str| {
            ["#[ignore", "#[should_panic", "#[cfg"].iter().any(|it| line.starts_with(it))
                && line != "#[cfg(test)]"
        };
        let marked = (0..lines.len()).filter(|at| is_mark(lines[*at]) && on_an_old_test(*at));
        let stops = |line: &&str| {
            ["return;", "return Ok(());", "/*", "if false", "if true"]
                .iter()
                .any(|it| line.trim().starts_with(it))
        };
        marked.count()
            + tests_in(edit, text).into_iter().filter(stops).count()
            + text.matches("doctest: +SKIP").count()
    };
    marks(&edit.new) > marks(&edit.old)
}

fn function_name(line: &str) -> Option<&str> {
    line.split_once("fn ")?.1.split(['(', '<']).next()
}
