//! Giving a checkout a Python environment of its own.
//!
//! An editable install names one source tree, and the next `pip install -e .` overwrites it. So an
//! environment in the user's checkout is copied. Any other gets a thin virtualenv laid over it,
//! which sees its packages, has its editable installs for this checkout, and takes all new ones.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use fs_err as fs;
use serde::Deserialize;

use super::{Environment, Site};
use crate::git::well_known::OWN_RECEIPT;
use crate::model::Result;
use crate::sys::files::{entries, write_like};
use crate::sys::{copy, disk};

const OVERLAY: &str = ".autodev-venv";
const SCRIPTS: &str = if cfg!(windows) { "Scripts" } else { "bin" };

/// Makes a virtualenv at its argument, and describes the interpreter that it runs on.
const MAKE_OVERLAY: &str = r#"
import sys
del sys.path[0]
import json, os, site, sysconfig, venv
venv.create(sys.argv[1], symlinks=os.name != "nt")
sites = site.getsitepackages() + [site.getusersitepackages()]
scripts = [sysconfig.get_path("scripts"), os.path.dirname(sys.executable)]
if site.ENABLE_USER_SITE:
    scripts.insert(0, os.path.join(site.getuserbase(), "bin"))
print(json.dumps({"program": sys.executable, "sites": [it for it in sys.path if it in sites], "scripts": scripts}))
"#;

#[derive(Deserialize)]
struct Interpreter {
    program: PathBuf,
    /// Its folders of packages, in the order of import.
    sites: Vec<PathBuf>,
    scripts: Vec<PathBuf>,
}

pub(super) fn is_environment(folder: &Path) -> bool {
    folder.join("pyvenv.cfg").is_file() || folder.join("conda-meta").is_dir()
}

fn site_packages(environment: &Path) -> Vec<PathBuf> {
    let versions = entries(&environment.join("lib")).chain([environment.join("Lib")]);
    let sites = versions.filter(|it| !it.is_symlink()).map(|it| it.join("site-packages"));
    sites.filter(|site| site.is_dir()).collect()
}

/// What in `environment` may name its own folder, or the source of an editable install.
pub(super) fn wiring(environment: &Path) -> Vec<PathBuf> {
    let mut found: Vec<_> =
        entries(environment).chain(entries(&environment.join(SCRIPTS))).collect();
    for entry in site_packages(environment).iter().flat_map(|site| entries(site)) {
        found.push(if entry.is_dir() { entry.join("direct_url.json") } else { entry });
    }
    found
}

pub(super) fn set_up(site: &Site, environment: &mut Environment) -> Result<()> {
    let path: Vec<PathBuf> = env::var_os("PATH").iter().flat_map(env::split_paths).collect();
    let named = |name| env::var_os(name).map(PathBuf::from).filter(|it| it.is_absolute());
    let (virtual_env, conda) = (named("VIRTUAL_ENV"), named("CONDA_PREFIX"));
    let on_path = path.iter().filter_map(|folder| Some(folder.parent()?.to_owned()));
    let mut has_own = false;
    for active in virtual_env.iter().chain(&conda).cloned().chain(on_path) {
        if active.is_absolute() && site.is_inside(&active) && is_environment(&active) {
            copy_if_missing(site, &active)?;
            has_own = true;
        }
    }
    // `uv sync` would point that one at this checkout. Without it, uv makes `.venv`.
    if named("UV_PROJECT_ENVIRONMENT").is_some_and(|it| !site.is_inside(&it)) {
        environment.variables.insert("UV_PROJECT_ENVIRONMENT", None);
    }
    let outside = virtual_env.filter(|active| !site.is_inside(active));
    if has_own && outside.is_none() {
        return Ok(());
    }

    let overlay = site.root.join(OVERLAY);
    let has = |name: &str| site.root.join(name).exists();
    let is_package = has("pyproject.toml") || has("setup.py");
    let is_python = is_package || has("requirements.txt") || has("environment.yml");
    let has_virtualenv = entries(site.root).any(|it| it != overlay && is_environment(&it));
    if is_package && !has_virtualenv {
        put_sources_first(site, environment);
    }
    if outside.is_none() && !overlay.exists() && (!is_python || has_virtualenv && conda.is_none()) {
        return Ok(());
    }
    let is_activated = outside.is_some() || conda.is_some();
    let mut folders = outside.iter().map(|active| active.join(SCRIPTS)).chain(path);
    let python = folders.find_map(|folder| match site.is_inside(&folder) {
        true => None,
        false => ["python", "python3"].iter().find_map(|name| which::which(folder.join(name)).ok()),
    });
    let is_laid =
        python.map(|python| lay_overlay(site, &overlay, &python)).transpose()? == Some(true);
    if is_laid {
        environment.first_on_path = Some(overlay.join(SCRIPTS));
    }
    if is_activated {
        environment.variables.insert("VIRTUAL_ENV", is_laid.then(|| overlay.into()));
    }
    Ok(())
}

/// For an interpreter that no variable leads to, such as that of pipx or one that a check names.
fn put_sources_first(site: &Site, environment: &mut Environment) {
    let given = env::var_os("PYTHONPATH");
    let given =
        given.iter().flat_map(env::split_paths).map(|it| site.relocation.path(&it).unwrap_or(it));
    let sources = [site.root.join("src"), site.root.to_owned()];
    if let Ok(list) = env::join_paths(sources.into_iter().filter(|it| it.is_dir()).chain(given)) {
        environment.variables.insert("PYTHONPATH", Some(list));
    }
}

/// Whether `setup` makes the virtualenv itself, and might refuse to replace one.
fn is_made_by(setup: &[String]) -> bool {
    let makers = ["uv venv", "uv sync", "-m venv", "-m virtualenv"];
    setup
        .iter()
        .any(|line| line.starts_with("virtualenv ") || makers.iter().any(|it| line.contains(it)))
}

/// Without the copy, `pip` and `python` would be the next ones on `PATH`, which are the user's.
fn copy_if_missing(site: &Site, active: &Path) -> Result<()> {
    let Some(copy) = site.relocation.path(active) else { return Ok(()) };
    if copy.symlink_metadata().is_ok() || is_made_by(&site.settings.setup) {
        return Ok(());
    }
    // The team can write the checkout, and this runs outside the sandbox.
    for folder in copy.ancestors().take_while(|folder| *folder != site.top) {
        disk::refuse_link(folder)?;
    }
    // Under another name first, so that a kill leaves no half of one in its place.
    let partial = disk::suffixed(&copy, ".partial-env");
    copy::remove(&partial)?;
    let mut relocation = site.relocation.clone();
    relocation.add(&dunce::canonicalize(active)?, &copy);
    relocation.copy(active, &partial, &|_| true)?;
    seal(&partial, b"")?;
    Ok(fs::rename(partial, copy)?)
}

/// Keeps a finished environment out of the commits, and its files from passing for edits by hand.
fn seal(environment: &Path, receipt: &[u8]) -> Result<()> {
    fs::write(environment.join(".gitignore"), "*\n")?;
    Ok(fs::write(environment.join(OWN_RECEIPT), receipt)?)
}

/// Says whether there is an overlay over `python` now. One that cannot make a virtualenv gets none.
fn lay_overlay(site: &Site, overlay: &Path, python: &Path) -> Result<bool> {
    let receipt = python.as_os_str().as_encoded_bytes();
    if disk::read(&overlay.join(OWN_RECEIPT))?.as_deref() == Some(receipt) {
        return Ok(true);
    }
    disk::remove_all(overlay)?;
    // In the user's folder, by which a version manager picks the interpreter.
    let mut make = Command::new(python);
    make.args(["-E", "-c", MAKE_OVERLAY])
        .arg(overlay)
        .current_dir(site.original)
        .stdin(Stdio::null());
    let said = make.output().map(|output| output.stdout).unwrap_or_default();
    let last_line = said.trim_ascii_end().rsplit(|byte| *byte == b'\n').next().unwrap_or_default();
    let interpreter = serde_json::from_slice::<Interpreter>(last_line);
    let (Ok(interpreter), Some(own)) = (interpreter, site_packages(overlay).pop()) else {
        tracing::warn!("{} cannot make a virtualenv", python.display());
        disk::remove_all(overlay)?;
        return Ok(false);
    };
    link_packages(site, &interpreter, &own)?;
    wrap_scripts(&interpreter, python, &overlay.join(SCRIPTS))?;
    seal(overlay, receipt)?;
    Ok(true)
}

/// A folder that a `.pth` file names is searched, but its own `.pth` files are not read. So those
/// are copied, and with them the modules by which editable installs find their sources.
fn link_packages(site: &Site, interpreter: &Interpreter, own: &Path) -> Result<()> {
    let lines =
        interpreter.sites.iter().map(|it| [it.as_os_str().as_encoded_bytes(), b"\n"].concat());
    // The files are read in the order of their names, and the others may import from these folders.
    fs::write(own.join("!below.pth"), lines.flatten().collect::<Vec<u8>>())?;
    let mut relocation = site.relocation.clone();
    for file in interpreter.sites.iter().rev().flat_map(|folder| entries(folder)) {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let is_finder = name.ends_with(".py") && name.starts_with('_') && name.contains("editable");
        if !name.ends_with(".pth") && !is_finder {
            continue;
        }
        let Ok(text) = fs::read(&file) else { continue };
        relocation.follow_links_in(&text);
        let text = relocation.text(&text).unwrap_or(text);
        // `flake8 .` reads every folder of the checkout.
        let head: &[u8] = if is_finder { b"# flake8: noqa\n" } else { b"" };
        fs::write(own.join(&*name), [head, &text].concat())?;
    }
    Ok(())
}

/// Gives the overlay each script, such as `pytest`, that would otherwise run on the interpreter below.
fn wrap_scripts(interpreter: &Interpreter, python: &Path, own: &Path) -> Result<()> {
    // `sh` reads the second line as a command and Python as a string. A `#!` line could hold
    // neither a space nor a long path.
    let head =
        format!("#!/bin/sh\n'''exec' \"{}\" \"$0\" \"$@\"\n' '''\n", own.join("python").display());
    let folder = interpreter.program.parent().unwrap_or(Path::new("/"));
    let named = [folder.as_os_str().as_encoded_bytes(), b"/python"].concat();
    for script in interpreter.scripts.iter().flat_map(|folder| entries(folder)) {
        let (Some(name), Ok(metadata)) = (script.file_name(), script.metadata()) else { continue };
        if !metadata.is_file()
            || metadata.len() > 16 * 1024
            || script.extension().is_some_and(|it| it == "py")
        {
            continue;
        }
        let Ok(text) = fs::read(&script) else { continue };
        let lines = if text.starts_with(b"#!/bin/sh\n'''exec'") { 3 } else { 1 };
        let Some(end) = memchr::memchr_iter(b'\n', &text).nth(lines - 1) else { continue };
        if !text.starts_with(b"#!") || memchr::memmem::find(&text[..end], &named).is_none() {
            continue;
        }
        // Beside `python` lie the shims of a version manager.
        let wins = which::which(name).map_or(true, |found| {
            found.parent() == python.parent()
                || same_file::is_same_file(found, &script).unwrap_or(false)
        });
        if wins && !own.join(name).exists() {
            write_like(&own.join(name), &[head.as_bytes(), &text[end + 1..]].concat(), &metadata)?;
        }
    }
    Ok(())
}
