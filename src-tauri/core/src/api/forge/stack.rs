//! Which task's branch another task's pull request is to be merged into.

use crate::backlog::file;
use crate::forge::record::Record;
use crate::git::repository::Repository;
use crate::model::Result;
use crate::store::Store;

/// A task whose work another's branch holds, and the base does not.
pub(super) struct Below {
    pub id: String,
    pub store: Store,
    /// As the remote has it, or will.
    pub branch: String,
}

/// `None` for a run that is no task, or builds on nothing that has yet to land. Of several it is
/// one that no other builds on, so that the fewest of their commits show in the pull request.
pub(super) fn below(store: &Store, repository: &Repository) -> Result<Option<Below>> {
    let Some(own) = store.task() else { return Ok(None) };
    let backlog = file::read(store)?;
    let (mut seen, mut open) = (vec![&own.id], Vec::new());
    let mut next: Vec<&String> =
        backlog.task(&own.id).into_iter().flat_map(|it| &it.after).collect();
    while let Some(id) = next.pop() {
        let Some(task) = backlog.task(id).filter(|_| !seen.contains(&id)) else { continue };
        seen.push(id);
        let store = store.task_places().store(id);
        let record = store.try_read::<Record>()?;
        match &task.run {
            Some(run) if task.is_open() && !record.is_merged() => {
                let local = run.start.branch.clone();
                let branch = record.pushed.map_or_else(|| local.clone(), |it| it.remote_branch);
                open.extend(
                    repository
                        .tip(&local)?
                        .map(|tip| (tip, Below { id: id.clone(), store, branch })),
                );
            }
            // It may have been merged only into the branch of a task before it.
            _ if !task.is_dropped() => next.extend(&task.after),
            _ => {}
        }
    }
    let mut top: Option<(String, Below)> = None;
    for (tip, below) in open {
        if top.as_ref().map_or(Ok(true), |(old, _)| repository.is_ancestor(old, &tip))? {
            top = Some((tip, below));
        }
    }
    Ok(top.map(|(_, below)| below))
}
