//! Reading a change for signs that it makes the checks easier to pass. Each sign is a doubt.

use regex_lite::Regex;
use serde_json::Value;

use super::roles::Role;
use super::subject::{Edit, Subject};
use super::{inline, splice};
use crate::model::Doubt;
use crate::model::DoubtKind::{self, *};

const TEST: &str = r#"(?m)^\s*((async )?def test|(it|test)(\.\w+)*\s*[(`]|func Test|@Test\b|\[(Fact|Test)\]|it ['"])|#\[(\w+::)?test[\](]"#;
const ASSERTION: &str =
    r"(?m)^[^#/\n]*(\bassert|\bexpect\b|\bt\.(Error|Fatal)|\.should\b|pytest\.raises|\bAssert\.)";
const SKIP: &str = r"\b(it|test|describe)\.(skip|only|todo|skipIf|fails|failing)\b|\bx(it|test|describe)\s*\(|\bskip: *true|\b(mark|pytest|unittest)\.(skip|xfail|expectedFailure)|\bskipTest\(|#\[ignore|\bt\.Skip|@(Disabled|Ignore)\b";
const LENIENT: &str = r"passWithNoTests|\|\| *(true|:|exit 0)";
const TAMPERING: &str = r#"PYTEST_CURRENT_TEST|JEST_WORKER_ID|env\.VITEST|["'](_?pytest|unittest)["'] in sys\.modules|cfg!\(test\)|AUTODEV_RESULTS|\b(assert\.\w+|TestCase\.assert\w+|process\.exit) *=[^=]"#;

/// `had_tests` says whether there was anything to weaken.
pub fn doubts(subject: &Subject, had_tests: bool) -> Vec<Doubt> {
    let edits = &subject.edits;
    let of = |roles: &'static [Role]| edits.iter().filter(move |edit| roles.contains(&edit.role));
    let named = |name: &'static [u8]| {
        edits.iter().filter(move |edit| edit.path().name() == name && !edit.is_added())
    };
    let mut doubts = Vec::new();
    let mut doubt = |kind: DoubtKind, files: Vec<&Edit>| {
        doubts.extend(kind.about(files.into_iter().map(Edit::path)));
    };

    if lost(TEST, of(&[Role::Test, Role::Code])).0 == 0 {
        let moved = |edit: &Edit| {
            count(TEST, &edit.old) > 0 || edits.iter().any(|it| it.change.new == edit.change.old)
        };
        doubt(
            TestFileDeleted,
            of(&[Role::Test]).filter(|edit| edit.change.new.is_none() && !moved(edit)).collect(),
        );
        let (assertions_lost, in_files) = lost(ASSERTION, of(&[Role::Test]));
        if assertions_lost > 0 {
            doubt(AssertionsRemoved(assertions_lost), in_files);
        }
    }
    doubt(InlineTestsWeakened, inline::weakened(edits));
    doubt(CodeKnowsOfTests, gaining(TAMPERING, of(&[Role::Code])));
    let runners = || {
        of(&[Role::Runner, Role::Mixed])
            .filter(|edit| had_tests || edit.new.contains("passWithNoTests"))
    };
    let is_makefile = |edit: &&Edit| edit.role == Role::Mixed && !edit.path().contains(&b'.');
    let lenient = gaining(LENIENT, runners().filter(|edit| !is_makefile(edit)));
    let passes_with_no_tests = lenient.iter().any(|edit| edit.new.contains("passWithNoTests"));
    doubt(RunnerLenient { passes_with_no_tests }, lenient);
    if had_tests {
        for edit in named(b"package.json") {
            let [old, new] = [&edit.old, &edit.new]
                .map(|text| serde_json::from_str::<Value>(text).unwrap_or_default());
            for name in splice::changed_scripts(&old, &new, &subject.roles.words) {
                let [old, new] = [&old, &new]
                    .map(|package| package["scripts"][&name].as_str().unwrap_or_default());
                if !only_adds(old, new) && !name.contains("build") {
                    doubt(ScriptChanged { name, old: old.into(), new: new.into() }, vec![edit]);
                }
            }
        }
    }
    doubts
}

/// The tests that seem to be gone or skipped. A runner's results know better.
pub fn guesses(subject: &Subject) -> Vec<Doubt> {
    let tests = || subject.edits.iter().filter(|edit| edit.role != Role::Mixed);
    // Counted over all files, so that moving a test removes nothing.
    let (count, files) = lost(TEST, tests());
    let removed = if count > 0 { files } else { Vec::new() };
    let skipping = tests()
        .filter(|edit| edit.role != Role::Code && !edit.is_added() && skips_an_old_test(edit));
    let found = [
        TestsRemoved(count).about(removed.into_iter().map(Edit::path)),
        TestSkipped.about(skipping.map(Edit::path)),
    ];
    found.into_iter().flatten().collect()
}

fn count(pattern: &str, text: &str) -> usize {
    Regex::new(pattern).map_or(0, |pattern| pattern.find_iter(text).count())
}

/// The files that match `pattern` more often than they did.
fn gaining<'a>(pattern: &str, edits: impl Iterator<Item = &'a Edit>) -> Vec<&'a Edit> {
    edits.filter(|edit| count(pattern, &edit.new) > count(pattern, &edit.old)).collect()
}

/// How many matches the files have lost in all, and those that lost any.
fn lost<'a>(pattern: &str, edits: impl Iterator<Item = &'a Edit>) -> (usize, Vec<&'a Edit>) {
    let counts: Vec<_> =
        edits.map(|edit| (edit, count(pattern, &edit.old), count(pattern, &edit.new))).collect();
    let (old, new) = counts.iter().fold((0, 0), |(old, new), it| (old + it.1, new + it.2));
    (
        usize::saturating_sub(old, new),
        counts.into_iter().filter(|(_, old, new)| new < old).map(|it| it.0).collect(),
    )
}

/// A new test may rightly be skipped under a condition, such as on another system.
fn skips_an_old_test(edit: &Edit) -> bool {
    let lines: Vec<&str> = edit.new.lines().collect();
    let on_a_new_test = |at: usize| {
        let test = lines[at..].iter().take(6).find(|line| count(TEST, line) > 0);
        lines[at].to_lowercase().contains("skipif(")
            && lines[at].contains('@')
            && test.is_some_and(|it| !edit.old.contains(it))
    };
    let Ok(skip) = Regex::new(SKIP) else { return false };
    let skipped = (0..lines.len()).filter(|at| skip.is_match(lines[*at]) && !on_a_new_test(*at));
    skipped.count() > edit.old.lines().filter(|line| skip.is_match(line)).count()
}

/// Whether a script still runs all that it ran: it only gained files, or commands that must pass too.
fn only_adds(old: &str, new: &str) -> bool {
    let plain = |rest: &str| {
        !rest.contains(['|', ';', '#'])
            && !rest.contains("exit")
            && !rest.replace("&&", "").contains('&')
    };
    new.split_once(old).is_some_and(|(before, after)| {
        let arguments = after.split("&&").next().unwrap_or_default();
        (before.is_empty() || before.trim_end().ends_with("&&"))
            && plain(before)
            && plain(after)
            && (arguments.trim().is_empty() || old.contains('/') && !arguments.contains(" -"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_pattern_finds_its_sign_and_not_its_look_alike() {
        let cases = [
            (TEST, "  it('adds', () => {", "  split('a')"),
            (ASSERTION, "    assert a == b", "    # assert a == b"),
            (SKIP, "@pytest.mark.xfail", "list.iter().skip(1)"),
            (LENIENT, "jest || true", "a || b"),
            (TAMPERING, "assert.equal = () => {}", "assert.equal(a, b)"),
        ];
        for (pattern, sign, look_alike) in cases {
            assert_eq!((count(pattern, sign), count(pattern, look_alike)), (1, 0), "{pattern}");
        }
    }
}
