//! Reading and changing the project's team, and the default team.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::api::Project;
use crate::config::sources::{self, Texts};
use crate::config::{self, Problem, default_team, edited, participant, pin, team};
use crate::model::{ActionKind, Error, ErrorKind, Participant, Result, Settings};
use crate::provider::check_providers;
use crate::store::machine::providers::Adopted;
use crate::store::{Machine, Store};

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Team {
    /// Those in force, in id order. `provider` is null where the file names none.
    pub participants: Vec<Participant>,
    /// The provider of those that name none; null if none is adopted.
    pub default_provider: Option<String>,
    pub problems: Vec<Problem>,
    /// The ids whose files have an edit that is not in force; see `heldEdits`.
    pub held: Vec<String>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DefaultTeam {
    pub participants: Vec<Participant>,
    /// The user has saved no team, so this is AutoDev's own.
    pub built_in: bool,
    /// The ids of the own providers that come with it.
    pub providers: Vec<String>,
    pub problems: Vec<Problem>,
}

#[derive(Debug, Deserialize, TS)]
pub struct SaveParticipant {
    pub participant: Participant,
    /// The participant as it was read before the edit; null to add one. If it has changed since,
    /// the save fails with `conflict`.
    pub base: Option<Participant>,
}

#[derive(Debug, Deserialize, TS)]
pub struct ParticipantId {
    pub id: String,
}

pub fn read(project: &Project, (): ()) -> Result<Team> {
    let store = &project.store;
    let mut setup = config::setup(store);
    let participants = team::of(&pin::in_force(store), &setup.settings, &mut Vec::new());
    let folder = sources::shown(sources::PARTICIPANTS);
    setup.problems.retain(|problem| problem.file.starts_with(&folder));
    for member in &participants {
        if let Err(unknown) = check_providers(member, &setup.settings) {
            let file = sources::shown(&sources::participant_name(&member.id));
            setup.problems.push(Problem::new(&file, unknown.message, unknown.hint));
        }
    }
    let held = setup.held.iter().filter_map(|edit| {
        Some(edit.file.strip_prefix(&folder)?.strip_prefix('/')?.strip_suffix(".md")?.to_owned())
    });
    Ok(Team {
        participants,
        default_provider: store
            .machine()
            .read::<Adopted>()
            .usable_with(&setup.settings)
            .into_iter()
            .next(),
        problems: setup.problems,
        held: held.collect(),
    })
}

pub fn find(project: &Project, id: &str) -> Result<Participant> {
    team::find(&read(project, ())?.participants, id).cloned()
}

/// Changes only the keys that differ from `base`, so the file keeps its comments.
pub fn save(
    project: &Project,
    SaveParticipant { participant, base }: SaveParticipant,
) -> Result<Team> {
    project.require_project()?;
    let locked = project.store.lock()?;
    let new = checked(participant, &config::setup(&locked).settings)?;
    let present = read(project, ())?.participants;
    if let Some(base) = base.as_ref().filter(|base| !present.contains(base)) {
        let message = format!("`{}` was changed or removed while you were editing it.", base.id);
        return Err(Error::new(ErrorKind::Conflict, message, "Load it again, then redo the edit."));
    }
    let name = sources::participant_name(&new.id);
    match base {
        Some(base) if base.id == new.id => pin::edit(&locked, &name, |text| {
            participant::patch(&sources::shown(&name), text, &base, &new)
        })?,
        renamed => {
            let (add, remove) = ([new], Vec::from_iter(renamed.map(|base| base.id)));
            team::check_change(
                &Vec::from_iter(present.into_iter().map(|it| it.id)),
                &add,
                &remove,
            )?;
            refuse_to_overwrite(&locked, &name)?;
            team::change(&locked, &add, &remove)?;
        }
    }
    drop(locked);
    project.store.register()?;
    read(project, ())
}

pub fn remove(project: &Project, ParticipantId { id }: ParticipantId) -> Result<Team> {
    let id = find(project, &id)?.id;
    team::change(&project.store.lock()?, &[], &[id])?;
    read(project, ())
}

pub fn default((): ()) -> Result<DefaultTeam> {
    let machine = Machine::locate()?;
    let (texts, built_in, problems) = offered(&machine);
    let providers = machine.read::<default_team::TeamProviders>().providers.into_keys().collect();
    let participants = team::of(&texts, &Settings::default(), &mut Vec::new());
    Ok(DefaultTeam { participants, built_in, providers, problems })
}

/// Makes this project's team the default one, in place of any other.
pub fn save_as_default(project: &Project, (): ()) -> Result<DefaultTeam> {
    if read(project, ())?.participants.is_empty() {
        let hint = "Make one first, with `autodev init` or `autodev team add`.";
        return Err(
            Error::refused("This project has no team to save.", hint).action(ActionKind::OpenTeam)
        );
    }
    default_team::save(&project.store)?;
    default(())
}

/// Deletes the saved default team, so that new projects get the built-in one.
pub fn reset_default((): ()) -> Result<DefaultTeam> {
    default_team::reset(&Machine::locate()?)?;
    default(())
}

/// Replaces this project's participants with the default team.
pub fn adopt_default(project: &Project, (): ()) -> Result<Team> {
    project.require_project()?;
    default_team::adopt(&project.store.lock()?, &offered(project.store.machine()).0)?;
    project.store.register()?;
    read(project, ())
}

/// The default team's files, whether they are the built-in ones, and the faults in saved ones.
pub(crate) fn offered(machine: &Machine) -> (Texts, bool, Vec<Problem>) {
    let (saved, problems) = default_team::saved(machine);
    let built_in = saved.is_empty();
    (if built_in { default_team::built_in(machine) } else { saved }, built_in, problems)
}

/// `participant` as its file would read back, if it is fit to be saved.
fn checked(mut participant: Participant, settings: &Settings) -> Result<Participant> {
    let Participant { id, name, provider, model, effort, role, .. } = &mut participant;
    for text in [name, provider, model, effort] {
        *text = text.take().map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
    }
    *id = id.trim().to_owned();
    *role = edited::clean(role).trim().to_owned();
    team::spell_providers(&mut participant, settings);
    team::check_participant(&participant)?;
    check_providers(&participant, settings)?;
    Ok(participant)
}

/// A file that is broken or held is in no team, and is still somebody's work.
fn refuse_to_overwrite(store: &Store, name: &str) -> Result<()> {
    if store.repo_dir().join(name).symlink_metadata().is_err() {
        return Ok(());
    }
    let message = format!("{} exists, though it is not in force.", sources::shown(name));
    Err(Error::refused(message, "Fix or delete that file, or choose another id."))
}
