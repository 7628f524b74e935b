//! Looking at the files of tasks' runs. One that has not changed costs one `stat`.

use std::path::Path;
use std::time::Duration;

use crate::git::state::GitState;
use crate::model::assignment::Assignment;
use crate::model::backlog::{Backlog, OwnRun, Phase, RunSnapshot};
use crate::model::{AUTODEV, Request, Result, RunState, SpanKind, StopKind, Timestamp};
use crate::rules;
use crate::store::project::files::{Inbox, Notices};
use crate::store::{ProjectStore, Store, TaskStore};
use crate::sys::clock;

/// File times advance in ticks, so a second write within this may leave the time as it was.
const TICK: Duration = Duration::from_millis(50);

pub fn refresh(project: &ProjectStore, backlog: &mut Backlog) -> Result<()> {
    if !backlog.tasks.is_empty() {
        observe_run(project, &mut backlog.own_run);
    }

    let unattended = backlog.in_lanes().next().is_some() && !project.backlog().daemon_lives();
    for task in &mut backlog.tasks {
        let running = task.lane().is_some();
        let Some(old) = task.run.as_ref().map(|run| run.stamp).or(running.then_some(None)) else {
            continue;
        };
        if !task.is_open() && !running {
            continue;
        }
        let store = project.task(&task.id);
        // Files are replaced by rename, which the folder's own time shows.
        let stamp = modified(store.state_dir());
        let stamp = stamp.filter(|at| !running && *at + TICK < clock::now());
        if stamp.is_some() && stamp == old {
            continue;
        }

        // Asked first, so that what is then read is the run's last word.
        let abandoned = running && unattended && !store.daemon_lives();
        if let Some(seen) = read(&store)? {
            rules::backlog::observe(task, RunSnapshot { stamp, ..seen });
        }
        if abandoned {
            rules::backlog::release(task, None);
        }
    }
    Ok(())
}

/// `None` for a task that has not begun.
pub fn read(store: &TaskStore) -> Result<Option<RunSnapshot>> {
    let Assignment { begun: true, start: Some(start), .. } = store.try_read()? else {
        return Ok(None);
    };
    let proof = ["state.json", "checkpoints.json", "git.json"];
    let changed_at = proof.iter().filter_map(|name| modified(&store.file(name))).max();
    let inbox: Inbox = store.try_read()?;
    let mut state = store.try_state()?;
    let answered = inbox.operations.iter().any(|operation| {
        use Request::{Approve, Deny, Message, Start, Synced};
        matches!(
            operation.request,
            Start { .. } | Message(_) | Approve { .. } | Deny { .. } | Synced { .. }
        )
    });
    let notices = store.read::<Notices>();
    let mut phase = phase(store, &state);
    if let (Phase::Completed, Some(reason)) = (phase, &mut state.reason) {
        let git: GitState = store.try_read()?;
        if !git.deferred.is_empty() {
            phase = Phase::NeedsUser;
            reason.cause =
                format!("Its work is not committed. {}", git.blocker.unwrap_or_default());
        }
    }
    Ok(Some(RunSnapshot {
        phase,
        answered,
        spend: state.running_totals().spend,
        open_notices: notices.open(),
        has_question: notices.notices.iter().any(|it| it.is_pending() && it.from != AUTODEV),
        reason: state.reason,
        start,
        changed_at,
        ..RunSnapshot::default()
    }))
}

fn phase(store: &Store, state: &RunState) -> Phase {
    use StopKind::*;
    let Some(stop) = state.reason.as_ref().and_then(|reason| reason.stop) else {
        return Phase::Unfinished;
    };
    let waited_for_provider =
        || store.spans_newest_first().next().is_some_and(|span| span.kind == SpanKind::Limited);
    match stop {
        Completed => Phase::Completed,
        ShareSpent | StopTime | Interrupted => Phase::Unfinished,
        Paused | Stopped => Phase::Halted,
        NoTeam | NoWorker | NoCli | ProviderUnusable | DiskFull | Untrusted | NoSandbox => {
            Phase::Obstructed
        }
        WaitExpired if waited_for_provider() => Phase::Obstructed,
        _ => Phase::NeedsUser,
    }
}

fn modified(path: &Path) -> Option<Timestamp> {
    Some(path.metadata().ok()?.modified().ok()?.into())
}

/// Takes a new look at the project's own run. One that cannot be read stays as it was.
fn observe_run(project: &ProjectStore, seen: &mut OwnRun) {
    let run = Store::at(project.root().to_owned(), project.machine().clone());
    let Ok(state) = run.wherever_the_run_is().try_state() else { return };
    if state.started_at != seen.started_at {
        *seen = OwnRun { started_at: state.started_at, ..OwnRun::default() };
    }
    seen.spend = state.running_totals().spend;
}
