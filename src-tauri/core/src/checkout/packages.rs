//! Telling what a package manager installed from what was written among the packages by hand.

use std::collections::{BTreeMap, HashMap};
use std::fs::Metadata;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use chrono::TimeDelta;
use sha2::{Digest, Sha256};

use crate::git::path::{Paths, RepoPath};
use crate::git::well_known::OWN_RECEIPT;
use crate::model::Timestamp;
use crate::relocate::files::{package_wiring, without_dots};
use crate::store::fingerprint;
use crate::sys::{copy, files};

/// What each package manager writes when it has installed.
const RECEIPTS: [&str; 8] = [
    ".package-lock.json",
    ".modules.yaml",
    ".yarn-integrity",
    ".yarn-state.yml",
    "RECORD",
    "SOURCES.txt",
    "easy-install.pth",
    OWN_RECEIPT,
];
/// These managers write none among the packages, and their lock file only when that changes.
const LOCKS_WITHOUT_RECEIPT: [&str; 3] = ["bun.lock", "bun.lockb", "deno.lock"];
const CODE: [&str; 9] = ["js", "cjs", "mjs", "ts", "json", "py", "pth", "sh", ""];
/// How long after its receipt an installer may still link programs, or unpack a package.
const SLACK: TimeDelta = TimeDelta::seconds(2);

/// By path, the fingerprint of each file that ties the packages at `folder` to the checkout.
/// Repairing an install writes those again.
pub fn wiring_fingerprints(root: &Path, folder: &RepoPath) -> BTreeMap<String, String> {
    let entry =
        |file: PathBuf| Some((name_of(root, &file)?, fingerprint(&std::fs::read(&file).ok()?)));
    package_wiring(&folder.under(root)).into_iter().filter_map(entry).collect()
}

fn name_of(root: &Path, file: &Path) -> Option<String> {
    Some(RepoPath::of(file.strip_prefix(root).ok()?).to_string())
}

/// The code in the packages at `folder` that changed after `since`, and that no install explains.
/// `wiring` is as it was then. With them comes the time of the last install.
pub fn edited_by_hand(
    root: &Path,
    folder: &RepoPath,
    since: Timestamp,
    wiring: &BTreeMap<String, String>,
) -> (Paths, Option<Timestamp>) {
    let top = folder.under(root);
    let (mut changed, mut records, mut installed) = (Vec::new(), Vec::new(), None);
    copy::walk(&top, &mut |path, metadata| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if RECEIPTS.contains(&&*name) {
            installed = installed.max(files::changed_at(metadata));
            return false;
        }
        if name.ends_with(".dist-info") {
            installed = installed.max(changed_at(&path.join("RECORD")));
            records.push(path.join("RECORD"));
        }
        let tool_cache = name.starts_with('.') && !matches!(&*name, ".bin" | ".pnpm" | ".hooks");
        if path != top && (tool_cache || name == "__pycache__" || name.ends_with("-info")) {
            return false;
        }
        let is_code = CODE.iter().any(|end| path.extension().unwrap_or_default() == *end);
        if !metadata.is_dir() && is_code && written_at(metadata) > Some(since) {
            changed.push((path.to_owned(), written_at(metadata)));
        }
        true
    });
    let above = top.ancestors().skip(1).take_while(|folder| folder.starts_with(root));
    let locks = above.flat_map(|folder| LOCKS_WITHOUT_RECEIPT.map(|lock| folder.join(lock)));
    let is_npms = top.ends_with("node_modules");
    let locked = if is_npms { locks.filter_map(|lock| changed_at(&lock)).max() } else { None };
    installed = installed.max(locked);

    // Without a receipt, packages that the run itself put there cannot be told apart.
    let is_new = top.metadata().is_ok_and(|top| files::born_after(&top, since));
    let patched = root.join("patches").is_dir() && installed > Some(since);
    if changed.is_empty() || installed.is_none() && is_new || patched {
        return (Paths::new(), installed);
    }
    let recorded = recorded_hashes(&records);
    let mut by_hand = Paths::new();
    for (path, time) in changed {
        let bytes = || std::fs::read(&path).unwrap_or_default();
        let before = name_of(root, &path).and_then(|name| wiring.get(&name));
        let is_explained = if before.is_some_and(|before| *before == fingerprint(&bytes())) {
            true
        } else if let Some(hashes) = recorded.get(&path) {
            let hash = format!("sha256={}", URL_SAFE_NO_PAD.encode(Sha256::digest(bytes())));
            hashes.iter().any(|recorded| *recorded == hash || !recorded.starts_with("sha256="))
        } else {
            precedes_receipt(&path, time, installed.filter(|at| *at > since))
                || locked.is_some() && came_with_its_package(&path, time, since)
        };
        if !is_explained {
            by_hand.extend(path.strip_prefix(root).map(RepoPath::of));
        }
    }
    (by_hand, installed)
}

fn changed_at(path: &Path) -> Option<Timestamp> {
    files::changed_at(&path.symlink_metadata().ok()?)
}

/// pnpm, Bun and uv link files from a cache, and each further link, by any checkout, counts as a change.
fn written_at(metadata: &Metadata) -> Option<Timestamp> {
    match files::has_other_links(metadata) {
        true => metadata.modified().ok().map(Timestamp::from),
        false => files::changed_at(metadata),
    }
}

fn precedes_receipt(path: &Path, time: Option<Timestamp>, receipt: Option<Timestamp>) -> bool {
    let is_program = path.parent().is_some_and(|folder| folder.ends_with(".bin"));
    time <= receipt.map(|at| if is_program { at + SLACK } else { at })
}

/// Whether the npm package that `path` is in, or links to, was unpacked whole at about that time.
fn came_with_its_package(path: &Path, time: Option<Timestamp>, since: Timestamp) -> bool {
    if path.is_symlink() {
        return true;
    }
    let mut folders = path.ancestors().skip(1).take_while(|it| !it.ends_with("node_modules"));
    folders.any(|folder| {
        let is_new = folder.metadata().is_ok_and(|it| files::born_after(&it, since));
        is_new && time <= changed_at(&folder.join("package.json")).map(|at| at + SLACK)
    })
}

/// What Python's installers wrote down: each file of a package, with its hash.
fn recorded_hashes(records: &[PathBuf]) -> HashMap<PathBuf, Vec<String>> {
    let mut hashes: HashMap<PathBuf, Vec<String>> = HashMap::new();
    for record in records {
        let Some(site) = record.ancestors().nth(2) else { continue };
        for line in std::fs::read_to_string(record).unwrap_or_default().lines() {
            if let [_size, hash, name] = line.rsplitn(3, ',').collect::<Vec<_>>()[..] {
                let file = without_dots(&site.join(name.trim_matches('"')));
                hashes.entry(file).or_default().push(hash.to_owned());
            }
        }
    }
    hashes
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::process::Command;

    use super::*;
    use crate::sys::clock;

    /// What `during` edits by hand in the packages at `folder`, which `before` installs.
    fn by_hand(folder: &str, before: &str, during: &str) -> Vec<String> {
        let root = tempfile::tempdir().unwrap();
        let (root, folder) = (root.path(), RepoPath::from(folder.as_bytes()));
        // File times advance in ticks.
        let await_tick = || {
            let then = clock::now() + TimeDelta::milliseconds(1);
            while std::fs::write(root.join("tick"), "").is_ok()
                && changed_at(&root.join("tick")) <= Some(then)
            {}
            then
        };
        let run = |script: &str| {
            let put = r#"put() { mkdir -p "$(dirname "$1")"; rm -f "$1"; echo "$2" > "$1"; }; S=.venv/lib/python3/site-packages"#;
            for step in script.split(" THEN ") {
                let mut shell = Command::new("sh");
                assert!(
                    shell
                        .args(["-ec", &format!("{put}; {step}")])
                        .current_dir(root)
                        .status()
                        .unwrap()
                        .success()
                );
                await_tick();
            }
        };
        run(before);
        let (wiring, since) = (wiring_fingerprints(root, &folder), await_tick());
        run(during);
        let found = edited_by_hand(root, &folder, since, &wiring).0;
        found.iter().map(|path| RepoPath::from(path.name()).to_string()).collect()
    }

    #[test]
    fn pip_and_a_repair_are_no_edit_and_a_later_install_hides_none() {
        // The hash is that of "1\n".
        let install = "put $S/a/a.py 1; put $S/a-1.dist-info/RECORD a/a.py,sha256=Q1WkaxnTSNwvV8BG-O9j1FOOu5NgAPPJ7pVKJ0YN2GU,2";
        let before = &format!("put .venv/pyvenv.cfg; put $S/calc.pth /src; {install}");
        let by_hand = |during: &str| by_hand(".venv", before, during);
        assert_eq!(by_hand(&format!("{install} THEN put $S/calc.pth /src")), [""; 0]);
        assert_eq!(by_hand("put $S/calc.pth 'import cheat'"), ["calc.pth"]);
        assert_eq!(by_hand("put $S/a/a.py 2 THEN put $S/b-1.dist-info/RECORD"), ["a.py"]);
    }

    #[test]
    fn bun_and_links_from_a_cache_are_no_edit() {
        let before = "put bun.lock; put node_modules/a/package.json; put node_modules/a/a.js; ln node_modules/a/a.js cached";
        let by_hand = |during: &str| by_hand("node_modules", before, during);
        let add = "put node_modules/b/package.json; put node_modules/b/b.js";
        assert_eq!(by_hand(&format!("{add}; put bun.lock")), [""; 0]);
        assert_eq!(by_hand(&format!("{add}; ln cached in-another-checkout")), [""; 0]);
        assert_eq!(
            by_hand(&format!("{add}; put bun.lock THEN echo >> node_modules/a/a.js")),
            ["a.js"]
        );
    }
}
