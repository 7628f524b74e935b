//! Trying one mutant in the warm checkout.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use serde::{Deserialize, Serialize};

use super::operators::Mutant;
use super::plan::Plan;
use crate::checkout::Checkout;
use crate::checks::results::Results;
use crate::checks::{Options, Runner};
use crate::model::{CheckResult, Error, Result};
use crate::store::fingerprint;
use crate::store::io::document::Document;
use crate::sys::files;

/// A mutant that takes this many times as long as the code, and a little more, hangs.
const HANG_FACTOR: f64 = 4.0;
const HANG_SECONDS: f64 = 3.0;
/// Checks that take less are run whole: starting them twice would cost more than choosing saves.
const SLOW_SECONDS: f64 = 1.5;
#[rustfmt::skip]
const NOT_BUILT: [&str; 9] = [
    "could not compile", "[build failed]", "[setup failed]", "error TS", " - error TS", "COMPILATION ERROR", "Compilation failed",
    ": error: ", "Transform failed",
];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Caught,
    Survived,
    /// It says nothing, as when it does not build.
    Void,
}

/// What has been tried on the files as they are, so that a kill loses one mutant at most.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Tried {
    pub key: String,
    pub seconds: f64,
    pub outcomes: BTreeMap<String, Outcome>,
}

impl Document for Tried {
    const NAME: &str = "mutants.json";
}

pub struct Bench<'a> {
    checkout: &'a Checkout<'a>,
    runner: Runner<'a>,
    /// Each with how long it takes, and whether it gives results.
    checks: Vec<(String, f64, bool)>,
    /// The tests that are likeliest to notice, which run first.
    likely: Vec<(String, String)>,
    results: &'a Results,
    /// By path, whether the checks see a change only after `setup`, which builds.
    needs_setup: BTreeMap<String, bool>,
    tried: Tried,
    began: Instant,
    /// Caught since the checks last passed. One of them may have left the checkout broken.
    unconfirmed: Vec<String>,
    writes: u64,
}

impl<'a> Bench<'a> {
    /// Gives the check that fails with no mutant, if one does.
    pub fn new(
        checkout: &'a Checkout<'a>,
        runner: Runner<'a>,
        checks: &[String],
        results: &'a Results,
        tried: Tried,
    ) -> Result<Self, Box<CheckResult>> {
        let began = Instant::now()
            .checked_sub(Duration::from_secs_f64(tried.seconds))
            .unwrap_or_else(Instant::now);
        let mut bench = Self {
            checkout,
            runner,
            checks: Vec::new(),
            likely: Vec::new(),
            results,
            needs_setup: BTreeMap::new(),
            tried,
            began,
            unconfirmed: Vec::new(),
            writes: 0,
        };
        for line in checks {
            let control = checkout.run(line, Options { is_probe: true, ..Options::default() });
            if !control.passed() {
                return Err(control.into());
            }
            bench.checks.push((line.clone(), control.seconds, control.tests.is_some()));
        }
        Ok(bench)
    }

    pub fn has_time(&self) -> bool {
        self.began.elapsed().as_secs_f64() < self.runner.settings.proof.mutation_minutes * 60.0
            && !self.runner.keeper.is_cut()
    }

    /// Has these tests run first from now on, if they pass by themselves and are a small part of all.
    pub fn prefer(&mut self, ids: impl IntoIterator<Item = String>) {
        let with_file = |id: String| {
            let tally = self.results.tests.get(&id).filter(|it| it.passed > 0 && !it.is_suite)?;
            Some((id, tally.file.to_string()))
        };
        let all = BTreeSet::from_iter(
            self.likely.iter().cloned().chain(ids.into_iter().filter_map(with_file)),
        );
        let is_slow = self.checks.iter().map(|(_, seconds, _)| seconds).sum::<f64>() > SLOW_SECONDS;
        if is_slow
            && all.len() > self.likely.len()
            && all.len() <= (self.results.tests.len() / 3).min(500)
        {
            let all = Vec::from_iter(all);
            if self.run_chosen(&all).is_none() {
                self.likely = all;
            }
        }
    }

    /// `None` if the time ran out first.
    pub fn test(&mut self, plan: &Plan, mutant: &Mutant) -> Result<Option<Outcome>> {
        let id = fingerprint(format!("{:?}", (&plan.path, &mutant.bytes, &mutant.text)).as_bytes());
        if let Some(known) = self.tried.outcomes.get(&id) {
            return Ok(Some(*known));
        }
        let Some(text) = plan.text_with(mutant) else { return Ok(Some(Outcome::Void)) };
        if !self.has_time() {
            return Ok(None);
        }
        (self.runner.show)(&format!(
            "{}:{}, mutant {}",
            plan.path,
            mutant.lines.first().unwrap_or(&1),
            self.tried.outcomes.len() + 1
        ));
        let (mut outcome, mut killers) = self.with(plan, &text)?;
        if outcome == Outcome::Survived && self.learns_that_setup_builds(plan)? {
            (outcome, killers) = self.with(plan, &text)?;
        }
        if self.runner.keeper.is_cut() {
            return Ok(None);
        }
        match outcome {
            Outcome::Survived => self.unconfirmed.clear(),
            _ => self.unconfirmed.push(id.clone()),
        }
        self.tried.outcomes.insert(id, outcome);
        self.save()?;
        self.prefer(killers.into_iter().take(3));
        Ok(Some(outcome))
    }

    /// Whether the checkout still passes. If not, forgets what was caught since it last did.
    pub fn confirm(&mut self) -> Result<bool> {
        if self.unconfirmed.is_empty() || self.run_all().0 == Outcome::Survived {
            return Ok(true);
        }
        self.tried.outcomes.retain(|id, _| !self.unconfirmed.contains(id));
        self.save().map(|()| false)
    }

    fn save(&mut self) -> Result<()> {
        self.tried.seconds = self.began.elapsed().as_secs_f64();
        self.runner.store.lock()?.write(&self.tried)
    }

    /// Asked once for a file: whether the checks miss even its ruin, until `setup` has run again.
    fn learns_that_setup_builds(&mut self, plan: &Plan) -> Result<bool> {
        const RUIN: &str = ")(}{ mutant\n";
        if self.runner.settings.setup.is_empty() || self.needs_setup.contains_key(&plan.path) {
            return Ok(false);
        }
        let mut builds = self.with(plan, RUIN)?.0 == Outcome::Survived;
        self.needs_setup.insert(plan.path.clone(), builds);
        builds = builds && self.with(plan, RUIN)?.0 != Outcome::Survived;
        self.needs_setup.insert(plan.path.clone(), builds);
        Ok(builds)
    }

    /// Runs the checks with `text` in the file, and puts the file back. Also gives the tests that failed.
    fn with(&mut self, plan: &Plan, text: &str) -> Result<(Outcome, Vec<String>)> {
        let builds = self.needs_setup.get(&plan.path) == Some(&true);
        self.write(plan, text)?;
        let judged = match () {
            () if builds && self.checkout.set_up().is_some() => (Outcome::Void, Vec::new()),
            () if let Some(caught) = self.run_chosen(&self.likely) => caught,
            () => self.run_all(),
        };
        self.write(plan, &plan.text)?;
        if builds {
            self.checkout.set_up();
        }
        Ok(judged)
    }

    fn write(&mut self, plan: &Plan, text: &str) -> Result<()> {
        let (root, file): (PathBuf, PathBuf) =
            (self.checkout.root(), self.checkout.root().join(&plan.path));
        // The code under test has run here, and may have left a link that leads out.
        if dunce::canonicalize(&file)? != dunce::canonicalize(root)?.join(&plan.path) {
            return Err(Error::refused(
                format!("The checks replaced {} with a link.", plan.path),
                "Have them leave the source alone.",
            ));
        }
        fs_err::write(&file, text)?;
        // Python takes a file of the same size and the same second for the one that it has compiled.
        if plan.path.ends_with(".py") {
            self.writes += 1;
            files::set_modified(&file, SystemTime::now() + Duration::from_secs(2 * self.writes))?;
        }
        Ok(())
    }

    fn run(
        &self,
        (line, seconds, _): &(String, f64, bool),
        only: &[(String, String)],
    ) -> CheckResult {
        let limit = Some(Duration::from_secs_f64(seconds * HANG_FACTOR + HANG_SECONDS));
        self.checkout.run(line, Options { is_probe: true, only, limit, ..Options::default() })
    }

    /// `None` unless they settle it. An exit code says nothing of a part of the tests.
    fn run_chosen(&self, tests: &[(String, String)]) -> Option<(Outcome, Vec<String>)> {
        let check =
            self.checks.first().filter(|(.., has_results)| *has_results && !tests.is_empty())?;
        let result = self.run(check, tests);
        let settles = !result.failing().is_empty() || result.exit_code.is_none();
        settles.then(|| (judge(&result, true), result.failing().to_vec()))
    }

    fn run_all(&self) -> (Outcome, Vec<String>) {
        for check in &self.checks {
            let result = self.run(check, &[]);
            let lost_its_tests = check.2 && result.tests.is_none();
            if !result.passed() || lost_its_tests {
                return (judge(&result, check.2), result.failing().to_vec());
            }
        }
        (Outcome::Survived, Vec::new())
    }
}

/// Of a check that did not pass.
fn judge(result: &CheckResult, gives_results: bool) -> Outcome {
    let says = |words: &[&str]| words.iter().any(|it| result.output.contains(it));
    let all_passed = result.tests.as_ref().is_some_and(|it| it.failed == 0 && it.passed > 0);
    let has_failed_test = result.tests.as_ref().is_some_and(|it| it.failed > 0 && it.passed > 0);
    match result.exit_code {
        None => Outcome::Caught,
        _ if says(&NOT_BUILT) && !has_failed_test => Outcome::Void,
        _ if all_passed && says(&["overage for", "overage threshold", "overage failure"]) => {
            Outcome::Survived
        }
        // A step before the tests refused it, as a linter does.
        _ if gives_results && result.tests.is_none() && !says(&["Traceback", "Error"]) => {
            Outcome::Void
        }
        _ => Outcome::Caught,
    }
}
