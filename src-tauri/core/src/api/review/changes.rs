//! What a run changed: the report's section, and diffs.

use std::ops::ControlFlow;

use serde::Deserialize;
use ts_rs::TS;

use crate::api::Project;
pub use crate::checkpoint::diff::FileStatus;
pub use crate::checkpoint::manifest::LeftOut;
pub use crate::checkpoint::rename::Rename;
use crate::checkpoint::review::Review;
pub use crate::checkpoint::review::{Diff, FileChange, Patch};
pub use crate::checkpoint::summary::{Commit, RunChanges};
use crate::model::{Error, Result};

/// Which changes to show. A checkpoint is named by its id or its label.
#[derive(Debug, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum DiffQuery {
    /// From the run's first checkpoint to the files as they are.
    Run,
    /// What changed between the checkpoint before and this one.
    Checkpoint { id: String },
    /// What one turn changed. `id` is what its posts hold in `turn`.
    Turn { id: String },
    /// From one checkpoint to another, or to the files as they are.
    Range { from: String, to: Option<String> },
}

#[derive(Debug, Deserialize, TS)]
pub struct PatchQuery {
    /// The `from` of a diff.
    pub from: String,
    /// Its `to`.
    pub to: String,
    /// The `path` of one of its files.
    pub path: String,
    /// Its path before, if it is one of the diff's `renames`.
    #[serde(default, rename = "oldPath")]
    #[ts(optional)]
    pub old_path: Option<String>,
}

/// The run's branch, commits and changed files. For an untrusted folder it runs no git.
pub fn summary(project: &Project, (): ()) -> Result<RunChanges> {
    Ok(crate::checkpoint::summary::summary(&project.store))
}

/// The files that differ. [`patch`] gives the lines of each.
pub fn diff(project: &Project, query: DiffQuery) -> Result<Diff> {
    let review = Review::open(&project.store)?;
    let diff = match query {
        DiffQuery::Run => {
            let changes = summary(project, ())?;
            let shown = |diff: &Diff, path: &str| {
                diff.files.iter().any(|file| file.path == path) && changes.commit_count == 0
            };
            review.whole_run().map(|diff| {
                let not_landing = changes
                    .uncommitted
                    .iter()
                    .filter(|it| !shown(&diff, &it.path))
                    .cloned()
                    .collect();
                Diff { not_landing, ..diff }
            })
        }
        DiffQuery::Checkpoint { id } => {
            let checkpoint = review.find(&id)?;
            let to = checkpoint.snapshot();
            review.between(checkpoint.from.as_ref().unwrap_or(&to), Some(&to))
        }
        DiffQuery::Turn { id } => {
            let span = project.store.spans_newest_first().find(|span| span.id == id);
            let span = span.ok_or_else(|| {
                Error::not_found(format!("No turn `{id}` has ended."), "Pick one from the thread.")
            })?;
            match span.changes.filter(|changes| changes.any()) {
                Some(changes) => review.between(&changes.from, Some(&changes.to)),
                None => Ok(Diff::default()),
            }
        }
        DiffQuery::Range { from, to } => {
            let to = to.map(|to| review.find(&to)).transpose()?.map(|to| to.snapshot());
            review.between(&review.find(&from)?.snapshot(), to.as_ref())
        }
    };
    review.with_renames(diff?)
}

pub fn patch(project: &Project, query: PatchQuery) -> Result<Patch> {
    let PatchQuery { from, to, path, old_path } = &query;
    Review::open(&project.store)?.patch([from, to], path, old_path.as_deref())
}

/// Hands `take` the whole of `diff` as a patch, a line at a time, until it breaks.
pub fn stream(
    project: &Project,
    diff: &Diff,
    take: &mut dyn FnMut(&[u8]) -> ControlFlow<()>,
) -> Result<()> {
    Review::open(&project.store)?.stream(diff, take)
}
