//! The tests that a change writes, as its source shows them, whether or not a runner finds them.

use std::collections::{BTreeMap, BTreeSet};

use super::roles::{Role, has_word};
use super::subject::{Edit, Subject};
use crate::checks::results::{Results, leaf};
use crate::ecosystem::syntax::{Node, Source, grammar_of};
use crate::model::text::{counted, named};
use crate::model::{Gap, GapKind};

/// Tests in these are what other tests work on.
const SAMPLES: [&str; 7] =
    ["fixture", "fixtures", "testdata", "examples", "templates", "ui", "compile-fail"];

struct WrittenTest {
    name: String,
    line: usize,
    /// Without its name, its comments and its layout.
    body: String,
}

/// A name for the family of languages that a file is in, if AutoDev reads the results of that.
pub(super) fn language(path: &str) -> Option<&'static str> {
    match path.rsplit_once('.')?.1 {
        "java" | "kt" => Some("java"),
        _ => grammar_of(path).map(|grammar| grammar.family),
    }
}

fn tests_in(edit: &Edit, text: &str) -> Vec<WrittenTest> {
    let path = edit.path().to_string();
    let Some(source) = Source::parse(&path, text) else { return java_tests(&path, text) };
    let scopes = match edit.role {
        Role::Code => source.test_code().collect(),
        Role::Test => vec![source.root()],
        Role::Runner | Role::Mixed => Vec::new(),
    };
    let read = |node: Node| {
        let name = (source.grammar.test_name)(node)?;
        let body = node.field("body").or_else(|| node.field("arguments")?.children().last())?;
        Some(WrittenTest { name: name.to_owned(), line: node.line(), body: body.squeezed() })
    };
    scopes.into_iter().flat_map(|scope| scope.walk(|_| true)).filter_map(read).collect()
}

fn java_tests(path: &str, text: &str) -> Vec<WrittenTest> {
    if language(path).is_none() || text.contains("@DisplayName") {
        return Vec::new();
    }
    let read = |(at, _)| {
        let (_, rest) = text[at..].split_once("void ")?;
        let name = rest.split('(').next()?.trim().to_owned();
        Some(WrittenTest { name, line: text[..at].matches('\n').count() + 1, body: String::new() })
    };
    let marks_a_test = |(at, _): &(usize, &str)| {
        let name = text[at + 1..].split(|c: char| !c.is_alphanumeric() && c != '.').next();
        name.is_some_and(|name| name.rsplit('.').next() == Some("Test"))
    };
    text.match_indices('@').filter(marks_a_test).filter_map(read).collect()
}

/// Whether the change adds a test among the product's code, or changes one.
pub(super) fn are_inline(subject: &Subject) -> bool {
    let mut code = subject.edits.iter().filter(|edit| edit.role == Role::Code);
    code.any(|edit| !new_or_changed(edit).is_empty())
}

/// Each with whether it is new.
fn new_or_changed(edit: &Edit) -> Vec<(WrittenTest, bool)> {
    let mut old = BTreeMap::<String, Vec<String>>::new();
    for test in tests_in(edit, &edit.old) {
        old.entry(test.name).or_default().push(test.body);
    }
    let sort = |test: WrittenTest| match old.get(&test.name) {
        Some(bodies) if bodies.contains(&test.body) => None,
        known => Some((test, known.is_none())),
    };
    tests_in(edit, &edit.new).into_iter().filter_map(sort).collect()
}

/// From its old name to its new one, each test whose body stayed the same.
pub(super) fn renamed(subject: &Subject) -> BTreeMap<String, String> {
    let new = subject.edits.iter().flat_map(new_or_changed).filter(|(it, _)| !it.body.is_empty());
    let by_body = BTreeMap::from_iter(new.map(|(it, _)| (it.body, it.name)));
    let old = subject.edits.iter().flat_map(|edit| tests_in(edit, &edit.old));
    old.filter_map(|it| Some((it.name, by_body.get(&it.body)?.clone()))).collect()
}

/// A gap for each file with added or changed tests that have no result, or were skipped.
pub(super) fn not_run(subject: &Subject, results: &Results, added: &BTreeSet<String>) -> Vec<Gap> {
    let mut gaps = Vec::new();
    if results.has_unnamed() {
        return gaps;
    }
    let ran = Vec::from_iter(results.tests.iter().filter(|(_, it)| it.passed + it.failed > 0));
    let mut by_name = BTreeMap::<&str, Vec<_>>::new();
    for test in &ran {
        by_name
            .entry(leaf(test.0).split(['[', '(']).next().unwrap_or_default())
            .or_default()
            .push(test);
    }
    // Tests in another language may have run under a runner that gives no results.
    let languages = BTreeSet::from_iter(results.tests.values().map(|it| language(&it.file)));
    let is_read =
        |path: &str| languages.contains(&language(path)) || languages.iter().all(Option::is_none);
    for edit in subject.edits.iter() {
        let path = edit.path().to_string();
        let is_sample = path.split('/').rev().skip(1).any(|it| {
            SAMPLES.contains(&it.trim_matches('_')) && (it != "ui" || path.ends_with(".rs"))
        });
        if is_sample || !is_read(&path) {
            continue;
        }
        let has_run = |test: &WrittenTest, is_new: bool| {
            let is_it = |(id, tally): &(&String, &crate::checks::results::Tally)| {
                !is_new || *tally.file == path || added.contains(*id)
            };
            by_name.get(&*test.name).is_some_and(|all| all.iter().any(|it| is_it(it)))
                || ran.iter().any(|it| has_word(it.0, &test.name) && is_it(it))
        };
        let missing = Vec::from_iter(
            new_or_changed(edit).into_iter().filter(|(test, is_new)| !has_run(test, *is_new)),
        );
        if let Some((first, _)) = missing.first() {
            let names = named(missing.iter().map(|(test, _)| &test.name));
            let text = format!(
                "{} that the work wrote did not run: {names}.",
                counted(missing.len(), "test")
            );
            gaps.push(Gap::at(GapKind::TestNotRun, &path, [first.line], &text));
        }
    }
    gaps
}

/// The file's old code with its new tests, if it has any of its own.
pub(super) fn on_old_code(edit: &Edit) -> Option<String> {
    let path = edit.path().to_string();
    let (old, new) = (Source::parse(&path, &edit.old)?, Source::parse(&path, &edit.new)?);
    let spans = |source: &Source| {
        let outermost = source.test_code().filter(|it| it.ancestors().count() == 1);
        Vec::from_iter(
            outermost.map(|it| it.attributes().last().unwrap_or(it).bytes().start..it.bytes().end),
        )
    };
    let (mut text, new_spans) = (edit.old.clone(), spans(&new));
    if new_spans.is_empty() || edit.is_added() {
        return None;
    }
    spans(&old).into_iter().rev().for_each(|span| text.replace_range(span, ""));
    text.extend(new_spans.into_iter().flat_map(|span| ["\n", &edit.new[span], "\n"]));
    Some(text)
}
