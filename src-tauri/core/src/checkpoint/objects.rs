//! `checkpoints.git`: the bare repository that holds the bytes of every checkpoint.
//!
//! A checkpoint is a commit with no parent, whose message is its [`Manifest`]. Its ref only keeps
//! it from being pruned.

use std::ops::Deref;
use std::path::{Path, PathBuf};

use super::manifest::{Checkpoint, Manifest};
use super::trees::Trees;
use crate::git::command::{Git, NOWHERE};
use crate::git::commit::Committer;
use crate::git::path::{self, RepoPath};
use crate::git::ref_format;
use crate::git::repository::is_hash;
use crate::model::{ActionKind, Error, Result};
use crate::store::Store;
use crate::sys::disk::{self, Durability};

pub const NAME: &str = "checkpoints.git";
const ID_CHARS: usize = 8;

/// Switches off everything by which git would store or write bytes other than the file's.
const ATTRIBUTES: &str = "* -text -eol -filter -ident -working-tree-encoding\n";

/// The index is not synced: it is a cache, and one that will not read is built again.
const CONFIG: &str = "\
[core]
\tcompression = 1
\tfsync = none,objects
\tlogAllRefUpdates = false
\tquotePath = false
\tattributesFile = /dev/null
\tpackedGitLimit = 64m
[gc]
\tauto = 0
[index]
\tversion = 4
\tskipHash = true
[repack]
\twriteBitmaps = false
";

#[derive(Clone)]
pub struct ObjectStore {
    trees: Trees,
    root: PathBuf,
    pub index: PathBuf,
}

impl Deref for ObjectStore {
    type Target = Trees;

    fn deref(&self) -> &Trees {
        &self.trees
    }
}

impl ObjectStore {
    pub fn of(store: &Store) -> Self {
        let dir = store.file(NAME);
        Self { index: dir.join("index"), trees: Trees { dir }, root: store.root().to_owned() }
    }

    /// The same objects, seen through another index.
    pub fn with_index(&self, index: PathBuf) -> Self {
        Self { index, ..self.clone() }
    }

    /// Makes commits in the user's repository, through an index that is kept here.
    pub fn committer(&self) -> Committer {
        Committer::new(self.dir.join("commit-index"))
    }

    pub fn exists(&self) -> bool {
        self.dir.symlink_metadata().is_ok()
    }

    /// Makes the object store under another name, so that a crash never leaves half of one.
    pub fn create(&self) -> Result<()> {
        let new = disk::suffixed(&self.dir, ".new");
        disk::remove_dir_all(&new)?;
        let init = Git::new(&self.root, &[], "init").unconfigured();
        init.args(["-q", "--bare", "--template=", "--object-format=sha1"]).arg(&new).run()?;
        ref_format::use_files(&new)?;
        disk::ensure_dir(&new.join("info"))?;
        disk::write(&new.join("info/attributes"), ATTRIBUTES.as_bytes())?;
        disk::append(&new.join("config"), CONFIG.as_bytes(), Durability::Synced)?;
        Ok(disk::rename(&new, &self.dir)?)
    }

    /// A command on the index and the project's files.
    pub fn on_files(&self, config: &[&str], verb: &'static str) -> Git {
        self.in_folder(&self.root, config, verb)
    }

    fn in_folder(&self, folder: &Path, config: &[&str], verb: &'static str) -> Git {
        self.command(folder, config, verb)
            .env("GIT_WORK_TREE", folder)
            .env("GIT_INDEX_FILE", &self.index)
    }

    fn command(&self, folder: &Path, config: &[&str], verb: &'static str) -> Git {
        let hooks = format!("core.hooksPath={NOWHERE}");
        let git = Git::new(folder, &[config, &[&hooks]].concat(), verb).unconfigured();
        git.env("GIT_DIR", &self.dir).env("LC_ALL", "C")
    }

    /// A folder for one operation's temporary files.
    pub fn scratch(&self) -> Result<tempfile::TempDir> {
        Ok(tempfile::Builder::new().prefix("scratch-").tempdir_in(&self.dir)?)
    }

    /// The command that writes `files`, each a path with its mode and blob, into `folder`.
    /// It needs `scratch` until it has run.
    pub fn checkout<'a>(
        &self,
        files: impl Iterator<Item = (&'a RepoPath, &'a str)>,
        folder: &Path,
        scratch: &Path,
    ) -> Result<Git> {
        let second = self.with_index(scratch.join("index"));
        let entries: Vec<u8> = files
            .flat_map(|(path, entry)| [entry.as_bytes(), b"\t", path, b"\0"].concat())
            .collect();
        second.on_files(&[], "update-index").args(["-z", "--index-info"]).input(entries).run()?;
        Ok(second.in_folder(folder, &[], "checkout-index").args(["--force", "--all"]))
    }

    /// Stores a checkpoint, and gives its id.
    pub fn seal(&self, manifest: &Manifest) -> Result<String> {
        let Checkpoint { tree, ts, .. } = &manifest.checkpoint;
        let by = format!("AutoDev <autodev@localhost> {} +0000", ts.timestamp());
        let message = serde_json::to_string(manifest).map_err(std::io::Error::from)?;
        let text = format!("tree {tree}\nauthor {by}\ncommitter {by}\n\n{message}");
        // This is the one full flush of a checkpoint, which is not git's default on every system.
        let git = self.command(&self.dir, &["core.fsyncMethod=fsync"], "hash-object");
        let commit = git.args(["-w", "-t", "commit", "--stdin"]).input(text).text()?;
        let id = commit.chars().take(ID_CHARS).collect::<String>();
        let shelf = self.shelf(manifest.checkpoint.is_labelled());
        disk::ensure_dir(&shelf)?;
        // Unsynced: the id alone finds the commit, and a lost ref is put back before any pruning.
        disk::write_private(
            &shelf.join(&id),
            format!("{commit}\n").as_bytes(),
            Durability::Unsynced,
        )?;
        Ok(id)
    }

    /// The folder of the refs that are never pruned, or of the others.
    pub fn shelf(&self, labelled: bool) -> PathBuf {
        self.dir.join(if labelled { "refs/labelled" } else { "refs/checkpoints" })
    }

    /// The full name of a checkpoint's commit, if the object store holds it.
    pub fn commit_of(&self, id: &str) -> Result<Option<String>> {
        if !is_id(id) || !self.exists() {
            return Ok(None);
        }
        let read = |labelled| disk::read_text(&self.shelf(labelled).join(id)).ok().flatten();
        let by_ref = read(false).or_else(|| read(true)).map(|text| text.trim_end().to_owned());
        match by_ref.filter(|commit| is_hash(commit)) {
            Some(commit) => Ok(Some(commit)),
            None => {
                let name = format!("{id}^{{commit}}");
                self.git("rev-parse").args(["-q", "--verify", &name]).text_if_any()
            }
        }
    }

    pub fn manifest(&self, id: &str) -> Result<Option<Manifest>> {
        let Some(commit) = self.commit_of(id)? else { return Ok(None) };
        let text = self.git("cat-file").args(["commit", &commit]).text()?;
        let message = text.split_once("\n\n").map_or("", |(_, message)| message);
        let mut manifest: Manifest = serde_json::from_str(message).map_err(|cause| {
            Error::system(
                format!("Checkpoint {id} cannot be read: {cause}."),
                "Pick another from `autodev checkpoints`.",
            )
            .action(ActionKind::OpenCheckpoints)
        })?;
        manifest.checkpoint.id = id.to_owned();
        Ok(Some(manifest))
    }

    pub fn has_tree(&self, tree: &str) -> Result<bool> {
        Ok(is_hash(tree) && self.exists() && self.git("cat-file").args(["-e", tree]).succeeds()?)
    }

    /// The paths in the index, as `-z` output.
    pub fn indexed(&self) -> Result<Vec<u8>> {
        self.on_files(&[], "ls-files").arg("-z").run()
    }

    /// The paths in the index whose files may have changed, as `-z` output. Any `among` narrow it.
    pub fn touched<'a>(&self, among: impl IntoIterator<Item = &'a RepoPath>) -> Result<Vec<u8>> {
        let git = self.on_files(&[], "diff-files").args(["-z", "--name-only", "--"]);
        git.args(among.into_iter().map(RepoPath::pathspec)).run()
    }

    pub fn unindex(&self, paths: &[RepoPath]) -> Git {
        let git = self.on_files(&[], "update-index").args(["-z", "--force-remove", "--stdin"]);
        git.input(path::joined(paths))
    }
}

pub fn is_id(text: &str) -> bool {
    text.len() == ID_CHARS && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
