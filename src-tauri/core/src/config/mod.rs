//! The files that people edit: both configs, the participants, the goal and the memory,
//! and the pinned copy that keeps a team from loosening its own rules.

mod ceilings;
pub mod default_team;
pub mod edited;
pub mod goal;
pub mod keys;
pub mod memory;
pub mod participant;
pub mod pin;
mod problem;
pub mod schema;
pub mod settings;
mod slips;
pub mod sources;
pub mod suggest;
mod task;
pub mod team;
#[cfg(test)]
mod tests;
mod typed;

use serde::Deserialize;

pub use pin::{Editor, HeldEdit};
pub use problem::Problem;

use crate::model::backlog::Allowance;
use crate::model::{MachineSettings, Participant, Settings};
use crate::store::machine::providers::Adopted;
use crate::store::{Machine, Store};
use schema::Scope;
use sources::{Sources, Texts};

/// All that people have said about how a run goes.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    pub settings: Settings,
    /// In id order. One that names no provider has the first adopted, if there is any.
    pub team: Vec<Participant>,
    pub goal: String,
    pub problems: Vec<Problem>,
    /// `config.json` on disk does not parse, so `settings` are the pinned ones or the defaults.
    pub config_unparsable: bool,
    pub held: Vec<HeldEdit>,
    /// A task's share of its backlog's ceiling.
    pub allowance: Option<Allowance>,
}

/// What a run would use now: the pinned copy, and the edits that it would take up.
pub fn setup(store: &Store) -> Setup {
    pin::review(store, Editor::now(store)).setup(store)
}

/// What the files in `.autodev/` say, whatever is pinned.
pub fn as_written(store: &Store) -> Setup {
    let sources = Sources::read(store);
    Setup::of(store, &sources.usable(), sources.config_unparsable())
}

pub fn machine_settings(machine: &Machine) -> (MachineSettings, Vec<Problem>) {
    let path = machine.file(sources::CONFIG);
    let file = path.display().to_string();
    edited::read_limited(&path, &file)
        .and_then(|text| settings::parse(Scope::Machine, &file, &text.unwrap_or_default()))
        .unwrap_or_else(|problem| (MachineSettings::default(), vec![problem]))
}

impl Setup {
    /// Those of the goal, or else those that an audit wrote for it.
    pub(crate) fn criteria(&self, state: &crate::model::RunState) -> Vec<String> {
        let goal = crate::store::fingerprint(self.goal.as_bytes());
        state.fixed_criteria(crate::model::done_when::read(&self.goal), &goal)
    }

    /// `broken` says that there is a config which does not parse.
    fn of(store: &Store, texts: &Texts, broken: bool) -> Self {
        let text = |name| texts.get(name).map_or("", String::as_str);
        if store.inherits_setup() {
            return task::setup(store, text(sources::GOAL));
        }
        let file = sources::shown(sources::CONFIG);
        let last_good = || store.read::<ceilings::LastGood>();
        let (written, mut problems) = match texts.get(sources::CONFIG) {
            None if broken => {
                let mut kept = serde_json::json!({});
                last_good().fill_in(&mut kept, "");
                (kept, Vec::new())
            }
            _ => settings::parse_keeping(Scope::Project, &file, text(sources::CONFIG), last_good)
                .unwrap_or_else(|problem| (serde_json::json!({}), vec![problem])),
        };
        let mut settings = Settings::deserialize(&written).unwrap_or_else(|cause| {
            problems.push(settings::unparsable(&file, &cause.to_string()));
            Settings::default()
        });
        settings.share_ceilings(&written);
        let mut team = team::of(texts, &settings, &mut problems);
        let first = store.machine().read::<Adopted>().usable_with(&settings).into_iter().next();
        for participant in team.iter_mut().filter(|participant| participant.provider.is_none()) {
            participant.provider.clone_from(&first);
        }
        let goal = text(sources::GOAL).to_owned();
        Self { settings, team, goal, problems, ..Self::default() }
    }
}
