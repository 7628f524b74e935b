//! Landing one task, with a merge of its own that is checked on the base as it is.

use serde::Deserialize;
use ts_rs::TS;

use super::run::{self, LandRequest};
use super::squash;
use crate::backlog::{appraisal, file, foundation, worktree};
use crate::git::land::Landed;
use crate::git::repository::Repository;
use crate::model::backlog::{Backlog, InBase, Task, TaskStatus};
use crate::model::{Error, ErrorKind, LandAs, Level, Result, Settings, text};
use crate::rules::backlog::{Overview, edits};
use crate::store::{ProjectStore, Store, TaskStore};
use crate::{config, report};

pub(super) const UNCHANGED: &str = "It changed nothing, so there was nothing to merge.";

#[derive(Debug, Default, Deserialize, TS)]
#[serde(default)]
pub struct LandTasks {
    /// With none, every task that is complete.
    pub ids: Vec<String>,
    /// They were not picked one by one, so any that the user should look at first is left.
    #[ts(as = "Option<bool>", optional)]
    pub all: bool,
    /// Those that may land although they are not verified.
    #[ts(as = "Option<Vec<String>>", optional)]
    pub unproved: Vec<String>,
    /// Land what is not verified, and do not check the merges.
    #[ts(as = "Option<bool>", optional)]
    pub anyway: bool,
    /// Only those with the green badge.
    #[ts(as = "Option<bool>", optional)]
    pub proved: bool,
    /// Make one commit of each task. Unless given, `backlog.land` says.
    #[ts(optional)]
    pub squash: Option<bool>,
}

impl LandTasks {
    pub(super) fn squashes(&self, settings: &Settings) -> bool {
        self.squash.unwrap_or(settings.backlog.land == LandAs::Squash)
    }
}

/// Gives the warnings. A merge that comes to `checked_tree` needs no check.
pub(super) fn land_one(
    project: &ProjectStore,
    id: &str,
    request: &LandTasks,
    checked_tree: Option<String>,
) -> Result<Vec<String>> {
    let backlog = appraisal::current(project)?;
    let task = backlog.task(id).ok_or_else(|| edits::unknown(id))?;
    match Overview::of(&backlog).status(id) {
        Some(TaskStatus::Landed) => return Ok(vec!["The base had it already.".into()]),
        Some(TaskStatus::Completed) => require_in_order(project, &backlog, task)?,
        Some(TaskStatus::Dropped) => return Err(dropped(id)),
        status => {
            let status = status.map_or("gone", TaskStatus::label);
            return Err(Error::refused(
                format!("It is not complete: its status is {status}."),
                format!("To land its work as it is, run `autodev --task {id} land --anyway`."),
            ));
        }
    }
    let run = project.task(id);
    if request.all {
        require_unremarkable(&run, task)?;
    }
    let unproved = request.unproved.iter().any(|agreed| agreed == id);
    let (anyway, squash) = (request.anyway, request.squashes(&config::setup(project).settings));
    let request = LandRequest { anyway, unproved, squash, checked_tree, ..LandRequest::default() };
    if !changes_anything(project, task)? {
        let verdict = report::verdict::of(&run)?;
        verdict.clearance(request.anyway || unproved)?;
        file::edit(project, |backlog| edits::close_unchanged(backlog, id))?;
        return Ok([UNCHANGED.to_owned()]
            .into_iter()
            .chain(verdict.doubts)
            .chain(after_landing(project, task))
            .collect());
    }
    Ok(merge(&run, task, request, &|_| {})?.warnings)
}

fn changes_anything(project: &ProjectStore, task: &Task) -> Result<bool> {
    let repository = Repository::open(project)?;
    let Some(tip) = task.work().map(|work| &work.tip).filter(|tip| !tip.is_empty()) else {
        return Ok(true);
    };
    Ok(!foundation::change_of(project, &repository, task, tip)?.paths(&repository)?.is_empty())
}

/// Refuses a task that is to land only when it is asked for by name.
pub(super) fn require_unremarkable(run: &Store, task: &Task) -> Result<()> {
    let id = &task.id;
    if task.work().is_some_and(|work| work.in_base == InBase::Undone) {
        let hint = format!("To land it again, run `autodev task land {id}`.");
        return Err(Error::refused("It had landed, and was taken out of the base again.", hint));
    }
    let questions = report::open_questions(run)?;
    if questions.is_empty() {
        return Ok(());
    }
    let hint = format!(
        "Answer or dismiss that with `autodev --task {id} notices`, or land it as it is with `autodev task land {id}`."
    );
    Err(Error::refused(questions.join(" "), hint))
}

fn dropped(id: &str) -> Error {
    Error::refused("It was dropped.", format!("Bring it back with `autodev task retry {id}`."))
}

/// A task's change was proved together with the tasks below it, so those land first.
fn require_in_order(project: &ProjectStore, backlog: &Backlog, task: &Task) -> Result<()> {
    let (id, overview) = (&task.id, Overview::of(backlog));
    if let Some((earlier, status)) = overview.lands_first(task) {
        let message = format!("It comes after {}, which has not landed.", earlier.name());
        let hint = match status {
            TaskStatus::Dropped => format!(
                "To go without that, run `autodev task edit {id} --no-after` and `autodev --task {id} sync`."
            ),
            _ => format!("Land that first, with `autodev task land {}`.", earlier.id),
        };
        return Err(Error::refused(message, hint));
    }
    let strays: Vec<String> = overview.no_longer_after(task).map(Task::name).collect();
    if !strays.is_empty() {
        let message = format!(
            "It was proved together with the work of {}, which is not to land with it.",
            text::some_of(strays)
        );
        let hint = "Have it rebuilt without that, with `autodev sync`.";
        return Err(Error::new(ErrorKind::Conflict, message, hint));
    }
    let (repository, base) =
        (Repository::open(project)?, task.run.as_ref().map(|it| &it.start.base));
    let Some((base, base_tip)) = base.and_then(|base| Some((base, repository.tip(base).ok()??)))
    else {
        return Ok(());
    };
    for (earlier, _) in overview.before(task) {
        if foundation::awaits_pull(project, earlier, &base_tip)? {
            let message =
                format!("It comes after {}, which only the remote {base} has.", earlier.name());
            return Err(Error::refused(message, format!("Pull {base}, then land again.")));
        }
    }
    Ok(())
}

/// Lands a task, whether or not its run is complete.
pub fn land_task(run: &TaskStore, request: LandRequest, show: &dyn Fn(&str)) -> Result<Landed> {
    let (project, id) = (&run.project(), &run.id);
    let backlog = appraisal::current(project)?;
    let task = backlog.task(id).ok_or_else(|| edits::unknown(id))?;
    if task.is_dropped() {
        return Err(dropped(id));
    }
    require_in_order(project, &backlog, task)?;
    let mut landed = merge(run, task, request, show)?;
    if task.run.as_ref().is_some_and(|run| run.answered) {
        landed.warnings.push("Its team has yet to read your message, so the task goes on.".into());
    }
    Ok(landed)
}

fn merge(
    run: &TaskStore,
    task: &Task,
    mut request: LandRequest,
    show: &dyn Fn(&str),
) -> Result<Landed> {
    worktree::bring_back(run, task)?;
    if request.squash
        && let Some(message) = squash::of_branch(run, task)?
    {
        request.subject.get_or_insert(message.subject);
        request.body = Some(message.body);
    }
    let mut landed = run::land(run, request, show)?;
    landed.warnings.extend(after_landing(&run.project(), task));
    Ok(landed)
}

/// Closes a task whose run has landed, and removes its worktree. The work is in the base by now,
/// so what goes wrong here is a warning.
fn after_landing(project: &ProjectStore, task: &Task) -> Option<String> {
    project.note(Level::Info, "task.landed", format!("{} has landed.", task.name()));
    let tidied = appraisal::current(project).and_then(|_| worktree::tidy(project, &task.id));
    tidied.unwrap_or_else(|error| Some(worktree::not_removed(&error)))
}
