//! What a claim is about: the commit that would land, and how it differs from where it started.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::roles::{Role, Roles};
use crate::checkpoint::Recorder;
use crate::checkpoint::diff::{self, Change};
use crate::checkpoint::history::History;
use crate::checkpoint::objects::ObjectStore;
use crate::checkpoint::trees::Trees;
use crate::git::path::RepoPath;
use crate::git::repository::Repository;
use crate::git::state::{GitState, RunBranch};
use crate::model::{CheckResult, DiffStat, Result, Settings, Snapshot};
use crate::store::Store;

/// Longer changes are data, and are not read line by line.
const READ_LINES: u64 = 20_000;

#[derive(Clone)]
pub struct Subject<'a> {
    pub(super) store: &'a Store,
    pub(super) settings: &'a Settings,
    pub(super) repository: Arc<Repository>,
    pub(super) objects: Arc<ObjectStore>,
    pub(super) run: GitState,
    /// The commit that the work builds on.
    pub(super) base: Option<String>,
    /// The commit that would land. With `git.commit` off it is HEAD, and the work is uncommitted.
    pub(super) commit: Option<String>,
    pub(super) edits: Arc<[Edit]>,
    pub(super) roles: Arc<Roles>,
    /// The checks as the run found them, if they were run.
    pub(super) baseline: &'a [CheckResult],
    /// No team worked on it here, so the working folder has nothing to do with it.
    pub(super) is_commit_alone: bool,
}

/// One changed file.
pub(super) struct Edit {
    pub change: Change,
    /// Its bytes are in the checkpoints, because the repository has no commit of them.
    pub uncommitted: bool,
    pub role: Role,
    /// Its texts were read. Those of a binary or a very long file are not.
    pub is_read: bool,
    /// Empty where there is no file, or no text worth reading.
    pub old: String,
    pub new: String,
}

impl Edit {
    /// The new text with the runner's old settings, if those were changed. A deleted file has none.
    pub fn restored(&self, roles: &Roles) -> Option<String> {
        self.change.new.as_ref()?;
        super::splice::restored(self.path().name(), &self.old, &self.new, &roles.words)
    }

    pub fn path(&self) -> &RepoPath {
        &self.change.path
    }

    pub fn is_added(&self) -> bool {
        self.change.old.is_none()
    }

    /// The numbers of the lines that are new or changed.
    pub fn changed_lines(&self) -> BTreeSet<usize> {
        super::hunks::between(&self.old, &self.new)
            .into_iter()
            .flat_map(|(_, _, new)| new.start + 1..=new.end)
            .collect()
    }

    /// The lines that it did not have before.
    pub fn added_lines(&self) -> impl Iterator<Item = &str> {
        let old: BTreeSet<&str> = self.old.lines().map(str::trim).collect();
        self.new.lines().filter(move |line| !old.contains(line.trim()))
    }
}

impl<'a> Subject<'a> {
    /// `files` is the checkpoint of the files as they are.
    pub fn of(
        store: &'a Store,
        settings: &'a Settings,
        recorder: &mut Recorder,
        files: &Snapshot,
        baseline: &'a [CheckResult],
    ) -> Result<Self> {
        let (repository, objects) = (Repository::open(store)?, ObjectStore::of(store));
        let run = store.try_read::<GitState>()?;
        let commit = recorder.commit_to_land(&run)?;
        let base = run.review_base(&repository, commit.as_deref())?;
        let since_first = || {
            let first = store.read::<History>().first(&run);
            objects.changes(&first.as_ref().unwrap_or(files).tree, &files.tree)
        };
        let (mut committed, mut uncommitted) = (Vec::new(), Vec::new());
        if run.commits {
            let trees = [
                repository.project_tree(base.as_deref())?,
                repository.project_tree(commit.as_deref())?,
            ];
            committed = Trees::of(&repository).changes(&trees[0], &trees[1])?;
            // A test of the user's that was never committed is an original test too.
            if !run.own_edited.is_empty() {
                uncommitted = since_first()?;
                uncommitted.retain(|change| run.own_edited.contains(&change.path));
                committed.retain(|change| uncommitted.iter().all(|own| own.path != change.path));
            }
        } else {
            uncommitted = since_first()?;
        }
        let roles = Roles::new(&repository, settings, base.as_deref())?;
        let mut edits = read(&Trees::of(&repository), committed, false, &roles)?;
        edits.extend(read(&objects, uncommitted, true, &roles)?);
        let (repository, objects, edits, roles) =
            (repository.into(), objects.into(), edits.into(), roles.into());
        Ok(Self {
            store,
            settings,
            repository,
            objects,
            run,
            base,
            commit,
            edits,
            roles,
            baseline,
            is_commit_alone: false,
        })
    }

    pub fn of_commit(
        store: &'a Store,
        settings: &'a Settings,
        base: &str,
        commit: &str,
    ) -> Result<Self> {
        let repository = Repository::open(store)?;
        let trees = Trees::of(&repository);
        let [from, to] = [base, commit].map(|it| repository.project_tree(Some(it)));
        let roles = Roles::new(&repository, settings, Some(base))?;
        let branch = Some(RunBranch { start: Some(base.to_owned()), ..RunBranch::default() });
        Ok(Self {
            store,
            settings,
            edits: read(&trees, trees.changes(&from?, &to?)?, false, &roles)?.into(),
            repository: repository.into(),
            objects: ObjectStore::of(store).into(),
            run: GitState { commits: true, branch, ..GitState::default() },
            base: Some(base.to_owned()),
            commit: Some(commit.to_owned()),
            roles: roles.into(),
            baseline: &[],
            is_commit_alone: true,
        })
    }

    pub(super) fn with_settings(&self, settings: &'a Settings) -> Self {
        Self { settings, ..self.clone() }
    }

    pub fn stat(&self) -> DiffStat {
        diff::stat(&Vec::from_iter(self.edits.iter().map(|edit| edit.change.clone())))
    }

    /// The changed files that say what the checks test, or how.
    pub(super) fn test_edits(&self) -> impl Iterator<Item = &Edit> {
        self.edits.iter().filter(|edit| match edit.role {
            Role::Code => false,
            Role::Test | Role::Runner => true,
            Role::Mixed => edit.restored(&self.roles).is_some(),
        })
    }

    /// Whether a line that the work added holds `text`. Prose and ignore rules do not count.
    pub(super) fn mentions(&self, text: &str) -> bool {
        let code = self.edits.iter().filter(|it| {
            !it.path().is_ignore_file()
                && !it.path().ends_with(b".md")
                && !crate::git::well_known::is_generated(it.path())
        });
        code.flat_map(Edit::added_lines).any(|line| super::roles::has_word(line, text))
    }
}

fn read(
    trees: &Trees,
    changes: Vec<Change>,
    uncommitted: bool,
    roles: &Roles,
) -> Result<Vec<Edit>> {
    let blob = |entry: &Option<String>| {
        Some(entry.as_ref()?.strip_prefix("100")?.split_once(' ')?.1.to_owned())
    };
    let readable = |change: &&Change| {
        change.lines.is_some_and(|(added, removed)| added + removed <= READ_LINES)
    };
    let wanted =
        changes.iter().filter(readable).flat_map(|change| [blob(&change.old), blob(&change.new)]);
    let texts = trees.texts(&wanted.flatten().collect())?;
    let edit = |change: Change| {
        let text = |entry| blob(entry).and_then(|id| texts.get(&id).cloned()).unwrap_or_default();
        let (old, new) = (text(&change.old), text(&change.new));
        let is_read = readable(&&change)
            && [&change.old, &change.new].iter().all(|it| it.is_none() || blob(it).is_some());
        Edit { role: roles.of(&change.path, [&old, &new]), is_read, change, uncommitted, old, new }
    };
    Ok(changes.into_iter().map(edit).collect())
}
