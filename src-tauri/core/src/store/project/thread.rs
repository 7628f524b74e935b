//! `thread.jsonl`: the posts that the team and the user share.

use super::files::Cursors;
use crate::model::{Post, Result};
use crate::store::io::jsonl;
use crate::store::{LockedStore, Store};
use crate::sys::disk::Durability;

pub const NAME: &str = "thread.jsonl";

impl Store {
    pub fn posts_newest_first(&self) -> impl Iterator<Item = Post> + use<> {
        jsonl::newest_first(&self.file(NAME))
    }

    /// The last `count` posts, newest first. It fails if they cannot be read.
    pub fn last_posts(&self, count: usize) -> Result<Vec<Post>> {
        jsonl::last(&self.file(NAME), count)
    }

    /// The last `limit` posts with an id between `after` and `before`, oldest first.
    pub fn posts(&self, after: Option<u64>, before: Option<u64>, limit: usize) -> Vec<Post> {
        let mut posts: Vec<Post> = self
            .posts_newest_first()
            .skip_while(|post| before.is_some_and(|before| post.id >= before))
            .take_while(|post| after.is_none_or(|after| post.id > after))
            .take(limit)
            .collect();
        posts.reverse();
        posts
    }
}

impl LockedStore<'_> {
    /// Appends `post` under the next id, and gives that id.
    pub fn post(&self, mut post: Post) -> Result<u64> {
        // Past every cursor too: after the thread lost its end, a reused id would count as seen.
        let seen = self.try_read::<Cursors>()?.0.into_values();
        let last = self.last_posts(1)?.iter().map(|post| post.id).chain(seen).max();
        post.id = last.unwrap_or(0).saturating_add(1);
        jsonl::append(&self.file(NAME), &[&post], Durability::Synced)?;
        Ok(post.id)
    }
}
