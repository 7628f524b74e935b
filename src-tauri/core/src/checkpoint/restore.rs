//! Bringing back a checkpoint's files, and taking that back.

use serde::{Deserialize, Serialize};
use serde_json::json;
use ts_rs::TS;

use super::history::{self, History, LastRestore};
use super::manifest::{Checkpoint, CheckpointKind, LeftOut};
use super::objects::ObjectStore;
use super::plan::{Aim, RestorePlan, Trail};
use super::review::{self, Review};
use super::scan::{Disk, Files};
use super::take::draft;
use super::{EndedWork, Progress, Recorder};
use crate::git::path::{self, Paths, RepoPath};
use crate::git::repository::Repository;
use crate::git::state::GitState;
use crate::model::{
    ActionKind, Error, ErrorKind, Event, Level, Request, Result, Snapshot, USER, text,
};
use crate::store::TreeLock;
use crate::sys::disk::{self, Durability};
use crate::sys::{clock, files};

/// What a restore does to each file, or would do.
#[derive(Debug, Serialize, TS)]
pub struct Restore {
    /// The checkpoint whose files come back.
    pub target: Checkpoint,
    pub written: Vec<String>,
    pub deleted: Vec<String>,
    /// Left as they are, although the checkpoint has them otherwise or does not have them.
    pub kept: Vec<LeftOut>,
    /// In the preview of an undo: those of `written` and `deleted` that were edited after the
    /// restore, so that the undo takes those edits away too.
    pub edited: Vec<String>,
    /// The id of the checkpoint that an undo returns to. A preview has none, and neither has a
    /// restore that found nothing to change.
    pub safety: Option<String>,
    /// The commit that records it, if it was done on the run's branch.
    pub commit: Option<String>,
    /// What went wrong after the files were back.
    pub warnings: Vec<String>,
}

/// What a preview showed.
#[derive(Debug, PartialEq, Deserialize, TS)]
pub struct ShownRestore {
    /// The id of its `target`.
    pub checkpoint: String,
    pub written: Vec<String>,
    pub deleted: Vec<String>,
}

impl Restore {
    /// What to hand back in order to do just what this preview shows.
    pub fn shown(&self) -> ShownRestore {
        let (written, deleted) = (self.written.clone(), self.deleted.clone());
        ShownRestore { checkpoint: self.target.id.clone(), written, deleted }
    }
}

impl Review {
    /// Aims at the checkpoint `name`, or with none at undoing the last restore.
    pub fn aim(&self, name: Option<&str>) -> Result<Aim> {
        let last = self.history.restore.as_ref();
        let target = match (name, last) {
            (Some(name), _) => self.find(name)?,
            (None, Some(last)) => last.undo_target().clone(),
            (None, None) => {
                let hint = "To go back to a checkpoint, pick one from `autodev checkpoints`.";
                return Err(Error::not_found("There is no restore to undo.", hint)
                    .action(ActionKind::OpenCheckpoints));
            }
        };
        let manifest =
            self.objects.manifest(&target.id)?.ok_or_else(|| history::unknown(&target.id))?;
        let files = Files { tree: manifest.checkpoint.tree, skipped: manifest.skipped, hashed: 0 };
        let related = |last: &&LastRestore| {
            target.id == last.safety.id || !last.finished && target.id == last.target.id
        };
        let trail = last.filter(related).map(|last| trail(&self.objects, last)).transpose()?;
        Ok(Aim {
            target,
            files,
            trail: trail.unwrap_or_default(),
            undoing: name.is_none(),
            unfinished: last.filter(|last| !last.finished).cloned(),
        })
    }

    /// What restoring would do now. It changes nothing and needs no lock.
    pub fn preview(&self, aim: &Aim) -> Result<Restore> {
        let repository = Repository::open(&self.store)?;
        let now = review::peek(&repository, &self.objects, &aim.trail.touched)?;
        let plan = RestorePlan::new(&repository, &self.objects, &now, aim)?;
        let mut preview = plan.describe(aim);
        if let Some(last) = self.history.restore.as_ref().filter(|it| aim.undoing && it.finished) {
            let touched = plan.touched();
            let since = self.objects.changes(&last.target.tree, &now.tree)?.into_iter();
            let edited = since.map(|change| change.path).filter(|path| touched.contains(path));
            preview.edited = edited.map(|path| path.to_string()).collect();
        }
        Ok(preview)
    }
}

fn trail(objects: &ObjectStore, last: &LastRestore) -> Result<Trail> {
    let paths = objects.changes(&last.safety.tree, &last.target.tree)?.into_iter().map(|c| c.path);
    let touched = paths.filter(|path| !last.kept.contains(path)).collect();
    Ok(Trail { touched, kept: last.kept.clone() })
}

impl RestorePlan {
    fn describe(&self, aim: &Aim) -> Restore {
        Restore {
            target: aim.target.clone(),
            written: self.write.iter().map(|change| change.path.to_string()).collect(),
            deleted: self.delete.iter().map(RepoPath::to_string).collect(),
            kept: self.kept.iter().map(|(path, why)| LeftOut::new(path, &why.explain())).collect(),
            edited: Vec::new(),
            safety: None,
            commit: None,
            warnings: Vec::new(),
        }
    }
}

impl Recorder {
    /// Restores the checkpoint `name`, or with none undoes the last restore.
    /// With `shown`, it fails with `conflict` unless it would do just that.
    pub fn restore(
        &mut self,
        lock: &TreeLock,
        name: Option<&str>,
        shown: Option<&ShownRestore>,
        progress: Progress,
    ) -> Result<Restore> {
        let review = Review::open(&self.store)?;
        let aim = review.aim(name)?;
        let undoes_an_undo = |last: &LastRestore| last.undoing && !last.redoing;
        let redoing = aim.undoing && review.history.restore.as_ref().is_some_and(undoes_an_undo);
        let now = self.capture_repairing(lock, self.newest(), &aim.trail.touched, progress);
        let now = now.map_err(|cause| self.failed(cause).after("Nothing was restored."))?;
        let mut plan = RestorePlan::new(&self.repository, &self.objects, &now.files, &aim)?;
        if shown.is_some_and(|shown| *shown != plan.describe(&aim).shown()) {
            return Err(Error::new(
                ErrorKind::Conflict,
                "The files changed after the preview, so nothing was restored.",
                "Read the new preview, then restore again.",
            ));
        }
        let touched = plan.touched();
        if touched.is_empty() && aim.unfinished.is_none() {
            return Ok(plan.describe(&aim));
        }
        let run = self.store.read::<GitState>();
        let commits =
            run.commits && run.obstacle(&self.repository, &self.repository.head()?).is_none();
        // Half of a killed restore looks like the user's work, and is not.
        if commits && aim.unfinished.is_none() {
            self.note_own_work(Some(&now))?;
        }
        let label = format!("Before restoring {}", aim.target.id);
        let safety = self.keep(&now, draft(CheckpointKind::Safety, &label))?;
        self.require_unchanged(&touched)?;

        let resumed = aim.unfinished.clone().filter(|last| last.target.id == aim.target.id);
        let mut last = resumed.unwrap_or_else(|| LastRestore {
            safety: safety.clone(),
            target: aim.target.clone(),
            undoing: aim.undoing,
            redoing,
            ..LastRestore::default()
        });
        self.remember(&mut last, &plan)?;
        self.apply(lock, &mut plan).map_err(|cause| self.broke_off(&aim, cause))?;

        let mut restore = Restore { safety: Some(last.safety.id.clone()), ..plan.describe(&aim) };
        if run.first.is_some() {
            let from = aim.unfinished.as_ref().map_or(&safety, |last| &last.safety).snapshot();
            let complete =
                aim.trail.touched.is_empty() && !touched.iter().any(RepoPath::is_ignore_file);
            let files = match complete {
                true => self.scan(lock).only(&touched, &now.files),
                false => self.scan(lock).all(&Paths::new(), progress),
            };
            if let Err(error) =
                files.and_then(|files| self.record_restore(&mut restore, from, files, commits))
            {
                restore.warnings.push(format!("The restore was not recorded. {error}"));
            }
        }
        self.announce(&restore, aim.undoing)?;
        last.finished = true;
        self.remember(&mut last, &plan)?;
        Ok(restore)
    }

    /// Fails if one of `paths` was written since the safety checkpoint read it.
    fn require_unchanged(&self, paths: &Paths) -> Result<()> {
        // Named none, git looks at all, which is quicker than matching many.
        let few = paths.iter().take(if paths.len() <= 100 { paths.len() } else { 0 });
        let touched = self.objects.touched(few)?;
        let Some(path) = path::fields(&touched).find(|path| paths.contains(*path)) else {
            return Ok(());
        };
        Err(Error::new(
            ErrorKind::Conflict,
            format!("{} changed just now, so nothing was restored.", RepoPath::from(path)),
            "Stop whatever is writing to it, then try again.",
        ))
    }

    fn remember(&self, last: &mut LastRestore, plan: &RestorePlan) -> Result<()> {
        last.kept.extend(plan.kept.keys().cloned());
        self.store.lock()?.update(|history: &mut History| history.restore = Some(last.clone()))
    }

    fn apply(&self, lock: &TreeLock, plan: &mut RestorePlan) -> Result<()> {
        let root = &self.repository.root;
        let scratch = self.objects.scratch()?;
        for path in &plan.delete {
            disk::remove_file(&path.under(root))?;
            let mut folders = path.folders().rev().map(|folder| RepoPath::from(folder).under(root));
            folders.find(|folder| !files::remove_if_empty(folder));
        }
        // Git removes whatever is in the way of a write, so look again at what really is.
        let mut disk = Disk::new(root);
        plan.spare_blocked(&mut disk, &Paths::new());
        let replaced = plan.write.iter().filter(|change| change.old.is_some());
        let access: Vec<_> = replaced
            .filter_map(|change| Some((&change.path, disk.stat(&change.path).1?)))
            .collect();
        let entries =
            plan.write.iter().filter_map(|change| Some((&change.path, change.new.as_deref()?)));
        self.objects.checkout(entries, root, scratch.path())?.holding(lock)?.run()?;
        for (path, before) in access {
            files::keep_access(&path.under(root), &before)?;
        }
        Ok(())
    }

    fn broke_off(&self, aim: &Aim, cause: Error) -> Error {
        let hint = format!("{} {}", cause.hint, history::how_to_go_on(&aim.target, aim.undoing));
        let error =
            Error { hint, ..cause }.after("The restore broke off halfway, and nothing is lost.");
        self.log_failure("restore.failed", error.action(ActionKind::OpenCheckpoints))
    }

    /// Checkpoints the restored files, and commits them like a turn's if `commits`.
    fn record_restore(
        &mut self,
        restore: &mut Restore,
        from: Snapshot,
        files: Files,
        commits: bool,
    ) -> Result<()> {
        let capture = self.compare(Some(from.clone()), files)?;
        let subject = format!("Restore checkpoint {}: {}", restore.target.id, restore.target.label);
        let work =
            EndedWork { from: &from, author: USER, subject: &subject, turn: None, observes: false };
        let recorded = self.record_as(CheckpointKind::Restored, &capture, commits, work)?;
        (restore.commit, restore.warnings) = (recorded.changes.commit, recorded.notices);
        Ok(())
    }

    /// Logs the restore, and queues the word that withdraws any claim and tells the team.
    fn announce(&self, restore: &Restore, undoing: bool) -> Result<()> {
        let Checkpoint { id, label, .. } = &restore.target;
        let (kind, did) = match undoing {
            true => ("restore.undone", "undid a restore, returning the files to"),
            false => ("restore.done", "restored the files to"),
        };
        let (written, deleted) = (restore.written.len(), restore.deleted.len());
        let message = format!(
            "The user {did} checkpoint {id} ({label}): {} written, {deleted} deleted.",
            text::counted(written, "file")
        );
        let paths = crate::model::text::some_of(restore.written.iter().chain(&restore.deleted));
        let text = format!(
            "{message} Changed: {paths}. What you remember of the files may be wrong: read them \
             again before you go on."
        );
        let data =
            json!({"id": id, "safety": restore.safety, "written": written, "deleted": deleted});
        let locked = self.store.lock()?;
        locked.enqueue(Request::Restored { text })?;
        let event = Event::new(clock::now(), Level::Info, kind, message).data(data);
        locked.log_events(&[event], Durability::Unsynced)
    }
}
