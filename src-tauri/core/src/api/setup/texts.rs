//! Reading and saving the goal and the memory, never over a newer version.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::api::Project;
use crate::config::sources::{self, GOAL};
use crate::config::{self, edited, goal, memory, pin};
use crate::model::{Error, ErrorKind, Result};
use crate::store::fingerprint;

#[derive(Debug, Serialize, TS)]
pub struct EditedText {
    /// The file as it is on disk, with line feeds; empty if there is none.
    pub text: String,
    /// Names this text; a save hands it back.
    pub version: String,
    /// The file has an edit that is not in force, and cannot be saved until that is accepted or
    /// discarded; see `heldEdits`. Never so for the memory.
    pub held: bool,
}

#[derive(Debug, Deserialize, TS)]
pub struct SaveText {
    pub text: String,
    /// The version that was edited. If the file has changed since, the save fails with `conflict`.
    pub version: String,
}

impl EditedText {
    fn of(typed: &str, held: bool) -> Self {
        let text = edited::clean(typed);
        Self { version: fingerprint(text.as_bytes()), text, held }
    }
}

impl SaveText {
    /// The new text, with the line ends of the `typed` one that it replaces.
    fn over(&self, typed: &str, name: &str) -> Result<String> {
        if EditedText::of(typed, false).version == self.version {
            return Ok(edited::ended_like(typed, &self.text));
        }
        Err(Error::new(
            ErrorKind::Conflict,
            format!("{} changed while you were editing it.", sources::shown(name)),
            "Copy your text, load the newer version, and make your change there.",
        ))
    }
}

pub fn goal(project: &Project, (): ()) -> Result<EditedText> {
    let store = &project.store;
    let held = config::setup(store).held.iter().any(|edit| edit.file == sources::shown(GOAL));
    Ok(EditedText::of(&sources::read(store, GOAL)?.unwrap_or_default(), held))
}

/// Takes effect from the next turn on, also while one is open.
pub fn save_goal(project: &Project, save: SaveText) -> Result<EditedText> {
    project.require_project()?;
    let locked = project.store.lock()?;
    goal::finish_pending(&locked)?;
    let text = save.over(&sources::read(&locked, GOAL)?.unwrap_or_default(), GOAL)?;
    if goal(project, ())?.held {
        return Err(Error::refused(
            "The goal has a held edit, which saving would put in force unseen.",
            "Accept or discard that edit first.",
        ));
    }
    pin::replace(&locked, GOAL, Some(&text))?;
    goal(project, ())
}

pub fn memory(project: &Project, (): ()) -> Result<EditedText> {
    Ok(EditedText::of(&memory::as_typed(&project.store)?, false))
}

pub fn save_memory(project: &Project, save: SaveText) -> Result<EditedText> {
    project.require_project()?;
    let locked = project.store.lock()?;
    memory::write(&locked, &save.over(&memory::as_typed(&locked)?, memory::NAME)?)?;
    memory(project, ())
}
