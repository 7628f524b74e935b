//! The project that an operation acts on.

use std::path::Path;

use crate::model::Result;
use crate::store::Store;

#[derive(Clone, Debug)]
pub struct Project {
    pub(crate) store: Store,
}

impl Project {
    /// The project that `folder` belongs to. Opening one runs nothing in it.
    pub fn open(folder: &Path) -> Result<Self> {
        Ok(Self { store: Store::find(folder)? })
    }

    /// Its canonical folder.
    pub fn path(&self) -> &Path {
        self.store.root()
    }

    pub fn name(&self) -> String {
        self.store.name()
    }
}
