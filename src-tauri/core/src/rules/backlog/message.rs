//! The message of a task's one commit, in the style of the repository's log.

use crate::model::text;

const SUBJECT_CHARS: usize = 72;
/// The types of Conventional Commits, each with the first words of a title that call for it.
const TYPES: [(&str, &str); 11] = [
    ("fix", "fix repair correct prevent handle stop avoid resolve"),
    ("docs", "document describe explain docs"),
    ("test", "test cover"),
    ("perf", "speed optimise optimize cache"),
    ("refactor", "refactor rename move extract split simplify inline tidy clean"),
    ("chore", "upgrade bump update remove drop delete"),
    ("feat", ""),
    ("build", ""),
    ("ci", ""),
    ("style", ""),
    ("revert", "revert"),
];

/// `title` as the subjects in `log` are written. `paths` are the files that the task changed.
pub fn subject(title: &str, log: &[&str], paths: &[String]) -> String {
    let usually = |holds: &dyn Fn(&str) -> bool| {
        2 * log.iter().filter(|subject| holds(subject)).count() > log.len()
    };
    let (own_prefix, words) = split(title);
    let mut words = words.trim_end_matches('.').to_owned();
    let prefix = if own_prefix.is_some() {
        own_prefix.map(str::to_owned)
    } else if usually(&|it| split(it).0.is_some_and(is_conventional)) {
        Some(conventional_type(&mut words).to_owned())
    } else if usually(&|it| split(it).0.is_some()) {
        area(paths)
    } else {
        None
    };
    if usually(&|it| split(it).1.starts_with(char::is_lowercase)) {
        words = uncapitalised(&words);
    } else if usually(&|it| split(it).1.starts_with(char::is_uppercase)) && begins_plainly(&words) {
        words = text::capitalised(&words);
    }
    let prefix = prefix.map(|prefix| format!("{prefix}: ")).unwrap_or_default();
    let stop = if usually(&|it| it.ends_with('.')) { "." } else { "" };
    text::headline(&format!("{prefix}{words}{stop}"), SUBJECT_CHARS)
}

/// What the task had to meet. `None` if nobody said.
pub fn body(criteria: &[String]) -> Option<String> {
    let items: String = criteria.iter().map(|it| format!("- {}\n", text::sentence(it))).collect();
    (!items.is_empty()).then(|| format!("Done when:\n\n{items}"))
}

/// The one word before a colon, if there is one, and the rest.
fn split(subject: &str) -> (Option<&str>, &str) {
    match subject.split_once(": ") {
        Some((prefix, rest)) if !prefix.contains(' ') => (Some(prefix), rest),
        _ => (None, subject),
    }
}

fn is_conventional(prefix: &str) -> bool {
    TYPES.iter().any(|(name, _)| prefix.split(['(', '!']).next() == Some(name))
}

/// Takes a first word off `words` that would only repeat the type.
fn conventional_type(words: &mut String) -> &'static str {
    let (first, rest) = words.split_once(' ').unwrap_or((words, ""));
    let first = first.to_lowercase();
    let found = TYPES.iter().find(|(_, verbs)| verbs.split(' ').any(|verb| verb == first));
    let name = found.map_or("feat", |(name, _)| name);
    if first == name && !rest.is_empty() {
        *words = rest.to_owned();
    }
    name
}

/// The innermost folder that holds most of the files, or the name of a file at the top.
fn area(paths: &[String]) -> Option<String> {
    let area_of = |path: &String| {
        let mut parts = path.rsplit('/');
        let file = parts.next().unwrap_or_default();
        let folder = parts.find(|folder| !matches!(*folder, "src" | "lib"));
        folder.or(file.split('.').find(|part| !part.is_empty())).unwrap_or(file).to_owned()
    };
    let areas: Vec<String> = paths.iter().map(area_of).collect();
    let weight = |area: &&String| {
        (!area.starts_with("test"), areas.iter().filter(|other| other == area).count())
    };
    areas.iter().rev().max_by_key(weight).cloned()
}

/// Whether the first word is an ordinary one, and no name such as `CSV` or `iOS`.
fn begins_plainly(words: &str) -> bool {
    words.split(' ').next().is_some_and(|word| word.chars().skip(1).all(char::is_lowercase))
}

fn uncapitalised(words: &str) -> String {
    let mut chars = words.chars();
    match chars.next() {
        Some(first) if begins_plainly(words) => first.to_lowercase().chain(chars).collect(),
        _ => words.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_subject_follows_the_log() {
        let conventional = ["feat(ui): add a tab", "fix: keep the order", "Release 1.2"];
        let areas = ["net/http: close the body", "runtime: fix a race"];
        let paths = ["src/orders/csv.py", "tests/test_a.py", "tests/test_b.py"].map(String::from);
        for (title, log, wanted) in [
            ("Add CSV export", &conventional[..], "feat: add CSV export"),
            ("Fix the flaky test.", &conventional, "fix: the flaky test"),
            ("docs: Say why", &conventional, "docs: say why"),
            ("CSV export", &conventional, "feat: CSV export"),
            ("Add CSV export", &areas, "orders: add CSV export"),
            ("add CSV export", &["Keep the order.", "Add a tab."], "Add CSV export."),
            ("iOS build", &["Keep the order"], "iOS build"),
            ("Add CSV export", &[], "Add CSV export"),
        ] {
            assert_eq!(subject(title, log, &paths), wanted);
        }
    }
}
