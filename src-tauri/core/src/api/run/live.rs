//! Telling a window, a phone or a terminal what to read again.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use serde::Serialize;
use ts_rs::TS;

use crate::api::Project;
use crate::model::Result;
use crate::model::backlog::BusyLanes;
use crate::store::io::watch::Watch;
use crate::store::{Machine, Store};
use crate::sys::files::entries;

/// How long a change that the system did not report, such as a daemon's death, can go unseen.
const SAFETY_POLL: Duration = Duration::from_secs(3);
/// Gathers the writes of one commit into one change.
const SETTLE: Duration = Duration::from_millis(5);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Topic {
    Status,
    Thread,
    Feed,
    Notices,
    Checkpoints,
    /// Config, team, goal or memory.
    Setup,
    /// Any file of the machine: trust, workspaces, providers, quota or its config.
    Machine,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
pub struct Change {
    /// The project's folder; `None` for the machine's own files.
    pub project: Option<String>,
    pub topic: Topic,
}

/// Watches the machine and some projects. It runs for as long as [`Self::next`] is called.
pub struct Changes {
    machine: Machine,
    watch: Watch,
    paths: mpsc::Receiver<PathBuf>,
    waker: Waker,
    seen: Vec<(Change, Stamp)>,
}

/// Ends the wait of [`Changes::next`] from another thread, which has other projects for it.
#[derive(Clone)]
pub struct Waker(mpsc::Sender<PathBuf>);

impl Waker {
    pub fn wake(&self) {
        let _ = self.0.send(PathBuf::new());
    }
}

/// All that a topic's answer depends on, in brief.
type Stamp = (Vec<Option<(u64, std::time::SystemTime)>>, [bool; 2]);

impl Changes {
    pub fn new() -> Result<Self> {
        let (sender, paths) = mpsc::channel();
        let waker = Waker(sender.clone());
        let watch = Watch::new(move |path| drop(sender.send(path.to_owned())));
        Ok(Self { machine: Machine::locate()?, watch, paths, waker, seen: Vec::new() })
    }

    pub fn waker(&self) -> Waker {
        self.waker.clone()
    }

    /// Waits a few seconds at most, and gives what has changed. All of a project is new the first time.
    pub fn next(&mut self, projects: &[Project]) -> BTreeSet<Change> {
        let mut folders = vec![self.machine.dir().to_owned(), self.machine.file("team")];
        for Project { store } in projects {
            let repo = store.repo_dir();
            folders.extend([store.state_dir().to_owned(), repo.join("participants"), repo]);
            folders.extend(beside(store).iter().map(|other| other.state_dir().to_owned()));
        }
        self.watch.cover(&folders);
        let mut changes = self.compare(projects);
        if changes.is_empty()
            && self.paths.recv_timeout(SAFETY_POLL) != Err(RecvTimeoutError::Timeout)
        {
            let first = Instant::now();
            while self.paths.recv_timeout(SETTLE.saturating_sub(first.elapsed())).is_ok() {}
            changes = self.compare(projects);
        }
        changes
    }

    fn compare(&mut self, projects: &[Project]) -> BTreeSet<Change> {
        let own = [
            "trust.json",
            "workspaces.json",
            "providers.json",
            "quota.jsonl",
            "config.json",
            "serve.json",
            "notifications.json",
            "team",
        ];
        let own = own.iter().map(|name| stamp(&self.machine.file(name))).collect();
        let mut now = vec![(Change { project: None, topic: Topic::Machine }, (own, [false; 2]))];
        for Project { store } in projects {
            let others = beside(store);
            let state = |names: &[&str]| {
                let stores = std::iter::once(store).chain(&others);
                stores.flat_map(|it| names.iter().map(|name| it.file(name))).collect::<Vec<_>>()
            };
            let repo = store.repo_dir();
            let mut setup = state(&["pinned.json"]);
            setup.extend(["config.json", "goal.md", "memory.md"].map(|name| repo.join(name)));
            setup.extend(entries(&repo.join("participants")));
            // A folder's time shows any change to a task at rest, such as an answer.
            let tasks = Vec::from_iter(entries(&others[0].file("tasks")));
            for (topic, mut files) in [
                (
                    Topic::Status,
                    state(&[
                        "state.json",
                        "activity.json",
                        "inbox.json",
                        "control.json",
                        "backlog.json",
                        "pull-request.json",
                    ]),
                ),
                (Topic::Thread, state(&["thread.jsonl", "turns.jsonl"])),
                (Topic::Feed, state(&["events.jsonl"])),
                (Topic::Notices, state(&["notices.json"])),
                (Topic::Checkpoints, state(&["checkpoints.json"])),
                (Topic::Setup, setup),
            ] {
                if matches!(topic, Topic::Status | Topic::Notices) {
                    files.extend_from_slice(&tasks);
                }
                let project = Some(store.root().to_string_lossy().into_owned());
                let alive =
                    [store, &others[0]].map(|it| topic == Topic::Status && it.daemon_lives());
                now.push((
                    Change { project, topic },
                    (files.iter().map(|file| stamp(file)).collect(), alive),
                ));
            }
        }
        let seen = std::mem::replace(&mut self.seen, now);
        self.seen
            .iter()
            .filter(|now| !seen.contains(now))
            .map(|(change, _)| change.clone())
            .collect()
    }
}

/// A project's backlog and its running tasks, whose changes are told as the project's own.
fn beside(store: &Store) -> Vec<Store> {
    let project = store.project();
    let running = project
        .backlog()
        .read::<BusyLanes>()
        .tasks
        .into_iter()
        .map(|id| Store::clone(&project.task(&id)));
    std::iter::once(project.backlog().clone()).chain(running).collect()
}

fn stamp(path: &Path) -> Option<(u64, std::time::SystemTime)> {
    let metadata = path.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}
