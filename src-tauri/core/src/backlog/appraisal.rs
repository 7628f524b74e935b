//! What git and a task's verdict say of its branch, and whether the base has its change. That takes
//! processes, so the answer is stored with the commits that it is true of.

use std::collections::HashMap;

use super::{file, foundation};
use crate::checkpoint::deferred;
use crate::git::change::{Change, Presence};
use crate::git::path::{Paths, RepoPath};
use crate::git::repository::Repository;
use crate::git::state::{GitState, RunBranch};
use crate::model::backlog::{Appraisal, Backlog, InBase, Phase, RunSnapshot, Task, TaskState};
use crate::model::{DiffStat, Result, Standing, StopKind};
use crate::report::verdict;
use crate::rules::backlog::edits;
use crate::store::{ProjectStore, Store, TaskStore};

/// A larger change is looked for again whenever the base moves.
const NOTED_PATHS: usize = 50;

/// The backlog, with what each task's branch holds now. A task is landed exactly when the base has
/// its change, however that got there.
pub fn current(project: &ProjectStore) -> Result<Backlog> {
    let has_worktree = |task: &Task| task.is_open() && task.run.is_some();
    let backlog = file::read(project)?;
    let ids =
        Vec::from_iter(backlog.tasks.iter().filter(|it| has_worktree(it)).map(|it| it.id.clone()));
    appraise_all(project, backlog).or_else(|error| {
        // Another process may have closed a task meanwhile, and removed the folder that git was in.
        let now = file::read(project)?;
        let are_all_there = ids.iter().all(|id| now.task(id).is_some_and(has_worktree));
        if are_all_there { Err(error) } else { current(project) }
    })
}

fn appraise_all(project: &ProjectStore, mut backlog: Backlog) -> Result<Backlog> {
    let counts = |task: &&Task| !task.is_dropped() && !task.planner;
    if !backlog.tasks.iter().filter(counts).any(|task| task.run.is_some()) || !project.is_trusted()
    {
        return Ok(backlog);
    }
    if commit_what_is_owed(project, &backlog) {
        backlog = file::read(project)?;
    }
    let repository = Repository::open(project)?;
    let runs = backlog.tasks.iter().filter(counts);
    let runs: Vec<_> = runs.filter_map(|task| Some((task, task.run.as_deref()?))).collect();
    let open = runs.iter().filter(|(task, _)| task.is_open());
    let bases = runs.iter().map(|(_, run)| &run.start.base);
    let tips = tips(&repository, open.map(|(_, run)| &run.start.branch).chain(bases))?;
    let mut search =
        Search { project, repository: &repository, backlog: &backlog, touched: [].into() };
    let mut news = Vec::new();
    for (task, run) in runs {
        let tip = tips.get(&run.start.branch).map_or("", String::as_str);
        let stands = |work: &&Appraisal| {
            // Release 353e8c3 did not store the badge.
            let is_whole = work.badge.is_some() == work.proof.is_some();
            !task.is_open()
                || is_whole
                    && work.tip == tip
                    && (task.lane().is_some() || work.changed_at == run.changed_at)
        };
        let mut work = match run.work.as_ref().filter(stands) {
            Some(work) => work.clone(),
            None => appraise(&project.task(&task.id), run)?,
        };
        // A base that was merged and deleted says nothing, and a task at work has no change yet.
        if let (Some(base_tip), None) = (tips.get(&run.start.base), task.lane()) {
            search.update(task, run, &mut work, base_tip)?;
        }
        if edits::is_news(task, &work) {
            news.push((task.id.clone(), work));
        }
    }
    let is_over = |task: &Task| matches!(&task.state, TaskState::Completed { left: Some(left) } if left.by_unfinished);
    let finished = backlog.tasks.iter().any(is_over) && repository.unfinished().is_none();
    if news.is_empty() && !finished {
        return Ok(backlog);
    }
    let note_all = |backlog: &mut Backlog| {
        news.iter().for_each(|(id, work)| edits::appraised(backlog, id, work.clone()));
        for task in backlog.tasks.iter_mut().filter(|task| finished && is_over(task)) {
            task.state = TaskState::Completed { left: None };
        }
        backlog.clone()
    };
    // A list must still be shown on a full disk.
    Ok(file::edit(project, |stored| Ok(note_all(stored)))
        .unwrap_or_else(|_| note_all(&mut backlog)))
}

/// For the tasks that lack nothing but their commit. Says whether there were any.
fn commit_what_is_owed(project: &ProjectStore, backlog: &Backlog) -> bool {
    let owes = |task: &&Task| {
        let Some(run) = task.run.as_ref().filter(|run| run.phase == Phase::NeedsUser) else {
            return false;
        };
        let stop = run.reason.as_ref().and_then(|reason| reason.stop);
        task.is_open() && task.lane().is_none() && stop == Some(StopKind::Completed)
    };
    let owing: Vec<&Task> = backlog.tasks.iter().filter(owes).collect();
    for task in &owing {
        if let Err(error) = deferred::catch_up(&project.task(&task.id), None) {
            tracing::warn!("{}: {error}", task.id);
        }
    }
    !owing.is_empty()
}

struct Search<'a> {
    project: &'a ProjectStore,
    repository: &'a Repository,
    backlog: &'a Backlog,
    /// By an earlier commit of a base and its present one, what was touched in between.
    touched: HashMap<(String, String), Option<Paths>>,
}

impl Search<'_> {
    /// Makes `work` say whether the base at `base_tip` has the task's change.
    fn update(
        &mut self,
        task: &Task,
        run: &RunSnapshot,
        work: &mut Appraisal,
        base_tip: &str,
    ) -> Result<()> {
        if work.base_tip == base_tip {
            return Ok(());
        }
        if self.may_differ(work, base_tip)? {
            work.in_base = self.look(task, run, work, base_tip)?;
        }
        base_tip.clone_into(&mut work.base_tip);
        Ok(())
    }

    fn may_differ(&mut self, work: &Appraisal, base_tip: &str) -> Result<bool> {
        if work.base_tip.is_empty() || work.paths.is_empty() {
            return Ok(true);
        }
        let between = (work.base_tip.clone(), base_tip.to_owned());
        if !self.touched.contains_key(&between) {
            let touched = self.repository.paths_touched_since(&work.base_tip, base_tip)?;
            self.touched.insert(between.clone(), touched);
        }
        let Some(touched) = &self.touched[&between] else { return Ok(true) };
        Ok(work.paths.iter().any(|path| touched.contains(path.as_bytes())))
    }

    fn look(
        &self,
        task: &Task,
        run: &RunSnapshot,
        work: &mut Appraisal,
        base_tip: &str,
    ) -> Result<InBase> {
        let repository = self.repository;
        let state = self.project.task(&task.id).try_read::<GitState>()?;
        let commit = if work.tip.is_empty() { work.commit() } else { &work.tip }.to_owned();
        let Some(branch) = &state.branch else { return Ok(InBase::Unknown) };
        if commit.is_empty() || !repository.has(&commit)? {
            return Ok(InBase::Unknown);
        }
        // Half a task is not the task, whatever the base has of it.
        if run.phase != Phase::Completed && branch.landed.as_ref() != Some(&commit) {
            return Ok(InBase::No);
        }
        let change = state.change(repository, &commit)?;
        let paths = change.paths(repository)?;
        if paths.is_empty() {
            return Ok(InBase::Unknown);
        }
        let texts: Option<Vec<String>> = paths.iter().map(RepoPath::as_text).collect();
        work.paths = texts.filter(|texts| texts.len() <= NOTED_PATHS).unwrap_or_default();
        Ok(match branch.presence(repository, &change, Some(base_tip))? {
            Presence::Absent => InBase::No,
            Presence::Undone if !self.is_superseded(task, branch, &change, &paths)? => {
                InBase::Undone
            }
            _ => InBase::Yes,
        })
    }

    /// Whether it was another task's job to take the change back: one that began with it.
    fn is_superseded(
        &self,
        task: &Task,
        branch: &RunBranch,
        change: &Change,
        paths: &Paths,
    ) -> Result<bool> {
        let (repository, witness) = (self.repository, branch.landed_as.as_deref());
        for other in self.backlog.tasks.iter().filter(|other| other.id != task.id) {
            let (Some(work), false) = (other.work(), other.is_dropped()) else {
                continue;
            };
            let overlaps = work.paths.iter().any(|path| paths.contains(path.as_bytes()));
            if !(overlaps || work.paths.is_empty()) || !repository.has(work.commit())? {
                continue;
            }
            let theirs = foundation::change_of(self.project, repository, other, work.commit())?;
            if let Some(from) = &theirs.from
                && change.is_undone_in(repository, &theirs.to)?
                && change.presence(repository, from, witness)? == Presence::Present
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// The last commits of at least the branches `names`. A live view asks many times a second, so
/// the usual case of each in a file of its own starts no process.
fn tips<'a>(
    repository: &Repository,
    names: impl Iterator<Item = &'a String>,
) -> Result<HashMap<String, String>> {
    let plain = names.map(|name| Some((name.clone(), repository.tip_in_its_file(name)?)));
    if let Some(tips) = plain.collect() {
        return Ok(tips);
    }
    let listing = repository.git("for-each-ref").arg("--format=%(objectname) %(refname:lstrip=2)");
    let lines = listing.arg("refs/heads").text()?;
    let pairs = lines.lines().filter_map(|line| line.split_once(' '));
    Ok(pairs.map(|(tip, name)| (name.to_owned(), tip.to_owned())).collect())
}

/// `run` is a look at the task's run.
pub fn appraise(store: &TaskStore, run: &RunSnapshot) -> Result<Appraisal> {
    let repository = Repository::open(&store.project())?;
    let tip = repository.tip(&run.start.branch)?;
    let mut work = Appraisal {
        size: tip.as_ref().and_then(|tip| size(store, &repository, tip).ok()).unwrap_or_default(),
        tip: tip.unwrap_or_default(),
        changed_at: run.changed_at,
        ..Appraisal::default()
    };
    if run.phase == Phase::Completed {
        let verdict = verdict::of(store)?;
        let inspection = store.run().evidence.and_then(|evidence| evidence.inspection);
        work.proved_commit = inspection.and_then(|inspection| inspection.commit);
        if let Standing::Unproved(why) = verdict.standing {
            work.unproved = Some(why);
        }
        (work.verified, work.badge) = (verdict.is_verified(), Some(verdict.badge.level));
        (work.proof, work.doubts) = (Some(verdict.badge.label), verdict.doubts);
    }
    Ok(work)
}

fn size(store: &Store, repository: &Repository, tip: &str) -> Result<DiffStat> {
    let from = store.try_read::<GitState>()?.review_base(repository, Some(tip))?;
    let Some(from) = from.filter(|from| from != tip) else { return Ok(DiffStat::default()) };
    let lines = repository.git("diff-tree").args(["-r", "--numstat", "-M", &from, tip]).text()?;
    let mut size = DiffStat::default();
    for line in lines.lines() {
        let mut counts = line.split('\t').map(|count| count.parse::<u64>().unwrap_or(0));
        size.files += 1;
        size.insertions += counts.next().unwrap_or(0);
        size.deletions += counts.next().unwrap_or(0);
    }
    Ok(size)
}
