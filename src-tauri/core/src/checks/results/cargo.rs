//! The text of `cargo test` and of nextest, read as it is printed.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Outcome, Results, UNNAMED};

const LINE_BYTES: usize = 4096;

#[derive(Default)]
pub struct CargoText {
    line: Vec<u8>,
    results: Option<Results>,
    /// The test program that runs, and its source.
    program: String,
    file: String,
    block: Option<Block>,
    /// nextest names a failure again at its end.
    nextest: Option<BTreeSet<String>>,
}

/// From "running 3 tests" to "test result:".
#[derive(Default)]
struct Block {
    /// With no outcome where the test's own output came between its name and that.
    tests: Vec<(String, Option<Outcome>)>,
    /// The lines behind "failures:", which end with the names.
    failures: Option<BTreeSet<String>>,
}

impl CargoText {
    pub fn feed(&mut self, bytes: &[u8]) {
        for part in bytes.split_inclusive(|byte| *byte == b'\n') {
            self.line.extend(part.iter().take(LINE_BYTES.saturating_sub(self.line.len())));
            if part.ends_with(b"\n") {
                let line = std::mem::take(&mut self.line);
                self.read(console::strip_ansi_codes(&String::from_utf8_lossy(&line)).trim());
            }
        }
    }

    /// `None` if Cargo ran no tests.
    pub fn finish(mut self, folder: &Path) -> Option<Results> {
        self.leave_block_unfinished();
        let mut results = self.results?;
        // Cargo names a file from its package, which in a workspace is not the project's folder.
        let files = BTreeSet::from_iter(results.tests.values().map(|it| it.file.clone()));
        let unknown =
            BTreeSet::from_iter(files.into_iter().filter(|it| !folder.join(&**it).is_file()));
        for tally in results.tests.values_mut().filter(|it| unknown.contains(&it.file)) {
            tally.file = "".into();
        }
        Some(results)
    }

    fn read(&mut self, line: &str) {
        if let Some(counts) = line.strip_prefix("test result: ") {
            return self.end_block(counts);
        }
        if self.read_nextest(line) {
            return;
        }
        if let Some(failures) = self.block.as_mut().and_then(|it| it.failures.as_mut()) {
            if line == "failures:" {
                failures.clear();
            }
            failures.insert(line.to_owned());
        } else if let Some((source, program)) =
            line.strip_prefix("Running ").and_then(|it| it.strip_suffix(')')?.rsplit_once(" ("))
        {
            self.leave_block_unfinished();
            let name = program.rsplit(['/', '\\']).next().unwrap_or_default();
            self.program = name.rsplit_once('-').map_or(name, |(name, _)| name).to_owned();
            self.file = source.trim_start_matches("unittests ").to_owned();
        } else if line.starts_with("Doc-tests ") {
            self.leave_block_unfinished();
            (self.program, self.file) = Default::default();
        } else if line.starts_with("error: could not compile") {
            self.results.get_or_insert_default().add(Outcome::Broken, "the build", "");
        } else if let Some(block) = &mut self.block {
            if line == "failures:" {
                block.failures = Some(BTreeSet::new());
            } else if let Some((name, end)) =
                line.strip_prefix("test ").and_then(|it| it.split_once(" ..."))
            {
                let outcome = match end.trim().split([' ', ',']).next() {
                    Some("ok") => Some(Outcome::Passed),
                    Some("FAILED") => Some(Outcome::Failed),
                    Some("ignored") => Some(Outcome::Skipped),
                    _ => None,
                };
                block.tests.push((name.trim_end_matches(" - should panic").to_owned(), outcome));
            }
        } else if let Some((count, "test" | "tests")) =
            line.strip_prefix("running ").and_then(|it| it.split_once(' '))
            && count.parse::<u32>().is_ok()
            && self.nextest.is_none()
        {
            self.block = Some(Block::default());
        }
    }

    fn add(&mut self, outcome: Outcome, name: &str) {
        let results = self.results.get_or_insert_default();
        // An example in the documentation is named by its line, which any edit above it moves.
        match name.split_once(" (line ") {
            Some((item, _)) => results.add(
                outcome,
                item.trim_end_matches([' ', '-']),
                item.split(" -").next().unwrap_or_default(),
            ),
            None => results.add(outcome, &format!("{}::{name}", self.program), &self.file),
        }
    }

    fn end_block(&mut self, counts: &str) {
        let Some(Block { tests, failures }) = self.block.take() else { return };
        self.results.get_or_insert_default();
        let (failures, mut named) = (failures.unwrap_or_default(), Vec::new());
        for (name, outcome) in tests {
            let unseen = if failures.contains(&name) { Outcome::Failed } else { Outcome::Passed };
            named.push(outcome.unwrap_or(unseen));
            self.add(outcome.unwrap_or(unseen), &name);
        }
        for (outcome, word) in [
            (Outcome::Passed, " passed"),
            (Outcome::Failed, " failed"),
            (Outcome::Skipped, " ignored"),
        ] {
            for _ in named.iter().filter(|it| **it == outcome).count()..count_of(counts, word) {
                self.add(outcome, UNNAMED);
            }
        }
    }

    fn leave_block_unfinished(&mut self) {
        let Some(block) = self.block.take() else { return };
        for (name, outcome) in block.tests {
            outcome.inspect(|outcome| self.add(*outcome, &name));
        }
        self.results.get_or_insert_default().is_cut_short = true;
    }

    /// Says whether the line was nextest's.
    fn read_nextest(&mut self, line: &str) -> bool {
        if line.starts_with("Nextest run ID ") {
            self.nextest = Some(BTreeSet::new());
            self.results.get_or_insert_default();
        }
        let (Some(seen), Some(results)) = (&mut self.nextest, &mut self.results) else {
            return false;
        };
        let Some((status, rest)) = line
            .split_once(" [")
            .and_then(|(status, rest)| Some((status, rest.split_once("] ")?.1)))
        else {
            return false;
        };
        let outcome = match status.rsplit(' ').next().unwrap_or_default() {
            "PASS" | "LEAK" => Outcome::Passed,
            "SKIP" => Outcome::Skipped,
            "FAIL" | "TIMEOUT" | "SIGSEGV" | "SIGABRT" if !status.starts_with("TRY") => {
                Outcome::Failed
            }
            "Summary" => {
                let named =
                    results.tests.iter().filter(|(id, it)| it.passed > 0 && seen.contains(*id));
                for _ in named.count()..count_of(rest, " passed") {
                    results.add(Outcome::Passed, UNNAMED, "");
                }
                // What follows repeats the failures.
                self.nextest = None;
                return true;
            }
            _ => return false,
        };
        let mut words = rest.rsplit(' ');
        let (name, program) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
        let id = format!("{program}::{name}");
        if seen.insert(id.clone()) {
            results.add(outcome, &id, "");
        }
        true
    }
}

/// The number before `word`.
fn count_of(counts: &str, word: &str) -> usize {
    let number =
        counts.split_once(word).and_then(|(before, _)| before.rsplit(' ').next()?.parse().ok());
    number.unwrap_or(0).min(super::MOST_TESTS)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> (Vec<String>, bool) {
        let mut cargo = CargoText::default();
        text.as_bytes().chunks(7).for_each(|part| cargo.feed(part));
        let results = cargo.finish(Path::new("/")).unwrap();
        let row = |(id, it): (&String, &super::super::Tally)| {
            format!("{id} {}{}{}", it.passed, it.failed, it.skipped)
        };
        (results.tests.iter().map(row).collect(), results.is_cut_short)
    }

    #[test]
    fn a_tests_own_output_and_a_quiet_harness_change_no_count() {
        let text = "     Running unittests src/lib.rs (target/debug/deps/shop-12ab)\n\nrunning 4 tests\n\
            test a ... hello\nok\ntest b - should panic ... ok\ntest c ... oh\nFAILED\ntest d ... ignored, slow\n\n\
            failures:\n\n---- c stdout ----\ntest inner ... ok\n\nfailures:\n    c\n\n\
            test result: FAILED. 2 passed; 1 failed; 1 ignored; 0 measured\n\
            Running tests/more.rs (target/debug/deps/more-34)\nrunning 2 tests\n..\ntest result: ok. 2 passed; 0 failed\n\
            Doc-tests shop\nrunning 1 test\ntest src/lib.rs - fee (line 3) ... ok\ntest result: ok. 1 passed; 0 failed\n";
        let expected = [
            "more::(unnamed) 200",
            "shop::a 100",
            "shop::b 100",
            "shop::c 010",
            "shop::d 001",
            "src/lib.rs - fee 100",
        ];
        assert_eq!(read(text), (expected.map(String::from).into(), false));
        assert_eq!(read("running 2 tests\ntest a ... ok\n"), (vec!["::a 100".into()], true));
    }

    #[test]
    fn nextest_names_each_test_once() {
        let text = " Nextest run ID 1f with nextest profile: default\n PASS [   0.01s] (1/2) shop tests::a\n\
            FAIL [   0.01s] (2/2) shop::more b\n running 1 test\n test b ... FAILED\n test result: FAILED. 0 passed; 1 failed\n\
            Summary [   0.02s] 2 tests run: 1 passed, 1 failed, 0 skipped\n FAIL [   0.01s] (2/2) shop::more b\n";
        assert_eq!(
            read(text),
            (vec!["shop::more::b 010".into(), "shop::tests::a 100".into()], false)
        );
    }
}
