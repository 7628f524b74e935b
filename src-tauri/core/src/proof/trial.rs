//! One run of the checks in a scratch checkout, on a chosen mix of old and new files.

use std::time::Duration;

use super::leftovers::Leftovers;
use super::roles::Role;
use super::subject::{Edit, Subject};
use super::written_tests;
use crate::checkout::retry::{self, Retries};
use crate::checkout::scratch::{Scratch, TrialResult};
use crate::checkout::{Checkout, write};
use crate::checks::{Options, Runner};
use crate::git::path::{Paths, RepoPath};
use crate::model::{CheckResult, Error, Result};
use crate::sys::{disk, files};

/// A check that takes this many times as long as `usual`, and this much more, hangs. A test of a
/// deadlock does so on the old code.
const HANG_FACTOR: f64 = 5.0;
const HANG_SECONDS: f64 = 10.0;

#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub commit: Option<&'a str>,
    /// Copied from the working folder.
    pub bring: &'a Paths,
    /// Copied from the user's own checkout, for a task.
    pub originals: &'a Paths,
    /// Never copied from the working folder, wherever they lie.
    pub without: &'a Paths,
    /// Taken back to how the run found them. Of a manifest, only the runner's settings are.
    pub undo: &'a [&'a Edit],
    /// Tests among the code that is taken back stay new.
    pub keeps_inline_tests: bool,
    /// Only for a control: it proves nothing.
    pub with_teams_caches: bool,
}

static NONE: Paths = Paths::new();

impl<'t> Trial<'t> {
    /// The commit alone.
    pub fn bare(subject: &'t Subject, leftovers: &'t Leftovers) -> Self {
        Self { without: &leftovers.team, ..Self::whole(subject, &NONE) }
    }

    /// The commit with `all` that the working folder holds.
    pub fn whole(subject: &'t Subject, all: &'t Paths) -> Self {
        let commit = subject.commit.as_deref();
        Self {
            commit,
            bring: all,
            originals: &NONE,
            without: &NONE,
            undo: &[],
            keeps_inline_tests: false,
            with_teams_caches: false,
        }
    }

    /// Runs the checks until one fails.
    pub fn run(self, subject: &Subject, runner: Runner) -> Result<TrialResult> {
        self.within(subject, runner, |checkout| checkout.check())
    }

    /// `usual` are results by whose time a hang is told.
    pub fn run_each(
        self,
        subject: &Subject,
        runner: Runner,
        usual: &[CheckResult],
    ) -> Result<TrialResult<Vec<CheckResult>>> {
        let run = |checkout: &Checkout, line: &String| {
            let seconds = usual.iter().find(|it| it.command == *line).map(|it| it.seconds);
            let limit = seconds.map(|it| Duration::from_secs_f64(it * HANG_FACTOR + HANG_SECONDS));
            let first = checkout.run(line, Options { limit, ..Options::default() });
            if first.exit_code.is_some() || limit.is_none() || runner.keeper.is_cut() {
                return first;
            }
            // A first build may have taken the time. Only tests that had begun can be said to hang.
            checkout.run(line, Options { limit: first.tests.and(limit), ..Options::default() })
        };
        let checks = &runner.settings.checks;
        self.within(subject, runner, |checkout| checks.iter().map(|it| run(checkout, it)).collect())
    }

    /// Does `work` after `setup`. A registry that is down is waited for, so that it leaves no gap.
    pub fn within<T>(
        self,
        subject: &Subject,
        runner: Runner,
        mut work: impl FnMut(&Checkout) -> T,
    ) -> Result<TrialResult<T>> {
        let mut retries = Retries::new(runner);
        loop {
            match self.write(subject, runner)?.after_setup(&mut work) {
                TrialResult::SetupFailed(failed)
                    if retry::blames_the_network(&failed) && retries.allow(&failed) =>
                {
                    retries.wait(&failed, || false);
                }
                result => return Ok(result),
            }
        }
    }

    pub fn write<'a>(self, subject: &'a Subject, runner: Runner<'a>) -> Result<Scratch<'a>> {
        if runner.keeper.is_cut() {
            return Err(Error::refused(
                "It was ended early.",
                "It runs again when the run goes on.",
            ));
        }
        (runner.show)("Making a fresh checkout");
        let mut scratch = Scratch::new(&subject.repository, self.commit, self.without, runner)?;
        if self.with_teams_caches {
            scratch = scratch.with_teams_caches();
        }
        scratch.checkout.bring(self.bring, self.without)?;
        scratch.checkout.bring_originals(self.originals)?;
        let (root, mut whole) = (scratch.checkout.root(), Vec::new());
        for edit in self.undo {
            let file = edit.path().under(&root);
            let is_link_to_a_commit = [&edit.change.old, &edit.change.new]
                .into_iter()
                .flatten()
                .any(|it| it.starts_with("160000"));
            match &edit.change.old {
                _ if is_link_to_a_commit => {}
                _ if edit.role == Role::Mixed => {
                    let text = edit.restored(&subject.roles);
                    text.map(|text| disk::write(&file, text.as_bytes())).transpose()?;
                }
                _ if self.keeps_inline_tests
                    && let Some(text) = written_tests::on_old_code(edit) =>
                {
                    disk::write(&file, text.as_bytes())?;
                }
                Some(entry) => whole.push((edit.uncommitted, (edit.path(), entry.as_str()))),
                None => {
                    disk::remove_all(&file)?;
                    let folders = edit.path().folders().rev();
                    folders
                        .map(|it| RepoPath::from(it).under(&root))
                        .find(|it| !files::remove_if_empty(it));
                }
            }
        }
        let stored = |wanted: bool| {
            whole
                .iter()
                .filter(move |(uncommitted, _)| *uncommitted == wanted)
                .map(|(_, file)| *file)
        };
        if stored(false).next().is_some() {
            write::files(&subject.repository, &scratch.checkout.top, stored(false))?;
        }
        if stored(true).next().is_some() {
            let index = subject.objects.scratch()?;
            subject.objects.checkout(stored(true), &root, index.path())?.run()?;
        }
        Ok(scratch)
    }
}
