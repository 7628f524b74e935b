//! Making copied packages, and the environment, point at the checkout and not at the original.
//! A virtualenv names its own folder in its scripts, and an editable install names the source.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use fs_err as fs;

use crate::model::Result;
use crate::sys::copy;

const MOST_BYTES: u64 = 256 * 1024;

/// Rewrites the files in a copied `folder` that are known to hold the path `old`.
pub fn packages(folder: &Path, old: &Path, new: &Path) -> Result<()> {
    let mut files = Vec::new();
    if folder.join("pyvenv.cfg").is_file() {
        copy::walk(folder, &mut |path, metadata| {
            let depth = path.strip_prefix(folder).map_or(0, |it| it.components().count());
            let within = |name| path.parent().is_some_and(|parent| parent.ends_with(name));
            if metadata.is_file()
                && (depth == 1 || within("bin") || within("Scripts") || within("site-packages"))
            {
                files.push(path.to_owned());
            }
            !within("site-packages")
        });
    }
    // The shims of pnpm.
    files
        .extend(folder.join(".bin").read_dir().into_iter().flatten().flatten().map(|it| it.path()));
    let (Some(old), Some(new)) = (old.to_str(), new.to_str()) else { return Ok(()) };
    for file in files {
        let small = file.symlink_metadata().is_ok_and(|it| it.is_file() && it.len() <= MOST_BYTES);
        if let Some(Ok(text)) = small.then(|| fs::read_to_string(&file))
            && text.contains(old)
        {
            // Anew, since the copy may be read-only.
            let mode = fs::metadata(&file)?.permissions();
            fs::remove_file(&file)?;
            fs::write(&file, replace_folder(&text, old, new))?;
            fs::set_permissions(&file, mode)?;
        }
    }
    Ok(())
}

/// Leaves alone a longer name that only starts with `old`.
fn replace_folder(text: &str, old: &str, new: &str) -> String {
    let mut parts = text.split(old);
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |done, rest| {
        let goes_on = rest.starts_with(|c: char| c.is_alphanumeric() || "-_.".contains(c));
        done + if goes_on { old } else { new } + rest
    })
}

/// `root` is the project's folder in the checkout whose top is `new`.
pub fn environment(old: &Path, new: &Path, root: &Path) -> Vec<(&'static str, OsString)> {
    let moved = |path: PathBuf| path.strip_prefix(old).map_or(path.clone(), |rest| new.join(rest));
    let paths =
        |name| env::var_os(name).iter().flat_map(env::split_paths).map(moved).collect::<Vec<_>>();
    let mut python = paths("PYTHONPATH");
    let has = |name: &str| root.join(name).exists();
    let has_virtualenv = || {
        root.read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .any(|it| it.path().join("pyvenv.cfg").is_file())
    };
    if (has("pyproject.toml") || has("setup.py")) && !has_virtualenv() {
        // An editable install somewhere else would be the original, whatever the checkout holds.
        python.splice(..0, [root.join("src"), root.to_owned()]);
    }
    let lists = ["PATH", "VIRTUAL_ENV", "NODE_PATH"].map(|name| (name, paths(name))).into_iter();
    let lists = lists.chain([("PYTHONPATH", python)]).filter(|(_, list)| !list.is_empty());
    let mut env: Vec<_> =
        lists.filter_map(|(name, list)| Some((name, env::join_paths(list).ok()?))).collect();
    // A target folder that two trees share makes the user's next build take one for the other.
    if has("Cargo.toml") || env::var_os("CARGO_TARGET_DIR").is_some() {
        env.extend(
            ["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"]
                .map(|name| (name, root.join("target").into())),
        );
    }
    env.push(("PWD", root.into()));
    env
}
