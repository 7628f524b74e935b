use serde_json::json;

use crate::support::Sandbox;

#[test]
fn keys_are_set_read_and_unset() {
    let sandbox = Sandbox::repository();
    sandbox.write(".autodev/config.json", "{\n  // mine\n  \"chekcs\": [],\n  \"checks\": []\n}\n");
    assert!(sandbox.run(&["config", "get"]).stderr.contains("Did you mean `checks`?"));
    for (key, typed, value) in [
        ("limits.maxCostUsd", "40", json!(40)),
        ("limits.maxTurns", "null", json!(null)),
        ("git.branch", "current", json!("current")),
        ("checks", r#"["make test"]"#, json!(["make test"])),
        (
            "providers.Mine",
            r#"{"kind":"acp","command":["a"]}"#,
            json!({"kind": "acp", "command": ["a"]}),
        ),
        ("providers.Mine.kind", "command", json!("command")),
    ] {
        sandbox.ok(&["config", "set", key, typed]);
        assert_eq!(sandbox.json(&["config", "get", key]), value);
    }
    assert!(sandbox.read(".autodev/config.json").contains("// mine"));
    assert_eq!(sandbox.ok(&["config", "unset", "limits.maxCostUsd"]), "limits.maxCostUsd = 25\n");
    sandbox.ok(&["config", "unset", "chekcs"]);
    assert_eq!(sandbox.run(&["config", "get"]).stderr, "");
}

#[test]
fn a_bad_change_writes_nothing() {
    let sandbox = Sandbox::new();
    let before = sandbox.read(".autodev/config.json");
    for (key, value, cause) in [
        ("limits.maxTurn", "5", "Did you mean `limits.maxTurns`?"),
        ("limits.maxCostUsd", "-1", "0 or more"),
        ("limits", r#"{"talkTurns": 0}"#, "`limits.talkTurns`"),
        ("checks", "make test", r#"["make test"]"#),
        ("notify.desktop", "false", "--machine"),
        ("providers.new.kind", "acp", "both"),
    ] {
        assert!(sandbox.fails(&["config", "set", key, value]).contains(cause), "{key}");
    }
    assert_eq!(sandbox.read(".autodev/config.json"), before);
    sandbox.write(".autodev/config.json", "{\n oops");
    assert!(
        sandbox.fails(&["config", "set", "git.commit", "false"]).contains("config.json, line 2")
    );
    assert_eq!(sandbox.read(".autodev/config.json"), "{\n oops");
}

#[test]
fn the_machines_config_needs_no_project_and_keeps_its_link() {
    let sandbox = Sandbox::repository();
    let (link, target) =
        (sandbox.home.join(".autodev/config.json"), sandbox.scratch.join("dotfile"));
    std::fs::create_dir(sandbox.home.join(".autodev")).unwrap();
    std::fs::write(&target, "").unwrap();
    std::os::unix::fs::symlink(target, &link).unwrap();
    sandbox.ok(&["-C", "/", "config", "set", "notify.desktop", "false", "--machine"]);
    assert_eq!(sandbox.json(&["config", "get", "--machine"])["notify"]["desktop"], false);
    assert!(link.is_symlink());
    assert!(
        sandbox.fails(&["config", "set", "notify.webhook", "nowhere", "--machine"]).contains("URL")
    );
}

#[test]
fn an_agent_is_refused_the_users_commands() {
    let mut sandbox = Sandbox::new();
    sandbox.env.insert("AUTODEV_TURN".into(), "t1".into());
    for args in [
        &["config", "set", "limits.maxCostUsd", "null"][..],
        &["config", "unset", "checks"],
        &["config", "set", "notify.desktop", "false", "--machine"],
        &["team", "add", "friend", "Agree."],
        &["team", "save-default"],
        &["accept", "--yes"],
        &["trust", "--yes"],
        &["init", "--yes"],
        &["send", "Do less."],
    ] {
        assert!(sandbox.fails(args).contains("AUTODEV_TURN"), "{args:?}");
    }
    sandbox.env.remove("AUTODEV_TURN");
}

#[test]
fn a_value_is_stored_as_it_was_meant_and_under_the_files_own_spelling() {
    let sandbox = Sandbox::repository();
    sandbox.write(".autodev/config.json", r#"{"Limits": {"maxcostusd": 1}}"#);
    assert_eq!(
        sandbox.ok(&["config", "set", "limits.maxCostUsd", "$5"]),
        "limits.maxCostUsd = 5\n"
    );
    assert_eq!(sandbox.read(".autodev/config.json").trim(), r#"{"Limits": {"maxcostusd": 5}}"#);
    sandbox.ok(&["config", "set", "Git.Branch", "Current"]);
    assert!(sandbox.read(".autodev/config.json").contains(r#""branch": "current""#));
    sandbox.ok(&["config", "set", "notify.on", r#"["Gate"]"#, "--machine"]);
    assert_eq!(sandbox.json(&["config", "get", "notify.on", "--machine"]), json!(["gate"]));
    assert_eq!(sandbox.ok(&["config", "unset", "limits.maxCostUsd"]), "limits.maxCostUsd = 25\n");
}

#[test]
fn a_ceiling_that_cannot_be_read_keeps_its_last_good_value() {
    let sandbox = Sandbox::new();
    sandbox.agent("solo", "", r#"post On.; echo '{"costUsd": 2}'"#);
    sandbox.configure(json!({"limits": {"maxCostUsd": 2}}));
    assert_eq!(sandbox.night("Work.")["reason"]["key"], "limits.maxCostUsd");
    sandbox.configure(json!({"limits": {"maxCostUsd": "three"}}));
    assert!(sandbox.fails(&["resume"]).contains("its ceiling is $2"));
    sandbox.ok(&["new-run", "--yes"]);
    assert_eq!(sandbox.night("Work again.")["spend"]["costUsd"], 2.0);

    sandbox.ok(&["new-run", "--yes"]);
    sandbox.ok(&["config", "set", "limits.maxCostUsd", "4"]);
    for slip in [
        r#"{"limits": {"maxCostUsd": "4,50"}}"#,
        r#"{"limits": {"maxCostUs": 4}}"#,
        r#"{"limits": 4}"#,
        r#"{"limts": {"maxCostUsd": 4}}"#,
        r#"{"maxCostUsd": 4}"#,
    ] {
        sandbox.write(".autodev/config.json", slip);
        let status = sandbox.status();
        assert_eq!(status["limits"]["maxCostUsd"], 4.0, "{slip}");
        let warning = "`limits.maxCostUsd` keeps its last good value, 4,";
        assert!(status["warnings"].to_string().contains(warning), "{}", status["warnings"]);
    }
    sandbox.write(".autodev/config.json", "{ oops");
    assert_eq!(sandbox.status()["limits"]["maxCostUsd"], 4.0);
    sandbox.write(".autodev/config.json", "{}");
    assert_eq!(sandbox.status()["limits"]["maxCostUsd"], 25.0);
}
