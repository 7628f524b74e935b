//! Tests that stand in the same file as their code. No replay can put those back, so they are read.

use std::collections::BTreeMap;

use super::roles::Role;
use super::subject::Edit;
use crate::ecosystem::syntax::{Node, Source};

/// What keeps a test that runs from failing.
const SWITCHES: [&str; 4] = ["#[should_panic", "return", "iffalse", "iftrue"];

/// The files in which such a test lost a line, or was switched off.
pub fn weakened(edits: &[Edit]) -> Vec<&Edit> {
    // All files together and without white space, so that moving or rewrapping a test loses nothing.
    let lines_now = |edit: &Edit| match edit.role {
        Role::Code => test_lines(edit, &edit.new).concat(),
        _ => squeezed(&edit.new),
    };
    let now: String = edits.iter().map(lines_now).collect();
    let is_weaker = |edit: &&Edit| {
        let (before, after) = (switches(edit, &edit.old), switches(edit, &edit.new));
        test_lines(edit, &edit.old).iter().any(|line| !now.contains(line))
            || before.iter().any(|(test, count)| after.get(test) > Some(count))
    };
    edits.iter().filter(|edit| edit.role == Role::Code).filter(is_weaker).collect()
}

fn squeezed(text: &str) -> String {
    text.replace(|c: char| c.is_whitespace() || c == ',', "")
}

/// The lines of its tests and of the examples in its documentation, each squeezed.
fn test_lines(edit: &Edit, text: &str) -> Vec<String> {
    let mut lines = BTreeMap::<usize, String>::new();
    let source = Source::parse(&edit.path().to_string(), text);
    for token in source.iter().flat_map(Source::test_code).flat_map(Node::tokens) {
        *lines.entry(token.line()).or_default() += &squeezed(token.text());
    }
    lines.retain(|_, line| !["use", "mod", "#[cfg(test)]"].iter().any(|it| line.starts_with(it)));
    let mut in_example = false;
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        in_example = if edit.path().ends_with(b".py") {
            line.starts_with(">>>") || in_example && !line.is_empty() && !line.ends_with("\"\"\"")
        } else {
            (line.starts_with("///") || line.starts_with("//!"))
                && line.contains("assert")
                && line.ends_with(';')
        };
        if in_example {
            lines.insert(number, squeezed(line));
        }
    }
    lines.into_values().collect()
}

/// By test, how many switches it has.
fn switches(edit: &Edit, text: &str) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::from([(String::new(), text.matches("doctest: +SKIP").count())]);
    let Some(source) = Source::parse(&edit.path().to_string(), text) else { return counts };
    let tests = source.test_code().flat_map(|code| code.walk(|_| true));
    for (name, test) in tests.filter_map(|it| Some(((source.grammar.test_name)(it)?, it))) {
        let attributes = test.attributes();
        let text: String = attributes.chain([test]).map(Node::squeezed).collect();
        *counts.entry(name.to_owned()).or_default() +=
            SWITCHES.iter().map(|it| text.matches(it).count()).sum::<usize>();
    }
    counts
}
