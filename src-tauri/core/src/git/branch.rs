//! Putting a run on its branch. The index and the files stay as they are.

use super::repository::{Head, Repository};
use super::state::{GitState, RunBranch};
use crate::model::{BranchMode, Level, Result};
use crate::store::{Store, fingerprint};
use crate::sys::lock::Lock;
use crate::sys::{clock, disk};

/// In the git folder of a worktree that AutoDev made: the branch that its runs land in.
pub const BASE_FILE: &str = "autodev-base";

/// Gives the run a branch unless it has one that still serves.
pub fn settle(store: &Store, repository: &Repository, mode: BranchMode) -> Result<()> {
    if repository.unfinished().is_some() {
        return Ok(());
    }
    // The backlog lands the task's own branch, so a lost `git.json` must not lead to another.
    if let Some(start) = store.assignment()?.start
        && store.try_read::<GitState>()?.branch.is_none()
    {
        store.lock()?.update(|run: &mut GitState| run.begin_task(&start))?;
    }
    leave_squashed(store, repository, repository.head()?.branch.as_deref())?;
    let head = repository.head()?;
    let save = |branch: &RunBranch| {
        store.lock()?.update(|run: &mut GitState| run.branch = Some(branch.clone()))
    };
    if let Some(branch) = kept(repository, &store.try_read()?, &head, mode)? {
        return save(&RunBranch { entered: true, ..branch });
    }
    let start = head.commit.clone();
    if mode == BranchMode::Current {
        return save(&RunBranch { name: head.branch, entered: true, start, ..Default::default() });
    }
    let _naming = lock_names(store, repository)?;
    let name = match store.try_read::<GitState>()?.branch.filter(|begun| !begun.entered) {
        Some(RunBranch { name: Some(name), .. }) if repository.tip(&name)? == start => name,
        _ => free_name(
            repository,
            &clock::now().with_timezone(&chrono::Local).format("%F").to_string(),
        )?,
    };
    let base = base_for(store, repository, &head)?;
    // Work that goes on from an earlier run's branch lands together with that run's.
    let foundations = match head.branch.as_deref().and_then(|name| made_as(store, name)) {
        Some(earlier) => earlier.foundations,
        None if head.branch == base => Vec::from_iter(start.clone()),
        None => Vec::new(),
    };
    let branch = RunBranch {
        name: Some(name.clone()),
        made: true,
        base,
        start,
        foundations,
        ..Default::default()
    };
    save(&branch)?;
    enter(repository, &name, &head)?;
    save(&RunBranch { entered: true, ..branch })?;
    store.lock()?.log(Level::Info, "git.branch", format!("The run works on the branch {name}."))
}

/// The branch that the run has, if it goes on with that one.
pub fn kept(
    repository: &Repository,
    run: &GitState,
    head: &Head,
    mode: BranchMode,
) -> Result<Option<RunBranch>> {
    match &run.branch {
        Some(branch) if branch.made == (mode == BranchMode::New) => {
            Ok(serves(repository, run, branch, head)?.then(|| branch.clone()))
        }
        _ => Ok(None),
    }
}

/// Whether the run goes on with `branch`, which it does not once that is landed or deleted.
fn serves(
    repository: &Repository,
    run: &GitState,
    branch: &RunBranch,
    head: &Head,
) -> Result<bool> {
    let (Some(name), true) = (&branch.name, head.branch != branch.name) else {
        return Ok(true);
    };
    let (Some(tip), true) = (repository.tip(name)?, branch.entered) else { return Ok(false) };
    let back_on_base = head.branch == branch.base && branch.start.as_ref() != Some(&tip);
    let base_tip =
        if branch.base.is_some() && back_on_base { head.commit.as_deref() } else { None };
    Ok(!run.is_landed(repository, &tip, base_tip)?)
}

/// The branch that work begun at `head` lands in. Work that builds on a branch of AutoDev's
/// lands where that one does.
pub fn base_for(store: &Store, repository: &Repository, head: &Head) -> Result<Option<String>> {
    if !head.branch.as_ref().is_some_and(|name| name.starts_with("autodev")) {
        return Ok(head.branch.clone());
    }
    let noted = disk::read_text(&repository.git_dir.join(BASE_FILE))?;
    let inherited = || made_as(store, head.branch.as_deref()?)?.base;
    let noted = noted.map(|name| name.trim_end().to_owned());
    Ok(noted.or_else(inherited).or_else(|| head.branch.clone()))
}

/// What the latest run that worked on the branch `name` knows of it.
fn made_as(store: &Store, name: &str) -> Option<RunBranch> {
    let past = store.past_runs().into_iter().rev().filter_map(|id| store.past_run(&id).ok());
    let runs = std::iter::once(store.clone()).chain(past);
    let mut branches = runs.filter_map(|run| run.read::<GitState>().branch);
    branches.find(|branch| branch.made && branch.name.as_deref() == Some(name))
}

/// If the branch `name` was landed as a squash, the run goes on in a new one that starts at the
/// squash, since the old one would conflict with it. Later commits come along as one.
pub fn leave_squashed(store: &Store, repository: &Repository, name: Option<&str>) -> Result<()> {
    let Some((name, old)) =
        name.filter(|it| it.starts_with("autodev")).and_then(|it| Some((it, made_as(store, it)?)))
    else {
        return Ok(());
    };
    let (Some(landed), Some(squash), Some(base), Some(tip)) =
        (&old.landed, &old.landed_as, &old.base, repository.tip(name)?)
    else {
        return Ok(());
    };
    let Some(base_tip) = repository.tip(base)? else { return Ok(()) };
    // A task keeps its branch, which is how the backlog finds its work.
    if store.has_own_worktree()
        || !repository.has(squash)?
        || !repository.is_ancestor(squash, &base_tip)?
        || repository.is_ancestor(landed, squash)?
        || repository.is_ancestor(squash, &tip)?
    {
        return Ok(());
    }
    let mut start = squash.clone();
    if tip != *landed {
        let later = repository.carry_over(Some(landed), &tip, squash)?;
        super::sync::note_conflicts(store, &later.conflicts)?;
        start = repository.commit_tree(
            &later.tree,
            &[squash],
            &format!("Carry over the later work of {name}\n"),
        )?;
    }
    let (head, new) = (
        repository.head()?,
        free_name(repository, name.trim_start_matches("autodev").get(1..).unwrap_or("more"))?,
    );
    if head.branch.as_deref() == Some(name) {
        repository.move_files(&tip, &start)?;
        enter(repository, &new, &Head { commit: Some(start), ..head })?;
    } else {
        repository.move_branch(&new, "", &start, "the run's branch")?;
    }
    let branch = RunBranch {
        name: Some(new.clone()),
        made: true,
        entered: true,
        base: old.base.clone(),
        start: Some(squash.clone()),
        foundations: vec![squash.clone()],
        ..Default::default()
    };
    let locked = store.lock()?;
    locked.update(|run: &mut GitState| run.branch = Some(branch))?;
    locked.log(
        Level::Info,
        "git.branch",
        format!("{name} was squashed, so the run goes on in {new}."),
    )
}

/// Held from choosing a branch's name until it exists, by the runs in all of a repository's worktrees.
pub fn lock_names(store: &Store, repository: &Repository) -> Result<Lock> {
    let mark = fingerprint(repository.common_dir.as_os_str().as_encoded_bytes());
    Ok(Lock::wait(&store.machine().lock_file(&format!("branches-{}", &mark[..8]))?)?)
}

/// `autodev/<stem>`, or the first of `-2`, `-3` and so on that no branch has.
pub fn free_name(repository: &Repository, stem: &str) -> Result<String> {
    let listing =
        repository.git("for-each-ref").args(["--format=%(refname:lstrip=2)", "refs/heads"]);
    let taken = listing.text()?;
    let is_taken = |name: &str| taken.lines().any(|old| old == name);
    // Git cannot have a branch `autodev` beside a branch `autodev/x`.
    let first = format!("autodev{}{stem}", if is_taken("autodev") { '-' } else { '/' });
    let later = (2..).map(|n| format!("{first}-{n}"));
    Ok(std::iter::once(first.clone()).chain(later).find(|name| !is_taken(name)).unwrap_or_default())
}

pub(super) fn enter(repository: &Repository, name: &str, head: &Head) -> Result<()> {
    let reference = format!("refs/heads/{name}");
    if let Some(commit) = &head.commit
        && repository.tip(name)?.is_none()
    {
        repository.move_branch(name, "", commit, "the run's branch")?;
    }
    // Worded as git words it, so that `git switch -` leads back.
    let from = head.branch.as_ref().or(head.commit.as_ref()).map_or("", String::as_str);
    let reason = format!("checkout: moving from {from} to {name}");
    repository.git("symbolic-ref").args(["-m", &reason, "HEAD", &reference]).run().map(drop)
}
