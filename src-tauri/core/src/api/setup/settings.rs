//! Reading and changing the project's config and the machine's.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::api::Project;
pub use crate::config::Problem;
pub use crate::config::keys::typed_value;
use crate::config::keys::{self, KeyChange};
pub use crate::config::schema::Scope;
use crate::config::{self, sources};
use crate::model::{Error, MachineSettings, Result, Settings};
use crate::store::Machine;

#[derive(Debug, Serialize, TS)]
pub struct Config<T> {
    /// The file's full path. It need not exist.
    pub file: String,
    /// What is in force: every key, with its default where the file has no good value.
    pub values: T,
    pub problems: Vec<Problem>,
    /// The file does not parse. No key can be changed until it is fixed in an editor.
    pub unparsable: bool,
    /// The file has an edit that `values` leaves out until it is accepted; see `heldEdits`.
    pub held: bool,
    /// The tasks have no ceiling of their own, and share the run's.
    #[serde(rename = "oneCeiling")]
    pub one_ceiling: bool,
}

#[derive(Debug, Deserialize, TS)]
pub struct SetKey {
    /// Such as `limits.maxTurns`, `checks` or `providers.local`.
    pub key: String,
    pub value: Value,
    /// What a form calls the key. A refusal then goes by that, and shows no JSON.
    #[serde(default)]
    #[ts(optional)]
    pub label: Option<String>,
}

impl SetKey {
    fn change(&self, scope: Scope) -> Result<KeyChange<'_>> {
        let change = KeyChange::set(scope, &self.key, self.value.clone());
        change.map_err(|error| match &self.label {
            Some(label) => config::keys::for_form(error, scope, &self.key, label, &self.value),
            None => error,
        })
    }
}

#[derive(Debug, Deserialize, TS)]
pub struct AddToKey {
    /// A key that holds a list, such as `copy`.
    pub key: String,
    pub values: Vec<String>,
}

#[derive(Debug, Deserialize, TS)]
pub struct UnsetKey {
    pub key: String,
}

#[derive(Debug, Deserialize, TS)]
pub struct SchemaRequest {
    pub scope: Scope,
}

pub fn read(project: &Project, (): ()) -> Result<Config<Settings>> {
    let (setup, shown) = (config::setup(&project.store), sources::shown(sources::CONFIG));
    Ok(Config {
        file: project.store.repo_dir().join(sources::CONFIG).display().to_string(),
        one_ceiling: setup.settings.backlog.shares_cost && setup.settings.backlog.shares_tokens,
        values: setup.settings,
        problems: setup.problems.into_iter().filter(|problem| problem.file == shown).collect(),
        unparsable: setup.config_unparsable,
        held: setup.held.iter().any(|edit| edit.file == shown),
    })
}

/// Takes effect from the next turn on, also while one is open.
pub fn set(project: &Project, request: SetKey) -> Result<Config<Settings>> {
    change(project, &request.change(Scope::Project)?)
}

/// What [`set`] would store, or its refusal. It changes nothing.
pub fn read_typed(request: SetKey) -> Result<Value> {
    Ok(request.change(Scope::Project)?.into_value())
}

/// Adds to the end of a list those of the values that it lacks.
pub fn add(project: &Project, AddToKey { key, values }: AddToKey) -> Result<Config<Settings>> {
    let all = serde_json::json!(config::setup(&project.store.project()).settings);
    let Value::Array(mut list) = value_at(Scope::Project, &all, &key)? else {
        return Err(Error::invalid(
            format!("`{key}` is not a list."),
            format!("Change it with `autodev config set {key} VALUE`."),
        ));
    };
    for value in values.into_iter().map(Value::from) {
        if !list.contains(&value) {
            list.push(value);
        }
    }
    set(project, SetKey { key, value: list.into(), label: None })
}

/// Removes the key from the file, so that its default applies.
pub fn unset(project: &Project, UnsetKey { key }: UnsetKey) -> Result<Config<Settings>> {
    change(project, &KeyChange::unset(&key))
}

fn change(project: &Project, change: &KeyChange) -> Result<Config<Settings>> {
    project.require_project()?;
    change.apply(&project.store.lock()?)?;
    read(project, ())
}

pub fn read_machine((): ()) -> Result<Config<MachineSettings>> {
    let machine = Machine::locate()?;
    let (values, problems) = config::machine_settings(&machine);
    let file = machine.file(sources::CONFIG).display().to_string();
    let unparsable = problems.iter().any(|problem| problem.key.is_none());
    Ok(Config { file, values, problems, unparsable, held: false, one_ceiling: false })
}

pub fn set_machine(request: SetKey) -> Result<Config<MachineSettings>> {
    request.change(Scope::Machine)?.apply_to_machine(&Machine::locate()?)?;
    read_machine(())
}

pub fn unset_machine(UnsetKey { key }: UnsetKey) -> Result<Config<MachineSettings>> {
    KeyChange::unset(&key).apply_to_machine(&Machine::locate()?)?;
    read_machine(())
}

/// JSON Schema, draft 7, with no `$ref`. Each key has a `description`, a `default` and its bounds.
pub fn schema(SchemaRequest { scope }: SchemaRequest) -> Result<Value> {
    Ok(scope.schema().clone())
}

/// What `values`, a whole config, holds at `key`.
pub fn value_at(scope: Scope, values: &Value, key: &str) -> Result<Value> {
    let found = keys::known(scope, key)?.iter().try_fold(values, |value, name| value.get(name));
    found.cloned().ok_or_else(|| {
        Error::not_found(format!("`{key}` is not set."), "`autodev config get` shows what is.")
    })
}
