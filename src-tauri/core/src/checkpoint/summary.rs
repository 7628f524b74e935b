//! The changes section of the report.

use serde::Serialize;
use ts_rs::TS;

use super::manifest::{LISTED, LeftOut};
use super::review::{self, Diff, FileChange, Review};
use crate::git::path::Paths;
use crate::git::repository::Repository;
use crate::git::state::{GitState, RunBranch};
use crate::model::{DiffStat, Result, Timestamp};
use crate::store::Store;

/// What a run has done to the repository. Each list holds at most 200 entries.
#[derive(Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RunChanges {
    /// The branch that the run commits to.
    pub branch: Option<String>,
    /// The branch that `land` merges it into.
    pub base: Option<String>,
    /// Its commits are in `base`.
    pub landed: bool,
    /// There are commits for `land` to merge.
    pub can_land: bool,
    /// And the base has moved on, so that `land` checks the merge first.
    pub base_moved: bool,
    pub commit_count: u64,
    /// The newest of them, oldest first.
    pub commits: Vec<Commit>,
    /// Of all that `land` would merge.
    pub stat: DiffStat,
    pub changed_tests: Vec<String>,
    /// Files that would land and perhaps should not.
    pub flagged: Vec<LeftOut>,
    /// Files that changed during the run and are in no commit.
    pub uncommitted: Vec<LeftOut>,
    /// Files that no checkpoint holds, and therefore no commit of AutoDev's.
    pub skipped: Vec<LeftOut>,
    /// Why the rest is incomplete, if it is: the folder is not trusted, or git failed.
    pub unavailable: Option<String>,
}

#[derive(Debug, Serialize, TS)]
pub struct Commit {
    pub id: String,
    pub ts: Timestamp,
    pub subject: String,
}

/// Never fails, since the rest of a report is worth having without it.
pub fn summary(store: &Store) -> RunChanges {
    let run = store.read::<GitState>();
    let branch = run.branch.clone().unwrap_or_default();
    let mut changes =
        RunChanges { branch: branch.name.clone(), base: branch.base.clone(), ..Default::default() };
    if run != GitState::default() {
        let filled = Repository::open(store).and_then(|repository| {
            changes.add_commits(&repository, &run, &branch)?;
            changes.add_files(&repository, &Review::open(store)?)
        });
        changes.unavailable = filled.err().map(|error| error.to_string());
    }
    changes
}

/// [`RunChanges::shortfall`], with no git process for a run that has left nothing out.
pub fn shortfall(store: &Store) -> Option<String> {
    leaves_some_out(&store.read()).then(|| summary(store).shortfall())?
}

/// Whether there is any reason for which a change could be in no commit.
fn leaves_some_out(run: &GitState) -> bool {
    !run.commits || [&run.own, &run.deferred, &run.nested_edited].iter().any(|it| !it.is_empty())
}

impl RunChanges {
    /// What the branch lacks of the files that the checks and the auditor saw, if anything.
    pub(crate) fn shortfall(&self) -> Option<String> {
        let files = crate::model::text::some_of(self.uncommitted.iter().map(|file| &file.path));
        (self.branch.is_some()
            && (self.commit_count > 0 || self.stat.files == 0)
            && !self.uncommitted.is_empty())
        .then(|| {
            format!(
                "The run's commits leave out its changes to {files}, so they may not pass alone."
            )
        })
    }

    fn add_commits(
        &mut self,
        repository: &Repository,
        run: &GitState,
        branch: &RunBranch,
    ) -> Result<()> {
        let Some(tip) = run.tip(repository)? else { return Ok(()) };
        let from = run.review_base(repository, Some(&tip))?;
        let range = from.map_or(tip.clone(), |from| format!("{from}..{tip}"));
        let log = |how: &[&str]| {
            let git = repository.git("rev-list").args(how);
            git.args(["--end-of-options", &range, "--"]).text()
        };
        self.commit_count = log(&["--count"])?.parse().unwrap_or(0);
        let lines = log(&["--no-commit-header", "--format=%H %ct %s", &format!("-{LISTED}")])?;
        self.commits.extend(lines.lines().rev().filter_map(|line| {
            let mut parts = line.splitn(3, ' ');
            let id = parts.next()?.to_owned();
            let ts = Timestamp::from_timestamp(parts.next()?.parse().ok()?, 0)?;
            Some(Commit { id, ts, subject: parts.next().unwrap_or_default().to_owned() })
        }));
        if let Some(base) = &branch.base
            && self.commit_count > 0
        {
            self.landed = run.is_landed(repository, &tip, repository.tip(base)?.as_deref())?;
            self.can_land = !self.landed;
            let moved = repository
                .tip(base)?
                .map(|base| repository.is_ancestor(&base, &tip))
                .transpose()?;
            self.base_moved = self.can_land && moved == Some(false);
        }
        Ok(())
    }

    fn count(&mut self, diff: &Diff) {
        self.stat = diff.stat;
        let tests = diff.files.iter().filter(|file| file.is_test).take(LISTED);
        self.changed_tests = tests.map(|file| file.path.clone()).collect();
        let flagged = diff
            .files
            .iter()
            .filter_map(|file| Some(LeftOut::new(&file.exact, file.flag.as_ref()?)));
        self.flagged = flagged.take(LISTED).collect();
    }

    fn add_files(&mut self, repository: &Repository, review: &Review) -> Result<()> {
        let run = &review.run;
        let landing = run.commits.then(|| review.whole_run()).transpose()?;
        if let Some(diff) = &landing {
            self.count(diff);
        }
        let Some(first) = review.history.first(run) else { return Ok(()) };
        let last = match review.history.last_work() {
            Some(last) => review.files(&last.snapshot())?,
            None => review::peek(repository, &review.objects, &Paths::new())?,
        };
        self.skipped = LeftOut::skipped(&last.skipped);
        if !leaves_some_out(run) {
            return Ok(());
        }
        let diff = review.compare(&review.objects, &review.files(&first)?, &last)?;
        if landing.is_none() {
            self.count(&diff);
        }
        let mut uncommitted = repository.uncommitted()?;
        if !run.own.is_empty() {
            uncommitted.extend(repository.overlooked(true)?);
        }
        let why = |file @ FileChange { exact: path, .. }: &FileChange| match &run.blocker {
            _ if !run.commits => Some("git.commit is off".to_owned()),
            Some(why) if run.deferred.contains(path) => {
                Some(format!("its commit was skipped. {why}"))
            }
            _ if file.is_users(run) => Some("it is a file of yours that git does not track".into()),
            _ => path.overlaps(&run.own).then(|| "it held uncommitted work of yours".to_owned()),
        };
        let left = diff.files.iter().filter(|file| uncommitted.contains(&file.exact));
        let left = left.filter_map(|file| Some(LeftOut::new(&file.exact, &why(file)?)));
        let nested = run
            .nested_edited
            .iter()
            .map(|path| LeftOut::new(path, "a submodule or a repository of its own"));
        self.uncommitted = nested.chain(left).take(LISTED).collect();
        Ok(())
    }
}
