//! The command that makes an unusable built-in provider usable.

use super::Vendor;
use crate::model::{Action, ActionKind, Settings};

/// The install if the provider is missing now, and the login if that is what `advice` asked for.
pub fn remedy(provider: &str, settings: &Settings, advice: &str) -> Option<Action> {
    let vendor = Vendor::behind(provider, settings)?;
    if vendor.require_installed().is_err() {
        return Some(vendor.install_action());
    }
    advice.contains(&format!("`{}`", vendor.login)).then(|| vendor.login_action())
}

impl Vendor {
    pub fn install_action(&self) -> Action {
        let install = ActionKind::Install { provider: self.id.into(), command: self.install() };
        Action::labelled(install, format!("Install {}", self.name))
    }

    /// What to do when it is logged out.
    pub fn login_advice(&self) -> String {
        match self.id {
            "gemini" => "Log in with `gemini` to an account that has Gemini Code Assist Standard or \
                         Enterprise, or set GEMINI_API_KEY. Personal Google accounts no longer work."
                .to_owned(),
            _ => format!("Log in with `{}`, or fix its API key.", self.login),
        }
    }

    pub fn login_action(&self) -> Action {
        let login = ActionKind::LogIn { provider: self.id.into(), command: self.login.into() };
        Action::labelled(login, format!("Log in to {}", self.name))
    }
}
