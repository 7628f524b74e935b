//! Setting right what a job did to the repository itself, before its files are recorded.
//! Each method gives sentences that both the user and the team are told.

use super::Recorder;
use super::capture::Capture;
use super::diff::Change;
use super::manifest::{Checkpoint, SkipReason, Skipped};
use super::trees::Trees;
use crate::git::commit::Staging;
use crate::git::path::{self, Paths, RepoPath};
use crate::git::state::GitState;
use crate::git::{stray, sync, well_known};
use crate::model::text::{self, some_of};
use crate::model::{Level, Result};
use crate::sys::clock;

impl Recorder {
    /// Returns to the run's branch, if the job left it.
    pub(super) fn return_to_branch(&mut self) -> Result<Option<String>> {
        let (run, head) = (self.store.try_read::<GitState>()?, self.repository.head()?);
        let name = run.branch.as_ref().and_then(|branch| branch.name.as_ref());
        let left = |name: &&String| {
            head.branch.as_ref() != Some(name) && self.repository.unfinished().is_none()
        };
        let (Some(name), true) = (name.filter(left), run.on_branch) else { return Ok(None) };
        let uncommitted = Staging::as_on_disk(
            self.repository.uncommitted()?,
            &Skipped::default(),
            &self.repository.root,
        );
        let there = head.branch.as_ref().map_or("a detached HEAD".into(), |name| text::code(name));
        let brought = stray::bring_back(
            &self.repository,
            &mut self.committer,
            name,
            &head,
            &uncommitted.without(&run.own),
        );
        let outcome = match brought {
            Ok(conflicts) if conflicts.is_empty() => {
                "HEAD is back, and the turn's work came along. Stay on that branch.".to_owned()
            }
            Ok(conflicts) => {
                sync::note_conflicts(&self.store, &conflicts)?;
                format!(
                    "HEAD is back, and the turn's work came along, with conflicts to resolve in {}.",
                    some_of(&conflicts)
                )
            }
            Err(error) => {
                self.change_run(|run| run.on_branch = false)?;
                format!("Nothing lands until it is back. {}", error.message)
            }
        };
        self.told(
            "git.branch_left",
            format!("HEAD was moved from the run's branch, `{name}`, to {there}. {outcome}"),
        )
    }

    /// Leaves out new packages and caches, and with `all` every new file. Gives whether it did.
    pub(super) fn leave_out_new(
        &self,
        capture: &Capture,
        all: bool,
        told: &mut Vec<String>,
    ) -> Result<bool> {
        let added =
            capture.changes.iter().filter(|change| change.old.is_none()).map(|change| &change.path);
        let added: Vec<&RepoPath> = added.collect();
        let known = self.well_known_among(added.iter().copied())?;
        let mut paths = known.clone();
        paths.extend(added.into_iter().filter(|path| all && !path.overlaps(&known)).cloned());
        if paths.is_empty() {
            return Ok(false);
        }
        self.repository.leave_out(&paths)?;
        let names = some_of(&paths);
        if all {
            self.told(
                "git.left_out",
                format!("A check or an auditor left {names}, which is not committed."),
            )?;
        } else if self.change_run(|run| {
            known.iter().filter(|it| run.left_out_names.insert(it.name().into())).count()
        })? > 0
        {
            let message = format!(
                "Packages and caches are left out of the commits: {names}. A rule in `.gitignore` would say so for good."
            );
            told.extend(self.told("git.left_out", message)?);
        }
        Ok(true)
    }

    /// The packages and caches that `paths` are in, but for those that the repository tracks.
    pub(super) fn well_known_among<'a>(
        &self,
        paths: impl Iterator<Item = &'a RepoPath>,
    ) -> Result<Paths> {
        let known = paths.filter_map(|path| well_known::classify(path, &self.repository.root));
        let mut known: Paths = known.map(|(path, _)| path).collect();
        if !known.is_empty() {
            let tracked = self.repository.git("ls-files").arg("-z").run()?;
            let tracked: Paths = path::fields(&tracked).map(RepoPath::from).collect();
            known.retain(|path| !path.overlaps(&tracked));
        }
        Ok(known)
    }

    /// Takes in, as plain files, each repository that the job made. Gives whether there was one.
    pub(super) fn take_in_nested(&self, capture: &Capture, told: &mut Vec<String>) -> Result<bool> {
        let mut made = nested(&capture.files.skipped);
        let (Some(from), false) = (&capture.from, made.is_empty()) else {
            return Ok(false);
        };
        let Some(before) = self.objects.manifest(&from.checkpoint)? else { return Ok(false) };
        made.retain(|path| before.skipped.reason(path).is_none());
        let count = told.len();
        for path in made {
            let name =
                format!("{}-{}.git", clock::now().timestamp_millis(), RepoPath::from(path.name()));
            let keep = self.store.file("nested-repositories").join(name);
            if self.repository.dissolve_nested(&path, &keep)? {
                let message = format!(
                    "{path} was made a repository of its own, which would not land. Its files are committed as any others, and its `.git` is kept in {}.",
                    keep.display()
                );
                told.extend(self.told("git.nested", message)?);
            }
        }
        Ok(told.len() > count)
    }

    /// The submodules and nested repositories that have changed since this was last asked.
    pub(super) fn changed_nested(&self, capture: &Capture) -> Result<Paths> {
        let marked = |path: RepoPath| {
            Some((path.to_string(), (self.repository.mark_of_nested(&path).ok()?, path)))
        };
        let now: Vec<_> = nested(&capture.files.skipped).into_iter().filter_map(marked).collect();
        if now.is_empty() {
            return Ok(Paths::new());
        }
        self.change_run(|run| {
            let changed = now.into_iter().filter(|(name, (mark, _))| {
                run.nested_marks.insert(name.clone(), mark.clone()).is_some_and(|old| old != *mark)
            });
            changed.map(|(_, (_, path))| path).collect()
        })
    }

    pub(super) fn note_nested_edits(&self, changed: Paths) -> Result<Option<String>> {
        if changed.is_empty()
            || self.change_run(|run| {
                changed.iter().filter(|it| run.nested_edited.insert((*it).clone())).count()
            })? == 0
        {
            return Ok(None);
        }
        self.told("git.nested", format!("The work changed {}, a submodule or a repository of its own. Those changes do not land: they have to be committed and pushed there.", some_of(&changed)))
    }

    /// Notes what the job did to the user's uncommitted work, and tells of any that it took away.
    pub(super) fn watch_users_work(
        &self,
        capture: &Capture,
        opening: &Checkpoint,
    ) -> Result<Option<String>> {
        let (run, head) = (self.store.try_read::<GitState>()?, self.repository.head()?.commit);
        let is_users = |change: &&Change| {
            change.old.is_some()
                && (run.own.contains(&change.path) || run.swept.contains(&change.path))
        };
        let is_back = |change: &&Change| change.old.is_none() && run.own.contains(&change.path);
        let edited: Vec<&Change> =
            capture.changes.iter().filter(|it| is_users(it) || is_back(it)).collect();
        let mut swept = Paths::new();
        if head != opening.head && !run.own.is_empty() {
            let tree = |commit: &Option<String>| self.repository.project_tree(commit.as_deref());
            let committed =
                Trees::of(&self.repository).changes(&tree(&opening.head)?, &tree(&head)?)?;
            swept.extend(
                committed
                    .into_iter()
                    .map(|change| change.path)
                    .filter(|path| run.own.contains(path)),
            );
        }
        if edited.is_empty() && swept.is_empty() {
            return Ok(None);
        }
        let uncommitted = self.repository.uncommitted()?;
        let takes_away = |change: &&&Change| {
            let removes =
                change.lines.is_none_or(|(_, removed)| removed > 0) || change.new.is_none();
            run.own.contains(&change.path)
                && (removes || !uncommitted.contains(&change.path) && !swept.contains(&change.path))
        };
        let lost: Vec<&RepoPath> =
            edited.iter().filter(takes_away).map(|change| &change.path).collect();
        let lost = self.change_run(|run| {
            run.swept.append(&mut swept);
            run.own_edited.extend(edited.iter().map(|change| change.path.clone()));
            lost.into_iter().filter(|path| run.own_lost.insert((*path).clone())).collect::<Vec<_>>()
        })?;
        if lost.is_empty() {
            return Ok(None);
        }
        let (files, id) = (some_of(lost), &opening.id);
        self.told("git.own_work_changed", format!("A turn reverted or changed uncommitted work of the user's in {files}. Checkpoint {id} has it as it was."))
    }

    fn told(&self, kind: &str, message: String) -> Result<Option<String>> {
        self.store.lock()?.log(Level::Info, kind, &message)?;
        Ok(Some(message))
    }
}

fn nested(skipped: &Skipped) -> Vec<RepoPath> {
    let nested = skipped.0.iter().filter(|(_, why)| **why == SkipReason::NestedRepository);
    nested.map(|(path, _)| path.clone()).collect()
}
