//! Letting the tasks of one project share the bytes that they all start with.

use std::path::Path;

use super::Recorder;
use crate::model::Result;
use crate::store::TreeLock;
use crate::sys::disk;

impl Recorder {
    /// Gives a run that has not begun an object store which reads through to `pool`, and puts its
    /// files there. The pool is never pruned, and its caller lets one writer in at a time.
    pub fn share_bytes(&mut self, lock: &TreeLock, pool: &Path) -> Result<()> {
        disk::remove_dir_all(&self.objects.dir)?;
        self.objects.create()?;
        let own = self.objects.dir.join("objects");
        disk::ensure_private_dir(&pool.join("pack"))?;
        disk::write(&own.join("info/alternates"), pool.as_os_str().as_encoded_bytes())?;
        self.capture(lock, None, &mut |_| {})?;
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
