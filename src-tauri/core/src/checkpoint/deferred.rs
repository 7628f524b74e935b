//! The team's work that could not be committed when it was done.

use std::time::Duration;

use super::Recorder;
use super::manifest::Skipped;
use crate::git::commit::{self, Staging};
use crate::git::repository::{Head, Repository};
use crate::git::state::GitState;
use crate::model::{AUTODEV, Level, Result, Timestamp, text};
use crate::store::{Store, TreeLock};

pub(super) const SUBJECT: &str = "Commit the work of earlier turns";

impl Recorder {
    /// Commits it, if nothing is in the way any more.
    pub(super) fn commit_deferred(&mut self) -> Result<()> {
        let run = self.store.try_read::<GitState>()?;
        if !is_possible(&self.repository, &run)? {
            return Ok(());
        }
        let (head, message) =
            (self.repository.head()?, commit::message(SUBJECT, "", AUTODEV, None));
        // What went wrong is told when the next piece of work meets it.
        let Ok(made) =
            self.committer.commit(&self.repository, &head, &self.staging_of(&run), &message)
        else {
            return Ok(());
        };
        self.change_run(|run| (run.deferred, run.blocker) = Default::default())?;
        let committed = made.map(|commit| {
            format!("Committed the work of earlier turns as {}.", text::first_chars(&commit, 8))
        });
        committed
            .map_or(Ok(()), |message| self.store.lock()?.log(Level::Info, "git.committed", message))
    }

    /// The commit that a landing would merge. Deferred work is in it, though no branch has it yet.
    pub fn commit_to_land(&mut self, run: &GitState) -> Result<Option<String>> {
        let tip = match run.branch.as_ref().and_then(|branch| branch.name.as_ref()) {
            Some(name) if run.commits => self.repository.tip(name)?,
            _ => self.repository.head()?.commit,
        };
        if run.deferred.is_empty() {
            return Ok(tip);
        }
        let (head, staging) = (Head { branch: None, commit: tip }, self.staging_of(run));
        Ok(self.committer.build(&self.repository, &head, &staging, SUBJECT)?.or(head.commit))
    }

    fn staging_of(&self, run: &GitState) -> Staging {
        Staging::as_on_disk(run.deferred.clone(), &Skipped::default(), &self.repository.root)
            .without(&run.own)
    }
}

fn is_possible(repository: &Repository, run: &GitState) -> Result<bool> {
    Ok(run.commits
        && !run.deferred.is_empty()
        && !repository.git_dir.join("index.lock").exists()
        && run.obstacle(repository, &repository.head()?).is_none())
}

/// Makes up for deferred commits of a run at rest. `held` is the tree's lock, if the caller has it.
/// With nothing deferred it reads one file.
pub fn catch_up(store: &Store, held: Option<&TreeLock>) -> Result<()> {
    let run = store.read::<GitState>();
    if run.deferred.is_empty() {
        return Ok(());
    }
    let (repository, is_ours) = (Repository::open(store)?, store.has_own_worktree());
    if !is_ours && !is_possible(&repository, &run)? {
        return Ok(());
    }
    let lock = held.cloned().map_or_else(|| store.lock_tree(Duration::ZERO), Ok)?;
    if is_ours {
        let branch = run.branch.as_ref().and_then(|branch| branch.name.as_deref());
        repository.clear_dead_locks(branch, Timestamp::UNIX_EPOCH)?;
        if !is_possible(&repository, &run)? {
            return Ok(());
        }
    }
    let state = store.run();
    // The files of a job that was cut short are not yet told apart from the user's.
    if state.job.is_none() && state.unrecorded.is_none() {
        Recorder::open(store, &lock)?.record_edits(&lock, &mut |_| {})?;
    }
    Ok(())
}
