//! Merging the run's branch into its base, as the user would: with their hooks and signing.

use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;
use ts_rs::TS;

use super::command::Git;
use super::commit;
use super::path::{self, RepoPath};
use super::repository::{Head, Repository};
use super::state::{GitState, RunBranch};
use crate::model::text::{self, some_of};
use crate::model::{ActionKind, Error, ErrorKind, Level, Prospect, Result};
use crate::store::{Store, TreeLock};
use crate::sys::files;

#[derive(Debug, Serialize, TS)]
pub struct Landed {
    pub branch: String,
    pub base: String,
    /// The commit that `base` now ends at.
    pub commit: String,
    /// How many commits were merged, or squashed into one.
    pub commits: u64,
    pub squashed: bool,
    /// The checkout in which `base` is: the project's own, unless the run has a worktree.
    pub folder: String,
    /// Why what landed may not be what was proved, a sentence each.
    pub warnings: Vec<String>,
}

/// One landing, in the checkout where it takes place.
struct Landing<'a> {
    repository: &'a Repository,
    branch: &'a str,
    tip: &'a str,
    base: &'a str,
    /// `None` if the run made the repository's first commit.
    base_tip: Option<&'a str>,
    /// The subject and body of a squashed commit; `None` merges.
    squash: Option<String>,
    identified: bool,
}

/// Is given the merge, as a commit, when the base has moved. It fails to stop the landing, or gives warnings.
pub type Verify<'a> = &'a dyn Fn(&Repository, &str) -> Result<Vec<String>>;

/// With `squash`, the branch becomes one commit with that subject.
pub fn land(
    store: &Store,
    _lock: &TreeLock,
    squash: Option<&str>,
    verify: Verify,
) -> Result<Landed> {
    let repository = Repository::open(store)?;
    super::version::require()?;
    let (old, name, _) = branches(store)?;
    if old.landed.is_some() && old.landed != repository.tip(&name)? {
        super::branch::leave_squashed(store, &repository, Some(&name))?;
    }
    let (run, branch, base) = branches(store)?;
    let (branch, base) = (&branch, &base);
    let tip = repository.tip(branch)?.or_else(|| run.landed.clone());
    if tip.is_none() && run.start.is_some() {
        let hint = format!("If you renamed it, switch to {base} and merge it by its new name.");
        return Err(Error::not_found(format!("The run's branch, {branch}, is gone."), hint));
    }
    let tip = tip.filter(|tip| run.start.as_ref() != Some(tip));
    let tip = tip.ok_or_else(|| nothing(&format!("{branch} has no commits")))?;
    let base_tip = repository.tip(base)?;
    if base_tip.is_none() && run.start.is_some() {
        let hint = format!("Switch to the branch that you want and run `git merge {branch}`.");
        return Err(Error::not_found(format!("The run's base, {base}, is gone."), hint));
    }
    if run.is_landed(&repository, &tip, base_tip.as_deref())? {
        return Err(nothing(&format!("{branch} is already in {base}")));
    }
    let range = base_tip.as_ref().map_or(tip.clone(), |base| format!("{base}..{tip}"));
    let list = ["--reverse", "--no-commit-header", "--format=- %s", &range, "--"];
    let subjects = repository.git("rev-list").args(list).text()?;

    let elsewhere = checkout_of(&repository, base)?
        .map(|folder| enter(store, &repository, folder))
        .transpose()?;
    let landing = Landing {
        repository: elsewhere.as_ref().map_or(&repository, |(there, _)| there),
        branch,
        tip: &tip,
        base,
        base_tip: base_tip.as_deref(),
        squash: squash
            .map(|subject| format!("{subject}\n\nThe commits of {branch}:\n\n{subjects}\n")),
        identified: commit::has_identity(&repository)?,
    };
    let state = store.try_read::<GitState>()?;
    if let Some(files) =
        Some(super::sync::unresolved(&repository, &state, &tip)?).filter(|it| !it.is_empty())
    {
        let message = format!(
            "{branch} still has conflict markers in {}. Nothing was changed.",
            some_of(files)
        );
        return Err(Error::new(
            ErrorKind::Conflict,
            message,
            "Let the team resolve them, with `autodev resume`.",
        )
        .action(ActionKind::Resume));
    }
    let landed_from = state.review_base(&repository, Some(&tip))?;
    let mut warnings = Vec::new();
    landing.require_idle()?;
    let merge = landing.merge_ahead()?;
    landing.require_room(merge.as_deref())?;
    if let Some(merge) = &merge {
        warnings = verify(&repository, merge)?;
        // The checks may have taken an hour.
        if (repository.tip(branch)?.as_ref(), &repository.tip(base)?) != (Some(&tip), &base_tip) {
            let message = format!(
                "{base} or {branch} got a commit while the checks ran. Nothing was changed."
            );
            return Err(Error::new(ErrorKind::Busy, message, "Land again."));
        }
        landing.require_idle()?;
        landing.require_room(Some(merge))?;
    }
    landing.merge()?;

    let landed = Landed {
        branch: branch.clone(),
        base: base.clone(),
        commit: repository.tip(base)?.unwrap_or_default(),
        commits: subjects.lines().count() as u64,
        squashed: squash.is_some(),
        folder: landing.repository.top.display().to_string(),
        warnings,
    };
    let locked = store.lock()?;
    locked.update(|run: &mut GitState| {
        if let Some(branch) = &mut run.branch {
            (branch.landed, branch.landed_as) = (Some(tip.clone()), Some(landed.commit.clone()));
            branch.landed_from = landed_from;
        }
    })?;
    locked.log(Level::Info, "git.landed", landed.describe())?;
    Ok(landed)
}

/// The run's branch, with its name and that of its base.
fn branches(store: &Store) -> Result<(RunBranch, String, String)> {
    let run =
        store.try_read::<GitState>()?.branch.filter(|branch| branch.entered).ok_or_else(|| {
            Error::refused("No run has made a branch here.", "Start one with `autodev run`.")
                .action(ActionKind::Start)
        })?;
    match (run.name.clone(), run.base.clone()) {
        (Some(branch), Some(base)) => Ok((run, branch, base)),
        (Some(branch), None) if run.made => Err(Error::refused(
            "The run began on a detached HEAD, so its branch has no base.",
            format!("Switch to a branch and run `git merge {branch}`."),
        )),
        _ => Err(nothing("git.branch is \"current\", so the run has no branch of its own")),
    }
}

/// Checks out the run's branch, if it has something to land. Gives its name and its base's.
pub fn enter_branch(store: &Store, _lock: &TreeLock) -> Result<(String, String)> {
    let (repository, (_, branch, base)) = (Repository::open(store)?, branches(store)?);
    let (Prospect::Ready | Prospect::BaseMoved, Some(tip)) =
        (prospect(store)?, repository.tip(&branch)?)
    else {
        return Err(nothing(&format!("{base} has all of {branch}")));
    };
    let head = repository.head()?;
    if let Some(from) = head.commit.as_ref().filter(|_| head.branch.as_ref() != Some(&branch)) {
        repository.require_free(from, &tip)?;
        repository.git_at_top("switch").args(["-q", "--no-guess", &branch]).run()?;
    }
    Ok((branch, base))
}

/// Whether the run's branch has commits that its base lacks, and the other way round.
pub fn prospect(store: &Store) -> Result<Prospect> {
    let Ok((run, branch, base)) = branches(store) else { return Ok(Prospect::Nothing) };
    let repository = Repository::open(store)?;
    let (tip, base) = (repository.tip(&branch)?, repository.tip(&base)?);
    Ok(match (tip.filter(|tip| run.start.as_ref() != Some(tip)), base) {
        (None, _) => Prospect::Nothing,
        (Some(tip), base) if run.is_landed(&repository, &tip, base.as_deref())? => {
            Prospect::Nothing
        }
        (Some(tip), Some(base)) if !repository.is_ancestor(&base, &tip)? => Prospect::BaseMoved,
        _ => Prospect::Ready,
    })
}

impl Landed {
    pub fn describe(&self) -> String {
        let how = if self.squashed { "Squashed" } else { "Merged" };
        let commits = text::counted(self.commits, "commit");
        format!("{how} {commits} of {} into {}.", self.branch, self.base)
    }
}

fn nothing(why: &str) -> Error {
    Error::refused(
        format!("There is nothing to land: {why}."),
        "`autodev report` shows what the run did.",
    )
    .action(ActionKind::OpenReport)
}

/// The other worktree that has `branch` checked out, if one has.
fn checkout_of(repository: &Repository, branch: &str) -> Result<Option<PathBuf>> {
    let listing = repository.git("worktree").args(["list", "--porcelain", "-z"]).run()?;
    let wanted = format!("branch refs/heads/{branch}");
    let mut folder = None;
    for field in path::fields(&listing) {
        folder = field.strip_prefix(b"worktree ").or(folder);
        if field == wanted.as_bytes() {
            let folder =
                folder.map(files::path_from_bytes).map(dunce::canonicalize).and_then(Result::ok);
            return Ok(folder.filter(|folder| *folder != repository.top));
        }
    }
    Ok(None)
}

/// The same project in another checkout, which has to be trusted and idle too.
fn enter(store: &Store, repository: &Repository, top: PathBuf) -> Result<(Repository, TreeLock)> {
    let root =
        dunce::canonicalize(top.join(files::path_from_bytes(&repository.prefix))).unwrap_or(top);
    let there = Store::at(root, store.machine().clone());
    Ok((Repository::open(&there)?, there.lock_tree(Duration::from_secs(2))?))
}

impl Landing<'_> {
    /// A command as the user would give it, so their hooks run and their commits are signed.
    fn git(&self, verb: &'static str) -> Git {
        let git = Git::new(&self.repository.top, &[], verb).env("GIT_EDITOR", ":");
        if self.identified { git } else { git.by_autodev() }
    }

    fn require_idle(&self) -> Result<()> {
        self.repository.require_finished()?;
        self.repository.await_index()
    }

    fn is_forward(&self) -> Result<bool> {
        self.base_tip.map_or(Ok(true), |old| self.repository.is_ancestor(old, self.tip))
    }

    /// The merge as a commit that no branch has, if its files differ from the branch's.
    fn merge_ahead(&self) -> Result<Option<String>> {
        let Self { repository, branch, base, tip, .. } = self;
        let (Some(base_tip), false) = (self.base_tip, self.is_forward()?) else { return Ok(None) };
        let merged = repository.merge_trees(base_tip, tip)?;
        if !merged.conflicts.is_empty() {
            let message = format!(
                "{branch} conflicts with {base} in {}. Nothing was changed.",
                some_of(&merged.conflicts)
            );
            let hint = "Run `autodev sync` to have the team resolve it, then land again.";
            return Err(Error::new(ErrorKind::Conflict, message, hint).action(ActionKind::Sync));
        }
        let commit =
            || repository.commit_tree(&merged.tree, &[base_tip, tip], "The merge that would land");
        (merged.tree != repository.tree_of(tip)?).then(commit).transpose()
    }

    /// Finds, before anything changes, what would stop the merge halfway or lose a file.
    fn require_room(&self, merge: Option<&str>) -> Result<()> {
        let repository = self.repository;
        if let Some(here) = repository.head()?.commit {
            let mut ends = self.base_tip.into_iter().chain([merge.unwrap_or(self.tip)]);
            ends.try_for_each(|end| repository.require_free(&here, end))?;
        }
        let staged =
            self.git("diff").args(["--cached", "--no-relative", "--name-only", "-z"]).run()?;
        if !staged.is_empty() && (self.squash.is_some() || !self.is_forward()?) {
            let files = some_of(path::fields(&staged).map(RepoPath::from));
            return Err(Error::refused(
                format!("You have staged changes in {files}, which the new commit would take in."),
                "Commit or unstage them, then land again. Nothing was changed.",
            ));
        }
        Ok(())
    }

    fn merge(&self) -> Result<()> {
        let before = self.repository.head()?;
        let Err(cause) = self.switch_and_merge(&before) else { return Ok(()) };
        let outcome = match self.back_out(&before) {
            Ok(()) => "Nothing was changed.".to_owned(),
            Err(error) => format!("Going back failed too, so see `git status`. {}", error.message),
        };
        let message = format!("{} was not landed. {} {outcome}", self.branch, cause.message);
        let hint = match cause.message.contains("would be overwritten") {
            true => "Commit those files or move them away, then land again.".to_owned(),
            false => cause.hint,
        };
        Err(Error { message, hint, ..cause })
    }

    fn switch_and_merge(&self, before: &Head) -> Result<()> {
        if self.base_tip.is_none() {
            // The base has no commit, so it starts with the files of the branch.
            self.switch(&[self.branch])?;
            return match &self.squash {
                Some(message) => {
                    self.git("checkout").args(["-q", "--orphan", self.base]).run()?;
                    self.commit(message)
                }
                None => self.switch(&["--no-track", "--create", self.base]),
            };
        }
        if before.branch.as_deref() != Some(self.base) {
            self.switch(&[self.base])?;
        }
        let merge = self.git("merge").args(["-q", "--no-autostash", "--no-overwrite-ignore"]);
        // The branch's short name makes git's usual message, unless a tag shares it.
        let by_name = self.repository.resolve(self.branch)?.as_deref() == Some(self.tip);
        let source = if by_name { self.branch } else { self.tip };
        match &self.squash {
            Some(message) => {
                merge.args(["--squash", "--ff", source]).run()?;
                self.commit(message)
            }
            None => merge.args(["--no-edit", "--no-squash", "--commit", source]).run().map(drop),
        }
    }

    /// Git takes ignored files for expendable unless it is told otherwise.
    fn switch(&self, to: &[&str]) -> Result<()> {
        self.git("switch")
            .args(["-q", "--no-guess", "--no-overwrite-ignore"])
            .args(to)
            .run()
            .map(drop)
    }

    fn commit(&self, message: &str) -> Result<()> {
        self.git("commit").args(["-q", "--allow-empty", "--file=-"]).input(message).run().map(drop)
    }

    /// Gives up a merge that a hook or a signature refused, and returns to where HEAD was.
    fn back_out(&self, before: &Head) -> Result<()> {
        let begun = |mark: &str| self.repository.git_dir.join(mark).exists();
        if begun("MERGE_HEAD") {
            self.git("merge").arg("--abort").run()?;
        } else if self.squash.is_some() && begun("SQUASH_MSG") {
            // This is what `merge --abort` does; git offers that only for a merge with parents.
            self.git("reset").args(["-q", "--merge"]).run()?;
        }
        match (&before.branch, &before.commit) {
            _ if self.repository.head()? == *before => Ok(()),
            (Some(branch), _) => self.switch(&[branch]),
            (None, commit) => self.switch(&["--detach", commit.as_deref().unwrap_or("HEAD")]),
        }
    }
}
