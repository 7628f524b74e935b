//! Qwen Code's settings for one turn.

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::model::Result;
use crate::provider::user_settings;

const SYSTEM_SETTINGS: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/QwenCode/settings.json"
} else if cfg!(windows) {
    r"C:\ProgramData\qwen-code\settings.json"
} else {
    "/etc/qwen-code/settings.json"
};

/// Each of these calls the model by itself, and reports no tokens.
const UNCOUNTED: [[&str; 2]; 4] = [
    ["memory", "enableManagedAutoMemory"],
    ["memory", "enableManagedAutoDream"],
    ["memory", "enableAutoSkill"],
    ["ui", "enableFollowupSuggestions"],
];

/// Only the system's settings file wins over the user's, so it is given a copy that says more.
pub fn turn_off_uncounted_requests(command: &mut Command) -> Result<TempDir> {
    let [system, defaults] = ["QWEN_CODE_SYSTEM_SETTINGS_PATH", "QWEN_CODE_SYSTEM_DEFAULTS_PATH"];
    let original = PathBuf::from(user_settings::variable(system).unwrap_or(SYSTEM_SETTINGS.into()));
    let mut settings = user_settings::read(&original);
    UNCOUNTED.iter().for_each(|path| user_settings::set(&mut settings, path, false.into()));
    let folder = tempfile::Builder::new().prefix("autodev-").tempdir()?;
    let copy = folder.path().join("settings.json");
    fs_err::write(&copy, Value::from(settings).to_string())?;
    command.env(system, copy).env("QWEN_DISABLE_AUTO_TITLE", "1");
    // It would look for them beside the copy.
    if user_settings::variable(defaults).is_none() {
        command.env(defaults, original.with_file_name("system-defaults.json"));
    }
    Ok(folder)
}
