//! Fresh checkouts that can run. The replays, `land` and every worktree get theirs from here.

mod packages;
mod relocate;
pub mod retry;
pub mod scratch;
pub mod write;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub use packages::edited_by_hand;

use crate::checks::{Place, Runner};
use crate::git::path::{Paths, RepoPath};
use crate::git::repository::Repository;
use crate::git::well_known::{self, Known};
use crate::model::{CheckResult, Result, Settings};
use crate::sys::copy::Copy;
use crate::sys::disk;

/// A second copy of the project's files, beside the one that `source` is in.
pub struct Checkout<'a> {
    pub source: &'a Repository,
    /// The top of its working tree.
    pub top: PathBuf,
}

/// Makes a new worktree of `source` able to run. `runner` has the settings that it goes by.
/// Gives the command of `setup` that failed, if one did.
pub fn prepare(source: &Repository, top: &Path, runner: &Runner) -> Result<Option<CheckResult>> {
    let checkout = Checkout { source, top: top.to_owned() };
    write::submodules(&source.top, top, "HEAD")?;
    checkout.furnish(runner, &Paths::new())?;
    Ok(checkout.set_up(runner))
}

/// The ignored paths that `copy` and `.worktreeinclude` ask for.
pub fn asked_for(source: &Repository, settings: &Settings) -> Result<Paths> {
    let file = [&source.root, &source.top].map(|folder| folder.join(".worktreeinclude"));
    let file = file.into_iter().find(|file| file.is_file());
    let prefix = String::from_utf8_lossy(&source.prefix);
    let patterns = settings.copy.iter().map(|path| {
        let path = path.trim().trim_start_matches("./").trim_matches('/');
        OsString::from(format!("--exclude=/{prefix}{path}"))
    });
    let listed =
        file.map(|file| OsString::from_iter(["--exclude-from=".as_ref(), file.as_os_str()]));
    let rules: Vec<OsString> = patterns.chain(listed).collect();
    if rules.is_empty() {
        return Ok(Paths::new());
    }
    let (mut asked, ignored) = (source.untracked_matching(rules)?, source.ignored()?);
    asked.retain(|path| path.overlaps(&ignored));
    Ok(asked)
}

impl Checkout<'_> {
    /// The project's folder in it.
    pub fn root(&self) -> PathBuf {
        RepoPath::from(&*self.source.prefix).under(&self.top)
    }

    /// Copies in what was asked for, and with no `setup` the installed packages, less `without`.
    fn furnish(&self, runner: &Runner, without: &Paths) -> Result<()> {
        let source = self.source;
        let mut paths = asked_for(source, runner.settings)?;
        if runner.settings.setup.is_empty() {
            let known = source
                .ignored()?
                .into_iter()
                .filter_map(|path| well_known::classify(&path, &source.root));
            paths
                .extend(known.filter(|(_, known)| *known == Known::Packages).map(|(path, _)| path));
            // In a monorepo the packages are installed above the project.
            let above =
                source.root.ancestors().skip(1).take_while(|it| it.starts_with(&source.top));
            for (depth, _) in above.enumerate().filter(|(_, it)| it.join("node_modules").is_dir()) {
                paths.insert(format!("{}node_modules", "../".repeat(depth + 1)).as_bytes().into());
            }
        }
        if !paths.is_empty() {
            (runner.show)("Copying what a fresh checkout needs");
        }
        self.bring(&paths, without)
    }

    /// Makes each of `paths` what it is in the project's folder, less `without`. It is a copy and
    /// never a link: through a link a check would write to the original, and test the original.
    pub fn bring(&self, paths: &Paths, without: &Paths) -> Result<()> {
        let (from, to) = (&self.source.root, self.root());
        let wanted = |path: &Path| {
            !path.ends_with(".git")
                && !path.strip_prefix(from).is_ok_and(|it| without.contains(&RepoPath::of(it)))
        };
        for path in paths {
            if path.under(from).symlink_metadata().is_err() {
                disk::remove_file(&path.under(&to))?;
            }
            Copy { moved: (&self.source.top, &self.top), wanted: &wanted }
                .tree(&path.under(from), &path.under(&to))?;
            relocate::packages(&path.under(&to), &self.source.top, &self.top)?;
        }
        Ok(())
    }

    /// Runs `setup`, and gives the command that failed, if one did.
    fn set_up(&self, runner: &Runner) -> Option<CheckResult> {
        self.run(runner, &runner.settings.setup).filter(|last| !last.passed())
    }

    /// Runs `commands` until one fails, and gives the last that ran.
    fn run<'c>(
        &self,
        runner: &Runner,
        commands: impl IntoIterator<Item = &'c String>,
    ) -> Option<CheckResult> {
        let (folder, mut last) = (self.root(), None::<CheckResult>);
        for line in commands {
            // Anew for each, since `setup` may make a virtualenv.
            let env = relocate::environment(&self.source.top, &self.top, &folder);
            if !last.insert(runner.run(line, Place { folder: &folder, env: &env })).passed() {
                break;
            }
        }
        last
    }
}
