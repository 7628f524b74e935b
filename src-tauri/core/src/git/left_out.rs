//! `left-out`: untracked paths that AutoDev treats as ignored, though the repository has no such
//! rule. They are installed packages, caches, and what a check or an auditor left behind.
//! The file is in the form of a `.gitignore`. A path that is added to git counts again.

use super::path::{self, Paths, RepoPath};
use super::repository::Repository;
use crate::model::Result;
use crate::sys::disk::{self, Durability};

impl Repository {
    pub fn leave_out(&self, paths: &Paths) -> Result<()> {
        Ok(disk::append(&self.left_out_file, &self.rules_for(paths), Durability::Synced)?)
    }

    /// Forgets the paths that are gone, so that a later run can make a file of that name.
    pub fn forget_gone_left_out(&self) -> Result<()> {
        if self.left_out_file.exists() {
            let mut present = self.left_out()?;
            present.retain(|path| path.under(&self.root).exists());
            disk::write(&self.left_out_file, &self.rules_for(&present))?;
        }
        Ok(())
    }

    /// The untracked paths that are left out.
    pub fn left_out(&self) -> Result<Paths> {
        let Some(rules) = self.left_out_rules() else { return Ok(Paths::new()) };
        self.untracked_matching([rules])
    }

    /// The untracked paths that are ignored or left out. A folder stands for all in it.
    pub fn ignored(&self) -> Result<Paths> {
        self.untracked_matching(
            self.left_out_rules().into_iter().chain(["--exclude-standard".into()]),
        )
    }

    /// The untracked paths that the `--exclude` options in `rules` cover.
    pub fn untracked_matching(
        &self,
        rules: impl IntoIterator<Item = std::ffi::OsString>,
    ) -> Result<Paths> {
        let git =
            self.git("ls-files").args(["-z", "--others", "--ignored", "--directory"]).args(rules);
        let listing = git.arg("--").args(&self.scope).run()?;
        let mut paths: Paths = path::fields(&listing).map(RepoPath::from).collect();
        // Git also names a folder that no rule covers, if rules cover each thing in it.
        let outer: Paths = paths.iter().flat_map(RepoPath::folders).map(RepoPath::from).collect();
        paths.retain(|path| !outer.contains(path) && !path::is_autodevs(path) && &**path != b".");
        Ok(paths)
    }

    fn rules_for(&self, paths: &Paths) -> Vec<u8> {
        let escaped = |byte: &u8| match byte {
            b'\n' | b'\r' => vec![b'?'],
            b'\\' | b'*' | b'?' | b'[' | b' ' => vec![b'\\', *byte],
            _ => vec![*byte],
        };
        let rule = |path: &RepoPath| {
            let name = self.prefix.iter().chain(path.iter()).flat_map(escaped);
            [b'/'].into_iter().chain(name).chain([b'\n']).collect::<Vec<u8>>()
        };
        paths.iter().flat_map(rule).collect()
    }
}
