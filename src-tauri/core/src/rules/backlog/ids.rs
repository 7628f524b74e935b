//! A task's id, which also names its branch and its folders.

use crate::model::backlog::Backlog;
use crate::model::{Error, Result, text};

const GIVEN_BYTES: usize = 64;
const MADE_BYTES: usize = 40;

pub fn is_id(id: &str) -> bool {
    let word = |part: &str| !part.is_empty() && part.chars().all(char::is_alphanumeric);
    id.len() <= GIVEN_BYTES && id.split(['-', '_']).all(word)
}

pub fn check(id: &str) -> Result<()> {
    if is_id(id) {
        return Ok(());
    }
    Err(Error::invalid(
        format!("{} cannot be a task's id.", text::code(&text::headline(id, 80))),
        "Use up to 64 letters and digits, joined by `-` or `_`, such as `csv-export`.",
    ))
}

pub fn unknown(id: &str) -> Error {
    Error::not_found(
        format!("There is no task {}.", text::code(&text::headline(id, 80))),
        "List them with `autodev tasks`.",
    )
}

/// The id that `given` is, or is the start of.
pub fn complete(backlog: &Backlog, given: &str) -> Result<String> {
    if backlog.task(given).is_some() {
        return Ok(given.to_owned());
    }
    let listed = backlog.tasks.iter().filter(|task| !task.planner && !given.is_empty());
    let found: Vec<&String> =
        listed.map(|task| &task.id).filter(|id| id.starts_with(given)).collect();
    match found[..] {
        [] => Err(unknown(given)),
        [only] => Ok(only.clone()),
        _ => Err(Error::invalid(
            format!("`{given}` is the start of several ids: {}.", text::some_of(found)),
            "Give more of the one that you mean.",
        )),
    }
}

/// The first words of `title`, with a number after them if that is `taken`.
pub fn make(title: &str, taken: impl Fn(&str) -> bool) -> String {
    let title = title.to_lowercase().replace(['\'', '’'], "");
    let mut stem = String::new();
    for word in title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
        if stem.is_empty() {
            stem += &word[..word.floor_char_boundary(MADE_BYTES)];
        } else if stem.len() + word.len() < MADE_BYTES {
            stem += &format!("-{word}");
        } else {
            break;
        }
    }
    let stem = if stem.is_empty() { "task".to_owned() } else { stem };
    let numbered = (2..).map(|n| format!("{stem}-{n}"));
    std::iter::once(stem.clone()).chain(numbered).find(|id| !taken(id)).unwrap_or_default()
}
