//! The jobs that prove a claim: a check, the inspection and a replay.

use super::context::JobContext;
use crate::checkpoint::Recorder;
use crate::checks::{Runner, words};
use crate::evening;
use crate::git::repository::Repository;
use crate::git::state::GitState;
use crate::model::{Result, Snapshot, StepName, Work};
use crate::proof::{self, Subject};
use crate::rules::run::JobResult;

/// What a shell exits with when it cannot find a program.
const NOT_FOUND: i32 = 127;

impl JobContext {
    fn with_runner<T>(&self, work: impl FnOnce(Runner) -> T) -> T {
        let (store, settings, keeper) = (&self.store, &self.setup.settings, &self.keeper);
        let show = &|text: &str| self.show(text);
        work(Runner { store, settings, keeper, job: &self.job.id, lane: &[], show })
    }

    pub fn check(&self, command: &str) -> JobResult {
        if matches!(self.job.work, Work::Check { baseline: true, .. })
            && let Some(result) = evening::record::baseline(&self.store, command)
        {
            return JobResult::Checked { result, missing: None };
        }
        let result = self.with_runner(|runner| runner.in_project(command));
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
        let subject = Subject::of(&self.store, &self.setup.settings, recorder, files)?;
        let Some(name) = replay else {
            self.show("Reading the change");
            return proof::inspect(&subject).map(JobResult::Inspected);
        };
        let earlier = self.state.evidence.as_ref().map_or(&[][..], |evidence| &evidence.replays);
        let show = |text: &str| self.show(&format!("{}: {text}", name.row().label));
        let replay = |runner: Runner| {
            proof::replay(name, &subject, Runner { show: &show, ..runner }, earlier)
        };
        Ok(JobResult::Replayed(self.with_runner(replay)))
    }
}
