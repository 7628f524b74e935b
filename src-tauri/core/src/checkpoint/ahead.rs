//! Getting ready for a turn's checkpoint while the agent works. Starting is most of what a small
//! git command costs. Only the object store's commands start early: a turn cannot change how those
//! are set up, and it can change the repository's.

use super::Recorder;
use super::objects::ObjectStore;
use crate::git::command::Started;
use crate::store::TreeLock;

/// Each part is used once, and whatever is missing is done when it is needed.
#[derive(Default)]
pub struct Ahead {
    pub index: Option<ReadIndex>,
    pub differ: Option<Started>,
    pub sealer: Option<Started>,
}

pub struct ReadIndex {
    stamp: Stamp,
    /// As `-z` output.
    pub paths: Vec<u8>,
    /// It holds the index's lock.
    pub indexer: Started,
}

type Stamp = (u64, std::time::SystemTime);

fn stamp(objects: &ObjectStore) -> Option<Stamp> {
    let index = objects.index.symlink_metadata().ok()?;
    Some((index.len(), index.modified().ok()?))
}

impl ReadIndex {
    pub fn is_current(&self, objects: &ObjectStore) -> bool {
        stamp(objects) == Some(self.stamp)
    }
}

impl Recorder {
    /// Call [`Self::record`] next, which ends what this starts.
    pub fn get_ready(&mut self, lock: &TreeLock) {
        let read = || {
            let (stamp, paths) = (stamp(&self.objects)?, self.objects.indexed().ok()?);
            let indexer = self.scan(lock).indexer(&[]).ok()?.start().ok()?;
            Some(ReadIndex { stamp, paths, indexer })
        };
        self.ahead = Ahead {
            index: read(),
            differ: self.objects.start_differ().ok(),
            sealer: self.objects.sealer().start().ok(),
        };
    }
}
