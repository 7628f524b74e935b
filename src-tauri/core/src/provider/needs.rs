//! What each vendor's CLI needs of its own inside the sandbox, which nobody else there may see.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use regex_lite::Regex;
use serde_json::{Map, Value};

use super::{Call, Vendor, locate};
use crate::model::Settings;

/// Set inside AutoDev's sandbox, to what confines.
pub const INSIDE: &str = "AUTODEV_SANDBOX";
/// Set to `0` where no second sandbox can be started inside AutoDev's.
pub const NESTS: &str = "AUTODEV_SANDBOX_NESTS";

/// A variable that may name a folder, that folder's usual place below the home, and a name in it.
type Place = (&'static str, &'static str, &'static str);

struct Row {
    id: &'static str,
    /// Its login and its sessions.
    folders: &'static [Place],
    /// Its settings, where those have a folder of their own.
    settings_folder: Option<Place>,
    /// Its settings file, in that folder or else in the first.
    settings: &'static str,
    /// What else in the first folder it runs or obeys. A name that ends in `/` is a folder.
    guarded: &'static [&'static str],
    /// The folders in it that hold its sessions. `*` is the project's path, with dashes.
    kept: &'static [&'static str],
    /// The folders in it of scripts that it writes and then runs.
    emptied: &'static [&'static str],
    /// The files in the home folder itself that it replaces by a rename.
    in_home: &'static [&'static str],
    keys: &'static [&'static str],
    /// It calls many vendors' models, with their keys.
    any_key: bool,
    /// Variables that may hold the address of its model.
    addresses: &'static [&'static str],
    domains: &'static [&'static str],
}

const PLAIN: Row = Row {
    id: "",
    folders: &[],
    settings_folder: None,
    settings: "settings.json",
    guarded: &[],
    kept: &[],
    emptied: &[],
    in_home: &[],
    keys: &[],
    any_key: false,
    addresses: &[],
    domains: &[],
};

/// A provider of the project's own.
const OWN: Row =
    Row { any_key: true, addresses: &["ANTHROPIC_BASE_URL", "OPENAI_BASE_URL"], ..PLAIN };

#[rustfmt::skip]
const ROWS: [Row; 6] = [
    Row {
        id: "claude",
        folders: &[("CLAUDE_CONFIG_DIR", ".claude", "")],
        guarded: &[
            "settings.local.json", ".claude.json", ".config.json", "CLAUDE.md", "hooks/", "plugins/",
            "commands/", "agents/", "skills/", "rules/", "local/", "output-styles/", "workflows/", "agent-memory/",
        ],
        kept: &["projects/*", "todos", "tasks"],
        emptied: &["shell-snapshots", "session-env", "ide", "backups"],
        in_home: &[".claude.json"],
        keys: &[
            "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_CUSTOM_HEADERS", "ANTHROPIC_FOUNDRY_API_KEY",
            "CLAUDE_CODE_OAUTH_TOKEN", "CLAUDE_CODE_OAUTH_REFRESH_TOKEN", "AWS_BEARER_TOKEN_BEDROCK",
        ],
        addresses: &[
            "ANTHROPIC_BASE_URL", "ANTHROPIC_BEDROCK_BASE_URL", "ANTHROPIC_VERTEX_BASE_URL", "ANTHROPIC_FOUNDRY_BASE_URL",
        ],
        domains: &["*.anthropic.com", "claude.ai", "*.claude.ai", "claude.com", "*.claude.com"],
        ..PLAIN
    },
    Row {
        id: "codex",
        folders: &[("CODEX_HOME", ".codex", "")],
        settings: "config.toml",
        guarded: &[
            "hooks.json", ".env", "AGENTS.md", "AGENTS.override.md", "hooks/", "rules/", "prompts/",
            "skills/", "plugins/", "packages/", "agents/",
        ],
        kept: &["sessions", "archived_sessions", "sqlite"],
        emptied: &["shell_snapshots", "tmp", ".tmp"],
        keys: &["OPENAI_API_KEY", "CODEX_API_KEY", "CODEX_ACCESS_TOKEN", "AZURE_OPENAI_API_KEY"],
        addresses: &["OPENAI_BASE_URL", "CODEX_REFRESH_TOKEN_URL_OVERRIDE"],
        domains: &["*.openai.com", "chatgpt.com", "*.chatgpt.com"],
        ..PLAIN
    },
    Row {
        id: "gemini",
        folders: &[("GEMINI_CLI_HOME", "", ".gemini")],
        guarded: &[
            ".env", "GEMINI.md", "trustedFolders.json", "trusted_hooks.json", "hooks/", "extensions/",
            "commands/", "agents/", "skills/", "policies/",
        ],
        kept: &["tmp", "history"],
        emptied: &["tmp/bin"],
        keys: &["GEMINI_API_KEY", "GOOGLE_API_KEY"],
        addresses: &["GOOGLE_GEMINI_BASE_URL", "GOOGLE_VERTEX_BASE_URL"],
        domains: &[
            "generativelanguage.googleapis.com", "cloudcode-pa.googleapis.com", "aiplatform.googleapis.com",
            "oauth2.googleapis.com", "www.googleapis.com", "accounts.google.com",
        ],
        ..PLAIN
    },
    Row {
        id: "opencode",
        folders: &[("XDG_DATA_HOME", ".local/share", "opencode"), ("XDG_STATE_HOME", ".local/state", "opencode")],
        settings_folder: Some(("XDG_CONFIG_HOME", ".config", "opencode")),
        settings: "opencode.json",
        guarded: &["bin/"],
        kept: &["storage"],
        emptied: &["snapshot"],
        keys: &[
            "OPENCODE_API_KEY", "OPENCODE_CONFIG_CONTENT", "OPENROUTER_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY",
            "GROQ_API_KEY", "XAI_API_KEY", "MISTRAL_API_KEY", "DEEPSEEK_API_KEY",
        ],
        any_key: true,
        domains: &[
            "opencode.ai", "*.opencode.ai", "models.dev", "api.anthropic.com", "*.openai.com", "chatgpt.com",
            "generativelanguage.googleapis.com", "openrouter.ai", "*.githubcopilot.com",
        ],
        ..PLAIN
    },
    Row {
        id: "qwen",
        folders: &[("QWEN_HOME", ".qwen", "")],
        guarded: &[
            ".env", "QWEN.md", "trustedFolders.json", "hooks/", "extensions/", "commands/", "agents/", "skills/",
        ],
        kept: &["projects", "tmp"],
        keys: &["DASHSCOPE_API_KEY", "QWEN_API_KEY", "BAILIAN_CODING_PLAN_API_KEY"],
        any_key: true,
        addresses: &["OPENAI_BASE_URL"],
        domains: &[
            "*.qwen.ai", "dashscope.aliyuncs.com", "*.dashscope.aliyuncs.com", "dashscope-intl.aliyuncs.com",
        ],
        ..PLAIN
    },
    Row {
        id: "copilot",
        folders: &[("COPILOT_HOME", ".copilot", "")],
        guarded: &[
            "mcp-config.json", "lsp-config.json", "permissions-config.json", "copilot-instructions.md",
            "hooks/", "agents/", "skills/", "extensions/", "installed-plugins/",
        ],
        kept: &["session-state"],
        keys: &[
            "COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GITHUB_TOKEN", "COPILOT_PROVIDER_API_KEY",
            "COPILOT_PROVIDER_BEARER_TOKEN",
        ],
        addresses: &["COPILOT_PROVIDER_BASE_URL"],
        domains: &["*.githubcopilot.com", "api.github.com"],
        ..PLAIN
    },
];

/// Where CLIs report on their own use. No work needs them, so a refusal is not worth a notice.
pub const TELEMETRY: &[&str] = &[
    "*.datadoghq.com",
    "*.sentry.io",
    "*.statsig.com",
    "*.statsigapi.net",
    "*.growthbook.io",
    "play.googleapis.com",
    "*.rum.aliyuncs.com",
    "*.applicationinsights.azure.com",
];

/// One CLI's own things, on this machine.
#[derive(Clone, Debug, Default)]
pub struct Needs {
    pub writable: Vec<PathBuf>,
    pub readable: Vec<PathBuf>,
    /// What it shares with other programs, and for a CLI that is not known, its likely folders.
    pub shown: Vec<PathBuf>,
    /// Programs that it unpacks into the shared cache.
    pub cache: Option<PathBuf>,
    /// What it would later run or obey outside.
    pub guarded: Vec<PathBuf>,
    /// Where it keeps its sessions.
    pub kept: Vec<PathBuf>,
    /// What it has afresh in each turn.
    pub emptied: Vec<PathBuf>,
    /// The text of its settings.
    pub settings: String,
    /// The folders to make beforehand: nothing missing can be opened up, or guarded.
    pub folders: Vec<PathBuf>,
    /// The files to make beforehand, each with what it holds when nothing is set.
    pub files: Vec<(PathBuf, &'static str)>,
    pub in_home: &'static [&'static str],
    pub keys: Vec<String>,
    pub any_key: bool,
    /// Its vendor's, and the addresses of the models that the user has set it up for.
    pub domains: Vec<String>,
}

/// The user's own MCP servers, in a file that holds much else.
#[derive(serde::Deserialize)]
#[serde(rename_all = "camelCase")]
struct Servers {
    mcp_servers: Value,
}

impl Needs {
    pub fn own_folders(&self) -> Vec<PathBuf> {
        [&self.writable[..], &self.readable].concat()
    }
}

/// What `provider` needs for work in `folder`, if there is one, and what each other CLI has.
pub fn needs(
    provider: Option<&str>,
    settings: &Settings,
    folder: &Path,
    home: &Path,
    env: &BTreeMap<String, String>,
) -> (Option<Needs>, Vec<Needs>) {
    // One of the project's own may well start a known CLI in another way.
    let program = provider.map(|id| match settings.providers.get(id) {
        Some(own) => own.command.first().and_then(|path| path.rsplit('/').next()).unwrap_or(""),
        None => id,
    });
    let (own, others): (Vec<_>, Vec<_>) = ROWS.iter().partition(|row| Some(row.id) == program);
    let own = program.map(|program| {
        let mut needs = own.first().copied().unwrap_or(&OWN).on(folder, home, env);
        let files = needs.in_home.iter().filter_map(|name| std::fs::read(home.join(name)).ok());
        let files = files.filter_map(|bytes| serde_json::from_slice::<Servers>(&bytes).ok());
        needs.settings.extend(files.map(|file| file.mcp_servers.to_string()));
        needs.shown = [".agents", "Library/Keychains"].map(|name| home.join(name)).into();
        if own.is_empty() && !program.is_empty() && !program.starts_with('.') {
            let usual = [".", ".config/", ".local/share/"];
            needs.shown.extend(usual.map(|start| home.join(format!("{start}{program}"))));
        }
        needs
    });
    (own, others.iter().map(|row| row.on(folder, home, env)).collect())
}

/// Whether `variable` says where some CLI keeps its login.
pub fn names_a_login_folder(variable: &str) -> bool {
    let mut places = ROWS.iter().flat_map(|row| row.folders.iter().chain(&row.settings_folder));
    places.any(|(name, ..)| *name == variable)
}

impl Row {
    fn on(&self, folder: &Path, home: &Path, env: &BTreeMap<String, String>) -> Needs {
        let place = |(variable, usual, name): Place| {
            let chosen = env.get(variable).map(PathBuf::from).filter(|path| path.is_absolute());
            chosen.unwrap_or_else(|| home.join(usual)).join(name).components().collect::<PathBuf>()
        };
        let writable: Vec<_> = self.folders.iter().copied().map(place).collect();
        let readable = Vec::from_iter(self.settings_folder.map(place));
        let file = readable.iter().chain(&writable).next().map(|dir| dir.join(self.settings));
        let text = file.iter().flat_map(|file| [file.clone(), file.with_extension("jsonc")]);
        let mut text: String = text.filter_map(|file| std::fs::read_to_string(file).ok()).collect();
        text.extend(self.keys.iter().filter_map(|name| Some(env.get(*name)?.as_str())));
        let within = |name: &&str| writable[0].join(name.trim_end_matches('/'));
        let made = self.guarded.iter().filter(|name| name.ends_with('/')).map(within);
        let project = folder.to_string_lossy().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        // Past some length, or outside ASCII, the CLI has its own way to shorten the name.
        let is_plain = project.len() <= 200 && folder.as_os_str().is_ascii();
        let project = if is_plain { &project } else { "" };
        let kept = self.kept.iter().map(|name| within(&&*name.replace('*', project)));
        let (kept, emptied) =
            (Vec::from_iter(kept), Vec::from_iter(self.emptied.iter().map(within)));
        let made = made.chain(kept.clone()).chain(emptied.clone());
        let addresses = self.addresses.iter().filter_map(|name| env.get(*name).cloned());
        let named = |names: &[&str]| names.iter().map(ToString::to_string).collect::<Vec<_>>();
        let empty = if self.settings.ends_with(".json") { "{}\n" } else { "" };
        Needs {
            cache: file.is_some().then(|| place(("XDG_CACHE_HOME", ".cache", self.id))),
            guarded: self.guarded.iter().map(within).chain(file.clone()).collect(),
            folders: writable.iter().chain(&readable).cloned().chain(made).collect(),
            files: match readable.first() {
                Some(own) => {
                    vec![ignore_file(own), ignore_file(&home.join(format!(".{}", self.id)))]
                }
                None => Vec::from_iter(file.map(|file| (file, empty))),
            },
            in_home: self.in_home,
            keys: [named(self.keys), found(&KEY_NAMES, &text)].concat(),
            any_key: self.any_key,
            domains: [named(self.domains), addresses.collect(), found(&ADDRESSES, &text)].concat(),
            shown: Vec::new(),
            settings: text,
            kept,
            emptied,
            writable,
            readable,
        }
    }
}

/// OpenCode writes this into each folder of its settings, and does not start if it cannot.
fn ignore_file(folder: &Path) -> (PathBuf, &'static str) {
    (
        folder.join(".gitignore"),
        "node_modules\npackage.json\npackage-lock.json\nbun.lock\n.gitignore",
    )
}

type Pattern = LazyLock<Option<Regex>>;

/// The vendors' settings are JSON or TOML of many shapes, and these two are spelt alike in all.
static KEY_NAMES: Pattern =
    LazyLock::new(|| Regex::new(r#"(?:env_key\s*=\s*["']|"envKey"\s*:\s*"|\{env:)(\w+)"#).ok());
static ADDRESSES: Pattern =
    LazyLock::new(|| Regex::new(r#"(?i)base_?url"?\s*[=:]\s*["'](https?://[^"'\s]+)"#).ok());

fn found(pattern: &Pattern, text: &str) -> Vec<String> {
    let all = pattern.iter().flat_map(|pattern| pattern.captures_iter(text));
    all.map(|found| found[1].to_owned()).collect()
}

/// The JSON in `now` with what a turn changed of the login, from `before` to `after`; `None` if it
/// changed nothing of it. The rest of such a file can name programs, so no other change is kept.
pub fn with_new_login(now: &[u8], before: &[u8], after: &[u8]) -> Option<Vec<u8>> {
    let read = |bytes: &[u8]| match bytes {
        [] => Some(Map::new()),
        bytes => serde_json::from_slice::<Map<String, Value>>(bytes).ok(),
    };
    let (before, mut changed) = (read(before)?, read(after)?);
    changed.retain(|key, value| {
        let name = key.to_lowercase();
        let is_login =
            name.starts_with("oauth") || name.ends_with("token") || name.ends_with("apikey");
        is_login && before.get(key) != Some(value)
    });
    if changed.is_empty() {
        return None;
    }
    let mut now = read(now)?;
    now.extend(changed);
    serde_json::to_vec_pretty(&now).ok()
}

/// Whether the provider confines its commands in a sandbox of its own.
pub fn has_own_sandbox(provider: &str, settings: &Settings) -> bool {
    provider == "codex" && !settings.providers.contains_key(provider)
}

/// The name of that provider, and a command that fails unless its sandbox works. It calls no model.
pub fn own_sandbox_trial(provider: &str) -> Option<(&'static str, Command)> {
    let vendor = Vendor::named(provider).ok()?;
    let mut command = locate::vendor(vendor).ok()?;
    command.args(["sandbox", "--", "true"]).current_dir("/");
    Some((vendor.name, command))
}

impl Call<'_> {
    /// Whether it runs in AutoDev's sandbox.
    pub(super) fn is_confined(&self) -> bool {
        self.env.iter().any(|(name, _)| name == INSIDE)
    }

    /// Whether a CLI or a browser can start a sandbox of its own. If not, AutoDev's stands alone.
    pub(super) fn can_nest(&self) -> bool {
        !self.env.iter().any(|(name, value)| name == NESTS && value == "0")
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_vendor_has_its_row() {
        assert_eq!(
            ROWS.map(|row| row.id),
            super::super::VENDORS.each_ref().map(|vendor| vendor.id)
        );
    }

    #[test]
    fn a_model_and_a_key_named_in_the_settings_are_found_where_the_variable_points() {
        let folder = tempfile::tempdir().unwrap();
        let config =
            "[model_providers.x]\nbase_url = 'http://gpu.lan:8000/v1'\nenv_key = \"LAN_KEY\"";
        std::fs::write(folder.path().join("config.toml"), config).unwrap();
        let env = [("CODEX_HOME".to_owned(), folder.path().display().to_string())].into();
        let own = needs(
            Some("codex"),
            &Settings::default(),
            Path::new("/no/project"),
            Path::new("/no/home"),
            &env,
        )
        .0
        .unwrap();
        assert_eq!(own.writable, [folder.path()]);
        assert!(own.keys.contains(&"LAN_KEY".into()));
        assert!(own.domains.contains(&"http://gpu.lan:8000/v1".into()));
    }

    #[test]
    fn only_a_changed_login_is_taken_over_and_the_users_own_changes_stay() {
        let bytes = |value: Value| value.to_string().into_bytes();
        let before = bytes(json!({"oauthAccount": 1, "theme": "dark"}));
        let now = bytes(json!({"oauthAccount": 1, "theme": "light"}));
        let after =
            json!({"oauthAccount": 2, "theme": "dark", "mcpServers": {}, "apiKeyHelper": "x"});
        let merged = with_new_login(&now, &before, &bytes(after)).unwrap();
        let merged: Value = serde_json::from_slice(&merged).unwrap();
        assert_eq!(merged, json!({"oauthAccount": 2, "theme": "light"}));
        assert_eq!(with_new_login(&now, &before, &before), None);
    }
}
