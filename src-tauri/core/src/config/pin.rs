//! `pinned.json`: the machine's copy of the config, the team and the goal, which a run goes by.
//!
//! An edit made between turns is taken up. One that appears during a turn is held until the user
//! accepts it, and so is a file that has gone missing.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::sources::{self, Source, Sources, Texts};
use super::{Setup, ceilings, edited};
use crate::model::assignment::Assignment;
use crate::model::{Error, ErrorKind, Level, Result, RunState, TurnRecord, Work, text};
use crate::store::io::document::Document;
use crate::store::machine::providers::Adopted;
use crate::store::{LockedStore, Store, fingerprint};
use crate::sys::disk;
use crate::sys::lock::Lock;

/// An edit that the run does not use until the user accepts it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct HeldEdit {
    /// Such as `.autodev/config.json`.
    pub file: String,
    /// A unified diff, from what is in force to the file as it is now.
    pub diff: String,
}

impl HeldEdit {
    /// What the user is told when it is first held.
    pub(crate) fn notice(&self) -> String {
        let diff = text::abridged(&self.diff, 16 * 1024, "all of it is shown before you accept");
        let advice = match self.is_deletion() {
            true => {
                "is missing, so the run keeps the earlier version. Discard the edit to bring the file back"
            }
            false => {
                "was edited during a turn, so the run keeps the earlier version until you accept the edit"
            }
        };
        format!("{} {advice}.\n\n{}", text::code(&self.file), text::fenced(&diff))
    }

    /// Whether the file is gone, so that accepting the edit would drop all that it said.
    pub(crate) fn is_deletion(&self) -> bool {
        self.diff.lines().nth(1) == Some("+++ /dev/null") || self.diff.is_empty()
    }
}

/// Who may have made the edits that are found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Editor {
    /// No turn was open.
    User,
    /// A turn, a check or a gate's command was open.
    Team,
}

impl Editor {
    pub fn now(store: &Store) -> Self {
        let working = store.read::<RunState>().job.is_some_and(|job| job.work != Work::Checkpoint);
        if working || store.read::<TurnRecord>().open { Self::Team } else { Self::User }
    }
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Pinned {
    /// `None` until the daemon makes the copy.
    files: Option<Texts>,
    /// The files that differ from the copy and were not taken up.
    held: BTreeMap<String, Hold>,
    /// Checks that no daemon started are running, or were when their process was killed.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    watched: bool,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Hold {
    /// The fingerprint of the file as it was last seen, so that one edit raises one notice.
    seen: String,
    /// It changed during a turn, so no later edit of it is taken up either.
    in_turn: bool,
}

impl Document for Pinned {
    const NAME: &str = "pinned.json";
}

/// The same again. Without it, damage to the copy would let every held edit through.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Spare(Pinned);

impl Document for Spare {
    const NAME: &str = "pinned.spare.json";
}

impl Pinned {
    /// The copy, and whether `pinned.json` itself holds it.
    fn load(store: &Store) -> (Self, bool) {
        let first = store.read::<Self>();
        let intact = first.files.is_some();
        let mut copy = if intact { first } else { store.read::<Spare>().0 };
        copy.files.iter_mut().for_each(|files| files.retain(|name, _| sources::is_source(name)));
        (copy, intact)
    }

    fn save(&self, locked: &LockedStore) -> Result<()> {
        locked.write(&Spare(self.clone()))?;
        locked.write(self)
    }
}

/// The copy, compared with the files on disk.
pub(super) struct Review {
    stored: Pinned,
    intact: bool,
    disk: Sources,
    /// The copy with the edits that are taken up.
    texts: Texts,
    holds: BTreeMap<String, Hold>,
}

pub(super) fn review(store: &Store, editor: Editor) -> Review {
    let (stored, intact) = Pinned::load(store);
    let editor = if stored.watched { Editor::Team } else { super::task::editor(store, editor) };
    let disk = Sources::read(store);
    let mut texts = stored.files.clone().unwrap_or_else(|| disk.usable());
    let mut holds = BTreeMap::new();
    let names: BTreeSet<String> = texts.keys().chain(disk.files.keys()).cloned().collect();
    // The files of a worktree that AutoDev removed are not missing.
    let names = if store.lacks_worktree() { BTreeSet::new() } else { names };
    for name in names {
        let source = disk.files.get(&name);
        let seen = mark(source.map(|source| source.text.as_str()));
        let before = stored.held.get(&name);
        let changed = stored.files.is_some() && before.is_none_or(|hold| hold.seen != seen);
        let in_turn = before.is_some_and(|hold| hold.in_turn) || changed && editor == Editor::Team;
        let harmless = |text: &str| {
            let pinned = texts.get(&name).map_or("", String::as_str);
            sources::mean_the_same(&name, pinned, text)
        };
        match source {
            Some(Source { text, fault: None, .. }) if !in_turn || harmless(text) => {
                texts.insert(name, text.clone());
            }
            _ => drop(holds.insert(name, Hold { seen, in_turn })),
        }
    }
    Review { stored, intact, disk, texts, holds }
}

fn review_to_change(locked: &LockedStore, editor: Editor) -> Result<Review> {
    require_readable(locked)?;
    Ok(review(locked, editor))
}

/// Fails if the copy cannot be read, or what tells whose an edit is, or which provider is the default.
pub fn require_readable(store: &Store) -> Result<()> {
    let names = [
        Pinned::NAME,
        Spare::NAME,
        ceilings::LastGood::NAME,
        RunState::NAME,
        TurnRecord::NAME,
        Assignment::NAME,
    ];
    names.iter().try_for_each(|name| store.require_file_readable(name))?;
    store.machine().try_read::<Adopted>().map(drop)
}

fn mark(text: Option<&str>) -> String {
    text.map(|text| fingerprint(edited::clean(text).as_bytes())).unwrap_or_default()
}

impl Review {
    pub(super) fn setup(&self, store: &Store) -> Setup {
        let mut setup = Setup::of(store, &self.texts, self.disk.config_unparsable());
        setup.problems.splice(..0, self.disk.problems().cloned());
        setup.config_unparsable = self.disk.config_unparsable();
        setup.held = self.held().map(|name| self.edit_of(name)).collect();
        setup
    }

    /// A file that the user broke is left out: it is a problem to fix, with nothing to accept.
    /// So is one that cannot be read, until it can.
    fn held(&self) -> impl Iterator<Item = &String> {
        let waits = |name, hold: &Hold| {
            self.disk.files.get(name).is_none_or(|source| hold.in_turn && !source.unreadable)
        };
        self.holds.iter().filter(move |(name, hold)| waits(*name, hold)).map(|(name, _)| name)
    }

    fn edit_of(&self, name: &str) -> HeldEdit {
        let file = sources::shown(name);
        let old = self.texts.get(name).map(String::as_str);
        let new = self.disk.files.get(name).map(|source| source.text.as_str());
        let label = |text: Option<&str>| if text.is_some() { file.as_str() } else { "/dev/null" };
        let diff = similar::TextDiff::configure()
            .timeout(Duration::from_secs(1))
            .diff_lines(old.unwrap_or_default(), new.unwrap_or_default())
            .unified_diff()
            .header(label(old), label(new))
            .to_string();
        HeldEdit { file, diff }
    }

    /// The files of `shown`, if each is still held with the very edit that the user saw.
    fn names_of(&self, shown: &[HeldEdit]) -> Result<Vec<String>> {
        let name_of = |edit: &HeldEdit| {
            let name = self.held().find(|name| sources::shown(name) == edit.file);
            name.filter(|name| self.edit_of(name) == *edit).cloned().ok_or_else(|| {
                let message = format!("{} changed again after its edit was shown.", edit.file);
                Error::new(ErrorKind::Conflict, message, "Look at the held edits once more.")
            })
        };
        shown.iter().map(name_of).collect()
    }

    /// Stores the edits that were taken up. New holds are left for [`sync`] to find and announce.
    fn save(self, locked: &LockedStore) -> Result<()> {
        let Self { mut stored, texts, holds, .. } = self;
        if stored.files.is_none() {
            return Ok(());
        }
        stored.files = Some(texts);
        stored.held.retain(|name, _| holds.contains_key(name));
        stored.save(locked)
    }

    /// Notes that the user's own change turned the file from `old` into `new`.
    fn follow(&mut self, name: &str, old: Option<&str>, new: &str) {
        if let Some(hold) = self.stored.held.get_mut(name).filter(|hold| hold.seen == mark(old)) {
            hold.seen = mark(Some(new));
        }
    }
}

/// Brings the copy up to date, or makes it. Also gives the edits that are held from now on.
pub fn sync(locked: &LockedStore, editor: Editor) -> Result<(Setup, Vec<HeldEdit>)> {
    let review = review_to_change(locked, editor)?;
    let copy = Pinned {
        files: Some(review.texts.clone()),
        held: review.holds.clone(),
        watched: review.stored.watched && Lock::is_held(&locked.lock_file(Watch::LOCK)?),
    };
    if review.stored.files.is_none() && editor == Editor::Team {
        let message = "The pinned copy was lost during a turn, and is made anew from the files as \
                       they are. Check that the config, the team and the goal are still yours.";
        locked.log(Level::Warn, "config.repinned", message)?;
    }
    if !review.intact || copy != review.stored {
        copy.save(locked)?;
    }
    let is_new = |name: &&String| review.stored.held.get(*name) != copy.held.get(*name);
    let newly_held = review.held().filter(is_new).map(|name| review.edit_of(name)).collect();
    let setup = review.setup(locked);
    ceilings::remember(locked, &setup.settings)?;
    Ok((setup, newly_held))
}

/// While it lasts, edits are held as in a turn.
pub struct Watch {
    lock: Lock,
    had_copy: bool,
}

impl Watch {
    const LOCK: &str = "check";

    pub fn begin(locked: &LockedStore) -> Result<Self> {
        let had_copy = Pinned::load(locked).0.files.is_some();
        sync(locked, Editor::now(locked))?;
        let lock = Lock::wait(&locked.lock_file(Self::LOCK)?)?;
        Pinned { watched: true, ..Pinned::load(locked).0 }.save(locked)?;
        Ok(Self { lock, had_copy })
    }

    pub fn end(self, locked: &LockedStore) -> Result<()> {
        drop(self.lock);
        let (setup, _) = sync(locked, Editor::Team)?;
        // Before its first run a project has no copy, and its files are free to change.
        if self.had_copy || !setup.held.is_empty() {
            Ok(())
        } else {
            Pinned::default().save(locked)
        }
    }
}

/// The copy alone; the files, for as long as there is none.
pub fn pinned(store: &Store) -> Setup {
    match Pinned::load(store).0.files {
        Some(texts) => {
            let broken =
                !texts.contains_key(sources::CONFIG) && Sources::read(store).config_unparsable();
            Setup::of(store, &texts, broken)
        }
        None => super::as_written(store),
    }
}

/// The texts that a run would use now.
pub fn in_force(store: &Store) -> Texts {
    let own = review(store, Editor::now(store)).texts;
    if !store.inherits_setup() {
        return own;
    }
    let mut texts = in_force(&store.project());
    texts.remove(sources::GOAL);
    texts.into_iter().chain(own).collect()
}

/// Makes the user's `change` to a file and, separately, to its copy, so that a held edit stays
/// in the one and out of the other. A file that has gone missing starts again from its copy.
pub fn edit(
    locked: &LockedStore,
    name: &str,
    change: impl Fn(&str) -> Result<String>,
) -> Result<()> {
    if locked.inherits_setup() && name != sources::GOAL {
        return edit(&locked.for_setup()?, name, change);
    }
    let path = locked.repo_file(name)?;
    let mut review = review_to_change(locked, Editor::now(locked))?;
    let old = sources::read(locked, name)?;
    let pinned = review.texts.get(name).map_or("", String::as_str);
    let (new, copy) = (change(old.as_deref().unwrap_or(pinned))?, change(pinned)?);
    if old.as_ref() != Some(&new) {
        edited::write(&path, &new)?;
    }
    review.follow(name, old.as_deref(), &new);
    review.texts.insert(name.to_owned(), edited::clean(&copy));
    review.save(locked)
}

/// Gives a file and its copy the same `text`, or removes both.
pub fn replace(locked: &LockedStore, name: &str, text: Option<&str>) -> Result<()> {
    if locked.inherits_setup() && name != sources::GOAL {
        return replace(&locked.for_setup()?, name, text);
    }
    let mut review = review_to_change(locked, Editor::now(locked))?;
    put(locked, name, text)?;
    review.holds.remove(name);
    match text {
        Some(text) => review.texts.insert(name.to_owned(), edited::clean(text)),
        None => review.texts.remove(name),
    };
    review.save(locked)
}

/// Puts the `shown` edits in force.
pub fn accept(locked: &LockedStore, shown: &[HeldEdit]) -> Result<()> {
    let mut review = review_to_change(locked, Editor::now(locked))?;
    for name in review.names_of(shown)? {
        review.holds.remove(&name);
        match review.disk.files.get(&name) {
            Some(Source { fault: Some(fault), .. }) => return Err(fault.clone().into()),
            Some(Source { text, .. }) => review.texts.insert(name, text.clone()),
            None => review.texts.remove(&name),
        };
    }
    review.save(locked)
}

/// Undoes the `shown` edits: each file becomes its copy again.
pub fn discard(locked: &LockedStore, shown: &[HeldEdit]) -> Result<()> {
    let mut review = review_to_change(locked, Editor::now(locked))?;
    for name in review.names_of(shown)? {
        review.holds.remove(&name);
        put(locked, &name, review.texts.get(&name).map(String::as_str))?;
    }
    review.save(locked)
}

fn put(locked: &LockedStore, name: &str, text: Option<&str>) -> Result<()> {
    let path = locked.repo_file(name)?;
    match text {
        Some(text) => edited::write(&path, text),
        None => Ok(disk::remove_file(&path)?),
    }
}
