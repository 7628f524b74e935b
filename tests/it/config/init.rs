use serde_json::json;

use crate::support::Sandbox;

#[test]
fn init_sets_up_a_team_of_two_vendors_and_never_trusts() {
    let sandbox = Sandbox::repository();
    sandbox.write("Cargo.toml", "[package]\n");
    for cli in ["claude", "codex"] {
        sandbox.program(cli, "echo 999.0.0");
    }
    sandbox.program("git", r#"touch "$SCRATCH/git-ran""#);
    let said = sandbox.ok(&["init", "--yes"]);
    insta::assert_snapshot!(said.replace(sandbox.project.to_str().unwrap(), "PROJECT"));
    assert!(!sandbox.scratch.join("git-ran").exists());
    assert_eq!(sandbox.json(&["trust", "--list"]), json!([]));
    let team = sandbox.json(&["team"]);
    let facts = |n: usize| {
        json!(["id", "provider", "fallback", "access", "auditor"].map(|key| &team[n][key]))
    };
    assert_eq!(facts(0), json!(["auditor", "codex", ["claude"], "read", true]));
    assert_eq!(facts(1), json!(["builder", "claude", ["codex"], "write", false]));
    let schema: serde_json::Value =
        serde_json::from_str(&sandbox.read(".autodev/config.schema.json")).unwrap();
    assert_eq!(schema, sandbox.json(&["config", "schema"]));
    assert!(sandbox.read(".autodev/config.json").contains(r#""$schema": "./config.schema.json""#));
}

#[test]
fn init_keeps_whatever_exists() {
    let sandbox = Sandbox::repository();
    sandbox.write("go.mod", "");
    let files =
        [("config.json", "{ broken"), ("memory.md", "Mine."), ("participants/me.md", "Role.")];
    files.iter().for_each(|(name, text)| sandbox.write(&format!(".autodev/{name}"), text));
    let done = sandbox.json(&["init", "--yes"]);
    assert_eq!(done["created"], json!([]));
    assert!(done["warnings"][0].as_str().unwrap().contains("config.json, line 1"));
    for (name, text) in files {
        assert_eq!(sandbox.read(&format!(".autodev/{name}")), text);
    }
}

#[test]
fn outside_git_init_asks_first_and_with_no_cli_it_says_what_to_install() {
    let sandbox = Sandbox::bare();
    assert!(sandbox.fails(&["init"]).contains("git init"));
    assert_eq!(std::fs::read_dir(&sandbox.project).unwrap().count(), 0);
    let output = sandbox.run(&["init", "--yes"]);
    assert_eq!((output.code, output.stderr.lines().count()), (Some(0), 1), "{output:?}");
    assert!(output.stderr.contains("No agent CLI") && output.stderr.contains("npm install"));
    assert!(sandbox.project.join(".git").is_dir());
}
