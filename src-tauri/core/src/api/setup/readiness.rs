//! The one rule for whether a team can work. `init`, `doctor` and the first-run page go by it.

use serde::Serialize;
use ts_rs::TS;

use crate::api::Project;
use crate::api::machine::providers::{self, ProviderInfo};
use crate::config::{self, default_team::TeamProviders};
use crate::model::{ActionKind, Error, Login, Participant, Result, Settings, StopKind};
use crate::provider::{self, VENDORS, Vendor};
use crate::rules::run::team_gap;
use crate::store::Store;
use crate::store::machine::providers::Adopted;

#[derive(Debug, Default, Serialize, TS)]
pub struct Readiness {
    /// What would pause a run at once.
    pub blockers: Vec<Error>,
    /// What a run can do without.
    pub warnings: Vec<Error>,
}

/// Of the project's team, or of the one that it would be given. It asks each CLI that may be needed.
pub fn read(project: &Project, (): ()) -> Result<Readiness> {
    let config::Setup { mut settings, mut team, .. } = config::setup(&project.store);
    if team.is_empty() {
        let TeamProviders { providers } = project.store.machine().read();
        settings.providers = providers.into_iter().chain(settings.providers).collect();
        team = super::team::default(())?.participants;
    }
    let is_own = |id: &str| settings.providers.contains_key(id);
    let needs_cli = team.iter().any(|it| it.provider.is_none() || !it.providers().all(is_own));
    let clis = if needs_cli { providers::detect(())? } else { Vec::new() };
    Ok(Readiness::of(&project.store, &settings, &team, &clis))
}

impl Readiness {
    pub(super) fn of(
        store: &Store,
        settings: &Settings,
        team: &[Participant],
        clis: &[ProviderInfo],
    ) -> Self {
        let mut readiness = Self::default();
        if let Some(gap) = team_gap(team).filter(|gap| gap.kind != StopKind::NoCli) {
            let hint = "Make one with `autodev init`, or add a worker with `autodev team add`.";
            readiness.blockers.push(Error::refused(gap.cause, hint).action(ActionKind::OpenTeam));
            return readiness;
        }
        // A start adopts the best CLI that runs, for whoever names none.
        let Adopted { declined, .. } = store.machine().read();
        let working =
            clis.iter().filter(|cli| cli.version.is_some() && !declined.contains(&cli.id));
        let best = working.min_by_key(|cli| (!cli.is_default, cli.login)).map(|cli| &*cli.id);
        for member in team {
            let ids = member.provider.as_deref().or(best).into_iter();
            let ids: Vec<&str> = ids.chain(member.fallback.iter().map(String::as_str)).collect();
            let faults = ids.iter().filter_map(|id| {
                let fault = require_usable(id, store, settings, clis).err()?;
                Some(fault.after(&format!("`{}` cannot use `{id}`.", member.id)))
            });
            match faults.collect::<Vec<_>>() {
                _ if ids.is_empty() && clis.iter().any(|cli| cli.version.is_some()) => {
                    let hint = "Pick one with `autodev providers`.";
                    let unused = Error::refused("You have stopped using every agent CLI.", hint);
                    readiness.blockers.push(unused.action(ActionKind::OpenTeam));
                }
                _ if ids.is_empty() => readiness.blockers.push(no_cli()),
                faults if faults.len() == ids.len() => readiness.blockers.extend(faults),
                faults => readiness.warnings.extend(faults),
            }
        }
        readiness.blockers.dedup();
        if !team.iter().any(|member| member.auditor) {
            let hint = "Set `auditor: true` in a second file in .autodev/participants.";
            let unaudited = Error::refused("Nobody audits the work.", hint);
            readiness.warnings.push(unaudited.action(ActionKind::OpenTeam));
        }
        readiness
    }
}

fn require_usable(
    id: &str,
    store: &Store,
    settings: &Settings,
    clis: &[ProviderInfo],
) -> Result<()> {
    let found = provider::require_program(id, settings, store.root());
    let cli = clis.iter().find(|cli| cli.id == id && !settings.providers.contains_key(id));
    let (Some(cli), Ok(vendor)) = (cli, Vendor::named(id)) else { return found };
    found.map_err(|missing| missing.action(vendor.install_action()))?;
    let action = match cli.login {
        _ if cli.version.is_none() => vendor.install_action(),
        Login::LoggedOut => vendor.login_action(),
        _ => return Ok(()),
    };
    Err(Error::refused(fault_of(cli), format!("Run `{}`.", action.command())).action(action))
}

pub(super) fn no_cli() -> Error {
    let install = VENDORS[0].install_action();
    let hint = format!(
        "Install one, for example with `{}`. `autodev providers` lists them all, and `autodev demo` needs none.",
        install.command()
    );
    Error::not_found("No agent CLI was found, so the team cannot work yet.", hint).action(install)
}

pub(super) fn titled(cli: &ProviderInfo) -> String {
    format!("{} {}", cli.name, cli.version.as_deref().unwrap_or_default())
}

pub(super) fn fault_of(cli: &ProviderInfo) -> String {
    match (&cli.path, &cli.version) {
        (None, _) => format!("{} is adopted, but no longer installed.", cli.name),
        (Some(path), None) => format!("{} is at {path}, but does not run.", cli.name),
        _ if cli.login == Login::LoggedOut => format!("{} is logged out.", titled(cli)),
        _ => format!("{} is older than the tested {}.", titled(cli), cli.tested_version),
    }
}
