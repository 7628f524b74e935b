use serde_json::json;

use super::Folder;
use crate::api::settings::{self, SetKey};
use crate::api::team::{self, SaveParticipant};
use crate::api::texts::{self, SaveText};
use crate::config::memory;
use crate::model::{Access, ErrorKind, Participant};

#[test]
fn setting_a_key_keeps_comments_and_line_ends() {
    let typed =
        "\u{feff}{\r\n\t// why\r\n\t\"limits\": {\r\n\t\t\"maxTurns\": 5, // few\r\n\t},\r\n}";
    let folder = Folder::with(&[("config.json", typed)]);
    let request = SetKey { key: "limits.maxTurns".into(), value: json!(6), label: None };
    settings::set(&folder.project(), request).unwrap();
    assert_eq!(folder.read("config.json"), typed.replace('5', "6"));
}

#[test]
fn a_participant_is_saved_key_by_key() {
    let folder = Folder::with(&[(
        "participants/a.md",
        "---\n# ours\nModel: old\naccess: read\n---\nRole.\n",
    )]);
    let project = folder.project();
    let loosened = "---\n# ours\nModel: old\naccess: write\n---\nRole.\n";
    folder.turn(|| folder.write("participants/a.md", loosened));
    let base = team::find(&project, "a").unwrap();
    let save = || {
        let participant = Participant { model: Some("new".into()), ..base.clone() };
        team::save(&project, SaveParticipant { participant, base: Some(base.clone()) })
    };
    let team = save().unwrap();
    assert_eq!(team.participants[0].model.as_deref(), Some("new"));
    assert_eq!((team.participants[0].access, team.held), (Access::Read, vec!["a".to_owned()]));
    assert_eq!(folder.read("participants/a.md"), loosened.replace("Model: old", "model: new"));
    assert_eq!(save().unwrap_err().kind, ErrorKind::Conflict);
}

#[test]
fn the_goal_is_saved_during_a_turn_but_not_over_a_held_edit() {
    let folder = Folder::with(&[("goal.md", "Old.\r\n")]);
    let project = folder.project();
    let save = || {
        let version = texts::goal(&project, ()).unwrap().version;
        texts::save_goal(&project, SaveText { text: "New.".into(), version })
    };
    assert!(folder.turn(|| drop(save().unwrap())).is_empty());
    assert_eq!((folder.read("goal.md"), folder.setup().goal), ("New.\r\n".into(), "New.\n".into()));
    folder.turn(|| folder.write("goal.md", "The team's."));
    assert_eq!(save().unwrap_err().kind, ErrorKind::Refused);
}

#[test]
fn a_newer_version_is_never_overwritten() {
    let folder = Folder::with(&[]);
    let project = folder.project();
    let stale = || SaveText { text: "Mine.".into(), version: crate::store::fingerprint(b"") };
    texts::save_goal(&project, stale()).unwrap();
    assert_eq!(texts::save_goal(&project, stale()).unwrap_err().kind, ErrorKind::Conflict);
    memory::remember(&folder.store.lock().unwrap(), "Theirs.").unwrap();
    assert_eq!(texts::save_memory(&project, stale()).unwrap_err().kind, ErrorKind::Conflict);
    assert_eq!(folder.read("memory.md"), "- Theirs.\n");
}
