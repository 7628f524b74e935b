//! `proof.json`: where each ignored path came from, which no checkpoint can say.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::path::Paths;
use crate::model::Timestamp;
use crate::store::io::document::Document;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Notes {
    pub began_at: Option<Timestamp>,
    /// The ignored paths that the run found.
    pub found: Paths,
    /// By path, the fingerprint that each script and editable install among the packages had then.
    pub wiring: BTreeMap<String, String>,
    /// Those that a check or an auditor made, and that the team has not touched since.
    pub made_by_checks: Paths,
    pub checked_at: Option<Timestamp>,
}

impl Document for Notes {
    const NAME: &str = "proof.json";
}
