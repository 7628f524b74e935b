//! One run of the checks in a scratch checkout, on a chosen mix of old and new files.

use super::roles::Role;
use super::subject::{Edit, Subject};
use crate::checkout::retry::{self, Retries};
use crate::checkout::scratch::{Scratch, TrialResult};
use crate::checkout::write;
use crate::checks::Runner;
use crate::git::path::{Paths, RepoPath};
use crate::model::{Error, Result};
use crate::sys::{disk, files};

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
    /// Only for a control: it proves nothing.
    pub with_teams_caches: bool,
}

impl Trial<'_> {
    /// A registry that is down is waited for, so that it leaves no gap in the proof.
    pub fn run(self, subject: &Subject, runner: Runner) -> Result<TrialResult> {
        let mut retries = Retries::new(runner);
        loop {
            match self.run_once(subject, runner)? {
                TrialResult::SetupFailed(failed)
                    if retry::blames_the_network(&failed) && retries.allow(&failed) =>
                {
                    retries.wait(&failed, || false);
                }
                result => return Ok(result),
            }
        }
    }

    fn run_once(self, subject: &Subject, runner: Runner) -> Result<TrialResult> {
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
        Ok(scratch.check())
    }
}
