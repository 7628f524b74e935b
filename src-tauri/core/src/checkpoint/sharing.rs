//! Letting the tasks of one project share the bytes that they all start with.

use std::path::Path;
use std::time::{Duration, SystemTime};

use super::Recorder;
use super::objects::ObjectStore;
use super::scan::{MANY, in_halves};
use crate::git::command::Git;
use crate::git::path::{self, RepoPath};
use crate::git::repository::Repository;
use crate::model::Result;
use crate::store::TreeLock;
use crate::sys::{disk, files, side_by_side};

const ALTERNATES: &str = "objects/info/alternates";

impl ObjectStore {
    /// Whether it reads through to a pool that an earlier task filled, and so has most bytes.
    pub(super) fn has_filled_pool(&self) -> bool {
        let pool = disk::read(&self.dir.join(ALTERNATES)).ok().flatten();
        let packs = pool.and_then(|it| files::path_from_bytes(&it).join("pack").read_dir().ok());
        packs.is_some_and(|mut packs| packs.next().is_some())
    }
}

impl Recorder {
    /// Gives a run that has not begun an object store which reads through to `pool`, and puts its
    /// files there. The pool is never pruned, and its caller lets one writer in at a time.
    pub fn share_bytes(&mut self, lock: &TreeLock, pool: &Path) -> Result<()> {
        disk::remove_dir_all(&self.objects.dir)?;
        self.objects.create()?;
        let own = self.objects.dir.join("objects");
        disk::ensure_private_dir(&pool.join("pack"))?;
        disk::write(&self.objects.dir.join(ALTERNATES), pool.as_os_str().as_encoded_bytes())?;
        let (repository, index) = (&self.repository, self.repository.git("ls-files").arg("-z"));
        let refresh = backdate(repository, &index.run()?)
            .then(|| repository.git("update-index").args(["-q", "--refresh"]));
        let capture = || self.capture(lock, None, &mut |_| {});
        // Stale times in the worktree's index cost time, and nothing else.
        side_by_side(capture, || refresh.map(Git::succeeds)).0?;
        for folder in fs_err::read_dir(&own)? {
            let folder = folder?;
            if folder.file_name() == "info" || !folder.path().is_dir() {
                continue;
            }
            let shared = pool.join(folder.file_name());
            disk::ensure_private_dir(&shared)?;
            let names = fs_err::read_dir(folder.path())?.map(|file| Ok(file?.file_name()));
            let mut names = names.collect::<Result<Vec<_>>>()?;
            // Git finds a pack by its index, so that goes last.
            names.sort_by_key(|name| name.as_encoded_bytes().ends_with(b".idx"));
            for name in names {
                fs_err::rename(folder.path().join(&name), shared.join(name))?;
            }
        }
        Ok(())
    }
}

/// Dates the `tracked` files of a new checkout back if they are many, and says whether it did.
/// Git reads a file at every look, as long as an index is no newer than it by a whole second.
fn backdate(repository: &Repository, tracked: &[u8]) -> bool {
    let tracked: Vec<&[u8]> = path::fields(tracked).collect();
    if tracked.len() < MANY {
        return false;
    }
    let then = SystemTime::now() - Duration::from_secs(2);
    let date =
        |path: &&[u8]| files::set_modified(&RepoPath::from(*path).under(&repository.root), then);
    in_halves(&tracked, |some| some.iter().map(date).collect());
    true
}
