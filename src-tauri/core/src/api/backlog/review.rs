//! What the user should know of a completed task, in order to decide on it. It runs no program.

use serde::Serialize;
use ts_rs::TS;

use super::TaskId;
use crate::api::Project;
use crate::backlog::file;
use crate::config::memory;
use crate::model::backlog::{Backlog, Task};
use crate::model::{
    AUTODEV, Criterion, Evidence, Gap, Level, Notice, Post, PostKind, Result, text,
};
use crate::report::LinesToRead;
use crate::rules::backlog::{edits, summary};
use crate::store::ProjectStore;
use crate::store::project::files::Notices;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TaskReview {
    /// What the whole task changed, in its team's words.
    pub summary: String,
    /// Without what their commands printed.
    pub criteria: Vec<Criterion>,
    pub to_read: Option<LinesToRead>,
    /// What the proof does not show, but for the criteria.
    pub gaps: Vec<Gap>,
    /// What a builder or an auditor said that it could not verify, in any round.
    pub unverified: Vec<String>,
    /// Those that await an answer. Each id is `TASK/ID`.
    pub questions: Vec<Notice>,
    pub overlaps: Vec<Overlap>,
    /// The lines of the memory that it wrote.
    pub remembered: Vec<String>,
}

/// Another unlanded task that changes some of the same files.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Overlap {
    pub id: String,
    pub title: String,
    pub files: Vec<String>,
}

pub(super) fn of(project: &ProjectStore, backlog: &Backlog, task: &Task) -> TaskReview {
    let run = project.task(&task.id);
    let is_wanted = |post: &Post| {
        post.turn.is_some()
            && matches!(post.kind, PostKind::Claim | PostKind::Accepted | PostKind::Rejected)
    };
    let mut posts = Vec::from_iter(run.posts_newest_first().filter(is_wanted));
    posts.reverse();
    let asked = run.read::<Notices>().notices.into_iter();
    let asked = asked.filter(|notice| notice.is_pending() && notice.from != AUTODEV);
    let evidence = run.run().evidence;
    let mut criteria = evidence.as_ref().map(Evidence::criteria).unwrap_or_default();
    criteria.iter_mut().for_each(|criterion| criterion.output = None);
    let gaps = evidence.as_ref().map(Evidence::gaps).unwrap_or_default();
    TaskReview {
        to_read: evidence.as_ref().and_then(|evidence| LinesToRead::of(evidence, &gaps)),
        criteria,
        gaps,
        summary: summary::of_claims(&posts),
        unverified: summary::unverified(&posts),
        questions: asked.map(|it| Notice { id: format!("{}/{}", task.id, it.id), ..it }).collect(),
        overlaps: overlaps(backlog, task),
        remembered: memory::written_by(&run).into_iter().map(|it| it.text).collect(),
    }
}

fn overlaps(backlog: &Backlog, task: &Task) -> Vec<Overlap> {
    let Some(own) = task.work() else { return Vec::new() };
    let others = backlog.tasks.iter().filter(|other| other.is_open() && other.id != task.id);
    let overlap = |other: &Task| {
        let shared = other.work()?.paths.iter().filter(|path| own.paths.contains(path));
        let files = Vec::from_iter(shared.cloned());
        (!files.is_empty()).then(|| Overlap { id: other.id.clone(), title: other.title(), files })
    };
    others.filter_map(overlap).collect()
}

/// Takes what a task wrote out of the memory again, and gives those lines.
pub fn forget(project: &Project, TaskId { id }: TaskId) -> Result<Vec<String>> {
    let store = project.store.project();
    let name = file::read(&store)?.task(&id).ok_or_else(|| edits::unknown(&id))?.name();
    let lines = memory::take_back(&store.task(&id).lock()?)?;
    if !lines.is_empty() {
        let count = text::counted(lines.len(), "line");
        let message = format!("You took {count} of {name} out of the memory.");
        store.note(Level::Info, "memory.forgotten", message);
    }
    Ok(lines)
}
