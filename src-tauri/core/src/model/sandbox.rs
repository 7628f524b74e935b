//! What a project asks of the sandbox, and what confined a piece of work.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Span, SpanKind};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default)]
pub struct SandboxSettings {
    /// Confine agents, checks and `setup`. A gate's approved command runs outside.
    pub mode: SandboxMode,
    /// More paths that may be written.
    #[schemars(inner(length(min = 1)), extend("$comment" = r#"a list of paths, such as ["~/data"]"#))]
    pub writable: Vec<String>,
    /// Hidden paths that may be read after all.
    #[schemars(inner(length(min = 1)), extend("$comment" = r#"a list of paths, such as ["~/.aws"]"#))]
    pub readable: Vec<String>,
    /// Hidden environment variables that are passed on after all.
    #[schemars(inner(length(min = 1)), extend("$comment" = r#"a list of names, such as ["NPM_TOKEN"]"#))]
    pub variables: Vec<String>,
    /// The domains that may be reached beside the vendor's and the package registries, or "open".
    pub network: Network,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "lowercase")]
pub enum SandboxMode {
    Off,
    #[default]
    On,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Network {
    Open,
    #[serde(untagged)]
    Domains(Vec<String>),
}

impl Default for Network {
    fn default() -> Self {
        Self::Domains(Vec::new())
    }
}

/// One rule with two types, since the config's reader and its form know no unions.
impl JsonSchema for Network {
    fn schema_name() -> Cow<'static, str> {
        "Network".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "type": ["string", "array"],
            "pattern": "^open$",
            "$comment": r#""open" or a list of domains, such as ["example.com"]"#,
            "items": {
                "type": "string",
                "pattern": r"^\s*([Hh][Tt][Tt][Pp][Ss]?://)?((\*?\.)?[\w-]+(\.[\w-]+)*\.?|\[[\da-fA-F:]+\])(:\d{1,5})?/?\s*$",
                "$comment": "a domain, such as example.com, *.example.com or localhost:5432",
            },
        })
    }
}

/// What a command wanted, and the sandbox kept from it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Need {
    pub kind: NeedKind,
    /// The host or the path, as the config would have it.
    pub name: String,
    /// It may hold a login.
    pub is_secret: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum NeedKind {
    Host,
    Read,
    Write,
}

impl Need {
    pub(crate) fn host(name: String) -> Self {
        Self { kind: NeedKind::Host, name, is_secret: false }
    }

    /// Such as "reading `~/data`".
    pub(crate) fn wording(&self) -> String {
        let verb = match self.kind {
            NeedKind::Host => "reaching",
            NeedKind::Read => "reading",
            NeedKind::Write => "writing",
        };
        format!("{verb} {}", super::text::code(&self.name))
    }
}

impl NeedKind {
    /// The setting that allows it.
    pub(crate) fn key(self) -> &'static str {
        match self {
            Self::Host => "sandbox.network",
            Self::Read => "sandbox.readable",
            Self::Write => "sandbox.writable",
        }
    }
}

/// How a turn or a check was confined.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Confined {
    /// `bubblewrap` or `Seatbelt`.
    pub by: String,
    pub open_network: bool,
}

/// How many of a run's turns and checks were confined.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Tally {
    pub confined: u64,
    pub free: u64,
    pub gates: u64,
    pub loosest: Option<Confined>,
}

impl Tally {
    pub fn add(&mut self, span: &Span) {
        match (span.kind, &span.sandbox) {
            (SpanKind::Limited | SpanKind::Waiting, _) => {}
            (SpanKind::Gate, _) => self.gates += 1,
            (_, None) => self.free += 1,
            (_, Some(confined)) => {
                self.confined += 1;
                if confined.open_network || self.loosest.is_none() {
                    self.loosest = Some(confined.clone());
                }
            }
        }
    }
}

impl SandboxSettings {
    pub(crate) const MECHANISM: &str =
        if cfg!(target_os = "macos") { "Seatbelt" } else { "bubblewrap" };

    pub(crate) fn is_on(&self) -> bool {
        self.mode == SandboxMode::On
    }

    /// `None` for an open network.
    pub(crate) fn domains(&self) -> Option<&[String]> {
        match &self.network {
            Network::Open => None,
            Network::Domains(domains) => Some(domains),
        }
    }

    /// How work is confined that begins under these settings.
    pub(crate) fn confined(&self) -> Option<Confined> {
        let open_network = self.domains().is_none();
        self.is_on().then(|| Confined { by: Self::MECHANISM.into(), open_network })
    }
}
