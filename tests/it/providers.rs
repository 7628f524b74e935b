//! `autodev providers` and `autodev doctor`, with scripts in the place of the CLIs.

use std::fs;

use serde_json::{Value, json};

use crate::support::Sandbox;

/// A CLI that notes where it was run, has this version, and whose login status exits with `login`.
fn install(sandbox: &Sandbox, id: &str, version: &str, login: u8) {
    let script = format!(
        r#"pwd >> "$SCRATCH/folders"
           [ "$1" = --version ] || {{ echo 'key: sk-secret'; exit {login}; }}; echo '{id} {version}'"#
    );
    sandbox.program(id, &script);
}

fn adopted(sandbox: &Sandbox) -> Value {
    let text = fs::read_to_string(sandbox.home.join(".autodev/providers.json")).unwrap();
    serde_json::from_str(&text).unwrap()
}

fn findings(sandbox: &Sandbox, health: &str) -> String {
    let all: Vec<Value> = serde_json::from_str(&sandbox.run(&["doctor", "--json"]).stdout).unwrap();
    all.iter()
        .filter(|finding| finding["health"] == health)
        .map(|finding| format!("{finding}\n"))
        .collect()
}

#[test]
fn each_cli_is_listed_with_its_version_its_login_and_what_mends_it() {
    let sandbox = Sandbox::repository();
    install(&sandbox, "claude", "99.0.0", 1);
    install(&sandbox, "codex", "0.9.0", 0);
    sandbox.program("gemini", "exit 127");
    let listed = sandbox.json(&["providers"]);
    let row =
        |n: usize| json!(["installed", "version", "login", "mend"].map(|key| &listed[n][key]));
    assert_eq!(row(0), json!([true, "99.0.0", "logged_out", "claude auth login"]));
    assert_eq!(row(1), json!([true, "0.9.0", "logged_in", "npm install -g @openai/codex"]));
    assert_eq!(row(2), json!([true, null, "unknown", "npm install -g @google/gemini-cli"]));
    assert_eq!(row(3), json!([false, null, "unknown", "npm install -g opencode-ai"]));
    let folders = fs::read_to_string(sandbox.scratch.join("folders")).unwrap();
    assert!(
        folders.lines().all(|folder| sandbox.home == std::path::Path::new(folder)),
        "{folders}"
    );
    assert!(!sandbox.home.join(".autodev/providers.json").exists());
}

#[test]
fn detecting_adopts_those_that_are_logged_in_first_and_stores_only_ids() {
    let sandbox = Sandbox::bare();
    install(&sandbox, "claude", "99.0.0", 1);
    install(&sandbox, "codex", "99.0.0", 0);
    sandbox.ok(&["providers", "detect"]);
    let first_release = include_str!("../formats/v1/machine/providers.json");
    assert_eq!(adopted(&sandbox), serde_json::from_str::<Value>(first_release).unwrap());
    assert_eq!(
        sandbox.json(&["providers", "adopt", "Claude", "--first"]),
        json!(["claude", "codex"])
    );
    assert_eq!(sandbox.json(&["providers", "forget", "claude"]), json!(["codex"]));
    assert!(sandbox.fails(&["providers", "adopt", "gemini"]).contains("npm install -g"));
    assert!(sandbox.fails(&["providers", "forget", "clod"]).contains("no provider `clod`"));
}

#[test]
fn a_damaged_list_is_detected_again() {
    let sandbox = Sandbox::new();
    install(&sandbox, "codex", "99.0.0", 0);
    fs::write(sandbox.home.join(".autodev/providers.json"), "{\"adop").unwrap();
    assert_eq!(sandbox.json(&["providers"])[1]["isDefault"], true);
    assert!(sandbox.home.join(".autodev/providers.json.damaged").exists());
}

#[test]
fn a_cli_that_hangs_is_given_up_on() {
    let mut sandbox = Sandbox::bare();
    sandbox.env.insert("AUTODEV_TEST_HASTE".into(), "100".into());
    sandbox.program("claude", "exec sleep 600");
    let claude = &sandbox.json(&["providers"])[0];
    assert_eq!((&claude["installed"], &claude["version"]), (&json!(true), &Value::Null));
}

#[test]
fn a_cli_and_its_node_are_found_in_a_version_managers_folder() {
    let sandbox = Sandbox::bare();
    for version in ["9.0.0", "22.1.0"] {
        let folder = sandbox.home.join(format!(".nvm/versions/node/v{version}/bin"));
        fs::create_dir_all(&folder).unwrap();
        sandbox.program("node", &format!("echo {version}"));
        sandbox.program("codex", "exec node");
        for program in ["node", "codex"] {
            fs::rename(sandbox.bin.join(program), folder.join(program)).unwrap();
        }
    }
    assert_eq!(sandbox.json(&["providers"])[1]["version"], "22.1.0");
}

#[test]
fn doctor_names_each_fault_with_what_mends_it() {
    let sandbox = Sandbox::bare();
    sandbox.write(".autodev/config.json", "{\"checks\": [");
    assert_eq!(sandbox.run(&["doctor"]).code, Some(1));
    let faults = findings(&sandbox, "fault");
    for mend in
        ["npm install -g", "not in a git repository", "autodev trust", "config.json", "no team"]
    {
        assert!(faults.contains(mend), "{mend} in {faults}");
    }
}

#[test]
fn doctor_faults_a_logged_out_cli_only_for_a_participant_with_no_working_fallback() {
    let sandbox = Sandbox::new();
    install(&sandbox, "claude", "99.0.0", 1);
    sandbox.write(
        ".autodev/participants/builder.md",
        "---\nprovider: claude\nfallback: [codex]\n---\nBuild.",
    );
    assert!(findings(&sandbox, "fault").contains("Run `claude auth login`."));
    install(&sandbox, "codex", "99.0.0", 0);
    assert!(sandbox.ok(&["doctor"]).contains("0 faults"));
}

#[test]
fn doctor_warns_of_a_check_that_cannot_start_and_runs_none() {
    let sandbox = Sandbox::new();
    sandbox.agent("builder", "", "claim").agent("reviewer", "auditor: true", "accept");
    sandbox.configure(json!({"checks": ["touch ran", "cd . && true", "no-such-tool test"]}));
    let warnings = findings(&sandbox, "warning");
    assert!(
        warnings.lines().count() == 1 && warnings.contains("needs `no-such-tool`"),
        "{warnings}"
    );
    assert!(!sandbox.project.join("ran").exists());
}

#[test]
fn doctor_examines_the_machine_alone_in_the_home_folder() {
    let sandbox = Sandbox::bare();
    install(&sandbox, "claude", "99.0.0", 0);
    let said = sandbox.ok(&["-C", sandbox.home.to_str().unwrap(), "doctor"]);
    assert!(said.contains("Claude Code 99.0.0 is logged in.") && !said.contains("trust"), "{said}");
}

#[test]
fn a_cli_that_was_forgotten_is_adopted_again_only_on_request() {
    let sandbox = Sandbox::repository();
    install(&sandbox, "claude", "99.0.0", 0);
    sandbox.ok(&["providers", "detect"]);
    sandbox.ok(&["providers", "forget", "claude"]);
    sandbox.ok(&["init", "--yes"]);
    assert_eq!(adopted(&sandbox)["adopted"], json!([]));
    assert!(findings(&sandbox, "fault").contains("stopped using"));
    assert_eq!(sandbox.json(&["workspaces"])[0]["status"], "idle", "`init` lists the project");
    sandbox.ok(&["providers", "detect"]);
    assert_eq!(adopted(&sandbox), json!({"adopted": ["claude"]}));
}

#[test]
fn a_provider_from_the_config_is_adopted_for_the_projects_that_have_it() {
    let sandbox = Sandbox::new();
    install(&sandbox, "codex", "99.0.0", 0);
    sandbox.ok(&["providers", "detect"]);
    sandbox.provider("Mine", "claim").write(".autodev/participants/builder.md", "Build.");
    assert_eq!(sandbox.json(&["providers", "adopt", "mine", "--first"]), json!(["Mine", "codex"]));
    assert!(sandbox.ok(&["team"]).contains("Mine"));
    sandbox.write(".autodev/config.json", "{}");
    let team = sandbox.ok(&["team"]);
    assert!(team.contains("codex") && !team.contains("Mine"), "{team}");
    assert_eq!(sandbox.json(&["providers", "forget", "mine"]), json!(["codex"]));
}

#[test]
fn doctor_says_who_pays_and_never_shows_a_key() {
    let mut sandbox = Sandbox::new();
    install(&sandbox, "claude", "99.0.0", 0);
    sandbox.write(".autodev/participants/builder.md", "---\nprovider: claude\n---\nBuild.");
    fs::write(sandbox.home.join(".claude.json"), r#"{"oauthAccount": {}}"#).unwrap();
    assert!(findings(&sandbox, "ok").contains("runs on your Claude subscription"));
    sandbox.env.insert("ANTHROPIC_API_KEY".into(), "sk-secret".into());
    assert!(findings(&sandbox, "warning").contains("ANTHROPIC_API_KEY, which takes the place of"));
    sandbox.write(".claude/settings.json", r#"{"env": {"ANTHROPIC_AUTH_TOKEN": "sk-secret"}}"#);
    let said = sandbox.ok(&["doctor"]);
    assert!(said.contains(".claude/settings.json") && !said.contains("sk-secret"), "{said}");
    sandbox.env.insert("CLAUDE_CODE_USE_BEDROCK".into(), "1".into());
    assert!(findings(&sandbox, "ok").contains("Amazon Bedrock"));
}

#[test]
fn a_login_is_what_its_vendor_still_takes_for_one() {
    let mut sandbox = Sandbox::bare();
    install(&sandbox, "qwen", "99.0.0", 0);
    install(&sandbox, "copilot", "99.0.0", 0);
    fs::create_dir(sandbox.home.join(".qwen")).unwrap();
    fs::write(sandbox.home.join(".qwen/oauth_creds.json"), "{}").unwrap();
    sandbox.env.insert("GH_TOKEN".into(), "no-real-token".into());
    let listed = sandbox.json(&["providers"]);
    assert_eq!([&listed[4]["login"], &listed[5]["login"]], ["unknown", "logged_in"]);
}
