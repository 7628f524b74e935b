//! What the working folder holds that would not land, and whose it is.

use std::path::Path;

use super::subject::Subject;
use crate::checkout;
use crate::git::ignored_notes::Notes;
use crate::git::path::{Paths, RepoPath};
use crate::git::well_known::{self, Known};
use crate::model::{Result, Timestamp};
use crate::sys::{copy, files, side_by_side};

/// A larger ignored folder is data or a build, and is only copied if `copy` asks for it.
const MOST_FILES: usize = 50_000;
const MOST_BYTES: u64 = 1 << 30;
const CODE: [&str; 16] = [
    "c", "cjs", "cpp", "go", "h", "java", "js", "jsx", "mjs", "php", "py", "rb", "rs", "sh", "ts",
    "tsx",
];

#[derive(Default)]
pub struct Leftovers {
    /// Files that the run made or changed.
    pub team: Paths,
    /// What the run found there.
    pub user: Paths,
    /// Those of `user` that the run has written to since.
    pub touched: Paths,
    /// Those of `team` that git does not ignore: work that is in no commit.
    pub uncommitted: Paths,
    /// Files among the installed packages that no package manager wrote.
    pub in_packages: Paths,
    /// Whether any of it could change what the checks say.
    pub matter: bool,
    /// When any of it last changed.
    pub newest: Option<Timestamp>,
}

/// One ignored file or folder.
#[derive(Default)]
struct Contents {
    born_in_the_run: Paths,
    newest: Option<Timestamp>,
    has_code: bool,
    too_large: bool,
}

impl Leftovers {
    pub fn of(subject: &Subject) -> Result<Self> {
        if subject.is_commit_alone {
            return Ok(Self::default());
        }
        let Subject { repository, run, store, .. } = subject;
        let (notes, mut all) = (store.read::<Notes>(), Self::default());
        let began = notes.began_at.unwrap_or_default();
        let (uncommitted, ignored) =
            side_by_side(|| repository.uncommitted_or_overlooked(), || repository.ignored());
        let mut uncommitted = uncommitted?;
        uncommitted.extend(run.nested_edited.iter().cloned());
        for path in uncommitted.into_iter().filter(|path| !run.deferred.contains(path)) {
            let contents = Contents::of(&repository.root, &path, began);
            all.newest = all.newest.max(contents.newest);
            if well_known::classify(&path, &repository.root).is_some() || contents.too_large {
                continue;
            }
            all.matter = true;
            let edited = run.own_edited.contains(&path) || run.nested_edited.contains(&path);
            match !run.commits || path.overlaps(&run.own) && !edited {
                true => all.user.insert(path),
                false => all.uncommitted.insert(path),
            };
        }
        all.team.clone_from(&all.uncommitted);

        let asked = checkout::asked_for(repository, subject.settings)?;
        let (mut reused, mut packages) = (Paths::new(), Paths::new());
        for path in ignored? {
            match well_known::classify(&path, &repository.root) {
                Some((folder, Known::Packages)) => drop(packages.insert(folder)),
                _ if crate::provider::instructs_a_cli(path.name()) => {}
                Some((cache, Known::Cache))
                    if !subject.mentions(&format!("{}/", RepoPath::from(cache.name()))) => {}
                _ => {
                    let contents = Contents::of(&repository.root, &path, began);
                    if notes.made_by_checks.contains(&path) {
                        if contents.newest <= notes.checked_at {
                            continue;
                        }
                        reused.insert(path.clone());
                    }
                    all.add_ignored(subject, &notes, path.overlaps(&asked), path, contents);
                }
            }
        }
        packages.iter().for_each(|folder| all.add_packages(subject, &notes, folder));
        if !reused.is_empty() {
            store.lock()?.update(|notes: &mut Notes| {
                notes.made_by_checks.retain(|it| !reused.contains(it))
            })?;
        }
        Ok(all)
    }

    pub fn all(&self) -> Paths {
        self.user.union(&self.team).cloned().collect()
    }

    fn add_packages(&mut self, subject: &Subject, notes: &Notes, folder: &RepoPath) {
        let (root, began) = (&subject.repository.root, notes.began_at.unwrap_or_default());
        let (by_hand, installed) = checkout::edited_by_hand(root, folder, began, &notes.wiring);
        // With `setup`, a fresh checkout shows whether what was installed is also declared.
        self.matter |=
            !by_hand.is_empty() || installed > Some(began) && !subject.settings.setup.is_empty();
        self.newest = self.newest.max(installed);
        for path in by_hand {
            let contents = Contents::of(root, &path, began);
            self.newest = self.newest.max(contents.newest);
            self.team.extend(contents.born_in_the_run);
            self.in_packages.insert(path);
        }
    }

    fn add_ignored(
        &mut self,
        subject: &Subject,
        notes: &Notes,
        asked: bool,
        path: RepoPath,
        contents: Contents,
    ) {
        let name = String::from_utf8_lossy(path.name()).into_owned();
        if contents.too_large
            || [".log", ".swp", "~", ".tsbuildinfo"].iter().any(|end| name.ends_with(end))
        {
            return;
        }
        let (touched, found) = (contents.newest > notes.began_at, path.overlaps(&notes.found));
        let built = found && well_known::is_build_output(path.name());
        // Code that an earlier run left, and that the work now relies on, is the team's too.
        let stem = name.split_once('.').map_or(&*name, |(stem, _)| stem);
        let inherited = !asked
            && !built
            && contents.has_code
            && !subject.run.own.contains(&path)
            && subject.run.began_on_unlanded_work(subject.base.as_deref())
            && subject.mentions(stem);
        let mut theirs = if built { Paths::new() } else { contents.born_in_the_run };
        // Editors save by writing a new file, so the user's own file may well be newly born.
        theirs.retain(|file| (!asked || is_code(file)) && !notes.found.contains(file));
        if asked && is_code(&path) && path.under(&subject.repository.root).is_file() {
            // A task's copy can be told from the user's own, which is what the landed work will have.
            let original = path.under(subject.store.project_root());
            let is_a_copy = subject.store.has_own_worktree() && original.is_file();
            if is_a_copy && touched {
                theirs.insert(path.clone());
            } else if !is_a_copy && subject.settings.copy.contains(&path.to_string()) {
                theirs.clear();
            }
        }
        self.newest = self.newest.max(contents.newest);
        self.matter |= !theirs.is_empty();
        self.team.append(&mut theirs);
        if inherited {
            self.matter = true;
            self.team.insert(path);
        } else if found && !asked {
            // A hidden folder holds a tool's settings.
            self.matter |=
                touched || !name.starts_with('.') || path.under(&subject.repository.root).is_file();
            self.touched.extend(touched.then(|| path.clone()));
            self.user.insert(path);
        }
    }
}

impl Contents {
    fn of(root: &Path, path: &RepoPath, began: Timestamp) -> Self {
        let (mut contents, mut count, mut bytes) = (Self::default(), 0, 0);
        copy::walk(&path.under(root), &mut |found, metadata| {
            let Ok(file) = found.strip_prefix(root).map(RepoPath::of) else { return false };
            (count, bytes) = (count + 1, bytes + metadata.len());
            contents.too_large = count > MOST_FILES || bytes > MOST_BYTES;
            if !metadata.is_dir() {
                contents.newest = contents.newest.max(files::changed_at(metadata));
                contents.has_code |= is_code(&file);
                contents.born_in_the_run.extend(files::born_after(metadata, began).then_some(file));
            }
            !contents.too_large
                && !found.ends_with(".git")
                && (count == 1 || !found.ends_with("__pycache__"))
        });
        contents
    }
}

pub fn is_code(path: &RepoPath) -> bool {
    path.name()
        .rsplit(|byte| *byte == b'.')
        .next()
        .is_some_and(|end| CODE.iter().any(|it| it.as_bytes() == end))
}

pub fn is_too_large(root: &Path, path: &RepoPath) -> bool {
    Contents::of(root, path, Timestamp::MAX_UTC).too_large
}
