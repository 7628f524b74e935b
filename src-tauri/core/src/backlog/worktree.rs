//! Making and removing a task's worktree. Every step can be repeated after a crash.

use std::path::Path;
use std::time::Duration;

use super::foundation::{self, Stack};
use super::{appraisal, attempt, file, sweep};
use crate::checkpoint::Recorder;
use crate::config::{self, sources};
use crate::git::repository::Repository;
use crate::git::state::GitState;
use crate::git::{self, branch};
use crate::model::assignment::Assignment;
use crate::model::backlog::{Backlog, Start, Task};
use crate::model::{Error, Level, Message, Request, Result, text};
use crate::rules::backlog::edits;
use crate::store::{ProjectStore, Store, TaskStore};
use crate::sys::lock::Lock;
use crate::sys::{copy, disk};

/// Long enough for the keeper of a dead daemon to end what it kept.
const TREE_WITHIN: Duration = Duration::from_secs(30);

/// Held while a worktree is made or removed. Git does not guard one against the other.
fn one_at_a_time(project: &ProjectStore) -> Result<Lock> {
    Ok(Lock::wait(&project.backlog().lock_file("worktrees")?)?)
}

fn note(store: &Store, change: impl FnOnce(&mut Assignment)) -> Result<()> {
    store.lock()?.update(change)
}

/// Gives a task its worktree and its goal, unless it has them.
pub fn make(store: &TaskStore) -> Result<()> {
    let (project, id) = (&store.project(), &store.id);
    let one = one_at_a_time(project)?;
    let assignment: Assignment = store.try_read()?;
    if assignment.begun && assignment.whole && !store.lacks_worktree() {
        return Ok(());
    }
    let repository = Repository::open(project)?;
    let top = project.worktree_of(id);
    note(store, |it| (it.whole, it.prepared) = (false, false))?;
    git::worktree::remove(&repository, &top)?;
    if let (true, Some(start)) = (assignment.begun, &assignment.start) {
        git::worktree::check_out(&repository, &top, &start.branch, None, &start.base)?;
        let goal = config::pin::pinned(store).goal;
        prepare_checkout(store, &goal)?;
        return note(store, |it| it.whole = true);
    }

    let backlog = appraisal::current(project)?;
    let task = backlog.task(id).ok_or_else(|| edits::unknown(id))?;
    let base = backlog.base.clone().unwrap_or_default();
    let Stack { foundation, built_on } = foundation::of(project, &backlog, task, &base)?;
    let (commit, foundations) = (foundation.commit, foundation.parts);
    let mut start = Start { base, commit, built_on, foundations, branch: String::new() };
    let naming = branch::lock_names(store, &repository)?;
    start.branch = match assignment.start {
        Some(half_made) => half_made.branch,
        None => branch::free_name(&repository, id)?,
    };
    note(store, |it| it.start = Some(start.clone()))?;
    let commit = Some(&*start.commit);
    git::worktree::check_out(&repository, &top, &start.branch, commit, &start.base)?;
    drop(naming);
    let tree = store.lock_tree(TREE_WITHIN)?;
    let conflicts: Vec<String> = foundation.conflicts.iter().map(ToString::to_string).collect();
    store.lock()?.write(&GitState { conflicts: foundation.conflicts, ..GitState::default() })?;
    prepare_checkout(store, "")?;
    Recorder::open(store, &tree)?.share_bytes(&tree, &project.backlog().file("objects"))?;
    drop((tree, one));
    begin(store, start, &conflicts)
}

/// Makes the worktree again for a task that had landed or been dropped, and is open once more.
pub fn bring_back(store: &TaskStore, task: &Task) -> Result<()> {
    let (Some(run), true) = (&task.run, task.is_open() && store.lacks_worktree()) else {
        return Ok(());
    };
    // The user may have deleted its branch, once that had landed.
    let (repository, branch) = (Repository::open(store)?, &run.start.branch);
    if let Some(work) = &run.work
        && repository.tip(branch)?.is_none()
        && repository.has(work.commit())?
    {
        repository.move_branch(branch, "", work.commit(), "the task's branch")?;
    }
    make(store)
}

/// Fills the worktree's `.autodev/`. Scripts that the config names may lie there, untracked.
fn prepare_checkout(store: &Store, goal: &str) -> Result<()> {
    let locked = store.lock()?;
    disk::write(&locked.repo_file(sources::GOAL)?, goal.as_bytes())?;
    let ignore = locked.repo_file(".gitignore")?;
    if !ignore.exists() {
        disk::write(&ignore, b"*\n")?;
    }
    let project = store.project();
    for name in project.peoples_files() {
        copy::missing(&project.repo_dir().join(&name), &store.repo_dir().join(name))?;
    }
    Ok(())
}

/// Hands the run its goal. That shares the backlog's lock with every edit of the task's text.
fn begin(store: &TaskStore, start: Start, conflicts: &[String]) -> Result<()> {
    file::edit(&store.project(), |backlog| {
        let task = backlog.task(&store.id).ok_or_else(|| edits::unknown(&store.id))?;
        let locked = store.lock()?;
        disk::remove_file(&locked.file("inbox.json"))?;
        locked.update(|git: &mut GitState| git.begin_task(&start))?;
        config::goal::send(&locked, Message { text: task.text.clone(), ..Message::default() })?;
        let earlier = task.after.iter().filter_map(|id| backlog.task(id));
        let earlier: String = earlier.map(|task| format!("\n- {}", task.title())).collect();
        if !earlier.is_empty() {
            let text = format!("The work of these earlier tasks is already here:\n{earlier}");
            locked.enqueue(Request::Tell { text })?;
        }
        if !conflicts.is_empty() {
            let files = text::some_of(conflicts.iter().map(|file| text::code(file)));
            let text = format!(
                "Those tasks conflict in {files}, which were committed with conflict markers. \
                 Your first job is to resolve them, keeping what each task meant to do."
            );
            locked.enqueue(Request::Tell { text })?;
        }
        let message = format!("The task works on the branch {}.", start.branch);
        locked.log(Level::Info, "git.branch", message)?;
        locked.update(|it: &mut Assignment| {
            (it.start, it.begun, it.whole) = (Some(start), true, true)
        })
    })
}

/// Removes the worktree of a task that has landed or was dropped. Says why not, if it stays.
pub fn tidy(project: &ProjectStore, id: &str) -> Result<Option<String>> {
    let _one = one_at_a_time(project)?;
    let backlog = file::read(project)?;
    match backlog.task(id).filter(|task| !task.is_open() && task.lane().is_none()) {
        Some(task) => remove(&project.task(id), task, &|_| Ok(())),
        None => Ok(None),
    }
}

/// The same for many, whose files are deleted in the background. Gives each id with its warning.
pub fn tidy_all(project: &ProjectStore, ids: &[&str]) -> Vec<(String, String)> {
    let ready = one_at_a_time(project).and_then(|one| Ok((one, file::read(project)?)));
    let mut warnings = Vec::new();
    for id in ids {
        let removed = ready.as_ref().map_err(Error::clone).and_then(|(_, backlog)| {
            match backlog.task(id).filter(|task| !task.is_open() && task.lane().is_none()) {
                Some(task) => remove(&project.task(id), task, &|top| sweep::discard(project, top)),
                None => Ok(None),
            }
        });
        let warning = removed.unwrap_or_else(|error| Some(not_removed(&error)));
        warnings.extend(warning.map(|warning| (id.to_string(), warning)));
    }
    sweep::launch(project);
    warnings
}

pub fn not_removed(error: &Error) -> String {
    format!("Its worktree was not removed. {error}")
}

/// Puts a task's run away, so that its next one begins afresh. Its branch stays.
pub fn start_over(project: &ProjectStore, id: &str) -> Result<()> {
    let _one = one_at_a_time(project)?;
    let run = project.task(id);
    let remove_worktree = |backlog: &Backlog| {
        edits::start_over(&mut backlog.clone(), id, 0)?;
        match remove(&run, backlog.task(id).ok_or_else(|| edits::unknown(id))?, &|_| Ok(()))? {
            Some(why) => Err(Error::refused(why, "Commit that or take it away, then try again.")),
            None => Ok(()),
        }
    };
    file::edit(project, |backlog| {
        remove_worktree(backlog)?;
        edits::start_over(backlog, id, attempt::next_number(&run))
    })?;
    // This puts the folder away.
    file::edit(project, |_| Ok(()))
}

/// `take_away` may move the folder, which spares the wait for its files to be deleted.
fn remove(
    store: &TaskStore,
    task: &Task,
    take_away: &dyn Fn(&Path) -> Result<()>,
) -> Result<Option<String>> {
    let top = store.project().worktree_of(&task.id);
    if !top.exists() {
        return Ok(None);
    }
    let Assignment { begun, whole, start, .. } = store.try_read()?;
    let holds_work = begun && whole && !task.planner && !store.lacks_worktree();
    let _tree = holds_work.then(|| store.lock_tree(Duration::from_secs(2))).transpose()?;
    if holds_work
        && let Some(start) = &start
        && let Some(what) = unsaved(store, start)?
    {
        return Ok(Some(format!(
            "The worktree of {} stays, since {what}: {}",
            task.name(),
            top.display()
        )));
    }
    note(store, |it| it.whole = false)?;
    let repository = Repository::open(&store.project())?;
    take_away(&top)?;
    git::worktree::remove(&repository, &top)?;
    if let Some(start) = start
        && task.planner
    {
        repository.git("branch").args(["-q", "-D", &start.branch]).succeeds()?;
    }
    Ok(None)
}

/// What the worktree holds and the task's branch does not.
fn unsaved(store: &Store, start: &Start) -> Result<Option<String>> {
    let repository = Repository::open(store)?;
    let head = repository.head()?;
    if head.branch.as_ref() == Some(&start.base) {
        // Landing left it there, where it would keep the user from switching to the base.
        repository.git("switch").args(["-q", "--detach"]).run()?;
    } else if head.branch.is_none() {
        let holders = repository.git("for-each-ref").args(["--contains=HEAD", "refs/heads"]);
        if holders.text()?.is_empty() {
            return Ok(Some("it has commits that are on no branch".to_owned()));
        }
    }
    let files = git::worktree::unsaved(&repository)?;
    Ok((!files.is_empty()).then(|| format!("no commit holds {}", text::some_of(&files))))
}
