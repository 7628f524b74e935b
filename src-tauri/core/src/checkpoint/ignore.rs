//! Which paths would be ignored if the ignore files were other than they are.

use std::collections::BTreeSet;
use std::path::Path;

use super::objects::ObjectStore;
use crate::git::path::{Paths, RepoPath};
use crate::git::repository::Repository;
use crate::model::Result;
use crate::sys::{disk, files};

/// An ignore file with the mode and blob to take for it, or with none to take it as deleted.
pub type Rewrite<'a> = (&'a RepoPath, Option<&'a str>);

/// Those of `paths` that git would ignore after `rewrites`. The project's files are only read.
pub fn ignored_after(
    repository: &Repository,
    objects: &ObjectStore,
    rewrites: &[Rewrite],
    paths: &[&RepoPath],
) -> Result<Paths> {
    if paths.is_empty() {
        return Ok(Paths::new());
    }
    if rewrites.is_empty() {
        return repository.ignored_in(&repository.top, paths);
    }
    let scratch = objects.scratch()?;
    let top = scratch.path().join("top");
    let root = top.join(files::path_from_bytes(&repository.prefix));
    disk::ensure_dir(&root)?;
    copy_rules(repository, paths, &top)?;
    for (path, _) in rewrites.iter().filter(|(path, _)| path.under(&root).is_file()) {
        disk::remove_file(&path.under(&root))?;
    }
    let written = rewrites.iter().filter_map(|(path, entry)| Some((*path, (*entry)?)));
    objects.checkout(written, &root, scratch.path())?.run()?;
    repository.ignored_in(&top, paths)
}

/// Copies each ignore file that bears on `paths` to its place below `top`.
fn copy_rules(repository: &Repository, paths: &[&RepoPath], top: &Path) -> Result<()> {
    let mut folders = BTreeSet::from([Vec::new()]);
    for path in paths {
        let from_top = RepoPath::from(&*[&repository.prefix[..], path].concat());
        folders.extend(from_top.folders().map(<[u8]>::to_vec));
    }
    for folder in folders.iter().map(|folder| files::path_from_bytes(folder)) {
        let rules = repository.top.join(&folder).join(".gitignore");
        if rules.symlink_metadata().is_ok_and(|rules| rules.is_file()) {
            disk::ensure_dir(&top.join(&folder))?;
            files::copy_dated(&rules, &top.join(&folder).join(".gitignore"))?;
        }
    }
    Ok(())
}
