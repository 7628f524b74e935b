//! Finding what the user's checkout has and a fresh one lacks, by trying fresh ones that have more.

use std::cell::Cell;
use std::time::{Duration, Instant};

use super::Trial;
use super::advice::{self, Missing};
use crate::checkout::scratch::TrialResult::{Ran, SetupFailed};
use crate::checkout::{self, retry};
use crate::checks::Runner;
use crate::config::pin::Watch;
use crate::git::path::{Paths, RepoPath};
use crate::git::well_known::{self, Known};
use crate::model::{CheckResult, Result, TrialReport};
use crate::proof::{has_word, is_too_large};

/// Past either bound, the suspects that are left are named together.
const MOST_TRIES: u32 = 16;
const MOST_TIME: Duration = Duration::from_secs(120);

/// A report, with each check's result on the base alone.
type Explained = (TrialReport, Vec<CheckResult>);

impl Trial<'_> {
    pub(super) fn explain_setup(&self, failed: &CheckResult) -> Result<Explained> {
        if retry::blames_the_network(failed) || failed.exit_code.is_none() {
            return Ok((advice::setup_fails(failed), Vec::new()));
        }
        let works = |files: &Paths| Ok(matches!(self.fresh(files, &[])?, Ran(_)));
        let missing = self.search(failed, &works)?;
        if missing.ignored.is_empty() && missing.uncommitted.is_empty() {
            return Ok((advice::setup_fails(failed), Vec::new()));
        }
        // It may have begun to work meanwhile, and then no file is to blame.
        match self.fresh(&Paths::new(), &self.runner.settings.checks)? {
            Ran(checks) => self.explain_checks(checks),
            SetupFailed(again) => Ok((self.setup_lacks(&again, &missing), Vec::new())),
        }
    }

    pub(super) fn explain_checks(&self, checks: Vec<CheckResult>) -> Result<Explained> {
        let Some(last_failure) = checks.iter().rposition(|check| !check.passed()) else {
            return Ok((advice::passes(self.runner.settings), checks));
        };
        // One that ran out of time would only do so again.
        if checks.iter().any(|check| check.exit_code.is_none()) {
            return Ok((advice::fails_already(&checks, &Paths::new()), checks));
        }
        // With those before it, which may build what it needs.
        let commands = &self.runner.settings.checks[..=last_failure];
        let at_home = self.as_the_user_has_it(commands)?;
        let mut suspects: Vec<usize> =
            (0..at_home.len()).filter(|n| at_home[*n].passed() && !checks[*n].passed()).collect();
        if suspects.is_empty() {
            let hints = self.named_only_in(&checks, &at_home)?;
            return Ok((advice::fails_already(&checks, &hints), checks));
        }
        let checks = match self.fresh(&Paths::new(), &self.runner.settings.checks)? {
            Ran(again) => again,
            SetupFailed(_) => checks,
        };
        // One that passes this time is flaky, and lacks nothing.
        suspects.retain(|n| !checks[*n].passed());
        let Some(first) = suspects.first() else {
            return match checks.iter().all(CheckResult::passed) {
                true => Ok((advice::passes(self.runner.settings), checks)),
                false => Ok((advice::fails_already(&checks, &Paths::new()), checks)),
            };
        };
        let works = |files: &Paths| {
            Ok(match self.fresh(files, commands)? {
                Ran(results) => suspects.iter().all(|n| results[*n].passed()),
                SetupFailed(_) => false,
            })
        };
        let missing = self.search(&checks[*first], &works)?;
        Ok((self.check_lacks(&checks[*first], &missing), checks))
    }

    /// Runs `commands` in the user's checkout. If that is at another commit or in use, a fresh one
    /// with all their ignored files stands in for it.
    fn as_the_user_has_it(&self, commands: &[String]) -> Result<Vec<CheckResult>> {
        let at_base = self.repository.head()?.commit.as_ref() == Some(&self.commit);
        let is_free = at_base && !self.project.daemon_lives();
        let lock = if is_free { self.project.lock_tree(Duration::ZERO).ok() } else { None };
        if lock.is_none() {
            return Ok(match self.fresh(&self.small(self.ignored()?), commands)? {
                Ran(results) => results,
                SetupFailed(_) => Vec::new(),
            });
        }
        let show = |text: &str| (self.runner.show)(&format!("{text} in your checkout, to compare"));
        let runner = Runner { show: &show, ..self.runner };
        let watch = Watch::begin(&self.project.lock()?)?;
        let results =
            commands.iter().map(|line| runner.in_project(line, Default::default())).collect();
        watch.end(&self.project.lock()?)?;
        Ok(results)
    }

    /// The user's ignored paths that a fresh checkout does not get, less caches.
    fn ignored(&self) -> Result<Paths> {
        let (settings, mut paths) = (self.runner.settings, Paths::new());
        let asked = checkout::asked_for(&self.repository, settings)?;
        for path in self.repository.ignored()? {
            match well_known::classify(&path, &self.repository.root) {
                Some((_, Known::Cache)) => {}
                Some((_, Known::Packages)) if settings.setup.is_empty() => {}
                Some((folder, Known::Packages)) => drop(paths.insert(folder)),
                None => drop(paths.insert(path)),
            }
        }
        Ok(&paths - &asked)
    }

    /// Less the folders of data, which are too large to copy on a guess.
    fn small(&self, mut paths: Paths) -> Paths {
        let root = &self.repository.root;
        paths
            .retain(|path| well_known::classify(path, root).is_some() || !is_too_large(root, path));
        paths
    }

    /// The ignored paths that the failures in a fresh checkout name, and the user's own do not.
    fn named_only_in(&self, fresh: &[CheckResult], at_home: &[CheckResult]) -> Result<Paths> {
        let mut paths = self.ignored()?;
        paths.retain(|path| {
            fresh.iter().any(|check| !check.passed() && names(check, path))
                && !at_home.iter().any(|check| names(check, path))
        });
        Ok(paths)
    }

    /// The fewest of the user's files with which a fresh checkout `works`.
    fn search(
        &self,
        failed: &CheckResult,
        works: &dyn Fn(&Paths) -> Result<bool>,
    ) -> Result<Missing> {
        let ignored = self.ignored()?;
        let named: Paths = ignored.iter().filter(|path| names(failed, path)).cloned().collect();
        let all_ignored = &self.small(ignored) | &named;
        let at_base = self.repository.head()?.commit.as_ref() == Some(&self.commit);
        let mut uncommitted =
            if at_base { self.repository.uncommitted_or_overlooked()? } else { Paths::new() };
        uncommitted.retain(|path| well_known::classify(path, &self.repository.root).is_none());
        let everything = &all_ignored | &uncommitted;

        let search = Search { works, tries: Cell::new(0), began: Instant::now() };
        let mut tried = Paths::new();
        for suspects in [named, all_ignored, everything] {
            if suspects != tried && works(&suspects)? {
                let needed = search.narrow(&Paths::new(), suspects)?;
                let ignored = &needed - &uncommitted;
                return Ok(Missing { uncommitted: &needed - &ignored, ignored });
            }
            tried = suspects;
        }
        Ok(Missing::default())
    }
}

/// Whether the output of `check` names `path`, as a file or as a module.
fn names(check: &CheckResult, path: &RepoPath) -> bool {
    let name = String::from_utf8_lossy(path.name());
    let stem = name.rsplit_once('.').map_or("", |(stem, _)| stem);
    has_word(&check.output, &name) || stem.len() > 3 && has_word(&check.output, stem)
}

struct Search<'a> {
    works: &'a dyn Fn(&Paths) -> Result<bool>,
    tries: Cell<u32>,
    began: Instant,
}

impl Search<'_> {
    /// Those of `suspects` that are needed beside `given`. It works with all of both.
    fn narrow(&self, given: &Paths, suspects: Paths) -> Result<Paths> {
        let is_spent = self.tries.get() >= MOST_TRIES || self.began.elapsed() > MOST_TIME;
        if suspects.len() < 2 || is_spent {
            return Ok(suspects);
        }
        let first: Paths = suspects.iter().take(suspects.len() / 2).cloned().collect();
        let second = &suspects - &first;
        for half in [&first, &second] {
            self.tries.set(self.tries.get() + 1);
            if (self.works)(&(given | half))? {
                return self.narrow(given, half.clone());
            }
        }
        let first = self.narrow(&(given | &second), first)?;
        let second = self.narrow(&(given | &first), second)?;
        Ok(&first | &second)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_search_keeps_all_that_is_needed_and_of_a_few_nothing_else() {
        for seed in 0..200 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let all: Paths = (0..rng.u8(1..30)).map(|n| RepoPath::from(&[b'A' + n][..])).collect();
            let count = rng.usize(1..5);
            let needed: Paths =
                rng.choose_multiple(all.iter().cloned(), count).into_iter().collect();
            let works = |files: &Paths| Ok(files.is_superset(&needed));
            let search = Search { works: &works, tries: Cell::new(0), began: Instant::now() };
            let found = search.narrow(&Paths::new(), all).unwrap();
            assert!(found.is_superset(&needed), "seed {seed}");
            assert!(found == needed || search.tries.get() >= MOST_TRIES, "seed {seed}");
            assert!(found == needed || needed.len() > 1, "seed {seed}");
        }
    }
}
