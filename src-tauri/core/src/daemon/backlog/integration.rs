//! One job of the integration, on a thread.

use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::Duration;

use parking_lot::Mutex;

use crate::backlog::integration::{Manner, link};
use crate::backlog::{appraisal, file, foundation, lanes};
use crate::checkout::retry::{self, Retries};
use crate::checks::Runner;
use crate::daemon::Wake;
use crate::git::path::Paths;
use crate::git::repository::Repository;
use crate::git::state::GitState;
use crate::landing::{progress, sync};
use crate::model::backlog::{Backlog, Task, TaskState};
use crate::model::integration::{Checked, Job, Link, Outcome};
use crate::model::{Error, ErrorKind, Result, Settings};
use crate::proof::merged;
use crate::rules::backlog::edits;
use crate::store::ProjectStore;
use crate::sys::clock;
use crate::sys::keeper::Keeper;
use crate::{evening, landing};

const JOB: &str = "integration";
/// For a failure of git or of the disk, which may pass.
const TRIES: u32 = 4;
/// Enough for a large checkout. A slow `setup` is not waited for.
const RIGHT_OF_WAY: Duration = Duration::from_secs(5);

pub(super) struct Worker {
    pub job: Job,
    shared: Arc<Mutex<Shared>>,
}

#[derive(Default)]
struct Shared {
    called_off: bool,
    keeper: Option<Keeper>,
    /// Set once its processes are gone.
    outcome: Option<Outcome>,
}

struct Work {
    project: ProjectStore,
    settings: Settings,
    shared: Arc<Mutex<Shared>>,
}

impl Worker {
    pub fn begin(
        project: &ProjectStore,
        settings: &Settings,
        job: &Job,
        wake: &Sender<Wake>,
    ) -> Self {
        let worker = Self { job: job.clone(), shared: Arc::default() };
        let work = Work {
            project: project.clone(),
            settings: settings.clone(),
            shared: worker.shared.clone(),
        };
        let (job, wake) = (job.clone(), wake.clone());
        std::thread::spawn(move || {
            let outcome = work.persist(&job);
            work.shared.lock().outcome = Some(outcome);
            let _ = wake.send(Wake::Files);
        });
        worker
    }

    pub fn call_off(&self) {
        let mut shared = self.shared.lock();
        shared.called_off = true;
        shared.keeper.iter().for_each(Keeper::cut);
    }

    pub fn is_over(&self) -> bool {
        self.shared.lock().outcome.is_some()
    }

    /// A job that was called off has none, since its checks were cut short.
    pub fn outcome(&self) -> Option<Outcome> {
        let shared = self.shared.lock();
        if shared.called_off { None } else { shared.outcome.clone() }
    }
}

impl Work {
    fn is_called_off(&self) -> bool {
        self.shared.lock().called_off
    }

    /// Waits for as long as a lock is held, as by a landing or the trial of a fresh checkout.
    fn persist(&self, job: &Job) -> Outcome {
        let mut failures = 0;
        loop {
            let error = match self.run(job) {
                Ok(outcome) => return outcome,
                Err(error) => error,
            };
            let pause = match error.kind {
                ErrorKind::Busy => Duration::from_millis(200),
                ErrorKind::System | ErrorKind::DiskFull if failures < TRIES => {
                    failures += 1;
                    Duration::from_secs_f64(self.settings.retry.seconds_after(failures))
                }
                _ => return Outcome::Error(error.message),
            };
            if clock::poll(pause, || self.is_called_off().then_some(())).is_some() {
                return Outcome::Error(error.message);
            }
        }
    }

    fn run(&self, job: &Job) -> Result<Outcome> {
        if progress::is_under_way(&self.project) {
            return Err(Error::new(ErrorKind::Busy, "Tasks are being landed.", "Wait for that."));
        }
        match job {
            Job::Appraise => appraisal::current(&self.project).map(|_| Outcome::Done),
            Job::Merge { task, commit, onto } => self.merge(task, commit, onto),
            Job::Check { commit, with, checks, .. } => self.check(commit, with.as_ref(), checks),
            Job::Reorder { links, onto } => self.reorder(links, onto),
            Job::HandBack { task, text, needs_turn } => self.hand_back(task, text, *needs_turn),
        }
    }

    fn open(&self) -> Result<(Repository, Backlog)> {
        Ok((Repository::open(&self.project)?, file::read(&self.project)?))
    }

    fn merge(&self, id: &str, commit: &str, onto: &str) -> Result<Outcome> {
        let (project, (repository, backlog)) = (&self.project, self.open()?);
        let task = find(&backlog, id)?;
        if foundation::is_ahead_of_base(project, &backlog, task, &backlog.integration.base_tip)? {
            return Ok(Outcome::Done);
        }
        let files = match link(project, &repository, (task, commit), onto, Manner::default())? {
            Ok(link) => {
                let as_proved = link.tree == repository.tree_of(commit)?;
                return Ok(Outcome::Merged { link, as_proved });
            }
            Err(files) => files,
        };
        let touched_by = self.causes(&repository, &backlog, (task, commit), &files)?;
        Ok(Outcome::Conflict { files: files.iter().map(ToString::to_string).collect(), touched_by })
    }

    /// The linked tasks that changed one of `files`. If none did and the base is not the cause
    /// either, as after a rename, it may be any of them.
    fn causes(
        &self,
        repository: &Repository,
        backlog: &Backlog,
        work: (&Task, &str),
        files: &Paths,
    ) -> Result<Vec<String>> {
        let (integration, mut tasks) = (&backlog.integration, Vec::new());
        for (place, link) in integration.links.iter().enumerate() {
            let touched =
                repository.paths_between(Some(integration.commit_after(place)), &link.merge)?;
            if !touched.is_disjoint(files) {
                tasks.push(link.task.clone());
            }
        }
        let base = &integration.base_tip;
        if tasks.is_empty()
            && link(&self.project, repository, work, base, Manner::default())?.is_ok()
        {
            tasks.extend(integration.links.iter().map(|link| link.task.clone()));
        }
        Ok(tasks)
    }

    fn reorder(&self, links: &[Link], onto: &str) -> Result<Outcome> {
        let ((repository, backlog), mut made) = (self.open()?, Vec::<Link>::new());
        let stored = &backlog.integration.links;
        let same = stored.iter().zip(links).take_while(|(stored, wanted)| stored == wanted).count();
        made.extend_from_slice(&links[..same]);
        for old in &links[same..] {
            let (work, onto) = (
                (find(&backlog, &old.task)?, &*old.commit),
                made.last().map_or(onto, |it| &it.merge),
            );
            match link(&self.project, &repository, work, onto, Manner::default())? {
                Ok(link) => made.push(link),
                Err(_) => return Ok(Outcome::Done),
            }
        }
        Ok(Outcome::Reordered(made))
    }

    fn check(&self, commit: &str, with: Option<&Link>, own_checks: &[String]) -> Result<Outcome> {
        let (project, settings) = (&self.project, &self.settings.with_checks(own_checks));
        if settings.checks.is_empty() {
            return Ok(Outcome::Checked(Checked::Passed { warning: None }));
        }
        let ((repository, backlog), mut commit) = (self.open()?, commit.to_owned());
        if let Some(with) = with {
            let work = (find(&backlog, &with.task)?, &*with.commit);
            match link(project, &repository, work, &commit, Manner::default())? {
                Ok(link) => commit = link.merge,
                Err(_) => {
                    let output = "The changes conflict.".to_owned();
                    return Ok(Outcome::Checked(Checked::Failed { output }));
                }
            }
        }
        self.let_tasks_begin(&backlog);
        // Or each check would seem to have failed by itself.
        if settings.sandbox.is_on() {
            crate::sandbox::probe(&settings.sandbox, Some(project.root()))?;
        }
        let lock = evening::lock(project, Duration::from_millis(200))?;
        let keeper = &lock.keeper();
        let mut shared = self.shared.lock();
        if shared.called_off {
            return Ok(Outcome::Done);
        }
        shared.keeper = Some(keeper.clone());
        drop(shared);
        let (store, lane) = (project.backlog(), &lanes::spare_environment(project, JOB));
        let (job, show) = (&uuid::Uuid::new_v4().simple().to_string(), &|_: &str| {});
        let result =
            run_checks(&repository, &commit, Runner { store, settings, keeper, job, lane, show });
        // It holds the lock.
        self.shared.lock().keeper = None;
        result.map(Outcome::Checked)
    }

    /// A task that has just got its lane is writing a checkout too, and it has an agent waiting.
    fn let_tasks_begin(&self, backlog: &Backlog) {
        let has_begun =
            |task: &Task| self.project.task(&task.id).read::<GitState>().first.is_some();
        let is_clear = || self.is_called_off() || backlog.in_lanes().all(|(it, _)| has_begun(it));
        clock::poll(RIGHT_OF_WAY, || is_clear().then_some(()));
    }

    fn hand_back(&self, id: &str, text: &str, needs_turn: bool) -> Result<Outcome> {
        let run = self.project.task(id);
        let backlog = file::read(&self.project)?;
        if matches!(find(&backlog, id)?.state, TaskState::Completed { .. }) {
            sync::sync(&run, sync::stack_of_task(&run)?, Some(sync::Cause { text, needs_turn }))?;
        }
        Ok(Outcome::Done)
    }
}

fn find<'a>(backlog: &'a Backlog, id: &str) -> Result<&'a Task> {
    backlog.task(id).ok_or_else(|| edits::unknown(id))
}

/// A registry that is down is waited for, so that no task is blamed for it.
fn run_checks(repository: &Repository, commit: &str, runner: Runner) -> Result<Checked> {
    let mut retries = Retries::new(runner);
    loop {
        let failed =
            match landing::run::warning_of(merged::check(repository, commit, None, runner)?) {
                Ok(warning) => return Ok(Checked::Passed { warning }),
                Err(failed) => failed,
            };
        if !runner.settings.setup.contains(&failed.command) || !retry::blames_the_network(&failed) {
            return Ok(Checked::Failed { output: failed.report() });
        }
        if !retries.allow(&failed) {
            return Err(Error::refused(failed.headline(), "Start the tasks again."));
        }
        retries.wait(&failed, || false);
    }
}
