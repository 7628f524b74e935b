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
    Ok(project.store.read::<Notices>().notices)
}

/// Posts the answer to the thread, as the user.
pub fn answer(project: &Project, NoticeAnswer { id, text }: NoticeAnswer) -> Result<Heard> {
    if text.trim().is_empty() {
        return Err(Error::invalid("The answer is empty.", "Write one, or dismiss the notice."));
    }
    super::send::check_length(text.len())?;
    settle(project, &id, NoticeStatus::Answered, Some(text.clone()), |about| {
        Some(Request::Message(Message {
            text: format!("> {about}\n\n{text}"),
            ..Message::default()
        }))
    })
}

/// Tells the team to leave the matter alone until it is answered.
pub fn hold(project: &Project, NoticeId { id }: NoticeId) -> Result<Heard> {
    settle(project, &id, NoticeStatus::Held, None, |about| {
        let text = format!(
            "> {about}\n\nThe user has put this on hold. Leave the matter alone until they answer."
        );
        Some(Request::Tell { text })
    })
}

/// Closes the notice, and tells nobody.
pub fn dismiss(project: &Project, NoticeId { id }: NoticeId) -> Result<Heard> {
    settle(project, &id, NoticeStatus::Dismissed, None, |_| None)
}

fn settle(
    project: &Project,
    id: &str,
    status: NoticeStatus,
    answer: Option<String>,
    request: impl FnOnce(String) -> Option<Request>,
) -> Result<Heard> {
    let locked = project.store.lock()?;
    let mut notices: Notices = locked.read();
    let notice = notices.notices.iter_mut().find(|notice| notice.id == id).ok_or_else(|| {
        Error::not_found(
            format!("There is no notice `{}`.", text::headline(id, 40)),
            "List them with `autodev notices`.",
        )
        .action(ActionKind::OpenNotices)
    })?;
    if notice.status == NoticeStatus::Answered {
        return Err(Error::refused(
            format!("Notice {id} has been answered."),
            "Tell the team more with `autodev send`.",
        )
        .action(ActionKind::Reply));
    }
    if notice.status == status {
        return Ok(Heard { delivered: true });
    }
    // The team first: after a crash in between, a notice that is still open can be answered again.
    let about = format!("Notice {id}, from {}: {}", notice.from, text::sentence(&notice.text));
    let queued = request(about).map(|request| locked.enqueue(request)).transpose()?;
    (notice.status, notice.answer) = (status, answer);
    locked.write(&notices)?;
    let verb = format!("{status:?}").to_lowercase();
    locked.log(Level::Info, &format!("notice.{verb}"), format!("You {verb} notice {id}."))?;
    drop(locked);
    Ok(queued.map_or(Heard { delivered: true }, |id| await_drain(&project.store, &id)))
}
