//! Reading the thread.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::api::Project;
use crate::model::{Post, Result, Span};

#[derive(Debug, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ThreadQuery {
    /// Only posts with a higher id.
    pub after: Option<u64>,
    /// Only posts with a lower id.
    pub before: Option<u64>,
    /// The newest this many of those; 50 unless given, and 500 at most.
    pub limit: Option<usize>,
}

#[derive(Debug, Serialize, TS)]
pub struct ThreadPage {
    /// Oldest first.
    pub posts: Vec<Post>,
    /// The finished turns that those posts were written in, with their cost and changes.
    pub turns: Vec<Span>,
    /// Whether the query matches posts older than these.
    pub more: bool,
}

pub fn page(project: &Project, query: ThreadQuery) -> Result<ThreadPage> {
    project.store.require_file_readable(crate::store::project::thread::NAME)?;
    let limit = query.limit.unwrap_or(50).min(500);
    let mut posts = project.store.posts(query.after, query.before, limit + 1);
    let more = posts.len() > limit;
    posts.drain(..usize::from(more));
    let turns = project
        .store
        .spans_newest_first()
        .take_while(|span| posts.first().is_some_and(|first| span.ended_at >= first.ts))
        .filter(|span| posts.iter().any(|post| post.turn.as_ref() == Some(&span.id)))
        .collect();
    Ok(ThreadPage { posts, turns, more })
}
