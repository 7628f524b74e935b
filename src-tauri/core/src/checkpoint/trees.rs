//! Reading trees and blobs, from the checkpoints or from the user's repository alike.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use crate::git::command::{Git, NOWHERE};
use crate::git::repository::Repository;
use crate::model::Result;

#[derive(Clone)]
pub struct Trees {
    /// A git folder.
    pub dir: PathBuf,
}

impl Trees {
    pub fn of(repository: &Repository) -> Self {
        Self { dir: repository.common_dir.clone() }
    }

    /// A command on the objects alone. Given an index, git would read some blobs from the
    /// project's files instead, and let its `.gitattributes` hide a diff.
    pub fn git(&self, verb: &'static str) -> Git {
        let hooks = format!("core.hooksPath={NOWHERE}");
        let config = [&*hooks, "core.quotePath=false", "core.fsmonitor="];
        let git = Git::new(&self.dir, &config, verb).unconfigured().env("LC_ALL", "C");
        git.env("GIT_DIR", &self.dir).env("GIT_INDEX_FILE", self.dir.join("no-index"))
    }

    /// The text of each blob, by its id.
    pub fn texts(&self, ids: &BTreeSet<String>) -> Result<BTreeMap<String, String>> {
        let mut texts = BTreeMap::new();
        if ids.is_empty() {
            return Ok(texts);
        }
        let asked: String = ids.iter().map(|id| format!("{id}\n")).collect();
        let output = self.git("cat-file").arg("--batch=%(objectsize)").input(asked).run()?;
        let mut rest = &output[..];
        for id in ids {
            let Some(end) = memchr::memchr(b'\n', rest) else { break };
            let size = String::from_utf8_lossy(&rest[..end]).parse::<usize>();
            rest = &rest[end + 1..];
            if let Some((text, after)) = size.ok().and_then(|size| rest.split_at_checked(size)) {
                texts.insert(id.clone(), String::from_utf8_lossy(text).into_owned());
                rest = after.get(1..).unwrap_or_default();
            }
        }
        Ok(texts)
    }
}
