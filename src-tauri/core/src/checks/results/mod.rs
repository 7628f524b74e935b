//! A result for each test, from a command that stays as the user wrote it.
//!
//! `collect.rs` gives the command hooks for the runners that it may start, and reads what they
//! wrote. `cargo.rs` reads Cargo's text, and `junit.rs` the reports of all others.

mod cargo;
mod collect;
pub mod go;
mod hooks;
mod junit;

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(super) use collect::Collector;
use serde::{Deserialize, Serialize};

use crate::ecosystem::fits;
use crate::model::{CheckResult, LISTED_TESTS, Result, TestSummary};
use crate::sys::disk;

const MOST_TESTS: usize = 1_000_000;
const ID_CHARS: usize = 500;
/// Stands for the tests that a runner only counted.
const UNNAMED: &str = "(unnamed)";

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Passed,
    Failed,
    Skipped,
    /// It is no test, but a file or a suite that could not be loaded or set up.
    Broken,
}

/// Several tests may share an id, and a test may run more than once.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub passed: u32,
    pub failed: u32,
    pub skipped: u32,
    pub is_suite: bool,
    /// From the project's folder. Empty where the runner does not say.
    #[serde(skip)]
    pub file: Arc<str>,
}

#[derive(Debug, Default)]
pub struct Results {
    pub tests: BTreeMap<String, Tally>,
    /// A runner began, and its process ended before it had finished.
    pub is_cut_short: bool,
    /// Most tests share their file with the one before.
    last_file: Arc<str>,
}

impl Results {
    fn tally(&mut self, id: &str, file: &str) -> &mut Tally {
        if *self.last_file != *file {
            self.last_file = file.into();
        }
        let id = if self.tests.len() > MOST_TESTS { UNNAMED } else { id };
        let id = crate::model::text::first_chars(id, ID_CHARS).replace(char::is_control, " ");
        let file = self.last_file.clone();
        self.tests.entry(id).or_insert(Tally { file, ..Tally::default() })
    }

    pub fn add(&mut self, outcome: Outcome, id: &str, file: &str) {
        let tally = self.tally(id, file);
        match outcome {
            Outcome::Passed => tally.passed += 1,
            Outcome::Skipped => tally.skipped += 1,
            Outcome::Failed => tally.failed += 1,
            Outcome::Broken => (tally.failed, tally.is_suite) = (1, true),
        }
    }

    fn add_all(&mut self, id: &str, file: &str, more: &Tally) {
        let tally = self.tally(id, file);
        tally.passed = tally.passed.saturating_add(more.passed);
        tally.failed = tally.failed.saturating_add(more.failed);
        tally.skipped = tally.skipped.saturating_add(more.skipped);
        tally.is_suite |= more.is_suite;
    }

    pub fn failing(&self) -> impl Iterator<Item = &String> {
        self.tests.iter().filter(|(_, it)| it.failed > 0).map(|(id, _)| id)
    }

    pub fn has_passed(&self, id: &str) -> bool {
        self.tests.get(id).is_some_and(|it| it.passed > 0 && it.failed == 0)
    }

    pub fn has_unnamed(&self) -> bool {
        self.tests.keys().any(|id| is_unnamed(id))
    }

    /// `known` are the entries of `proof.knownFailures`.
    pub fn summary(&self, known: &[String]) -> TestSummary {
        let mut summary = TestSummary::default();
        for (id, tally) in &self.tests {
            summary.passed = summary.passed.saturating_add(tally.passed);
            summary.failed = summary.failed.saturating_add(tally.failed);
            summary.skipped = summary.skipped.saturating_add(tally.skipped);
            if tally.failed > 0 {
                let is_known = is_listed(known, id, &tally.file);
                let list = if is_known { &mut summary.known } else { &mut summary.failing };
                if list.len() < LISTED_TESTS {
                    list.push(id.clone());
                }
            }
        }
        summary
    }

    /// All that `checks` gave. `None` if one's results are no longer kept.
    pub fn of(checks: &[CheckResult]) -> Option<Self> {
        let mut all = Self::default();
        for check in checks.iter().filter(|check| check.tests.is_some()) {
            all.read(check.log.as_ref()?).ok()?;
        }
        Some(all)
    }

    /// Takes in the results that are kept beside a log.
    pub fn read(&mut self, log: &str) -> Result<()> {
        let mut lines = BufReader::new(disk::open_for_reading(&beside(log.as_ref()))?).lines();
        self.is_cut_short |= lines.next().transpose()?.is_none_or(|first| first != "whole");
        for line in lines {
            let (id, file, passed, failed, skipped, is_suite): (String, String, _, _, _, _) =
                serde_json::from_str(&line?).map_err(std::io::Error::other)?;
            self.add_all(
                &id,
                &file,
                &Tally { passed, failed, skipped, is_suite, ..Tally::default() },
            );
        }
        Ok(())
    }

    pub fn write(&self, log: &str) -> std::io::Result<()> {
        let mut file = BufWriter::new(fs_err::File::create(beside(log.as_ref()))?);
        writeln!(file, "{}", if self.is_cut_short { "cut short" } else { "whole" })?;
        for (id, it) in &self.tests {
            let row = (id, &*it.file, it.passed, it.failed, it.skipped, it.is_suite);
            serde_json::to_writer(&mut file, &row)?;
            writeln!(file)?;
        }
        file.flush()
    }
}

pub fn beside(log: &Path) -> PathBuf {
    disk::suffixed(log, ".tests")
}

pub fn is_unnamed(id: &str) -> bool {
    id.ends_with(UNNAMED)
}

/// Whether one of `entries` is the test's id, its file, a pattern of its id, or names it.
pub fn is_listed(entries: &[String], id: &str, file: &str) -> bool {
    entries.iter().any(|entry| entry == id || entry == file || fits(entry, id) || names(entry, id))
}

/// Whether `name` is the end of `id`, whichever signs join their parts, and with or without the
/// parameters of one case.
pub fn names(name: &str, id: &str) -> bool {
    fn words(text: &str) -> impl Iterator<Item = &str> {
        text.rsplit([':', '.', '#', '/', '>', ' ']).filter(|word| !matches!(*word, "" | "py"))
    }
    let ends = |id: &str| {
        let mut rest = words(id);
        words(name).next().is_some() && words(name).all(|word| rest.next() == Some(word))
    };
    ends(id) || id.split_once('[').is_some_and(|(function, _)| ends(function))
}

/// A test's own name, without the file, class or suite around it.
pub fn leaf(id: &str) -> &str {
    let around = id.split_once('[').map_or(id, |(start, _)| start);
    let after = |mark: &str| around.rfind(mark).map(|at| at + mark.len());
    &id[after(" > ").or(after("::")).or(after(" - ")).or(after(".")).unwrap_or(0)..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_is_named_by_the_end_of_its_id() {
        let id = "tests/test_shop.py::TestFees::test_free[50.0]";
        for name in [
            "test_free",
            "TestFees.test_free",
            "test_free[50.0]",
            "tests.test_shop.TestFees.test_free",
        ] {
            assert!(names(name, id), "{name}");
        }
        for name in ["free", "", "::", "TestOther::test_free", "test_free[5]"] {
            assert!(!names(name, id), "{name}");
        }
        assert_eq!(leaf(id), "test_free[50.0]");
        assert_eq!(leaf("a.test.js > fees > is 0.5 at most"), "is 0.5 at most");
        assert_eq!(leaf("test_shop.Fees.test_free"), "test_free");
    }
}
