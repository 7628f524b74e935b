//! A member of the team.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Participant {
    /// The file's name without `.md`.
    pub id: String,
    pub name: Option<String>,
    /// `None` is the first adopted provider.
    pub provider: Option<String>,
    pub model: Option<String>,
    pub effort: Option<String>,
    pub fallback: Vec<String>,
    pub access: Access,
    pub confinement: Confinement,
    pub auditor: bool,
    pub browser: bool,
    /// The body of the file.
    pub role: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Access {
    Read,
    #[default]
    Write,
}

/// How tightly the vendor's own guards are set; `docs/providers.md` has each vendor's meaning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Confinement {
    Tight,
    #[default]
    Standard,
    Loose,
}

impl Participant {
    /// Its own provider, then its fallbacks.
    pub(crate) fn providers(&self) -> impl Iterator<Item = &str> {
        self.provider.iter().chain(&self.fallback).map(String::as_str)
    }
}
