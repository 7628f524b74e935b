//! Works out who pays, from where each CLI looks for its credential. No CLI is started, so that
//! `start` can afford to ask, and only the names of credentials are kept.

use std::path::Path;

use serde_json::Value;

use super::user_settings::{self, variable};
use super::{Vendor, codex, probe};
use crate::model::{Payer, PayerKind, Settings};

enum Account {
    Subscription(&'static str),
    /// Where the key is set, and whether it takes the place of a subscription.
    Key {
        place: String,
        replaces: bool,
    },
    Cloud(&'static str),
    Unknown,
}

pub fn payer(provider: &str, settings: &Settings, root: &Path) -> Payer {
    let vendor = Vendor::behind(provider, settings);
    let name = vendor.map_or_else(|| format!("`{provider}`"), |vendor| vendor.name.into());
    let account = match vendor.map(|vendor| vendor.id) {
        Some("claude") => claude(root),
        Some("codex") => codex(),
        Some("gemini") => gemini(),
        Some("qwen") => key_in(&probe::QWEN_KEYS),
        Some("copilot") if variable("COPILOT_PROVIDER_BASE_URL").is_none() => {
            Account::Subscription("your Copilot plan")
        }
        Some("copilot") => key_in(&["COPILOT_PROVIDER_API_KEY"]),
        _ => Account::Unknown,
    };
    let mut warning = None;
    let (kind, message) = match account {
        Account::Subscription(plan) => (PayerKind::Subscription, format!("{name} runs on {plan}.")),
        Account::Key { place, replaces } => {
            let billed = format!("{name} is billed to the API key in {place}");
            warning =
                replaces.then(|| format!("{billed}, which takes the place of your subscription."));
            (PayerKind::ApiKey, format!("{billed}."))
        }
        Account::Cloud(cloud) => {
            (PayerKind::Cloud, format!("{name} is billed to your {cloud} account."))
        }
        Account::Unknown => {
            (PayerKind::Unknown, format!("AutoDev cannot tell who pays for {name}."))
        }
    };
    let fix = "To use the subscription, remove the key, then stop the run and start it again.";
    let fix = warning.as_ref().map(|_| fix.to_owned());
    Payer { provider: provider.to_owned(), kind, message, warning, fix }
}

fn key_in(variables: &[&str]) -> Account {
    let name = variables.iter().find(|name| variable(name).is_some());
    name.map_or(Account::Unknown, |name| Account::Key { place: (*name).into(), replaces: false })
}

fn claude(root: &Path) -> Account {
    const CLOUDS: [(&str, &str); 3] = [
        ("CLAUDE_CODE_USE_BEDROCK", "Amazon Bedrock"),
        ("CLAUDE_CODE_USE_VERTEX", "Google Vertex AI"),
        ("CLAUDE_CODE_USE_FOUNDRY", "Microsoft Foundry"),
    ];
    let home = user_settings::folder("CLAUDE_CONFIG_DIR", ".claude");
    // The first wins, and each wins over the environment.
    let files = [
        root.join(".claude/settings.local.json"),
        root.join(".claude/settings.json"),
        home.join("settings.json"),
    ];
    let files = files.map(|file| (Value::from(user_settings::read(&file)), file));
    // The value of a variable, and where it is set.
    let set = |name: &str| {
        let in_file = files.iter().find_map(|(settings, file)| {
            let value = settings["env"].get(name)?;
            let value = value.as_str().map_or_else(|| value.to_string(), Into::into);
            Some((value, format!("{name} of {}", file.display())))
        });
        in_file
            .or_else(|| Some((variable(name)?, name.to_owned())))
            .filter(|(value, _)| !value.is_empty())
    };
    let is_on = |name| {
        set(name)
            .is_some_and(|(value, _)| matches!(&*value.to_lowercase(), "1" | "true" | "yes" | "on"))
    };
    if let Some((_, cloud)) = CLOUDS.iter().find(|(name, _)| is_on(name)) {
        return Account::Cloud(cloud);
    }
    let state =
        user_settings::read(&user_settings::folder("CLAUDE_CONFIG_DIR", "").join(".claude.json"));
    let console_key = state.get("primaryApiKey").is_some_and(Value::is_string);
    let logged_in = state.contains_key("oauthAccount") || home.join(".credentials.json").is_file();
    let subscribed = set("CLAUDE_CODE_OAUTH_TOKEN").is_some() || logged_in && !console_key;
    let helper = files.iter().find(|(settings, _)| settings["apiKeyHelper"].is_string());
    let key = ["ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_API_KEY"]
        .into_iter()
        .find_map(set)
        .map(|(_, place)| place);
    match key.or(helper.map(|(_, file)| format!("apiKeyHelper of {}", file.display()))) {
        Some(place) => Account::Key { place, replaces: subscribed },
        None if subscribed => Account::Subscription("your Claude subscription"),
        None if console_key => Account::Key { place: "its Console login".into(), replaces: false },
        None => Account::Unknown,
    }
}

fn codex() -> Account {
    if codex::has_own_provider() {
        return Account::Unknown;
    }
    let login =
        Value::from(user_settings::read(&codex::home().unwrap_or_default().join("auth.json")));
    let subscribed = login["tokens"].is_object() && login["auth_mode"] != "apikey";
    match variable("CODEX_API_KEY") {
        Some(_) => Account::Key { place: "CODEX_API_KEY".into(), replaces: subscribed },
        None if subscribed => Account::Subscription("your ChatGPT plan"),
        None if login["OPENAI_API_KEY"].is_string() => {
            Account::Key { place: "its login".into(), replaces: false }
        }
        None => Account::Unknown,
    }
}

fn gemini() -> Account {
    let file = user_settings::folder("GEMINI_CLI_HOME", "").join(".gemini/settings.json");
    match Value::from(user_settings::read(&file))["security"]["auth"]["selectedType"].as_str() {
        Some("oauth-personal") => Account::Subscription("the plan of your Google account"),
        Some("vertex-ai") => Account::Cloud("Google Vertex AI"),
        _ => key_in(&["GEMINI_API_KEY"]),
    }
}
