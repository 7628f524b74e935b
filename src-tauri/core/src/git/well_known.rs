//! The names that tools give to installed packages, to caches and to what they build.

use std::path::Path;

use super::path::RepoPath;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Known {
    /// Installed packages, which a checkout needs in order to run.
    Packages,
    /// A cache, a report or an editor's file, which no checkout needs.
    Cache,
}

#[rustfmt::skip]
const CACHES: &[&str] = &[
    ".DS_Store", ".cache", ".coverage", ".eslintcache", ".gradle", ".hypothesis", ".mypy_cache", ".nox",
    ".nyc_output", ".parcel-cache", ".pnpm-store", ".pytest_cache", ".ruff_cache", ".tox", ".turbo",
    "Thumbs.db", "__pycache__", "coverage.xml", "htmlcov", "lcov.info",
];

/// In packages that AutoDev itself has put into a checkout, the file that it writes last.
pub const OWN_RECEIPT: &str = ".autodev-receipt";

const LOCK_FILES: [&str; 5] =
    ["go.sum", "npm-shrinkwrap.json", "package-lock.json", "pnpm-lock.yaml", "Package.resolved"];

/// The outermost part of `path` that is well known, and as what.
pub fn classify(path: &RepoPath, root: &Path) -> Option<(RepoPath, Known)> {
    path.folders().chain([&**path]).map(RepoPath::from).find_map(|part| {
        let has = |name: &str| part.under(root).join(name).exists();
        let known = match &*String::from_utf8_lossy(part.name()) {
            "node_modules" | "bower_components" => Known::Packages,
            name if CACHES.contains(&name) || name.ends_with(".pyc") => Known::Cache,
            name if name.ends_with(".egg-info") => Known::Packages,
            name if may_be_virtualenv(name) && (has("pyvenv.cfg") || has("conda-meta")) => {
                Known::Packages
            }
            "target" if has("CACHEDIR.TAG") || has(".rustc_info.json") || has("maven-status") => {
                Known::Cache
            }
            "coverage" if has("lcov.info") || has("coverage-final.json") || has("tmp") => {
                Known::Cache
            }
            _ => return None,
        };
        Some((part, known))
    })
}

/// Spares a look into every folder of every path.
fn may_be_virtualenv(name: &str) -> bool {
    name.starts_with('.') || name.starts_with("py") || name.to_lowercase().contains("env")
}

/// Whether a folder's name says that a build fills it.
pub fn is_build_output(name: &[u8]) -> bool {
    [".next", ".nuxt", ".svelte-kit", "build", "dist", "out", "target"]
        .iter()
        .any(|it| it.as_bytes() == name)
}

/// Whether a tool wrote the file, so that a reader learns little from its lines.
pub fn is_generated(path: &RepoPath) -> bool {
    const ENDS: [&str; 8] =
        [".lock", ".lockb", ".map", ".min.css", ".min.js", ".pb.go", "_pb2.py", ".svg"];
    let name = String::from_utf8_lossy(path.name());
    let in_folder = |folder: &[u8]| {
        let folder = RepoPath::from(folder);
        is_build_output(folder.name())
            || matches!(folder.name(), b"node_modules" | b"vendor" | b"generated")
    };
    LOCK_FILES.contains(&&*name)
        || ENDS.iter().any(|end| name.ends_with(end))
        || name.contains("generated")
        || path.folders().any(in_folder)
}
