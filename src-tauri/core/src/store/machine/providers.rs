//! `providers.json`: the agent CLIs that the user adopted.

use serde::{Deserialize, Serialize};

use crate::store::io::document::MachineDocument;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Adopted {
    /// Provider ids. The first one serves every participant that names none.
    pub adopted: Vec<String>,
    /// Those that the user stopped using, which only the user adopts again.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub declined: Vec<String>,
}

impl MachineDocument for Adopted {
    const NAME: &str = "providers.json";
}
