//! What AutoDev asks of the user's repository. Nothing here writes to it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::command::Git;
use super::path::{self, Paths, RepoPath};
use crate::model::{Error, ErrorKind, Result};
use crate::store::Store;
use crate::store::project::layout::LEFT_OUT;
use crate::sys::{clock, disk, files, side_by_side};

/// Keeps plumbing from starting hooks or a file monitor, whatever the user has configured.
pub const QUIET: [&str; 2] = ["core.fsmonitor=", "core.hooksPath=/dev/null"];

pub struct Repository {
    /// The project's folder, in which commands run.
    pub root: PathBuf,
    /// The top of the working tree: `root`, or a folder above it.
    pub top: PathBuf,
    pub git_dir: PathBuf,
    pub common_dir: PathBuf,
    /// `root` from `top`, with a slash at its end unless it is empty.
    pub prefix: Vec<u8>,
    /// Pathspecs for the project's files, less AutoDev's own.
    pub(super) scope: Vec<OsString>,
    pub(super) left_out_file: PathBuf,
    /// The project's folder in the user's own checkout, which is not `root` for a task.
    pub(super) users_folder: PathBuf,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Head {
    /// `None` when HEAD is detached.
    pub branch: Option<String>,
    /// `None` before the branch's first commit.
    pub commit: Option<String>,
}

impl Repository {
    pub fn open(store: &Store) -> Result<Self> {
        // A task's branch outlives its worktree. Nothing writes through this: no tree can be locked.
        if store.lacks_worktree() {
            return Self::open(&store.project());
        }
        store.require_trust()?;
        store.require_git()?;
        let root = store.root().to_owned();
        let asked = ["--git-dir", "--git-common-dir", "--show-cdup", "--show-prefix"];
        let answer = Git::new(&root, &QUIET, "rev-parse").args(asked).run()?;
        let mut lines = answer.splitn(4, |byte| *byte == b'\n');
        let mut folder = || {
            dunce::canonicalize(root.join(files::path_from_bytes(lines.next().unwrap_or_default())))
        };
        let (git_dir, common_dir, top) = (folder()?, folder()?, folder()?);
        let prefix = lines.next().and_then(|line| line.strip_suffix(b"\n")).unwrap_or_default();
        let mut scope: Vec<OsString> = vec![".".into(), ":(exclude).autodev".into()];
        // `AUTODEV_HOME` may lie in the project, and the object store must not hold itself.
        if let Ok(home) = store.machine().dir().strip_prefix(&root) {
            scope.push([":(exclude,literal)".as_ref(), home.as_os_str()].into_iter().collect());
        }
        Ok(Self {
            prefix: prefix.to_vec(),
            root,
            top,
            git_dir,
            common_dir,
            scope,
            left_out_file: store.file(LEFT_OUT),
            users_folder: store.project_root().to_owned(),
        })
    }

    /// A plumbing command, which runs no hook and takes no lock that it can do without.
    pub fn git(&self, verb: &'static str) -> Git {
        Git::new(&self.root, &QUIET, verb).env("GIT_OPTIONAL_LOCKS", "0").env("LANGUAGE", "en")
    }

    /// For a command whose paths are from the top of the repository.
    pub fn git_at_top(&self, verb: &'static str) -> Git {
        Git::new(&self.top, &QUIET, verb).env("LANGUAGE", "en")
    }

    /// Whether `commit` is still here. One that no branch has may have been collected.
    pub fn has(&self, commit: &str) -> Result<bool> {
        Ok(self.resolve(&format!("{commit}^{{commit}}"))?.is_some())
    }

    pub fn tree_of(&self, commit: &str) -> Result<String> {
        self.git("rev-parse")
            .args(["--verify", "--end-of-options", &format!("{commit}^{{tree}}")])
            .text()
    }

    /// The tree of the project's folder in `commit`. With no such folder or commit, the empty tree.
    pub fn project_tree(&self, commit: Option<&str>) -> Result<String> {
        let found =
            commit.map(|commit| self.resolve(&format!("{commit}:./"))).transpose()?.flatten();
        found.map_or_else(|| self.empty_tree(), Ok)
    }

    pub fn empty_tree(&self) -> Result<String> {
        self.git("hash-object").args(["-t", "tree", "--stdin"]).text()
    }

    pub fn require_finished(&self) -> Result<()> {
        self.unfinished().map_or(Ok(()), |what| {
            Err(Error::refused(
                format!("A {what} is in progress, so nothing was changed."),
                "Finish or abort it, then try again.",
            ))
        })
    }

    /// The option that makes a listing obey the `left-out` file, if there is one.
    pub(super) fn left_out_rules(&self) -> Option<OsString> {
        let option =
            || ["--exclude-from=".as_ref(), self.left_out_file.as_os_str()].into_iter().collect();
        self.left_out_file.exists().then(option)
    }

    pub fn head(&self) -> Result<Head> {
        // Asked every turn, so the usual case of a branch in a file of its own starts no process.
        let plain = line_of(&self.git_dir.join("HEAD")).and_then(|head| {
            let branch = head.strip_prefix("ref: refs/heads/")?.to_owned();
            Some(Head { commit: Some(self.tip_in_its_file(&branch)?), branch: Some(branch) })
        });
        if let Some(head) = plain {
            return Ok(head);
        }
        let name = self.git("symbolic-ref").args(["-q", "HEAD"]).text_if_any()?;
        let branch = name.and_then(|name| Some(name.strip_prefix("refs/heads/")?.to_owned()));
        Ok(Head { branch, commit: self.resolve("HEAD")? })
    }

    pub fn resolve(&self, revision: &str) -> Result<Option<String>> {
        let git = self.git("rev-parse").args(["-q", "--verify", "--end-of-options", revision]);
        git.text_if_any()
    }

    /// The commit at the end of a branch, if there is such a branch.
    pub fn tip(&self, branch: &str) -> Result<Option<String>> {
        match self.tip_in_its_file(branch) {
            None => self.resolve(&format!("refs/heads/{branch}")),
            tip => Ok(tip),
        }
    }

    pub fn tip_in_its_file(&self, branch: &str) -> Option<String> {
        line_of(&self.common_dir.join("refs/heads").join(branch)).filter(|id| is_hash(id))
    }

    /// The newest commit that two share, if they share any.
    pub fn merge_base(&self, one: &str, other: &str) -> Result<Option<String>> {
        let git = self.git("merge-base").args([one, other]);
        git.text_if_any()
    }

    pub fn is_ancestor(&self, older: &str, newer: &str) -> Result<bool> {
        if older == newer && is_hash(older) {
            return Ok(true);
        }
        let git = self.git("merge-base").args(["--is-ancestor", older, newer]);
        Ok(git.answer()?.0)
    }

    /// Like [`Self::is_ancestor`], for commits that may not be here.
    pub fn is_known_ancestor(&self, older: &str, newer: &str) -> Result<bool> {
        Ok(self.has(older)? && self.has(newer)? && self.is_ancestor(older, newer)?)
    }

    /// What the user is in the middle of, in words.
    pub fn unfinished(&self) -> Option<&'static str> {
        let marks = [
            ("MERGE_HEAD", "merge"),
            ("rebase-merge", "rebase"),
            ("rebase-apply", "rebase"),
            ("CHERRY_PICK_HEAD", "cherry-pick"),
            ("REVERT_HEAD", "revert"),
            ("BISECT_START", "bisect"),
        ];
        marks.into_iter().find(|(mark, _)| self.git_dir.join(mark).exists()).map(|(_, what)| what)
    }

    /// Waits out an editor that is refreshing the index.
    pub fn await_index(&self) -> Result<()> {
        let lock = self.git_dir.join("index.lock");
        clock::poll(Duration::from_secs(1), || (!lock.exists()).then_some(())).ok_or_else(|| {
            Error::new(
                ErrorKind::Busy,
                format!("Git's index is locked by {}.", lock.display()),
                "If no git command is running, delete that file.",
            )
        })
    }

    /// The files that count, as `-z` output: the tracked ones, and those that are not ignored.
    pub fn listed(&self) -> Result<Vec<u8>> {
        let which = ["-z", "--cached", "--others", "--exclude-standard"];
        self.git("ls-files")
            .args(which)
            .args(self.left_out_rules())
            .arg("--")
            .args(&self.scope)
            .run()
    }

    /// The paths that are staged, edited or untracked, and are somebody's work.
    pub fn uncommitted(&self) -> Result<Paths> {
        let how = ["--porcelain", "-z", "-uall", "--no-renames", "--ignore-submodules=all", "--"];
        let status = self.git("status").args(how).args(&self.scope).run()?;
        let paths =
            path::fields(&status).filter_map(|line| line.get(3..)?.strip_prefix(&*self.prefix));
        let paths = paths.filter(|path| !path::is_autodevs(path)).map(RepoPath::from);
        let nobodys = &self.left_out()? | &self.left_by_setup()?;
        Ok(paths.filter(|path| !path.overlaps(&nobodys)).collect())
    }

    /// The tracked paths whose changes git was told to overlook, and whether each is on disk.
    /// They are marked assume-unchanged or skip-worktree, as a sparse checkout does.
    pub fn overlooked(&self, on_disk: bool) -> Result<Paths> {
        let listing = self.git("ls-files").args(["-z", "-v", "--"]).args(&self.scope).run()?;
        let marked = path::fields(&listing).filter_map(|line| match line {
            [b'S' | b'a'..=b'z', b' ', path @ ..] => Some(RepoPath::from(path)),
            _ => None,
        });
        let exists = |path: &RepoPath| path.under(&self.root).symlink_metadata().is_ok();
        Ok(marked.filter(|path| exists(path) == on_disk).collect())
    }

    pub fn uncommitted_or_overlooked(&self) -> Result<Paths> {
        let (uncommitted, overlooked) =
            side_by_side(|| self.uncommitted(), || self.overlooked(true));
        Ok(uncommitted?.into_iter().chain(overlooked?).collect())
    }

    pub fn is_sparse(&self) -> bool {
        self.git_dir.join("info/sparse-checkout").exists()
    }

    /// Those of `paths` that are ignored, going by the ignore files in the working tree `top`.
    pub fn ignored_in(&self, top: &Path, paths: &[&RepoPath]) -> Result<Paths> {
        // The leading `./` keeps a name such as `:(top)` from being read as pathspec magic.
        let lead = [b"./", &*self.prefix].concat();
        let input: Vec<u8> =
            paths.iter().flat_map(|path| [&lead[..], path, b"\0"].concat()).collect();
        let (_, ignored) = Git::new(top, &QUIET, "check-ignore")
            .env("GIT_DIR", &self.git_dir)
            .env("GIT_WORK_TREE", top)
            .args(["-z", "--no-index", "--stdin"])
            .input(input)
            .answer()?;
        Ok(path::fields(&ignored)
            .filter_map(|path| Some(path.strip_prefix(&*lead)?.into()))
            .collect())
    }
}

fn line_of(file: &Path) -> Option<String> {
    Some(disk::read_text(file).ok()??.trim_end().to_owned())
}

/// Whether `text` is the full name of an object.
pub fn is_hash(text: &str) -> bool {
    matches!(text.len(), 40 | 64) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
