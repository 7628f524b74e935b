//! Deciding on the edits of config, team and goal that were held back from the run.

use serde::Deserialize;
use ts_rs::TS;

use crate::api::Project;
pub use crate::config::HeldEdit;
use crate::config::{self, pin};
use crate::model::{AUTODEV, Level, Notice, NoticeStatus, Result};
use crate::store::LockedStore;
use crate::store::project::files::Notices;

#[derive(Debug, Deserialize, TS)]
pub struct ShownEdits {
    /// Some or all of `heldEdits`, exactly as they were shown. If a file has changed since, nothing
    /// is done and the call fails with `conflict`.
    pub edits: Vec<HeldEdit>,
}

pub fn list(project: &Project, (): ()) -> Result<Vec<HeldEdit>> {
    let _still = project.store.hold_still();
    Ok(config::setup(&project.store).held)
}

/// Puts the edits in force from the next turn on, and gives those that are still held.
pub fn accept(project: &Project, shown: ShownEdits) -> Result<Vec<HeldEdit>> {
    decide(project, &shown.edits, pin::accept, "accepted")
}

/// Rewrites each file as it is in force, and gives the edits that are still held.
pub fn discard(project: &Project, shown: ShownEdits) -> Result<Vec<HeldEdit>> {
    decide(project, &shown.edits, pin::discard, "discarded")
}

fn decide(
    project: &Project,
    edits: &[HeldEdit],
    decision: fn(&LockedStore, &[HeldEdit]) -> Result<()>,
    verb: &str,
) -> Result<Vec<HeldEdit>> {
    let locked = project.store.lock()?;
    decision(&locked, edits)?;
    for HeldEdit { file, .. } in edits {
        let message = format!("You {verb} the held edit of {file}.");
        locked.log(Level::Info, &format!("config.{verb}"), message)?;
        locked.update(|Notices { notices }| {
            let announces = |notice: &&mut Notice| {
                let first_line = notice.text.lines().next().unwrap_or_default();
                (notice.from.as_str(), notice.status) == (AUTODEV, NoticeStatus::Open)
                    && first_line.contains(file)
                    && first_line.contains("the run keeps the earlier version")
            };
            notices.iter_mut().filter(announces).for_each(|it| it.status = NoticeStatus::Dismissed);
        })?;
    }
    Ok(config::setup(&locked).held)
}
