//! Every file, damaged in every way: no command crashes, and each reads as empty.

use std::path::PathBuf;

use super::*;

const OF_THE_RUN: [&str; 19] = [
    "activity.json",
    "ceilings.json",
    "checkpoints.json",
    "control.json",
    "cursors.json",
    "daemon.pid",
    "events.jsonl",
    "git.json",
    "inbox.json",
    "logs/daemon.log",
    "meter.json",
    "new-run.json",
    "notices.json",
    "pinned.json",
    "project.json",
    "sessions.json",
    "state.json",
    "thread.jsonl",
    "turn.json",
];
const OF_THE_MACHINE: [&str; 5] =
    ["config.json", "providers.json", "quota.jsonl", "serve.json", "workspaces.json"];
const READERS: [&str; 9] =
    ["status", "report", "thread", "logs", "notices", "checkpoints", "workspaces", "team", "quota"];

type Damage = fn(&[u8]) -> Vec<u8>;
const EMPTIED: Damage = |_| Vec::new();
const TRUNCATED: Damage =
    |bytes| [b"{", &bytes[bytes.len().min(1)..bytes.len().div_ceil(2).min(20)]].concat();
const BINARY: Damage = |_| (0..4096_u32).map(|n| (n * 131 + 7) as u8).collect();
const A_LIST: Damage = |_| b"[1, \"two\", null]\n".to_vec();
/// An object with the same keys, each holding something else.
const WRONG_TYPES: Damage = |bytes| {
    let first = serde_json::Deserializer::from_slice(bytes).into_iter::<Value>().next();
    let mut object = first.and_then(|it| it.ok()?.as_object().cloned()).unwrap_or_default();
    object
        .values_mut()
        .for_each(|value| *value = if value.is_boolean() { json!([]) } else { json!(true) });
    format!("{}\n", Value::Object(object)).into_bytes()
};

fn damage(path: &Path, how: Damage) -> Vec<u8> {
    let bytes = how(&fs::read(path).unwrap_or_default());
    put(path, &bytes);
    bytes
}

/// One paid turn with a post, a notice and a change, and its state folder.
fn after_a_turn() -> (Sandbox, PathBuf) {
    let sandbox = Sandbox::new();
    let turn = r#"echo $N > work; tool notice '{"text": "Mind this."}'; post "Turn $N." user
                  echo '{"costUsd": 1, "inputTokens": 10, "outputTokens": 5}'"#;
    sandbox.agent("builder", "", turn);
    assert_eq!(sandbox.night("The goal.")["status"], "awaiting_user");
    let state = sandbox.state_dir();
    (sandbox, state)
}

/// Each file alone may not crash a reader. All at once, they may not keep the run from going on.
fn survives(how: Damage) {
    let (sandbox, state) = after_a_turn();
    let (machine, repo) = (sandbox.home.join(".autodev"), sandbox.project.join(".autodev"));
    let mut written: Vec<PathBuf> = OF_THE_RUN.iter().map(|name| state.join(name)).collect();
    written.extend(OF_THE_MACHINE.map(|name| machine.join(name)));
    written.push(repo.join("mcp.json"));
    let edited = ["config.json", "goal.md", "memory.md", "participants/builder.md"];
    let others = [state.join("turns.jsonl"), machine.join("trust.json")];
    for path in written.iter().chain(&edited.map(|name| repo.join(name))).chain(&others) {
        let whole = fs::read(path).ok();
        damage(path, how);
        for reader in ["status", "report"] {
            sandbox.ok(&[reader]);
        }
        match whole {
            Some(whole) => put(path, whole),
            None => drop(fs::remove_file(path)),
        }
    }

    let damaged: Vec<_> = written.iter().map(|path| (path, damage(path, how))).collect();
    for reader in READERS {
        sandbox.json(&[reader]);
    }
    let status = sandbox.status();
    assert_eq!((&status["status"], &status["spend"]["costUsd"]), (&json!("idle"), &json!(1.0)));
    assert!(status["warnings"].to_string().contains("state.json is damaged"));
    for list in ["checkpoints", "notices", "thread", "workspaces"] {
        assert_eq!(sandbox.json(&[list]), json!([]), "{list}");
    }

    let status = sandbox.night("Go on.");
    assert_eq!((&status["status"], &status["turns"]), (&json!("awaiting_user"), &json!(2)));
    assert_eq!(each(&sandbox.json(&["thread"]), "text").last().unwrap(), "Turn 2.");
    assert_eq!(sandbox.git(&["show", "HEAD:work"]), "2");
    let warned = json!(sandbox.events("store.damaged")).to_string();
    for name in
        ["state.json", "checkpoints.json", "notices.json", "cursors.json", "workspaces.json"]
    {
        let (path, bytes) = damaged.iter().find(|(path, _)| path.ends_with(name)).unwrap();
        assert_eq!(&fs::read(format!("{}.damaged", path.display())).unwrap(), bytes, "{name}");
        assert!(warned.contains(name), "{name}");
    }
    let (config, bytes) = damaged.iter().find(|(path, _)| path.ends_with("config.json")).unwrap();
    assert_eq!(&fs::read(config).unwrap(), bytes, "a person's file is never overwritten");
}

#[test]
fn emptied() {
    survives(EMPTIED);
}

#[test]
fn truncated() {
    survives(TRUNCATED);
}

#[test]
fn binary() {
    survives(BINARY);
}

#[test]
fn a_list() {
    survives(A_LIST);
}

#[test]
fn wrong_types() {
    survives(WRONG_TYPES);
}

#[test]
fn damaged_trust_is_asked_for_again() {
    let (sandbox, _) = after_a_turn();
    for how in [EMPTIED, TRUNCATED, BINARY, A_LIST, WRONG_TYPES] {
        damage(&sandbox.home.join(".autodev/trust.json"), how);
        assert!(sandbox.fails(&["start"]).contains("not trusted"));
        sandbox.ok(&["trust", "--yes"]);
        assert_eq!(sandbox.status()["trusted"], true);
    }
}

#[test]
fn damaged_cursors_read_as_nothing_seen() {
    let (sandbox, state) = after_a_turn();
    sandbox.night("A second message.");
    damage(&state.join("cursors.json"), BINARY);
    sandbox.night("A third message.");
    assert!(sandbox.prompt("builder", 3).contains("Turn 1."));
    assert!(json_at(&state.join("cursors.json"))["builder"].as_u64().unwrap() >= 5);
}

#[test]
fn damage_lifts_no_ceiling() {
    let (sandbox, state) = after_a_turn();
    sandbox.configure(json!({"limits": {"maxCostUsd": 1}}));
    for name in ["turns.jsonl", "state.json"] {
        let whole = fs::read(state.join(name)).unwrap();
        damage(&state.join(name), BINARY);
        assert!(sandbox.fails(&["resume"]).contains("limits.maxCostUsd"), "{name}");
        put(&state.join(name), whole);
    }
}

#[test]
fn a_folder_or_a_device_in_a_files_place_reads_as_empty() {
    let sandbox = project();
    let state = sandbox.state_dir();
    fs::create_dir_all(state.join("inbox.json")).unwrap();
    for name in ["state.json", "thread.jsonl", "turns.jsonl", "events.jsonl.1"] {
        std::os::unix::fs::symlink("/dev/zero", state.join(name)).unwrap();
    }
    assert_eq!(sandbox.status()["status"], "idle");
    assert_eq!(sandbox.json(&["thread"]), json!([]));
    sandbox.ok(&["send", "Hello"]);
    assert_eq!(each(&sandbox.json(&["logs"]), "type"), ["store.damaged"]);
}

#[test]
fn a_run_keeps_the_fields_of_a_later_release() {
    let (sandbox, state) = after_a_turn();
    let machine = sandbox.home.join(".autodev");
    let names = ["state", "control", "inbox", "turn", "notices", "checkpoints", "git", "pinned"];
    let mut paths: Vec<_> = names.iter().map(|name| state.join(format!("{name}.json"))).collect();
    paths.push(machine.join("workspaces.json"));
    for path in &paths {
        let mut document = json_at(path);
        document["later"] = json!({"kept": true});
        put(path, document.to_string());
    }
    assert_eq!(sandbox.night("Go on.")["turns"], 2);
    for path in &paths {
        assert_eq!(json_at(path)["later"], json!({"kept": true}), "{path:?}");
    }
}
