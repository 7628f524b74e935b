//! Reading the thread or the event log once through, and on as it grows.
//!
//! A tail holds its files open and knows them by identity, so that neither a rotation nor
//! `new-run` can make it lose or repeat a record.

use std::collections::VecDeque;
use std::path::Path;

use same_file::Handle;
use serde::de::DeserializeOwned;

use super::jsonl;
use crate::store::Store;
use crate::sys::disk;

pub struct Tail {
    store: Store,
    name: &'static str,
    /// What is left to read, the oldest first. The last one stays, since it may grow.
    sources: VecDeque<Source>,
    /// The past runs that hold nothing new.
    past_runs: Vec<String>,
}

struct Source {
    handle: Handle,
    offset: u64,
}

impl Tail {
    /// A tail at the start of this run's file `name`, or of its older generation.
    pub fn open(store: &Store, name: &'static str) -> Self {
        let _still = store.hold_still();
        let sources = generations(store.state_dir(), name).collect();
        Self { store: store.clone(), name, sources, past_runs: store.past_runs() }
    }

    pub fn require_readable(&self) -> crate::Result<()> {
        self.store.require_file_readable(self.name)
    }

    /// Skips all but the last `count` records that are `wanted`.
    pub fn keep_last<T: DeserializeOwned>(
        &mut self,
        mut count: usize,
        wanted: impl Fn(&T) -> bool,
    ) {
        for source in self.sources.iter_mut().rev() {
            let Ok(file) = source.handle.as_file().try_clone() else { continue };
            let mut lines = jsonl::backward::<T>(file, u64::MAX).peekable();
            source.offset = lines.peek().map_or(0, |last| last.bytes.end);
            for line in lines.filter(|line| wanted(&line.record)).take(count) {
                source.offset = line.bytes.start;
                count -= 1;
            }
        }
    }

    /// The records that were not given before, the oldest first.
    pub fn read<T: DeserializeOwned>(&mut self) -> impl Iterator<Item = T> {
        self.open_newer();
        let mut lines = self.sources.front_mut().and_then(Source::unread);
        std::iter::from_fn(move || {
            loop {
                if let Some(line) = lines.as_mut().and_then(Iterator::next) {
                    self.sources.front_mut()?.offset = line.bytes.end;
                    return Some(line.record);
                }
                if self.sources.len() < 2 {
                    return None;
                }
                self.sources.pop_front();
                lines = self.sources.front_mut().and_then(Source::unread);
            }
        })
    }

    fn open_newer(&mut self) {
        let _still = self.store.hold_still();
        let known = std::mem::replace(&mut self.past_runs, self.store.past_runs());
        let archived = self.past_runs.iter().filter(|id| !known.contains(id));
        let archives = archived.map(|id| self.store.archive_dir(id));
        let folders = archives.chain([self.store.state_dir().to_owned()]);
        let mut found: Vec<Source> = folders.flat_map(|dir| generations(&dir, self.name)).collect();
        let newest = self.sources.back().map(|source| &source.handle);
        if let Some(index) = found.iter().position(|source| Some(&source.handle) == newest) {
            found.drain(..=index);
        }
        self.sources.extend(found);
    }
}

impl Source {
    fn unread<T: DeserializeOwned>(
        &mut self,
    ) -> Option<impl Iterator<Item = jsonl::Line<T>> + use<T>> {
        let file = self.handle.as_file().try_clone().ok()?;
        if file.metadata().ok()?.len() < self.offset {
            // Somebody emptied it in place.
            self.offset = 0;
        }
        Some(jsonl::forward(file, self.offset))
    }
}

fn generations(folder: &Path, name: &str) -> impl Iterator<Item = Source> + use<> {
    let newer = folder.join(name);
    let files = [disk::suffixed(&newer, ".1"), newer].into_iter().filter_map(|it| jsonl::open(&it));
    files.filter_map(|file| Some(Source { handle: Handle::from_file(file).ok()?, offset: 0 }))
}
