//! `memory.md`: one line for each memory. Lines that a change does not name stay as typed.

use super::{edited, sources};
use crate::model::assignment::{Assignment, Remembered};
use crate::model::{Error, Result, limits, text};
use crate::store::project::layout::MEMORY_SPARE;
use crate::store::{LockedStore, Store};
use crate::sys::disk::{self, Durability};

pub const NAME: &str = "memory.md";
const BLANK: &str = "# Memory\n\n";

/// The memory as clean text. A file that cannot be read holds none.
pub fn read(store: &Store) -> String {
    edited::clean(&as_typed(store).unwrap_or_default())
}

/// Brings the file back if it is gone, makes it if there never was one, and keeps a spare of it.
pub fn ensure(locked: &LockedStore) -> Result<()> {
    // A task makes no file in the user's checkout until it has something to remember.
    if locked.inherits_setup() {
        return Ok(());
    }
    if locked.repo_dir().join(NAME).symlink_metadata().is_ok() {
        return as_typed(locked).map_or(Ok(()), |text| keep_spare(locked, &text));
    }
    write(locked, spare(locked)?.as_deref().unwrap_or(BLANK))
}

fn spare(store: &Store) -> Result<Option<String>> {
    Ok(edited::read(&store.file(MEMORY_SPARE), MEMORY_SPARE)?)
}

/// Outside the repository, where an agent's `git clean` or `rm -r` does not reach.
fn keep_spare(locked: &LockedStore, text: &str) -> Result<()> {
    if locked.is_split() && spare(locked).ok().flatten().as_deref() != Some(text) {
        disk::write_private(&locked.file(MEMORY_SPARE), text.as_bytes(), Durability::Synced)?;
    }
    Ok(())
}

/// Adds a memory, unless that very one is there.
pub fn remember(locked: &LockedStore, text: &str) -> Result<()> {
    let shared = locked.for_setup()?;
    let (memory, new) = (as_typed(&shared)?, one_line(text)?);
    if memory.lines().any(|line| parts(line).1 == new) {
        return Ok(());
    }
    write(&shared, &edited::appended(&memory, &format!("- {new}")))?;
    note_author(locked, new, None)
}

/// Rewords the one memory that holds `wanted`, and keeps its bullet.
pub fn revise(locked: &LockedStore, wanted: &str, text: &str) -> Result<()> {
    let new = one_line(text)?;
    let old = reword(locked, wanted, &new)?;
    note_author(locked, new, Some(old))
}

/// Gives the words that it had.
fn reword(locked: &LockedStore, wanted: &str, new: &str) -> Result<String> {
    let mut old = String::new();
    replace_line(locked, wanted, |line| {
        parts(line).1.clone_into(&mut old);
        let ending = &line[line.trim_end_matches(['\r', '\n']).len()..];
        [parts(line).0, new, ending].concat()
    })?;
    Ok(old)
}

fn note_author(locked: &LockedStore, text: String, mut replaced: Option<String>) -> Result<()> {
    if !locked.is_led_by_backlog() {
        return Ok(());
    }
    locked.update(|task: &mut Assignment| {
        let own = task.remembered.iter().position(|it| Some(&it.text) == replaced.as_ref());
        if let Some(own) = own {
            replaced = task.remembered.remove(own).replaced;
        }
        task.remembered.push(Remembered { text, replaced });
    })
}

/// What the task whose run is `store` wrote, as far as the memory still has it.
pub fn written_by(store: &Store) -> Vec<Remembered> {
    let mut written = store.read::<Assignment>().remembered;
    if !written.is_empty() {
        let memory = as_typed(store).unwrap_or_default();
        written.retain(|it| memory.lines().any(|line| parts(line).1 == it.text));
    }
    written
}

/// Takes that out again, and gives it. A line that was reworded gets its old words back.
pub fn take_back(locked: &LockedStore) -> Result<Vec<String>> {
    let written = written_by(locked);
    for Remembered { text, replaced } in &written {
        match replaced {
            Some(old) => drop(reword(locked, text, old)?),
            None => forget(locked, text)?,
        }
    }
    Ok(written.into_iter().map(|it| it.text).collect())
}

/// Removes the one memory that holds `wanted`.
pub fn forget(locked: &LockedStore, wanted: &str) -> Result<()> {
    replace_line(locked, wanted, |_| String::new())
}

/// All tasks share their project's memory.
pub fn as_typed(store: &Store) -> Result<String> {
    let store = &store.project();
    match edited::read(&store.repo_dir().join(NAME), &sources::shown(NAME))? {
        Some(text) => Ok(text),
        None => Ok(spare(store)?.unwrap_or_default()),
    }
}

pub fn write(locked: &LockedStore, text: &str) -> Result<()> {
    let locked = &locked.for_setup()?;
    edited::write(&locked.repo_file(NAME)?, text)?;
    // The memory is written, so the call has not failed. The next turn makes up for the spare.
    let _ = keep_spare(locked, text);
    Ok(())
}

fn replace_line(
    locked: &LockedStore,
    wanted: &str,
    new: impl FnOnce(&str) -> String,
) -> Result<()> {
    let locked = &locked.for_setup()?;
    let memory = as_typed(locked)?;
    let mut lines: Vec<&str> = memory.split_inclusive('\n').collect();
    let index = pick(&lines, wanted)?;
    let new = new(lines[index]);
    lines[index] = &new;
    write(locked, &lines.concat())
}

/// The line that is `wanted`, or else the only one that holds it. Headings are no memories.
fn pick(lines: &[&str], wanted: &str) -> Result<usize> {
    let folded = parts(wanted).1.to_lowercase();
    if folded.is_empty() {
        return Err(Error::invalid("`match` is empty.", "Quote a part of the memory."));
    }
    let is_heading =
        |line: &str| line.starts_with('#') && line.trim_start_matches('#').starts_with(' ');
    let words = |index: usize| parts(lines[index]).1.to_lowercase();
    let holding = |index: &usize| !is_heading(lines[*index]) && words(*index).contains(&folded);
    let found: Vec<usize> = (0..lines.len()).filter(holding).collect();
    let whole: Vec<usize> = found.iter().copied().filter(|index| words(*index) == folded).collect();
    let wanted = text::headline(wanted, 80);
    match (&found[..], &whole[..]) {
        ([only], _) | (_, [only]) => Ok(*only),
        ([], _) => Err(Error::not_found(
            format!("No memory holds \"{wanted}\"."),
            format!("Quote a part of one line of {}.", sources::shown(NAME)),
        )),
        _ => {
            let quoted =
                |index: &usize| format!("\"{}\"", text::headline(parts(lines[*index]).1, 80));
            let some: Vec<String> = found.iter().take(3).map(quoted).collect();
            Err(Error::invalid(
                format!(
                    "{} memories hold \"{wanted}\", such as {}.",
                    found.len(),
                    some.join(" and ")
                ),
                "Quote enough of one line to tell it from the others.",
            ))
        }
    }
}

/// A line's indent and bullet, and its words.
fn parts(line: &str) -> (&str, &str) {
    let rest = line.trim_start();
    let is_bullet = |word: &str| {
        let number = word.strip_suffix(['.', ')']);
        matches!(word, "-" | "*" | "+") || number.is_some_and(|number| number.parse::<u8>().is_ok())
    };
    let words = rest.split_once(' ').filter(|(first, _)| is_bullet(first));
    let words = words.map_or(rest, |(_, words)| words.trim_start());
    (&line[..line.len() - words.len()], words.trim_end())
}

fn one_line(text: &str) -> Result<String> {
    let pieces = text.split(char::is_control).map(str::trim).filter(|piece| !piece.is_empty());
    let line = pieces.collect::<Vec<_>>().join(" ");
    let line = line.strip_prefix("- ").unwrap_or(&line);
    let (length, limit) = (line.chars().count(), limits::MEMORY_LINE_CHARS);
    match length {
        0 => Err(Error::invalid("The memory is empty.", "Say what is worth remembering.")),
        _ if length > limit => Err(Error::invalid(
            format!("The memory has {length} characters, and the limit is {limit}."),
            "Keep the decision and its reason, and leave the details in a file.",
        )),
        _ => Ok(line.to_owned()),
    }
}
