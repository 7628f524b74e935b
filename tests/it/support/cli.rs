//! The real agent CLIs of `tests/agents`, set up to reach a loopback address and nothing else.

use std::fs;
use std::net::{TcpListener, TcpStream};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::{Condvar, Mutex};

use serde_json::{Value, json};

use super::Sandbox;
use super::model::{Model, Reply};

/// Each takes about half a gigabyte and a core.
const AT_ONCE: usize = 2;
static RUNNING: (Mutex<usize>, Condvar) = (Mutex::new(0), Condvar::new());

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cli {
    Claude,
    Codex,
    Gemini,
    Opencode,
    Qwen,
    Copilot,
}

/// A sandbox in which real CLIs run. Making one waits for a free place.
pub struct Lab {
    pub sandbox: Sandbox,
    _place: Place,
}

struct Place;

impl Cli {
    pub fn id(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// Its own config file, below the home folder.
    pub fn config_file(self) -> &'static str {
        match self {
            Self::Claude => ".claude/settings.json",
            Self::Codex => ".codex/config.toml",
            Self::Gemini => ".gemini/settings.json",
            Self::Opencode => ".config/opencode/opencode.json",
            Self::Qwen => ".qwen/settings.json",
            Self::Copilot => ".copilot/settings.json",
        }
    }

    /// `v1` is `url` with the path of an OpenAI-style API.
    fn environment<'a>(self, url: &'a str, v1: &'a str) -> Vec<(&'a str, &'a str)> {
        match self {
            Self::Claude => vec![
                ("ANTHROPIC_BASE_URL", url),
                ("CLAUDE_CODE_OAUTH_TOKEN", "no-real-token"),
                ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
                ("DISABLE_AUTOUPDATER", "1"),
            ],
            Self::Codex => vec![("MOCK_KEY", "no-real-key")],
            Self::Gemini => {
                vec![("GOOGLE_GEMINI_BASE_URL", url), ("GEMINI_API_KEY", "no-real-key")]
            }
            Self::Opencode => vec![
                ("OPENCODE_DISABLE_AUTOUPDATE", "1"),
                ("OPENCODE_DISABLE_MODELS_FETCH", "1"),
                ("OPENCODE_DISABLE_LSP_DOWNLOAD", "1"),
                ("OPENCODE_DISABLE_DEFAULT_PLUGINS", "1"),
                ("npm_config_offline", "true"),
            ],
            Self::Qwen => vec![
                ("OPENAI_BASE_URL", v1),
                ("OPENAI_API_KEY", "no-real-key"),
                ("OPENAI_MODEL", "usual"),
            ],
            Self::Copilot => vec![
                ("COPILOT_PROVIDER_BASE_URL", v1),
                ("COPILOT_MODEL", "usual"),
                ("COPILOT_OFFLINE", "true"),
            ],
        }
    }

    fn config(self, url: &str) -> String {
        let config = match self {
            Self::Claude | Self::Copilot => json!({}),
            Self::Qwen => json!({
                "$version": 4,
                "security": {"auth": {"selectedType": "openai"}},
                "privacy": {"usageStatisticsEnabled": false},
                "general": {"enableAutoUpdate": false},
            }),
            Self::Codex => {
                return format!(
                    "model_provider = 'mock'\ncheck_for_update_on_startup = false\n\
                     analytics.enabled = false\nfeatures.plugins = false\nfeatures.apps = false\n\
                     [model_providers.mock]\nname = 'Mock'\nbase_url = '{url}/v1'\n\
                     env_key = 'MOCK_KEY'\nwire_api = 'responses'\n"
                );
            }
            Self::Gemini => json!({
                "security": {"auth": {"selectedType": "gemini-api-key"}},
                "model": {"name": "gemini-2.5-pro"},
                "privacy": {"usageStatisticsEnabled": false},
                "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
                "tools": {"useRipgrep": false},
            }),
            Self::Opencode => {
                let model = json!({
                    "limit": {"context": 128_000, "output": 4096},
                    "cost": {"input": 10, "output": 100},
                    "modalities": {"input": ["text", "image"], "output": ["text"]},
                });
                json!({
                    "$schema": "https://opencode.ai/config.json",
                    "model": "mock/usual",
                    "share": "disabled",
                    "enabled_providers": ["mock"],
                    "agent": {"title": {"disable": true}},
                    "provider": {"mock": {
                        "npm": "@ai-sdk/openai-compatible",
                        "options": {"baseURL": format!("{url}/v1")},
                        "models": {"usual": model, "chosen": model},
                    }},
                })
            }
        };
        format!("{config:#}\n")
    }
}

impl Lab {
    pub fn new() -> Self {
        let running = RUNNING.0.lock().unwrap();
        *RUNNING.1.wait_while(running, |running| *running >= AT_ONCE).unwrap() += 1;
        let mut lab = Self { _place: Place, sandbox: Sandbox::new() };
        link(&on_path("node"), &lab.bin.join("node"));
        // Whatever a CLI still tries to fetch goes to a closed port of this machine.
        let (env, nowhere) = (&mut lab.sandbox.env, closed_port());
        env.extend(["HTTPS_PROXY", "https_proxy"].map(|name| (name.into(), nowhere.clone())));
        env.extend(
            ["NO_PROXY", "no_proxy"].map(|name| (name.into(), "127.0.0.1,localhost".into())),
        );
        lab
    }

    /// Installs `cli`, with a model of its own.
    pub fn install(&mut self, cli: Cli) -> Model {
        let model = Model::start();
        self.install_at(cli, &model.url);
        model
    }

    pub fn install_at(&mut self, cli: Cli, url: &str) {
        let programs = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/agents/node_modules/.bin");
        let program = programs.join(cli.id());
        assert!(program.exists(), "run `npm ci --prefix tests/agents`, as `make test` does");
        link(&program, &self.bin.join(cli.id()));
        let config = self.home.join(cli.config_file());
        fs::create_dir_all(config.parent().unwrap()).unwrap();
        fs::write(config, cli.config(url)).unwrap();
        let v1 = format!("{url}/v1");
        let environment = cli.environment(url, &v1).into_iter();
        self.sandbox.env.extend(environment.map(|(name, value)| (name.into(), value.into())));
    }

    /// A lab with `cli`, and a builder on it.
    pub fn with_a_builder(cli: Cli, front_matter: &str) -> (Self, Model) {
        let mut lab = Self::new();
        let model = lab.install(cli);
        lab.member("builder", cli, front_matter);
        (lab, model)
    }

    /// Adds these keys to the user's own settings of `cli`.
    pub fn set(&self, cli: Cli, keys: Value) {
        let file = self.home.join(cli.config_file());
        let mut settings: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
        settings.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
        fs::write(file, settings.to_string()).unwrap();
    }

    pub fn member(&self, id: &str, cli: Cli, front_matter: &str) {
        let file = format!("---\nprovider: {}\n{front_matter}\n---\nYou are the {id}.\n", cli.id());
        self.write(&format!(".autodev/participants/{id}.md"), file);
    }

    pub fn create(&self, path: &str, text: &'static str) -> Reply {
        Reply::Create(self.project.join(path).display().to_string(), text)
    }
}

impl Deref for Lab {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.sandbox
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        *RUNNING.0.lock().unwrap() -= 1;
        RUNNING.1.notify_one();
    }
}

/// The address of a loopback port that was bound, and is closed again.
pub fn closed_port() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    // A connection that this end closes first lingers, so no other test is given the port.
    let _client = TcpStream::connect(address).unwrap();
    drop(listener.accept().unwrap());
    format!("http://{address}")
}

pub fn on_path(program: &str) -> PathBuf {
    let path = std::env::var_os("PATH").unwrap();
    std::env::split_paths(&path).map(|dir| dir.join(program)).find(|file| file.is_file()).unwrap()
}

fn link(target: &Path, link: &Path) {
    std::os::unix::fs::symlink(target, link).unwrap();
}
