//! OpenCode's config for one turn, in which our denials hold and so do the user's.
//!
//! It merges configs key by key, keeping each key where it first stood, and the last rule that
//! matches wins. So our rules go under keys that no user has, which puts them last, and they allow
//! nothing that the user's deny.

use std::path::{Path, PathBuf};
use std::process::Command;

use regex_lite::Regex;
use serde_json::Value;

use crate::provider::allowance::{self, Allowance, Shell};
use crate::provider::user_settings::{self, Object};
use crate::provider::{Call, mcp};

const CONTENT: &str = "OPENCODE_CONFIG_CONTENT";
const PERMISSION: &str = "OPENCODE_PERMISSION";

/// One of the user's rules. The tool is a pattern too.
struct Rule {
    tool: String,
    pattern: String,
    denies: bool,
}

pub fn launch(call: &Call, command: &mut Command) {
    // Its retries show only in its log.
    command.args(["acp", "--print-logs", "--log-level", "WARN"]);
    // It also serves its API on a local port, to anybody unless there is a password.
    command.env("OPENCODE_SERVER_PASSWORD", uuid::Uuid::new_v4().simple().to_string());
    let from_variable =
        |name| user_settings::parse(&user_settings::variable(name).unwrap_or_default());
    let (mut config, mut permission) = (from_variable(CONTENT), from_variable(PERMISSION));
    let mut users = Object::new();
    config_files(call.root).iter().for_each(|file| merge(&mut users, user_settings::read(file)));
    merge(&mut users, config.clone());
    merge(&mut users, Object::from_iter([("permission".into(), permission.clone().into())]));
    let users = Value::from(users);

    user_settings::set(&mut config, &["experimental", "continue_loop_on_deny"], true.into());
    let mut default_agent = users["default_agent"].as_str().unwrap_or("build");
    if default_agent == "plan" {
        default_agent = "build";
        config.insert("default_agent".into(), default_agent.into());
    }
    // An agent's own rules come after all the others.
    let configured = users["agent"].as_object().into_iter().flatten();
    let with_rules = configured.filter(|(_, agent)| !rules_in(agent).is_empty());
    for agent in with_rules.map(|(name, _)| name.as_str()).chain([default_agent]) {
        let theirs = [&users, &users["agent"][agent]].into_iter().flat_map(rules_in);
        for (key, rules) in our_rules(call, &theirs.collect::<Vec<_>>()) {
            user_settings::set(&mut config, &["agent", agent, "permission", &key], rules);
        }
    }
    permission.extend(our_rules(call, &rules_in(&users)));
    command.env(CONTENT, Value::from(config).to_string());
    command.env(PERMISSION, Value::from(permission).to_string());
}

/// In the order in which it merges them.
fn config_files(root: &Path) -> Vec<PathBuf> {
    let within =
        |folder: PathBuf| ["opencode.json", "opencode.jsonc"].map(|name| folder.join(name));
    let global = user_settings::folder("XDG_CONFIG_HOME", ".config").join("opencode");
    let above = root.ancestors().position(|dir| dir.join(".git").exists()).unwrap_or(0);
    let project: Vec<_> = root.ancestors().take(above + 1).collect();
    let mut files = vec![global.join("config.json")];
    files.extend(within(global));
    files.extend(user_settings::variable("OPENCODE_CONFIG").map(PathBuf::from));
    files.extend(project.iter().rev().flat_map(|dir| within(dir.into())));
    let hidden = project.iter().map(PathBuf::from).chain(dirs::home_dir());
    files.extend(hidden.flat_map(|dir| within(dir.join(".opencode"))));
    let chosen = user_settings::variable("OPENCODE_CONFIG_DIR");
    files.extend(chosen.into_iter().flat_map(|dir| within(dir.into())));
    files
}

fn merge(into: &mut Object, from: Object) {
    for (key, value) in from {
        // `"permission": "deny"` is short for this.
        let value = match value {
            Value::String(_) if key == "permission" => serde_json::json!({"*": value}),
            value => value,
        };
        match (into.entry(key).or_insert(Value::Null), value) {
            (slot @ Value::Null, Value::Object(value)) => {
                let mut fresh = Object::new();
                merge(&mut fresh, value);
                *slot = fresh.into();
            }
            (Value::Object(inner), Value::Object(value)) => merge(inner, value),
            (slot, value) => *slot = value,
        }
    }
}

/// The rules of a whole config or of one agent, the older `tools` switches first.
fn rules_in(config: &Value) -> Vec<Rule> {
    let entries = |key| config[key].as_object().into_iter().flatten();
    let mut rules = Vec::new();
    for (tool, value) in entries("tools").chain(entries("permission")) {
        let mut add = |pattern: &str, action: &Value| {
            let denies = action == "deny" || action == false;
            rules.push(Rule { tool: tool.clone(), pattern: pattern.into(), denies });
        };
        match value.as_object() {
            Some(patterns) => patterns.iter().for_each(|(pattern, action)| add(pattern, action)),
            None => add("*", value),
        }
    }
    rules
}

/// None asks, since a subagent's question hangs the turn.
fn our_rules(call: &Call, theirs: &[Rule]) -> Object {
    let allowance = Allowance::of(call);
    let all = || vec!["*".to_owned()];
    let inside = |dir: PathBuf| dir.join("*").to_string_lossy().into_owned();
    let (shell_denied, shell_allowed) = match allowance.shell {
        Shell::Any => (allowance::denied_patterns().collect(), Vec::new()),
        Shell::Only(commands) => (all(), commands.to_vec()),
    };
    let (outside_denied, outside_allowed) = match allowance.anywhere {
        true => (Vec::new(), all()),
        false => (all(), [std::env::temp_dir(), call.attachments()].map(inside).into()),
    };
    let mut tools = vec![
        ("bash", shell_denied, shell_allowed),
        ("external_directory", outside_denied, outside_allowed),
        ("read", vec!["*.env".into(), "*.env.*".into()], vec!["*.env.example".into()]),
    ];
    let denied = [
        ("doom_loop", true),
        ("question", true),
        ("plan_enter", true),
        ("edit", !allowance.edits),
        ("webfetch", !allowance.outside_tools),
        ("websearch", !allowance.outside_tools),
        // A subagent that is described in Markdown has rules that come after ours.
        ("task", !allowance.outside_tools),
    ];
    tools.extend(
        denied.iter().filter(|(_, denied)| *denied).map(|(tool, _)| (*tool, all(), Vec::new())),
    );
    // To OpenCode, "bash *" matches "bash".
    let keyed =
        |(tool, denied, allowed)| (format!("{tool} *"), rules_for(tool, denied, allowed, theirs));
    let mut rules: Object = tools.into_iter().map(keyed).collect();
    for server in mcp::servers(call) {
        rules.insert(format!("{}_* *", server.name), "allow".into());
    }
    rules
}

/// Denies `denied`, but for as much of `allowed` as the user's rules leave.
fn rules_for(tool: &str, denied: Vec<String>, mut allowed: Vec<String>, theirs: &[Rule]) -> Value {
    let theirs: Vec<_> = theirs.iter().filter(|rule| matches(&rule.tool, tool)).collect();
    let they_deny = |subject: &str| {
        theirs.iter().rfind(|rule| matches(&rule.pattern, subject)).is_some_and(|rule| rule.denies)
    };
    allowed.retain(|pattern| !they_deny(pattern));
    // Theirs may deny a part of what we allow.
    let narrower = theirs.iter().map(|rule| &rule.pattern).filter(|pattern| {
        !allowed.is_empty()
            && they_deny(pattern)
            && !allowed.iter().any(|ours| matches(pattern, ours))
    });
    let mut rules = Object::new();
    rules.extend(denied.iter().map(|pattern| (pattern.clone(), "deny".into())));
    rules.extend(allowed.iter().map(|pattern| (pattern.clone(), "allow".into())));
    rules.extend(narrower.map(|pattern| (pattern.clone(), "deny".into())));
    rules.into()
}

/// As OpenCode matches: `*` and `?` are wild, and a last " *" also matches nothing.
fn matches(pattern: &str, subject: &str) -> bool {
    let (start, end) = pattern.strip_suffix(" *").map_or((pattern, ""), |start| (start, "( .*)?"));
    let start = regex_lite::escape(start).replace(r"\*", ".*").replace(r"\?", ".");
    Regex::new(&format!("(?s)^{start}{end}$")).is_ok_and(|regex| regex.is_match(subject))
}
