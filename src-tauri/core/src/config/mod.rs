//! The files that people edit: both configs, the participants, the goal and the memory,
//! and the pinned copy that keeps a team from loosening its own rules.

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
pub mod sources;
pub mod suggest;
pub mod team;
#[cfg(test)]
mod tests;

pub use pin::{Editor, HeldEdit};
pub use problem::Problem;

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
}

/// What a run would use now: the pinned copy, and the edits that it would take up.
pub fn setup(store: &Store) -> Setup {
    pin::review(store, Editor::now(store)).setup(store)
}

/// What the files in `.autodev/` say, whatever is pinned.
pub fn as_written(store: &Store) -> Setup {
    Setup::of(store, &Sources::read(store).usable())
}

pub fn machine_settings(machine: &Machine) -> (MachineSettings, Vec<Problem>) {
    let path = machine.file(sources::CONFIG);
    let file = path.display().to_string();
    edited::read_limited(&path, &file)
        .and_then(|text| settings::parse(Scope::Machine, &file, &text.unwrap_or_default()))
        .unwrap_or_else(|problem| (MachineSettings::default(), vec![problem]))
}

impl Setup {
    fn of(store: &Store, texts: &Texts) -> Self {
        let text = |name| texts.get(name).map_or("", String::as_str);
        let file = sources::shown(sources::CONFIG);
        let (settings, mut problems): (Settings, _) =
            settings::parse(Scope::Project, &file, text(sources::CONFIG))
                .unwrap_or_else(|problem| (Settings::default(), vec![problem]));
        let mut team = team::of(texts, &settings, &mut problems);
        let first = store.machine().read::<Adopted>().adopted.into_iter().next();
        for participant in team.iter_mut().filter(|participant| participant.provider.is_none()) {
            participant.provider.clone_from(&first);
        }
        let goal = text(sources::GOAL).to_owned();
        Self { settings, team, goal, problems, ..Self::default() }
    }
}
