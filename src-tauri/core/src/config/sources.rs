//! The files that decide a run, as they are on disk: the config, the goal and the participants.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;

use super::{Problem, edited, participant, settings};
use crate::model::Result;
use crate::store::Store;
use crate::store::io::found;

pub const CONFIG: &str = "config.json";
pub const GOAL: &str = "goal.md";
pub const PARTICIPANTS: &str = "participants";

/// Clean text, by each file's name inside `.autodev/`.
pub type Texts = BTreeMap<String, String>;

/// One file that exists.
pub struct Source {
    /// Clean; empty if the file cannot be read.
    pub text: String,
    /// Why a run cannot use it.
    pub fault: Option<Problem>,
    /// The system gave none of its bytes, so nobody knows whether it was edited.
    pub unreadable: bool,
}

pub struct Sources {
    pub files: BTreeMap<String, Source>,
    /// Files in `participants/` whose names are no ids.
    pub misnamed: Vec<Problem>,
}

impl Sources {
    pub fn read(store: &Store) -> Self {
        let folder = store.repo_dir();
        // Of a task's files only its goal counts.
        let inherits = store.inherits_setup();
        let (ids, misnamed) = match inherits {
            true => Default::default(),
            false => participant_ids(&folder.join(PARTICIPANTS), &shown(PARTICIPANTS)),
        };
        let names = ids.iter().map(|id| participant_name(id)).chain([CONFIG.into(), GOAL.into()]);
        let files = names.filter(|name| !inherits || name == GOAL).filter_map(|name| {
            let source = match read(store, &name).transpose()? {
                Ok(typed) => {
                    let text = edited::clean(&typed);
                    Source { fault: fault(&name, &text), text, unreadable: false }
                }
                Err(fault) => {
                    let unreadable = found::require_readable(&folder.join(&name)).is_err();
                    Source { text: String::new(), fault: Some(fault), unreadable }
                }
            };
            Some((name, source))
        });
        Self { files: files.collect(), misnamed }
    }

    pub fn usable(&self) -> Texts {
        let usable = self.files.iter().filter(|(_, source)| source.fault.is_none());
        usable.map(|(name, source)| (name.clone(), source.text.clone())).collect()
    }

    pub fn config_unparsable(&self) -> bool {
        self.files.get(CONFIG).is_some_and(|source| source.fault.is_some())
    }

    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.files.values().filter_map(|source| source.fault.as_ref()).chain(&self.misnamed)
    }
}

/// One file's text, with its own line ends.
pub fn read(store: &Store, name: &str) -> Result<Option<String>, Problem> {
    let read = if name == GOAL { edited::read } else { edited::read_limited };
    read(&store.repo_dir().join(name), &shown(name))
}

fn fault(name: &str, text: &str) -> Option<Problem> {
    match participant_id(name) {
        Some(id) => participant::parse(id, &shown(name), text).err(),
        None if name == CONFIG => settings::object(&shown(name), text).err(),
        None => None,
    }
}

/// Whether two texts of one file differ only in layout or comments.
pub fn mean_the_same(name: &str, a: &str, b: &str) -> bool {
    if a.trim() == b.trim() {
        return true;
    }
    if let Some(id) = participant_id(name) {
        let parsed = |text| participant::parse(id, name, text).ok().map(|parsed| parsed.0);
        return parsed(a) == parsed(b);
    }
    let parsed = |text| {
        let object = settings::object(name, text).ok()?;
        Some(object.map(|object| Value::from(jsonc_parser::ast::Value::Object(object))))
    };
    name == CONFIG && parsed(a) == parsed(b)
}

/// The ids of the participant files in `folder`, in order, and the files whose names are none.
pub fn participant_ids(folder: &Path, shown: &str) -> (Vec<String>, Vec<Problem>) {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
    // Editors and archivers leave hidden files beside the real ones.
    let mut ids: Vec<String> = names
        .filter(|name| !name.starts_with('.'))
        .filter_map(|name| name.strip_suffix(".md").map(str::to_owned))
        .collect();
    ids.sort();
    let mut misnamed = Vec::new();
    ids.retain(|id| {
        let Err(unfit) = participant::check_id(id) else { return true };
        let hint = format!("The file is ignored until you rename it. {}", unfit.hint);
        misnamed.push(Problem::new(&format!("{shown}/{id}.md"), unfit.message, hint));
        false
    });
    (ids, misnamed)
}

pub fn participant_name(id: &str) -> String {
    format!("{PARTICIPANTS}/{id}.md")
}

pub fn participant_id(name: &str) -> Option<&str> {
    let id = name.strip_prefix(PARTICIPANTS)?.strip_prefix('/')?.strip_suffix(".md")?;
    participant::check_id(id).is_ok().then_some(id)
}

/// Whether `name` is one of these files, and so safe as a path.
pub fn is_source(name: &str) -> bool {
    name == CONFIG || name == GOAL || participant_id(name).is_some()
}

/// How people are told of a file in `.autodev/`.
pub fn shown(name: &str) -> String {
    format!(".autodev/{name}")
}
