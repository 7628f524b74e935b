//! What git and a task's report say of its branch. That takes processes, so the answer is stored
//! and is worked out again only when the branch or the run has changed.

use std::collections::{HashMap, HashSet};

use super::file;
use crate::git::repository::Repository;
use crate::git::state::GitState;
use crate::model::backlog::{Appraisal, Backlog, Closed, Phase, Seen, Task, TaskStatus};
use crate::model::{DiffStat, Result};
use crate::rules::backlog::Overview;
use crate::store::Store;

/// The backlog, with what each task's branch holds now. A task whose work the base has is landed,
/// however it got there.
pub fn current(store: &Store) -> Result<Backlog> {
    let backlog = file::read(store)?;
    let open = || backlog.tasks.iter().filter(|task| task.closed.is_none() && !task.planner);
    let runs = || open().filter_map(|task| Some((task, task.run.as_deref()?)));
    if runs().next().is_none() || !store.is_trusted() {
        return Ok(backlog);
    }
    let (repository, places) = (Repository::open(&store.project())?, store.task_places());
    let tips = tips(&repository, runs().flat_map(|(_, run)| [&run.start.branch, &run.start.base]))?;
    let completed = runs().filter(|(_, run)| run.phase == Phase::Completed);
    let bases: HashSet<&str> = completed.map(|(_, run)| &*run.start.base).collect();
    let mut merged = HashSet::new();
    for (base, tip) in bases.into_iter().filter_map(|base| Some((base, tips.get(base)?))) {
        merged.extend(branches(&repository, Some(tip))?.into_values().map(|tip| (base, tip)));
    }
    let mut news = Vec::new();
    for (task, run) in runs() {
        let tip = tips.get(&run.start.branch).map_or("", String::as_str);
        let fresh = run.work.as_ref().filter(|work| {
            work.tip == tip && (task.lane.is_some() || work.changed_at == run.changed_at)
        });
        let work = match fresh {
            Some(work) => work.clone(),
            None => appraise(&places.store(&task.id), run)?,
        };
        let in_base = match tip {
            // The user merged the branch by hand, and then deleted it.
            "" => is_in_base(&repository, &work, run),
            _ => merged.contains(&(&*run.start.base, tip.to_owned())),
        };
        let by_hand = in_base && run.phase == Phase::Completed && tip != run.start.commit;
        if fresh.is_none() || by_hand || work.landed {
            news.push((task.id.clone(), by_hand || work.landed, work));
        }
    }
    if news.is_empty() {
        return Ok(backlog);
    }
    let note_all = |backlog: &mut Backlog| {
        news.iter().for_each(|(id, landed, work)| note(backlog, id, work.clone(), *landed));
        backlog.clone()
    };
    // A list must still be shown on a full disk.
    Ok(file::edit(store, |stored| Ok(note_all(stored)))
        .unwrap_or_else(|_| note_all(&mut backlog.clone())))
}

pub fn note(backlog: &mut Backlog, id: &str, work: Appraisal, landed: bool) {
    let at_rest = |status| matches!(status, TaskStatus::Completed | TaskStatus::NeedsYou);
    let landed = landed && Overview::of(backlog).status(id).is_some_and(at_rest);
    let Some(Task { run: Some(run), closed, left, .. }) = backlog.task_mut(id) else { return };
    run.work = Some(work);
    if landed {
        (*closed, *left) = (Some(Closed::Landed), None);
    }
}

fn is_in_base(repository: &Repository, work: &Appraisal, run: &Seen) -> bool {
    let proved = work.proved_commit.as_ref().filter(|proved| **proved != run.start.commit);
    let base = format!("refs/heads/{}", run.start.base);
    proved.is_some_and(|proved| repository.is_ancestor(proved, &base).unwrap_or(false))
}

/// The last commits of at least the branches `names`. A live view asks many times a second, so
/// the usual case of each in a file of its own starts no process.
fn tips<'a>(
    repository: &Repository,
    names: impl Iterator<Item = &'a String>,
) -> Result<HashMap<String, String>> {
    let plain = names.map(|name| Some((name.clone(), repository.tip_in_its_file(name)?)));
    plain.collect::<Option<_>>().map_or_else(|| branches(repository, None), Ok)
}

/// Each branch with its last commit; with `within`, only those whose commits that commit has.
fn branches(repository: &Repository, within: Option<&str>) -> Result<HashMap<String, String>> {
    let listing = repository.git("for-each-ref").arg("--format=%(objectname) %(refname:lstrip=2)");
    let merged = within.map(|base| format!("--merged={base}"));
    let lines = listing.args(merged).arg("refs/heads").lasting(within.is_some()).text()?;
    let pairs = lines.lines().filter_map(|line| line.split_once(' '));
    Ok(pairs.map(|(tip, name)| (name.to_owned(), tip.to_owned())).collect())
}

/// `store` is the task's, and `run` a look at it.
pub fn appraise(store: &Store, run: &Seen) -> Result<Appraisal> {
    let repository = Repository::open(&store.project())?;
    let tip = repository.tip(&run.start.branch)?;
    let landed = store.read::<GitState>().branch.and_then(|branch| branch.landed);
    let mut work = Appraisal {
        landed: landed.is_some() && (landed == tip || tip.is_none()),
        size: tip.as_ref().and_then(|tip| size(&repository, run, tip).ok()).unwrap_or_default(),
        tip: tip.unwrap_or_default(),
        changed_at: run.changed_at,
        ..Appraisal::default()
    };
    if run.phase == Phase::Completed {
        let report = crate::report::without_changes(store);
        (work.verified, work.doubts) = (report.verified, report.doubts);
        (work.proof, work.proved_commit) = (Some(report.badge.label), report.proved_commit);
    }
    Ok(work)
}

/// The task's own changes: neither those that it was built on, nor those merged in from the base.
fn size(repository: &Repository, run: &Seen, tip: &str) -> Result<DiffStat> {
    let (start, base) = (&run.start.commit, repository.tip(&run.start.base)?);
    if tip == start {
        return Ok(DiffStat::default());
    }
    let moved = base.filter(|base| base != start);
    let shared = moved.map(|base| repository.merge_base(&base, tip)).transpose()?.flatten();
    let from = match &shared {
        Some(shared) if shared != tip && repository.is_ancestor(start, shared)? => shared,
        _ => start,
    };
    let diff = repository.git("diff-tree").args(["-r", "--numstat", "-M", from, tip]);
    let lines = diff.lasting(true).text()?;
    let mut size = DiffStat::default();
    for line in lines.lines() {
        let mut counts = line.split('\t').map(|count| count.parse::<u64>().unwrap_or(0));
        size.files += 1;
        size.insertions += counts.next().unwrap_or(0);
        size.deletions += counts.next().unwrap_or(0);
    }
    Ok(size)
}
