//! A project's participants, and changes to them.

use super::problem::{alternatives, nearest};
use super::sources::{self, Texts};
use super::{Problem, edited, participant, pin};
use crate::model::{Error, Participant, Result, Settings, limits, text};
use crate::store::LockedStore;

/// The participants in `texts`, in id order, with their providers as they named them.
pub fn of(texts: &Texts, settings: &Settings, problems: &mut Vec<Problem>) -> Vec<Participant> {
    let mut team = Vec::new();
    for (name, text) in texts {
        let Some(id) = sources::participant_id(name) else { continue };
        team.extend(parsed(id, &sources::shown(name), text, settings, problems));
    }
    team.sort_by(|a, b| a.id.cmp(&b.id));
    if let Err(crowd) = check_size(team.len()) {
        let extra = team.split_off(limits::PARTICIPANTS);
        let ids: Vec<&str> = extra.iter().take(5).map(|extra| extra.id.as_str()).collect();
        let hint = format!("Remove some; until then the last are left out: {}.", ids.join(", "));
        problems.push(Problem::new(&sources::shown(sources::PARTICIPANTS), crowd.message, hint));
    }
    team
}

fn parsed(
    id: &str,
    file: &str,
    text: &str,
    settings: &Settings,
    problems: &mut Vec<Problem>,
) -> Option<Participant> {
    let parsed = participant::parse(id, file, text);
    let (mut participant, found) = parsed.map_err(|fault| problems.push(fault)).ok()?;
    problems.extend(found);
    spell_providers(&mut participant, settings);
    Some(participant)
}

/// Spells an own provider's id as the config does, and any other in lower case.
pub fn spell_providers(participant: &mut Participant, settings: &Settings) {
    let own = &settings.providers;
    for named in participant.provider.iter_mut().chain(&mut participant.fallback) {
        if !own.contains_key(named) {
            let spelt = own.keys().find(|id| id.eq_ignore_ascii_case(named));
            *named = spelt.cloned().unwrap_or_else(|| named.to_lowercase());
        }
    }
}

/// The participant that the user means by `id`.
pub fn find<'a>(team: &'a [Participant], id: &str) -> Result<&'a Participant> {
    let exact = team.iter().find(|member| member.id == id);
    let found = exact.or_else(|| team.iter().find(|member| member.id.eq_ignore_ascii_case(id)));
    found.ok_or_else(|| absent(id, team.iter().map(|member| member.id.as_str()).collect()))
}

fn absent(id: &str, present: Vec<&str>) -> Error {
    let hint = match nearest(id, present.iter().copied()) {
        Some(meant) => format!("Did you mean `{meant}`?"),
        None if present.is_empty() => {
            "There is no team yet, so add a participant first.".to_owned()
        }
        None => format!("Name {}.", alternatives(present)),
    };
    Error::not_found(format!("There is no participant `{}`.", text::headline(id, 80)), hint)
}

/// Refuses a change that could not be made to the `present` ids. An id in both lists is replaced.
pub fn check_change(present: &[String], add: &[Participant], remove: &[String]) -> Result<()> {
    if add.is_empty() && remove.is_empty() {
        return Err(Error::invalid("The change is empty.", "Name whom to add or to remove."));
    }
    if let Some(id) = remove.iter().find(|id| !present.contains(id)) {
        return Err(absent(id, present.iter().map(String::as_str).collect()));
    }
    let mut after: Vec<&String> = present.iter().filter(|id| !remove.contains(id)).collect();
    for new in add {
        check_participant(new)?;
        // Two names that differ only in case are one file on macOS and Windows.
        if let Some(taken) = after.iter().find(|id| id.to_lowercase() == new.id.to_lowercase()) {
            let message = format!("There is a participant `{taken}` already.");
            return Err(Error::invalid(message, "Choose another id, or remove that one."));
        }
        after.push(&new.id);
    }
    if after.is_empty() {
        return Err(Error::invalid("Nobody would be left.", "Keep or add a participant."));
    }
    check_size(after.len())
}

pub fn check_participant(participant: &Participant) -> Result<()> {
    participant::check_id(&participant.id)?;
    if participant.role.trim().is_empty() || participant.role.contains('\0') {
        let message = format!("`{}` has no role.", participant.id);
        return Err(Error::invalid(message, "Say in a few sentences what it does."));
    }
    let bytes = participant::render(participant).len() as u64;
    Ok(edited::check_size(&format!("{}.md", participant.id), bytes)?)
}

pub(super) fn check_size(count: usize) -> Result<()> {
    if count <= limits::PARTICIPANTS {
        return Ok(());
    }
    let limit = limits::PARTICIPANTS;
    let message = format!("That makes {count} participants, and the limit is {limit}.");
    Err(Error::invalid(message, "Remove a participant first."))
}

/// Changes the files and the pinned copy. Making the same change twice does no harm.
pub fn change(locked: &LockedStore, add: &[Participant], remove: &[String]) -> Result<()> {
    let added = || add.iter().map(|new| &new.id);
    added().chain(remove).try_for_each(|id| participant::check_id(id))?;
    for id in remove.iter().filter(|id| added().all(|new| new != *id)) {
        pin::replace(locked, &sources::participant_name(id), None)?;
    }
    for new in add {
        pin::replace(locked, &sources::participant_name(&new.id), Some(&participant::render(new)))?;
    }
    Ok(())
}
