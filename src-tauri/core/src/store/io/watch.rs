//! Hearing that a file changed. It is only a hint: every listener also polls, slowly.

use std::path::{Path, PathBuf};

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

pub struct Watch {
    /// `None` where the system has no watch left to give, which leaves the poll.
    watcher: Option<RecommendedWatcher>,
    watched: Vec<PathBuf>,
}

impl Watch {
    /// Calls `changed`, on another thread, with each file that changes in a watched folder.
    pub fn new(mut changed: impl FnMut(&Path) + Send + 'static) -> Self {
        let hear = move |event: notify::Result<notify::Event>| {
            event.into_iter().flat_map(|event| event.paths).for_each(|path| changed(&path));
        };
        let only_writes = Config::default().with_event_kinds(EventKindMask::CORE);
        let watcher = RecommendedWatcher::new(hear, only_writes);
        let watcher = watcher.inspect_err(|cause| tracing::warn!("cannot watch files: {cause}"));
        Self { watcher: watcher.ok(), watched: Vec::new() }
    }

    /// Watches exactly those of `folders` that exist now. Call it again for ones that come later.
    pub fn cover(&mut self, folders: &[PathBuf]) {
        let Some(watcher) = &mut self.watcher else { return };
        self.watched.retain(|folder| {
            let keep = folders.contains(folder) && folder.is_dir();
            if !keep {
                let _ = watcher.unwatch(folder);
            }
            keep
        });
        for folder in folders {
            if !self.watched.contains(folder)
                && watcher.watch(folder, RecursiveMode::NonRecursive).is_ok()
            {
                self.watched.push(folder.clone());
            }
        }
    }
}
