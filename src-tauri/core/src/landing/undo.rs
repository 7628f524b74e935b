//! Taking a landed task off the base, with a new commit.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{progress, run};
use crate::backlog::appraisal;
use crate::git::change::{Change, Presence};
use crate::git::land::{FastForward, note_landing};
use crate::git::replay;
use crate::git::repository::Repository;
use crate::git::state::GitState;
use crate::model::backlog::{Backlog, Task};
use crate::model::text::{first_chars, some_of};
use crate::model::{Error, ErrorKind, Level, Result};
use crate::proof::merged;
use crate::rules::backlog::{Overview, edits};
use crate::store::ProjectStore;
use crate::{config, foreground};

#[derive(Debug, Default, Deserialize, TS)]
#[serde(default)]
pub struct UndoTask {
    pub id: String,
    /// The user has heard of the landed tasks that came after it, which stay.
    #[ts(as = "Option<bool>", optional)]
    pub confirm: bool,
    /// Do not run the checks.
    #[ts(as = "Option<bool>", optional)]
    pub anyway: bool,
}

#[derive(Debug, Serialize, TS)]
pub struct UndoneTask {
    pub id: String,
    pub title: String,
    pub base: String,
    /// The new commit, at which `base` now ends.
    pub commit: String,
    pub warnings: Vec<String>,
}

/// Landed tasks that came after it make an error of the kind `needs_confirmation`. `show` hears
/// what is being done while the checks run.
pub fn undo(project: &ProjectStore, request: &UndoTask, show: &dyn Fn(&str)) -> Result<UndoneTask> {
    let _lock = progress::lock(project)?;
    let (backlog, id) = (appraisal::current(project)?, &request.id);
    let task = backlog.task(id).ok_or_else(|| edits::unknown(id))?;
    let (name, repository) = (task.name(), Repository::open(project)?);
    let (Some(seen), true) = (&task.run, task.is_landed()) else {
        let hint = format!("To end a task that has not, run `autodev task drop {id}`.");
        return Err(Error::refused(format!("{name} has not landed."), hint));
    };
    let base = &seen.start.base;
    let base_tip = &repository.tip(base)?.ok_or_else(|| {
        Error::not_found(
            format!("The branch that it landed in, {base}, is gone."),
            "Make it again.",
        )
    })?;
    let change = landed_change(project, &repository, task, [base, base_tip])?;
    let mut warnings = Vec::from_iter(name_later_tasks(&backlog, task, request.confirm)?);

    let from = change.from.clone().map_or_else(|| repository.empty_tree(), Ok)?;
    let undone = repository.carry_over(Some(&change.to), &from, base_tip)?;
    if !undone.conflicts.is_empty() {
        let files = some_of(&undone.conflicts);
        return Err(Error::new(
            ErrorKind::Conflict,
            format!("Later commits have changed its lines in {files}. Nothing was changed."),
            "Undo those first, or add a task that takes the work out.",
        ));
    }
    if undone.tree == repository.tree_of(base_tip)? {
        let message = format!("Later commits have taken all of {name} out of {base} already.");
        return Err(Error::refused(message, "There is nothing to undo."));
    }
    let forward = || FastForward::prepare(project, &repository, [base, base_tip], &undone.tree);
    drop(forward()?);
    let message = format!(
        "Revert \"{}\"\n\nThis takes back the changes from {} to {}.\n",
        task.title(),
        first_chars(&from, 12),
        first_chars(&change.to, 12)
    );
    let signs = repository.signs()?;
    let commit = replay::write(&repository, &undone.tree, &[base_tip], &message, None, signs)?;
    if !request.anyway {
        warnings.extend(check(project, &repository, &commit, id, show)?);
    }
    // First, since only this tells later that the base once had the work, however it got there.
    let note = format!("It is being taken out of {base} again.");
    note_landing(&project.task(id), Some(change.to), base_tip, change.from, note)?;
    forward()?.to(&commit, &undone.tree, &format!("undo {id}"))?;
    project.note(Level::Info, "task.undone", format!("You took {name} out of {base}."));
    // The next look at the backlog finds the same.
    let _ = appraisal::current(project);
    Ok(UndoneTask { id: id.clone(), title: task.title(), base: base.clone(), commit, warnings })
}

fn landed_change(
    project: &ProjectStore,
    repository: &Repository,
    task: &Task,
    [base, base_tip]: [&str; 2],
) -> Result<Change> {
    let (state, name) = (project.task(&task.id).try_read::<GitState>()?, task.name());
    let branch = state.branch.clone().unwrap_or_default();
    let tip = task.work().map(|work| work.tip.clone()).filter(|tip| !tip.is_empty());
    let tip = tip.or(branch.landed).unwrap_or_default();
    if tip.is_empty() || !repository.has(&tip)? {
        let message = format!("The commits of {name} are gone, so its change is not known.");
        return Err(Error::not_found(message, "Take it out with `git revert`."));
    }
    let change = state.change(repository, &tip)?;
    if change.paths(repository)?.is_empty() {
        return Err(Error::refused(
            format!("{name} changed nothing."),
            "There is nothing to undo.",
        ));
    }
    if change.presence(repository, base_tip, branch.landed_as.as_deref())? == Presence::Absent {
        let message = format!("{name} was merged on the forge, and your {base} does not have it.");
        return Err(Error::refused(message, format!("Pull {base}, then try again.")));
    }
    Ok(change)
}

/// Refuses for those that have landed, until the user agrees. Gives a warning for the others.
fn name_later_tasks(backlog: &Backlog, task: &Task, confirmed: bool) -> Result<Option<String>> {
    let overview = Overview::of(backlog);
    let builds_on_it = |later: &&Task| {
        !later.is_dropped()
            && !later.after.is_empty()
            && overview.all_before(later).iter().any(|(earlier, _)| earlier.id == task.id)
    };
    let later = backlog.tasks.iter().filter(builds_on_it);
    let (landed, open): (Vec<&Task>, Vec<&Task>) = later.partition(|later| later.is_landed());
    let names = |tasks: &[&Task]| some_of(tasks.iter().map(|task| task.name()));
    if let (Some(last), false) = (landed.last(), confirmed) {
        return Err(Error::new(
            ErrorKind::NeedsConfirmation,
            format!("{} came after {}, and would stay without it.", names(&landed), task.name()),
            format!("Begin with `autodev task undo {}`, or add `--yes` to go on.", last.id),
        ));
    }
    Ok((!open.is_empty()).then(|| format!("{} cannot land without it.", names(&open))))
}

/// Only the project's checks run, since the task's own ask for its work.
fn check(
    project: &ProjectStore,
    repository: &Repository,
    commit: &str,
    id: &str,
    show: &dyn Fn(&str),
) -> Result<Option<String>> {
    if config::setup(project).settings.checks.is_empty() {
        return Ok(None);
    }
    let lock = project.lock_trusted_tree()?;
    let outcome = foreground::as_job(project, &lock, show, |runner| {
        merged::check(repository, commit, None, runner)
    })?;
    run::warning_of(outcome).map_err(|failed| {
        Error::refused(
            format!("The checks fail without it. Nothing was changed. {}", failed.report()),
            format!("Undo what needs it first, or run `autodev task undo {id} --anyway`."),
        )
    })
}
