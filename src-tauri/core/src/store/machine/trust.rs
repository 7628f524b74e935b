//! `trust.json`: the folders in which AutoDev may run things.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::model::{ActionKind, Error, ErrorKind, Result};
use crate::store::Store;
use crate::store::io::document::MachineDocument;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Trust {
    pub folders: Vec<PathBuf>,
}

impl MachineDocument for Trust {
    const NAME: &str = "trust.json";
}

impl Trust {
    /// The trusted folders that `path` is in.
    pub fn covering(&self, path: &Path) -> impl Iterator<Item = &PathBuf> {
        self.folders.iter().filter(move |folder| folder.is_absolute() && path.starts_with(folder))
    }
}

impl Store {
    pub fn is_trusted(&self) -> bool {
        self.machine().read::<Trust>().covering(self.project_root()).next().is_some()
    }

    /// Stands before everything that runs a program in the project, git included.
    pub fn require_trust(&self) -> Result<()> {
        if self.machine().try_read::<Trust>()?.covering(self.project_root()).next().is_some() {
            return Ok(());
        }
        Err(Error::new(
            ErrorKind::Untrusted,
            format!(
                "{} is not trusted, so AutoDev runs nothing in it.",
                self.project_root().display()
            ),
            "Run `autodev trust` to see what would run, and to allow it.",
        )
        .action(ActionKind::Trust))
    }
}
