//! One job from its start to its closing checkpoint and commit.

use std::collections::HashSet;

use super::context::JobContext;
use super::turn;
use crate::checkpoint::{self, Recorder};
use crate::model::{AUTODEV, Changes, Notice, Request, Result, Unrecorded, Work};
use crate::rules::run::{JobEnd, JobResult};
use crate::store::TreeLock;
use crate::sys::{clock, shell};

/// What lasts from one job to the next.
#[derive(Default)]
pub(super) struct JobCache {
    recorder: Option<Recorder>,
    /// The run's branch and first checkpoint were made sure of under the present hold of the lock.
    pub prepared: bool,
    /// Every state that the files have had in this run.
    seen: HashSet<String>,
}

impl JobCache {
    pub fn having_seen(seen: HashSet<String>) -> Self {
        Self { seen, ..Self::default() }
    }
}

impl JobContext {
    pub fn carry_out(&self, cache: &mut JobCache) -> JobEnd {
        let mut unrecorded = self.job.work.unrecorded().or_else(|| self.state.unrecorded.clone());
        // Trust can be revoked at any moment, and then not even git runs.
        let allowed = self.store.require_trust().and_then(|()| self.lock.clone());
        let result = match &self.job.work {
            Work::Checkpoint => JobResult::Checkpointed,
            Work::Turn(open) => {
                let end = if self.left_over {
                    turn::settle(self)
                } else {
                    turn::take(self, open, allowed.is_ok())
                };
                if let (Some(work), Some(headline)) = (&mut unrecorded, &end.record.headline) {
                    work.subject = turn::commit_message(self, headline);
                }
                JobResult::Turn(Box::new(end))
            }
            _ if self.left_over || allowed.is_err() => JobResult::Abandoned,
            Work::Check { command, .. } | Work::Gate { command, .. } => self.run_command(command),
        };
        let was_cut = self.keeper.is_cut() || self.left_over;
        let changes = allowed.and_then(|lock| self.close(cache, &lock, unrecorded));
        let seen_before = changes.as_ref().is_ok_and(|changes| {
            cache.seen.insert(changes.from.tree.clone());
            !cache.seen.insert(changes.to.tree.clone())
        });
        JobEnd { result, was_cut, changes, seen_before }
    }

    fn run_command(&self, line: &str) -> JobResult {
        self.show(&format!("Running {line}"));
        let mut command = shell::command(line);
        command.current_dir(self.store.root());
        // A check runs the team's code, which may no more give the user's commands than the team.
        if matches!(self.job.work, Work::Check { .. }) {
            command.env("AUTODEV_PROJECT", self.store.root()).env("AUTODEV_TURN", &self.job.id);
        }
        let (exit_code, output) = shell::run(&self.keeper, &command, b"")
            .unwrap_or_else(|error| (None, error.to_string()));
        JobResult::Command { exit_code, output }
    }

    /// Checkpoints the files, and commits what `work` changed.
    fn close(
        &self,
        cache: &mut JobCache,
        lock: &TreeLock,
        work: Option<Unrecorded>,
    ) -> Result<Changes> {
        let settings = &self.setup.settings.git;
        let mut progress = |text: &str| self.show_progress(text);
        let recorder = match &mut cache.recorder {
            Some(recorder) => recorder,
            empty => empty.insert(Recorder::open(&self.store, lock)?),
        };
        let mut recorded = None;
        if let Some(Unrecorded { from, author, subject }) = &work {
            let turn = self.state.open_turn().map(|_| self.job.id.as_str());
            let work = recorder.record(
                lock,
                settings,
                checkpoint::EndedWork { from, author, subject, turn },
            )?;
            self.raise(work.notices)?;
            recorded = Some(work.changes);
        }
        if !cache.prepared {
            self.raise(recorder.begin_run(lock, settings, &mut progress)?)?;
            cache.prepared = true;
        }
        recorded.map_or_else(
            || {
                recorder.record_edits(lock, &mut progress).map(|files| Changes {
                    from: files.clone(),
                    to: files,
                    ..Changes::default()
                })
            },
            Ok,
        )
    }

    fn raise(&self, notices: Vec<String>) -> Result<()> {
        for text in notices {
            let locked = self.store.lock()?;
            locked.add_notice(&Notice {
                ts: clock::now(),
                from: AUTODEV.into(),
                text: text.clone(),
                ..Notice::default()
            })?;
            locked.enqueue(Request::Noticed { from: AUTODEV.into(), text })?;
        }
        Ok(())
    }
}
