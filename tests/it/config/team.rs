use serde_json::{Value, json};

use crate::support::Sandbox;

fn ids(team: Value) -> Vec<String> {
    team.as_array().unwrap().iter().map(|member| member["id"].as_str().unwrap().into()).collect()
}

#[test]
fn participants_are_added_shown_and_removed() {
    let sandbox = Sandbox::repository();
    sandbox.ok(&[
        "team",
        "add",
        "critic",
        "Find faults.",
        "--provider",
        "Codex",
        "--read-only",
        "--auditor",
    ]);
    assert_eq!(
        sandbox.read(".autodev/participants/critic.md"),
        "---\nprovider: codex\naccess: read\nauditor: true\n---\nFind faults.\n"
    );
    assert!(sandbox.ok(&["team", "show", "critic"]).contains("Find faults."));
    sandbox.write(".autodev/participants/draft.md", "---\nname: Unfinished");
    for (args, cause) in [
        (&["Critic", "Again."][..], "already"),
        (&["user", "Role."], "reserved"),
        (&["../out", "Role."], "cannot be"),
        (&["draft", "Role."], "exists"),
        (&["new", "Role.", "--provider", "nobody"], "no provider"),
    ] {
        assert!(sandbox.fails(&[&["team", "add"], args].concat()).contains(cause), "{args:?}");
    }
    assert!(sandbox.fails(&["team", "remove", "critic"]).contains("--yes"));
    assert!(ids(sandbox.json(&["team", "remove", "critic", "--yes"])).is_empty());
}

#[test]
fn a_saved_team_is_offered_to_the_next_project() {
    let sandbox = Sandbox::repository();
    let file = "---\n# my favourite\nmodel: m\n---\nDo it all.\n";
    sandbox.write(".autodev/participants/solo.md", file);
    sandbox.ok(&["team", "save-default"]);
    assert!(sandbox.home.join(".autodev/team/solo.md").is_file());

    sandbox.git(&["init", "-q", "../next"]);
    assert!(sandbox.fails(&["-C", "../next", "init"]).contains("default team (solo)"));
    sandbox.ok(&["-C", "../next", "init", "--yes"]);
    assert_eq!(sandbox.read("../next/.autodev/participants/solo.md"), file);

    assert_eq!(ids(sandbox.json(&["team", "add", "extra", "Role."])), ["extra", "solo"]);
    assert_eq!(ids(sandbox.json(&["team", "use-default", "--yes"])), ["solo"]);
}

#[test]
fn a_default_team_brings_its_own_providers_until_it_is_reset() {
    let sandbox = Sandbox::repository();
    sandbox.write(".autodev/participants/solo.md", "---\nprovider: local\n---\nDo it all.\n");
    sandbox.write("agent.sh", "");
    let own = json!({"kind": "command", "command": ["sh", "agent.sh"]});
    sandbox.configure(json!({"providers": {"local": own, "unused": own}}));
    sandbox.ok(&["team", "save-default"]);
    let providers_of = |folder: &str| {
        sandbox.git(&["init", "-q", folder]);
        sandbox.ok(&["-C", folder, "init", "--yes"]);
        sandbox.json(&["-C", folder, "config", "get", "providers"])
    };
    let command = json!(["sh", sandbox.project.join("agent.sh")]);
    assert_eq!(providers_of("../next"), json!({"local": {"kind": "command", "command": command}}));

    let frozen = include_str!("../../formats/v2/machine/team-providers.json");
    std::fs::write(sandbox.home.join(".autodev/team-providers.json"), frozen).unwrap();
    assert_eq!(providers_of("../third")["local"]["command"], json!(["sh", "/opt/agent.sh"]));

    assert_eq!(ids(sandbox.json(&["team", "reset-default", "--yes"])), ["auditor", "builder"]);
    assert_eq!(providers_of("../last"), json!({}));
}
