//! The message of a task that lands as one commit.

use crate::backlog::foundation;
use crate::git::replay;
use crate::git::repository::Repository;
use crate::model::Result;
use crate::model::backlog::Task;
use crate::rules::backlog::message;
use crate::store::TaskStore;

/// How many of the base's commits show its style.
const LOG_LENGTH: &str = "--max-count=50";

pub struct Message {
    pub subject: String,
    pub body: String,
}

impl Message {
    pub fn whole(&self) -> String {
        format!("{}\n\n{}", self.subject, self.body)
    }
}

/// The subjects of the latest commits up to `tip`, less those that agents wrote.
pub fn log(repository: &Repository, tip: &str) -> Result<Vec<String>> {
    let how = [LOG_LENGTH, "--no-merges", "--no-commit-header", "--format=%s"];
    let peoples = ["--invert-grep", "--grep=^AutoDev-Author: ", "--grep=^Revert \""];
    let subjects = repository.git("rev-list").args(how).args(peoples).args([tip, "--"]).text()?;
    Ok(subjects.lines().map(str::to_owned).collect())
}

/// For all that the task's branch holds. `None` if that or its base is gone.
pub fn of_branch(run: &TaskStore, task: &Task) -> Result<Option<Message>> {
    let (repository, Some(seen)) = (Repository::open(run)?, &task.run) else { return Ok(None) };
    let tips = (repository.tip(&seen.start.branch)?, repository.tip(&seen.start.base)?);
    let (Some(tip), Some(base_tip)) = tips else { return Ok(None) };
    message(run, &repository, task, &tip, &log(&repository, &base_tip)?).map(Some)
}

/// For the task's `commit`. With no criteria, the body lists the commits that it stands for.
pub fn message(
    run: &TaskStore,
    repository: &Repository,
    task: &Task,
    commit: &str,
    log: &[String],
) -> Result<Message> {
    let change = foundation::change_of(&run.project(), repository, task, commit)?;
    let paths: Vec<String> = change.paths(repository)?.iter().map(ToString::to_string).collect();
    let log: Vec<&str> = log.iter().map(String::as_str).collect();
    let body = match message::body(&criteria(run)) {
        Some(body) => body,
        None => replay::summary("Its commits were:", &change.commits(repository)?),
    };
    Ok(Message { subject: message::subject(&task.title(), &log, &paths), body })
}

fn criteria(run: &TaskStore) -> Vec<String> {
    crate::config::setup(run).criteria(&run.run())
}
