//! Real repositories in scratch folders, driven by shell scripts that see no git config.

mod commits;
mod landing;
mod pruning;
mod random;
mod restores;
mod reviews;
mod shortcuts;

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use super::history::History;
use super::record::Recorded;
use super::restore::Restore;
use super::review::Review;
use super::{EndedWork, Recorder};
use crate::model::{Event, GitSettings, Snapshot};
use crate::store::machine::trust::Trust;
use crate::store::{Machine, Store, TreeLock, fingerprint};

/// What every script starts with. `big FILE` makes a file just past the cap.
const PRELUDE: &str = r#"
save() { git add -A; git commit -qm "${1:-Save}"; }
put() { mkdir -p "$(dirname "./$1")"; printf '%s\n' "${2:-$1}" > "./$1"; }
big() { dd if=/dev/null of="$1" bs=1 seek=10485761 2>/dev/null; }
hook() { put ".git/hooks/$1" '#!/bin/sh'; echo "$2" >> ".git/hooks/$1"; chmod +x ".git/hooks/$1"; }
"#;

/// Each file below a folder: its kind, and a hash of its bytes.
type Contents = BTreeMap<PathBuf, (&'static str, String)>;

struct Project {
    root: PathBuf,
    store: Store,
    lock: TreeLock,
    recorder: Recorder,
    settings: GitSettings,
    /// The opening checkpoint of the next turn.
    at: Snapshot,
    scratch: tempfile::TempDir,
}

impl Project {
    /// A repository on `main` with no commit, in which `setup` has run.
    fn new(setup: &str) -> Self {
        Self::at("repo", setup)
    }

    /// Like [`Self::new`], for a project in another folder than the repository's, `repo`.
    fn at(folder: &str, setup: &str) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let base = scratch.path().canonicalize().unwrap();
        sh(&base, &format!("git init -q -b main --template= repo; cd repo; {setup}"));
        let (root, machine) = (base.join(folder), Machine::at(base.join("home")));
        machine.update(|trust: &mut Trust| trust.folders.push(base.clone())).unwrap();
        let store = Store::at(root.clone(), machine);
        let lock = store.lock_tree(Duration::ZERO).unwrap();
        let recorder = Recorder::open(&store, &lock).unwrap();
        let (settings, at) = Default::default();
        Self { root, store, lock, recorder, settings, at, scratch }
    }

    /// A project whose run has begun.
    fn running(setup: &str) -> Self {
        let mut project = Self::new(setup);
        assert_eq!(project.resume(), [""; 0]);
        project
    }

    #[track_caller]
    fn sh(&self, script: &str) -> String {
        sh(&self.root, script)
    }

    /// What the daemon does each time that it takes the lock. Gives the notices.
    fn resume(&mut self) -> Vec<String> {
        let begun = self.recorder.begin_run(&self.lock, &self.settings, &mut |_| {}).unwrap();
        let edits = || self.recorder.record_edits(&self.lock, &mut |_| {}).unwrap();
        self.at = begun.just_taken.unwrap_or_else(edits);
        begun.notices
    }

    /// Forgets all that a process would lose by dying.
    fn restart(&mut self) {
        self.recorder = Recorder::open(&self.store, &self.lock).unwrap();
    }

    #[track_caller]
    fn turn(&mut self, script: &str) -> Recorded {
        self.sh(script);
        let work = EndedWork {
            from: &self.at,
            author: "builder",
            subject: "Do a step",
            turn: Some("t1"),
            observes: false,
        };
        let recorded = self.recorder.record(&self.lock, &self.settings, work).unwrap();
        self.at = recorded.changes.to.clone();
        recorded
    }

    fn checkpoint(&mut self, label: &str) -> String {
        self.recorder.checkpoint(&self.lock, label, &mut |_| {}).unwrap().checkpoint.id
    }

    /// Restores `name`, or undoes, and checks that the preview said what then happened.
    #[track_caller]
    fn restore(&mut self, name: Option<&str>) -> Restore {
        let (review, before) = (self.review(), self.contents());
        let preview = review.preview(&review.aim(name).unwrap()).unwrap();
        assert_eq!(self.contents(), before, "a preview changes nothing");
        let done = self.recorder.restore(&self.lock, name, None, &mut |_| {}).unwrap();
        assert_eq!(
            (&preview.written, &preview.deleted, &preview.kept),
            (&done.written, &done.deleted, &done.kept)
        );
        done
    }

    fn review(&self) -> Review {
        Review::open(&self.store).unwrap()
    }

    fn history(&self) -> History {
        self.store.read()
    }

    fn events(&self, kind: &str) -> Vec<Event> {
        let events = self.store.events().after(None).map(|entry| entry.event);
        events.filter(|event| event.kind == kind).collect()
    }

    fn objects(&self) -> String {
        self.recorder.objects.dir.display().to_string()
    }

    /// Replaces the object store's object for the present bytes of `file` by what `script` prints.
    fn damage(&self, file: &str, script: &str) {
        let blob = self.sh(&format!("git hash-object {file}"));
        let object = format!("{}/objects/{}/{}", self.objects(), &blob[..2], &blob[2..]);
        self.sh(&format!("rm -f {object}; {script} > {object}"));
    }

    /// The project's files, nested repositories and ignored files included.
    fn contents(&self) -> Contents {
        let mut contents = contents(&self.root);
        contents.retain(|path, _| !path.starts_with(".git"));
        contents
    }

    fn dot_git(&self) -> Contents {
        contents(&self.scratch.path().join("repo/.git"))
    }

    /// What the commit at HEAD changed, as "M a.txt; A b.txt".
    fn committed(&self) -> String {
        self.lines("git show --format= --name-status --no-renames")
    }

    /// The words of a script's output, with `; ` between its lines.
    fn lines(&self, script: &str) -> String {
        let words = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
        self.sh(script).lines().map(words).collect::<Vec<_>>().join("; ")
    }

    fn status(&self) -> String {
        self.sh("git --no-optional-locks status --porcelain -uall").replace('\n', ";")
    }
}

#[track_caller]
fn sh(folder: &Path, script: &str) -> String {
    let mut command = Command::new("sh");
    command.args(["-ec", &format!("{PRELUDE}{script}")]).current_dir(folder).env_clear();
    command.env("PATH", std::env::var_os("PATH").unwrap()).env("GIT_CONFIG_NOSYSTEM", "1");
    for who in ["GIT_AUTHOR", "GIT_COMMITTER"] {
        command.env(format!("{who}_NAME"), "Test").env(format!("{who}_EMAIL"), "test@example.com");
    }
    let output = command.output().unwrap();
    assert!(output.status.success(), "{script}\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).trim_end().to_owned()
}

fn contents(root: &Path) -> Contents {
    let (mut contents, mut folders) = (Contents::new(), vec![root.to_owned()]);
    while let Some(folder) = folders.pop() {
        for entry in folder.read_dir().unwrap().map(Result::unwrap) {
            let (path, metadata) = (entry.path(), entry.metadata().unwrap());
            let (kind, bytes) = match metadata.permissions().mode() & 0o100 {
                _ if metadata.is_dir() => {
                    folders.push(path);
                    continue;
                }
                _ if metadata.is_symlink() => {
                    ("link", path.read_link().unwrap().into_os_string().into_vec())
                }
                _ if !metadata.is_file() => ("special", Vec::new()),
                // Hashing these would take most of a debug build's time, and they are all zeros.
                _ if metadata.len() > 1 << 20 => ("large", metadata.len().to_string().into()),
                0 => ("file", fs::read(&path).unwrap()),
                _ => ("program", fs::read(&path).unwrap()),
            };
            contents.insert(path.strip_prefix(root).unwrap().into(), (kind, fingerprint(&bytes)));
        }
    }
    contents
}
