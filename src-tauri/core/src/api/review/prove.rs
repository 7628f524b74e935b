//! The proof of any branch, whoever wrote it. It calls no model and touches no checkout.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::api::Project;
use crate::checkout::scratch;
use crate::checks::Runner;
use crate::config::{self, suggest};
use crate::git::repository::Repository;
use crate::model::{Claim, Error, ErrorKind, Result, Settings, text};
use crate::proof::{self, Subject};
use crate::report::{self, Report};
use crate::{backlog, foreground};

#[derive(Debug, Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct ProveRequest {
    /// A branch or any commit. `HEAD`, unless given.
    #[ts(optional)]
    pub revision: Option<String>,
    /// What it would be merged into. The repository's main branch, unless given.
    #[ts(optional)]
    pub base: Option<String>,
    /// Why the change rightly alters what existing tests expect.
    #[ts(optional)]
    pub test_changes: Option<String>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct BranchReport {
    /// Why the proof does not hold. `None` if it does.
    pub refusal: Option<String>,
    /// The commit that the change starts from.
    pub base_commit: String,
    #[serde(flatten)]
    pub report: Report,
}

pub fn prove(
    project: &Project,
    request: ProveRequest,
    show: &dyn Fn(&str),
) -> Result<BranchReport> {
    let store = &project.store.for_proving();
    let repository = Repository::open(store)?;
    let revision = request.revision.as_deref().unwrap_or("HEAD");
    let commit = commit_of(&repository, revision)?;
    let mut notes = Vec::new();
    let (base_name, base) = base_of(&repository, &commit, request.base)?;
    let settings = settings_of(project, &mut notes)?;
    if request.revision.is_none() && !repository.uncommitted()?.is_empty() {
        notes.push("Your uncommitted changes are no part of this proof.".into());
    }
    if settings.sandbox.is_on() {
        crate::sandbox::probe(&settings.sandbox, Some(store.root()))?;
    }
    let lock = store.lock_tree(Duration::ZERO).map_err(|error| match error.kind {
        ErrorKind::Busy => Error::new(
            error.kind,
            "A branch of this project is being proved already.",
            "Wait for that to end.",
        ),
        _ => error,
    })?;
    let (keeper, job) = (&lock.keeper(), &uuid::Uuid::new_v4().simple().to_string());
    let lane = &backlog::lanes::spare_environment(&project.store.project(), "prove");
    let runner = Runner { store, settings: &settings, keeper, job, lane, show };
    let claim =
        Claim { from: "the author".into(), test_changes: request.test_changes, ..Claim::default() };
    let subject = Subject::of_commit(store, &settings, &base, &commit)?;
    scratch::clear(store);
    let proved =
        foreground::interruptible(keeper, || proof::branch::prove(&subject, runner, claim));
    scratch::clear(store);
    let proved = proved?;
    let name = match request.revision {
        Some(name) => name,
        None => repository.head()?.branch.unwrap_or("HEAD".into()),
    };
    let title = format!("{name}, against {base_name}");
    let report = report::branch::build(title, &proved, subject.stat(), settings, notes);
    Ok(BranchReport { refusal: proved.refusal, base_commit: base, report })
}

/// The local branches, the one with the latest commit first.
pub fn branches(project: &Project, (): ()) -> Result<Vec<String>> {
    let how = ["--sort=-committerdate", "--count=200", "--format=%(refname:short)", "refs/heads"];
    let listing = Repository::open(&project.store)?.git("for-each-ref").args(how).text()?;
    Ok(listing.lines().map(str::to_owned).collect())
}

fn commit_of(repository: &Repository, name: &str) -> Result<String> {
    // A clone has only the branch that it checked out as a local one.
    for name in [name.to_owned(), format!("origin/{name}")] {
        if let Some(commit) = repository.resolve(&format!("{name}^{{commit}}"))? {
            return Ok(commit);
        }
    }
    Err(Error::not_found(
        format!("There is no commit or branch {}.", text::code(name)),
        "Check the name with `git branch --all`, or fetch it first.",
    ))
}

/// Its name, and the commit at which `commit` left it.
fn base_of(
    repository: &Repository,
    commit: &str,
    given: Option<String>,
) -> Result<(String, String)> {
    let usual = ["origin/HEAD", "main", "master", "trunk", "develop"];
    let fork = |name: &str| {
        repository.merge_base(&commit_of(repository, name)?, commit)?.ok_or_else(|| {
            Error::refused(
                format!("The commit has no history in common with {}.", text::code(name)),
                "In a shallow clone, run `git fetch --unshallow`. Otherwise name the base with `--base`.",
            )
        })
    };
    if let Some(name) = given {
        return fork(&name).map(|base| (name, base));
    }
    // The remote's main branch may lag behind the local one, or be ahead of it.
    let mut nearest: Option<(String, String)> = None;
    for name in usual.into_iter().filter(|name| commit_of(repository, name).is_ok()).take(2) {
        let base = fork(name)?;
        let is_nearer =
            nearest.as_ref().map_or(Ok(true), |(_, other)| repository.is_ancestor(other, &base))?;
        if base != commit && is_nearer {
            nearest = Some((name.to_owned(), base));
        }
    }
    let is_on_main = usual.iter().any(|name| fork(name).is_ok());
    match (nearest, repository.resolve(&format!("{commit}^"))?) {
        (Some(nearest), _) => Ok(nearest),
        (None, Some(parent)) if is_on_main => Ok(("the commit before".into(), parent)),
        _ => Err(Error::not_found(
            "There is nothing to compare the commit with.",
            "Name the base with `--base`. In a shallow clone, fetch it with its history first.",
        )),
    }
}

/// A project that has not been set up gets what `init` would suggest.
fn settings_of(project: &Project, notes: &mut Vec<String>) -> Result<Settings> {
    let setup = config::setup(&project.store);
    if setup.config_unparsable {
        return Err(Error::invalid(
            "`.autodev/config.json` cannot be read.",
            "`autodev doctor` shows where.",
        ));
    }
    let (mut settings, root) = (setup.settings, project.path());
    if settings.checks.is_empty() {
        settings.checks = suggest::checks(root);
        if settings.setup.is_empty() && settings.copy.is_empty() {
            (settings.setup, settings.copy) = (suggest::setup(root), suggest::copy(root));
        }
        notes.push(format!(
            "The project names no checks, so these were guessed: {}.",
            text::named(&settings.checks)
        ));
    }
    if settings.checks.is_empty() {
        return Err(Error::refused(
            "The project has no checks, and none can be guessed from its files.",
            "Name one, as in `autodev config set checks '[\"make test\"]'`.",
        ));
    }
    Ok(settings)
}
