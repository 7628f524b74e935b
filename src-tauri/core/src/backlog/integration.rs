//! What the integration asks of git: its links, and the ref that keeps them.

use crate::git::land::{Piece, Staged, stage};
use crate::git::path::Paths;
use crate::git::repository::Repository;
use crate::git::state::GitState;
use crate::model::backlog::{Backlog, Task};
use crate::model::integration::Link;
use crate::model::{Result, Settings};
use crate::rules::backlog::integration::sound_links;
use crate::store::{ProjectStore, fingerprint};

const REF: &str = "refs/autodev/integration";

/// Names what the result of the checks depends on, besides the files.
pub fn key(Settings { checks, setup, copy, proof, .. }: &Settings) -> String {
    fingerprint(format!("{:?}", (checks, setup, copy, proof)).as_bytes())
}

/// How a link's commits are made. The night's are plain merges, and not signed.
#[derive(Default)]
pub struct Manner<'a> {
    pub squash: Option<&'a str>,
    pub signs: bool,
}

/// Lands the task's `commit` on `onto`, or gives the files in which the two conflict.
pub fn link(
    project: &ProjectStore,
    repository: &Repository,
    (task, commit): (&Task, &str),
    onto: &str,
    Manner { squash, signs }: Manner,
) -> Result<Result<Link, Paths>> {
    let state = &project.task(&task.id).try_read::<GitState>()?;
    let piece = Piece { state, commit, subject: &task.title(), squash, signs };
    Ok(match stage(repository, onto, &piece)? {
        Staged::Conflict(files) => Err(files),
        Staged::Landed { commit: merge, tree, from } => Ok(Link {
            task: task.id.clone(),
            commit: commit.into(),
            from,
            merge,
            tree,
            result: None,
        }),
    })
}

/// The commit with every task that is linked, if any is.
pub fn tip(backlog: &Backlog) -> Option<&str> {
    sound_links(backlog).last().map(|link| &*link.merge)
}

/// Makes the ref name `tip`, which shows the result and keeps git from collecting it.
pub fn point_ref(repository: &Repository, tip: Option<&str>) {
    let how = tip.map_or(["-d", REF], |tip| [REF, tip]);
    // Without it the commits are made again when they are needed.
    if let Err(error) = repository.git("update-ref").args(how).run() {
        tracing::warn!("{error}");
    }
}
