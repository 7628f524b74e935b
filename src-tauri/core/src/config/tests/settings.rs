use serde_json::json;

use super::{Folder, saved_forms};
use crate::config::schema::Scope;
use crate::model::{Settings, limits};

fn read(config: &str) -> (Settings, Vec<String>) {
    let setup = Folder::with(&[("config.json", config)]).setup();
    (setup.settings, setup.problems.iter().map(ToString::to_string).collect())
}

#[test]
fn a_config_reads_the_same_however_it_was_saved() {
    let clean = "{\n  // why\n  \"checks\": [\"a // b\",], /* c */\n  \"limits\": {\"maxTurns\": 7.0, \"maxTokens\": 2e6},\n}\n";
    for text in saved_forms(clean) {
        let (settings, problems) = read(&text);
        assert_eq!((settings.checks, problems), (vec!["a // b".to_owned()], vec![]));
        assert_eq!(settings.limits.max_turns, Some(7));
        assert_eq!(settings.limits.max_tokens, Some(2_000_000));
    }
    for empty in ["", "\u{feff}", " \r\n", "// nothing yet", r#"{"$schema": "x"}"#] {
        assert_eq!(read(empty), (Settings::default(), vec![]));
    }
}

#[test]
fn a_bad_value_names_its_key_and_leaves_the_others_in_force() {
    for (key, value) in [
        ("maxCostUsd", json!(-1)),
        ("maxCostUsd", json!("five")),
        ("maxCostUsd", json!("1,500")),
        ("maxCostUsd", json!("€5")),
        ("maxCostUsd", json!("inf")),
        ("maxCostUsd", json!("")),
        ("maxTurns", json!("$5")),
        ("turnMinutes", json!("2h")),
        ("maxTurns", json!(1.5)),
        ("maxTokens", json!(-5)),
        ("turnMinutes", json!(0)),
        ("talkTurns", json!(0)),
        ("stuckTurns", json!(0)),
        ("auditRounds", json!(0)),
        ("auditRounds", json!(1e12)),
        ("maxQuotaPercent", json!(101)),
        ("maxRuntimeMinutes", json!({"hours": 1})),
    ] {
        let config = json!({"limits": {key: value, "maxWaitMinutes": null}, "checks": ["ok"]});
        let (settings, problems) = read(&config.to_string());
        let mut expected = Settings { checks: vec!["ok".into()], ..Settings::default() };
        expected.limits.max_wait_minutes = None;
        assert_eq!(settings, expected);
        assert!(matches!(&problems[..], [only] if only.contains(&format!("`limits.{key}`"))));
    }
}

#[test]
fn values_and_keys_are_read_as_they_were_meant() {
    for (typed, clean) in [
        (json!({"limits": {"maxCostUsd": "5"}}), json!({"limits": {"maxCostUsd": 5}})),
        (json!({"limits": {"maxCostUsd": " $ 5.50 "}}), json!({"limits": {"maxCostUsd": 5.5}})),
        (json!({"limits": {"maxCostUsd": "$1,500"}}), json!({"limits": {"maxCostUsd": 1500}})),
        (json!({"limits": {"maxCostUsd": ".5 USD"}}), json!({"limits": {"maxCostUsd": 0.5}})),
        (json!({"Limits": {"max_cost_USD": 5}}), json!({"limits": {"maxCostUsd": 5}})),
        (json!({"limits": {"maxTokens": "2,000,000"}}), json!({"limits": {"maxTokens": 2e6}})),
        (json!({"limits": {"maxTurns": "Null"}}), json!({"limits": {"maxTurns": null}})),
        (json!({"limits": {"turnMinutes": "90 min"}}), json!({"limits": {"turnMinutes": 90}})),
        (json!({"limits": {"maxQuotaPercent": "80%"}}), json!({"limits": {"maxQuotaPercent": 80}})),
        (json!({"git": {"branch": "Current "}}), json!({"git": {"branch": "current"}})),
        (json!({"git": {"commit": "No"}}), json!({"git": {"commit": false}})),
        (
            json!({"providers": {"Mine": {"Kind": "ACP", "command": ["A", "5"]}}}),
            json!({"providers": {"Mine": {"kind": "acp", "command": ["A", "5"]}}}),
        ),
    ] {
        let expected = read(&clean.to_string());
        assert!(expected.1.is_empty() && expected.0 != Settings::default());
        assert_eq!(read(&typed.to_string()), expected, "{typed}");
    }
}

#[test]
fn every_number_of_the_schema_may_be_given_as_text() {
    for key in Scope::Project.keys() {
        let path = Vec::from_iter(key.split('.'));
        let kind = Scope::Project.rule(&path).unwrap()["type"].to_string();
        if kind.contains("number") || kind.contains("integer") {
            let with = |value| path.iter().rev().fold(value, |inner, name| json!({*name: inner}));
            assert_eq!(read(&with(json!("3")).to_string()), read(&with(json!(3)).to_string()));
        }
    }
}

#[test]
fn each_problem_says_where_it_is_and_what_to_do() {
    let (settings, problems) = read(
        r#"{
  "limits": {"maxCostUS": 5, "maxTurns": "ten"},
  "maxTokens": 5,
  "notify": {"command": ["run-me"]},
  "checks": ["ok", 5],
  "git": {"branch": "main", "commit": true, "commit": false},
  "providers": {"Mine": {"kind": "acp", "command": ["a"]}, "half": {"kind": "acp", "command": ["a", 1]}},
  "retry.baseSeconds": 1
}"#,
    );
    assert_eq!(settings.checks, ["ok"]);
    assert_eq!(Vec::from_iter(settings.providers.keys()), ["Mine"]);
    insta::assert_snapshot!(problems.join("\n"));
}

#[test]
fn a_config_that_does_not_parse_reads_as_empty() {
    let (deep, long) = ("[".repeat(100_000), " ".repeat(limits::EDITED_FILE_BYTES + 1));
    for (text, cause) in [
        ("{\n\"checks\": [\"a\"]\n\"git\": {}}", "line "),
        ("{\"checks\": [\"a\"", "line 1"),
        ("\n[]", "line 2"),
        ("\0\u{1}", "line 1"),
        (&deep, "does not parse"),
        (&long, "1 MiB"),
    ] {
        let setup = Folder::with(&[("config.json", text)]).setup();
        assert!(setup.config_unparsable && setup.settings == Settings::default());
        let problem = setup.problems[0].to_string();
        assert!(
            problem.starts_with(".autodev/config.json") && problem.contains(cause),
            "{problem}"
        );
    }
}

#[test]
fn every_key_is_described_in_the_schema_and_the_manual() {
    let manual = include_str!("../../../../../docs/config.md");
    for scope in [Scope::Project, Scope::Machine] {
        assert!(!scope.schema().to_string().contains("$ref"));
        for key in scope.keys() {
            let rule = scope.rule(&Vec::from_iter(key.split('.'))).unwrap();
            if rule["properties"].is_null() {
                assert!(rule["description"].is_string() && rule.get("default").is_some(), "{key}");
                assert!(manual.contains(&format!("| `{key}` |")), "{key} is not in the manual");
            }
        }
    }
}
