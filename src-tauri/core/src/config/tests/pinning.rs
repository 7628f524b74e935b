use std::fs;

use serde_json::json;

use super::Folder;
use crate::api::held::{self, ShownEdits};
use crate::api::send::{self, SendRequest};
use crate::api::settings::{self, SetKey};
use crate::config::{Editor, pin};
use crate::model::ErrorKind;

const STRICT: &str = r#"{"checks": ["make test"]}"#;
const LAX: &str = r#"{"checks": []}"#;

fn pinned() -> Folder {
    let files = [("config.json", STRICT), ("goal.md", "Do all."), ("participants/a.md", "Role.")];
    let folder = Folder::with(&files);
    folder.sync(Editor::User);
    folder
}

fn shown(folder: &Folder) -> ShownEdits {
    ShownEdits { edits: held::list(&folder.project(), ()).unwrap() }
}

fn send(folder: &Folder, text: &str) {
    let request = SendRequest { text: text.into(), ..SendRequest::default() };
    send::send(&folder.project(), request).unwrap();
}

fn set_turns(folder: &Folder) {
    let request = SetKey { key: "limits.maxTurns".into(), value: json!(9), label: None };
    settings::set(&folder.project(), request).unwrap();
}

#[test]
fn an_edit_between_turns_is_taken_up() {
    let folder = pinned();
    folder.write("config.json", LAX);
    assert_eq!(pin::pinned(&folder.store).settings.checks, ["make test"]);
    assert!(folder.turn(|| ()).is_empty());
    assert!(pin::pinned(&folder.store).settings.checks.is_empty());
}

#[test]
fn an_edit_during_a_turn_is_announced_once_and_held_until_it_is_accepted() {
    let folder = pinned();
    let newly_held = folder.turn(|| {
        folder.write("config.json", LAX);
        folder.write("goal.md", "Do less.");
        folder.write("participants/yes.md", "---\nauditor: true\n---\nAgree.");
        folder.remove("participants/a.md");
    });
    assert_eq!(newly_held.len(), 4);
    assert!(folder.turn(|| ()).is_empty());
    folder.write("goal.md", "Do even less.");
    let (setup, newly_held) = folder.sync(Editor::User);
    assert!(newly_held[0].diff.ends_with("-Do all.\n+Do even less.\n"));
    assert_eq!((setup.goal.as_str(), setup.settings.checks.len()), ("Do all.\n", 1));
    assert_eq!(Vec::from_iter(setup.team.iter().map(|it| &it.id)), ["a"]);

    assert_eq!(held::accept(&folder.project(), shown(&folder)), Ok(vec![]));
    let setup = pin::pinned(&folder.store);
    assert_eq!((setup.goal.as_str(), setup.settings.checks.len()), ("Do even less.\n", 0));
    assert_eq!(Vec::from_iter(setup.team.iter().map(|it| &it.id)), ["yes"]);
}

#[test]
fn the_users_own_change_applies_at_once_and_carries_no_held_edit_in() {
    let folder = pinned();
    assert!(folder.turn(|| (set_turns(&folder), send(&folder, "First.")).0).is_empty());
    folder.turn(|| {
        folder.write("config.json", LAX);
        folder.write("goal.md", "Do less.");
    });
    assert!(folder.turn(|| (set_turns(&folder), send(&folder, "Second.")).0).is_empty());
    let setup = folder.setup();
    assert_eq!((setup.settings.limits.max_turns, setup.settings.checks.len()), (Some(9), 1));
    assert!(setup.goal.starts_with("Do all.") && setup.goal.ends_with("Second.\n"));
    assert_eq!(setup.held.len(), 2);
}

#[test]
fn a_change_in_the_same_turn_does_not_hide_the_teams_edit() {
    let folder = pinned();
    let newly_held = folder.turn(|| {
        folder.write("config.json", LAX);
        set_turns(&folder);
    });
    assert_eq!(newly_held, [".autodev/config.json"]);
    assert_eq!(folder.setup().settings.checks, ["make test"]);
}

#[test]
fn a_missing_or_broken_file_never_replaces_the_copy() {
    let folder = pinned();
    folder.write("config.json", "{");
    folder.remove("goal.md");
    folder.turn(|| ());
    let setup = folder.setup();
    assert!(setup.config_unparsable && setup.settings.checks == ["make test"]);
    assert_eq!((setup.goal.as_str(), setup.held.len()), ("Do all.\n", 1));

    // They were the user's doing, so fixing them needs no `accept`.
    folder.write("config.json", LAX);
    send(&folder, "More.");
    let (setup, _) = folder.sync(Editor::User);
    assert!(setup.held.is_empty() && setup.settings.checks.is_empty());
    assert!(setup.goal.starts_with("Do all.") && setup.goal == folder.read("goal.md"));
}

#[test]
fn a_checkout_that_comes_back_and_a_formatter_leave_nothing_held() {
    let folder = pinned();
    assert_eq!(folder.turn(|| folder.remove("config.json")).len(), 1);
    folder.turn(|| folder.write("config.json", "{\r\n  \"checks\": [\r\n\"make test\"]}"));
    assert_eq!(folder.setup().held, []);
    folder.write("config.json", LAX);
    assert!(folder.setup().settings.checks.is_empty());
}

#[test]
fn only_the_edit_that_was_shown_is_accepted_and_never_a_broken_one() {
    let folder = pinned();
    folder.turn(|| folder.write("config.json", LAX));
    let seen = shown(&folder);
    folder.write("config.json", "{");
    assert_eq!(held::accept(&folder.project(), seen).unwrap_err().kind, ErrorKind::Conflict);
    assert_eq!(
        held::accept(&folder.project(), shown(&folder)).unwrap_err().kind,
        ErrorKind::Invalid
    );
    assert_eq!(held::discard(&folder.project(), shown(&folder)), Ok(vec![]));
    assert_eq!(folder.read("config.json").trim(), STRICT);
}

#[test]
fn damage_to_the_copy_lets_no_edit_through() {
    for damage in [Some(""), Some("{}"), Some("[1]"), Some("\0"), None] {
        let folder = pinned();
        let copy = folder.store.file("pinned.json");
        let newly_held = folder.turn(|| {
            folder.write("config.json", LAX);
            damage.map_or_else(|| fs::remove_file(&copy), |bytes| fs::write(&copy, bytes)).unwrap();
            assert_eq!(pin::pinned(&folder.store).settings.checks, ["make test"]);
        });
        assert_eq!(newly_held, [".autodev/config.json"]);
        assert!(fs::read_to_string(copy).unwrap().contains("make test"));
    }
}

#[test]
fn only_the_daemon_makes_the_copy() {
    let folder = Folder::with(&[]);
    send(&folder, "Begin.");
    set_turns(&folder);
    assert!(!folder.store.file("pinned.json").exists());
}
