//! Streaming the thread or the event log, however long it is, and following it as it grows.

use serde::de::DeserializeOwned;

use super::feed::FeedFilter;
use crate::api::Project;
use crate::model::{Event, Post};
use crate::store::io::tail::Tail;
use crate::store::project::{events, thread};

/// Gives each record once, across rotations and new runs.
pub struct Records<T> {
    tail: Tail,
    wanted: Box<dyn Fn(&T) -> bool + Send>,
}

/// The posts of this run: all of them, or from the `last` few on.
pub fn posts(project: &Project, last: Option<usize>) -> Records<Post> {
    Records::new(Tail::open(&project.store, thread::NAME), last, |_| true)
}

/// The events of both generations that pass `filter`: all of them, or from the `last` few on.
pub fn events(project: &Project, filter: FeedFilter, last: Option<usize>) -> Records<Event> {
    Records::new(Tail::open(&project.store, events::NAME), last, move |event| filter.matches(event))
}

impl<T: DeserializeOwned> Records<T> {
    fn new(
        mut tail: Tail,
        last: Option<usize>,
        wanted: impl Fn(&T) -> bool + Send + 'static,
    ) -> Self {
        if let Some(count) = last {
            tail.keep_last(count, &wanted);
        }
        Self { tail, wanted: Box::new(wanted) }
    }

    /// Fails if the file is there and cannot be read, which [`Self::read`] shows as no records.
    pub fn require_readable(&self) -> crate::Result<()> {
        self.tail.require_readable()
    }

    /// What has been written since the last call, the oldest first. It does not wait.
    pub fn read(&mut self) -> impl Iterator<Item = T> {
        self.tail.read().filter(&self.wanted)
    }
}
