//! The notices that the team left, and the user's answers to them.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::api::Project;
use crate::api::launch::{Delivery, await_drain};
use crate::backlog::file;
use crate::model::backlog::Task;
use crate::model::{
    AUTODEV, ActionKind, Error, Level, Message, Notice, NoticeStatus, Request, Result, Status, text,
};
use crate::store::project::files::Notices;
use crate::store::{Store, TaskStore};

const AGREED: &str = "I agree with what you did.";

#[derive(Debug, Deserialize, TS)]
pub struct NoticeId {
    pub id: String,
}

#[derive(Debug, Deserialize, TS)]
pub struct NoticeAnswer {
    pub id: String,
    pub text: String,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ListedNotice {
    /// In a project's list, the id of a task's notice is `TASK/ID`.
    #[serde(flatten)]
    pub notice: Notice,
    /// The id of the task that it is from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub task: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub task_title: Option<String>,
    /// Set if that task has landed, so that its team can be told nothing more.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub task_landed: Option<bool>,
}

/// Oldest first. A project has its tasks' too.
pub fn list(Project { store }: &Project, (): ()) -> Result<Vec<ListedNotice>> {
    let own = store.try_read::<Notices>()?.notices.into_iter();
    let mut all: Vec<_> = own
        .map(|notice| ListedNotice { notice, task: None, task_title: None, task_landed: None })
        .collect();
    if store.is_led_by_backlog() {
        return Ok(all);
    }
    let project = store.project();
    for task in file::read(&project)?.tasks.iter().filter(|task| may_have_notices(task)) {
        for notice in project.task(&task.id).try_read::<Notices>()?.notices {
            if task.is_open() || notice.is_pending() && notice.from != AUTODEV {
                let notice = Notice { id: format!("{}/{}", task.id, notice.id), ..notice };
                all.push(ListedNotice {
                    notice,
                    task: Some(task.id.clone()),
                    task_title: Some(task.title()),
                    task_landed: task.is_landed().then_some(true),
                });
            }
        }
    }
    all.sort_by_key(|listed| listed.notice.ts);
    Ok(all)
}

/// A question outlives the landing of its task. Those of a dropped one come back with it.
fn may_have_notices(task: &Task) -> bool {
    let has_run = task.run.is_some() || task.lane().is_some() || task.attempts > 0;
    has_run && !task.is_dropped()
}

/// The run that has the notice `id`, and the notice's id there.
fn owner<'a>(project: &Project, id: &'a str) -> Result<(Store, &'a str)> {
    match id.split_once('/') {
        Some((task, id)) => Ok((crate::api::backlog::task(project, task)?.store, id)),
        None => Ok((project.store.clone(), id)),
    }
}

/// Refuses words that no team would ever read.
fn require_team(store: &Store) -> Result<()> {
    let Some(task) = TaskStore::of(store) else { return Ok(()) };
    if file::read(&task.project())?.task(&task.id).is_some_and(|it| it.is_landed()) {
        let message = format!("{} has landed, so its team can be told nothing more.", task.id);
        return Err(Error::refused(
            message,
            "Add a task for what should change, and dismiss the notice.",
        ));
    }
    Ok(())
}

/// Posts the answer to the thread, as the user.
pub fn answer(project: &Project, NoticeAnswer { id, text }: NoticeAnswer) -> Result<Delivery> {
    check_answer(&text)?;
    settle(project, &id, Decision::Answer(text))
}

/// Answers that what the team did is right. A run that is complete stays so.
pub fn agree(project: &Project, NoticeId { id }: NoticeId) -> Result<Delivery> {
    settle(project, &id, Decision::Answer(AGREED.to_owned()))
}

/// Posts an answer that takes the place of the one given before.
pub fn correct(project: &Project, NoticeAnswer { id, text }: NoticeAnswer) -> Result<Delivery> {
    check_answer(&text)?;
    settle(project, &id, Decision::Correct(text))
}

/// Tells the team to leave the matter alone until it is answered.
pub fn hold(project: &Project, NoticeId { id }: NoticeId) -> Result<Delivery> {
    settle(project, &id, Decision::Hold)
}

/// Closes the notice, and tells nobody.
pub fn dismiss(project: &Project, NoticeId { id }: NoticeId) -> Result<Delivery> {
    settle(project, &id, Decision::Dismiss)
}

/// Takes a dismissal back, and tells nobody.
pub fn reopen(project: &Project, NoticeId { id }: NoticeId) -> Result<Delivery> {
    settle(project, &id, Decision::Reopen(NoticeStatus::Open))
}

/// The same for one that was on hold, which its team has been told already.
pub fn reopen_held(project: &Project, NoticeId { id }: NoticeId) -> Result<Delivery> {
    settle(project, &id, Decision::Reopen(NoticeStatus::Held))
}

fn check_answer(text: &str) -> Result<()> {
    if text.trim().is_empty() {
        return Err(Error::invalid("The answer is empty.", "Write one, or dismiss the notice."));
    }
    super::send::check_length(text.len())
}

enum Decision {
    Answer(String),
    Correct(String),
    Hold,
    Dismiss,
    Reopen(NoticeStatus),
}

impl Decision {
    /// The notice's status and answer afterwards, and the verb for the log.
    fn outcome(&self) -> (NoticeStatus, Option<String>, &'static str) {
        match self {
            Self::Answer(text) | Self::Correct(text) => {
                (NoticeStatus::Answered, Some(text.clone()), "answered")
            }
            Self::Hold => (NoticeStatus::Held, None, "held"),
            Self::Dismiss => (NoticeStatus::Dismissed, None, "dismissed"),
            Self::Reopen(status) => (*status, None, "reopened"),
        }
    }

    /// Whether it is a first answer, and the one that the team went on with.
    fn agrees_with(&self, notice: &Notice) -> bool {
        let Self::Answer(text) = self else { return false };
        let is_chosen = |chosen: &String| chosen.to_lowercase() == text.trim().to_lowercase();
        notice.from != AUTODEV && (text == AGREED || notice.chosen.as_ref().is_some_and(is_chosen))
    }

    /// What the team is told.
    fn request(&self, notice: &Notice) -> Option<Request> {
        let Notice { id, from, .. } = notice;
        let question = text::sentence(&notice.text);
        let about = format!("> Notice {id}, from {from}: {question}\n\n");
        let message = |text| {
            Some(Request::Message(Message { text, question: Some(question), ..Message::default() }))
        };
        match self {
            Self::Correct(text) if notice.answer.is_some() => {
                message(format!("{about}This replaces my earlier answer:\n\n{text}"))
            }
            Self::Answer(text) | Self::Correct(text) => message(about + text),
            Self::Hold => Some(Request::Tell {
                text: about
                    + "The user has put this on hold. Leave the matter alone until they answer.",
            }),
            Self::Dismiss | Self::Reopen(_) => None,
        }
    }
}

fn settle(project: &Project, id: &str, decision: Decision) -> Result<Delivery> {
    let (store, id) = owner(project, id)?;
    let agrees = |notice: &Notice| notice.id == id && decision.agrees_with(notice);
    let keeps_proof = store.run().status == Status::Completed
        && store.try_read::<Notices>()?.notices.iter().any(agrees);
    if !keeps_proof && !matches!(decision, Decision::Dismiss | Decision::Reopen(_)) {
        require_team(&store)?;
    }
    let locked = store.lock()?;
    let mut notices: Notices = locked.try_read()?;
    let notice = notices.notices.iter_mut().find(|notice| notice.id == id).ok_or_else(|| {
        Error::not_found(
            format!("There is no notice `{}`.", text::headline(id, 40)),
            "List them with `autodev notices`.",
        )
        .action(ActionKind::OpenNotices)
    })?;
    if notice.status == NoticeStatus::Answered && !matches!(decision, Decision::Correct(_)) {
        return Err(Error::refused(
            format!("Notice {id} has been answered."),
            "Correct it with `autodev notices correct`, or say more with `autodev send`.",
        )
        .action(ActionKind::OpenNotices));
    }
    let (status, answer, verb) = decision.outcome();
    if (notice.status, &notice.answer) == (status, &answer) {
        return Ok(Delivery { delivered: true });
    }
    if let Some(answer) = &answer {
        crate::sandbox::obey_answer(&locked, notice, answer)?;
    }
    // The team first: after a crash in between, a notice that is still open can be answered again.
    let request = if keeps_proof { None } else { decision.request(notice) };
    let queued = request.map(|request| locked.enqueue(request)).transpose()?;
    (notice.status, notice.answer) = (status, answer);
    locked.write(&notices)?;
    locked.log(Level::Info, &format!("notice.{verb}"), format!("You {verb} notice {id}."))?;
    drop(locked);
    Ok(queued.map_or(Delivery { delivered: true }, |id| await_drain(&store, &id)))
}
