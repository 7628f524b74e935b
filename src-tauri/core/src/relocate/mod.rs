//! Making what names the user's checkout name the same place in another: variables, links and
//! copied files. Otherwise that checkout would test the user's code, and write to the user's files.

mod environment;
pub mod files;
mod python;
#[cfg(test)]
#[cfg(unix)]
mod tests;

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub use environment::note_origin;

use crate::git::path;
use crate::git::repository::Repository;
use crate::model::{Result, Settings};
use crate::store::Store;
use crate::sys::files::path_from_bytes;

/// What stands before and after a path in a variable, a script or a build file.
const DELIMITERS: &[u8] = b" \t\r\n\"'`=:;,()[]{}<>|!";

#[derive(Clone)]
pub struct Relocation {
    /// From where to where, the longest first. A folder that moves to itself shields what is in it.
    moves: Vec<(PathBuf, PathBuf)>,
    /// The paths that were looked at for links.
    examined: HashSet<PathBuf>,
}

/// The default changes nothing, which is right for the user's own checkout.
#[derive(Default)]
pub struct Environment {
    relocation: Option<Relocation>,
    /// `None` removes a variable.
    variables: BTreeMap<&'static str, Option<OsString>>,
    first_on_path: Option<PathBuf>,
}

/// The checkout that an environment is for.
struct Site<'a> {
    relocation: &'a Relocation,
    top: &'a Path,
    /// The project's folder in it.
    root: &'a Path,
    /// The project's folder in the user's checkout.
    original: &'a Path,
    settings: &'a Settings,
}

impl Site<'_> {
    /// Whether `path`, from a variable, comes to lie in this checkout.
    fn is_inside(&self, path: &Path) -> bool {
        path.is_relative() || path.starts_with(self.top) || self.relocation.path(path).is_some()
    }
}

impl Relocation {
    fn new(to: &Path) -> Self {
        Self { moves: vec![(to.to_owned(), to.to_owned())], examined: HashSet::new() }
    }

    /// To the checkout at `top`, from `source` and from the repository's other checkouts: the
    /// user's shell may be set up for any of them.
    pub fn to(top: &Path, source: &Repository, store: &Store) -> Result<Self> {
        let listing = source.git("worktree").args(["list", "--porcelain", "-z"]).run()?;
        let listed = path::fields(&listing).filter_map(|field| field.strip_prefix(b"worktree "));
        let machine = store.machine().dir();
        let others = listed.map(path_from_bytes).filter(|other| !other.starts_with(machine));
        let project = store.project_root().ancestors().find(|it| it.join(".git").exists());
        let known =
            [Some(source.top.clone()), project.map(Path::to_owned), environment::origin(source)];

        let mut relocation = Self::new(top);
        relocation.add(machine, machine);
        let (home, prefix) =
            (dirs::home_dir().unwrap_or_default(), path_from_bytes(&source.prefix));
        for origin in known.into_iter().flatten().chain(others) {
            // A home folder can be a repository, and what is installed there stays where it is.
            if home.starts_with(&origin) {
                relocation.add(&origin.join(&prefix), &top.join(&prefix));
            } else {
                relocation.add(&origin, top);
            }
        }
        Ok(relocation)
    }

    fn add(&mut self, from: &Path, to: &Path) {
        // Without any slash at the end.
        let [from, to] = [from, to].map(|path| path.components().collect::<PathBuf>());
        if self.moves.iter().all(|(known, _)| *known != from) {
            self.moves.push((from, to));
            self.moves.sort_by_key(|(from, _)| std::cmp::Reverse(from.as_os_str().len()));
        }
    }

    /// Where `path` is in the new checkout, if it names a place in an old one.
    fn path(&self, path: &Path) -> Option<PathBuf> {
        let (from, to) = self.moves.iter().find(|(from, _)| path.starts_with(from))?;
        let rest = path.strip_prefix(from).ok()?;
        (from != to).then(|| to.join(rest).components().collect())
    }

    /// Learns other names of the old checkouts from the links on the way to `path`.
    fn follow_links(&mut self, path: &Path) {
        let mut walked = PathBuf::new();
        for part in path.components() {
            walked.push(part);
            if self.moves.iter().any(|(from, _)| *from == walked) {
                return;
            }
            if !self.examined.insert(walked.clone()) || !walked.is_symlink() {
                continue;
            }
            let Ok(real) = dunce::canonicalize(&walked) else { return };
            if let Some(inside) = self.path(&real) {
                return self.add(&walked, &inside);
            }
            for (from, to) in self.moves.clone() {
                if let Ok(rest) = from.strip_prefix(&real) {
                    self.add(&walked.join(rest), &to);
                }
            }
        }
    }

    /// The same for every absolute path in `text`.
    fn follow_links_in(&mut self, text: &[u8]) {
        let words = text.split(|byte| DELIMITERS.contains(byte));
        for word in words.filter(|word| word.starts_with(b"/") && word.len() < 1024) {
            self.follow_links(&path_from_bytes(word));
        }
    }

    /// `text` with every old place replaced, unless it names none.
    fn text(&self, text: &[u8]) -> Option<Vec<u8>> {
        let mut found = Vec::new();
        for (from, to) in &self.moves {
            let from = from.as_os_str().as_encoded_bytes();
            let places = memchr::memmem::find_iter(text, from);
            let whole = places
                .filter(|at| begins_path(&text[..*at]) && ends_name(&text[at + from.len()..]));
            found.extend(whole.map(|at| (at, from.len(), to.as_os_str().as_encoded_bytes())));
        }
        // The sort is stable, so of two at one place the longer stays first.
        found.sort_by_key(|(at, ..)| *at);
        let (mut changed, mut done) = (Vec::new(), 0);
        for (at, length, to) in found {
            if at >= done {
                changed.extend([&text[done..at], to].concat());
                done = at + length;
            }
        }
        if done == 0 {
            return None;
        }
        changed.extend(&text[done..]);
        (changed != text).then_some(changed)
    }
}

/// Whether an absolute path can begin after `before`. With a checkout at `/app`, neither
/// `/usr/src/app` nor `http://app` names it, while `-I/app` and `file:///app` do.
fn begins_path(before: &[u8]) -> bool {
    let word =
        before.rsplit(|byte| DELIMITERS.contains(byte) || *byte == 0).next().unwrap_or_default();
    match word {
        [] | b"@" | b"#" => true,
        [b'-', flag @ ..] => flag.iter().all(u8::is_ascii_alphabetic),
        _ => word.len() > 1 && word.iter().all(|byte| *byte == b'/'),
    }
}

fn ends_name(after: &[u8]) -> bool {
    let goes_on =
        |byte: &u8| byte.is_ascii_alphanumeric() || b"-_.+~@".contains(byte) || *byte > 127;
    !after.first().is_some_and(goes_on)
}
