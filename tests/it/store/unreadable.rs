//! A file that cannot be read is no damage: the command fails at once, and nothing changes.

use super::*;
use crate::support::{Unreadable, until};

fn after_a_turn(script: &str) -> Sandbox {
    let mut sandbox = Sandbox::new().unconfined();
    sandbox.obeys_modes = true;
    sandbox.agent("solo", "", &format!(r#"echo $N > work; {script}; echo '{{"costUsd": 1}}'"#));
    sandbox.night("The goal.");
    sandbox
}

#[test]
fn no_command_changes_a_file_or_goes_on_without_it() {
    let sandbox = after_a_turn(r#"tool notice '{"text": "Mind this."}'; post Done. user"#);
    let first = each(&sandbox.json(&["checkpoints"]), "id").remove(0);
    sandbox.ok(&["send", "Queued."]);
    let (state, before) = (sandbox.state_dir(), files(&sandbox.home));
    let names = names(&state).into_iter().filter(|name| name.contains(".json"));
    let names: Vec<String> = names.filter(|name| !name.contains('/')).collect();
    assert!(names.len() > 12, "{names:?}");
    for name in names {
        let closed = Unreadable::make([state.join(&name)]);
        let changing: [&[&str]; 5] = [
            &["start"],
            &["checkpoint"],
            &["restore", &first, "--yes"],
            &["land", "--yes"],
            &["new-run", "--yes"],
        ];
        for args in changing {
            let said = sandbox.fails(args);
            assert!(said.contains(&format!("{name} cannot be read")), "{args:?}: {said}");
        }
        let status = sandbox.run(&["status"]);
        assert!((status.stdout + &status.stderr).contains(&format!("{name} cannot be read")));
        drop(closed);
        assert_eq!(files(&sandbox.home), before, "{name}");
    }
    for (name, args) in [
        ("inbox.json", &["send", "More."][..]),
        ("pinned.json", &["config", "set", "limits.maxTurns", "3"]),
        ("thread.jsonl", &["thread"]),
        ("events.jsonl", &["logs"]),
        ("notices.json", &["notices"]),
        ("checkpoints.json", &["checkpoints"]),
        ("../trust.json", &["trust", "--yes"]),
    ] {
        let closed = Unreadable::make([state.join(name)]);
        assert!(sandbox.fails(args).contains("cannot be read"), "{args:?}");
        drop(closed);
        assert_eq!(files(&sandbox.home), before, "{name}");
    }
}

#[test]
fn a_checkpoint_store_that_cannot_be_read_is_kept() {
    let sandbox = after_a_turn("post Done. user");
    let (store, listed) =
        (sandbox.state_dir().join("checkpoints.git"), sandbox.json(&["checkpoints"]));
    let objects = names(&store).into_iter().filter(|name| name.starts_with("objects/"));
    let objects: Vec<_> = objects.map(|name| store.join(name)).collect();
    sandbox.write("work", "Mine.");
    put(&store.join("doubted"), "");
    for paths in
        [objects, vec![store.join("objects")], vec![store.join("HEAD")], vec![store.clone()]]
    {
        let _closed = Unreadable::make(paths);
        sandbox.fails(&["checkpoint"]);
    }
    let fsck_fails = r#"case " $* " in *" fsck "*) echo "fatal: Out of memory" >&2; exit 128;; esac
        exec /usr/bin/git "$@""#;
    sandbox.program("git", fsck_fails);
    assert!(sandbox.fails(&["checkpoint"]).contains("Out of memory"));
    fs::remove_file(sandbox.bin.join("git")).unwrap();

    assert_eq!(sandbox.json(&["checkpoints"]), listed);
    sandbox.ok(&["restore", listed[0]["id"].as_str().unwrap(), "--yes"]);
    assert!(sandbox.events("checkpoint.damaged").is_empty());
}

#[test]
fn stop_ends_the_agent_whatever_cannot_be_read() {
    let sandbox = after_a_turn("[ $N = 1 ] || await never; post Done. user");
    let state = sandbox.state_dir();
    for (n, name) in (2..).zip(["thread.jsonl", "inbox.json", "control.json", "turns.jsonl"]) {
        sandbox.ok(&["send", "Go on."]);
        sandbox.ok(&["start"]);
        sandbox.prompt("solo", n);
        let closed = Unreadable::make([state.join(name)]);
        sandbox.run(&["send", &format!("About {name}.")]);
        sandbox.run(&["stop"]);
        until("every process to end", || sandbox.processes().is_empty());
        drop(closed);
        assert_eq!(sandbox.status()["status"], "stopped", "{name}");
    }
    let texts = each(&sandbox.json(&["thread"]), "text");
    assert_eq!(texts.iter().filter(|text| *text == "About thread.jsonl.").count(), 1);
    assert!(sandbox.events("store.damaged").is_empty());
}

#[test]
fn a_config_that_cannot_be_read_is_no_edit_until_it_can() {
    let edit = r#"sed -i 's/0.01/0.02/' .autodev/config.json; chmod 0 .autodev/config.json"#;
    let sandbox = after_a_turn(&format!("{edit}; post Done. user"));
    assert_eq!((sandbox.json(&["notices"]), &sandbox.status()["held"]), (json!([]), &json!([])));
    assert!(
        sandbox.command("chmod").args(["644", ".autodev/config.json"]).status().unwrap().success()
    );
    assert_eq!(each(&sandbox.status()["held"], "file"), [".autodev/config.json"]);
}
