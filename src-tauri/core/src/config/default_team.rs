//! The team that a new project is offered: the user's own in `~/.autodev/team/`, or the built-in one.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::keys::KeyChange;
use super::schema::Scope;
use super::sources::{self, Texts};
use super::{Problem, edited, participant, pin, team};
use crate::model::{Access, OwnProvider, Participant, Result, Settings};
use crate::store::io::document::MachineDocument;
use crate::store::machine::providers::Adopted;
use crate::store::{LockedStore, Machine, Store};
use crate::sys::disk;

const FOLDER: &str = "team";

/// The own providers that the saved team runs on, which a project gets along with that team.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TeamProviders {
    pub providers: BTreeMap<String, OwnProvider>,
}

impl MachineDocument for TeamProviders {
    const NAME: &str = "team-providers.json";
}

impl TeamProviders {
    /// Those of `settings` that the participants in `texts` name.
    fn used_by(texts: &Texts, settings: Settings) -> Self {
        let team = team::of(texts, &settings, &mut Vec::new());
        let mut providers = settings.providers;
        providers.retain(|id, _| team.iter().flat_map(Participant::providers).any(|it| it == id));
        Self { providers }
    }
}

/// Makes `providers` work from any folder: files of the project at `root` get their full paths.
pub fn anchor(providers: &mut BTreeMap<String, OwnProvider>, root: &Path) {
    for (index, word) in providers.values_mut().flat_map(|own| own.command.iter_mut().enumerate()) {
        let on_path = index == 0 && !word.contains(std::path::is_separator);
        if !on_path && root.join(&word).is_file() {
            *word = root.join(&word).display().to_string();
        }
    }
}

/// The saved team's files, under the names that they get in a project, and those that are unusable.
pub fn saved(machine: &Machine) -> (Texts, Vec<Problem>) {
    let folder = machine.file(FOLDER);
    let (ids, mut problems) = sources::participant_ids(&folder, &folder.display().to_string());
    let mut texts = Texts::new();
    for id in ids {
        let path = folder.join(format!("{id}.md"));
        let file = path.display().to_string();
        let read = edited::read_limited(&path, &file).map(Option::unwrap_or_default);
        match read.and_then(|text| Ok((participant::parse(&id, &file, &text)?.1, text))) {
            Ok((found, text)) => {
                problems.extend(found);
                texts.insert(sources::participant_name(&id), edited::clean(&text));
            }
            Err(fault) => problems.push(fault),
        }
    }
    (texts, problems)
}

/// A builder and a read-only auditor. A second vendor is less likely to share the first one's
/// blind spots, so with two adopted they differ, and each stands in for the other.
pub fn built_in(machine: &Machine) -> Texts {
    let adopted = machine.read::<Adopted>().usable_with(&Default::default());
    let member = |id: &str, role: &str, own: usize| {
        let pair = adopted.get(..2);
        Participant {
            id: id.to_owned(),
            name: Some(crate::model::text::capitalised(id)),
            provider: pair.map(|pair| pair[own].clone()),
            fallback: pair.map(|pair| pair[1 - own].clone()).into_iter().collect(),
            role: role.to_owned(),
            ..Participant::default()
        }
    };
    let builder = member("builder", include_str!("roles/builder.md"), 0);
    let auditor = member("auditor", include_str!("roles/auditor.md"), 1);
    [builder, Participant { access: Access::Read, auditor: true, ..auditor }]
        .iter()
        .map(|member| (sources::participant_name(&member.id), participant::render(member)))
        .collect()
}

/// Makes the project's team the default one, in place of any other.
pub fn save(store: &Store) -> Result<()> {
    let texts = pin::in_force(store);
    let mut own = TeamProviders::used_by(&texts, super::setup(store).settings);
    anchor(&mut own.providers, store.root());
    replace(store.machine(), &texts, own)
}

/// Forgets the saved team, so that the built-in one is the default again.
pub fn reset(machine: &Machine) -> Result<()> {
    replace(machine, &Texts::new(), TeamProviders::default())
}

fn replace(machine: &Machine, texts: &Texts, own: TeamProviders) -> Result<()> {
    machine.update(|saved: &mut TeamProviders| *saved = own)?;
    let _lock = machine.lock()?;
    // The folder may be the user's own link into their dotfiles.
    let folder = machine.file(FOLDER);
    let folder = dunce::canonicalize(&folder).unwrap_or(folder);
    disk::ensure_private_dir(&folder)?;
    let path = |id: &str| folder.join(format!("{id}.md"));
    for (name, text) in texts {
        if let Some(id) = sources::participant_id(name) {
            edited::write(&path(id), text)?;
        }
    }
    let (ids, _) = sources::participant_ids(&folder, FOLDER);
    for id in ids.iter().filter(|id| !texts.contains_key(&sources::participant_name(id))) {
        disk::remove_file(&path(id))?;
    }
    Ok(())
}

/// Makes the participants in `texts` the project's team, in place of any other.
pub fn adopt(locked: &LockedStore, texts: &Texts) -> Result<()> {
    team::check_size(texts.len())?;
    let TeamProviders { providers } = locked.machine().read();
    let needed = TeamProviders::used_by(texts, Settings { providers, ..Settings::default() });
    let defined = super::setup(locked).settings.providers;
    for (id, own) in needed.providers.iter().filter(|(id, _)| !defined.contains_key(*id)) {
        KeyChange::set(Scope::Project, &format!("providers.{id}"), json!(own))?.apply(locked)?;
    }
    let present = pin::in_force(locked);
    for (name, text) in texts {
        pin::replace(locked, name, Some(text))?;
    }
    let leaves =
        |name: &&String| sources::participant_id(name).is_some() && !texts.contains_key(*name);
    present.keys().filter(leaves).try_for_each(|name| pin::replace(locked, name, None))
}
