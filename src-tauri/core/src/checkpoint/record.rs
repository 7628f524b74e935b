//! Recording a piece of work: its checkpoint, and its commit on the run's branch.

use serde_json::json;

use super::capture::Capture;
use super::history::History;
use super::manifest::{Checkpoint, CheckpointKind};
use super::{Recorder, diff};
use crate::git::commit::{self, Staging};
use crate::git::path::Paths;
use crate::git::repository::Head;
use crate::git::state::GitState;
use crate::model::{Changes, ErrorKind, Event, GitSettings, Level, Result, Snapshot, text};
use crate::store::TreeLock;
use crate::sys::disk::Durability;
use crate::sys::{clock, side_by_side};

/// A turn, a check or a gate's command that has ended.
#[derive(Clone, Copy)]
pub struct EndedWork<'a> {
    /// The files as it found them.
    pub from: &'a Snapshot,
    pub author: &'a str,
    /// Any lines after the first become the body of the commit's message.
    pub subject: &'a str,
    pub turn: Option<&'a str>,
    /// It was a check or an audit, whose new files are not committed.
    pub observes: bool,
}

#[derive(Debug)]
pub struct Recorded {
    pub changes: Changes,
    pub notices: Vec<String>,
    /// What both the user and the team must hear of.
    pub warnings: Vec<String>,
    /// It changed a submodule, which no checkpoint shows.
    pub changed_nested: bool,
}

impl Recorder {
    /// Checkpoints and commits what changed since `work.from`. Doing so twice does no harm.
    /// A commit that fails is a notice, and a checkpoint that fails is an error.
    pub fn record(
        &mut self,
        lock: &TreeLock,
        settings: &GitSettings,
        work: EndedWork,
    ) -> Result<Recorded> {
        let mut warnings =
            Vec::from_iter(settings.commit.then(|| self.return_to_branch()).transpose()?.flatten());
        let mut capture = self.capture(lock, Some(work.from.clone()), &mut |_| {})?;
        if !work.observes && self.take_in_nested(&capture, &mut warnings)? {
            capture = self.capture(lock, Some(work.from.clone()), &mut |_| {})?;
        }
        if self.leave_out_new(&capture, work.observes, &mut warnings)? {
            capture = self.capture(lock, Some(work.from.clone()), &mut |_| {})?;
        }
        let nested =
            Some(self.changed_nested(&capture)?).filter(|it| !work.observes && !it.is_empty());
        let changed_nested = nested.is_some();
        warnings.extend(self.note_nested_edits(nested.unwrap_or_default())?);
        if capture.from.is_none() {
            let message = format!(
                "Checkpoint {} is gone, so all that is uncommitted and not yours counts as {}'s work.",
                work.from.checkpoint, work.author
            );
            self.store.lock()?.log(Level::Warn, "checkpoint.lost", message)?;
        }
        let recorded = self.record_as(CheckpointKind::Work, &capture, settings.commit, work)?;
        Ok(Recorded {
            warnings: [warnings, recorded.warnings].concat(),
            changed_nested,
            ..recorded
        })
    }

    pub(super) fn record_as(
        &mut self,
        kind: CheckpointKind,
        capture: &Capture,
        commits: bool,
        work: EndedWork,
    ) -> Result<Recorded> {
        let history = self.store.try_read::<History>()?;
        let opening = history.checkpoints.iter().rfind(|old| old.id == work.from.checkpoint);
        let known = capture.known_as(&history);
        let is_watched = commits && kind == CheckpointKind::Work && !work.observes;
        let warning = match opening {
            Some(opening) if is_watched => Some(self.watch_users_work(capture, opening)?),
            _ => None,
        };
        let head = self.repository.head()?;
        let manifest = capture.manifest(Checkpoint {
            kind,
            label: label(work),
            author: Some(work.author.to_owned()),
            turn: work.turn.map(str::to_owned),
            head: head.commit.clone(),
            ..Checkpoint::default()
        });
        let objects = self.objects.clone();
        let (committed, sealed) = side_by_side(
            || match commits {
                true => self.commit_work(kind, capture, opening, &head, work),
                false => Ok((None, None)),
            },
            || known.is_none().then(|| objects.seal(&manifest)).transpose(),
        );
        let sealed = sealed.map_err(|error| self.failed(error))?;
        let (commit, notice) = committed?;
        let to = match sealed {
            Some(id) => {
                let head = commit.clone().or(head.commit);
                let checkpoint = Checkpoint { id, head, ..manifest.checkpoint };
                self.list(capture, &checkpoint)?;
                checkpoint.snapshot()
            }
            None => known.map(Checkpoint::snapshot).unwrap_or_default(),
        };
        if capture.from.is_none() {
            self.replace_lost_first(&to)?;
        }
        let stat = diff::stat(&capture.changes);
        let changes = Changes { from: work.from.clone(), to, stat, commit };
        Ok(Recorded {
            changes,
            notices: notice.into_iter().collect(),
            warnings: warning.into_iter().flatten().collect(),
            changed_nested: false,
        })
    }

    /// Gives the commit that holds the work, and a notice if the user should hear of something.
    fn commit_work(
        &mut self,
        kind: CheckpointKind,
        capture: &Capture,
        opening: Option<&Checkpoint>,
        head: &Head,
        work: EndedWork,
    ) -> Result<(Option<String>, Option<String>)> {
        let mut run = self.store.try_read::<GitState>()?;
        if capture.from.is_some() && capture.changes.is_empty() && run.deferred.is_empty() {
            return Ok((None, None));
        }
        let before = run.clone();
        let moved = opening.is_some_and(|opening| opening.head != head.commit);
        let mut commit = None;
        let blocker = match self.staging(kind, capture, opening, &mut run) {
            Err(error) => Some(error.to_string()),
            Ok(staging) => {
                let mut blocker = run.obstacle(&self.repository, head);
                if blocker.is_none() {
                    match self.commit_with_deferred(capture, &staging, &mut run, work) {
                        Ok(made) => commit = made,
                        // The run pauses, and records this work again once it is resumed.
                        Err(error)
                            if error.kind == ErrorKind::DiskFull
                                && kind == CheckpointKind::Work =>
                        {
                            return Err(error);
                        }
                        Err(error) => blocker = Some(error.to_string()),
                    }
                }
                if blocker.is_some() && kind == CheckpointKind::Work {
                    run.deferred.extend(staging.paths().cloned());
                } else if commit.is_none() && moved && !staging.is_empty() {
                    // The agent committed by itself, or this work is recorded a second time.
                    commit.clone_from(&head.commit);
                }
                blocker
            }
        };
        if moved && !run.own.is_empty() {
            // Whoever moved HEAD may have committed the user's work, which then needs no shield.
            if let Ok(still) = self.repository.uncommitted_or_overlooked() {
                run.own.retain(|path| still.contains(path));
            }
        }
        if blocker.is_none() {
            run.blocker = None;
        }
        if run != before {
            self.store.lock()?.write(&run)?;
        }
        Ok((commit, blocker.map(|why| self.commits_blocked(why)).transpose()?.flatten()))
    }

    /// The paths that the work changed, less those that hold something of the user's.
    fn staging(
        &self,
        kind: CheckpointKind,
        capture: &Capture,
        opening: Option<&Checkpoint>,
        run: &mut GitState,
    ) -> Result<Staging> {
        let (repository, skipped) = (&self.repository, &capture.files.skipped);
        let mut staging = match capture.from {
            Some(_) => Staging::of(&capture.changes, skipped),
            None => Staging::as_on_disk(repository.uncommitted()?, skipped, &repository.root),
        };
        let began = opening.map(|opening| opening.ts);
        run.own.extend(super::staging::uncovered(
            &self.store,
            repository,
            &self.objects,
            &capture.changes,
            began,
        )?);
        if !staging.remove.is_empty() && repository.is_sparse() {
            staging = staging.without(&repository.overlooked(false)?);
        }
        if kind == CheckpointKind::Restored {
            let returned: Paths =
                staging.paths().filter(|path| path.overlaps(&run.once_own)).cloned().collect();
            run.own.extend(returned);
        }
        Ok(staging.without(&run.own))
    }

    /// Commits `staging`, after what earlier turns could not commit.
    fn commit_with_deferred(
        &mut self,
        capture: &Capture,
        staging: &Staging,
        run: &mut GitState,
        work: EndedWork,
    ) -> Result<Option<String>> {
        if !run.deferred.is_empty() {
            let deferred =
                self.repository.uncommitted()?.intersection(&run.deferred).cloned().collect();
            let deferred =
                Staging::as_on_disk(deferred, &capture.files.skipped, &self.repository.root);
            let deferred = deferred.without(&staging.paths().cloned().collect()).without(&run.own);
            let subject = super::deferred::SUBJECT;
            self.commit(&deferred, EndedWork { subject, turn: None, ..work })?;
            run.deferred.clear();
        }
        let commit = self.commit(staging, work)?;
        staging.paths().for_each(|path| drop(run.once_own.take(path)));
        Ok(commit)
    }

    fn commit(&mut self, staging: &Staging, work: EndedWork) -> Result<Option<String>> {
        if staging.is_empty() {
            return Ok(None);
        }
        let body = work.subject.split_once('\n').map_or("", |(_, body)| body);
        let message = commit::message(&label(work), body, work.author, work.turn);
        let head = self.repository.head()?;
        let commit = self.committer.commit(&self.repository, &head, staging, &message)?;
        if let Some(commit) = &commit {
            let files = text::counted(staging.paths().count(), "file");
            let message =
                format!("Committed {files} as {}: {}", text::first_chars(commit, 8), label(work));
            let event = Event::new(clock::now(), Level::Info, "git.committed", message);
            let event = event.role(work.author).data(json!({"commit": commit}));
            self.store.lock()?.log_events(&[event], Durability::Unsynced)?;
        }
        Ok(commit)
    }

    /// Notes why nothing can be committed. Gives a notice, unless the user has already had it.
    pub(super) fn commits_blocked(&self, why: String) -> Result<Option<String>> {
        if self.change_run(|run| run.blocker.replace(why.clone()))?.as_ref() == Some(&why) {
            return Ok(None);
        }
        let notice = format!(
            "Commits are skipped for now; the work is checkpointed, and is committed once that is \
             possible. {why}"
        );
        self.store.lock()?.log(Level::Warn, "git.commit_skipped", &notice)?;
        Ok(Some(notice))
    }
}

fn label(work: EndedWork) -> String {
    let label = text::headline(work.subject, 200);
    if label.is_empty() { format!("Work by {}", work.author) } else { label }
}
