//! The jobs that prove a claim: a check, the inspection and a replay.

use super::context::JobContext;
use crate::checkpoint::Recorder;
use crate::checks::{Options, Runner, second_try, words};
use crate::evening;
use crate::git::repository::Repository;
use crate::git::state::GitState;
use crate::model::{Inspection, Result, Settings, Snapshot, StepName, Work, done_when};
use crate::proof::{self, Subject};
use crate::rules::run::JobResult;

/// What a shell exits with when it cannot find a program.
const NOT_FOUND: i32 = 127;

impl JobContext {
    pub fn with_runner<T>(&self, settings: &Settings, work: impl FnOnce(Runner) -> T) -> T {
        let (store, keeper, show) = (&self.store, &self.keeper, &|text: &str| self.show(text));
        work(Runner { store, settings, keeper, job: &self.job.id, lane: &[], show })
    }

    pub fn subject<'a>(
        &'a self,
        settings: &'a Settings,
        recorder: &mut Recorder,
        files: &Snapshot,
    ) -> Result<Subject<'a>> {
        Subject::of(&self.store, settings, recorder, files, &self.state.baseline.checks)
    }

    pub fn check(&self, recorder: &mut Recorder, command: &str, files: &Snapshot) -> JobResult {
        if matches!(self.job.work, Work::Check { baseline: true, .. })
            && let Some(result) = evening::record::baseline(&self.store, command)
        {
            return JobResult::Checked { result, missing: None };
        }
        let mut settings = self.setup.settings.clone();
        let mut failing_before = || {
            let usual = &self.setup.settings;
            let subject = self.subject(usual, recorder, files);
            // If that cannot be known, no failure is excused.
            subject
                .and_then(|it| self.with_runner(usual, |runner| proof::base::failing(&it, runner)))
                .unwrap_or_default()
        };
        if self.state.claim.as_ref().is_some_and(|claim| claim.known_failures.is_some()) {
            settings.proof.known_failures.extend(failing_before());
        }
        let first_try = self.state.evidence.as_ref().and_then(|it| it.first_try.as_ref());
        let mut result = self.with_runner(&settings, |runner| match first_try {
            Some(first) => second_try::of(first, &settings, &|how| runner.in_project(command, how)),
            None => runner.in_project(command, Options::default()),
        });
        if let (Some(_), Some(tests)) = (first_try, &mut result.tests)
            && !tests.failing.is_empty()
        {
            let before = failing_before();
            tests.failed_before = tests.failing.iter().all(|test| before.contains(test));
        }
        let missing = (result.exit_code == Some(NOT_FOUND))
            .then(|| words::missing_program(command, self.store.root()));
        JobResult::Checked {
            result,
            missing: missing.flatten().filter(|program| !self.was_committed(program)),
        }
    }

    /// A script that the team deleted is the team's to bring back.
    fn was_committed(&self, program: &str) -> bool {
        let start = self.store.read::<GitState>().branch.and_then(|branch| branch.start);
        let found = |start| Repository::open(&self.store)?.resolve(&format!("{start}:./{program}"));
        start.is_some_and(|start| found(start).is_ok_and(|blob| blob.is_some()))
    }

    pub fn prove(
        &self,
        recorder: &mut Recorder,
        replay: Option<StepName>,
        files: &Snapshot,
    ) -> Result<JobResult> {
        let evidence = self.state.evidence.clone().unwrap_or_default();
        let Some(name) = replay else {
            self.show("Reading the change");
            let mut subject = self.subject(&self.setup.settings, recorder, files)?;
            if proof::clean_history(&subject)? {
                subject = self.subject(&self.setup.settings, recorder, files)?;
            }
            let criteria = done_when::read(&self.setup.goal);
            return Ok(JobResult::Inspected(Inspection { criteria, ..proof::inspect(&subject)? }));
        };
        let settings = evidence.settings_for_replays(&self.setup.settings);
        let subject = self.subject(&settings, recorder, files)?;
        Ok(self.with_runner(&settings, |runner| {
            match evidence.verdicts.iter().find(|it| it.is_untried) {
                Some(ruling) if name == StepName::Criteria => JobResult::Reproduced(
                    proof::reproduce(&subject, runner, &evidence, ruling.criteria.clone()),
                ),
                _ => {
                    JobResult::Replayed(Box::new(proof::replay(name, &subject, runner, &evidence)))
                }
            }
        }))
    }
}
