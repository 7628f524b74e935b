//! Reading and changing `backlog.json`, which is the backlog's one commit point.

use serde::{Deserialize, Serialize};

use super::{archive, attempt, seen, sweep};
use crate::model::backlog::{Backlog, Surroundings};
use crate::model::{Level, Result};
use crate::rules::backlog::{follow_run, ids};
use crate::store::io::document::Document;
use crate::store::{ProjectStore, Store, TaskStore};

/// The same again. Without it, damage would lose every task and lift the ceiling.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Spare(Backlog);

impl Document for Spare {
    const NAME: &str = "backlog.spare.json";
}

/// The backlog as it was stored, and whether its own file held it.
fn load(home: &Store) -> Result<(Backlog, bool)> {
    let mut backlog: Backlog = home.try_read()?;
    // The latest tasks always stay, so a list with none is a file that was lost.
    let intact = !backlog.tasks.is_empty();
    if !intact {
        backlog = home.try_read::<Spare>()?.0;
    }
    // An id becomes a part of paths.
    backlog.tasks.retain(|task| ids::is_id(&task.id));
    backlog.tasks.iter_mut().for_each(follow_run);
    Ok((backlog, intact))
}

/// The backlog, with each task's run as it was last looked at.
pub(super) fn stored(project: &ProjectStore) -> Result<Backlog> {
    Ok(load(project.backlog())?.0)
}

/// The backlog, with each task's run as it is now. It runs no program and writes nothing.
pub fn read(project: &ProjectStore) -> Result<Backlog> {
    let home = project.backlog();
    let (mut backlog, _) = load(home)?;
    seen::refresh(project, &mut backlog)?;
    Ok(backlog)
}

/// What stood around the task whose run is `store`. Any other run has nothing around it.
pub fn surroundings(store: &Store) -> Result<Surroundings> {
    let Some(task) = TaskStore::of(store) else { return Ok(Surroundings::default()) };
    let backlog = stored(&task.project())?;
    Ok(backlog.task(&task.id).map(|task| backlog.surroundings(task)).unwrap_or_default())
}

/// Stores what `change` makes of the backlog, unless it fails.
pub fn edit<R>(
    project: &ProjectStore,
    change: impl FnOnce(&mut Backlog) -> Result<R>,
) -> Result<R> {
    let home = project.backlog();
    let locked = home.lock()?;
    let (stored, intact) = load(home)?;
    let mut backlog = stored.clone();
    attempt::put_away(project, &mut backlog)?;
    seen::refresh(project, &mut backlog)?;
    let answer = change(&mut backlog)?;
    let trimmed = archive::trim(project, &mut backlog, &stored);
    if backlog.tasks.is_empty() || intact && backlog == stored {
        return Ok(answer);
    }
    backlog.folder_made_at = crate::sys::files::made_at(home.root()).or(backlog.folder_made_at);
    if !intact && !stored.tasks.is_empty() {
        let message = "backlog.json was damaged or missing, and is made again from its spare.";
        project.note(Level::Warn, "store.damaged", message);
    }
    locked.write(&backlog)?;
    // The change is stored, so it must not look as if it had failed. The next one makes this up.
    if let Err(error) = locked.write(&Spare(backlog)) {
        tracing::warn!("{error}");
    }
    if trimmed {
        sweep::launch(project);
    }
    Ok(answer)
}
