//! Setting a project up a second time, in a linked worktree.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::api::Project;
use crate::api::run::runs::{self, NewRunRequest};
use crate::checkout;
use crate::checks::Runner;
use crate::config::sources;
use crate::foreground;
use crate::git::repository::Repository;
use crate::model::{ActionKind, Error, Level, Result};
use crate::store::Store;
use crate::store::machine::trust::Trust;
use crate::sys::disk;
use crate::{config, git};

#[derive(Debug, Deserialize, TS)]
pub struct NewWorktree {
    /// Letters and digits, joined by `-` or `_`.
    pub name: String,
}

#[derive(Debug, Serialize, TS)]
pub struct Worktree {
    /// The new project's folder.
    pub path: String,
    pub branch: String,
}

/// Makes a worktree beside the repository, with a copy of the config, the team and the memory.
/// It runs what this project runs, so it is trusted too.
pub fn create(project: &Project, new: NewWorktree) -> Result<Worktree> {
    let store = &project.store;
    crate::api::backlog::require_no_task(store)?;
    store.require_trust()?;
    if let Some(edit) = config::setup(store).held.first() {
        return Err(Error::refused(
            format!("An edit to {} is held back, and a copy would put it in force.", edit.file),
            "Run `autodev accept` or take the edit back, then try again.",
        )
        .action(ActionKind::ReviewEdits));
    }
    let (root, branch) = git::worktree::add(store, &new.name)?;
    let copy = Store::at(root.clone(), store.machine().clone());
    // State is kept by path, so a worktree that had this name before has left its run here.
    if copy.is_split() && copy.state_dir().exists() {
        runs::new_run(&Project { store: copy.clone() }, NewRunRequest::default())?;
    }
    copy_setup(store, &copy)?;
    if !copy.is_trusted() {
        store.update_machine(|trust: &mut Trust| trust.folders.push(root.clone()))?;
    }
    let path = root.display().to_string();
    let made = Project { store: copy };
    let source = Repository::open(store)?;
    let prepare = |runner: Runner| match checkout::prepare(&source, runner)? {
        None => Ok(()),
        Some(failed) => Err(Error::system(
            format!("`setup` failed: {}", failed.report()),
            "Fix `setup` in .autodev/config.json, then try again.",
        )
        .action(ActionKind::OpenSettings)),
    };
    foreground::as_job(
        &made.store,
        &made.store.lock_tree(Duration::from_secs(2))?,
        &|_| {},
        prepare,
    )
    .map_err(|cause| cause.after(&format!("The worktree at {path} was made, and may not run.")))?;
    store.lock()?.log(Level::Info, "git.worktree", format!("Made a worktree at {path}."))?;
    Ok(Worktree { path, branch })
}

fn copy_setup(from: &Store, to: &Store) -> Result<()> {
    let participants = |store: &Store| -> Vec<String> {
        let (ids, _) = sources::participant_ids(&store.repo_dir().join(sources::PARTICIPANTS), "");
        ids.iter().map(|id| sources::participant_name(id)).collect()
    };
    let locked = to.lock()?;
    // What the checkout brought gives way, so that the two projects are set up alike.
    let names = ["config.json", "memory.md"].map(String::from).into_iter();
    for name in names.chain(participants(from)).chain(participants(to)) {
        let copy = locked.repo_file(&name)?;
        match disk::read(&from.repo_dir().join(&name))? {
            Some(bytes) => disk::write(&copy, &bytes)?,
            None => disk::remove_file(&copy)?,
        }
    }
    Ok(())
}
