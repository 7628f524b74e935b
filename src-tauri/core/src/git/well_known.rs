//! The names that tools give to installed packages, to caches and to what they build.

use std::path::Path;

use super::path::RepoPath;
use crate::ecosystem::{Marked, all, fits};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Known {
    /// Installed packages, which a checkout needs in order to run.
    Packages,
    /// A cache, a report or an editor's file, which no checkout needs.
    Cache,
}

/// In packages that AutoDev itself has put into a checkout, the file that it writes last.
pub const OWN_RECEIPT: &str = ".autodev-receipt";

/// The outermost part of `path` that is well known, and as what.
pub fn classify(path: &RepoPath, root: &Path) -> Option<(RepoPath, Known)> {
    path.folders().chain([&**path]).map(RepoPath::from).find_map(|part| {
        let name = String::from_utf8_lossy(part.name()).into_owned();
        let is_it = |(pattern, marks): &Marked| {
            let has = |mark: &&str| part.under(root).join(mark).exists();
            fits(pattern, &name) && (marks.is_empty() || marks.iter().any(has))
        };
        if all(|it| it.litter).any(is_it) {
            return Some((part, Known::Cache));
        }
        all(|it| it.packages).any(is_it).then_some((part, Known::Packages))
    })
}

/// Whether a folder's name says that a build fills it.
pub fn is_build_output(name: &[u8]) -> bool {
    [".next", ".nuxt", ".svelte-kit", "build", "dist", "out", "target"]
        .iter()
        .any(|it| it.as_bytes() == name)
}

/// Whether a tool wrote the file, so that a reader learns little from its lines.
/// A folder's name says nothing: people keep source in `build` and `vendor` too.
pub fn is_generated(path: &RepoPath) -> bool {
    let name = String::from_utf8_lossy(path.name());
    all(|it| it.generated).any(|pattern| fits(pattern, &name))
}
