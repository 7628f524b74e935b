//! Builds the web app that both programs embed, and tells them where it is in `AUTODEV_UI`.
//!
//! `AUTODEV_UI_DIST=<folder>` names one that is already built.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// What npm makes in `ui/`.
const PRODUCTS: [&str; 2] = ["node_modules", "dist"];

fn main() {
    if let Err(cause) = build() {
        println!("cargo::error={cause}");
    }
}

fn build() -> Result<()> {
    println!("cargo::rerun-if-env-changed=AUTODEV_UI_DIST");
    let dist = match env::var_os("AUTODEV_UI_DIST").filter(|dist| !dist.is_empty()) {
        Some(dist) => {
            println!("cargo::rerun-if-changed={}", dist.display());
            std::path::absolute(dist)?
        }
        None => web_app()?,
    };
    println!("cargo::rustc-env=AUTODEV_UI={}", dist.display());
    #[cfg(feature = "desktop")]
    configure_tauri(&dist)?;
    Ok(())
}

/// Only the window cannot do without the web app: the command line loses its phone page.
fn web_app() -> Result<PathBuf> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let dist = out.join("dist");
    remove(&dist)?;
    fs::create_dir(&dist)?;
    if let Err(cause) = npm_build(&out.join("ui"), &dist) {
        if cfg!(feature = "desktop") {
            return Err(format!("cannot build the app's pages: {cause}").into());
        }
        println!("cargo::rerun-if-env-changed=PATH");
        println!("cargo::warning=the phone page is missing from this build: {cause}");
    }
    Ok(dist)
}

/// Works on a copy, because a build may write nowhere but in `OUT_DIR`.
fn npm_build(work: &Path, dist: &Path) -> Result<()> {
    fs::create_dir_all(work)?;
    for stale in sources(work)? {
        remove(&stale)?;
    }
    for source in sources(Path::new("ui"))? {
        println!("cargo::rerun-if-changed={}", source.display());
        copy_into(&source, work)?;
    }
    let lock = fs::read("ui/package-lock.json")?;
    let installed = work.join("node_modules/.installed-lock");
    if fs::read(&installed).ok().as_ref() != Some(&lock) {
        run(npm(work).args(["ci", "--include=dev", "--no-audit", "--no-fund"]))?;
        fs::write(installed, lock)?;
    }
    run(npm(work).args(["run", "build", "--", "--outDir"]).arg(dist))
}

fn npm(folder: &Path) -> Command {
    let mut npm = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    // Cargo reads this script's stdout as instructions.
    npm.current_dir(folder).stdout(io::stderr());
    npm
}

fn run(npm: &mut Command) -> Result<()> {
    let status = npm
        .status()
        .map_err(|cause| format!("npm did not start ({cause}). Install Node.js 20.19 or later."))?;
    if !status.success() {
        return Err(format!("npm failed ({status}). Build with -vv to see its output.").into());
    }
    Ok(())
}

fn sources(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = entries(folder)?;
    paths.retain(|path| !PRODUCTS.iter().any(|product| path.ends_with(product)));
    Ok(paths)
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect()
}

fn copy_into(source: &Path, folder: &Path) -> io::Result<()> {
    let target = folder.join(source.file_name().unwrap_or_default());
    if !source.is_dir() {
        return fs::copy(source, target).map(drop);
    }
    fs::create_dir(&target)?;
    entries(source)?.iter().try_for_each(|entry| copy_into(entry, &target))
}

fn remove(path: &Path) -> io::Result<()> {
    match path.metadata() {
        Ok(metadata) if metadata.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
}

#[cfg(feature = "desktop")]
fn configure_tauri(dist: &Path) -> Result<()> {
    // Tauri reads a Windows path with its drive letter as a URL, unless the path is verbatim.
    let dist = fs::canonicalize(dist)?;
    println!(r#"cargo::rustc-env=TAURI_CONFIG={{"build":{{"frontendDist":{dist:?}}}}}"#);
    println!("cargo::rerun-if-changed=src-tauri/capabilities");
    let attributes =
        tauri_build::Attributes::new().capabilities_path_pattern("src-tauri/capabilities/*.json");
    Ok(tauri_build::try_build(attributes).map_err(|cause| format!("{cause:#}"))?)
}
