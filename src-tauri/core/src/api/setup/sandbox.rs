//! Whether the sandbox works here, for `init`, `doctor` and Settings.

use serde::Serialize;
use ts_rs::TS;

use crate::api::Project;
use crate::config;
use crate::config::keys::KeyChange;
use crate::config::schema::Scope;
use crate::model::{ActionKind, Error, Result, Settings};
use crate::sandbox::probe;
use crate::store::Store;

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
