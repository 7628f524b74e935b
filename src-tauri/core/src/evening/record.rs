//! `trial.json`, beside the backlog: the last trial, and what its result depends on.

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use crate::checks::log;
use crate::config;
use crate::model::{CheckResult, Result, Settings, Timestamp, TrialOutcome, TrialReport};
use crate::store::io::document::Document;
use crate::store::{ProjectStore, Store, fingerprint};
use crate::sys::clock;

/// The key cannot name all that checks depend on, so a result is good for one night.
const GOOD_FOR: TimeDelta = TimeDelta::hours(16);

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Record {
    /// Empty until the trial has run to its end.
    pub key: String,
    pub written_at: Timestamp,
    pub report: Option<TrialReport>,
    /// Each check on the base alone, if `setup` worked.
    pub checks: Vec<CheckResult>,
    /// The commands of `setup`, if the tasks could begin with them.
    pub working_setup: Vec<String>,
    /// `report` is of a `setup` that is being tried again.
    pub retrying: bool,
    /// When, if the pauses have grown too long to wait for.
    pub retry_at: Option<Timestamp>,
    /// The user has seen the report, and chose to go on.
    pub accepted: bool,
}

impl Document for Record {
    const NAME: &str = "trial.json";
}

impl Record {
    pub(super) fn of(report: TrialReport) -> Self {
        Self { report: Some(report), written_at: clock::now(), ..Self::default() }
    }

    fn holds_for(&self, key: &str) -> bool {
        self.key == key && clock::now() - self.written_at < GOOD_FOR
    }

    /// Whether it spares a new trial. A failure never does by itself: the user may have mended
    /// their own checkout since, which changes what it means.
    pub(super) fn settles(&self, key: &str) -> bool {
        let passed = self.report.as_ref().is_some_and(|it| it.outcome == TrialOutcome::Passed);
        self.holds_for(key) && (passed || self.accepted)
    }

    pub(super) fn setup_worked(&self, settings: &Settings) -> bool {
        self.working_setup == settings.setup
    }
}

pub fn read(project: &ProjectStore) -> Record {
    project.backlog().read()
}

pub(super) fn write(project: &ProjectStore, record: &Record) -> Result<()> {
    project.backlog().lock()?.write(record)
}

/// The user goes on in spite of the last report, and is not stopped for it again.
pub fn accept(project: &ProjectStore) -> Result<()> {
    project.backlog().lock()?.update(|record: &mut Record| record.accepted = true)
}

/// Names what a trial of `commit` depends on.
pub(super) fn key(project: &ProjectStore, settings: &Settings, commit: &str) -> String {
    let Settings { checks, setup, copy, sandbox, proof, .. } = settings;
    let modified = |path: &String| project.root().join(path).metadata().ok()?.modified().ok();
    let copied: Vec<_> = copy.iter().map(modified).collect();
    let environment = ["PATH", "VIRTUAL_ENV"].map(std::env::var_os);
    let all = (commit, checks, setup, copy, copied, sandbox, proof.baseline, environment);
    fingerprint(format!("{all:?}").as_bytes())
}

/// The trial's result for `command`, if `task` starts from the very commit that was tried.
pub fn baseline(task: &Store, command: &str) -> Option<CheckResult> {
    let (start, project) = (task.assignment().ok()?.start?, task.project());
    let record = read(&project);
    if !record.holds_for(&key(&project, &config::setup(&project).settings, &start.commit)) {
        return None;
    }
    let mut result = record.checks.into_iter().find(|check| check.command == command)?;
    // The team can read only the logs of its own run.
    result.log = result.log.and_then(|path| log::copy(project.backlog(), &path, task).ok());
    Some(result)
}
