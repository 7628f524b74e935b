//! Fresh checkouts that can run. The replays, `land` and every worktree get theirs from here.

mod instructions;
mod packages;
pub mod retry;
pub mod scratch;
pub mod write;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use packages::{edited_by_hand, wiring_fingerprints};

use crate::checks::{Options, Place, Runner};
use crate::git::path::{self, Paths, RepoPath};
use crate::git::repository::Repository;
use crate::git::state::GitState;
use crate::git::well_known::{self, Known};
use crate::model::{CheckResult, Level, Result, Settings, text};
use crate::relocate::files::without_dots;
use crate::relocate::{self, Environment, Relocation};
use crate::sandbox::Layer;
use crate::store::Store;
use crate::sys::{disk, side_by_side};

/// A second copy of the project's files, beside the one that `source` is in.
pub struct Checkout<'a> {
    source: &'a Repository,
    /// The top of its working tree.
    pub top: PathBuf,
    /// What its commands write outside it, unless it is the team's to work in.
    pub layer: Option<Arc<Layer>>,
    relocation: Relocation,
    runner: Runner<'a>,
}

/// Makes the worktree that `runner` works in able to run, with files of `source`. It can be repeated,
/// and then replaces no file that the team may have changed.
/// Gives the command of `setup` that failed, if one did.
pub fn prepare(source: &Repository, runner: Runner) -> Result<Option<CheckResult>> {
    let worktree = Repository::open(runner.store)?;
    let checkout = Checkout::new(source, worktree.top.clone(), runner)?;
    relocate::note_origin(&worktree, &source.top)?;
    write::submodules(&source.top, &worktree.top, "HEAD")?;

    let has_begun = runner.store.try_read::<GitState>()?.first.is_some();
    let teams = if has_begun { worktree.uncommitted()? } else { Paths::new() };
    let mut paths = checkout.needed()?;
    if has_begun {
        paths.retain(|path| path.under(&worktree.root).symlink_metadata().is_err());
    }
    checkout.bring(&paths, &Paths::new())?;
    keep_out_of_commits(&worktree, paths)?;
    bring_instructions(source, runner.store)?;

    let failed = checkout.set_up();
    if !runner.settings.setup.is_empty() {
        worktree.note_setup_changes(&teams)?;
    }
    Ok(failed)
}

/// Gives the worktree of `store` the user's own instructions for agent CLIs, as far as it lacks them.
pub fn bring_instructions(source: &Repository, store: &Store) -> Result<()> {
    let worktree = Repository::open(store)?;
    let paths = instructions::untracked(source, &worktree.top)?;
    if paths.is_empty() {
        return Ok(());
    }
    let relocation = Relocation::to(&worktree.top, source, store)?;
    for path in &paths {
        let [from, to] = [&source.root, &worktree.root].map(|root| without_dots(&path.under(root)));
        relocation.copy(&from, &to, &|_| true)?;
    }
    keep_out_of_commits(&worktree, paths)
}

/// The rule that ignores a copy may itself be uncommitted, or there may be none.
fn keep_out_of_commits(worktree: &Repository, mut copies: Paths) -> Result<()> {
    if copies.is_empty() {
        return Ok(());
    }
    let uncommitted = worktree.uncommitted()?;
    copies.retain(|path| path.overlaps(&uncommitted));
    if copies.is_empty() { Ok(()) } else { worktree.leave_out(&copies) }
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

impl<'a> Checkout<'a> {
    fn new(source: &'a Repository, top: PathBuf, runner: Runner<'a>) -> Result<Self> {
        let relocation = Relocation::to(&top, source, runner.store)?;
        Ok(Self { source, relocation, top, layer: None, runner })
    }

    /// The project's folder in it.
    pub fn root(&self) -> PathBuf {
        without_dots(&RepoPath::from(&*self.source.prefix).under(&self.top))
    }

    /// What was asked for, and with no `setup` the installed packages.
    fn needed(&self) -> Result<Paths> {
        let source = self.source;
        let mut paths = asked_for(source, self.runner.settings)?;
        if self.runner.settings.setup.is_empty() {
            // Not every project has a rule that ignores its virtualenv.
            let others = source.git("ls-files").args(["-z", "--others", "--directory"]);
            let (others, ignored) = side_by_side(|| others.run(), || source.ignored());
            let others = others?;
            let untracked = ignored?.into_iter().chain(path::fields(&others).map(RepoPath::from));
            let known = untracked.filter_map(|path| well_known::classify(&path, &source.root));
            paths
                .extend(known.filter(|(_, known)| *known == Known::Packages).map(|(path, _)| path));
            // In a monorepo the packages are installed above the project.
            let above =
                source.root.ancestors().skip(1).take_while(|it| it.starts_with(&source.top));
            for (depth, _) in above.enumerate().filter(|(_, it)| it.join("node_modules").is_dir()) {
                paths.insert(format!("{}node_modules", "../".repeat(depth + 1)).as_bytes().into());
            }
        }
        Ok(paths)
    }

    /// Makes each of `paths` what it is in the project's folder, less `without`.
    pub fn bring(&self, paths: &Paths, without: &Paths) -> Result<()> {
        self.bring_from(&self.source.root, paths, without)
    }

    /// Makes each of `paths` what it is in the user's own checkout, if the source is a task's and
    /// the user has such a file.
    pub fn bring_originals(&self, paths: &Paths) -> Result<()> {
        let original = self.runner.store.project_root();
        let mut paths = paths.clone();
        paths.retain(|path| original != self.source.root && path.under(original).exists());
        self.bring_from(original, &paths, &Paths::new())
    }

    fn bring_from(&self, from: &Path, paths: &Paths, without: &Paths) -> Result<()> {
        if !paths.is_empty() {
            (self.runner.show)("Copying what a fresh checkout needs");
        }
        let wanted = |path: &Path| {
            !path.ends_with(".git")
                && !path.strip_prefix(from).is_ok_and(|it| without.contains(&RepoPath::of(it)))
        };
        for path in paths {
            let [from, to] = [from, &self.root()].map(|root| without_dots(&path.under(root)));
            if from.symlink_metadata().is_err() {
                disk::remove_file(&to)?;
            }
            let left_out = self.relocation.copy(&from, &to, &wanted)?;
            if !left_out.is_empty() {
                let message = format!(
                    "The copy of {path} leaves out what was built for the original: {}. A build makes that again.",
                    text::counted(left_out.len(), "file")
                );
                self.runner.store.project().note(Level::Info, "checkout.left_out", message);
            }
        }
        Ok(())
    }

    /// Runs `setup`, and gives the command that failed, if one did.
    pub fn set_up(&self) -> Option<CheckResult> {
        let options = Options { is_setup: true, ..Options::default() };
        let mut results = self.runner.settings.setup.iter().map(|line| self.run(line, options));
        results.find(|result| !result.passed())
    }

    /// Runs the checks until one fails, and gives the last.
    pub fn check(&self) -> CheckResult {
        let mut last = CheckResult { exit_code: Some(0), ..CheckResult::default() };
        for line in &self.runner.settings.checks {
            last = self.run(line, Options::default());
            if !last.passed() {
                break;
            }
        }
        last
    }

    pub fn check_each(&self, checks: &[String]) -> Vec<CheckResult> {
        checks.iter().map(|line| self.run(line, Options::default())).collect()
    }

    pub fn run(&self, line: &str, options: Options) -> CheckResult {
        let place = Place {
            folder: &self.root(),
            environment: self.environment(),
            layer: self.layer.as_ref(),
        };
        self.runner.run(line, place, options)
    }

    /// Ask anew for each command, since `setup` may make a virtualenv.
    pub fn environment(&self) -> Result<Environment> {
        let Runner { store, settings, .. } = self.runner;
        Environment::new(&self.relocation, &self.top, &self.root(), store, settings)
    }

    /// The source's untracked instructions for agent CLIs.
    pub fn missing_instructions(&self) -> Result<Paths> {
        instructions::untracked(self.source, &self.top)
    }
}
