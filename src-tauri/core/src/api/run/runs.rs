//! Putting a run away, and reading the runs that were.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::thread::{self, ThreadPage, ThreadQuery};
use crate::api::Project;
use crate::model::{ActionKind, Error, Notice, Reason, Result, Spend, Status, Timestamp, text};
use crate::store::Store;
use crate::store::project::files::Notices;
use crate::{checkpoint, config};

#[derive(Debug, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct NewRunRequest {
    /// Leave `memory.md` as it is. It is copied to the archive either way.
    pub keep_memory: Option<bool>,
}

#[derive(Debug, Serialize, TS)]
pub struct NewRun {
    /// The folder that holds the run which was put away.
    pub archive: String,
    pub warnings: Vec<String>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PastRun {
    /// The day on which it was put away, then `-2`, `-3` for later ones that day.
    pub id: String,
    /// Its folder.
    pub path: String,
    /// The first line of its goal.
    pub title: String,
    pub status: Status,
    /// The first line of its report: why it ended.
    pub headline: String,
    pub reason: Option<Reason>,
    pub started_at: Option<Timestamp>,
    pub turns: u64,
    pub spend: Spend,
}

#[derive(Debug, Serialize, TS)]
pub struct PastRunTexts {
    pub run: PastRun,
    pub goal: String,
    pub memory: String,
    /// Oldest first.
    pub notices: Vec<Notice>,
}

#[derive(Debug, Deserialize, TS)]
pub struct PastRunId {
    pub id: String,
}

#[derive(Debug, Deserialize, TS)]
pub struct PastThreadQuery {
    /// The past run.
    pub id: String,
    #[serde(flatten)]
    pub query: ThreadQuery,
}

/// Moves the run to an archive and empties the goal and the memory. It ends an idle daemon.
pub fn new_run(project: &Project, request: NewRunRequest) -> Result<NewRun> {
    let store = &project.store;
    crate::api::backlog::require_no_task(store)?;
    let busy = || {
        Error::refused(
            "The run is still going on.",
            "Run `autodev stop`, or `autodev pause` and let the turn end, then try again.",
        )
        .action(ActionKind::Stop)
    };
    let _no_start = store.lock_out_starts(Duration::from_secs(2))?.ok_or_else(busy)?;
    store.require_readable()?;
    if store.run().status.is_active() {
        return Err(busy());
    }
    super::control::retire(project, ())?;
    let _tree = store.lock_tree(Duration::from_secs(2))?;
    let unlanded = unlanded(store);
    let locked = store.lock()?;
    if store.daemon_lives() {
        return Err(busy());
    }
    // Its failure must not keep a run from being put away, and the inbox is archived as it is.
    let _ = config::goal::finish_pending(&locked);
    let held_back = config::setup(store).held.into_iter().map(|edit| edit.file);
    let mut warnings: Vec<String> = held_back
        .filter(|file| !file.ends_with("goal.md"))
        .map(|file| format!("An edit to {file} was held back from that run. The next run uses the file as it is now, so read it first."))
        .collect();
    warnings.extend(unlanded);
    let archive = locked.archive_run(request.keep_memory.unwrap_or(false))?;
    Ok(NewRun { archive: archive.to_string_lossy().into_owned(), warnings })
}

fn unlanded(store: &Store) -> Option<String> {
    let changes = Some(checkpoint::summary::summary(store)).filter(|changes| changes.can_land)?;
    let (branch, base) = changes.branch.zip(changes.base)?;
    Some(format!(
        "The work on {branch} was not landed. A run that starts from that branch takes it along; \
         to land it alone, switch to {base} and run `git merge {branch}`."
    ))
}

/// The oldest first.
pub fn list(project: &Project, (): ()) -> Result<Vec<PastRun>> {
    let ids = project.store.past_runs().into_iter();
    ids.map(|id| Ok(texts(project, PastRunId { id })?.run)).collect()
}

pub fn texts(project: &Project, PastRunId { id }: PastRunId) -> Result<PastRunTexts> {
    let past = project.store.past_run(&id)?;
    let read =
        |name| config::edited::read(&past.file(name), name).ok().flatten().unwrap_or_default();
    let (goal, memory) = (read("goal.md"), read("memory.md"));
    Ok(PastRunTexts {
        run: summary(&past, id, &goal),
        goal,
        memory,
        notices: past.read::<Notices>().notices,
    })
}

pub fn thread(project: &Project, request: PastThreadQuery) -> Result<ThreadPage> {
    thread::page(&Project { store: project.store.past_run(&request.id)? }, request.query)
}

fn summary(past: &Store, id: String, goal: &str) -> PastRun {
    let state = past.state().value;
    let status = if state.status.is_active() { Status::Interrupted } else { state.status };
    let reason = if status == Status::Interrupted { None } else { state.reason };
    let headline = match &reason {
        Some(reason) => reason.message.clone(),
        None if status == Status::Idle => "The run was never started.".to_owned(),
        None => format!("The run was {} when it was put away.", status.label()),
    };
    PastRun {
        id,
        path: past.state_dir().to_string_lossy().into_owned(),
        title: text::title_of_goal(goal),
        status,
        headline,
        reason,
        started_at: state.started_at,
        turns: state.totals.turns,
        spend: state.totals.spend,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{ErrorKind, Post, PostKind, RunState};
    use crate::store::Machine;
    use crate::sys::{clock, disk};

    #[test]
    fn a_past_run_keeps_its_goal_its_ending_and_its_thread() {
        let folder = tempfile::tempdir().unwrap();
        let machine = Machine::at(folder.path().join("machine"));
        let project = Project { store: Store::at(folder.path().join("project"), machine) };
        let locked = project.store.lock().unwrap();
        disk::write(&locked.repo_file("goal.md").unwrap(), b"## 22:00\n\nFix it.\n").unwrap();
        locked.post(Post::new(clock::now(), "builder", PostKind::Message, "Mended.")).unwrap();
        let reason = Some(Reason { message: "It is done.".into(), ..Reason::default() });
        locked
            .write(&RunState { status: Status::Completed, reason, ..RunState::default() })
            .unwrap();
        drop(locked);
        for _ in 0..10 {
            new_run(&project, NewRunRequest::default()).unwrap();
        }

        let runs = list(&project, ()).unwrap();
        assert_eq!((&*runs[0].title, &*runs[0].headline), ("Fix it.", "It is done."));
        assert_eq!((runs.len(), runs[9].status), (10, Status::Idle));
        let page = |id: &str| {
            let request = serde_json::json!({"id": id, "limit": 5});
            thread(&project, serde_json::from_value(request).unwrap())
        };
        assert_eq!(page(&runs[0].id).unwrap().posts[0].text, "Mended.");
        assert_eq!(page(&format!("{}/..", runs[0].id)).unwrap_err().kind, ErrorKind::NotFound);
    }
}
