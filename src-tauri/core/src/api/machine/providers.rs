//! The agent CLIs on this machine, and which of them are adopted.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::api::Project;
use crate::config::{self, Setup};
use crate::model::{Login, Participant, Payer, Result};
use crate::provider::{self, VENDORS, Vendor};
use crate::store::Machine;
use crate::store::machine::providers::Adopted;

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ProviderInfo {
    pub id: String,
    /// The name that its vendor gives it.
    pub name: String,
    pub installed: bool,
    pub path: Option<String>,
    /// `null` if it is not installed, or does not run.
    pub version: Option<String>,
    pub tested_version: String,
    /// It is older than the tested version, and may lack what AutoDev asks of it.
    pub outdated: bool,
    pub login: Login,
    pub adopted: bool,
    /// The first adopted, which serves every participant that names no provider.
    pub is_default: bool,
    /// The shell command that installs it, repairs it, logs in or updates it, if one is needed.
    pub mend: Option<String>,
}

#[derive(Debug, Deserialize, TS)]
pub struct ProviderId {
    pub id: String,
}

#[derive(Debug, Deserialize, TS)]
pub struct Adoption {
    pub id: String,
    /// Put it first, so that it serves every participant that names no provider.
    #[serde(default)]
    #[ts(as = "Option<bool>", optional)]
    pub first: bool,
}

/// Every built-in provider, installed or not. It asks each CLI, which takes a few seconds.
pub fn detect((): ()) -> Result<Vec<ProviderInfo>> {
    let machine = Machine::locate()?;
    let damaged = machine.load::<Adopted>().damage.is_some();
    survey(&machine, damaged)
}

/// Like [`detect`], and adopts every CLI that runs.
pub fn adopt_all((): ()) -> Result<Vec<ProviderInfo>> {
    let machine = Machine::locate()?;
    machine.update(|Adopted { declined, .. }| declined.clear())?;
    survey(&machine, true)
}

/// Adopts every CLI that runs and was not forgotten, and gives all adopted ids in order.
pub fn adopt_detected() -> Result<Vec<String>> {
    survey(&Machine::locate()?, true)?;
    Ok(Machine::locate()?.read::<Adopted>().adopted)
}

/// Gives all adopted ids in order. A provider from the config of `project` then serves only the
/// projects whose config has its id.
pub fn adopt(project: Option<&Project>, Adoption { id, first }: Adoption) -> Result<Vec<String>> {
    let own = project.map(|it| config::setup(&it.store).settings.providers).unwrap_or_default();
    let exact = own.keys().find(|known| **known == id);
    if let Some(id) = exact.or_else(|| own.keys().find(|known| known.eq_ignore_ascii_case(&id))) {
        return add(id, first, Vendor::named(id).is_err());
    }
    let vendor = Vendor::named(&id.to_lowercase())?;
    vendor.require_installed()?;
    add(vendor.id, first, false)
}

fn add(id: &str, first: bool, is_own: bool) -> Result<Vec<String>> {
    Machine::locate()?.update(|Adopted { adopted, declined, own }| {
        declined.retain(|other| other != id);
        if !adopted.iter().any(|known| known == id) {
            adopted.push(id.into());
            own.extend(is_own.then(|| id.to_owned()));
        }
        adopted.sort_by_key(|known| first && known != id);
        adopted.clone()
    })
}

/// Who pays for each provider that the team or its fallbacks use. It starts no CLI.
pub fn payers(project: &Project, (): ()) -> Result<Vec<Payer>> {
    let setup = config::setup(&project.store);
    let payer = |id| provider::payer(id, &setup.settings, project.path());
    Ok(in_use(&setup).into_iter().map(payer).collect())
}

/// The ids of the providers that the team or its fallbacks use, each once.
pub(crate) fn in_use(setup: &Setup) -> Vec<&str> {
    let mut seen = HashSet::new();
    setup.team.iter().flat_map(Participant::providers).filter(|id| seen.insert(*id)).collect()
}

/// Gives the ids that stay adopted. The CLI and its login are left as they are.
pub fn forget(ProviderId { id }: ProviderId) -> Result<Vec<String>> {
    let machine = Machine::locate()?;
    let mut known = machine.read::<Adopted>().adopted.into_iter();
    let id = match known.find(|known| known.eq_ignore_ascii_case(&id)) {
        Some(known) => known,
        None => Vendor::named(&id.to_lowercase())?.id.to_owned(),
    };
    machine.update(|Adopted { adopted, declined, own }| {
        own.retain(|other| *other != id);
        adopted.retain(|other| *other != id);
        if !declined.contains(&id) {
            declined.push(id);
        }
        adopted.clone()
    })
}

fn survey(machine: &Machine, adopt: bool) -> Result<Vec<ProviderInfo>> {
    let mut providers: Vec<_> = std::thread::scope(|scope| {
        let probes = VENDORS.each_ref().map(|vendor| scope.spawn(|| probed(vendor)));
        probes.into_iter().filter_map(|probe| probe.join().ok()).collect()
    });
    if adopt {
        let mut working: Vec<_> = providers.iter().filter(|info| info.version.is_some()).collect();
        working.sort_by_key(|info| info.login);
        machine.update(|Adopted { adopted, declined, .. }| {
            working.retain(|info| !adopted.contains(&info.id) && !declined.contains(&info.id));
            adopted.extend(working.iter().map(|info| info.id.clone()));
        })?;
    }
    let Adopted { adopted, .. } = machine.read();
    for info in &mut providers {
        info.adopted = adopted.contains(&info.id);
        info.is_default = adopted.first() == Some(&info.id);
    }
    Ok(providers)
}

fn probed(vendor: &Vendor) -> ProviderInfo {
    let found = provider::probe(vendor);
    let version = found.as_ref().and_then(|found| found.version.clone());
    let login = found.as_ref().map_or(Login::Unknown, |found| found.login);
    let outdated = found.as_ref().is_some_and(|found| found.older_than_tested);
    let mend = match login {
        _ if version.is_none() => Some(vendor.install()),
        Login::LoggedOut => Some(vendor.login.to_owned()),
        _ => outdated.then(|| vendor.install()),
    };
    ProviderInfo {
        id: vendor.id.into(),
        name: vendor.name.into(),
        installed: found.is_some(),
        path: found.map(|found| found.path.to_string_lossy().into_owned()),
        version,
        tested_version: vendor.tested.into(),
        outdated,
        login,
        adopted: false,
        is_default: false,
        mend,
    }
}
