//! Merging the base into the run's branch, and having the result proved again.

use serde::Serialize;
use ts_rs::TS;

use super::checkpoints;
use crate::api::Project;
use crate::api::run::control::{self, StartRequest};
use crate::checkpoint::deferred;
use crate::git;
use crate::model::{ActionKind, Error, Level, Request, Result, text};

#[derive(Debug, Serialize, TS)]
pub struct Synced {
    pub branch: String,
    pub base: String,
    /// The branch lacked commits of the base. If not, nothing was done.
    pub merged: bool,
    /// The files whose conflicts the team now resolves.
    pub conflicts: Vec<String>,
}

impl Synced {
    pub fn describe(&self) -> String {
        let Self { branch, base, conflicts, .. } = self;
        match (self.merged, conflicts.is_empty()) {
            (false, _) => format!("{branch} has all of {base} already."),
            (true, true) => format!("Merged {base} into {branch}. The result is proved again."),
            (true, false) => format!(
                "Merged {base} into {branch}, with conflicts in {}. The team resolves them, and the result is proved again.",
                text::some_of(conflicts)
            ),
        }
    }
}

/// The run goes on in the background.
pub fn sync(project: &Project, (): ()) -> Result<Synced> {
    let (store, request) = (&project.store, StartRequest::default());
    if store.run().status.is_active() {
        let hint = "Run `autodev pause` and let the turn end, then try again.";
        return Err(Error::refused("The run is still going on.", hint).action(ActionKind::Pause));
    }
    // First, so that no conflict is merged in which the team could not be started on.
    control::check_start(project, &request, false)?;
    let lock = checkpoints::lock_tree(project)?;
    deferred::catch_up(store, Some(&lock))?;
    let (branch, base) = git::land::enter_branch(store, &lock)?;
    let merged = git::sync::merge(store, &lock, &format!("refs/heads/{base}"))?;
    let synced =
        Synced { branch, base, merged: merged.is_some(), conflicts: merged.unwrap_or_default() };
    if !synced.merged {
        return Ok(synced);
    }
    let (base, clean) = (&synced.base, synced.conflicts.is_empty());
    let text = match clean {
        true => format!(
            "`{base}` has moved on, and was merged into the run's branch. The work has to pass the checks together with it."
        ),
        false => format!(
            "`{base}` has moved on, and was merged into the run's branch. These files have conflicts: {}. Edit each so that it \
             keeps what both sides meant, and holds no `<<<<<<<` marker. A file without markers was deleted on one side, or is binary. \
             Do not run `git merge`. Then run the checks, and claim again.",
            synced.conflicts.join(", ")
        ),
    };
    let locked = store.lock()?;
    locked.enqueue(Request::Synced { text, clean })?;
    locked.log(Level::Info, "git.synced", synced.describe())?;
    drop((locked, lock));
    control::start(project, request)?;
    Ok(synced)
}
