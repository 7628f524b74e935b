//! The edge cases of the files that people edit, which need no second process.

mod editing;
mod memory;
mod participants;
mod pinning;
mod settings;
mod suggestions;

use std::fs;

use super::{Editor, HeldEdit, Setup, pin};
use crate::api::Project;
use crate::model::TurnRecord;
use crate::store::{Machine, Store};

struct Folder {
    store: Store,
    _scratch: tempfile::TempDir,
}

impl Folder {
    /// A project with these files in its `.autodev/`.
    fn with(files: &[(&str, &str)]) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let machine = Machine::at(scratch.path().join("machine"));
        let store = Store::at(scratch.path().join("project"), machine);
        fs::create_dir_all(store.repo_dir().join("participants")).unwrap();
        let folder = Self { store, _scratch: scratch };
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::write(self.store.repo_dir().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.store.repo_dir().join(name)).unwrap()
    }

    fn remove(&self, name: &str) {
        fs::remove_file(self.store.repo_dir().join(name)).unwrap();
    }

    fn setup(&self) -> Setup {
        super::setup(&self.store)
    }

    fn project(&self) -> Project {
        Project { store: self.store.clone() }
    }

    fn sync(&self, editor: Editor) -> (Setup, Vec<HeldEdit>) {
        pin::sync(&self.store.lock().unwrap(), editor).unwrap()
    }

    /// Does `work` inside a turn, as the daemon frames one, and gives the files that are newly held.
    fn turn(&self, work: impl FnOnce()) -> Vec<String> {
        let mark = |open| {
            self.store.lock().unwrap().update(|turn: &mut TurnRecord| turn.open = open).unwrap();
        };
        self.sync(Editor::User);
        mark(true);
        work();
        let (_, newly_held) = self.sync(Editor::Team);
        mark(false);
        newly_held.into_iter().map(|edit| edit.file).collect()
    }
}

/// `text` as other systems and editors save it.
fn saved_forms(text: &str) -> [String; 5] {
    let crlf = text.replace('\n', "\r\n");
    [
        format!("\u{feff}{text}"),
        format!("\u{feff}{crlf}"),
        crlf,
        text.replace('\n', "\r"),
        text.trim_end().to_owned(),
    ]
}

#[test]
fn the_first_releases_files_load() {
    let samples = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/formats/v1");
    let sample = |name: &str| fs::read_to_string(samples.join(name)).unwrap();
    let folder = Folder::with(&[]);
    for name in ["config.json", "participants/reviewer.md"] {
        folder.write(name, sample(&format!("repo/{name}")));
    }
    let setup = folder.setup();
    assert_eq!(setup.problems, []);
    assert_eq!(setup.settings.limits.max_cost_usd, Some(12.5));
    assert_eq!(setup.settings.providers["Local"].command, ["sh", "agent.sh"]);
    assert_eq!(setup.team[0].fallback, ["claude", "Local"]);

    drop(folder.store.lock().unwrap());
    fs::write(folder.store.file("pinned.json"), sample("state/pinned.json")).unwrap();
    let setup = folder.setup();
    assert_eq!(setup.settings.checks, ["make test"]);
    assert_eq!(setup.goal, "Mend the parser.\n");

    let machine = Machine::at(samples.join("machine"));
    let (settings, problems) = super::machine_settings(&machine);
    assert_eq!((settings.suspend_on_completion, problems), (true, vec![]));
    assert_eq!(settings.notify.webhook.unwrap(), "https://hooks.example.com/autodev");
    assert!(super::default_team::saved(&machine).0.contains_key("participants/builder.md"));
}
