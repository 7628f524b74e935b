//! Setting a project up. Whatever exists is kept, and nothing that the folder holds is run.

use serde::{Deserialize, Serialize};
use serde_json::json;
use ts_rs::TS;

use super::sandbox::SandboxState;
use super::team::{self, DefaultTeam};
use crate::api::Project;
use crate::config::keys::KeyChange;
use crate::config::schema::Scope;
use crate::config::sources::{self, CONFIG, PARTICIPANTS};
use crate::config::{self, default_team, edited, memory, pin, suggest};
use crate::git::first_commit;
use crate::model::{Limits, Result};
use crate::store::machine::providers::Adopted;
use crate::store::{LockedStore, Store};

/// Beside the config, so that an editor needs no network and a clone no path of this machine.
const SCHEMA: &str = "config.schema.json";

/// What a project has, and what it would be offered.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct InitPlan {
    pub in_git: bool,
    pub trusted: bool,
    pub has_config: bool,
    /// It has participant files, which `init` keeps.
    pub has_team: bool,
    pub has_goal: bool,
    /// The checks in force.
    pub checks: Vec<String>,
    /// The `setup` in force.
    pub setup: Vec<String>,
    /// The `copy` in force.
    pub copy: Vec<String>,
    /// The checks that the repository's files suggest.
    pub suggested_checks: Vec<String>,
    /// The `setup` that its lock files suggest.
    pub suggested_setup: Vec<String>,
    /// The `copy` that its files suggest.
    pub suggested_copy: Vec<String>,
    /// It has files and no commit, so that nothing could land.
    pub needs_first_commit: bool,
    /// The ceilings in force.
    pub limits: Limits,
    /// What it gets if it has no team.
    pub default_team: DefaultTeam,
    pub sandbox: SandboxState,
}

#[derive(Debug, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct InitOptions {
    /// Outside git, make a repository. Without it, such a folder is refused.
    pub git_init: Option<bool>,
    /// Set the checks to these. Unless given, they stay as they are.
    pub checks: Option<Vec<String>>,
    /// If there is no team, take the built-in one even though the user has saved a default.
    pub built_in_team: Option<bool>,
    /// Commit the existing files, if the repository has no commit.
    pub first_commit: Option<bool>,
    /// Set `setup` to these. Unless given, it stays as it is.
    pub setup: Option<Vec<String>>,
    /// The same for `copy`.
    pub copy: Option<Vec<String>>,
}

#[derive(Debug, Serialize, TS)]
pub struct Initialised {
    /// The files that it made, from the project's folder.
    pub created: Vec<String>,
    /// The adopted providers.
    pub adopted: Vec<String>,
    /// What stands in a run's way, each with the next step.
    pub warnings: Vec<String>,
}

/// Only reads.
pub fn plan(project: &Project, (): ()) -> Result<InitPlan> {
    let store = &project.store;
    let setup = config::setup(store);
    Ok(InitPlan {
        sandbox: SandboxState::of(store, &setup.settings),
        in_git: store.require_git().is_ok(),
        trusted: store.is_trusted(),
        has_config: exists(store, CONFIG) || pin::in_force(store).contains_key(CONFIG),
        has_team: has_team(store),
        has_goal: !setup.goal.trim().is_empty(),
        checks: setup.settings.checks,
        setup: setup.settings.setup,
        copy: setup.settings.copy,
        suggested_checks: suggest::checks(store.root()),
        suggested_setup: suggest::setup(store.root()),
        suggested_copy: suggest::copy(store.root()),
        needs_first_commit: first_commit::is_due(store.root()),
        limits: setup.settings.limits,
        default_team: team::default(())?,
    })
}

/// Makes what is missing. It does not trust the folder, and doing it twice does no harm.
pub fn apply(project: &Project, options: InitOptions) -> Result<Initialised> {
    let store = &project.store;
    let lists = [("checks", options.checks), ("setup", options.setup), ("copy", options.copy)];
    let changes = lists
        .into_iter()
        .filter_map(|(key, list)| Some(KeyChange::set(Scope::Project, key, json!(list?))));
    let changes = changes.collect::<Result<Vec<_>>>()?;
    let makes_repository = store.require_git().is_err() && options.git_init == Some(true);
    if makes_repository {
        crate::git::init(store.root())?;
    }
    store.require_git()?;
    // A repository that was already there may have hooks and filters, which take trust.
    if options.first_commit == Some(true)
        && first_commit::is_due(store.root())
        && (makes_repository || store.is_trusted())
    {
        first_commit::make(store.root())?;
    }
    let mut adopted = store.machine().read::<Adopted>().usable_with(&config::setup(store).settings);
    if adopted.is_empty() {
        adopted = crate::api::machine::providers::adopt_detected()?;
    }
    let team = match options.built_in_team {
        _ if has_team(store) => None,
        Some(true) => Some(default_team::built_in(store.machine())),
        _ => Some(team::offered(store.machine()).0),
    };
    let names = [CONFIG, SCHEMA, memory::NAME].into_iter();
    let names = names.chain(team.iter().flat_map(|team| team.keys().map(String::as_str)));
    let missing: Vec<&str> = names.filter(|name| !exists(store, name)).collect();

    let locked = store.lock()?;
    write_config(&locked)?;
    changes.iter().try_for_each(|change| change.apply(&locked))?;
    memory::ensure(&locked)?;
    team.as_ref().map(|team| default_team::adopt(&locked, team)).transpose()?;
    drop(locked);
    store.register()?;

    let created = missing.into_iter().filter(|name| exists(store, name)).map(sources::shown);
    Ok(Initialised { created: created.collect(), adopted, warnings: warnings(project)? })
}

fn write_config(locked: &LockedStore) -> Result<()> {
    if !exists(locked, CONFIG) {
        let Limits { max_cost_usd, max_runtime_minutes, .. } = Limits::default();
        let whole = |limit: Option<f64>| limit.map(|limit| limit as u64);
        let fresh = json!({
            "$schema": format!("./{SCHEMA}"),
            "checks": [],
            "limits": {"maxCostUsd": whole(max_cost_usd), "maxRuntimeMinutes": whole(max_runtime_minutes)},
        });
        let pinned_or_fresh = |pinned: &str| {
            Ok(if pinned.is_empty() { format!("{fresh:#}\n") } else { pinned.into() })
        };
        pin::edit(locked, CONFIG, pinned_or_fresh)?;
    }
    // Rewritten each time, since a later release knows more keys.
    if sources::read(locked, CONFIG).ok().flatten().is_some_and(|text| text.contains(SCHEMA)) {
        edited::write(&locked.repo_file(SCHEMA)?, &format!("{:#}\n", Scope::Project.schema()))?;
    }
    Ok(())
}

fn warnings(project: &Project) -> Result<Vec<String>> {
    let team = team::read(project, ())?;
    let problems = super::settings::read(project, ())?.problems.into_iter().chain(team.problems);
    let mut warnings: Vec<String> = problems.map(|problem| problem.to_string()).collect();
    warnings.extend(super::readiness::read(project, ())?.blockers.iter().map(ToString::to_string));
    if first_commit::is_due(project.path()) {
        warnings.push("The repository has no commit, so the team's changes to its files cannot land. Commit them first.".into());
    }
    Ok(warnings)
}

fn has_team(store: &Store) -> bool {
    let (ids, _) = sources::participant_ids(&store.repo_dir().join(PARTICIPANTS), PARTICIPANTS);
    !ids.is_empty() || !config::setup(store).team.is_empty()
}

fn exists(store: &Store, name: &str) -> bool {
    store.repo_dir().join(name).symlink_metadata().is_ok()
}
