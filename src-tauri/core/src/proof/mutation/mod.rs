//! Which changed lines nothing holds: each is changed a little, to see whether a test notices.
//!
//! `plan.rs`, `operators.rs` and `slips.rs` say what to try, `spared.rs` what not to, and `bench.rs`
//! tries one. This file chooses the order, so that few are needed and the time goes to every block
//! before any twice. `canned.rs` finds hard-coded answers, which no mutant shows.

mod bench;
mod canned;
mod nodes;
mod operators;
mod plan;
mod slips;
mod spared;

use std::collections::{BTreeMap, BTreeSet};

use bench::{Bench, Outcome, Tried};
use plan::Plan;

use super::roles::Role;
use super::subject::Subject;
use super::trial::Trial;
use crate::checkout::scratch::TrialResult;
use crate::checks::Runner;
use crate::checks::results::Results;
use crate::model::text::{code, counted};
use crate::model::{CheckResult, Evidence, Gap, GapKind, ProofStep, Result, StepName, StepResult};

/// A check with one of these words and no results would refuse mutants for their looks.
#[rustfmt::skip]
const LINTERS: [&str; 14] = [
    "lint", "fmt", "format", "clippy", "typecheck", "tsc", "mypy", "ruff", "flake8", "prettier", "vet", "pyright", "biome", "shellcheck",
];

/// What is known of one file.
struct Progress<'a> {
    plan: &'a Plan,
    /// By the place of a block, and of a mutant.
    blocks: BTreeMap<usize, Outcome>,
    mutants: BTreeMap<usize, Outcome>,
}

pub(super) fn step(
    subject: &Subject,
    runner: Runner,
    whole: Trial,
    evidence: &Evidence,
) -> Result<ProofStep> {
    let mut plans =
        Vec::from_iter(subject.edits.iter().filter_map(|edit| plan::of(edit, &subject.edits)));
    plans.retain(|plan| {
        plan.obstacle.is_some()
            || !plan.mutants.is_empty()
            || plan.blocks.iter().any(|it| it.has_own_lines)
    });
    if plans.is_empty() {
        return Ok(ProofStep::new(
            StepName::Mutation,
            StepResult::Skipped,
            "No changed line needs a test.",
        ));
    }
    if plans.iter().all(|plan| plan.is_aside) {
        // Then that is the work, and must not pass for held. Still, nobody is asked to test it.
        plans.iter_mut().for_each(|plan| (plan.is_aside, plan.is_code) = (false, false));
    }
    let mut files = Vec::from_iter(plans.iter().map(|plan| Progress {
        plan,
        blocks: BTreeMap::new(),
        mutants: BTreeMap::new(),
    }));
    let is_linter = |check: &&CheckResult| {
        check.tests.is_none()
            && !check.command.contains("test")
            && LINTERS.iter().any(|it| check.command.contains(it))
    };
    let mut checks = Vec::from_iter(evidence.checks.iter().filter(|check| !is_linter(check)));
    checks.sort_by_key(|check| check.tests.is_none());
    let checks = Vec::from_iter(checks.into_iter().map(|check| check.command.clone()));
    let mut results = Results::default();
    evidence.step(StepName::Tests).and_then(|step| step.log.as_ref()).map(|log| results.read(log));

    let mut why_untried =
        "The time in `proof.mutationMinutes` ran out before this was tried.".to_owned();
    if checks.is_empty() {
        why_untried = "No check runs tests, so this was not tried.".into();
    } else {
        let key = evidence.inspection.as_ref().map(|it| it.key.clone()).unwrap_or_default();
        let tried = whole.within(subject, runner, |checkout| {
            let known = Some(subject.store.read::<Tried>()).filter(|it| it.key == key && !subject.is_commit_alone);
            let tried = known.unwrap_or(Tried { key: key.clone(), ..Tried::default() });
            let mut bench = match Bench::new(checkout, runner, &checks, &results, tried) {
                Ok(bench) => bench,
                Err(failed) => return Ok(Some(format!("The checks fail in a fresh checkout, so this was not tried. {}", failed.headline()))),
            };
            bench.prefer(likeliest(subject, &results, evidence));
            try_all(&mut files, &mut bench)?;
            if bench.confirm()? {
                return Ok(None);
            }
            files.iter_mut().for_each(Progress::forget_catches);
            Ok::<_, crate::Error>(Some("The checks stopped passing in the checkout, so what they said of this does not count.".into()))
        })?;
        match tried {
            TrialResult::Ran(trouble) => why_untried = trouble?.unwrap_or(why_untried),
            TrialResult::SetupFailed(_) => {
                why_untried = "`setup` fails in a fresh checkout, so this was not tried.".into()
            }
        }
    }

    let outcomes =
        Vec::from_iter(files.iter().flat_map(|it| it.blocks.values().chain(it.mutants.values())));
    let count = |outcome| outcomes.iter().filter(|it| ***it == outcome).count();
    let gaps = Vec::from_iter(files.iter().flat_map(|file| file.gaps(&why_untried)));
    // Where the checks run no tests, a new one would not run either.
    let has_tests = evidence.has_results()
        || subject.roles.had_tests(&subject.repository, subject.commit.as_deref())?;
    let is_for_the_team = |file: &Progress| {
        file.plan.is_code && file.gaps("").iter().any(|gap| gap.kind == GapKind::Untested)
    };
    let result = if has_tests && files.iter().any(is_for_the_team) {
        StepResult::Failed
    } else {
        StepResult::Passed
    };
    let (caught, survived) = (count(Outcome::Caught), count(Outcome::Survived));
    let detail = format!(
        "The tests noticed {caught} of {} to the changed lines.",
        counted(caught + survived, "small change")
    );
    Ok(ProofStep { gaps, ..ProofStep::new(StepName::Mutation, result, detail) })
}

/// The tests that the work added, or else those in the files that it changed or that are named after them.
fn likeliest(subject: &Subject, results: &Results, evidence: &Evidence) -> Vec<String> {
    let added = evidence.tests().unwrap_or_default().added;
    if !added.is_empty() {
        return added;
    }
    let name = |edit: &super::subject::Edit| match edit.role {
        Role::Code => String::from_utf8_lossy(edit.path().name())
            .split('.')
            .next()
            .unwrap_or_default()
            .to_owned(),
        _ => edit.path().to_string(),
    };
    let names = Vec::from_iter(subject.edits.iter().map(name).filter(|it| it.len() > 2));
    let tests =
        results.tests.iter().filter(|(_, it)| names.iter().any(|name| it.file.contains(name)));
    tests.map(|(id, _)| id.clone()).collect()
}

fn try_all(files: &mut [Progress], bench: &mut Bench) -> Result<()> {
    // A mutant that is caught shows that its block is reached, which saves making the block throw.
    let mut order = Vec::new();
    for (file, progress) in files.iter().enumerate() {
        let (mut blocks, mut per_line) = (BTreeSet::new(), BTreeMap::<_, usize>::new());
        for (at, mutant) in progress.plan.mutants.iter().enumerate() {
            let earlier = per_line.entry(&mutant.lines).or_default();
            *earlier += 1;
            order.push((if blocks.insert(mutant.block) { 0 } else { *earlier }, file, at));
        }
    }
    order.sort();
    let (first, later) = order.split_at(order.partition_point(|(round, ..)| *round == 0));
    for (_, file, at) in first {
        files[*file].try_mutant(*at, bench)?;
    }
    for file in files.iter_mut() {
        for at in (0..file.plan.blocks.len()).rev().filter(|at| file.plan.blocks[*at].has_own_lines)
        {
            file.try_block(Some(at), bench)?;
        }
    }
    later.iter().try_for_each(|(_, file, at)| files[*file].try_mutant(*at, bench))
}

impl Progress<'_> {
    /// The outermost block around `block`, or itself, that can throw unnoticed.
    fn dead_around(&self, block: Option<usize>) -> Option<usize> {
        self.plan
            .outwards(block)
            .filter(|at| self.blocks.get(at) == Some(&Outcome::Survived))
            .last()
    }

    fn is_reached(&self, block: usize) -> bool {
        let is_within = |inner: Option<usize>| self.plan.outwards(inner).any(|at| at == block);
        let caught = |all: &BTreeMap<usize, Outcome>| {
            Vec::from_iter(all.iter().filter(|(_, it)| **it == Outcome::Caught).map(|(at, _)| *at))
        };
        caught(&self.blocks).into_iter().any(|at| is_within(Some(at)))
            || caught(&self.mutants).into_iter().any(|at| is_within(self.plan.mutants[at].block))
    }

    fn survivor_on(&self, lines: &[usize]) -> bool {
        self.mutants
            .iter()
            .any(|(at, it)| *it == Outcome::Survived && self.plan.mutants[*at].lines == lines)
    }

    fn try_mutant(&mut self, at: usize, bench: &mut Bench) -> Result<()> {
        let mutant = &self.plan.mutants[at];
        if self.dead_around(mutant.block).is_some() || self.survivor_on(&mutant.lines) {
            return Ok(());
        }
        let outcome = bench.test(self.plan, mutant)?;
        self.mutants.extend(outcome.map(|it| (at, it)));
        if outcome == Some(Outcome::Survived) {
            self.try_block(mutant.block, bench)
        } else {
            Ok(())
        }
    }

    /// Goes outwards for as long as the blocks can throw unnoticed.
    fn try_block(&mut self, block: Option<usize>, bench: &mut Bench) -> Result<()> {
        for at in self.plan.outwards(block) {
            if self.dead_around(Some(at)).is_some()
                || self.is_reached(at)
                || self.blocks.contains_key(&at)
            {
                break;
            }
            let outcome = bench.test(self.plan, &self.plan.blocks[at].mutant)?;
            self.blocks.extend(outcome.map(|it| (at, it)));
        }
        Ok(())
    }

    fn forget_catches(&mut self) {
        self.blocks.retain(|_, it| *it == Outcome::Survived);
        self.mutants.retain(|_, it| *it == Outcome::Survived);
    }

    fn gaps(&self, why_untried: &str) -> Vec<Gap> {
        let Plan { path, blocks, mutants, canned, obstacle, is_aside, .. } = self.plan;
        let outcomes = Vec::from_iter(self.blocks.values().chain(self.mutants.values()));
        if *is_aside && !outcomes.is_empty() && !outcomes.contains(&&Outcome::Caught) {
            return Vec::new();
        }
        let mut gaps = Vec::from_iter(obstacle.map(|why| Gap::at(GapKind::Untried, path, [], why)));
        let dead =
            blocks.iter().enumerate().filter(|(at, _)| self.dead_around(Some(*at)) == Some(*at));
        let is_open = |at: &usize| self.dead_around(mutants[*at].block).is_none();
        let survivors =
            self.mutants.iter().filter(|(at, it)| **it == Outcome::Survived && is_open(at));
        let mut marked = BTreeSet::new();
        for mutant in dead.map(|(_, it)| &it.mutant).chain(survivors.map(|(at, _)| &mutants[*at])) {
            marked.extend(&mutant.lines);
            gaps.push(Gap::at(
                GapKind::Untested,
                path,
                mutant.lines.clone(),
                &format!("{} and no test fails.", mutant.what),
            ));
        }
        for (name, lines) in canned {
            if !lines.iter().any(|line| marked.contains(line)) {
                marked.extend(lines);
                let text = format!(
                    "The answers of {} are hard-coded. It can be wrong for any other input and no test fails.",
                    code(name)
                );
                gaps.push(Gap::at(GapKind::Untested, path, lines.clone(), &text));
            }
        }
        gaps.sort_by_key(|gap| gap.line);

        let (mut late, mut void) = (BTreeSet::new(), BTreeSet::new());
        for (at, mutant) in mutants.iter().enumerate().filter(|(at, _)| is_open(at)) {
            match self.mutants.get(&at) {
                None => late.extend(&mutant.lines),
                // Undoing a change that others need breaks the build, so something does hold it.
                Some(Outcome::Void)
                    if blocks.is_empty()
                        && !self.mutants.values().any(|it| *it == Outcome::Caught) =>
                {
                    void.extend(&mutant.lines)
                }
                _ => {}
            }
        }
        for (at, block) in blocks.iter().enumerate().filter(|(_, it)| it.has_own_lines) {
            if !self.is_reached(at) && self.dead_around(Some(at)).is_none() {
                if self.blocks.contains_key(&at) { &mut void } else { &mut late }
                    .extend(&block.mutant.lines);
            }
        }
        for (lines, why) in
            [(late, why_untried), (void, "No small change to this builds, so it was not tried.")]
        {
            let lines = Vec::from_iter(lines.difference(&marked).copied());
            gaps.extend((!lines.is_empty()).then(|| Gap::at(GapKind::Untried, path, lines, why)));
        }
        gaps
    }
}
