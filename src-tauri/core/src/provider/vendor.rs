//! The built-in providers.

use super::acp::profile::{self, Profile};
use crate::model::{Error, Participant, Result, Settings};

pub struct Vendor {
    /// Also the name of its program.
    pub id: &'static str,
    pub name: &'static str,
    /// The version that AutoDev was last tried with.
    pub tested: &'static str,
    /// The command that logs in.
    pub login: &'static str,
    package: &'static str,
    pub(super) protocol: Protocol,
}

#[derive(Clone, Copy)]
pub(super) enum Protocol {
    Plain,
    Claude,
    Codex,
    Acp(&'static Profile),
}

/// In the order in which they are adopted.
pub static VENDORS: [Vendor; 6] = [
    Vendor {
        id: "claude",
        name: "Claude Code",
        tested: "2.1.358",
        login: "claude auth login",
        package: "@anthropic-ai/claude-code",
        protocol: Protocol::Claude,
    },
    Vendor {
        id: "codex",
        name: "Codex",
        tested: "0.177.3",
        login: "codex login",
        package: "@openai/codex",
        protocol: Protocol::Codex,
    },
    Vendor {
        id: "gemini",
        name: "Gemini CLI",
        tested: "0.72.0",
        login: "gemini",
        package: "@google/gemini-cli",
        protocol: Protocol::Acp(&profile::GEMINI),
    },
    Vendor {
        id: "opencode",
        name: "OpenCode",
        tested: "1.19.5",
        login: "opencode auth login",
        package: "opencode-ai",
        protocol: Protocol::Acp(&profile::OPENCODE),
    },
    Vendor {
        id: "qwen",
        name: "Qwen Code",
        tested: "0.24.4",
        login: "qwen",
        package: "@qwen-code/qwen-code",
        protocol: Protocol::Acp(&profile::QWEN),
    },
    Vendor {
        id: "copilot",
        name: "Copilot CLI",
        tested: "1.0.102",
        login: "copilot login",
        package: "@github/copilot",
        protocol: Protocol::Acp(&profile::COPILOT),
    },
];

impl Vendor {
    pub fn named(id: &str) -> Result<&'static Self> {
        VENDORS.iter().find(|vendor| vendor.id == id).ok_or_else(|| {
            let ids = VENDORS.each_ref().map(|vendor| vendor.id).join(", ");
            Error::not_found(
                format!("There is no provider `{id}`."),
                format!(
                    "Name one of {ids}, or add your own to `providers` in .autodev/config.json."
                ),
            )
        })
    }

    /// `None` for a provider of the project's own, also one with a vendor's id.
    pub fn behind(provider: &str, settings: &Settings) -> Option<&'static Self> {
        if settings.providers.contains_key(provider) { None } else { Self::named(provider).ok() }
    }

    pub fn require_installed(&self) -> Result<()> {
        super::locate::vendor(self).map(drop)
    }

    /// The command that installs it.
    pub fn install(&self) -> String {
        format!("npm install -g {}", self.package)
    }
}

/// Refuses a participant that names a provider which is neither built in nor the project's own.
pub fn check_providers(participant: &Participant, settings: &Settings) -> Result<()> {
    let mut not_own = participant.providers().filter(|id| !settings.providers.contains_key(*id));
    not_own.try_for_each(|id| Vendor::named(id).map(drop))
}

impl super::Call<'_> {
    /// `None` for a provider of the project's own.
    pub(super) fn vendor(&self) -> Option<&'static Vendor> {
        Vendor::behind(self.provider, self.settings)
    }

    /// What messages call the provider.
    pub(super) fn name(&self) -> String {
        self.vendor().map_or_else(|| format!("`{}`", self.provider), |vendor| vendor.name.into())
    }
}
