//! The small JSON files of a run.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::model::forge::ForgeRecord;
use crate::model::{
    AUTODEV, Activity, Command, Notice, NoticeStatus, Operation, Request, Result, RunState,
    Session, TurnRecord,
};
use crate::store::io::document::Document;
pub use crate::store::machine::workspaces::Origin;
use crate::store::{LockedStore, Store};
use crate::sys::clock;
use crate::sys::disk::{self, Durability};

impl Document for RunState {
    const NAME: &str = "state.json";
}

impl Document for TurnRecord {
    const NAME: &str = "turn.json";
}

impl Document for ForgeRecord {
    const NAME: &str = "pull-request.json";
}

impl Document for Activity {
    const NAME: &str = "activity.json";
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Control {
    pub command: Command,
}

impl Document for Control {
    const NAME: &str = "control.json";
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Inbox {
    pub operations: Vec<Operation>,
}

impl Inbox {
    /// Whether the operation `id` is still queued.
    pub fn holds(&self, id: &str) -> bool {
        self.operations.iter().any(|operation| operation.id == id)
    }

    /// Whether an answer to this gate or proposal is queued.
    pub fn answers(&self, gate: &str) -> bool {
        self.operations.iter().any(|operation| {
            matches!(&operation.request, Request::Approve { id } | Request::Deny { id, .. } if id == gate)
        })
    }
}

impl Document for Inbox {
    const NAME: &str = "inbox.json";
}

/// By participant, the id of the last post that it has seen.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Cursors(pub BTreeMap<String, u64>);

impl Document for Cursors {
    const NAME: &str = "cursors.json";
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Sessions(pub BTreeMap<String, OwnedSession>);

/// A participant's session, with what it was told when it began.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct OwnedSession {
    pub provider: String,
    #[serde(flatten)]
    pub session: Session,
    /// The fingerprint of the goal that it last read.
    pub goal: String,
    /// The length of that goal, by which what was appended since is found.
    #[serde(rename = "goalBytes")]
    pub goal_bytes: usize,
    /// By title, a mark of each other section of the prompt as it last read it.
    pub told: BTreeMap<String, String>,
    pub turns: u32,
    /// Its turns in a row that failed.
    pub failures: u32,
}

impl Document for Sessions {
    const NAME: &str = "sessions.json";
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Notices {
    pub notices: Vec<Notice>,
}

impl Notices {
    /// How many are neither answered, on hold nor dismissed.
    pub fn open(&self) -> usize {
        self.notices.iter().filter(|notice| notice.status == NoticeStatus::Open).count()
    }
}

impl Document for Notices {
    const NAME: &str = "notices.json";
}

impl Operation {
    pub fn new(request: Request) -> Self {
        Self { id: uuid::Uuid::new_v4().simple().to_string(), ts: clock::now(), request }
    }
}

impl LockedStore<'_> {
    /// Queues `request` for the daemon, and gives the operation's id.
    pub fn enqueue(&self, request: Request) -> Result<String> {
        let operation = Operation::new(request);
        let id = operation.id.clone();
        self.update(|inbox: &mut Inbox| inbox.operations.push(operation))?;
        Ok(id)
    }

    /// Adds a notice of AutoDev's own. The run's daemon announces it only once it is `Noticed`.
    pub fn raise(&self, text: &str, options: Vec<String>) -> Result<Request> {
        let (from, text) = (AUTODEV.to_owned(), text.to_owned());
        let notice = Notice { ts: clock::now(), from, text, options, ..Notice::default() };
        self.add_notice(&notice)?;
        Ok(Request::Noticed { from: notice.from, text: notice.text })
    }

    /// Adds an open notice under the next id, unless this very one is there already.
    pub fn add_notice(&self, notice: &Notice) -> Result<String> {
        self.update(|Notices { notices }| {
            let same = |old: &&Notice| {
                (old.ts, &old.from, &old.text) == (notice.ts, &notice.from, &notice.text)
            };
            if let Some(old) = notices.iter().find(same) {
                return old.id.clone();
            }
            let last = notices.iter().filter_map(|old| old.id.parse::<u64>().ok()).max();
            let id = last.unwrap_or(0).saturating_add(1).to_string();
            notices.push(Notice { id: id.clone(), ..notice.clone() });
            id
        })
    }
}

impl Store {
    /// Only the daemon writes it, and it is worth nothing after a crash: no lock and no sync.
    pub fn write_activity(&self, activity: &Activity) -> Result<()> {
        let text = crate::store::io::document::to_line(activity)?;
        Ok(disk::write_private(&self.file(Activity::NAME), text.as_bytes(), Durability::Unsynced)?)
    }
}
