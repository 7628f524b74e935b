//! Telling what a package manager installed from what was written among the packages by hand.

use std::path::Path;

use crate::git::path::{Paths, RepoPath};
use crate::model::Timestamp;
use crate::sys::{copy, files};

/// What each package manager writes when it has installed.
const RECEIPTS: [&str; 6] = [
    ".package-lock.json",
    ".modules.yaml",
    ".yarn-integrity",
    ".yarn-state.yml",
    "RECORD",
    "SOURCES.txt",
];
const CODE: [&str; 9] = ["js", "cjs", "mjs", "ts", "json", "py", "pth", "sh", ""];

/// The code in the packages at `folder` that changed after `since`, and after the last install.
/// With them comes the time of that install.
pub fn edited_by_hand(
    root: &Path,
    folder: &RepoPath,
    since: Timestamp,
) -> (Paths, Option<Timestamp>) {
    let top = folder.under(root);
    let (mut changed, mut installed) = (Vec::new(), None);
    copy::walk(&top, &mut |path, metadata| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let time = files::changed_at(metadata);
        if RECEIPTS.contains(&&*name) {
            installed = installed.max(time);
            return false;
        }
        let tool_cache = name.starts_with('.') && !matches!(&*name, ".bin" | ".pnpm" | ".hooks");
        if path != top && (tool_cache || name == "__pycache__" || name.ends_with("-info")) {
            return false;
        }
        let is_code = CODE.iter().any(|end| path.extension().unwrap_or_default() == *end);
        if !metadata.is_dir() && is_code && time > Some(since) {
            changed.push((path.to_owned(), time));
        }
        true
    });
    // Without a receipt, packages that the run itself put there cannot be told apart.
    let is_new = top.metadata().is_ok_and(|top| files::born_after(&top, since));
    let patched = root.join("patches").is_dir() && installed > Some(since);
    if installed.is_none() && is_new || patched {
        return (Paths::new(), installed);
    }
    // An installer links its programs just after it has written the receipt.
    let slack =
        |path: &Path| if path.parent().is_some_and(|it| it.ends_with(".bin")) { 2 } else { 0 };
    let by_hand = changed.into_iter().filter(|(path, time)| {
        *time
            > installed.map(|at| {
                if at > since { at + chrono::TimeDelta::seconds(slack(path)) } else { at }
            })
    });
    (
        by_hand.filter_map(|(path, _)| path.strip_prefix(root).ok().map(RepoPath::of)).collect(),
        installed,
    )
}
