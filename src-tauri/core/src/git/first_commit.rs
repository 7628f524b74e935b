//! The first commit of a repository that was made around existing files.

use std::path::Path;

use super::command::Git;
use super::path::{self, RepoPath};
use super::well_known;
use crate::model::Result;

/// Whether `folder` has files and no commit. It runs nothing, since the folder may be untrusted.
pub fn is_due(folder: &Path) -> bool {
    let has_entry = |folder: &Path, wanted: &dyn Fn(&std::ffi::OsStr) -> bool| {
        folder.read_dir().into_iter().flatten().flatten().any(|entry| wanted(&entry.file_name()))
    };
    let dot_git = folder.ancestors().map(|it| it.join(".git")).find(|it| it.exists());
    let has_commit = dot_git.is_some_and(|git| {
        git.is_file()
            || git.join("packed-refs").exists()
            || has_entry(&git.join("refs/heads"), &|_| true)
    });
    !has_commit && has_entry(folder, &|name| name != ".git" && name != ".autodev")
}

/// Commits the files, but for ignored ones, packages, caches, `.env` files and `.autodev/`.
pub fn make(folder: &Path) -> Result<()> {
    let git = |verb| Git::new(folder, &[], verb);
    let listed = git("ls-files").args(["-z", "--others", "--exclude-standard"]).run()?;
    let wanted = |path: &RepoPath| {
        let secret = path.name().starts_with(b".env") && !path.name().ends_with(b".example");
        !secret && !path::is_autodevs(path) && well_known::classify(path, folder).is_none()
    };
    let files = path::fields(&listed).filter(|path| !path.ends_with(b"/"));
    let files: Vec<RepoPath> = files.map(RepoPath::from).filter(wanted).collect();
    git("update-index").args(["--add", "-z", "--stdin"]).input(path::joined(&files)).run()?;
    let known =
        Git::new(folder, &["user.useConfigOnly=true"], "var").arg("GIT_AUTHOR_IDENT").succeeds()?;
    let commit = if known { git("commit") } else { git("commit").by_autodev() };
    commit.args(["-q", "--allow-empty", "-m", "Add the existing files"]).run()?;
    Ok(())
}
