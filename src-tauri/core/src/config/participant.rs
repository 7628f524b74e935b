//! The participant file: front matter in YAML, and then the role.
//!
//! Each key's lines are read and rewritten alone, so a fault or an edit in one leaves the rest.

use std::ops::Range;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};

use super::problem::{alternatives, nearest};
use super::{Problem, edited, typed};
use crate::model::{AUTODEV, Access, Error, Participant, Result, USER, text};

const KEYS: [&str; 9] = [
    "name",
    "provider",
    "model",
    "effort",
    "fallback",
    "access",
    "confinement",
    "auditor",
    "browser",
];
const ID_CHARS: usize = 64;

/// Refuses an id that could not be a file's name everywhere, or that the thread already uses.
pub fn check_id(id: &str) -> Result<()> {
    if [USER, AUTODEV].iter().any(|reserved| id.eq_ignore_ascii_case(reserved)) {
        return Err(Error::invalid(
            format!("The id `{id}` is reserved: in the thread it is not a participant's."),
            "Choose another id.",
        ));
    }
    let fit = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '.');
    if id.starts_with(char::is_alphanumeric) && id.chars().all(fit) && id.len() <= ID_CHARS {
        return Ok(());
    }
    Err(Error::invalid(
        format!("`{}` cannot be a participant's id.", text::headline(id, 80)),
        format!(
            "Use up to {ID_CHARS} letters, digits, `-`, `_` and `.`, with a letter or digit first."
        ),
    ))
}

/// The participant in `text` and what is wrong with it, or why there is none.
pub fn parse(id: &str, file: &str, text: &str) -> Result<(Participant, Vec<Problem>), Problem> {
    if text.trim().is_empty() || text.contains('\0') {
        return Err(Problem::new(file, "It holds no text.", "Write the role in it, or delete it."));
    }
    let layout = Layout::of(file, text)?;
    let role = layout.lines[layout.body..].join("\n").trim().to_owned();
    let mut participant = Participant { id: id.to_owned(), role, ..Participant::default() };
    let mut problems = Vec::new();
    for entry in &layout.entries {
        let Entry { key, value, lines } = entry;
        let problem =
            |message, hint| Problem::new(file, message, hint).about(key).at(lines.start + 1);
        if !KEYS.contains(&key.as_str()) {
            let hint = match nearest(key, KEYS) {
                Some(meant) => format!("Did you mean `{meant}`?"),
                None => format!("It is ignored. A key is one of {}.", alternatives(KEYS)),
            };
            problems
                .push(problem(format!("`{}` is not a known key.", text::headline(key, 60)), hint));
        } else if entry.read::<IgnoredAny>().is_none() {
            let hint = "Close any bracket or quote, and put a value that holds `: ` in quotes.";
            return Err(problem(format!("The value of `{key}` does not parse."), hint.to_owned()));
        } else if let Err((wanted, meanwhile)) = assign(&mut participant, entry) {
            let found = text::headline(value, 60);
            let message = format!("`{key}` must be {wanted}, but it is `{found}`.");
            problems.push(problem(message, format!("{meanwhile} until you change it.")));
        }
    }
    if participant.role.is_empty() {
        let hint = "Say below the front matter what this participant does.";
        problems.push(Problem::new(file, "It has no role.", hint));
    }
    Ok((participant, problems))
}

/// Fails with what the value should have been, and what happens meanwhile.
fn assign(into: &mut Participant, entry: &Entry) -> Result<(), (&'static str, &'static str)> {
    let unfit = |wanted| (wanted, "It is ignored");
    let words = || entry.read::<Option<String>>().map(|text| text.filter(|text| !text.is_empty()));
    if words() == Some(None) {
        return Ok(());
    }
    let word = || words().flatten().map(|word| word.to_lowercase()).unwrap_or_default();
    let text = || words().ok_or(unfit("text"));
    let flag = || typed::flag(&word()).ok_or(unfit("`true` or `false`"));
    match entry.key.as_str() {
        "name" => into.name = text()?,
        "provider" => into.provider = text()?,
        "model" => into.model = text()?,
        "effort" => into.effort = text()?.map(|effort| effort.to_lowercase()),
        "auditor" => into.auditor = flag()?,
        "browser" => into.browser = flag()?,
        "fallback" => {
            let in_a_row = || Some(words()??.split(',').map(|id| id.trim().to_owned()).collect());
            into.fallback = entry.read().or_else(in_a_row).ok_or(unfit("a list of providers"))?;
            into.fallback.retain(|id| !id.is_empty());
        }
        "confinement" => {
            into.confinement = serde_json::from_value(word().into())
                .map_err(|_| unfit("`tight`, `standard` or `loose`"))?;
        }
        _ => {
            // Whoever wrote this key at all most likely meant to take the default away.
            into.access = Access::Read;
            match word().replace(['-', '_', ' '], "").as_str() {
                "read" | "readonly" => {}
                "write" | "readwrite" => into.access = Access::Write,
                _ => return Err(("`read` or `write`", "It may only read")),
            }
        }
    }
    Ok(())
}

/// The whole file for `participant`.
pub fn render(participant: &Participant) -> String {
    let front: String = KEYS.iter().filter_map(|key| line(participant, key)).collect();
    format!("---\n{front}---\n{}", edited::clean(participant.role.trim()))
}

/// `text` with those keys changed, and the role, in which `new` differs from `old`.
pub fn patch(file: &str, text: &str, old: &Participant, new: &Participant) -> Result<String> {
    let layout = Layout::of(file, text)?;
    let mut lines: Vec<String> = layout.lines.iter().map(|line| format!("{line}\n")).collect();
    let (indent, mut added) = (layout.indent, String::new());
    for key in KEYS.into_iter().filter(|key| line(old, key) != line(new, key)) {
        let mut replacement = line(new, key).map(|line| format!("{:indent$}{line}", ""));
        for entry in layout.entries.iter().filter(|entry| entry.key == key) {
            lines[entry.lines.clone()].fill(String::new());
            lines[entry.lines.start] = replacement.take().unwrap_or_default();
        }
        added.extend(replacement);
    }
    let role = match old.role.trim() == new.role.trim() {
        true => lines[layout.body..].concat(),
        false => edited::clean(new.role.trim()),
    };
    let front = match layout.body.checked_sub(1) {
        Some(closing) => [&lines[..closing].concat(), &added, lines[closing].as_str()].concat(),
        None if added.is_empty() && !role.starts_with("---") => String::new(),
        None => format!("---\n{added}---\n"),
    };
    Ok(edited::ended_like(text, &(front + &role)))
}

/// The line for one key, unless it has its default.
fn line(participant: &Participant, key: &str) -> Option<String> {
    fn scalar(value: &Value) -> String {
        let plain = |text: &&str| {
            text.starts_with(char::is_alphabetic)
                && text.ends_with(char::is_alphanumeric)
                && text.chars().all(|c| c.is_alphanumeric() || " -_./".contains(c))
                && !text.eq_ignore_ascii_case("null")
        };
        value.as_str().filter(plain).map_or_else(|| value.to_string(), str::to_owned)
    }
    let of = |participant: &Participant| json!(participant)[key].take();
    let value = Some(of(participant)).filter(|value| *value != of(&Participant::default()))?;
    Some(match value.as_array() {
        Some(items) => {
            format!("{key}: [{}]\n", items.iter().map(scalar).collect::<Vec<_>>().join(", "))
        }
        None => format!("{key}: {}\n", scalar(&value)),
    })
}

/// Where the parts of a file are.
struct Layout {
    lines: Vec<String>,
    entries: Vec<Entry>,
    indent: usize,
    /// The first line of the role.
    body: usize,
}

/// One key of the front matter.
struct Entry {
    key: String,
    /// The YAML after the colon.
    value: String,
    lines: Range<usize>,
}

impl Layout {
    fn of(file: &str, text: &str) -> Result<Self, Problem> {
        let lines = edited::clean(text).lines().map(str::to_owned).collect();
        let mut layout = Self { lines, entries: Vec::new(), indent: 0, body: 0 };
        let is_rule =
            |line: &str| line.starts_with("---") && line.trim_end().bytes().all(|b| b == b'-');
        let first = layout.lines.iter().position(|line| !line.trim().is_empty());
        let Some(opening) = first.filter(|first| is_rule(&layout.lines[*first])) else {
            return Ok(layout);
        };
        let closes = |n: &usize| is_rule(&layout.lines[*n]) || layout.lines[*n].trim_end() == "...";
        let closing = (opening + 1..layout.lines.len()).find(closes);
        layout.split(opening + 1..closing.unwrap_or(layout.lines.len()));
        // Without a key of ours, or anything close to one, the rule only opens the prose.
        let ours = |entry: &Entry| !entry.key.contains(' ') && nearest(&entry.key, KEYS).is_some();
        match closing {
            Some(closing) if layout.entries.is_empty() || layout.entries.iter().any(ours) => {
                layout.body = closing + 1;
            }
            None if layout.entries.first().is_some_and(ours) => {
                let hint = "Put a line of `---` between the keys and the role.";
                return Err(
                    Problem::new(file, "The front matter never ends.", hint).at(opening + 1)
                );
            }
            _ => layout.entries.clear(),
        }
        Ok(layout)
    }

    fn split(&mut self, front: Range<usize>) {
        for number in front {
            let line = &self.lines[number];
            let words = line.trim_start();
            let indent = line.len() - words.len();
            if words.is_empty() || words.starts_with('#') {
                continue;
            }
            let continues = indent > self.indent || words.starts_with(['-', ']']);
            if continues && let Some(entry) = self.entries.last_mut() {
                entry.value += &format!("\n {line}");
                entry.lines.end = number + 1;
                continue;
            }
            let (key, value) = words.split_once(':').unwrap_or((words, ""));
            // A known word with no colon is a fault to report, and not an empty value.
            let colon = if words.contains(':') { "" } else { " " };
            let key = key.trim().trim_matches(['"', '\'']).to_lowercase() + colon;
            self.indent = indent;
            self.entries.push(Entry { key, value: value.trim().into(), lines: number..number + 1 });
        }
    }
}

impl Entry {
    fn read<T: DeserializeOwned>(&self) -> Option<T> {
        #[derive(Deserialize)]
        struct Alone<T> {
            value: T,
        }
        let alone = serde_saphyr::from_str::<Alone<T>>(&format!("value: {}\n", self.value));
        alone.ok().map(|alone| alone.value)
    }
}
