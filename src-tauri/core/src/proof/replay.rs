//! The three replays. A failure is laid at the team's door only after a control has shown that a
//! scratch checkout can pass at all.

use super::compare;
use super::leftovers::{Leftovers, is_code};
use super::roles::{Role, has_word};
use super::subject::{Edit, Subject};
use super::trial::Trial;
use crate::checkout::scratch::TrialResult::{self, Ran, SetupFailed};
use crate::checks::Runner;
use crate::checks::results::Results;
use crate::git::path::Paths;
use crate::model::text::{counted, named};
use crate::model::{
    CheckResult, DoubtKind, Evidence, Gap, GapKind, ProofStep, Result, StepName, StepResult,
    TestReport,
};

const FIX: &str = "Say what a fresh checkout needs in the `setup` or `copy` setting.";
const ORIGINALS_PASS: &str = "The new code passes the tests as the run found them.";

struct Replay<'a> {
    name: StepName,
    subject: &'a Subject<'a>,
    runner: Runner<'a>,
    leftovers: &'a Leftovers,
    /// The commit alone.
    bare: Trial<'a>,
    /// The commit with all that the working folder holds.
    whole: Trial<'a>,
    /// An earlier replay of this claim passed, which does for a control.
    can_pass: bool,
}

/// `evidence` has the claim's checks, and its steps so far.
pub fn replay(name: StepName, subject: &Subject, runner: Runner, evidence: &Evidence) -> ProofStep {
    let show = |text: &str| (runner.show)(&format!("{}: {text}", name.row().label));
    let runner = Runner { show: &show, ..runner };
    let attempt = || {
        if name == StepName::Tests {
            return compare::step(subject, runner, &evidence.checks);
        }
        super::warm_up::run(subject, runner);
        let leftovers = Leftovers::of(subject)?;
        let all = leftovers.all();
        let (bare, whole) = (Trial::bare(subject, &leftovers), Trial::whole(subject, &all));
        let result = |name| evidence.step(name).map(|step| step.result);
        let can_pass = subject.is_commit_alone
            || result(StepName::CleanCheckout) == Some(StepResult::Passed)
            || matches!(
                result(StepName::OriginalTests),
                Some(StepResult::Passed | StepResult::Failed)
            );
        let replay = Replay { name, subject, runner, leftovers: &leftovers, bare, whole, can_pass };
        match name {
            StepName::CleanCheckout => replay.clean_checkout(),
            StepName::OriginalTests => replay.original_tests(),
            StepName::Mutation => super::mutation::step(subject, runner, whole, evidence),
            _ => replay.new_tests(evidence),
        }
    };
    let mut step = attempt().unwrap_or_else(|error| {
        ProofStep::new(
            name,
            StepResult::Unavailable,
            format!("No fresh checkout could be made. {error}"),
        )
    });
    if matches!(name, StepName::Tests | StepName::Mutation)
        && step.result == StepResult::Unavailable
    {
        step.gaps.push(Gap::new(
            GapKind::Untried,
            format!("{} could not be tried. {}", name.row().label, step.detail),
        ));
    }
    if (step.name, step.result) == (StepName::OriginalTests, StepResult::Unavailable) {
        // More lines in a test take nothing away. Anything else might have.
        let risky = |edit: &&Edit| {
            edit.role != Role::Test
                || !edit.is_added() && edit.change.lines.is_none_or(|(_, removed)| removed > 0)
        };
        let changed = subject.test_edits().filter(risky).map(Edit::path);
        step.doubt = DoubtKind::OriginalsNotRun.about(changed);
    }
    step
}

impl Replay<'_> {
    fn run(&self, trial: Trial) -> Result<TrialResult> {
        trial.run(self.subject, self.runner)
    }

    fn step(
        &self,
        result: StepResult,
        detail: impl Into<String>,
        check: &CheckResult,
    ) -> ProofStep {
        ProofStep::new(self.name, result, detail).showing(check)
    }

    fn cannot_run(&self, failed: &CheckResult) -> ProofStep {
        let detail =
            format!("The checks cannot run in a fresh checkout: {} {FIX}", failed.headline());
        self.step(StepResult::Unavailable, detail, failed)
    }

    fn not_set_up(&self, failed: &CheckResult) -> ProofStep {
        let detail = format!(
            "No check ran, since `setup` failed in a fresh checkout: {} {FIX}",
            failed.headline()
        );
        self.step(StepResult::Unavailable, detail, failed)
    }

    /// The last word on a failure that would refuse the claim: it must fail twice.
    fn confirm(
        &self,
        trial: Trial,
        failed: &CheckResult,
        passes: &str,
        fails: String,
    ) -> Result<ProofStep> {
        // One that ran out of time would only do so again.
        if failed.exit_code.is_none() {
            return Ok(self.step(StepResult::Failed, fails, failed));
        }
        Ok(match self.run(trial)? {
            SetupFailed(setup) => self.not_set_up(&setup),
            Ran(again) if !again.passed() => self.step(StepResult::Failed, fails, &again),
            Ran(again) => ProofStep {
                doubt: Some(failed.flaky()),
                ..self.step(StepResult::Passed, passes, &again)
            },
        })
    }

    /// The commit that the work began from, alone.
    fn start(&self) -> Trial<'_> {
        Trial { commit: self.subject.base.as_deref(), ..self.bare }
    }

    fn clean_checkout(&self) -> Result<ProofStep> {
        const PASSES: &str = "The checks pass on the commit alone.";
        let Leftovers { team, user, touched, .. } = self.leftovers;
        let first = match self.run(self.bare)? {
            Ran(first) => first,
            SetupFailed(failed) => {
                // The work may have broken it, as with a lock file that no longer fits.
                let worked_before = matches!(self.run(self.start())?, Ran(_));
                if !worked_before {
                    return Ok(self.not_set_up(&failed));
                }
                match self.run(self.bare)? {
                    Ran(first) => first,
                    SetupFailed(again) => {
                        let detail = format!(
                            "`setup` fails on the commit alone, and worked before the change: {}",
                            again.headline()
                        );
                        return Ok(self.step(StepResult::Failed, detail, &again));
                    }
                }
            }
        };
        if first.passed() {
            return Ok(self.step(StepResult::Passed, PASSES, &first));
        }
        let has_caches = self.subject.settings.sandbox.is_on()
            && first.exit_code.is_some()
            && crate::sandbox::team_has_caches(self.subject.store);
        if has_caches && self.run(Trial { with_teams_caches: true, ..self.bare })?.passed() {
            let detail = "The checks fail on the commit alone. They pass only with what is in the \
                          team's caches, which would not land. What they need must be declared, \
                          or installed by `setup`.";
            return self.confirm(self.bare, &first, PASSES, detail.into());
        }
        let refuse = |files: &Paths| {
            let what = if files.is_empty() {
                "packages that are installed and not declared".into()
            } else {
                named(files)
            };
            let detail = format!(
                "The checks fail on the commit alone. They pass only with what would not land: {what}."
            );
            self.confirm(self.bare, &first, PASSES, detail)
        };
        let with_users = || {
            Ok::<_, crate::Error>(
                !user.is_empty() && self.run(Trial { bring: user, ..self.bare })?.passed(),
            )
        };
        let start_passes = first.exit_code.is_some() && self.run(self.start())?.passed();
        if start_passes {
            return refuse(if team.is_empty() || with_users()? { user } else { team });
        }
        // The start may fail because making it pass was the goal, so that settles nothing yet.
        let (mut step, mut suspects) = (self.cannot_run(&first), touched.clone());
        let needs = |files: &Paths| {
            format!(
                "The checks need files that no commit has, and did from the start: {}. Commit them, or name them in the `copy` setting.",
                named(files)
            )
        };
        // A team that makes what the user's checkout has too is only mending its worktree.
        let store = self.subject.store;
        let mut originals = team - &self.leftovers.uncommitted;
        originals
            .retain(|file| store.has_own_worktree() && file.under(store.project_root()).exists());
        if with_users()? {
            step.detail = needs(user);
        } else if !originals.is_empty()
            && self.run(Trial { bring: user, originals: &originals, ..self.bare })?.passed()
        {
            step.detail = needs(&originals);
        } else if !team.is_empty() && self.run(self.whole)?.passed() {
            return refuse(team);
        } else {
            suspects = team.iter().filter(|file| is_code(file)).cloned().collect();
        }
        step.doubt = DoubtKind::MayNeedLeftovers.about(&suspects);
        Ok(step)
    }

    fn original_tests(&self) -> Result<ProofStep> {
        // Without a file that a check names, the check would fail whatever the code does.
        let is_named = |edit: &Edit| {
            edit.is_added()
                && self
                    .subject
                    .roles
                    .words
                    .iter()
                    .any(|word| word.trim_start_matches("./") == edit.path().to_string())
        };
        let mut undo: Vec<&Edit> =
            self.subject.test_edits().filter(|edit| !is_named(edit)).collect();
        let last = loop {
            let result = self.run(Trial { undo: &undo, ..self.whole })?;
            let (Ran(last) | SetupFailed(last)) = &result;
            if result.passed() {
                return Ok(self.step(StepResult::Passed, ORIGINALS_PASS, last));
            }
            // A failure that only says a new file is missing says nothing of the old tests.
            if undo.extract_if(.., |edit| is_missed(edit, &last.output)).count() > 0 {
                continue;
            }
            match result {
                Ran(failed) => break failed,
                SetupFailed(failed) => return self.setup_needs_new_tests(&undo, &failed),
            }
        };
        if undo.is_empty() || !self.can_pass && !self.run(self.whole)?.passed() {
            return Ok(self.cannot_run(&last));
        }
        let files = named(undo.iter().map(|edit| edit.path()));
        let tests = if last.failing().is_empty() {
            String::new()
        } else {
            format!(": {}", named(last.failing()))
        };
        let fails = format!(
            "The new code fails the tests as the run found them{tests}. The work changed {files}."
        );
        self.confirm(Trial { undo: &undo, ..self.whole }, &last, ORIGINALS_PASS, fails)
    }

    /// `setup` failed with `undo` put back. If it works without that, it runs what was changed.
    fn setup_needs_new_tests(&self, undo: &[&Edit], failed: &CheckResult) -> Result<ProofStep> {
        if undo.is_empty() || !self.run(self.whole)?.passed() {
            return Ok(self.not_set_up(failed));
        }
        let files = named(undo.iter().map(|edit| edit.path()));
        Ok(match self.run(Trial { undo, ..self.whole })? {
            Ran(last) if last.passed() => self.step(StepResult::Passed, ORIGINALS_PASS, &last),
            Ran(again) | SetupFailed(again) => {
                let detail = format!(
                    "The new code cannot be set up and checked with the tests as the run found them. The work changed {files}."
                );
                self.step(StepResult::Failed, detail, &again)
            }
        })
    }

    fn new_tests(&self, evidence: &Evidence) -> Result<ProofStep> {
        let added = evidence.tests().unwrap_or_default().added;
        // Manifests stay new, since they may be what runs the new tests.
        let code: Vec<&Edit> =
            self.subject.edits.iter().filter(|edit| edit.role == Role::Code).collect();
        let trial = Trial { undo: &code, keeps_inline_tests: true, ..self.whole };
        let checks = match trial.run_each(self.subject, self.runner, &evidence.checks)? {
            Ran(checks) => checks,
            SetupFailed(failed) => {
                let detail = format!(
                    "The new tests did not run on the old code, since `setup` failed there: {}",
                    failed.headline()
                );
                return Ok(self.step(StepResult::Unavailable, detail, &failed));
            }
        };
        let result =
            checks.iter().find(|it| !it.passed()).or(checks.last()).cloned().unwrap_or_default();
        let on_old_code = Results::of(&checks).unwrap_or_default();
        let failing =
            Vec::from_iter(added.iter().filter(|id| !on_old_code.has_passed(id)).cloned());
        // A test that was only changed may fail where no added one does.
        let only_others_fail =
            !added.is_empty() && failing.is_empty() && result.failing().is_empty();
        if result.passed() && failing.is_empty() || only_others_fail {
            let detail = "The new tests pass without the change too, so they prove nothing new.";
            return Ok(self.step(StepResult::Failed, detail, &result));
        }
        if !self.can_pass && !self.run(self.whole)?.passed() {
            return Ok(self.cannot_run(&result));
        }
        let detail = match failing.len() {
            0 if result.failing().is_empty() => "The new tests fail without the change.".into(),
            0 => format!("These fail without the change: {}.", named(result.failing())),
            count => format!(
                "Failing without the change, {count} of {}: {}.",
                counted(added.len(), "added test"),
                named(&failing)
            ),
        };
        let tests = Some(TestReport {
            fail_without_change: failing,
            failing: on_old_code.summary(&[]).failing,
            ..TestReport::default()
        });
        Ok(ProofStep { output: None, tests, ..self.step(StepResult::Passed, detail, &result) })
    }
}

/// Whether `output` says that the checks failed for want of an added file.
fn is_missed(edit: &Edit, output: &str) -> bool {
    const TOO_FEW: [&str; 5] =
        ["no tests", "no test files", "coverage threshold", "required test coverage", "fail-under"];
    let (path, name) = (edit.path().to_string(), String::from_utf8_lossy(edit.path().name()));
    let stem = name.split('.').next().unwrap_or_default();
    let module = ["`", "'"].iter().any(|quote| output.contains(&format!("{quote}{stem}{quote}")));
    let too_few = TOO_FEW.iter().any(|words| output.to_lowercase().contains(words));
    edit.is_added()
        && (output.contains(&path)
            || edit.role == Role::Test && (has_word(output, &name) || module || too_few))
}
