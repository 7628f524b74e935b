//! One job from its start to its closing checkpoint and commit.

use std::collections::HashSet;
use std::thread::{self, Scope};

use super::context::JobContext;
use super::turn;
use crate::checkout::scratch;
use crate::checkpoint::{self, Recorder};
use crate::git::path::Paths;
use crate::model::{Changes, Request, Result, Snapshot, Timestamp, Unrecorded, Work};
use crate::proof::notes;
use crate::relocate::Environment;
use crate::rules::run::{JobEnd, JobResult};
use crate::store::{Store, TreeLock};
use crate::sys::shell;

/// What lasts from one job to the next.
pub(super) struct JobCache {
    pub recorder: Option<Recorder>,
    /// The run's branch and first checkpoint were made sure of under the present hold of the lock.
    pub prepared: bool,
    /// Every state that the files have had in this run.
    pub seen: HashSet<String>,
}

impl JobCache {
    fn recorder(&mut self, store: &Store, lock: &TreeLock) -> Result<&mut Recorder> {
        Ok(match &mut self.recorder {
            Some(recorder) => recorder,
            empty => empty.insert(Recorder::open(store, lock)?),
        })
    }
}

impl JobContext {
    pub fn carry_out(&self, cache: &mut JobCache) -> JobEnd {
        thread::scope(|meanwhile| self.work_and_close(cache, meanwhile))
    }

    fn work_and_close<'a>(&'a self, cache: &mut JobCache, meanwhile: &'a Scope<'a, '_>) -> JobEnd {
        let mut unrecorded = self.job.work.unrecorded().or_else(|| self.state.unrecorded.clone());
        // Trust can be revoked at any moment, and then not even git runs.
        let allowed = self.store.require_trust().and_then(|()| self.lock.clone());
        let ignored = match &allowed {
            Ok(lock) if self.job.work.observes() && !self.left_over => {
                cache.recorder(&self.store, lock).and_then(|it| it.repository.ignored()).ok()
            }
            _ => None,
        };
        let mut failure = None;
        let no_sandbox = allowed.as_ref().ok().and_then(|_| self.require_sandbox().err());
        let mut with_recorder = |work: &dyn Fn(&mut Recorder) -> Result<JobResult>| {
            let recorder = allowed.clone().and_then(|lock| cache.recorder(&self.store, &lock));
            recorder.and_then(work).unwrap_or_else(|error| {
                failure = Some(error);
                JobResult::Abandoned
            })
        };
        let result = match &self.job.work {
            _ if let Some(fault) = no_sandbox => JobResult::NoSandbox(fault),
            Work::Checkpoint => JobResult::Checkpointed,
            Work::Turn(open) => {
                let end = if self.left_over {
                    turn::settle(self)
                } else {
                    turn::take(self, open, allowed.is_ok(), meanwhile)
                };
                if let (Some(work), Some(headline)) = (&mut unrecorded, &end.record.headline) {
                    work.subject = turn::commit_message(self, headline);
                }
                JobResult::Turn(Box::new(end))
            }
            _ if self.left_over || allowed.is_err() => JobResult::Abandoned,
            Work::Gate { command, .. } => self.run_gate(command),
            Work::Check { command, from, .. } => {
                with_recorder(&|it| Ok(self.check(it, command, from)))
            }
            Work::Proof { replay, from } => with_recorder(&|it| self.prove(it, *replay, from)),
        };
        let was_cut = self.keeper.is_cut() || self.left_over;
        let closed = failure
            .map_or(allowed, Err)
            .and_then(|lock| self.close(cache, &lock, unrecorded, ignored));
        let changed_nested = closed.as_ref().is_ok_and(|(_, changed_nested)| *changed_nested);
        let changes = closed.map(|(changes, _)| changes);
        let drift = match (&self.state.evidence, &changes, &cache.recorder) {
            (Some(proved), Ok(now), Some(recorder)) if self.state.claim.is_some() => {
                recorder.names_between(&proved.files, &now.to).ok()
            }
            _ => None,
        };
        let seen_before = changes.as_ref().is_ok_and(|changes| {
            cache.seen.insert(changes.from.tree.clone());
            !cache.seen.insert(changes.to.tree.clone())
        });
        JobEnd { result, was_cut, changes, seen_before, changed_nested, drift }
    }

    fn run_gate(&self, line: &str) -> JobResult {
        self.show(&format!("Running {line}"));
        let mut command = shell::command(line);
        command.current_dir(self.store.root());
        let run = |environment: Environment| {
            environment.apply(&mut command);
            shell::run(&self.keeper, &command, b"")
        };
        let ended = Environment::of(&self.store, &self.setup.settings).and_then(run);
        let (exit_code, output) = ended.unwrap_or_else(|error| (None, error.to_string()));
        JobResult::Command { exit_code, output }
    }

    /// A run that begins or goes on starts with a checkpoint, and tries the sandbox afresh then.
    fn require_sandbox(&self) -> Result<()> {
        let (settings, root) = (&self.setup.settings.sandbox, self.store.root());
        match self.job.work {
            _ if !settings.is_on() || self.left_over => Ok(()),
            Work::Gate { .. } => Ok(()),
            Work::Checkpoint => crate::sandbox::probe(settings, Some(root)).map(drop),
            _ => crate::sandbox::probe_once(settings, root).map(drop),
        }
    }

    /// Checkpoints the files, and commits what `work` changed. Also gives whether a submodule changed.
    /// `ignored` are the ignored paths as a check or an audit found them.
    fn close(
        &self,
        cache: &mut JobCache,
        lock: &TreeLock,
        work: Option<Unrecorded>,
        ignored: Option<Paths>,
    ) -> Result<(Changes, bool)> {
        let (settings, prepared) = (&self.setup.settings.git, cache.prepared);
        let mut progress = |text: &str| self.show_progress(text);
        let recorder = cache.recorder(&self.store, lock)?;
        // A task's worktree is AutoDev's alone. In the user's checkout, only a crash makes a lock ours.
        let is_ours = self.store.has_own_worktree();
        if self.left_over || is_ours {
            let since = if is_ours { Timestamp::UNIX_EPOCH } else { self.job.started_at };
            let repository = &recorder.repository;
            repository.clear_dead_locks(repository.head()?.branch.as_deref(), since)?;
        }
        let mut recorded = None;
        if let Some(Unrecorded { from, author, subject, observes }) = &work {
            let turn = self.state.open_turn().map(|_| self.job.id.as_str());
            let work = checkpoint::EndedWork { from, author, subject, turn, observes: *observes };
            let work = recorder.record(lock, settings, work)?;
            for text in &work.warnings {
                self.store.lock()?.enqueue(Request::Tell { text: text.clone() })?;
            }
            self.raise([work.notices, work.warnings].concat())?;
            recorded = Some((work.changes, work.changed_nested));
        }
        if let Some(before) = ignored {
            notes::after_check(&self.store, &recorder.repository, &before)?;
        }
        let mut just_taken = None;
        if !prepared {
            scratch::clear(&self.store);
            let begun = recorder.begin_run(lock, settings, &mut progress)?;
            just_taken = begun.just_taken;
            self.raise(begun.notices)?;
            notes::begin(
                &self.store,
                &recorder.repository,
                self.state.started_at.unwrap_or(self.job.started_at),
            )?;
        }
        let unchanged = |files: Snapshot| {
            (Changes { from: files.clone(), to: files, ..Changes::default() }, false)
        };
        let closed = match (recorded, &self.job.work) {
            (Some(recorded), _) => recorded,
            (None, Work::Proof { from, .. }) => unchanged(recorder.confirm(lock, from)?),
            (None, _) if let Some(first) = just_taken => unchanged(first),
            (None, _) => unchanged(recorder.record_edits(lock, &mut progress)?),
        };
        cache.prepared = true;
        Ok(closed)
    }

    fn raise(&self, notices: Vec<String>) -> Result<()> {
        for text in notices {
            let locked = self.store.lock()?;
            locked.enqueue(locked.raise(&text, Vec::new())?)?;
        }
        Ok(())
    }
}
