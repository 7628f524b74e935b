//! `workspaces.json`: the index of the projects on this machine.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::model::{Result, Timestamp};
use crate::store::io::document::{self, Document, MachineDocument};
use crate::store::{Machine, Store};
use crate::sys::clock;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Index {
    pub workspaces: Vec<Listing>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Listing {
    pub path: PathBuf,
    pub added_at: Timestamp,
}

impl MachineDocument for Index {
    const NAME: &str = "workspaces.json";
}

/// Which project a state folder belongs to.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    pub path: String,
    /// In `.autodev/`, shows that this machine wrote the state, and no clone brought it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seal: Option<String>,
}

impl Document for Origin {
    const NAME: &str = "project.json";
}

impl Index {
    fn add(&mut self, path: &Path) {
        if self.workspaces.iter().all(|listing| listing.path != path) {
            self.workspaces.push(Listing { path: path.to_owned(), added_at: clock::now() });
        }
    }
}

impl Store {
    /// Lists the project in the machine's index. Never call it under a [`crate::store::LockedStore`].
    pub fn register(&self) -> Result<()> {
        self.update_machine(|index: &mut Index| index.add(self.project_root()))
    }
}

impl Machine {
    /// Lists every project that has a state folder. Of the others, those that still exist stay
    /// listed: their state may be in their repository.
    pub fn rebuild_index(&self) -> Result<()> {
        let folders = self.dir().read_dir().into_iter().flatten().flatten();
        let mut projects: Vec<PathBuf> = folders
            .filter_map(|folder| {
                let origin = document::load::<Origin>(&folder.path().join(Origin::NAME));
                let root = PathBuf::from(origin.value.path);
                // An archive records its project too, but under another name.
                (root.is_absolute() && self.state_dir_of(&root) == folder.path()).then_some(root)
            })
            .collect();
        projects.sort();
        self.update(|index: &mut Index| {
            index.workspaces.retain(|old| old.path.is_dir() || projects.contains(&old.path));
            projects.iter().for_each(|root| index.add(root));
        })
    }
}
