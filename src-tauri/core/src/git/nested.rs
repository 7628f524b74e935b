//! Repositories inside the project: submodules, and those that a generator made.

use std::path::Path;

use super::command::Git;
use super::path::{self, RepoPath};
use super::repository::{QUIET, Repository};
use crate::model::Result;
use crate::store::fingerprint;
use crate::sys::copy::{self, Copy};

impl Repository {
    /// Changes whenever the repository at `path` gets a commit, or a file in it is edited.
    pub fn mark_of_nested(&self, path: &RepoPath) -> Result<String> {
        let folder = path.under(&self.root);
        let git = |verb| Git::new(&folder, &QUIET, verb).env("GIT_OPTIONAL_LOCKS", "0");
        let mut seen = git("rev-parse").args(["-q", "--verify", "HEAD"]).answer()?.1;
        let status = git("status").args(["--porcelain", "-z", "-uall", "--no-renames"]).run()?;
        for line in path::fields(&status) {
            let changed = RepoPath::from(line.get(3..).unwrap_or_default());
            if super::well_known::classify(&changed, &folder).is_none() {
                let file = changed.under(&folder).symlink_metadata().and_then(|it| it.modified());
                seen.extend([line, format!("{:?}", file.ok()).as_bytes()].concat());
            }
        }
        Ok(fingerprint(&seen))
    }

    /// Makes the repository at `path` a plain folder, and keeps its `.git` at `keep`. A submodule
    /// and a linked worktree are left alone. Says whether it did.
    pub fn dissolve_nested(&self, path: &RepoPath, keep: &Path) -> Result<bool> {
        let dot_git = path.under(&self.root).join(".git");
        if !dot_git.symlink_metadata().is_ok_and(|it| it.is_dir()) || self.is_submodule(path)? {
            return Ok(false);
        }
        Copy { relink: &|_, target| target.to_owned(), wanted: &|_| true }.tree(&dot_git, keep)?;
        copy::remove(&dot_git)?;
        // `git add` may have staged it as a link to its commit, which would hide its files.
        self.git("update-index")
            .args(["-z", "--force-remove", "--stdin"])
            .input(path::joined([path]))
            .run()?;
        Ok(true)
    }

    fn is_submodule(&self, path: &RepoPath) -> Result<bool> {
        let how = ["-z", "--file", ".gitmodules", "--get-regexp", r"\.path$"];
        let (_, listed) = self.git_at_top("config").args(how).answer()?;
        let wanted = [b"\n", &*self.prefix, path].concat();
        Ok(path::fields(&listed).any(|entry| entry.ends_with(&wanted)))
    }
}
