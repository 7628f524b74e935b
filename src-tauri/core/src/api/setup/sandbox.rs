//! Whether the sandbox works here, for `init`, `doctor` and Settings.

use serde::Serialize;
use ts_rs::TS;

use super::doctor::Health;
use crate::api::Project;
use crate::config;
use crate::config::keys::KeyChange;
use crate::config::schema::Scope;
use crate::model::{ActionKind, Error, Participant, Result, SandboxSettings, Settings};
use crate::provider;
use crate::sandbox::{self, probe};
use crate::store::Store;

const TURN_OFF: &str = "Or go without it: `autodev config set sandbox.mode off`.";

#[derive(Debug, Serialize, TS)]
pub struct SandboxState {
    pub on: bool,
    /// Why it does not work on this machine, with the fix.
    pub fault: Option<Error>,
}

/// Tries the sandbox for real. It runs nothing of the project's.
pub(crate) fn read(project: &Project, (): ()) -> Result<SandboxState> {
    Ok(SandboxState::of(&project.store, &config::setup(&project.store).settings))
}

/// The phone may call it, so it is refused wherever the sandbox works.
pub(crate) fn turn_off(project: &Project, (): ()) -> Result<()> {
    if read(project, ())?.fault.is_none() {
        let hint = "Resume the run. To go without it all the same, use the settings.";
        return Err(Error::refused("The sandbox works now, so it stays on.", hint)
            .action(ActionKind::Resume));
    }
    KeyChange::set(Scope::Project, "sandbox.mode", "off".into())?.apply(&project.store.lock()?)
}

impl SandboxState {
    pub(super) fn of(store: &Store, settings: &Settings) -> Self {
        let fault = probe(&settings.sandbox, Some(store.root())).err();
        Self { on: settings.sandbox.is_on(), fault: fault.map(|it| Error { action: None, ..it }) }
    }
}

/// What `doctor` says: a sentence where all is well, and else a problem and how grave it is.
pub(super) fn findings(
    store: Option<&Store>,
    settings: &Settings,
    team: &[Participant],
) -> Vec<Result<String, (Health, Error)>> {
    let (on, by) = (settings.sandbox.is_on(), SandboxSettings::MECHANISM);
    let untested = if cfg!(target_os = "macos") { ", which is untested" } else { "" };
    let tried = probe(&settings.sandbox, store.map(Store::root));
    let ours = match tried.clone().map_err(|error| Error { action: None, ..error }) {
        Ok(_) if store.is_none() => Ok(format!("The sandbox works here, with {by}{untested}.")),
        Ok(_) if on => Ok(format!("Agents and checks are confined by {by}{untested}.")),
        Ok(_) => {
            Ok("The sandbox works here, but is off. Set `sandbox.mode` to `on` to use it.".into())
        }
        Err(error) if on => {
            let health = if store.is_some() { Health::Fault } else { Health::Warning };
            Err((health, Error { hint: format!("{} {TURN_OFF}", error.hint), ..error }))
        }
        Err(error) => Err((Health::Warning, error)),
    };
    let mut used = team.iter().flat_map(Participant::providers);
    let theirs = used.find(|id| provider::has_own_sandbox(id, settings)).and_then(|id| match &tried {
        Ok(program) if on && sandbox::nests(program) => {
            Some(Ok(format!("`{id}` starts its own sandbox inside AutoDev's.")))
        }
        Ok(_) if on => Some(Ok(format!(
            "`{id}` cannot start its own sandbox inside AutoDev's here, so AutoDev's alone confines it."
        ))),
        _ => Some(match sandbox::probe_own(id)? {
            Ok(name) => Ok(format!("{name}'s own sandbox works.")),
            Err(error) => Err((Health::Warning, error)),
        }),
    });
    std::iter::once(ours).chain(theirs).collect()
}
