//! The user's own instructions for agent CLIs, which no commit brings into a worktree.

use crate::git::path::{self, Paths, RepoPath};
use crate::git::repository::Repository;
use crate::model::Result;
use crate::provider;

/// Those that `source` has and does not track, from the project's folder. In a monorepo some lie
/// above that. What the commit of `worktree` has stays as it is.
pub fn untracked(source: &Repository, top: &std::path::Path) -> Result<Paths> {
    // With no rule given this names the ignored paths too, and a folder stands for all in it.
    let listing = source.git_at_top("ls-files").args(["-z", "--others", "--directory"]).run()?;
    let untracked: Paths = path::fields(&listing).map(RepoPath::from).collect();
    let prefix = RepoPath::from(&*source.prefix);
    let mut levels: Vec<RepoPath> =
        prefix.folders().chain([&*prefix]).map(RepoPath::from).collect();
    levels.retain(|level| !level.is_empty());
    let known = provider::project_settings().flat_map(|name| {
        levels.iter().map(|level| level.join(name.as_bytes())).chain([name.as_bytes().into()])
    });
    let known: Paths = known.collect();

    let mut found = Paths::new();
    for path in &untracked {
        if provider::instructs_a_cli(path.name()) || path.folders().any(|it| known.contains(it)) {
            found.insert(path.clone());
        }
    }
    let is_untracked = |path: &RepoPath| {
        untracked.contains(path) || path.folders().any(|folder| untracked.contains(folder))
    };
    found.extend(known.into_iter().filter(is_untracked));
    found.retain(|path| {
        path.under(&source.top).exists() && path.under(top).symlink_metadata().is_err()
    });
    let up = "../".repeat(levels.len());
    let from_root = |path: &RepoPath| match path.strip_prefix(&*source.prefix) {
        Some(inside) => RepoPath::from(inside),
        None => RepoPath::from(&[up.as_bytes(), path].concat()[..]),
    };
    Ok(found.iter().map(from_root).collect())
}
