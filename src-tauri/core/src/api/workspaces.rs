//! The projects on this machine.

use std::cmp::Reverse;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::api::Project;
use crate::api::backlog::{self, BacklogSummary};
use crate::api::next_steps;
use crate::config;
use crate::model::{Action, Reason, Result, Spend, Status, Timestamp};
use crate::store::machine::workspaces::Index;
use crate::store::project::files::Notices;
use crate::store::{Machine, Store};

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct WorkspaceSummary {
    /// The project's folder.
    pub path: String,
    pub name: String,
    pub status: Status,
    /// Whose turn is open, or due.
    pub turn: Option<String>,
    /// Why the run is at rest or waiting.
    pub reason: Option<Reason>,
    /// As in the project's status.
    pub cause: Option<String>,
    /// As in the project's status, less landing.
    pub actions: Vec<Action>,
    /// Turns that ended well.
    pub turns: u64,
    pub spend: Spend,
    /// When the run or a task last did something; for a project with neither, when it was listed.
    pub updated_at: Timestamp,
    /// The run cannot go on without the user, or has left them a notice.
    pub needs_user: bool,
    pub open_notices: usize,
    /// The folder is gone.
    pub missing: bool,
    pub trusted: bool,
    /// `None` for a project with no tasks.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub backlog: Option<BacklogSummary>,
}

impl WorkspaceSummary {
    /// Whether its run or its backlog goes on by itself.
    pub fn is_active(&self) -> bool {
        self.status.is_active() || self.backlog.as_ref().is_some_and(|it| it.status.is_active())
    }
}

#[derive(Debug, Deserialize, TS)]
pub struct WorkspacePath {
    pub path: PathBuf,
}

/// Those that need the user come first, then those that are running, then the most recent.
pub fn list((): ()) -> Result<Vec<WorkspaceSummary>> {
    let machine = Machine::locate()?;
    let listed = machine.read::<Index>().workspaces.into_iter();
    let mut workspaces: Vec<_> = listed
        .filter(|listing| listing.path.is_absolute())
        .map(|listing| {
            let store = Store::at(listing.path, machine.clone()).wherever_the_run_is();
            summary(&store, listing.added_at)
        })
        .collect();
    workspaces
        .sort_by_key(|it| (it.missing, !it.needs_user, !it.is_active(), Reverse(it.updated_at)));
    Ok(workspaces)
}

/// Lists the project that a folder belongs to, and runs nothing in it.
pub fn add(WorkspacePath { path }: WorkspacePath) -> Result<WorkspaceSummary> {
    let Project { store, .. } = Project::open(&path)?.home();
    store.register()?;
    Ok(summary(&store, crate::sys::clock::now()))
}

/// Takes a project off the list. Its files and its state stay.
pub fn forget(WorkspacePath { path }: WorkspacePath) -> Result<()> {
    let path = dunce::canonicalize(&path).or_else(|_| std::path::absolute(&path))?;
    Machine::locate()?.update(|index: &mut Index| index.workspaces.retain(|it| it.path != path))
}

/// Makes the list again from the state folders.
pub fn rebuild((): ()) -> Result<Vec<WorkspaceSummary>> {
    Machine::locate()?.rebuild_index()?;
    list(())
}

fn summary(store: &Store, listed_at: Timestamp) -> WorkspaceSummary {
    let state = store.run();
    let status = state.status;
    let open_notices = store.read::<Notices>().open();
    let missing = !store.root().is_dir();
    let held_up = matches!(
        status,
        Status::Paused
            | Status::AwaitingUser
            | Status::Gated
            | Status::Crashed
            | Status::Interrupted
    );
    // An idle daemon's heartbeat goes on, so a run at rest dates from its reason.
    let rested_at = state.reason.as_ref().map(|reason| reason.ts);
    let next =
        next_steps::of(store, &state, &config::setup(store), &store.read(), Default::default());
    let backlog = backlog::summary_of(store);
    let tasks_wait = backlog.as_ref().is_some_and(BacklogSummary::needs_user);
    let tasks_at = match &backlog {
        Some(tasks) if tasks.status == Status::Running => Some(crate::sys::clock::now()),
        Some(_) => store.project().backlog().events().before(None).next().map(|it| it.event.ts),
        None => None,
    };
    WorkspaceSummary {
        cause: next.cause,
        actions: next.actions,
        path: store.root().to_string_lossy().into_owned(),
        name: store.name(),
        status,
        turn: state.turn,
        reason: state.reason,
        turns: state.totals.turns,
        spend: state.totals.spend,
        updated_at: rested_at.or(state.heartbeat).max(tasks_at).unwrap_or(listed_at),
        needs_user: !missing && (held_up || open_notices > 0 || tasks_wait),
        backlog,
        open_notices,
        missing,
        trusted: store.is_trusted(),
    }
}
