//! The notices that the team left, and the user's answers to them.

use serde::Deserialize;
use ts_rs::TS;

use super::control::{Heard, await_drain};
use crate::api::Project;
use crate::model::{
    ActionKind, Error, Level, Message, Notice, NoticeStatus, Request, Result, text,
};
use crate::store::project::files::Notices;

#[derive(Debug, Deserialize, TS)]
pub struct NoticeId {
    pub id: String,
}

#[derive(Debug, Deserialize, TS)]
pub struct NoticeAnswer {
    pub id: String,
    pub text: String,
}

/// Oldest first.
pub fn list(project: &Project, (): ()) -> Result<Vec<Notice>> {
    Ok(project.store.try_read::<Notices>()?.notices)
}

/// Posts the answer to the thread, as the user.
pub fn answer(project: &Project, NoticeAnswer { id, text }: NoticeAnswer) -> Result<Heard> {
    check_answer(&text)?;
    settle(project, &id, Decision::Answer(text))
}

/// Posts an answer that takes the place of the one given before.
pub fn correct(project: &Project, NoticeAnswer { id, text }: NoticeAnswer) -> Result<Heard> {
    check_answer(&text)?;
    settle(project, &id, Decision::Correct(text))
}

/// Tells the team to leave the matter alone until it is answered.
pub fn hold(project: &Project, NoticeId { id }: NoticeId) -> Result<Heard> {
    settle(project, &id, Decision::Hold)
}

/// Closes the notice, and tells nobody.
pub fn dismiss(project: &Project, NoticeId { id }: NoticeId) -> Result<Heard> {
    settle(project, &id, Decision::Dismiss)
}

/// Takes a dismissal back, and tells nobody.
pub fn reopen(project: &Project, NoticeId { id }: NoticeId) -> Result<Heard> {
    settle(project, &id, Decision::Reopen)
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
    Reopen,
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
            Self::Reopen => (NoticeStatus::Open, None, "reopened"),
        }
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
            Self::Dismiss | Self::Reopen => None,
        }
    }
}

fn settle(project: &Project, id: &str, decision: Decision) -> Result<Heard> {
    let locked = project.store.lock()?;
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
        return Ok(Heard { delivered: true });
    }
    if let Some(answer) = &answer {
        crate::sandbox::obey_answer(&locked, notice, answer)?;
    }
    // The team first: after a crash in between, a notice that is still open can be answered again.
    let queued = decision.request(notice).map(|request| locked.enqueue(request)).transpose()?;
    (notice.status, notice.answer) = (status, answer);
    locked.write(&notices)?;
    locked.log(Level::Info, &format!("notice.{verb}"), format!("You {verb} notice {id}."))?;
    drop(locked);
    Ok(queued.map_or(Heard { delivered: true }, |id| await_drain(&project.store, &id)))
}
