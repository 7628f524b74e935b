//! `providers.json`: the agent CLIs that the user adopted.

use serde::{Deserialize, Serialize};

use crate::model::Settings;
use crate::store::io::document::MachineDocument;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Adopted {
    /// Provider ids. The first one serves every participant that names none.
    pub adopted: Vec<String>,
    /// Those that the user stopped using, which only the user adopts again.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub declined: Vec<String>,
    /// Those of the adopted that came from a project's config.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub own: Vec<String>,
}

impl Adopted {
    /// In order, those that a project with these settings can use.
    pub fn usable_with(mut self, settings: &Settings) -> Vec<String> {
        self.adopted.retain(|id| !self.own.contains(id) || settings.providers.contains_key(id));
        self.adopted
    }
}

impl MachineDocument for Adopted {
    const NAME: &str = "providers.json";
}
